"""The findings of this branch, the standing debt, and what clears them."""

import difflib
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis import governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files, cached_by_git_state
from openlore_gov.authoring.links import ack, by_hand, repair
from openlore_gov.authoring.links.ack_selection import can_acknowledge
from openlore_gov.code.source import SourceFile
from openlore_gov.code.symbol_names import with_path
from openlore_gov.drift import lost_names
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.findings import DECISION_KINDS, Finding, Verdict
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.wording import counted
from openlore_gov.gates.check import Selection, check
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.reports.json import issue
from openlore_gov.interfaces.web import version
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

_MAX_ALIGNED_LINES = 2000  # Aligning lines takes quadratic time.


def of_branch(analysis: WorkTreeAnalysis) -> Json:
    """Return the work tree's findings.

    Those that only the staged change has cannot be cleared in the page, so they are only counted.
    """
    verdict = branch_verdict(analysis)
    staged = _verdict(analysis, version.of_everything(analysis), Selection(staged=True))
    shown = {_key(each) for each in verdict.blocking}
    return {
        "findings": [row(analysis, verdict, each) for each in _shown(verdict)],
        "onlyStaged": sum(
            _key(each) not in shown for each in _shown(staged) if each in staged.blocking
        ),
        "unparsed": list(_newly_unparsed(analysis, verdict)),
    }


def branch_verdict(analysis: WorkTreeAnalysis) -> Verdict:
    return _verdict(analysis, version.of_git(analysis), Selection())


def standing(analysis: WorkTreeAnalysis) -> Json:
    """Return the standing debt. Advisory links drift with most commits, so are only counted."""
    verdict = _verdict(analysis, version.of_git(analysis), Selection(debt=True))
    shown = [
        each
        for each in _shown(verdict)
        if each.cleared or each.kind != "gap" or each.severity != "info"
    ]
    return {
        "findings": [row(analysis, verdict, each, is_standing=True) for each in shown],
        "advisory": len(_shown(verdict)) - len(shown),
    }


@cached_by_git_state
def already_false(analysis: WorkTreeAnalysis) -> Json:
    """Return the lost names. They are part of the debt, but are found far sooner than its gaps."""
    scope = replace(analysis.scope, kinds=("contradiction",))
    verdict = check(analysis.workspace, Selection(debt=True, untracked=analysis.untracked), scope)
    return {
        "findings": [row(analysis, verdict, each, is_standing=True) for each in verdict.findings],
        "whyUnchecked": lost_names.why_unchecked(analysis.projects),
    }


class Acknowledging(Struct, kw_only=True, rename="camel"):
    key: str
    seen: str
    domain: str | None
    is_standing: bool
    reason: str
    also: dict[str, str] = {}  # The `seen` of further findings that the reason is for, by key.


def acknowledge(analysis: WorkTreeAnalysis, actor: Actor, given: Acknowledging) -> str:
    narrow = replace(analysis.scope, domains=(given.domain,) if given.domain else ())
    verdict = (
        check(analysis.workspace, Selection(debt=True), narrow)
        if given.is_standing
        else branch_verdict(analysis)
    )
    seen = given.also | {given.key: given.seen}
    found = [each for each in verdict.findings if _key(each) in seen and can_acknowledge(each)]
    now = sorted((_key(each), _seen(each)) for each in found)
    version.require_seen(sorted(seen.items()), now, "that finding")
    ack.acknowledge_these(
        analysis.workspace, analysis.scope, analysis.snapshot, found, given.reason, actor
    )
    return "The acknowledgement is staged. Commit it with the change."


class Replacing(Struct, kw_only=True, rename="camel"):
    project: str
    spec: str
    requirement: str
    target: str
    new_target: str  # Empty to remove the link.


def replace_link(analysis: WorkTreeAnalysis, actor: Actor, given: Replacing) -> str:
    found = _broken_link(analysis, given.project, (given.spec, given.requirement), given.target)
    if found is None:
        raise OpenloreError(f"the link to {given.target} is gone, or is no longer broken")
    project, link = found
    successor = by_hand.replace_link(analysis, project, link, given.new_target.strip())
    done = f"Linked {successor.link.target} in place of" if successor else "Removed the link to"
    return f"{done} {link.target}. Commit {link.source} with the change."


