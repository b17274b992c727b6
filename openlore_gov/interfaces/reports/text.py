"""Findings as a compiler would print them: where, what, and what to do next."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from openlore_gov.drift.findings import (
    DECISION_KINDS,
    SEVERITIES,
    Finding,
    Verdict,
    by_cause,
    without_repeats,
)
from openlore_gov.foundation.wording import counted, shortened
from openlore_gov.gates.review import choices
from openlore_gov.interfaces.reports import Options
from openlore_gov.interfaces.reports.terminal import diff_line, safe, styled

_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}
_MAX_DIFF_LINES = 12
_MAX_PASSING = 10
_MAX_SHARING = 8
_MAX_WIDTH = 240
_MAX_QUOTE_IN_A_LINE = 160


def render(verdict: Verdict, options: Options) -> str:
    """Blocking findings come in full and last, next to the prompt. The others come before them."""
    blocking = verdict.blocking
    passing = [each for each in verdict.findings if not each.reaches(verdict.fail_on)]
    lines: list[str] = []
    if not options.quiet:
        for group in by_cause(verdict.cleared):
            lines += _cleared_together(group, options)
        rewrites = dict.fromkeys(each.in_words for each in verdict.rewrites)
        lines += [styled(each, "dim", options.colour) for each in rewrites]
        lines += _passing(passing, options)
        lines += [styled(f"note: {note}", "dim", options.colour) for note in verdict.notes]
    for finding, *sharing in by_cause(without_repeats(blocking)):
        if lines and lines[-1]:
            lines.append("")
        lines += [*in_full(finding, options, sharing), ""]
    if options.for_agent and any(map(_takes_an_answer, blocking)):
        lines += [choices.WITH_COMMANDS, ""]
    if blocking or not options.quiet:
        lines.append(styled(f"openlore: {summary(verdict)}", "bold", options.colour))
    return "".join(f"{line}\n" for line in lines)


def summary(verdict: Verdict) -> str:
    if verdict.blocking:
        groups = by_cause(without_repeats(verdict.blocking))
        counts = Counter(group[0].severity for group in groups)
        nouns = {"error": "error", "warning": "warning", "info": "info finding"}
        totals = " and ".join(
            counted(counts[severity], nouns[severity])
            for severity in SEVERITIES
            if counts[severity]
        )
        return f"{totals} to resolve in {verdict.head}."
    if verdict.kinds == DECISION_KINDS:
        return f"no decision holds up {verdict.head}."
    result = "nothing blocks" if verdict.findings else "no drift"
    if verdict.has_only_adrs:
        return f"{result} in {verdict.head} ({counted(verdict.adrs, 'ADR')} in force)."
    if not verdict.links and verdict.rules:
        return f"no rule is broken in {verdict.head}. No code is linked to a spec yet."
    if not verdict.links and verdict.has_unreachable_specs:
        return (
            "nothing is guarded, because the specs are in an OpenSpec store that is out of reach."
        )
    if verdict.spec_hint and not verdict.links:
        return f"nothing is guarded yet, because no spec was read. To start, {verdict.spec_hint}"
    if not verdict.specs and not verdict.links:
        return (
            "nothing is guarded yet, because there are no specs. Write one as "
            "openspec/specs/<name>/spec.md, then link it in openspec/links/<name>.yaml."
        )
    if not verdict.links:
        return (
            f"nothing is guarded yet, because no code is linked to the "
            f"{counted(verdict.specs, 'spec')}. "
            "Run openlore link --write, and commit what it writes."
        )
    if not verdict.base:
        return f"{result} in {verdict.head} ({counted(verdict.links, 'link')} checked)."
    if not verdict.changed_files:
        return f"nothing to check: no file differs between {verdict.base} and {verdict.head}."
    changed = counted(verdict.changed_files, "changed file")
    return f"{result} in {verdict.head} ({changed}, {verdict.linked_files:,} linked)."


def _passing(findings: list[Finding], options: Options) -> Iterator[str]:
    """The findings that do not block.

    A link to a whole file gives a gap for each symbol, and a shared helper gives one for each
    requirement. Those share one line, as they would otherwise crowd out the rest.
    """
    groups: dict[object, list[Finding]] = {}
    for at, finding in enumerate(findings):
        is_alike = (finding.kind, finding.severity) == ("gap", "info") and not (
            finding.note or finding.advice
        )
        key: object = at
        if finding.cause and not finding.advice:
            key = (finding.project, finding.cause, finding.kind, finding.severity)
        elif is_alike and not options.verbose:
            key = (finding.project, finding.path, finding.spec, finding.requirement)
        groups.setdefault(key, []).append(finding)
    shown = [
        group
        for at, group in enumerate(groups.values())
        if options.verbose or at < _MAX_PASSING or group[0].advice
    ]
    for finding, *alike in shown:
        is_doubted = finding.advice is not None and finding.advice.relevant
        if options.verbose or finding.severity != "info" or is_doubted:
            yield from in_full(finding, options, alike)
        elif finding.kind in ("affected", "adr-gap") and finding.quote:
            quote = shortened(finding.quote, _MAX_QUOTE_IN_A_LINE, "...")
            note = f". {finding.note}" if finding.kind == "adr-gap" and finding.note else ""
            yield f'{_headline(finding, options)}: "{safe(quote)}"{safe(note)}'
        elif finding.signs:
            yield f"{_headline(finding, options)}. {safe(finding.suggestion)}"
        else:
            note = f". {finding.note}" if finding.note else ""
            where = "with this cause" if finding.cause else "in this file"
            others = f" (and {len(alike):,} more {where})" if alike else ""
            yield _headline(finding, options) + safe(note) + others
    if more := len(findings) - sum(map(len, shown)):
        yield f"... and {more:,} more that do not block. To see them, add --verbose."
    if not options.verbose and any(
        finding.new_target and finding.is_still_linked for finding in findings
    ):
        yield "To have links follow what has moved, run: openlore link --fix"


def _cleared_together(group: list[Finding], options: Options) -> Iterator[str]:
    """Of the findings with one cause, those that were cleared in the same way share their lines."""
    for finding, *alike in cleared_alike(group):
        yield from cleared(finding, options, len(alike))


def cleared_alike(group: list[Finding]) -> list[list[Finding]]:
    by_answer: dict[object, list[Finding]] = {}
    for finding in group:
        answers = tuple((ack.author, ack.by, ack.reason) for ack in finding.acknowledgements)
        by_answer.setdefault(answers or finding.id, []).append(finding)
    return list(by_answer.values())


def cleared(finding: Finding, options: Options, others: int = 0) -> Iterator[str]:
    subject = f"{finding.path}:{finding.line}  {finding.symbol}".rstrip()
    owners = finding.owner_name + (f" and {others:,} more" if others else "")
    if finding.signs:
        owners = "no decision"
    for ack in finding.acknowledgements:
        who = f"an agent ({ack.agent or 'unnamed'}) for " if ack.by == "agent" else ""
        line = f"{subject}  {owners}: acknowledged by {who}{ack.author}: {ack.reason}"
        yield styled(line, "dim", options.colour)
    if finding.is_harmless or (options.verbose and not finding.acknowledgements):
        line = f"{subject}  {finding.owner_name or finding.source}: {finding.cleared}"
        yield styled(line, "dim", options.colour)


def _headline(finding: Finding, options: Options) -> str:
    place = styled("{}:{}".format(*finding.place), "bold", options.colour)
    label = styled(
        f"{finding.severity}[{finding.kind}]", _COLOURS[finding.severity], options.colour
    )
    return f"{place}  {label}  {safe(finding.message)}"


def in_full(finding: Finding, options: Options, sharing: Sequence[Finding] = ()) -> Iterator[str]:
    """`sharing` has the other findings with the same cause."""

    def fitted(text: str) -> str:
        return text if options.verbose or len(text) <= _MAX_WIDTH else f"{text[:_MAX_WIDTH]}..."

    yield _headline(finding, options)
    source = styled(f"{finding.source}:{finding.source_line}", "dim", options.colour)
    if finding.quote:
        quote = f'    "{safe(fitted(finding.quote))}"'
        yield f"{quote}   {source}" if finding.source else quote
    elif finding.source and finding.source != finding.place[0]:
        yield f"    {source}"
    shown = finding.diff if options.verbose else finding.diff[:_MAX_DIFF_LINES]
    texts = textwrap.dedent("\n".join(line[1:] for line in shown)).split("\n")
    for line, text in zip(shown, texts, strict=False):
        yield "  " + diff_line(f"{line[0]} {fitted(text)}", options.colour)
    if more := len(finding.diff) - len(shown):
        yield f"    ... {counted(more, 'more line')}"
    if sharing:
        yield f"  The same change concerns {counted(len(sharing), 'more requirement')}:"
        listed = sharing if options.verbose else sharing[:_MAX_SHARING]
        for other in listed:
            quote = shortened(other.quote, _MAX_QUOTE_IN_A_LINE, "...")
            yield safe(
                f"    {other.owner_name} ({other.linked})" + (f': "{quote}"' if quote else "")
            )
        if more := len(sharing) - len(listed):
            yield f"    ... and {more:,} more. To see them, add --verbose."
    for label, names, rest in finding.surroundings(None if options.verbose else 3):
        yield styled(f"  {label}: {', '.join(names)}{rest}", "dim", options.colour)
    if finding.cause and options.verbose:
        yield styled(f"  Cause: {finding.cause}", "dim", options.colour)
    if finding.note:
        yield f"  {safe(finding.note)}"
    if options.for_agent and _takes_an_answer(finding):
        yield f"  Handle: {finding.handle}"
    else:
        yield f"  {safe(finding.suggestion)}"


def _takes_an_answer(finding: Finding) -> bool:
    if finding.advice and finding.advice.raised_from:  # Only a person can overrule a model.
        return False
    return finding.kind in ("contradiction", "gap", "affected") and not finding.advisory
