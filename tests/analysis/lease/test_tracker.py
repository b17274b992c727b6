import pytest

from openlore_gov.analysis.lease.tracker import Tracker


class Lease:
    def __init__(self):
        self.now, self.head = 0, "a"
        self.tracker = Tracker(lambda: self.now, lambda: self.head, lambda old, new: False)

    def call(self, weight=0, module=None, after=0):
        self.now += after
        self.events = self.tracker.charge(weight, module)
        return self.tracker.state, self.tracker.depth


LEVELS = [("fresh", 0), ("degraded", 0), ("stale", 1), ("stale", 2), ("stale", 3)]


@pytest.mark.parametrize(
    ("step", "thresholds", "trigger"),
    [({"weight": 1}, [30, 60, 85, 110], "load"), ({"after": 60}, [15, 30, 45, 60], "time")],
)
def test_every_threshold_is_reached_exactly(step, thresholds, trigger):
    lease = Lease()
    seen = [lease.call(**step) for _ in range(120)]
    assert [seen.index(level) + 1 for level in LEVELS] == [1, *thresholds]
    assert lease.tracker.trigger == trigger


def test_wandering_raises_density_with_dampened_debts():
    lease, seen = Lease(), []
    for module in "ababababab":
        seen.append((LEVELS.index(lease.call(module=module, after=1)), lease.tracker.load))
    assert seen == [
        (0, 0),
        (0, 5),
        (0, 5),
        (1, 5),
        (1, 5),
        (2, 20),
        (2, 20),
        (2, 25),
        (2, 25),
        (4, 25),
    ]
    assert lease.events[0][1] | {"age_min": 0} == {
        "module": "b", "cognitive_load": 25, "density": 0.6, "oscillation": 1, "age_min": 0,
        "from_depth": 1, "to_depth": 3, "trigger": "burst",
    }  # fmt: skip
    lease.call(module="b", after=60)
    assert lease.tracker.load == 45


def test_calls_without_a_module_push_old_moves_out_of_the_window():
    lease = Lease()
    for module in ["a", None, "b", *[None] * 12]:
        lease.call(module=module)
    assert lease.tracker.density == 1 / 15
    lease.call()
    assert lease.tracker.density == 0


def test_head_is_checked_every_half_minute_and_a_heavy_call_is_then_critical():
    lease = Lease()
    lease.head = "b"
    assert lease.call(after=29) == ("fresh", 0)
    assert (lease.call(after=1), lease.tracker.trigger) == (("stale", 1), "git")
    assert lease.call(8) == ("stale", 3)
    ((name, fields),) = lease.tracker.renew()
    assert (name, fields["prior_load"], fields["prior_depth"]) == ("orient_reset", 8, 3)
    assert (lease.call(after=31), lease.tracker.renew()) == (("fresh", 0), [])