class Nothing(Struct):
    pass


def fix(analysis: WorkTreeAnalysis, actor: Actor, given: Nothing) -> str:
    outcome = repair.fix_links(analysis.workspace, analysis.scope)
    files = ", ".join([*outcome.staged, *outcome.unstaged])
    message = f"Mended {counted(len(outcome.repairs), 'link')}"
    message += f" in {files}." if files else "."
    if outcome.broken:
        message += f" {len(outcome.broken):,} must be corrected by hand."
    return message


@cached_by_files
def _verdict(analysis: WorkTreeAnalysis, repository_version: str, selection: Selection) -> Verdict:
    """`repository_version` is only there for the cache key."""
    return check(
        analysis.workspace, replace(selection, untracked=analysis.untracked), analysis.scope
    )


def _newly_unparsed(analysis: WorkTreeAnalysis, verdict: Verdict) -> Iterator[str]:
    """The files with findings that parsed in the base, and now do not."""
    workspace = analysis.workspace
    base = Snapshot(workspace.objects, verdict.base_tree, verdict.base)
    for path in dict.fromkeys(each.path for each in verdict.findings):
        old, new = base.blob(path), analysis.snapshot.blob(path)
        if old and new and old.oid != new.oid:
            before, after = (SourceFile(blob, workspace.cache).outline for blob in (old, new))
            if after.errors and not before.errors:
                yield path


def _broken_link(
    analysis: WorkTreeAnalysis, root: str, owner: tuple[str, str], target: str
) -> tuple[Project, Link] | None:
    for project in analysis.projects:
        if project.root == root:
            for link in project.links:
                is_meant = link.key[:2] == owner and link.target == target
                if is_meant and project.has_owner(link) and not target_exists(project, link):
                    return project, link
    return None


def _replaceable(analysis: WorkTreeAnalysis, finding: Finding) -> Json | None:
    """The link behind a finding, if its target is gone and the page can edit its file."""
    if finding.kind not in ("stale", "orphaned-spec") or finding.new_target:
        return None
    target = with_path(finding.path, finding.symbol)
    found = _broken_link(analysis, finding.project, (finding.spec, finding.requirement), target)
    if found is None or found[1].is_marker:
        return None
    owner = {"project": finding.project, "spec": finding.spec, "requirement": finding.requirement}
    return owner | {"target": target}


def _shown(verdict: Verdict) -> list[Finding]:
    acknowledged = (each for each in verdict.cleared if each.acknowledgements)
    return [each for each in (*verdict.findings, *acknowledged) if each.kind not in DECISION_KINDS]


def row(
    analysis: WorkTreeAnalysis, verdict: Verdict, finding: Finding, *, is_standing: bool = False
) -> Json:
    return issue(finding) | {
        "key": _key(finding),
        "seen": _seen(finding),
        "spec": finding.spec and governance.spec_label(analysis, finding.project, finding.spec),
        "path": finding.path,
        "changed": [*finding.fingerprints],
        "diff": _in_context(finding),
        "isBlocking": not (is_standing or finding.cleared) and finding.reaches(verdict.fail_on),
        "isStanding": is_standing,
        "isCleared": bool(finding.cleared),
        # While a link to what was removed remains, an acknowledgement clears nothing.
        "canAcknowledge": can_acknowledge(finding) and not finding.is_still_linked,
        "brokenLink": _replaceable(analysis, finding),
    }


def _key(finding: Finding) -> str:
    """Return a finding's key in the page. A broken link has the same one from either check."""
    kind = "stale" if finding.kind == "orphaned-spec" else finding.kind
    return f"{finding.project}:{kind}{finding.id.removeprefix(finding.kind)}"


def _seen(finding: Finding) -> str:
    return digest(ascii((sorted(finding.fingerprints.items()), finding.quote)).encode())


def _in_context(finding: Finding) -> list[str]:
    before, after = finding.before, finding.after
    if not (before and after and len(before) + len(after) <= _MAX_ALIGNED_LINES):
        return list(finding.diff)
    hunks = list(difflib.unified_diff(before, after, lineterm=""))[3:]
    return ["@@" if line.startswith("@@") else line for line in hunks]
