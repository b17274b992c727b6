"""A requirement as the passages that a reader is shown, the closest to some changed code first."""

from collections.abc import Iterable
from itertools import groupby

from openlore_gov.drift.findings import Finding
from openlore_gov.foundation.ranking import terms
from openlore_gov.foundation.redaction import redact
from openlore_gov.gates.review.records import Passage, Proposal
from openlore_gov.specs import clause_fit, clauses
from openlore_gov.specs.project import Project

_MAX_WIDTH = 900  # A longer scenario is shown step by step.
_CONTEXT_WEIGHT = 0.3  # Of a word near the changed lines, against one in them.


def of(project: Project, finding: Finding) -> list[Passage]:
    """Those of the file that the finding quotes, which may be a delta."""
    blob = project.snapshot.blob(finding.source)
    if blob is None:
        return [Passage(finding.source_line, redact(finding.quote))] if finding.quote else []
    return _grouped(project.outline(blob).clauses.get(finding.requirement, []))


def proposed(project: Project, finding: Finding, stated: list[Passage]) -> list[Proposal]:
    """What open changes say of the requirement, and `stated` does not.

    The spec keeps its old wording until such a change is archived, so it can be behind the code.
    """
    known = {passage.text for passage in stated}
    proposals: list[Proposal] = []
    for _, path, delta in project.deltas(finding.spec):
        if finding.requirement in delta.written and (blob := project.snapshot.blob(path)):
            written = project.outline(blob).clauses.get(finding.requirement, [])
            proposals += (Proposal(path, x.text) for x in _grouped(written) if x.text not in known)
    return proposals


def _grouped(stated: Iterable[clauses.Clause]) -> list[Passage]:
    passages = []
    for scenario, group in groupby(stated, key=lambda clause: clause.scenario):
        steps = list(group)
        whole = f"Scenario {scenario}: {' '.join(step.text for step in steps)}"
        if scenario and len(whole) <= _MAX_WIDTH:
            passages.append(Passage(steps[0].line, redact(whole)))
        else:
            passages += (Passage(step.line, _clipped(redact(step.in_context))) for step in steps)
    return passages


def closest_first(
    passages: list[Passage], finding: Finding, changed: Iterable[str], around: Iterable[str]
) -> list[Passage]:
    """The clause of a contradiction leads. The first sentence, which names the subject, is next."""
    query = dict.fromkeys(terms.of_code(around), _CONTEXT_WEIGHT)
    query |= dict.fromkeys(terms.of_code(changed), 1.0)
    ranked = sorted(passages, key=lambda each: -clause_fit.fit([each.text], query))
    if finding.kind == "contradiction":
        step = finding.quote.rpartition(": ")[2]
        ranked.sort(key=lambda each: step not in each.text)
    return list(dict.fromkeys([*ranked[:1], *passages[:1], *ranked]))


def _clipped(text: str) -> str:
    return text if len(text) <= _MAX_WIDTH else f"{text[:_MAX_WIDTH]}..."
