"""What a review writes to `.openlore/rules.yaml`, and when it writes nothing."""

import pytest

from openlore_gov.foundation.errors import OpenloreError
from tests.learnings.proposals import act, learn, propose, statuses

RULES = ".openlore/rules.yaml"
NO_PRINT = {"statement": "Never print.", "added": ["print("]}


def test_a_rules_file_outside_the_work_tree_is_not_written(repo, tmp_path):
    outside = tmp_path / "outside.yaml"
    outside.write_text("rules: []\n")
    repo.sh(f"mkdir .openlore && ln -s {outside} {RULES}")
    name = propose(repo, **NO_PRINT)
    with pytest.raises(OpenloreError, match="leads out of the work tree"):
        act(repo, "approve", name)
    assert (outside.read_text(), statuses(repo)) == ("rules: []\n", {name: "pending"})


def test_forgetting_again_finishes_a_removal_that_was_cut_short(repo):
    name = learn(repo, **NO_PRINT)
    with_rule = repo.read(RULES)
    act(repo, "forget", name)
    without_rule = repo.read(RULES)
    assert name in with_rule
    assert name not in without_rule
    act(repo.write({RULES: with_rule.encode()}), "forget", name)
    assert repo.read(RULES) == without_rule


def test_a_rule_that_becomes_advisory_leaves_the_file(repo):
    name = learn(repo, **NO_PRINT)
    with pytest.raises(OpenloreError, match=f"Run: openlore learnings forget {name}"):
        act(repo, "decline", name)
    assert name in repo.read(RULES)
    act(repo, "edit", name, required=False)
    assert name not in repo.read(RULES)
    assert statuses(repo) == {name: "active"}
