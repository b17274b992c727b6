"""Git stores a note at a path that depends on the number of notes, so one note has many paths."""

import pytest

from openlore_gov.foundation.git import refs
from openlore_gov.foundation.log import notes, union

OID = "abcd" + "0" * 36
FLAT, ONE_LEVEL, TWO_LEVELS = OID, f"ab/{OID[2:]}", f"ab/cd/{OID[4:]}"


def commit_with(workspace, files):
    return workspace.objects.commit(refs.write_commit(workspace.repo, [], files, "Notes"))


def note_paths(repo):
    return repo.sh(f"git ls-tree -r --name-only {notes.REF}").split()


@pytest.mark.parametrize("path", [FLAT, ONE_LEVEL, TWO_LEVELS])
def test_a_note_at_any_depth_is_read_and_then_replaced(repo, workspace, path):
    repo.sh(f"git update-ref {notes.REF} {commit_with(workspace, {path: b'Old'}).oid}")
    assert notes.read(workspace.objects, [OID]) == {OID: "Old"}
    notes.write(workspace.objects, {OID: "New"})
    assert notes.read(workspace.objects, [OID]) == {OID: "New"}
    assert note_paths(repo) == [ONE_LEVEL]


@pytest.mark.parametrize(
    ("theirs", "gained", "merged"),
    [(b"a\nb\n", 0, "a\nb\n"), (b"b\n", 0, "a\nb\n"), (b"b\nc\n", 1, "a\nb\nc\n")],
)
def test_notes_on_one_commit_at_two_depths_merge_into_one(repo, workspace, theirs, gained, merged):
    notes.write(workspace.objects, {OID: "a\nb\n"})
    their_tip = commit_with(workspace, {FLAT: theirs})
    assert union.merge(workspace.objects, notes.REF, their_tip) == gained
    assert notes.read(workspace.objects, [OID]) == {OID: merged}
    assert note_paths(repo) == [ONE_LEVEL]
