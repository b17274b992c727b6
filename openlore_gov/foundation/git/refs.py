"""Writing commits without a work tree, and moving our own refs safely among other writers."""

import contextlib
import os
import random
import re
import time
from collections.abc import Callable, Iterable, Mapping

from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.repository import GitError, Repository

_LOCK_TIMEOUT_MS = 3000
_FALLBACK_IDENTITY = "openlore-gov <openlore-gov@localhost>"


class ExistingBlob(str):
    """The id of a blob that the repository has already."""


Files = Mapping[str, bytes | ExistingBlob | None]  # By path. None removes the file.


def write_commit(
    repo: Repository,
    parents: Iterable[Commit],
    files: Files,
    message: str,
    *,
    compress: bool = True,
) -> str:
    """Write a commit that applies `files` to its first parent, and return its id. No ref moves."""
    identity = repo.attempt("var", "GIT_COMMITTER_IDENT").text
    if not identity:
        identity = f"{_FALLBACK_IDENTITY} {int(time.time())} +0000"
    temporary_ref = "refs/openlore-draft"
    lines = [
        f"commit {temporary_ref}\nmark :1\n".encode(),
        os.fsencode(f"committer {identity}\n"),
        _data(f"{message}\n".encode()),
    ]
    for position, parent in enumerate(parents):
        command = "from" if position == 0 else "merge"
        lines.append(f"{command} {parent.oid}\n".encode())
    for path, content in files.items():
        name = _quoted_path(path)
        if content is None:
            lines.append(b"D %s\n" % name)
        elif isinstance(content, ExistingBlob):
            lines.append(b"M 100644 %s %s\n" % (content.encode(), name))
        else:
            lines.append(b"M 100644 inline %s\n%s" % (name, _data(content)))
    # fast-import needs a ref to commit to, but does not write one that is reset to nothing.
    lines.append(f"\nget-mark :1\nreset {temporary_ref}\n\ndone\n".encode())
    arguments = ["fast-import", "--quiet", "--done"]
    if not compress:
        arguments = ["-c", "pack.compression=0", *arguments, "--depth=0"]
    return repo.run(*arguments, stdin=b"".join(lines)).text


def advance(objects: Objects, ref: str, make: Callable[[Commit | None], str | None]) -> None:
    """Move a ref by compare-and-swap to the commit that `make` builds on its tip.

    If another writer moves the ref first, `make` is called again with the new tip. It may return
    None to leave the ref as it is.
    """
    repo = objects.repo
    while True:
        tip = objects.commit(ref)
        new = make(tip)
        if new is None or (tip and new == tip.oid):
            return
        lock_timeout = f"core.filesRefLockTimeout={_LOCK_TIMEOUT_MS}"
        moved = repo.attempt("-c", lock_timeout, "update-ref", ref, new, tip.oid if tip else "")
        if not moved.code:
            return
        if objects.commit(ref) == tip:
            lock = re.search(r"'([^']*\.lock)'", moved.first_error)
            if lock and os.path.exists(lock[1]):
                raise GitError(
                    f"{ref} is locked, most likely by a process that was killed. Nothing is "
                    f"lost. If no other git command is running, delete {lock[1]} and try again"
                )
            raise GitError(f"{ref} cannot be written: {moved.error_text}")
        time.sleep(random.uniform(0, 0.05))


def is_damaged(objects: Objects, ref: str) -> bool:
    """Whether a ref exists but names no commit. Most git commands treat such a ref as absent."""
    listed = objects.repo.attempt("for-each-ref", ref)
    return bool(listed.stdout or ref.encode() in listed.stderr) and not objects.commit(ref)


def discard(repo: Repository, ref: str) -> None:
    """Delete a ref. Git refuses if it cannot read the ref's file, so that is then unlinked."""
    if repo.attempt("update-ref", "-d", ref).code:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(os.path.join(repo.common_dir, ref))


def is_ancestor(repo: Repository, older: Commit, newer: Commit) -> bool:
    return (
        older == newer or not repo.attempt("merge-base", "--is-ancestor", older.oid, newer.oid).code
    )


def share_mainline(repo: Repository, one: Commit, other: Commit) -> bool:
    """Whether the first-parent histories of two commits have a commit in common.

    Those of a project and of a subtree that was merged into it do not.
    """

    def mainline(tip: Commit) -> set[str]:
        return set(repo.run("rev-list", "--first-parent", tip.oid).text.split())

    return not mainline(one).isdisjoint(mainline(other))


def _quoted_path(path: str) -> bytes:
    """Quote a path for fast-import, with octal escapes for quotes, backslashes and newlines."""
    escaped = re.sub(rb'["\\\n]', lambda match: b"\\%03o" % ord(match[0]), os.fsencode(path))
    return b'"%s"' % escaped


def _data(content: bytes) -> bytes:
    """Return fast-import's `data` command for some content."""
    return b"data %d\n%s\n" % (len(content), content)
