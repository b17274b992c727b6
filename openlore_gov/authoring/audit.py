"""Where code and specs fail to meet."""

from openlore_gov.gates.check import Selection, check
from openlore_gov.graph.records import Node
from openlore_gov.orient import governance
from openlore_gov.orient.governance import Mapping
from openlore_gov.orient.study import Study, kept_for_now


def unlinked(study: Study) -> list[Node]:
    """The most called first."""
    linked = {node.key for each in governance.mappings(study) for node in each.functions}
    return sorted((x for x in study.functions if x.key not in linked), key=lambda x: -x.fan_in)


def orphans(study: Study) -> list[Mapping]:
    """Requirements with no link that leads anywhere. One with none may rest on its spec's."""
    every = governance.mappings(study)
    sound = {(x.project, x.spec, x.requirement) for x in every if len(x.links) > len(x.broken)}
    return [
        each
        for each in every
        if each.requirement
        and (each.project, each.spec, each.requirement if each.links else "") not in sound
    ]


@kept_for_now
def stale(study: Study) -> dict[str, list[str]]:
    """By spec, what `drift --all` says of code that has changed or gone since its requirement."""
    found: dict[str, list[str]] = {}
    for each in check(study.workspace, Selection(debt=True), study.scope).findings:
        if each.spec and each.kind in ("gap", "stale", "orphaned-spec"):
            found.setdefault(governance.spec_label(study, each.project, each.spec), []).append(
                each.message
            )
    return found
