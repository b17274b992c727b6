"""Finding the commit in which each requirement last said something new."""

from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.objects import Commit
from openlore_gov.foundation.git.repository import GitError
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs import formats, wording
from openlore_gov.specs.project import Project


def find(
    head: Project, touching: list[str], path: str, spec: str, names: set[str]
) -> dict[str, Commit]:
    """The commit that gave each requirement its present wording, unless that is not committed.

    `touching` has the commits that changed the spec's file, newest first.
    """
    objects = head.snapshot.objects
    last: dict[str, Commit] = {}
    for oid in touching:
        commit = history.require_commit(objects, oid)
        snapshot = snapshots.of_commit(objects, commit)
        if head.mounts.trees:
            snapshot = Project(snapshot, head.root, head.cache, head.config).snapshot
        blob = snapshot.blob(snapshot.follow(path))
        try:
            names = {name for name in names if blob and _says_the_same(blob, head, spec, name)}
        except FileError:
            break
        if not names:
            break
        if commit.parents and not objects.commit(f"{oid}^"):
            raise GitError(
                f"this clone is shallow and does not reach the last edit of {path}. "
                "Fetch more history: git fetch --unshallow"
            )
        last.update(dict.fromkeys(names, commit))
    return last


def _says_the_same(older: Blob, head: Project, spec: str, name: str) -> bool:
    """Whether an older version of a spec has a requirement, perhaps under a name it has lost."""
    outline = formats.read(older, head.format_of(spec).name, head.cache)
    words = outline.spec.words_by_name
    then = [name] if name in words else [x for x in words if not head.has(spec, x)]
    if any(wording.says_the_same(outline.texts[each], head.text(spec, name)) for each in then):
        return True
    return any(words[each].digest() == head.words(spec, name) for each in then)
