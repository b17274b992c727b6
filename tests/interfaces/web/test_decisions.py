"""What the page is told about decisions and ADRs, asked in this process."""

import pytest

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.actors import current_actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.web import decisions
from tests.repo import LOGIN


def ask(repo, question, *names):
    with Workspace(str(repo.path)) as workspace:
        return question(WorkTreeAnalysis(workspace), *names)


def act(repo, action, given):
    with Workspace(str(repo.path)) as workspace:
        return action(WorkTreeAnalysis(workspace), current_actor(workspace.repo), given)


def test_a_stashed_write_back_waits_again(shop):
    name = shop.record(LOGIN)
    shop.sh(f"openlore decisions --approve {name} --sync")
    assert ask(shop, decisions.detail, name)["status"] == "synced"
    shop.sh("git stash -q")
    (waiting,) = ask(shop, decisions.queue)["approved"]
    assert (waiting["syncedToSpecs"], waiting["syncedAt"]) == ([], None)
    assert ask(shop, decisions.detail, name)["canWriteBack"]
    assert [each.status for each in ask(shop, decisions.entries)] == ["approved"]
    shop.sh("git stash pop -q")
    assert ask(shop.commit(), decisions.detail, name)["status"] == "synced"
    shop.sh("git revert --no-edit HEAD")
    assert ask(shop, decisions.queue)["approved"] == []


def test_an_edit_is_refused_until_a_rejection_from_elsewhere_was_shown(shop):
    name = shop.record(LOGIN)

    def edit():
        seen = ask(shop, decisions.detail, name)["seen"]
        texts = {"title": "New", "rationale": "Why", "consequences": "", "requirement": ""}
        return decisions.Edit(id=name, seen=seen, scope="local", **texts)

    begun_before = edit()
    shop.sh(f"openlore decisions --reject {name}")
    with pytest.raises(OpenloreError, match="has changed since"):
        act(shop, decisions.edit, begun_before)
    assert "stays rejected" in act(shop, decisions.edit, edit())


def test_an_adr_has_all_its_headings_and_what_it_governs(shop):
    path = "docs/adr/0001-a.md"
    front = f"---\nfiles: ['shop/**', '{LOGIN}::greet', gone.py]\ndomains: [auth]\n---\n"
    shop.write({path: f"{front}# Greet\n\n## Consequences\n\n### Good\n\nShort.\n"})
    assert [tuple(each.values()) for each in ask(shop, decisions.adr, path)] == [
        ("Greet", "", 1),
        ("Consequences", "", 2),
        ("Good", "Short.", 3),
    ]
    governed = ask(shop, decisions.governed, path)
    assert [(x["symbol"], LOGIN in x["files"]) for x in governed["targets"]] == [
        ("", True),
        ("greet", True),
        ("", False),
    ]
    assert governed["specs"] == ["auth"]
