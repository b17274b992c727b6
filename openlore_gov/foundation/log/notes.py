"""Notes on commits, in git's own notes format."""

from collections.abc import Iterable, Iterator, Mapping

from openlore_gov.foundation.git import refs, snapshots
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.snapshots import Snapshot

REF = "refs/openlore/notes"
# Git shows notes only from below refs/notes/.
ALIAS = "refs/notes/openlore"


def read(objects: Objects, commits: Iterable[str]) -> dict[str, str]:
    """Return the note of each of these commits that has one, by commit id."""
    tip = objects.commit(REF)
    if tip is None:
        return {}
    notes = snapshots.of_commit(objects, tip)
    texts = {}
    for oid in commits:
        for path in _existing_paths(notes, oid):
            if blob := notes.blob(path):
                texts[oid] = blob.read().decode(errors="replace")
    return texts


def write(objects: Objects, texts: Mapping[str, str]) -> None:
    """Set the notes of some commits, given by commit id. Their earlier notes are replaced."""

    def extend(tip: Commit | None) -> str:
        notes = snapshots.of_commit(objects, tip)
        files: dict[str, bytes | None] = {}
        for oid, text in texts.items():
            for path in _existing_paths(notes, oid):
                files[path] = None
            files[path_of(oid)] = text.encode(errors="replace")
        parents = [tip] if tip else []
        return refs.write_commit(objects.repo, parents, files, "Note the gate's verdict")

    if texts:
        refs.advance(objects, REF, extend)
        create_alias(objects)


def create_alias(objects: Objects) -> None:
    """Create the symbolic ref through which `git log --notes=openlore` finds the notes.

    This waits until there are notes, because `git fsck` fails on a dangling symbolic ref.
    """
    if objects.commit(REF) and not objects.commit(ALIAS):
        objects.repo.attempt("symbolic-ref", ALIAS, REF)


def path_of(oid: str) -> str:
    return f"{oid[:2]}/{oid[2:]}"


def commit_of(path: str) -> str:
    return path.replace("/", "")


def _existing_paths(notes: Snapshot, oid: str) -> Iterator[str]:
    """Yield each path at which a commit has a note.

    Git nests notes in more levels of folders as their number grows, so there are several to try.
    """
    for path in (oid, f"{oid[:2]}/{oid[2:]}", f"{oid[:2]}/{oid[2:4]}/{oid[4:]}"):
        if notes.entry(path):
            yield path
