"""Which specs may block. Many are the record of one feature, and no contract for later ones."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from openlore_gov.drift.findings import Finding, Standing
from openlore_gov.specs import formats
from openlore_gov.specs.project import Project

_BY_WORDING = ("contradiction", "affected")  # These kinds need no link to be found.
_BY_LINK = ("gap", "stale")


def marked(findings: Iterable[Finding], base: Project, head: Project) -> Iterator[Finding]:
    """The findings with their standing. Those that may not block are lowered to information."""
    for finding in findings:
        standing = _standing(finding, base, head)
        if standing == "contract":
            yield finding
        elif standing == "linked":
            yield replace(finding, standing=standing)
        else:
            yield _lowered(finding, standing)


def _standing(finding: Finding, base: Project, head: Project) -> Standing:
    """As with all policy, the base's config says what is history."""
    if finding.kind not in (*_BY_WORDING, *_BY_LINK):
        return "contract"
    spec = finding.spec
    if base.is_history(spec, head.spec_paths.get(spec, "")):
        return "history"
    if finding.kind in _BY_LINK or head.format_of(spec) == formats.OPENSPEC:
        return "contract"
    links = (link for side in (base, head) for link in side.links if link.spec == spec)
    own = (link for link in links if link.requirement in (finding.requirement, ""))
    return "unlinked" if all(link.advisory for link in own) else "linked"


def _lowered(finding: Finding, standing: Standing) -> Finding:
    lowered = replace(finding, standing=standing, severity="info", advisory=True)
    if standing == "history":
        return replace(
            lowered,
            message=f"{finding.message} (history)",
            suggestion="Nothing is needed: specs.history marks this spec as a record of the past",
        )
    if finding.kind == "contradiction":
        return replace(
            lowered,
            note="This does not block, as the requirement has no link that can",
            suggestion="If the requirement is still in force, restore the code or update it",
        )
    return lowered
