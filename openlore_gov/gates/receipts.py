"""Receipts, which carry the pre-commit hook's verdict to the note that post-commit writes."""

import contextlib
import os
import re
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from openlore_gov.drift.findings import CarriedDecision, Finding, Verdict
from openlore_gov.foundation import documents
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.foundation.log import notes
from openlore_gov.foundation.redaction import redact
from openlore_gov.foundation.wording import counted

_DECISION = re.compile(r"^Decision: (\S+)", re.MULTILINE)
_SKIPPED = re.compile(r"^Gate: (skipped.*)", re.MULTILINE)
_BLOCKING = re.compile(r"^Blocking: (.*)", re.MULTILINE)
_MAX_NAMED = 10  # Findings that a note names.


class Skip(Struct, frozen=True):
    """What a note says of a commit that skipped the gate."""

    summary: str
    findings: list[str]


class Result(Struct, frozen=True):
    blocking: int
    acknowledged: int
    is_guarded: bool
    decisions: tuple[str, ...]
    findings: tuple[str, ...] = ()  # A line for each of the first that block.

    @classmethod
    def of(cls, verdict: Verdict) -> "Result":
        return cls(
            len(verdict.blocking),
            sum(bool(finding.acknowledgements) for finding in verdict.cleared),
            bool(verdict.links or verdict.rules or verdict.has_only_adrs),
            tuple(_decision_line(decision) for decision in verdict.decisions),
            tuple(_finding_line(finding) for finding in verdict.blocking[:_MAX_NAMED]),
        )


class Receipt(Struct, frozen=True):
    tree: str = ""
    author_date: str = ""  # Git gives this to the hook, and so tells one attempt from another.
    results: dict[str, Result] = {}  # By gate: the pre-commit framework runs each on its own.

    def is_of(self, commit: Commit) -> bool:
        is_passed = not any(result.blocking for result in self.results.values())
        return is_passed and (
            self.tree == commit.tree or self.author_date == f"@{commit.author_time}"
        )


def leave(repo: Repository, gate: str, verdict: Verdict) -> None:
    """Save a gate's result. Failing to do so must not fail the commit."""
    earlier = _read(repo)
    results = (earlier.results if earlier.tree == verdict.tree else {}) | {gate: Result.of(verdict)}
    receipt = Receipt(verdict.tree, os.environ.get("GIT_AUTHOR_DATE", ""), results)
    with contextlib.suppress(OSError), open(_path(repo), "wb") as file:
        file.write(msgspec.json.encode(receipt))


def take(repo: Repository) -> Receipt:
    """Read the receipt and delete it."""
    receipt = _read(repo)
    with contextlib.suppress(FileNotFoundError):
        os.unlink(_path(repo))
    return receipt


def note(results: list[Result], *, was_run: bool) -> str:
    """The text of a commit's note."""
    blocking = sum(result.blocking for result in results)
    if was_run and not blocking:
        is_guarded = any(result.is_guarded for result in results)
        gate = "passed" if is_guarded else "passed, with nothing linked"
    elif not results:
        gate = "skipped"
    else:
        findings = counted(blocking, "finding") if blocking else "nothing"
        gate = f"skipped, and {findings} would have blocked"
    if acknowledged := sum(result.acknowledged for result in results):
        gate += f" ({acknowledged} acknowledged)"
    decisions = dict.fromkeys(line for result in results for line in result.decisions)
    named = [line for result in results for line in result.findings]
    if named and blocking > len(named):
        named.append(f"Blocking: and {blocking - len(named):,} more")
    return "".join(f"{line}\n" for line in (f"Gate: {gate}", *named, *decisions))


def decisions_in(note: str) -> set[str]:
    return set(_DECISION.findall(note))


def carried_by(objects: Objects, commits: Iterable[str]) -> set[str]:
    return decisions_in("\n".join(notes.read(objects, commits).values()))


def skipped(objects: Objects, commits: Iterable[str]) -> dict[str, Skip]:
    """What the notes say of the commits that skipped the gate, by commit."""
    texts = notes.read(objects, commits)
    return {
        oid: Skip(match[1], _BLOCKING.findall(text))
        for oid, text in texts.items()
        if (match := _SKIPPED.search(text))
    }


def _finding_line(finding: Finding) -> str:
    return " ".join(redact(f"Blocking: {finding.path}: {finding.message}").split())


def _decision_line(decision: CarriedDecision) -> str:
    title = redact(" ".join(decision.title.split()))
    return f"Decision: {decision.id} {title} ({decision.status})"


def _path(repo: Repository) -> str:
    return os.path.join(repo.git_dir, "openlore-receipt")


def _read(repo: Repository) -> Receipt:
    try:
        return msgspec.json.decode(documents.read_if_there(_path(repo)), type=Receipt)
    except msgspec.DecodeError:
        return Receipt()
