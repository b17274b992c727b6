"""What `init` says at its end: how far the requirements are guarded, with an example."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from openlore_gov.analysis import enforcement
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links.replay import Replay, Step
from openlore_gov.drift import lost_names
from openlore_gov.drift.findings import Finding
from openlore_gov.foundation.redaction import redact
from openlore_gov.foundation.wording import counted, shortened
from openlore_gov.specs.project import Project

_MAX_QUOTE = 200

_WITHOUT_SPECS = """
There are no specs, so no requirement is guarded yet. These work today, with no key:
  openlore orient 'A TASK'   shows where to start in the code
  openlore view              shows the architecture in a browser
  openlore decisions         records and reviews architectural decisions
  openlore connect           gives your coding agent the call graph and your team's corrections

To get a first spec, give your coding agent this task:
  Write {folder}/<name>/spec.md for the part of this code that matters most.
  Start with "## Purpose". Under "## Requirements", give each rule that the code obeys today a
  "### Requirement: <name>" heading, one sentence with SHALL, and a "#### Scenario: <name>" with
  WHEN and THEN bullets. Link each to the code that enforces it, with
  `openlore link add 'SPEC#REQUIREMENT' PATH::SYMBOL`. Then run `openlore doctor`.
"""


class Example(Struct, frozen=True):
    """A past commit, and its most telling finding."""

    step: Step
    finding: Finding


class Account(Struct, frozen=True):
    can_block: int
    through_spec: int  # How many of those can only by a link of their spec as a whole.
    only_ranked: int
    history: int  # Those of specs that the config marks as a record of the past.
    false: list[Finding]  # One for each requirement that states a name which the code has lost.
    not_checked: list[str]  # Why lost names were not looked for.
    example: Example | None

    @property
    def requirements(self) -> int:
        return self.can_block + self.only_ranked + self.history


def take(analysis: WorkTreeAnalysis, past: Replay | None) -> Account:
    """`past` is the replay that chose the links' modes, if this run wrote links."""
    guards = (enforcement.of_requirements(project) for project in analysis.projects)
    states = Counter(guard for each in guards for guard in each.values())
    tip = analysis.workspace.objects.commit("HEAD")
    lost, notes = lost_names.findings(analysis.projects, tip, analysis.scope)
    return Account(
        can_block=states["own link"] + states["spec's link"],
        through_spec=states["spec's link"],
        only_ranked=states["only ranked"],
        history=states["history"],
        false=list({finding.owner: finding for finding in lost}.values()),
        not_checked=notes,
        example=_example(past) if past else None,
    )


def _example(past: Replay) -> Example | None:
    """A changed value tells most, and altered code more than added code. Then the newest wins.

    If no commit was blocked, it is one that passed only because it kept a requirement in step.
    """

    def weight(example: Example) -> tuple[bool, ...]:
        finding = example.finding
        alters = any(line.startswith("-") for line in finding.diff)
        existed = bool(finding.quote)  # A link also applies before its requirement was written.
        is_linked = bool(finding.symbol)
        return existed, finding.kind == "contradiction", is_linked, alters, not finding.cause

    blocked = [Example(step, finding) for step in past.blocked for finding in step.blocking]
    kept_up = (Example(step, finding) for step in past.steps for finding in step.kept_up)
    return max(blocked or kept_up, key=weight, default=None)


def in_words(account: Account) -> Iterator[str]:
    width = len(f"{account.requirements:,}")

    def row(number: int, text: str) -> str:
        return f"  {number:>{width},} {text}"

    yield f"Of {counted(account.requirements, 'requirement')}:"
    wide = (
        f" ({account.through_spec:,} by a link of the whole spec)" if account.through_spec else ""
    )
    yield row(account.can_block, f"can block a commit that changes the linked code{wide}")
    yield row(account.only_ranked, "only ranked: named when a change seems to concern them")
    if account.history:
        yield row(account.history, "marked as history, which never blocks")
    if account.not_checked:
        yield from account.not_checked
    elif account.false:
        yield row(len(account.false), "likely false already, for a name that the code has lost:")
        yield f"    {redact(account.false[0].message)}"
        if len(account.false) > 1:
            yield "    For the others, run: openlore audit"
    else:
        yield "None states a name that the code has lost."


def example_in_words(example: Example) -> Iterator[str]:
    step, finding = example.step, example.finding
    commit = f'{step.commit[:10]}, "{redact(step.subject)}"'
    if finding.cleared:
        yield f"Commit {commit}, would have passed because {finding.cleared}:"
        yield f"  {finding.path}:{finding.line}  is linked to {finding.owner_name}"
    else:
        yield f"For example {commit}:"
        yield f"  {finding.path}:{finding.line}  {finding.message}"
    if finding.quote:
        yield f'    "{shortened(finding.quote, _MAX_QUOTE)}"'


def without_specs(project: Project) -> list[str]:
    return _WITHOUT_SPECS.format(folder=project.in_openspec("specs")).split("\n")


def as_json(account: Account) -> dict[str, Any]:
    example = account.example
    return {
        "canBlock": account.can_block,
        "onlyRanked": account.only_ranked,
        "history": account.history,
        "alreadyFalse": None if account.not_checked else len(account.false),
        "example": example
        and {
            "commit": example.step.commit,
            "message": example.finding.message,
            "blocked": not example.finding.cleared,
        },
    }
