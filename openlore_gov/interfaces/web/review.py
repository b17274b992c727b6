"""The branch's review packet: the requirements that its changes concern, beside those changes."""

from openlore_gov.analysis import governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.gates.review import packet
from openlore_gov.gates.review.records import Item
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.web import drift

_MAX_CHARACTERS = 3000  # For one requirement. More clauses would bury the closest ones.


def listing(analysis: WorkTreeAnalysis) -> Json:
    """Return the requirements to read, and the findings that block and are not among them."""
    verdict = drift.branch_verdict(analysis)
    items = packet.questions(verdict.findings)
    asked = [finding for item in items for finding in item.findings]
    others = [each for each in verdict.blocking if each not in asked]
    acknowledged = [each for each in verdict.cleared if each.acknowledgements]
    return {
        "base": verdict.base,
        "changedFiles": verdict.changed_files,
        "requirements": [
            [drift.row(analysis, verdict, x) for x in item.findings] for item in items
        ],
        "others": [drift.row(analysis, verdict, each) for each in (*others, *acknowledged)],
    }


def passages(analysis: WorkTreeAnalysis, label: str, name: str) -> Json:
    """Return one requirement's closest clauses, and the changes that concern it."""
    verdict = drift.branch_verdict(analysis)

    def is_meant(item: Item) -> bool:
        root, spec, requirement = item.finding.owner
        return (governance.spec_label(analysis, root, spec), requirement) == (label, name)

    asked = list(filter(is_meant, packet.questions(verdict.findings)))
    if not asked:
        raise OpenloreError(f"this branch does not concern {label} › {name}")
    item = packet.of_one(analysis.workspace, verdict, asked[0], _MAX_CHARACTERS)
    return {
        "passages": item.passages,
        "proposals": item.proposals,
        "excerpts": item.excerpts,
        "uses": item.uses,
        "passagesLeftOut": item.passages_left_out,
        "excerptsLeftOut": item.excerpts_left_out,
    }
