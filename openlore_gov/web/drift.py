"""The findings of this branch, the standing debt, and what clears them."""

import difflib

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.actors import Actor
from openlore_gov.authoring import ack, repair
from openlore_gov.cache import digest
from openlore_gov.findings import DECISION_KINDS, Finding, Verdict, counted
from openlore_gov.gates.check import Selection, check
from openlore_gov.orient import governance
from openlore_gov.orient.study import Study, kept
from openlore_gov.reports.json import issue
from openlore_gov.tools.tool import Json
from openlore_gov.web import version

_MAX_ALIGNED_LINES = 2000  # Aligning lines takes quadratic time.


def of_branch(study: Study) -> Json:
    """Of the work tree. What blocks only as it is staged cannot be cleared here, so is counted."""
    verdict = _verdict(study, version.of_git(study), Selection())
    staged = _verdict(study, version.of_everything(study), Selection(staged=True))
    shown = {_key(each) for each in verdict.blocking}
    return {
        "findings": [_row(study, verdict, x, is_standing=False) for x in _shown(verdict)],
        "onlyStaged": sum(_key(x) not in shown for x in _shown(staged) if x in staged.blocking),
    }


def standing(study: Study) -> Json:
    """A loose link drifts with nearly every commit, so those are only counted."""
    verdict = _verdict(study, version.of_git(study), Selection(debt=True))
    shown = [x for x in _shown(verdict) if x.cleared or x.kind != "gap" or x.severity != "info"]
    return {
        "findings": [_row(study, verdict, each, is_standing=True) for each in shown],
        "advisory": len(_shown(verdict)) - len(shown),
    }


class Acknowledging(Struct, kw_only=True, rename="camel"):
    key: str
    seen: str
    domain: str | None
    is_standing: bool
    reason: str


def acknowledge(study: Study, actor: Actor, given: Acknowledging) -> str:
    narrow = replace(study.scope, domains=(given.domain,) if given.domain else ())
    verdict = (
        check(study.workspace, Selection(debt=True), narrow)
        if given.is_standing
        else _verdict(study, version.of_git(study), Selection())
    )
    found = [x for x in verdict.findings if _key(x) == given.key and ack.can_acknowledge(x)]
    version.require_seen([given.seen], [_seen(each) for each in found], "that finding")
    ack.acknowledge_these(study.workspace, study.scope, study.snapshot, found, given.reason, actor)
    return "The acknowledgement is staged. Commit it with the change."


class Nothing(Struct):
    pass


def fix(study: Study, actor: Actor, given: Nothing) -> str:
    outcome = repair.fix_links(study.workspace, study.scope)
    files = ", ".join([*outcome.staged, *outcome.unstaged])
    done = f"Mended {counted(len(outcome.repairs), 'link')}" + f" in {files}" * bool(files)
    return f"{done}." + f" {len(outcome.broken):,} must be corrected by hand." * bool(
        outcome.broken
    )


@kept
def _verdict(study: Study, state: str, selection: Selection) -> Verdict:
    return check(study.workspace, replace(selection, untracked=study.untracked), study.scope)


def _shown(verdict: Verdict) -> list[Finding]:
    acknowledged = (each for each in verdict.cleared if each.acknowledgements)
    return [x for x in (*verdict.findings, *acknowledged) if x.kind not in DECISION_KINDS]


def _row(study: Study, verdict: Verdict, finding: Finding, *, is_standing: bool) -> Json:
    return issue(finding) | {
        "key": _key(finding),
        "seen": _seen(finding),
        "spec": finding.spec and governance.spec_label(study, finding.project, finding.spec),
        "path": finding.path,
        "changed": [*finding.fingerprints],
        "diff": _in_context(finding),
        "isBlocking": not (is_standing or finding.cleared) and finding.reaches(verdict.fail_on),
        "isStanding": is_standing,
        "isCleared": bool(finding.cleared),
        "canAcknowledge": ack.can_acknowledge(finding),
    }


def _key(finding: Finding) -> str:
    """A broken link keeps its address, whether the branch's check or the debt's has found it."""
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
