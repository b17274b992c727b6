"""What a push does with the log: where it goes, when, and what stays behind."""

import pytest

from tests.learnings.proposals import learn
from tests.repo import CONFIG, LOGIN, Repo

CANARY = "CANARY deal"
LOG = "refs/openlore/log"


@pytest.fixture
def clone(published):
    published.write({CONFIG: {"sync": {"onPush": True}}}).commit().sh("git push -q --no-verify")
    return published


@pytest.fixture
def private(clone):
    """A branch with a draft and a commit whose note names it. `main` is checked out."""
    clone.sh("git switch -qc private")
    clone.record("deal.txt", title=CANARY)
    assert CANARY in clone.write({"deal.txt": "A deal\n"}).commit().note()
    clone.sh("git switch -q main")
    return clone


def holds(repo, remote="../origin.git", text=CANARY):
    """In any object at all, reachable or not."""
    return text in repo.sh(f"git -C {remote} cat-file --batch --batch-all-objects")


def test_a_draft_waits_for_its_branch_while_the_rest_goes(private):
    private.record("x.py", title="Public plan")
    assert "1 sent" in private.commit().sh("git push")
    assert holds(private, text="Public plan")
    assert private.sh("git -C ../origin.git ls-tree -r refs/openlore/notes")
    assert not holds(private)
    assert "synced" not in private.commit().sh("git push")
    name = next(x for x, status in private.statuses().items() if status == "draft")
    private.sh("git push origin private", code=1)
    assert not holds(private), "the gate was closed"
    private.sh(f"openlore decisions --reject {name} && git push origin private")
    assert holds(private)
    assert private.json("openlore sync")["events"] == {"received": 0, "sent": 0}


@pytest.mark.parametrize(
    "push",
    [
        "git push origin work:review",
        "git branch -m renamed && git push origin HEAD",
        "git switch -q main && git merge -q work && git branch -qd work && git push",
        "git switch -q main && git merge -q --squash work && git commit -qm x && git push",
    ],
)
def test_a_decision_goes_with_its_code_under_any_name(clone, push):
    clone.sh("git switch -qc work")
    name = clone.edit(LOGIN, "Hello", "Hi").record(LOGIN, title=CANARY)
    clone.sh(f"openlore decisions --approve {name} --sync && git commit -qam x && {push}")
    assert "decision.written" in clone.sh(f"git -C ../origin.git log -p {LOG}")


def test_an_explicit_sync_sends_every_draft_and_its_review_follows_by_push(private):
    private.sh("openlore sync")
    assert holds(private)
    private.sh(f"openlore decisions --reject {next(iter(private.statuses()))} --note Dropped")
    private.commit().sh("git push")
    assert holds(private, text="Dropped")


def test_what_one_remote_has_seen_is_still_private_for_the_next(private):
    private.sh("openlore sync && git init -q --bare ../new.git")
    private.sh("git remote set-url origin ../new.git && git push origin main")
    assert not holds(private, "../new.git")


@pytest.mark.parametrize("where", ["../other.git", "other"])
def test_a_push_elsewhere_neither_sends_the_log_nor_merges_one(clone, tmp_path, where):
    other = Repo.create(tmp_path / "other").write({"a": "a"}).commit()
    learn(other, "Always use foreign tabs.")
    clone.sh("git clone -q --mirror ../other ../other.git && git remote add other ../other.git")
    clone.record("x.py", title=CANARY)
    clone.sh(f"git switch -qc up && git push -u {where} up && openlore sync")
    assert not holds(clone, "../other.git")
    assert clone.json("openlore learnings list")["learnings"] == []


@pytest.mark.parametrize(
    "choice", ["git branch -qu team/main main", "git config openlore.logRemote team"]
)
def test_the_log_remote_is_the_default_branchs_upstream_or_the_chosen_one(clone, choice):
    clone.sh("git clone -q --bare . ../team.git && git remote add -f team ../team.git")
    clone.record("x.py", title=CANARY)
    clone.commit().sh(f"{choice} && git push origin main && git push team main")
    assert (holds(clone), holds(clone, "../team.git")) == (False, True)


def test_a_push_with_drift_exchanges_nothing(clone, teammate):
    teammate.record("y.py", title="Theirs")
    teammate.sh("openlore sync")
    name = clone.record("x.py", title=CANARY)
    clone.edit(LOGIN, ">= 5", "> 5").commit().sh("git push", code=1)
    assert not holds(clone)
    assert clone.statuses().keys() == {name}


def test_a_teammates_review_opens_the_push_gate_without_a_sync(clone, teammate):
    clone.sh("git switch -qc work")
    name = clone.edit(LOGIN, "Hello", "Hi").record(LOGIN)
    clone.commit().sh("git push origin work", code=1)
    clone.sh("openlore sync")
    teammate.sh(f"openlore sync && openlore decisions --reject {name} && openlore sync")
    assert "1 received" in clone.sh("git push origin work")


def test_a_push_restores_all_that_a_mirror_without_hooks_deleted(private, tmp_path):
    private.sh("openlore sync")
    private.clone("bare", source=tmp_path / "origin.git").sh("git push -q --mirror")
    assert private.sh("git ls-remote origin 'refs/openlore/*'") == ""
    private.commit().sh("git push")
    assert CANARY in private.sh(f"git -C ../origin.git log -p {LOG}")


def test_a_teammates_branch_of_the_same_name_does_not_publish_mine(private, teammate):
    teammate.sh("git switch -qc private && git push -q origin private")
    private.commit().sh("git fetch -q && git push origin main && openlore view --export ../x.html")
    assert not holds(private)
    assert CANARY not in private.read("../x.html")


@pytest.mark.parametrize("flag", ["", "--set-upstream"])
def test_a_draft_of_a_branch_that_was_pushed_earlier_goes_with_any_push(clone, flag):
    clone.sh(f"git switch -qc work && git push -q {flag} origin work")
    clone.record("x.py", title=CANARY)
    clone.sh("git switch -q main && git push origin main")
    assert holds(clone)


def test_an_origin_that_now_leads_to_another_project_brings_no_log(clone, tmp_path):
    Repo.create(tmp_path / "other").write({"a": "a"}).commit().record()
    said = clone.sh("git remote set-url origin ../other && git push origin main:imported")
    assert "seems to be another project" in said
    assert "--yes" in clone.sh("openlore sync", code=2)
    assert clone.statuses() == {}
