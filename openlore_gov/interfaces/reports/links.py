"""Link suggestions and replays, for people and for programs."""

import shlex
from collections.abc import Iterator, Sized
from typing import Any

from openlore_gov.authoring.links.adoption import Adoption
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.authoring.links.replay import CEILING, Replay
from openlore_gov.foundation.redaction import Redactor, redact
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.reports import json as drift_report

_ROWS = 10


def suggestion_json(each: Suggestion) -> dict[str, Any]:
    return {
        "spec": each.spec or None,
        "requirement": each.requirement or None,
        "adr": each.adr or None,
        "target": each.link.target,
        "score": each.score,
        "evidence": list(each.evidence),
        "confident": each.is_confident,
        "advisory": each.advisory,
        "project": each.project.root,
    }


def suggestion_text(each: Suggestion) -> list[str]:
    target = each.link.target + " (advisory)" * each.advisory
    return [
        f"{each.score:.2f}  {each.owner}",
        f"      {target}",
        f"      {'; '.join(each.evidence)}",
    ]


def suggestions_text(found: list[Suggestion], *, in_full: bool) -> Iterator[str]:
    for each in found[: None if in_full else _ROWS]:
        yield from suggestion_text(each)
    yield from _more(len(found) - _ROWS, "", in_full)
    sure = sum(each.is_confident for each in found)
    write = "--write writes the sure ones, and " * bool(sure)
    yield (
        f"{counted(len(found), 'suggestion')}, {f'{sure:,}' if sure else 'none'} of them sure. "
        f"{write}--review asks about each."
    )


def adoption_text(done: Adoption, *, dry_run: bool = False) -> Iterator[str]:
    if not done.written:
        yield "No suggestion is sure enough to write."
        return
    linked = {(x.project.root, x.spec, x.requirement) for x in done.written if x.requirement}
    wide = sum(each.advisory for each in done.written) - done.noisy
    owners: dict[str, Sized] = {
        "requirement": linked,
        "spec": set() if linked else {(x.project.root, x.spec) for x in done.written if x.spec},
        "ADR": {x.adr for x in done.written if x.adr},
    }
    served = " and ".join(counted(len(each), noun) for noun, each in owners.items() if each)
    yield (
        f"{'Would write' if dry_run else 'Wrote'} {counted(len(done.written), 'link')}, for "
        f"{served}, to {counted(len(done.files), 'file')}."
    )
    if wide or done.noisy:
        kinds = {"to whole files or long symbols": wide, "that proved noisy": done.noisy}
        listing = " and ".join(f"{number:,} {kind}" for kind, number in kinds.items() if number)
        yield f"Advisory, so that they never block: {listing}."
    if done.replay.steps:
        yield _headline(done.replay)


def replay_text(past: Replay, *, in_full: bool) -> Iterator[str]:
    limit = None if in_full else _ROWS
    for step in past.blocked[:limit]:
        yield f"{step.commit[:10]}  {redact(step.subject)}"
        yield from (f"    {x.path}: {x.message}" for x in step.blocking[: None if in_full else 2])
        yield from _more(len(step.blocking) - 2, "    ", in_full)
    yield from _more(len(past.blocked) - _ROWS, "", in_full)
    if noisiest := past.noisiest():
        yield ""
        yield "Noisiest links (commits blocked, and commits that kept the requirement in step):"
        yield from (
            f"{x.blocked:4} {x.kept_up:4}  {x.link.owner}  {x.link.target}"
            for x in noisiest[:limit]
        )
        yield from _more(len(noisiest) - _ROWS, "", in_full)
        yield ""
    yield from (f"{x.commit[:10]} could not be judged: {x.error}" for x in past.steps if x.error)
    if past.links and all(each.advisory for each in past.links):
        yield "Every link is advisory, so none can block."
    if not past.links:
        yield "No spec is linked to code, so no commit would have had a gap."
    if past.links or past.blocked:
        yield _headline(past)
    if noisiest and len(past.blocked) > CEILING * past.source_commits:
        yield "That is over one in five. Narrow the noisiest links, or make them advisory:"
        worst = noisiest[0].link
        owner = worst.spec + f"#{worst.requirement}" * bool(worst.requirement)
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
    }
    return dict(Redactor().redact_json(report))


def _headline(past: Replay) -> str:
    commits = counted(len(past.steps), "commit")
    if past.source_commits < len(past.steps):
        commits += f", of which {past.source_commits:,} changed source files"
    return f"The gate would have blocked {len(past.blocked):,} of the last {commits}."


def _more(count: int, indent: str, in_full: bool) -> list[str]:
    if count <= 0 or in_full:
        return []
    return [f"{indent}... and {count:,} more" + ("" if indent else ". To see them, add --verbose.")]
