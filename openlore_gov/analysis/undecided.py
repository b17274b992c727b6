"""Changes that seem to alter the architecture and have no decision, on a branch and before it."""

import re

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.drift.findings import Finding, Sign, Verdict
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.git import history, removals, snapshots
from openlore_gov.foundation.git.removals import CommitLabel
from openlore_gov.gates import architecture
from openlore_gov.gates.check import Selection, check
from openlore_gov.specs import acks

RECENT_COMMITS = 50
# The names of other kinds, such as a table or a command, are often ordinary words.
_PROPER_NAMES = ("store", "outside-service", "dependency", "dropped-dependency")


class UndecidedCommit(Struct, frozen=True):
    commit: CommitLabel
    signs: list[Sign]


def on_branch(analysis: WorkTreeAnalysis) -> Verdict:
    """What `openlore drift` finds of the kind `decision-missing`."""
    scope = replace(analysis.scope, kinds=("decision-missing",), decisions="report")
    return check(analysis.workspace, Selection(untracked=analysis.untracked), scope)


def before_branch(analysis: WorkTreeAnalysis) -> list[UndecidedCommit]:
    """Those of the latest commits that this branch builds on, the newest first.

    A sign is left out once an ADR names it, or somebody has said that it needs no decision.
    """
    objects = analysis.workspace.objects
    tip = objects.commit("HEAD")
    if tip is None:
        return []
    start = history.known_start(objects, tip)
    answered = {
        key
        for project in analysis.projects
        for _, ack in project.acknowledgements(acks.ARCHITECTURE)
        for key in ack.fingerprints
    }
    adrs = (adr for project in analysis.projects for adr in project.adrs)
    adr_text = "\n".join(line for adr in adrs for line in analysis.lines(adr.path))
    found = []
    for commit in history.mainline(objects, RECENT_COMMITS, start.oid):
        signs = [
            sign
            for finding in _findings_of(analysis, commit.oid)
            for sign in finding.signs
            if sign.key not in answered and not _is_named(sign, adr_text)
        ]
        if signs:
            found.append(UndecidedCommit(removals.label(objects, commit.oid), signs))
    return found


def _findings_of(analysis: WorkTreeAnalysis, oid: str) -> tuple[Finding, ...]:
    """As the gate judges that commit with today's config. A commit never changes, so it is kept."""
    objects, settings = analysis.workspace.objects, analysis.settings
    kept: dict[tuple[str, str], tuple[Finding, ...]] = analysis.reusable.setdefault("undecided", {})
    key = (oid, repr(settings))
    if key not in kept:
        base, head = (snapshots.of_commit(objects, objects.commit(x)) for x in (f"{oid}^", oid))
        scope = Scope(folder=analysis.scope.folder, config=settings, decisions="report")
        empty = Verdict(base=base.label, head=head.label)
        kept[key] = architecture.weigh(analysis.workspace, empty, base, head, scope).findings
    return kept[key]


def _is_named(sign: Sign, adr_text: str) -> bool:
    if sign.kind in _PROPER_NAMES:
        return bool(re.search(rf"(?i)(?<![\w-]){re.escape(sign.name)}(?![\w-])", adr_text))
    return f"`{sign.name}`" in adr_text
