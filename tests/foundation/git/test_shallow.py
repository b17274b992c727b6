import pytest

from openlore_gov.foundation.git import history, shallow
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.workspace import Workspace

COMMITS = """
commits() { for n in $(seq $2); do git commit -q --allow-empty -m "$1 $n"; done; }
commits old 20
"""
# Each script tags the right answer as `base`. The first fetch deepens a clone by 16 commits.
NEAR = "git tag base; git switch -qc work; commits work 2"
FAR = "git tag base; git switch -qc work; commits work 20"
# `work` reaches an older common ancestor in two steps, and the latest one in twenty-one.
HIDDEN = """
git branch work; commits later 1; git tag base
git switch -qc long; commits long 20
git switch -q work; commits work 1; git merge -q --no-edit long
"""
UNRELATED = "git switch -q --orphan work; commits work 2"


@pytest.mark.parametrize(
    ("script", "options", "stays_shallow"),
    [
        (NEAR, "--depth 1", True),
        (FAR, "--depth 1", False),
        (HIDDEN, "--depth 1", False),
        (UNRELATED, "--depth 1", False),
        (NEAR, "--single-branch", False),
    ],
    ids=["near", "far", "behind an older one", "none", "in a full clone"],
)
def test_a_clone_is_deepened_until_it_has_the_true_merge_base(repo, script, options, stays_shallow):
    repo.sh(f"{COMMITS}\n{script}\ngit switch -q main; commits main 1")
    expected = repo.sh("git rev-parse -q --verify base", code=None).strip() or None
    tips = repo.sh("git rev-parse work main").split()
    with Workspace(str(repo.clone("clone", f"--no-tags {options}").path)) as workspace:
        remote = Remote(workspace.repo, "origin")
        work, main = (shallow.obtain(workspace.objects, remote, oid) for oid in tips)
        base = shallow.merge_base(workspace.objects, remote, work, main)
        assert (base.oid if base else None) == expected
        assert history.is_shallow(workspace.repo) == stays_shallow
