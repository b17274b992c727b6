"""What the lease says to an agent."""

from openlore_gov.analysis.lease.tracker import Tracker

_LABELS = ("DEGRADED", "STALE", "STALE [ELEVATED]", "STALE [CRITICAL]")
_CAUSES = {
    "git": "HEAD has moved",
    "density": "the work has moved between modules often",
    "load": "much has been read",
    "time": "time has passed",
    "served": "something that you were shown has changed",
}
_ADVICE = (
    "Call orient before you decide on a design.",
    "Call orient before you rely on earlier answers.",
    "Earlier answers may well be out of date. Call orient now.",
    "Do not act on earlier answers. Call orient first.",
)
_MAX_NAMES = 8


def full_note(tracker: Tracker, changed: list[str]) -> str:
    """For the call that reaches a level."""
    facts = f"age {tracker.minutes:.0f} min, load {tracker.load}"
    if tracker.modules:
        facts += f", modules visited: {_listed(list(tracker.modules))}"
    lead = f"EPISTEMIC LEASE: {_LABELS[tracker.depth]}: {_CAUSES[tracker.trigger]} ({facts})."
    return "\n".join([lead, *_change_lines(changed), _ADVICE[tracker.depth]])


def short_note(tracker: Tracker, changed: list[str]) -> str:
    """For the later calls at that level."""
    lead = f"EPISTEMIC LEASE: {_LABELS[tracker.depth]}: orient renews it."
    return "\n".join([lead, *_change_lines(changed)])


def _change_lines(changed: list[str]) -> list[str]:
    return [f"Changed since you were shown it: {_listed(changed)}."] if changed else []


def _listed(names: list[str]) -> str:
    listed = ", ".join(names[:_MAX_NAMES])
    if len(names) > _MAX_NAMES:
        listed += f" and {len(names) - _MAX_NAMES:,} more"
    return listed
