"""The lease's state. It decays with time, work and wandering, and only `orient` renews it."""

from collections import deque
from collections.abc import Callable
from itertools import pairwise
from typing import Literal

State = Literal["fresh", "degraded", "stale"]
Event = tuple[str, dict[str, object]]

WINDOW = 15
# Minutes, load and density.
_DEGRADED, _STALE = (15, 30, 0.15), (30, 60, 0.30)
_DEPTHS = {3: (60, 110), 2: (45, 85)}
BURST_DENSITY, _BURST_WEIGHT = 0.60, 8
_SWITCH_DEBT, _SWITCH_PAUSE = 5, 5
_WANDERING_DEBT, _BURST_DEBT, _DEBT_PAUSE = 15, 20, 60
_HEAD_PAUSE = 30


class Tracker:
    """`clock` gives seconds, and `head` the commit that is checked out."""

    def __init__(self, clock: Callable[[], float], head: Callable[[], str]) -> None:
        self._clock, self._head = clock, head
        self._begin()

    def _begin(self) -> None:
        self.state: State = "fresh"
        self.depth = self.load = 0
        self.trigger = ""
        self.modules: dict[str, None] = {}
        self._window: deque[str | None] = deque(maxlen=WINDOW)
        self._module: str | None = None
        self._started = self._head_seen_at = self._clock()
        self._switched_at = self._indebted_at = float("-inf")
        self._commit = self._head()

    @property
    def minutes(self) -> float:
        return (self._clock() - self._started) / 60

    @property
    def density(self) -> float:
        """How much of the window is moves from one module to another."""
        return sum(a != b for a, b in pairwise(filter(None, self._window))) / WINDOW

    @property
    def oscillation(self) -> float:
        """How often a call went back to the module of two calls before."""
        named = [each for each in self._window if each]
        return sum(a == b for a, b in zip(named, named[2:], strict=False)) / max(len(named) - 2, 1)

    def renew(self) -> list[Event]:
        before = {"from_state": self.state, "prior_load": self.load, "prior_depth": self.depth}
        events = [self._event("orient_reset", **before)] * (self.state != "fresh")
        self._begin()
        return events

    def charge(self, weight: int, module: str | None) -> list[Event]:
        """Count one call. The result is the change of state, if there is one."""
        now = self._clock()
        self._window.append(module)
        self.load += weight
        if module:
            if self._module not in (None, module) and now - self._switched_at > _SWITCH_PAUSE:
                self.load, self._switched_at = self.load + _SWITCH_DEBT, now
            self._module, self.modules[module] = module, None
        if self.density >= _STALE[2] and now - self._indebted_at >= _DEBT_PAUSE:
            self.load += _BURST_DEBT if self.density >= BURST_DENSITY else _WANDERING_DEBT
            self._indebted_at = now
        if self.state == "stale":
            return self._deepen(weight)
        if trigger := "git" if self._has_head_moved(now) else self._passed(*_STALE):
            self.state, self.trigger, self.depth = "stale", trigger, self._due_depth()
            return [self._event("stale", trigger=trigger, depth=self.depth)]
        return self.degrade(trigger) if (trigger := self._passed(*_DEGRADED)) else []

    def degrade(self, trigger: str) -> list[Event]:
        if self.state != "fresh":
            return []
        self.state, self.trigger = "degraded", trigger
        return [self._event("degraded", trigger=trigger)]

    def _deepen(self, weight: int) -> list[Event]:
        is_burst = weight >= _BURST_WEIGHT or self.density >= BURST_DENSITY
        before, self.depth = self.depth, max(self.depth, 3 if is_burst else self._due_depth())
        fields = {
            "from_depth": before,
            "to_depth": self.depth,
            **({"trigger": "burst"} if is_burst else {}),
        }
        return [self._event("depth_escalate", **fields)] * (self.depth > before)

    def _due_depth(self) -> int:
        due = (n for n, (age, load) in _DEPTHS.items() if self.minutes >= age or self.load >= load)
        return max(due, default=1)

    def _passed(self, minutes: int, load: int, density: float) -> str:
        if self.density >= density:
            return "density"
        return "load" if self.load >= load else "time" if self.minutes >= minutes else ""

    def _has_head_moved(self, now: float) -> bool:
        if now - self._head_seen_at < _HEAD_PAUSE:
            return False
        self._head_seen_at = now
        return self._head() != self._commit

    def _event(self, name: str, /, **fields: object) -> Event:
        return name, {
            "module": self._window[-1] if self._window else None,
            "cognitive_load": self.load,
            "density": round(self.density, 3),
            "oscillation": round(self.oscillation, 3),
            "age_min": round(self.minutes, 1),
            **fields,
        }
