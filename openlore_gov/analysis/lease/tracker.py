"""The lease's state. It decays with time, calls and moves between modules. `orient` renews it."""

from collections import deque
from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NamedTuple

State = Literal["fresh", "degraded", "stale"]
Event = tuple[str, dict[str, object]]  # A name and fields, for telemetry.


class _Thresholds(NamedTuple):
    minutes: int
    load: int
    density: float = float("inf")


WINDOW = 15  # The number of recent calls that density is measured over.
_DEGRADED = _Thresholds(minutes=15, load=30, density=0.15)
_STALE = _Thresholds(minutes=30, load=60, density=0.30)
_ELEVATED = _Thresholds(minutes=45, load=85)
_CRITICAL = _Thresholds(minutes=60, load=110)
# A stale lease turns critical at this density, or at one call of this weight.
BURST_DENSITY = 0.60
_BURST_WEIGHT = 8
# The load that a move to another module adds, at most once in so many seconds.
_MOVE_LOAD = 5
_MOVE_SECONDS = 5
# The load that a high density adds, at most once in so many seconds.
_DENSITY_LOAD = 15
_BURST_LOAD = 20
_DENSITY_SECONDS = 60
_HEAD_CHECK_SECONDS = 30


class Tracker:
    """`clock` gives seconds, and `head` the commit that is checked out.

    `is_own_move` tells whether the agent's own commits led from one commit to another.
    """

    def __init__(
        self,
        clock: Callable[[], float],
        head: Callable[[], str],
        is_own_move: Callable[[str, str], bool],
    ) -> None:
        self._clock, self._head, self._is_own_move = clock, head, is_own_move
        self._begin()

    def _begin(self) -> None:
        self.state: State = "fresh"
        self.depth = 0  # Once stale: 1, then 2 for elevated and 3 for critical.
        self.load = 0
        self.trigger = ""
        self.modules: dict[str, None] = {}  # Those visited, as an ordered set.
        self._window: deque[str | None] = deque(maxlen=WINDOW)
        self._module: str | None = None
        self._started = self._head_checked_at = self._clock()
        self._move_charged_at = self._density_charged_at = float("-inf")
        self._commit = self._head()

    @property
    def minutes(self) -> float:
        return (self._clock() - self._started) / 60

    @property
    def density(self) -> float:
        """The share of recent calls that moved from one module to another."""
        modules = [module for module in self._window if module]
        return sum(before != after for before, after in pairwise(modules)) / WINDOW

    @property
    def oscillation(self) -> float:
        """The share of recent calls that went back to the module of two calls before."""
        modules = [module for module in self._window if module]
        returns = sum(before == after for before, after in zip(modules, modules[2:], strict=False))
        return returns / max(len(modules) - 2, 1)

    def renew(self) -> list[Event]:
        events = []
        if self.state != "fresh":
            before = {"from_state": self.state, "prior_load": self.load, "prior_depth": self.depth}
            events.append(self._event("orient_reset", **before))
        self._begin()
        return events

    def charge(self, weight: int, module: str | None) -> list[Event]:
        """Count one call. The result is the change of state, if there is one."""
        now = self._clock()
        self._add_load(weight, module, now)
        if self.state == "stale":
            return self._deepen(weight)
        trigger = "git" if self._has_head_moved(now) else self._threshold_reached(_STALE)
        if trigger:
            self.state, self.trigger, self.depth = "stale", trigger, self._due_depth()
            return [self._event("stale", trigger=trigger, depth=self.depth)]
        if trigger := self._threshold_reached(_DEGRADED):
            return self.degrade(trigger)
        return []

    def degrade(self, trigger: str) -> list[Event]:
        if self.state != "fresh":
            return []
        self.state, self.trigger = "degraded", trigger
        return [self._event("degraded", trigger=trigger)]

    def _add_load(self, weight: int, module: str | None, now: float) -> None:
        self._window.append(module)
        self.load += weight
        if module:
            has_moved = self._module not in (None, module)
            if has_moved and now - self._move_charged_at > _MOVE_SECONDS:
                self.load += _MOVE_LOAD
                self._move_charged_at = now
            self._module = module
            self.modules[module] = None
        if self.density >= _STALE.density and now - self._density_charged_at >= _DENSITY_SECONDS:
            self.load += _BURST_LOAD if self.density >= BURST_DENSITY else _DENSITY_LOAD
            self._density_charged_at = now

    def _deepen(self, weight: int) -> list[Event]:
        is_burst = weight >= _BURST_WEIGHT or self.density >= BURST_DENSITY
        depth = 3 if is_burst else self._due_depth()
        if depth <= self.depth:
            return []
        fields: dict[str, object] = {"from_depth": self.depth, "to_depth": depth}
        if is_burst:
            fields["trigger"] = "burst"
        self.depth = depth
        return [self._event("depth_escalate", **fields)]

    def _due_depth(self) -> int:
        if self._threshold_reached(_CRITICAL):
            return 3
        return 2 if self._threshold_reached(_ELEVATED) else 1

    def _threshold_reached(self, thresholds: _Thresholds) -> str:
        """The name of the first measure that has reached its threshold, or an empty string."""
        if self.density >= thresholds.density:
            return "density"
        if self.load >= thresholds.load:
            return "load"
        return "time" if self.minutes >= thresholds.minutes else ""

    def _has_head_moved(self, now: float) -> bool:
        if now - self._head_checked_at < _HEAD_CHECK_SECONDS:
            return False
        self._head_checked_at = now
        before, self._commit = self._commit, self._head()
        return before != self._commit and not self._is_own_move(before, self._commit)

    def _event(self, name: str, /, **fields: object) -> Event:
        return name, {
            "module": self._window[-1] if self._window else None,
            "cognitive_load": self.load,
            "density": round(self.density, 3),
            "oscillation": round(self.oscillation, 3),
            "age_min": round(self.minutes, 1),
            **fields,
        }
