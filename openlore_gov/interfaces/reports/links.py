"""Link suggestions and replays, as text and as JSON."""

import shlex
from collections.abc import Iterator, Sized
from typing import Any

from openlore_gov.authoring.links.adoption import Adoption
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.authoring.links.replay import CEILING, Replay
from openlore_gov.foundation.redaction import Redactor, redact
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.reports import json as drift_report

_MAX_ROWS = 10


def suggestion_json(suggestion: Suggestion) -> dict[str, Any]:
    return {
        "spec": suggestion.spec or None,
        "requirement": suggestion.requirement or None,
        "adr": suggestion.adr or None,
        "target": suggestion.link.target,
        "score": suggestion.score,
        "evidence": list(suggestion.evidence),
        "confident": suggestion.is_confident,
        "probable": suggestion.is_probable,
        "advisory": suggestion.advisory,
        "lenient": suggestion.lenient,
        "project": suggestion.project.root,
    }


def suggestion_text(suggestion: Suggestion) -> list[str]:
    link = suggestion.link
    target = f"{link.target} ({link.mode})" if link.mode else link.target
    return [
        f"{suggestion.score:.2f}  {suggestion.owner}",
        f"      {target}",
        f"      {'; '.join(suggestion.evidence)}",
    ]


def suggestions_text(suggestions: list[Suggestion], *, in_full: bool) -> Iterator[str]:
    for each in suggestions[: None if in_full else _MAX_ROWS]:
        yield from suggestion_text(each)
    yield from _more(len(suggestions) - _MAX_ROWS, "", in_full)
    sure = sum(each.is_confident for each in suggestions)
    probable = sum(each.is_probable for each in suggestions)
    total = counted(len(suggestions), "suggestion")
    if probable:
        yield (
            f"{total}, {sure:,} of them sure and {probable:,} probable. "
            "--write writes those, and --review asks about each."
        )
    elif sure:
        yield (
            f"{total}, {sure:,} of them sure. "
            "--write writes the sure ones, and --review asks about each."
        )
    else:
        yield f"{total}, none of them sure. --review asks about each."


def adoption_text(adoption: Adoption, *, dry_run: bool = False) -> Iterator[str]:
    if not adoption.written:
        yield "No suggestion is sure enough to write."
        return
    linked = {
        (link.project.root, link.spec, link.requirement)
        for link in adoption.written
        if link.requirement
    }
    owners: dict[str, Sized] = {
        "requirement": linked,
        "spec": set()
        if linked
        else {(link.project.root, link.spec) for link in adoption.written if link.spec},
        "ADR": {link.adr for link in adoption.written if link.adr},
    }
    owner_counts = " and ".join(counted(len(each), noun) for noun, each in owners.items() if each)
    yield (
        f"{'Would write' if dry_run else 'Wrote'} {counted(len(adoption.written), 'link')}, for "
        f"{owner_counts}, to {counted(len(adoption.files), 'file')}."
    )
    if lenient := sum(each.lenient for each in adoption.written):
        probable = sum(each.is_probable and each.lenient for each in adoption.written)
        kinds = {
            "to whole files or long symbols": lenient - probable - adoption.noisy,
            "that proved noisy": adoption.noisy,
            "that are only probable" if probable > 1 else "that is only probable": probable,
        }
        listing = ", ".join(f"{number:,} {kind}" for kind, number in kinds.items() if number)
        yield f"Lenient, so that they block only on a small edit in place: {listing}."
    if advisory := sum(each.advisory for each in adoption.written):
        yield f"Advisory, so that they never block: {advisory:,}."
    if adoption.replay.steps:
        yield replay_headline(adoption.replay)


def replay_text(past: Replay, *, in_full: bool) -> Iterator[str]:
    limit = None if in_full else _MAX_ROWS
    for step in past.blocked[:limit]:
        yield f"{step.commit[:10]}  {redact(step.subject)}"
        for finding in step.blocking[: None if in_full else 2]:
            yield f"    {finding.path}: {finding.message}"
        yield from _more(len(step.blocking) - 2, "    ", in_full)
    yield from _more(len(past.blocked) - _MAX_ROWS, "", in_full)
    if noisiest := past.noisiest():
        yield ""
        yield "Noisiest links (commits blocked, and commits that kept the requirement in step):"
        for noise in noisiest[:limit]:
            yield f"{noise.blocked:4} {noise.kept_up:4}  {noise.link.owner}  {noise.link.target}"
        yield from _more(len(noisiest) - _MAX_ROWS, "", in_full)
        yield ""
    if adrs := past.adrs():
        yield "ADRs at stake (commits that left the ADR as it was, and commits that updated it):"
        yield from (f"{adr.named:4} {adr.updated:4}  {adr.path}" for adr in adrs[:limit])
        yield from _more(len(adrs) - _MAX_ROWS, "", in_full)
        yield ""
    for step in past.steps:
        if step.error:
            yield f"{step.commit[:10]} could not be judged: {step.error}"
    if past.links and all(each.advisory for each in past.links):
        yield "Every link is advisory, so none can block."
    if not past.links:
        yield "No spec is linked to code, so no commit would have had a gap."
    if past.links or past.blocked:
        yield replay_headline(past)
    if noisiest and len(past.blocked) > CEILING * past.source_commits:
        yield "That is over one in five. Narrow the noisiest links, or make them advisory:"
        worst = noisiest[0].link
        owner = f"{worst.spec}#{worst.requirement}" if worst.requirement else worst.spec
        yield shlex.join(["openlore", "link", "add", owner, worst.written, "--advisory"])


def replay_json(past: Replay) -> dict[str, Any]:
    report = {
        "commits": len(past.steps),
        "sourceCommits": past.source_commits,
        "blocked": len(past.blocked),
        "results": [
            {
                "commit": step.commit,
                "subject": step.subject,
                "blocked": bool(step.blocking),
                "issues": [drift_report.issue(each) for each in step.blocking],
                "adrGaps": [drift_report.issue(each) for each in step.adrs if not each.cleared],
                "error": step.error or None,
            }
            for step in past.steps
        ],
        "noisiest": [
            {
                "spec": each.link.spec,
                "requirement": each.link.requirement or None,
                "target": each.link.target,
                "blocked": each.blocked,
                "keptInStep": each.kept_up,
            }
            for each in past.noisiest()
        ],
        "adrs": [{"path": x.path, "named": x.named, "updated": x.updated} for x in past.adrs()],
    }
    return dict(Redactor().redact_json(report))


def replay_headline(past: Replay) -> str:
    commits = counted(len(past.steps), "commit")
    if past.source_commits < len(past.steps):
        commits += f", of which {past.source_commits:,} changed source files"
    return f"The gate would have blocked {len(past.blocked):,} of the last {commits}."


def _more(count: int, indent: str, in_full: bool) -> list[str]:
    """The line that says how many rows were left out, if any were."""
    if count <= 0 or in_full:
        return []
    return [f"{indent}... and {count:,} more" + ("" if indent else ". To see them, add --verbose.")]
