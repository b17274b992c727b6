import itertools
import os
import signal
import subprocess
import time

import pytest

from openlore_gov import api
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.git.repository import GitError
from openlore_gov.foundation.log import sync
from tests.repo import CONFIG, LOGIN, Repo

LOG = "refs/openlore/log"


@pytest.fixture
def remote(published, tmp_path):
    published.sh("git -C ../origin.git config uploadpack.allowFilter true")
    return tmp_path / "origin.git"


@pytest.mark.parametrize("options", ["", "--depth 1", "--filter=blob:none", "--single-branch"])
def test_any_clone_gets_the_log_and_keeps_what_it_has_not_pushed(published, remote, options):
    theirs = published.record()
    published.sh("openlore sync")
    clone = published.clone("clone", options, source=remote)
    ours = clone.record(title="Another")
    assert clone.json("openlore sync")["events"] == {"received": 1, "sent": 1}
    assert published.json("openlore sync")["events"] == {"received": 1, "sent": 0}
    remote.rename(remote.with_name("gone"))
    assert clone.statuses().keys() == published.statuses().keys() == {ours, theirs}


def test_plain_git_behaves_as_before(published, teammate):
    name = published.record("x.py")
    published.write({"README.md": "New\n"}).sh("git commit -qam x && openlore sync")
    assert teammate.sh("git fetch -q --prune && git for-each-ref refs/openlore refs/notes") == ""
    teammate.sh("git config fetch.prune true && git tag own && openlore sync && git rev-parse own")
    published.sh("git push -q && git fetch -q --prune")
    for clone in (published, teammate):
        assert clone.sh("git fsck && git gc -q --prune=now && git fsck") == ""
        assert clone.statuses() == {name: "draft"}


@pytest.mark.parametrize("order", list(itertools.permutations(range(3)))[::2])
def test_three_clones_converge_on_a_conflict_and_on_its_settlement(published, remote, order):
    name = published.record(LOGIN)
    published.sh("openlore sync")
    clones = [published, *(published.clone(each, source=remote) for each in "bc")]
    clones[1].sh(f"openlore sync && openlore decisions --approve {name}")
    clones[2].sh(f"openlore sync && openlore decisions --reject {name}")
    other = published.record("x.py", title="Another")
    for index in order * 2:
        clones[index].sh("openlore sync")
    assert len({clone.sh(f"git rev-parse {LOG}") for clone in clones}) == 1
    assert all(clone.statuses() == {name: "conflict", other: "draft"} for clone in clones)
    output = published.edit(LOGIN, "Hello", "Hi").sh("git commit -am x", code=1)
    assert "both approved and rejected" in output
    clones[order[0]].sh(f"openlore decisions --reject {name} && openlore sync")
    published.sh("openlore sync && git commit -am x")


def test_syncs_at_the_same_moment_all_arrive(published, remote):
    clones = [published.clone(f"c{number}", source=remote) for number in range(4)]
    names = {clone.record(title=clone.path.name) for clone in clones}
    syncs = [subprocess.Popen(["openlore", "-q", "sync"], cwd=clone.path) for clone in clones]
    assert [each.wait() for each in syncs] == [0] * 4
    published.sh("openlore sync")
    assert published.statuses().keys() == names


def test_a_killed_sync_loses_nothing(published, teammate, remote):
    names = set()
    for attempt in range(6):
        names |= {
            each.record(title=f"{each.path.name} {attempt}") for each in (published, teammate)
        }
        teammate.sh("openlore sync")
        process = subprocess.Popen(["openlore", "sync"], cwd=published.path, start_new_session=True)
        time.sleep(0.12 + attempt * 0.04)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        published.sh(f"find .git/refs {remote}/refs -name '*.lock' -delete")
    published.sh("openlore sync && git fsck")
    assert published.statuses().keys() == names


def test_a_remote_that_lost_its_log_gets_it_back(published, remote):
    published.record()
    published.sh(f"openlore sync && git -C {remote} update-ref -d {LOG}")
    assert published.json("openlore sync")["events"]["sent"] == 1


def test_sha256_and_a_remote_given_by_path(tmp_path):
    one, two = (Repo.create(tmp_path / name, "--object-format=sha256") for name in "ab")
    name = one.record()
    assert "no remote" in two.sh("openlore sync", code=2)
    assert "cannot reach ../gone" in two.sh("openlore sync ../gone", code=2)
    two.sh("openlore sync ../a")
    assert two.statuses() == {name: "draft"}


def test_the_push_hook_syncs_only_when_asked_and_not_on_a_dry_run(published, remote):
    published.record("x.py")
    published.commit().sh("git push")
    assert "sync.onPush" in published.sh("openlore init")
    published.commit().sh("git push --dry-run && git push -n")
    assert published.sh("git ls-remote origin 'refs/openlore/*'") == ""
    assert published.sh("git push").count("synced the log") == 1
    published.record("x.py", title="Another")
    published.commit().sh(f"git push origin main {LOG}")


