"""From the rules that a call breaks to what happens, by the mode, an approval or an override."""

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


class Caller(Struct, frozen=True):
    host: str
    session: str
    call: str


class Finding(Struct, frozen=True):
    ruling: Ruling
    mode: GuardMode
    breaches: list[Breach] = []
    paths: list[str] = []  # What the call writes to.


def live_mode(store: LearningStore) -> GuardMode:
    """Each look also mends the saved state."""
    mode = store.policy.guard_mode
    with contextlib.suppress(OSError):
        SavedState(store.workspace.private_dir).save(mode)
    return mode


def check(store: LearningStore, tool_call: ToolCall, caller: Caller | None = None) -> Finding:
    """With no caller this is a trial, which leaves no record and uses up no approval."""
    saved, mode = SavedState(store.workspace.private_dir), None
    try:
        mode = live_mode(store)
        case = CallCheck(store, tool_call)
        breaches = case.breaches() if mode != "off" else []
    except Exception as error:  # Whatever it is, enforce must not let the call through.
        ruling = saved.unverified(cause_of(error), mode)
        if caller and ruling.decision == "block":
            _record(store.private, "block", caller, ruling.message.partition("\n")[0])
        return Finding(ruling, mode or saved.mode)
    if not breaches:
        return Finding(Ruling(), mode, paths=case.paths)
    lines = [
        line for x in breaches for line in (f"Rule {x.rule}: {x.statement}", f"  {_brief(x.by)}")
    ]
    kind: activity.Kind
    if mode == "assist":
        kind, lines = (
            "warning",
            ["openlore guard: this breaks a rule, and was let through.", *lines],
        )
    elif override := saved.override:
        lead = f"openlore guard: this breaks a rule. An override holds until {override.until}."
        kind, lines = "allowed", [lead, *lines]
    elif _is_granted(store.private, tool_call.name, caller):
        kind, lines = "allowed", ["openlore guard: the person approved this once.", *lines]
    else:
        how = "Do it another way. If it has to be this, the person can approve it once"
        how += f", in their own terminal: openlore guard allow {tool_call.name}"
        kind, lines = "block", ["openlore guard: blocked.", *lines, *[how] * bool(caller)]
    if caller:
        detail = "; ".join(dict.fromkeys(_brief(each.by) for each in breaches))
        rules = tuple(each.rule for each in breaches)
        _record(store.private, kind, caller, tool_call.command or detail, rules, tool_call.name)
    decision: Literal["warn", "block"] = "block" if kind == "block" else "warn"
    return Finding(Ruling(decision, "\n".join(lines)), mode, breaches, case.paths)


def _is_granted(private: Outbox, action: str, caller: Caller | None) -> bool:
    """The first call takes the approval, however many come at once. A host may repeat that one."""
    with contextlib.suppress(OpenloreError, OSError):
        where = "action = ? AND until > ? AND (call IS NULL OR call = ?)"
        values = (action, timestamp(), caller.call or None if caller else None)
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
    action: str = "",
) -> None:
    """A record that cannot be kept changes no ruling."""
    from openlore_gov.foundation.redaction import redact

    entry = activity.Entry(
        kind=kind,
        host=caller.host,
        session=caller.session,
        detail=_brief(redact(detail[: 100 * _SHOWN]), 10 * _SHOWN),
        learnings=rules,
        action=action,
    )
    with contextlib.suppress(OpenloreError, OSError):
        activity.record(private, entry, once=caller.call and f"{caller.call} {action}")


def _brief(text: str, limit: int = _SHOWN) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[:limit]}..."
