"""The search for acknowledgements that add up to a change."""

from openlore_gov.drift import steps
from openlore_gov.drift.findings import Finding
from openlore_gov.drift.steps import Step


def test_one_step_for_the_whole_change_counts_after_many_for_parts_of_it():
    names = [f"helper_{number}" for number in range(12)]
    after, before = dict.fromkeys(names, "v1:new"), dict.fromkeys(names, "v1:old")
    finding = Finding(
        id="gap",
        kind="gap",
        severity="warning",
        message="",
        suggestion="",
        path="lock.py",
        fingerprints=after,
        fingerprints_before=before,
    )
    parts = [Step(None, {name: "v1:new"}, {name: "v1:old"}, {}) for name in names[1:]]
    whole = Step(None, after, before, {})
    assert steps.covering(finding, parts, lambda name: None) == []
    assert steps.covering(finding, [*parts, whole], lambda name: None) == [whole]
