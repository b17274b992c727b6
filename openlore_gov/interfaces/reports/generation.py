"""What `generate` will cost, how far it is, and what it did."""

from collections.abc import Iterator
from typing import Any

import msgspec

from openlore_gov.authoring.specs.pipeline import STAGES, Generation
from openlore_gov.authoring.specs.stage_runner import Stage
from openlore_gov.foundation import llm
from openlore_gov.foundation.wording import counted

_NOTES = 10
_WHY = {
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
    numbers = [(x.requests, x.cached, x.input_tokens, x.output_tokens) for x in stages]
    totals = [sum(column) for column in zip(*numbers, strict=True)]
    for name, cells in zip([*(x.name for x in stages), "Total"], [*numbers, totals], strict=True):
        yield row(name, *(f"{each:,}" for each in cells))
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
    made: Generation, copies: list[str], *, preview: bool, in_full: bool
) -> Iterator[str]:
    for each in sorted(made.specs, key=lambda each: each.path):
        sizes = f": {counted(each.requirements, 'requirement')}, {counted(each.links, 'link')}"
        detail = sizes if each.requirements else _WHY.get(each.action, "")
        yield f"{each.action.capitalize():<12}{each.path}{detail}"
    yield from (f"{'Proposed':<12}{path}" for path in made.adrs)
    yield from (f"Kept the old text as {path}" for path in copies)
    yield from (f"{note}." for note in made.notes[: None if in_full else _NOTES])
    if len(made.notes) > _NOTES and not in_full:
        yield f"... and {len(made.notes) - _NOTES:,} more notes. To see them, add --verbose."
    if preview:
        yield "Nothing was written. The replies are kept, so writing it costs nothing more."
    elif made.drafts.paths:
        yield "Next: read what was written, then commit it. For a second opinion: openlore verify"


def usage_text(model: llm.Model | None) -> str:
    if not (model and model.usage.calls):
        return "Nothing was sent: every reply was kept from before."
    usage = model.usage
    return (
        f"{counted(usage.calls, 'request')} to {model.name}: "
        f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out."
    )
