"""A hook manager that is adopted after the gate was installed."""

import pytest

from tests.interfaces.agents.hosts import Claude
from tests.interfaces.setup.test_hook_managers import (
    MANAGERS,
    WEB_HUSKY,
    commit_quietly,
    configure,
    gaps_in_commit,
)
from tests.repo import LOGIN

LEFTHOOK = {"lefthook.yml": "pre-commit: {jobs: [{run: 'true'}]}\n"}


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("Lefthook", LEFTHOOK),
        ("Husky", WEB_HUSKY),
        ("simple-git-hooks", MANAGERS["simple-git-hooks"][0]),
    ],
)
def test_a_config_that_would_erase_the_gate_is_not_committed(hooked, name, files):
    output = hooked.write(files).stage().sh("git commit -m adopt", code=1)
    assert f"the gate will not survive {name}" in output
    assert "Run: openlore hooks install" in output
    assert "survive" not in hooked.sh("openlore hooks install && git add -A && git commit -m adopt")


def test_a_pull_that_brings_such_a_config_says_so(hooked):
    hooked.sh("git switch -qc theirs")
    commit_quietly(hooked.write(WEB_HUSKY))
    assert "will not survive Husky (web/.husky)" in hooked.sh("git switch -q - && git merge theirs")


@pytest.mark.parametrize(
    ("name", "command"), [("lefthook", "lefthook install"), ("prek", "prek install --force")]
)
def test_a_hook_that_still_runs_puts_the_gate_back(shop, name, command):
    configure(shop, name, LEFTHOOK if name == "lefthook" else None)
    shop.sh("git revert --no-edit HEAD && openlore hooks install")
    shop.sh(f"git checkout HEAD~1 -- . && {command}")
    assert "erased the gate from pre-commit, and it has been put back" in shop.sh("git commit -m x")
    assert shop.sh("git status --short") == ""
    assert gaps_in_commit(shop) == 1


@pytest.mark.parametrize(
    ("name", "notice"),
    [("husky", "git does not run the gate in pre-commit"), ("simple-git-hooks", "been put back")],
)
def test_an_agents_session_notices_when_no_git_hook_is_left(hooked, name, notice):
    assert Claude(hooked).send("SessionStart") == {}
    hooked.sh(configure(hooked, name))
    assert notice in Claude(hooked).send("SessionStart")["systemMessage"]
    if name == "simple-git-hooks":
        assert gaps_in_commit(hooked) == 1


def test_an_ordinary_commit_reads_no_managers_config(shop):
    regenerate = configure(shop, "lefthook", LEFTHOOK | {"package.json": {"version": "1"}})
    shop.sh(f"openlore hooks install && {regenerate} && git add -A && git commit -m adopt")
    shop.edit(LOGIN, "Hello", "Hi").edit("package.json", "1", "2").stage()
    imported = shop.sh("openlore-gov hooks run pre-commit", PYTHONPROFILEIMPORTTIME="1")
    assert "hook_watch" in imported
    assert "hook_managers" not in imported
