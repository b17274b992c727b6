"""Working out the folder at which the paths in an OpenSpec folder's links start.

That is usually the folder that holds `openspec/`, here called its parent. But the links in
`docs/arch/openspec` may name `app/pay.py`, and then they belong to a project further up.
"""

import posixpath

from msgspec import Struct

from openlore_gov.code import roles
from openlore_gov.foundation import config, globs
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git.objects import TREE
from openlore_gov.foundation.git.snapshots import Change, Snapshot
from openlore_gov.specs import index, targets
from openlore_gov.specs.symlinks import Symlinks
from openlore_gov.specs.targets import ancestors

OPENSPEC = "openspec"

_SAMPLE_SIZE = 24  # This many of a folder's links are tried, so that thousands cost no more.
# What one link scores for a folder at which its path might start.
_PATH_FOUND = 1
_TARGET_FOUND = 2


class _Sample(Struct, frozen=True):
    """Some of a folder's links, and what they score if their paths start at its parent."""

    targets: list[tuple[str, str]] = []  # Each is a path as it is written, and a symbol.
    score: int = 0


def find(snapshot: Snapshot, cache: Cache) -> dict[str, str]:
    """Map the parent of each nested OpenSpec folder to the folder at which its links start.

    A folder is left out if it has no links, or if they match nothing from anywhere.
    """

    def compute() -> dict[str, str]:
        symlinks = Symlinks.of(snapshot, cache)
        roots = {}
        for folder in openspec_folders(snapshot, cache):
            parent = posixpath.dirname(folder)
            root = _link_root(symlinks, parent, cache) if parent else None
            if root is not None:
                roots[parent] = root
        return roots

    return cache.remember("link roots", snapshot.tree, dict[str, str], compute)


def openspec_folders(snapshot: Snapshot, cache: Cache) -> list[str]:
    """Every folder and symbolic link that is called `openspec`."""

    def list_all() -> list[str]:
        paths = [*snapshot.folders(), *Symlinks.of(snapshot, cache).targets]
        return sorted(path for path in paths if posixpath.basename(path) == OPENSPEC)

    return cache.remember("openspec folders", snapshot.tree, list[str], list_all)


def carry_forward(base: Snapshot, changes: list[Change], head: Symlinks, cache: Cache) -> None:
    """Cache the head's OpenSpec folders from the base's, so that a gate lists no whole tree."""

    def exists(path: str) -> bool:
        entry = head.snapshot.entry(path)
        return entry is not None and (entry.mode == TREE or path in head.targets)

    def update() -> list[str]:
        known = set(openspec_folders(base, cache))
        touched = {
            folder
            for change in changes
            for path in change.paths
            for folder in (path, *ancestors(path))
            if posixpath.basename(folder) == OPENSPEC
        }
        return sorted((known - touched) | set(filter(exists, touched)))

    cache.remember("openspec folders", head.snapshot.tree, list[str], update)


def _link_root(symlinks: Symlinks, parent: str, cache: Cache) -> str | None:
    """The folder from which the links match best. Of equals, the nearest wins."""
    sample = _sample(symlinks, parent, cache)
    best_root = parent if sample.score else None
    best_score = sample.score
    if best_score == _TARGET_FOUND * len(sample.targets):
        return best_root
    for folder in _possible_roots(symlinks, parent):
        # Matching a glob can walk the whole tree, so first see whether this folder could win.
        if _upper_bound(symlinks, folder, sample.targets) <= best_score:
            continue
        if roles.is_data_or_copy(targets.relative(folder, parent) + "/"):
            break
        score = _score(symlinks, folder, sample.targets)
        if score > best_score:
            best_root, best_score = folder, score
    return best_root


def _possible_roots(symlinks: Symlinks, parent: str) -> list[str]:
    """The folders above `parent` that may claim its specs, nearest first."""
    aliases = symlinks.aliases(f"{parent}/{OPENSPEC}")
    if any(posixpath.basename(alias) == OPENSPEC for alias in aliases):
        return []  # The project with that symbolic link has claimed them.
    roots = []
    folder = parent
    while folder and config.FOLDER not in symlinks.snapshot.folder(folder):
        folder = posixpath.dirname(folder)
        roots.append(folder)
    return roots


def _sample(symlinks: Symlinks, parent: str, cache: Cache) -> _Sample:
    """Cached by the parent's tree, so a project that a change leaves alone is not read."""

    def take() -> _Sample:
        links = index.load(symlinks, "", f"{parent}/{OPENSPEC}", cache).links
        written = sorted({(link.path, link.symbol) for link in links})
        step = len(written) // _SAMPLE_SIZE + 1
        chosen = written[::step]
        return _Sample(chosen, _score(symlinks, parent, chosen))

    snapshot = symlinks.snapshot
    may_lead_outside = any(path.startswith(f"{parent}/") for path in symlinks.targets)
    version = snapshot.tree if may_lead_outside else snapshot.oid(parent)
    return cache.remember("link sample", f"{version}{parent}", _Sample, take)


def _upper_bound(symlinks: Symlinks, root: str, written: list[tuple[str, str]]) -> int:
    starts = (globs.fixed_folder(targets.place(root, path)) for path, _ in written)
    return sum(_TARGET_FOUND for path in starts if symlinks.snapshot.entry(symlinks.resolve(path)))


def _score(symlinks: Symlinks, root: str, written: list[tuple[str, str]]) -> int:
    """How well links match from `root`. The symbol tells two files of one name apart."""
    score = 0
    for path, symbol in written:
        file = next(symlinks.matching(targets.place(root, path)), None)
        if file is None:
            continue
        name = symbol.rpartition(".")[2].encode(errors="replace")
        score += _TARGET_FOUND if not name or name in file.read() else _PATH_FOUND
    return score
