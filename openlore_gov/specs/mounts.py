"""Specs in another repository, a submodule or an OpenSpec store, shown as folders of a snapshot."""

import os
import shlex
from collections.abc import Iterable

from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git import borrowing
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.specs import targets

STORE_VARIABLE = "OPENLORE_STORE"


class Mounts(Struct, frozen=True):
    trees: tuple[tuple[str, str], ...] = ()  # Each path, and the tree to show there.
    place: str = ""  # Where the OpenSpec specs are, in words, if not in this repository.
    is_store: bool = False
    problem: str = ""  # Why specs cannot be reached, and how to mend that.


def of_submodules(snapshot: Snapshot, specs: str, others: Iterable[str]) -> Mounts:
    """The submodules that hold OpenSpec's `specs` folder, or one of the other paths."""
    trees: dict[str, str] = {}
    place = problem = ""
    for path in (specs, *others):
        for blob in filter(None, map(snapshot.blob, (path, *targets.ancestors(path)))):
            if not blob.is_submodule:
                continue
            if path == specs:
                place = f"the submodule {blob.path}"
            if tree := borrowing.pinned_tree(snapshot, blob):
                trees[blob.path] = tree
            else:
                name = shlex.quote(blob.path)
                problem = (
                    f"The specs are in the submodule {blob.path}, and this clone lacks the commit "
                    f"{blob.oid[:10]} that is pinned in {snapshot.label}. Run `git submodule "
                    f"update --init {name}`, or if it is shallow, `git -C {name} fetch "
                    "--unshallow`. In a workflow, check out with `submodules: true` and "
                    "`fetch-depth: 0`"
                )
    return Mounts(tuple(trees.items()), place, problem=problem)


def of_store(snapshot: Snapshot, root: str, openspec: str, store: str, configured: str) -> Mounts:
    """A store's specs and changes, as its checkout has them at HEAD."""
    repo = snapshot.objects.repo
    place = f"the OpenSpec store {store or configured!r}"
    remedy = (
        f"Register its checkout with OpenSpec, or give the path in {STORE_VARIABLE} "
        "or as specs.store in .openlore/config.json"
    )

    def unreachable(reason: str) -> Mounts:
        return Mounts((), place, True, f"The specs are in {place}, {reason}. {remedy}")

    folder = os.path.join(repo.root, root, os.path.expanduser(configured)) if configured else ""
    if given := os.environ.get(STORE_VARIABLE):
        folder = repo.path(given)
    elif store and not os.path.isdir(folder):
        try:
            folder = _registered(store) or folder
        except FileError as fault:
            return unreachable(f"and OpenSpec's registry cannot be read ({fault})")
    if not folder:
        return unreachable("which is not on this machine")
    tree = borrowing.committed_tree(snapshot.objects, folder)
    theirs = Snapshot(snapshot.objects, tree or snapshot.objects.empty_tree, place)
    trees = tuple(
        (targets.place(openspec, name), theirs.oid(f"openspec/{name}"))
        for name in ("specs", "changes")
        if theirs.folder(f"openspec/{name}")
    )
    if not trees:
        return unreachable(f"but {folder} is no git checkout with committed specs in openspec/")
    return Mounts(trees, place, is_store=True)


def _registered(store: str) -> str:
    """The checkout that OpenSpec's registry on this machine has for a store."""
    usual = os.environ.get("LOCALAPPDATA") if os.name == "nt" else None
    data = os.environ.get("XDG_DATA_HOME") or usual or os.path.expanduser("~/.local/share")
    path = os.path.join(data, "openspec", "stores", "registry.yaml")
    text = documents.decode(documents.read_if_there(path), path)
    if not text:
        return ""
    from ruamel.yaml.nodes import MappingNode, ScalarNode

    node = documents.compose_yaml(text, path)
    for name in ("stores", store, "backend", "local_path"):
        entries = node.value if isinstance(node, MappingNode) else []
        node = next((value for key, value in entries if key.value == name), None)
    return str(node.value) if isinstance(node, ScalarNode) else ""
