import pytest

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.foundation.git import snapshots


@pytest.fixture
def start_edits(repo, workspace):
    repo.write({"a.md": "A\n", "b.md": "B\n", "docs/c.md": "C\n"}).commit()
    return lambda: FileEdits(snapshots.of_work_tree(workspace.objects))


def test_a_move_never_replaces_a_file_or_the_target_of_another_move(repo, start_edits):
    edits = start_edits()
    assert not edits.move("a.md", "b.md")
    assert edits.move("a.md", "new.md")
    assert edits.move("a.md", "new.md")
    assert not edits.move("b.md", "new.md")
    edits.write(stage=True)
    assert repo.sh("git status --short") == "R  a.md -> new.md\n"


def test_nothing_can_be_staged_while_the_index_has_conflicts(repo, start_edits):
    repo.sh("git switch -qc other && echo 1 >b.md && git commit -qam one && git switch -q main")
    repo.sh("echo 2 >b.md && git commit -qam two && git merge other", code=1)
    edits = start_edits()
    edits.edit("a.md", str.lower)
    assert edits.unstageable() == ["a.md"]


@pytest.mark.parametrize("path", ["../a.md", "up/a.md", ".git/config", ".GIT/config", "git/config"])
def test_a_path_that_leads_out_of_the_work_tree_is_refused(repo, start_edits, path):
    repo.sh("ln -s .. up && ln -s .git git")
    edits = start_edits()
    with pytest.raises(OpenloreError, match="leads out of the work tree"):
        edits.edit(path, str.upper)
    with pytest.raises(OpenloreError, match="leads out of the work tree"):
        edits.move("a.md", path)
    assert edits.paths == []


def test_a_file_outside_a_sparse_checkout_is_not_taken_for_an_empty_one(repo, start_edits):
    repo.sh("git sparse-checkout set elsewhere")
    with pytest.raises(OpenloreError, match="Run: git sparse-checkout add docs"):
        start_edits().edit("docs/c.md", lambda text: text + "More\n")