def test_a_refused_sync_does_not_fail_the_push(published, remote):
    refuse = '#!/bin/sh\ncase "$1" in refs/openlore/*) echo no custom refs; exit 1;; esac\n'
    published.write({f"{remote}/hooks/update": refuse, CONFIG: {"sync": {"onPush": True}}})
    published.sh(f"chmod +x {remote}/hooks/update")
    published.record("x.py")
    assert "no custom refs" in published.commit().sh("git push")
    assert "The events are safe here" in published.sh("openlore sync", code=2)


def test_where_the_push_url_is_a_fork_both_logs_come_in_and_the_fork_gets_ours(published, teammate):
    names = {teammate.record(title="Upstream")}
    teammate.sh("openlore sync && git clone -q --bare ../origin.git ../fork.git")
    elsewhere = published.clone("elsewhere", source=published.path.parent / "fork.git")
    names |= {elsewhere.record(title="On the fork"), published.record(title="Here")}
    elsewhere.sh("openlore sync")
    published.sh("git remote set-url --push origin ../fork.git && openlore sync")
    names.add(published.record(title="Later"))
    published.sh("openlore sync")
    assert published.json("openlore sync")["events"] == {"received": 0, "sent": 0}
    for clone in (elsewhere, teammate):
        clone.sh("openlore sync")
    assert elsewhere.statuses().keys() == published.statuses().keys() == names
    assert len(teammate.statuses()) == 1


def test_a_remote_with_a_false_push_url_can_still_be_read(published, teammate):
    name = teammate.record()
    teammate.sh("openlore sync")
    published.sh("git remote set-url --push origin no_push && openlore sync")
    assert published.statuses().keys() == {name}
    published.record(title="Another")
    published.sh("openlore sync --no-push")
    assert "no_push" in published.sh("openlore sync", code=2)


@pytest.mark.parametrize("accept", ["at a terminal", "--yes"])
def test_an_unrelated_log_is_merged_only_after_a_question(published, tmp_path, accept):
    library = Repo.create(tmp_path / "library").write({"lib.py": "x = 1\n"}).commit()
    name = library.record()
    # Neither a branch of ours over there, nor their history merged in here, makes it this project.
    published.sh("git push -q ../library main:ours && git fetch -q ../library main")
    published.sh("git merge -q --allow-unrelated-histories --no-edit FETCH_HEAD")
    assert "seems to be another project" in published.sh("openlore sync ../library", code=2)
    published.at_terminal("openlore sync ../library", "\n", code=2)
    assert published.statuses() == {}
    if accept == "--yes":
        published.sh("openlore sync ../library --yes")
    else:
        published.at_terminal("openlore sync ../library", "y\n")
    assert published.statuses().keys() == {name}
    published.sh("openlore sync ../library")


def test_a_clone_of_the_same_project_needs_no_question(published, teammate):
    name = teammate.commit().record()
    published.sh("openlore sync ../teammate")
    assert published.statuses().keys() == {name}


def test_with_several_remotes_and_no_home_none_is_guessed(shop):
    shop.sh("git remote add one ../one && git remote add two ../two")
    assert "git config openlore.logRemote" in shop.sh("openlore sync", code=2)


def test_a_clone_is_named_once_and_without_hard_links(repo, monkeypatch):
    monkeypatch.delattr(os, "link")
    api.record_decision(str(repo.path), title="One", rationale="Why")
    first = repo.read(".git/openlore-clone").strip()
    repo.sh("echo 0123456789ab >> .git/openlore-clone")  # A writer that started at the same time.
    api.record_decision(str(repo.path), title="Two", rationale="Why")
    assert repo.sh(f"git grep -h {first} {LOG}").count("\n") == 2


def test_a_remote_log_that_is_not_a_commit_is_refused(published, remote):
    name = published.record()
    published.sh(f"git -C {remote} update-ref {LOG} main^{{tree}}")
    assert f"{LOG} on origin is not a commit" in published.sh("openlore sync", code=2)
    assert published.statuses() == {name: "draft"}


def test_a_remote_with_a_log_and_no_branch_is_related_only_by_a_common_event(shop):
    other = Repo.create(shop.path.parent / "other")
    other.record(title="Theirs")
    shop.record(title="Ours")
    assert "seems to be another project" in shop.sh("openlore sync ../other", code=2)
    other.sh("openlore sync ../repo --no-push")
    assert shop.json("openlore sync ../other")["events"] == {"received": 1, "sent": 0}


def test_a_push_that_loses_every_race_gives_up_and_loses_nothing(shop, workspace, monkeypatch):
    rival = shop.clone("rival")
    ours = shop.record()
    theirs = []

    class Outrun(Remote):
        def push(self, tips):
            title = f"Rival {len(theirs)}"
            theirs.append(api.record_decision(str(rival.path), title=title, rationale="Why"))
            return super().push(tips)

    monkeypatch.setattr(sync.time, "sleep", lambda seconds: None)
    with pytest.raises(GitError, match=r"refused the push\. The events are safe here"):
        sync.sync(workspace.objects, Outrun(workspace.repo, "../rival"))
    assert len(theirs) == 10
    assert shop.statuses().keys() == {ours, *rival.statuses()}
