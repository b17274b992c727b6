"""Asking a model whether the worst gaps matter. It is done on request, and never in a hook."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from openlore_gov.code.source import SourceFile
from openlore_gov.drift import anchors
from openlore_gov.drift.findings import Advice, Finding, Verdict, in_order
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import documents, llm
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.redaction import MARK
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs import parts, projects
from openlore_gov.specs.project import Project

MAX_GAPS = 10

_CONTEXT_LINES = 20
_TASK = """\
Code that is linked to a requirement has changed, and the requirement has not. Judge whether the \
change is relevant to the requirement: whether it alters behaviour that the requirement or its \
scenarios describe, or adds behaviour that they should describe. Refactoring, logging and tuning \
that keep all described behaviour are not relevant. Your confidence is high only if what you are \
shown settles it. Give the reason in one sentence."""


class Relevance(Struct):
    reason: Annotated[str, Meta(pattern=r"\S")]
    relevant: bool
    confidence: Literal["high", "medium", "low"]


def with_advice(
    workspace: Workspace, verdict: Verdict, scope: Scope, options: llm.Options
) -> Verdict:
    """Add the model's advice to a verdict's gaps. A gap that gets no answer stays as it is."""
    head = Snapshot(workspace.objects, verdict.tree, verdict.head)
    root = projects.nearest(head, scope.folder, workspace.cache)
    optional_model = llm.OptionalModel(workspace, root, options, scope.config)
    gaps = [finding for finding in verdict.findings if finding.kind == "gap"]
    # A binary file has no lines to show.
    asked = [gap for gap in gaps if gap.before != gap.after][:MAX_GAPS]
    advised: dict[tuple[str, str], Finding] = {}
    for gap in asked:
        if advice := _ask(optional_model, Project(head, gap.project, workspace.cache), gap):
            advised[gap.project, gap.id] = _advised(gap, advice)
    notes = list(optional_model.failures)
    if lowered := sum(1 for gap in advised.values() if gap.advice and gap.advice.lowered_from):
        notes.append(
            f"{optional_model.name} lowered {counted(lowered, 'gap')} to info. "
            "Hooks and CI ask no model, so they still need a spec update or an ack."
        )
    if unanswered := len(asked) - len(advised):
        notes.append(f"The verdict on {counted(unanswered, 'gap')} is the one without a model.")
    if unasked := len(gaps) - len(asked):
        notes.append(
            f"The model was not asked about {counted(unasked, 'gap')}: it gets the {MAX_GAPS} "
            "worst that have lines to show. Choose others with --files or --domains."
        )
    findings = [advised.get((finding.project, finding.id), finding) for finding in verdict.findings]
    return replace(
        verdict,
        findings=in_order(findings),
        notes=(*verdict.notes, *notes),
        model=optional_model.name if advised or not asked else "",
    )


def _ask(optional_model: llm.OptionalModel, project: Project, gap: Finding) -> Advice | None:
    before, after = "\n".join(gap.before), "\n".join(gap.after)
    whole = {
        "finding": gap.message,
        "requirement": _requirement(project, gap),
        "change": llm.redacted_diff(before, after, gap.path, _CONTEXT_LINES),
        "linked-code": _unchanged_code(project, gap),
    }
    shown = {
        tag: llm.truncated(text, optional_model.max_characters // 3) for tag, text in whole.items()
    }
    has_secret = MARK in before or MARK in after
    if (reply := optional_model.ask(_TASK, shown, Relevance)) is None:
        return None
    return Advice(
        model=optional_model.name,
        relevant=reply.relevant,
        confidence=reply.confidence,
        reason=" ".join(reply.reason.split()),
        saw_all=shown == whole and bool(whole["requirement"]) and not has_secret,
    )


def _requirement(project: Project, gap: Finding) -> str:
    """The text of a gap's requirement with its scenarios. Empty if the change removed it."""
    if gap.requirement:
        return "\n".join(
            f"{part.title}\n{part.text}"
            for part in parts.of(project, gap.source)
            if part.requirement == gap.requirement
        )
    blob = project.snapshot.blob(gap.source)
    return documents.read_text(blob) if blob else ""


def _unchanged_code(project: Project, gap: Finding) -> str:
    """The text of the linked symbol, if only a constant or a helper that it uses has changed."""
    blob = project.snapshot.blob(gap.path)
    has_changed_itself = gap.symbol in gap.fingerprints
    if not (blob and gap.symbol) or has_changed_itself:
        return ""
    file = SourceFile(blob, project.cache)
    members = anchors.members(file, gap.symbol)
    spans = (span for name in members for span in file.symbols[name].spans)
    numbers = {number for first, last in spans for number in range(first, last + 1)}
    return "\n".join(line for number, line in enumerate(file.lines, 1) if number in numbers)


def _advised(gap: Finding, advice: Advice) -> Finding:
    is_dismissed = not advice.relevant and advice.confidence == "high"
    if is_dismissed and advice.saw_all and gap.severity != "info":
        advice = replace(advice, lowered_from=gap.severity)
        gap = replace(gap, severity="info")
    return replace(gap, advice=advice, note=f"{gap.note} {advice.in_words}".strip())
