"""The public Python surface: the names in `__all__`. Every other module is internal.

Each function does what a command does, in `directory`, and returns that command's JSON. What the
command refuses raises `OpenloreError`, and a failing disk raises `OSError`.
"""

import contextlib
import time
from collections.abc import Sequence
from typing import cast

from openlore_gov.analysis import why as reasons
from openlore_gov.api.checking import checked
from openlore_gov.api.records import (
    Acknowledgement,
    Adr,
    Briefing,
    BriefLearning,
    Decision,
    Edge,
    Finding,
    Function,
    Graph,
    Learning,
    Location,
    Node,
    Reasons,
    Report,
    Requirement,
    Tally,
    WrittenAcknowledgement,
)
from openlore_gov.authoring.links import ack
from openlore_gov.decisions import recording
from openlore_gov.decisions.records import DecisionScope
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import log
from openlore_gov.foundation.config import Severity
from openlore_gov.foundation.errors import FileError, OpenloreError
from openlore_gov.foundation.log import home
from openlore_gov.foundation.log import sync as syncing
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.check import Selection, check
from openlore_gov.graph import building
from openlore_gov.graph.index_store import Request
from openlore_gov.interfaces.reports import decisions as shown
from openlore_gov.interfaces.reports import json as reported
from openlore_gov.interfaces.reports.graph import as_data
from openlore_gov.interfaces.reports.secrets import redacted

__all__ = [
    "Acknowledgement",
    "Adr",
    "BriefLearning",
    "Briefing",
    "Decision",
    "Edge",
    "FileError",
    "Finding",
    "Function",
    "Graph",
    "Learning",
    "Location",
    "Node",
    "OpenloreError",
    "Reasons",
    "Report",
    "Requirement",
    "Tally",
    "WrittenAcknowledgement",
    "acknowledge",
    "decisions",
    "drift",
    "graph",
    "learnings",
    "orient",
    "record_decision",
    "sync",
    "why",
]


@checked
def drift(
    directory: str = ".",
    *,
    staged: bool = False,
    base: str | None = None,
    head: str | None = None,
    debt: bool = False,
    files: Sequence[str] = (),
    domains: Sequence[str] = (),
    fail_on: Severity | None = None,
) -> Report:
    """What `openlore drift` reports. `debt` is its `--all`. `hasDrift` says whether it blocks."""
    started = time.monotonic()
    selection = Selection(staged=staged, base=base, head=head, debt=debt)
    with Workspace(directory) as workspace:
        scope = Scope(
            folder=workspace.repo.prefix,
            files=tuple(map(workspace.repo.locate_prefix, files)),
            domains=(*domains,),
            fail_on=fail_on,
            decisions="report",
            survey=True,
        )
        verdict = check(workspace, selection, scope)
    return cast(Report, reported.report(redacted(verdict), time.monotonic() - started))


@checked
def acknowledge(
    directory: str = ".", *, reason: str, target: str | None = None
) -> list[WrittenAcknowledgement]:
    """What `openlore ack` does: the acknowledgements are written and staged."""
    with Workspace(directory) as workspace:
        written = ack.acknowledge(workspace, Scope(folder=workspace.repo.prefix), reason, target)
    made = (reported.acknowledged(x.file, x.finding, x.acknowledgement, x.counts) for x in written)
    return cast(list[WrittenAcknowledgement], [*made])


@checked
def record_decision(
    directory: str = ".",
    *,
    title: str,
    rationale: str,
    consequences: str = "",
    requirement: str = "",
    files: Sequence[str] = (),
    scope: DecisionScope | None = None,
    supersedes: str = "",
) -> str:
    """What `openlore decisions record` does. Returns the decision's id."""
    with Workspace(directory) as workspace:
        store = DecisionStore(workspace)
        content = recording.compose(
            store,
            title=title,
            rationale=rationale,
            consequences=consequences,
            requirement=requirement,
            files=files,
            scope=scope,
            supersedes=supersedes,
        )
        return recording.record(store, content)[0].id


def decisions(directory: str = ".") -> list[Decision]:
    """The decisions of all branches, as `openlore decisions --list --json` gives them."""
    with Workspace(directory) as workspace:
        store = DecisionStore(workspace)
        return [cast(Decision, shown.as_json(store, each)) for each in store.ledger]


def learnings(directory: str = ".") -> list[Learning]:
    """The learnings and proposals, as `openlore learnings list --json` gives them."""
    from openlore_gov.interfaces.reports.learnings import as_json
    from openlore_gov.learnings import proposing
    from openlore_gov.learnings import store as learnings_store

    with Workspace(directory) as workspace:
        proposing.catch_up(own := learnings_store.LearningStore(workspace))
        return [cast(Learning, as_json(own, each)) for each in own.learnings.values()]


@checked
def why(directory: str = ".", *, target: str) -> Reasons:
    """What governs `PATH[::SYMBOL]`, as `openlore why --json` gives it."""
    with Workspace(directory) as workspace:
        store = DecisionStore(workspace)
        return cast(Reasons, shown.reasons_json(store, reasons.why(store, target)))


@checked
def sync(
    directory: str = ".", *, remote: str | None = None, push: bool = True, yes: bool = False
) -> Tally:
    """What `openlore sync` does. Returns the numbers of events sent and received.

    Without `yes`, the log of an unrelated repository is refused.
    """
    with Workspace(directory) as workspace:
        other = home.remote_to_sync(workspace.objects, remote, lambda warning: yes)
        tally = syncing.sync(workspace.objects, other, push=push)[log.REF]
    return Tally(sent=tally.sent, received=tally.received)


@checked
def orient(directory: str = ".", *, task: str, limit: int = 5) -> Briefing:
    """Where to start on a task, as `openlore orient --json` gives it."""
    from openlore_gov.analysis.work_tree import WorkTreeAnalysis
    from openlore_gov.interfaces.mcp.tools import orientation
    from openlore_gov.interfaces.mcp.tools.tool import Caller

    with (
        Workspace(directory) as workspace,
        contextlib.closing(WorkTreeAnalysis(workspace)) as analysis,
    ):
        return cast(Briefing, orientation.orient(analysis, Caller(), task, limit))


@checked
def graph(directory: str = ".", *, rev: str | None = None) -> Graph:
    """The graph of the work tree or of a commit, as `openlore export --format json` gives it."""
    with (
        Workspace(directory) as workspace,
        building.build(workspace, Request(rev or ""))[0] as index,
    ):
        return cast(Graph, as_data(index.nodes(), index.edges()))
