"""Where a project keeps its specs: in a folder of the repository, or in an OpenSpec store."""

import posixpath
from functools import partial

from openlore_gov.code import languages
from openlore_gov.foundation import config, documents, globs
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git.objects import TREE
from openlore_gov.foundation.git.snapshots import Blob, Snapshot
from openlore_gov.specs import index
from openlore_gov.specs.symlinks import Symlinks

NAME = "openspec"
DOCS = ("docs", "doc", "documentation")

_SETTINGS = ("config.yaml", "config.yml")
_CONTENTS = {"specs", "changes", "links", "project.md", *_SETTINGS}


def openspec_folder(snapshot: Snapshot, root: str, configured: str, cache: Cache) -> str:
    """Its real path, which is `.` for the repository's root.

    A project with nothing in the usual place may keep it one folder down, as `docs/openspec`.
    """
    path = posixpath.normpath(posixpath.join(root, configured.replace("\\", "/").lstrip("/")))
    if path == posixpath.join(root, NAME) and not has_contents(snapshot, path):
        found = [
            x for x in _holders(snapshot, root, cache) if _is_only_holder(snapshot, root, x, cache)
        ]
        if found:
            path = f"{found[0]}/{NAME}"
    return snapshot.follow(path) or "."


def has_contents(snapshot: Snapshot, openspec: str) -> bool:
    return not _CONTENTS.isdisjoint(snapshot.folder(snapshot.follow(openspec)))


def holds_code(snapshot: Snapshot, folder: str) -> bool:
    for name, entry in snapshot.folder(folder).items():
        if entry.mode != TREE:
            if languages.is_source(name):
                return True
        elif name != NAME and holds_code(snapshot, posixpath.join(folder, name)):
            return True
    return False


def store(snapshot: Snapshot, openspec: str, cache: Cache) -> str:
    """The id of the store that has the specs, if OpenSpec's config names one.

    OpenSpec ignores that setting as soon as there is a `specs` or a `changes` folder beside it.
    """
    contents = snapshot.folder(snapshot.follow(openspec))
    if "specs" in contents or "changes" in contents:
        return ""
    for name in _SETTINGS:
        if blob := snapshot.blob(snapshot.follow(f"{openspec}/{name}")):
            return _store_in(blob, cache)
    return ""


def _store_in(settings: Blob, cache: Cache) -> str:
    def read() -> str:
        from ruamel.yaml.nodes import MappingNode, ScalarNode

        root = documents.compose_yaml(documents.read_text(settings), settings.path)
        for key, value in root.value if isinstance(root, MappingNode) else ():
            if key.value == "store" and isinstance(value, ScalarNode):
                return "" if str(value.tag).endswith(":null") else str(value.value)
        return ""

    return cache.remember("store", settings.oid, str, read)


def _holders(snapshot: Snapshot, root: str, cache: Cache) -> list[str]:
    """The folders directly in a project that may only be there to hold its specs, docs first."""
    contents = snapshot.folder(root)
    names = [name for name in contents if _is_docs(name)]
    if not root or config.FOLDER in contents:  # Only what is surely a project is searched.
        names += [name for name in contents if name not in names]
    found = []
    for name in (name for name in names if contents[name].mode == TREE):
        folder = posixpath.join(root, name)
        key = f"{contents[name].oid}{folder}"
        is_candidate = cache.remember(
            "holds specs", key, bool, partial(_may_hold, snapshot, folder)
        )
        if is_candidate and has_contents(snapshot, f"{folder}/{NAME}"):
            found.append(folder)
    return found


def _may_hold(snapshot: Snapshot, folder: str) -> bool:
    contents = snapshot.folder(folder)
    if NAME not in contents or config.FOLDER in contents:
        return False
    return _is_docs(folder) or not holds_code(snapshot, folder)


def _is_docs(folder: str) -> bool:
    return posixpath.basename(folder).lower() in DOCS


def _is_only_holder(snapshot: Snapshot, root: str, folder: str, cache: Cache) -> bool:
    """Whether a folder only holds the specs of the project above it, and is no project itself.

    Its links tell, by where their paths start. Without such a link, its name does.
    """
    key = "\0".join([snapshot.tree, root, folder])
    lead = cache.remember("holder", key, int, lambda: _lead_of_root(snapshot, root, folder, cache))
    return lead > 0 if lead else _is_docs(folder)


def _lead_of_root(snapshot: Snapshot, root: str, folder: str, cache: Cache) -> int:
    """How many more of the linked paths exist when they start at the root than at the folder."""
    links = index.load(Symlinks.of(snapshot, cache), root, f"{folder}/{NAME}", cache).links
    paths = {globs.fixed_folder(link.path)[len(root) :].lstrip("/") for link in links}
    from_root, from_folder = (
        {path for path in paths if snapshot.entry(f"{start}/{path}")} for start in (root, folder)
    )
    return len(from_root) - len(from_folder)
