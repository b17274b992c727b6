"""Where a project keeps its specs: in a folder of the repository, or in an OpenSpec store."""

import posixpath

from openlore_gov.code import languages
from openlore_gov.foundation import config, documents
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git.objects import TREE
from openlore_gov.foundation.git.snapshots import Blob, Snapshot
from openlore_gov.specs import link_roots

NAME = link_roots.OPENSPEC
DOCS = ("docs", "doc", "documentation")

_SETTINGS = ("config.yaml", "config.yml")
_CONTENTS = {"specs", "changes", "links", "project.md", *_SETTINGS}


def openspec_folder(snapshot: Snapshot, root: str, configured: str, cache: Cache) -> str:
    """The real path of a project's main OpenSpec folder, which is `.` for the repository's root.

    A project with nothing in the usual place may keep it further down, as in `docs/openspec`.
    """
    path = posixpath.normpath(posixpath.join(root, configured.replace("\\", "/").lstrip("/")))
    if path == posixpath.join(root, NAME) and not has_contents(snapshot, path):
        candidates = _in_docs(snapshot, root, cache) + nested_folders(snapshot, root, cache)
        if candidates:
            path = candidates[0]
    return snapshot.follow(path) or "."


def nested_folders(snapshot: Snapshot, root: str, cache: Cache) -> list[str]:
    """The real paths of the OpenSpec folders further down whose links start at `root`."""
    return [
        snapshot.follow(f"{parent}/{NAME}")
        for parent, link_root in link_roots.find(snapshot, cache).items()
        if link_root == root and parent != root
    ]


def has_contents(snapshot: Snapshot, openspec: str) -> bool:
    return not _CONTENTS.isdisjoint(snapshot.folder(snapshot.follow(openspec)))


def has_planning(snapshot: Snapshot, openspec: str) -> bool:
    return not {"specs", "changes"}.isdisjoint(snapshot.folder(snapshot.follow(openspec)))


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
    if has_planning(snapshot, openspec):
        return ""
    for name in _SETTINGS:
        if blob := snapshot.blob(snapshot.follow(f"{openspec}/{name}")):
            return _store_in(blob, cache)
    return ""


def _store_in(settings: Blob, cache: Cache) -> str:
    def read() -> str:
        from ruamel.yaml.nodes import MappingNode, ScalarNode

        root = documents.compose_yaml(documents.read_text(settings), settings.path)
        if not isinstance(root, MappingNode):
            return ""
        for key, value in root.value:
            if key.value == "store" and isinstance(value, ScalarNode):
                return "" if str(value.tag).endswith(":null") else str(value.value)
        return ""

    return cache.remember("store", settings.oid, str, read)


def _in_docs(snapshot: Snapshot, root: str, cache: Cache) -> list[str]:
    """`docs/openspec` and the like, unless its links show that it belongs to another project."""
    folders = []
    for name, entry in snapshot.folder(root).items():
        if name.lower() not in DOCS or entry.mode != TREE:
            continue
        docs = posixpath.join(root, name)
        if config.FOLDER in snapshot.folder(docs) or not has_contents(snapshot, f"{docs}/{NAME}"):
            continue
        if link_roots.find(snapshot, cache).get(docs, root) == root:
            folders.append(f"{docs}/{NAME}")
    return folders
