"""Reading trees of other repositories on this machine: submodules, and checkouts beside ours."""

import os

from openlore_gov.foundation.git.objects import Objects
from openlore_gov.foundation.git.repository import GitError, Repository
from openlore_gov.foundation.git.snapshots import Blob, Snapshot

GITMODULES = ".gitmodules"


def pinned_tree(snapshot: Snapshot, submodule: Blob) -> str:
    """The tree of the commit that a submodule pins. It is empty if this clone lacks the commit."""
    objects = snapshot.objects
    if submodule.oid not in objects.borrowed_trees:
        for folder in filter(os.path.isdir, _object_folders(snapshot, submodule.path)):
            objects.borrow(folder)
        commit = objects.commit(submodule.oid)
        if commit is None:
            return ""
        objects.borrowed_trees[submodule.oid] = commit.tree
    return objects.borrowed_trees[submodule.oid]


def committed_tree(objects: Objects, folder: str) -> str:
    """The tree of a folder at its own repository's HEAD. It is empty if there is none."""
    if folder not in objects.borrowed_trees:
        try:
            other = Repository.discover(folder)
            tree = other.run("rev-parse", "--verify", f"HEAD:{other.prefix}").text
        except GitError:
            return ""
        objects.borrow(other.objects_dir)
        objects.borrowed_trees[folder] = tree
    return objects.borrowed_trees[folder]


def _object_folders(snapshot: Snapshot, path: str) -> list[str]:
    """Where a submodule's objects may be. A linked work tree can use those of the main one."""
    repo = snapshot.objects.repo
    git_dirs = [repo.path(f"{path}/.git"), f"{os.path.dirname(repo.common_dir)}/{path}/.git"]
    settings = snapshot.objects.repo.attempt(
        *("config", "-z", "--list", "--blob", snapshot.oid(GITMODULES)),
        env=snapshot.objects.scratch_env,
    )
    for key, _, value in (field.partition("\n") for field in settings.fields):
        if key.endswith(".path") and value == path:
            name = key.removeprefix("submodule.").removesuffix(".path")
            git_dirs += (f"{top}/modules/{name}" for top in (repo.git_dir, repo.common_dir))
    return [f"{git_dir}/objects" for git_dir in dict.fromkeys(git_dirs)]
