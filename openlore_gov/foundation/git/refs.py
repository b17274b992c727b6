"""Refs of our own: making a commit without a work tree, and moving a ref without losing one."""

import contextlib
import os
import random
import re
import time
from collections.abc import Callable, Iterable, Mapping

from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.repository import GitError, Repository

_LOCK_PATIENCE_MS = 3000
_NO_IDENTITY = "openlore-gov <openlore-gov@localhost>"


class Existing(str):
    """The id of a blob that the repository has already."""


Files = Mapping[str, bytes | Existing | None]  # By path. None removes the file.


def write_commit(
    repo: Repository,
    parents: Iterable[Commit],
    files: Files,
    message: str,
    *,
    compress: bool = True,
) -> str:
    """A commit with the first parent's files and these. No ref moves."""
    identity = repo.attempt("var", "GIT_COMMITTER_IDENT").text
    draft = "refs/openlore-draft"
    lines = [
        f"commit {draft}\nmark :1\n".encode(),
        os.fsencode(f"committer {identity or f'{_NO_IDENTITY} {int(time.time())} +0000'}\n"),
        _data(f"{message}\n".encode()),
        *(
            f"{'merge' if n else 'from'} {parent.oid}\n".encode()
            for n, parent in enumerate(parents)
        ),
    ]
    for path, content in files.items():
        name = b'"%s"' % re.sub(rb'["\\\n]', lambda m: b"\\%03o" % m[0][0], os.fsencode(path))
        if content is None:
            lines.append(b"D %s\n" % name)
        elif isinstance(content, Existing):
            lines.append(b"M 100644 %s %s\n" % (content.encode(), name))
        else:
            lines.append(b"M 100644 inline %s\n%s" % (name, _data(content)))
    # A branch that is reset to nothing is not written.
    lines.append(f"\nget-mark :1\nreset {draft}\n\ndone\n".encode())
    plain = () if compress else ("-c", "pack.compression=0")
    options = ("--quiet", "--done", *["--depth=0"] * (not compress))
    return repo.run(*plain, "fast-import", *options, stdin=b"".join(lines)).text


def advance(objects: Objects, ref: str, make: Callable[[Commit | None], str | None]) -> None:
    """Move a ref to what `make` builds on its tip, starting again if another writer comes first."""
    repo = objects.repo
    while True:
        tip = objects.commit(ref)
        new = make(tip)
        if new is None or (tip and new == tip.oid):
            return
        patience = f"core.filesRefLockTimeout={_LOCK_PATIENCE_MS}"
        moved = repo.attempt("-c", patience, "update-ref", ref, new, tip.oid if tip else "")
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
    """To most of git's commands, a ref that leads nowhere is much like none."""
    listed = objects.repo.attempt("for-each-ref", ref)
    return bool(listed.stdout or ref.encode() in listed.stderr) and not objects.commit(ref)


def discard(repo: Repository, ref: str) -> None:
    """Git will not delete a ref whose file it cannot read."""
    if repo.attempt("update-ref", "-d", ref).code:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(os.path.join(repo.common_dir, ref))


def is_ancestor(repo: Repository, older: Commit, newer: Commit) -> bool:
    return (
        older == newer or not repo.attempt("merge-base", "--is-ancestor", older.oid, newer.oid).code
    )


def share_mainline(repo: Repository, one: Commit, other: Commit) -> bool:
    """Whether their first parents meet. Those of a project and a subtree merged into it do not."""
    first, second = (repo.run("rev-list", "--first-parent", x.oid).text for x in (one, other))
    return not set(first.split()).isdisjoint(second.split())


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)
