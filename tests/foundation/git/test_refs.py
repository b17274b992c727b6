import pytest

from openlore_gov.foundation.git import refs, snapshots
from openlore_gov.foundation.git.repository import GitError


def test_a_commit_adds_reuses_and_removes_files_and_moves_no_ref(repo, workspace):
    objects = workspace.objects
    files = {"stays": b"1", 'a "b"\\\n': b"2"}
    first = objects.commit(refs.write_commit(workspace.repo, [], files, "One"))
    reused = refs.ExistingBlob(snapshots.of_commit(objects, first).oid('a "b"\\\n'))
    files = {'a "b"\\\n': None, "moved": reused, "new": b"3"}
    second = objects.commit(
        refs.write_commit(workspace.repo, [first], files, "Two", compress=False)
    )
    contents = {blob.path: blob.read() for blob in snapshots.of_commit(objects, second).walk("")}
    assert contents == {"stays": b"1", "moved": b"2", "new": b"3"}
    assert second.parents == (first.oid,)
    assert repo.sh("git for-each-ref") == ""


def test_a_ref_that_cannot_be_written_is_reported_with_gits_reason(repo, workspace):
    commit = refs.write_commit(workspace.repo, [], {}, "One")
    repo.sh(f"git update-ref refs/ours/log/inner {commit}")
    with pytest.raises(GitError, match=r"refs/ours/log cannot be written: .*refs/ours/log/inner"):
        refs.advance(workspace.objects, "refs/ours/log", lambda tip: commit)
