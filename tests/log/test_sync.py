import itertools
import os
import signal
import subprocess
import time

import pytest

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
