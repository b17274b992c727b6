"""Deciding whether a call that breaks a rule is blocked, by the mode, approvals and overrides."""

import contextlib
from typing import Literal

from msgspec import Struct

from openlore_gov.foundation.config import GuardMode
from openlore_gov.foundation.errors import OpenloreError, cause_of
from openlore_gov.learnings import activity
from openlore_gov.learnings.guard.judge import Breach, CallCheck
from openlore_gov.learnings.guard.saved_state import Ruling, SavedState
from openlore_gov.learnings.guard.tool_calls import ToolCall
from openlore_gov.learnings.outbox import Outbox, timestamp
from openlore_gov.learnings.store import LearningStore

_SHOWN = 200
_MAX_CALL = 50_000  # Characters that are kept of a blocked call.


class Caller(Struct, frozen=True):
    host: str
    session: str
    call: str


class CheckResult(Struct, frozen=True):
    ruling: Ruling
    mode: GuardMode
    breaches: list[Breach] = []
    paths: list[str] = []  # What the call writes to.


def live_mode(store: LearningStore) -> GuardMode:
    """The mode in force. It is also saved, for the checks that cannot read it."""
    mode = store.policy.guard_mode
    with contextlib.suppress(OSError):
        SavedState(store.workspace.private_dir).save(mode)
    return mode


def check(store: LearningStore, tool_call: ToolCall, caller: Caller | None = None) -> CheckResult:
    """Rule on a call. With no caller it is a trial, which is not recorded and uses no approval."""
    saved, mode = SavedState(store.workspace.private_dir), None
    try:
        mode = live_mode(store)
        call_check = CallCheck(store, tool_call)
        breaches = call_check.breaches() if mode != "off" else []
    except Exception as error:  # Whatever it is, enforce must not let the call through.
        ruling = saved.unverified(cause_of(error), mode)
        if caller and ruling.decision == "block":
            _record(store.outbox, "block", caller, ruling.message.partition("\n")[0])
        return CheckResult(ruling, mode or saved.mode)
    if not breaches:
        return CheckResult(Ruling(), mode, paths=call_check.paths)
    kind: activity.Kind
    if mode == "assist":
        kind, summary = "warning", "this breaks a rule, and was let through."
    elif override := saved.override:
        kind, summary = "allowed", f"this breaks a rule. An override holds until {override.until}."
    elif _is_granted(store.outbox, tool_call.name, caller):
        kind, summary = "allowed", "the person approved this once."
    else:
        kind, summary = "block", "blocked."
    lines = [f"openlore guard: {summary}"]
    for breach in breaches:
        lines += [f"Rule {breach.rule}: {breach.statement}", f"  {_brief(breach.by)}"]
    if caller and kind == "block":
        lines.append(
            "Do it another way. If it has to be this, the person can approve it once, "
            f"in their own terminal: openlore guard allow {tool_call.name}"
        )
    if caller:
        detail = "; ".join(dict.fromkeys(_brief(breach.by) for breach in breaches))
        rules = tuple(breach.rule for breach in breaches)
        _record(store.outbox, kind, caller, tool_call.command or detail, rules, tool_call)
    decision: Literal["warn", "block"] = "block" if kind == "block" else "warn"
    return CheckResult(Ruling(decision, "\n".join(lines)), mode, breaches, call_check.paths)


def _is_granted(private: Outbox, action: str, caller: Caller | None) -> bool:
    """Whether the person has approved this action. The call then uses the approval up.

    Of several calls that come at once, only the first gets it. A host may repeat that same call.
    """
    with contextlib.suppress(OpenloreError, OSError):
        where = "action = ? AND until > ? AND (call IS NULL OR call = ?)"
        call_id = caller.call if caller and caller.call else None
        values = (action, timestamp(), call_id)
        if not private.rows(f"SELECT 1 FROM grants WHERE {where}", *values):
            return False
        if caller is None:
            return True
        with private.writing() as database:
            taken = database.execute(
                f"UPDATE grants SET call = ? WHERE {where}", (caller.call, *values)
            )
            return taken.rowcount > 0
    return False


def _record(
    private: Outbox,
    kind: activity.Kind,
    caller: Caller,
    detail: str,
    rules: tuple[str, ...] = (),
    tool_call: ToolCall | None = None,
) -> None:
    """Add an entry to the activity. Failing to do so does not change the ruling."""
    from openlore_gov.foundation.redaction import redact

    action = tool_call.name if tool_call else ""
    whole = tool_call.text if tool_call and kind == "block" else ""
    # Redacted before it is cut, so that no half of a secret is kept.
    call = redact(whole[: 2 * _MAX_CALL])
    if max(len(whole), len(call)) > _MAX_CALL:
        call = f"{call[:_MAX_CALL]}\n... The rest was not kept: it has {len(whole):,} characters."
    entry = activity.Entry(
        kind=kind,
        host=caller.host,
        session=caller.session,
        detail=_brief(redact(detail[: 100 * _SHOWN]), 10 * _SHOWN),
        learnings=rules,
        action=action,
        call=call,
    )
    with contextlib.suppress(OpenloreError, OSError):
        activity.record(private, entry, once=caller.call and f"{caller.call} {action}")


def _brief(text: str, limit: int = _SHOWN) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[:limit]}..."
