"""Taking the answer to a review. Only `holds` can clear a finding."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.authoring.links import ack, grounds
from openlore_gov.authoring.links.ack import Written
from openlore_gov.authoring.links.ack_selection import can_acknowledge
from openlore_gov.authoring.review import questions
from openlore_gov.authoring.review.questions import Asked
from openlore_gov.drift.findings import Finding
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.review import answer_log
from openlore_gov.gates.review.choices import Answer
from openlore_gov.gates.review.records import Item
from openlore_gov.specs.project import Project

_ONLY_IF_ASKED = "If nothing in the user's request calls for that, the code is wrong."
_NEXT_STEPS: dict[Answer, str] = {
    "code-is-wrong": "Fix the code so that it meets the requirement. This answer clears nothing.",
    "requirement-changes": (
        "Give the new wording to update_requirement, or to `openlore review update`, with what in "
        "the user's request calls for it. If nothing does, the code is wrong."
    ),
    "person-decides": (
        "Tell the user the clause, what changed and why you cannot tell, and let them decide. "
        "This answer clears nothing."
    ),
}


class Answered(Struct, frozen=True):
    answer: Answer
    items: list[Item]
    message: str
    written: list[Written] = []


def answer(
    workspace: Workspace,
    scope: Scope,
    actor: Actor,
    target: str,
    given: Answer,
    clauses: Sequence[str] = (),
    reason: str = "",
) -> Answered:
    """Answer for the requirements that a handle or `SPEC#REQUIREMENT` names."""
    asked = questions.find(workspace, scope, target)
    if given == "holds":
        answered = _holds(workspace, scope, actor, asked, clauses, reason)
    else:
        answered = Answered(given, asked.items, _next_step(workspace, asked, given))
    if given != "requirement-changes":  # That one stays open until the requirement has changed.
        paths = [change.path for change in snapshots.changes(asked.base, asked.head)]
        for item in answered.items:
            answer_log.record(workspace, item, paths)
    return answered


def _next_step(workspace: Workspace, asked: Asked, given: Answer) -> str:
    if given != "requirement-changes":
        return _NEXT_STEPS[given]
    steps = []
    for finding in (item.finding for item in asked.items):
        project = Project(asked.head, finding.project, workspace.cache)
        where = project.where_to_edit(finding.spec, finding.requirement)
        steps.append(f"{where}. {_ONLY_IF_ASKED}" if where else _NEXT_STEPS[given])
    return " ".join(dict.fromkeys(steps))


def _holds(
    workspace: Workspace,
    scope: Scope,
    actor: Actor,
    asked: Asked,
    clauses: Sequence[str],
    reason: str,
) -> Answered:
    """Of several requirements, it covers those whose clause is quoted, and names the others."""
    reason = ack.checked_reason(reason)
    held, problems = [], []
    for item in asked.items:
        if contradictions := [each for each in item.findings if each.kind == "contradiction"]:
            problems.append(ack.contradiction_refusal(contradictions))
            continue
        project = Project(asked.head, item.finding.project, workspace.cache)
        try:
            grounds.checked_clause(project, _as_shown(workspace, asked, item), clauses, reason)
            held.append(item)
        except grounds.UngroundedError as error:
            problems.append(str(error))
    if not held:
        raise OpenloreError(ack.in_one_message(problems))
    gaps = [each for item in held for each in item.findings if _needs_acknowledging(each)]
    scope = replace(scope, folder="", ranks=False)
    written = ack.acknowledge_these(workspace, scope, asked.head, gaps, reason, actor, clauses)
    message = "Acknowledged and staged." if written else "Noted. It needs no acknowledgement."
    if not all(each.counts for each in written):
        message = "It is written, but the config asks for a person (ack.by). Tell the user."
    if problems:
        message += f" Still open: {ack.in_one_message(problems)}"
    return Answered("holds", held, message, written)


def _needs_acknowledging(finding: Finding) -> bool:
    return can_acknowledge(finding) and not (finding.kind == "affected" and finding.advisory)


def _as_shown(workspace: Workspace, asked: Asked, item: Item) -> list[Finding]:
    """An `affected` finding has one excerpt, while its reader may have been shown any other."""
    if any(map(_needs_acknowledging, item.findings)):
        return [each for each in item.findings if _needs_acknowledging(each)]
    in_each_file = (
        replace(
            item.finding,
            path=text.edit.change.path,
            diff=tuple(f" {line}" for line in (*text.removed, *text.added, *text.headers)),
        )
        for text in questions.changed_texts(workspace, asked)
    )
    return [*item.findings, *in_each_file]
