"""Specs in a submodule or in an OpenSpec store."""

import pytest

from openlore_gov.foundation.errors import OpenloreError
from tests.repo import CONFIG, LINKS, LOGIN, SHOP, SPEC, Repo

GAP = ["warning gap Lockout lock_out"]
OUR_LINKS = {".openlore/links/auth.yaml": SHOP[LINKS]}
POINTER = {"openspec/config.yaml": "store: plans\n", LOGIN: SHOP[LOGIN]}


@pytest.fixture
def plans(tmp_path):
    return Repo.create(tmp_path / "plans").write({SPEC: SHOP[SPEC]}).commit()


@pytest.fixture
def pinning(repo, plans):
    repo.sh(f"git -c protocol.file.allow=always submodule -q add {plans.path} plans")
    settings = {CONFIG: {"openspecPath": "plans/openspec"}, LOGIN: SHOP[LOGIN]}
    return repo.write(settings | OUR_LINKS).commit()


def test_moving_the_pin_counts_as_editing_the_spec(pinning):
    assert pinning.edit(LOGIN, ">= 5", "> 5").found() == GAP
    inner = Repo(pinning.path / "plans").edit(SPEC, "after five", "after more than five")
    assert pinning.found() == GAP
    inner.commit()
    assert pinning.found() == []
    pinning.commit().edit(LOGIN, "> 5", "< 5").commit()
    (older,) = pinning.json("openlore drift --all", code=1)["issues"]
    assert older["requirement"] == "Lockout"


def test_a_linked_work_tree_reads_the_submodule_of_the_main_one(pinning):
    pinning.sh("git worktree add -q ../linked")
    assert Repo(pinning.path.parent / "linked").edit(LOGIN, ">= 5", "> 5").found() == GAP


def test_a_submodule_out_of_reach_stops_the_gate_on_either_side(pinning, plans):
    with pytest.raises(OpenloreError, match="git submodule update --init plans"):
        pinning.clone("bare").verdict()
    plans.commit()
    pinning.sh("git -C plans pull -q")
    shallow = pinning.commit().clone("shallow")
    shallow.sh(f"git clone -q --depth 1 file://{plans.path} plans")
    with pytest.raises(OpenloreError, match="fetch --unshallow"):
        shallow.verdict(base="HEAD^")


@pytest.mark.parametrize("way", ["registry", "config", "variable"])
def test_a_store_guards_once_it_can_be_reached(repo, plans, way, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    repo.write(POINTER | OUR_LINKS).commit().edit(LOGIN, ">= 5", "> 5")
    with pytest.raises(OpenloreError, match="store 'plans', which is not on this machine"):
        repo.found()
    if way == "registry":
        registry = f"stores:\n  plans:\n    backend:\n      local_path: {plans.path}\n"
        Repo(tmp_path).write({"openspec/stores/registry.yaml": registry})
    elif way == "config":
        repo.sh("git stash -q")
        repo.write({CONFIG: {"specs": {"store": "../plans"}}}).commit().sh("git stash pop -q")
    else:
        monkeypatch.setenv("OPENLORE_STORE", str(plans.path))
    assert repo.found() == GAP


def test_the_links_file_beside_a_pointer_to_a_store_is_edited_in_place(repo, plans):
    repo.write(POINTER | {LINKS: SHOP[LINKS]}).commit()
    repo.sh(f"openlore link add auth#Cookie {LOGIN}::greet", OPENLORE_STORE=str(plans.path))
    assert "greet" in repo.read(LINKS)


def test_a_store_that_nobody_asked_for_only_informs(repo, plans, tmp_path, monkeypatch):
    plans.edit(SPEC, "last an hour", "last `SECONDS` = 3600 seconds").commit()
    registry = f"stores: {{plans: {{backend: {{local_path: {plans.path}}}}}}}"
    Repo(tmp_path).write({"openspec/stores/registry.yaml": registry})
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    repo.write(POINTER).commit().edit(LOGIN, "3600", "60")
    assert repo.found() == [f"info contradiction Cookie {LOGIN}"]
    monkeypatch.setenv("OPENLORE_STORE", str(plans.path))
    assert repo.found() == [f"error contradiction Cookie {LOGIN}"]
