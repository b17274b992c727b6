"""The output of `generate`: its cost estimate, its progress and its result."""

from collections.abc import Iterator
from typing import Any

import msgspec

from openlore_gov.authoring.specs.pipeline import STAGES, Generation
from openlore_gov.authoring.specs.stage_runner import Stage
from openlore_gov.foundation import llm
from openlore_gov.foundation.wording import counted

_MAX_NOTES = 10
_EXPLANATIONS = {
    "skipped": ": it has a person's text. See --merge and --overwrite",
    "empty": ": not written, as the model found no requirement that could stand",
    "failed": ": not written, as a reply is missing",
}


def stage_text(stage: Stage) -> str:
    lead = f"[{STAGES.index(stage.name) + 1}/{len(STAGES)}] {stage.name:<12}"
    if not stage.requests:
        return f"{lead} nothing to ask"
    return (
        f"{lead} {stage.cached + stage.answered:,} of {stage.requests:,} ({stage.cached:,} kept), "
        f"{stage.input_tokens:,} tokens in, {stage.output_tokens:,} out"
    )


def estimate_text(stages: list[Stage], model: llm.Model | None, *, adrs: bool) -> Iterator[str]:
    row = "{:<14}{:>9}{:>7}{:>12}{:>12}".format
    yield row("Stage", "Requests", "Kept", "Tokens in", "Tokens out")
    numbers = [
        (stage.requests, stage.cached, stage.input_tokens, stage.output_tokens) for stage in stages
    ]
    totals = [sum(column) for column in zip(*numbers, strict=True)]
    for name, cells in zip(
        [*(stage.name for stage in stages), "Total"], [*numbers, totals], strict=True
    ):
        yield row(name, *(f"{cell:,}" for cell in cells))
    yield f"An estimate for {model.name}." if model else "An estimate. No model is set up yet."
    if not stages[0].cached:
        yield "Until the survey has named the domains, it is for all the code."
    if adrs and not stages[-2].cached:
        yield "ADRs add up to five requests."


def estimate_json(stages: list[Stage], model: llm.Model | None) -> dict[str, Any]:
    return {
        "dryRun": True,
        "model": model.name if model else None,
        "stages": msgspec.to_builtins(stages),
        "inputTokens": sum(each.input_tokens for each in stages),
        "outputTokens": sum(each.output_tokens for each in stages),
        "failures": [],
    }


def outcome_text(
    generation: Generation, copies: list[str], *, preview: bool, in_full: bool
) -> Iterator[str]:
    for spec in sorted(generation.specs, key=lambda spec: spec.path):
        sizes = f": {counted(spec.requirements, 'requirement')}, {counted(spec.links, 'link')}"
        detail = sizes if spec.requirements else _EXPLANATIONS.get(spec.action, "")
        yield f"{spec.action.capitalize():<12}{spec.path}{detail}"
    yield from (f"{'Proposed':<12}{path}" for path in generation.adrs)
    yield from (f"Kept the old text as {path}" for path in copies)
    yield from (f"{note}." for note in generation.notes[: None if in_full else _MAX_NOTES])
    if len(generation.notes) > _MAX_NOTES and not in_full:
        more = len(generation.notes) - _MAX_NOTES
        yield f"... and {more:,} more notes. To see them, add --verbose."
    if preview:
        yield "Nothing was written. The replies are kept, so writing it costs nothing more."
    elif generation.drafts.paths:
        yield "Next: read what was written, then commit it. For a second opinion: openlore verify"


def usage_text(model: llm.Model | None) -> str:
    if not (model and model.usage.calls):
        return "Nothing was sent: every reply was kept from before."
    usage = model.usage
    return (
        f"{counted(usage.calls, 'request')} to {model.name}: "
        f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out."
    )
