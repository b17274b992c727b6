"""Fetching only as much history as a shallow clone needs. A full clone is never made shallow."""

import os

from openlore_gov.foundation.git import history
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.remotes import Remote

_DEEPENING_STEPS = ("--deepen=16", "--deepen=128", "--deepen=1024", "--unshallow")


def obtain(objects: Objects, remote: Remote, oid: str) -> Commit:
    """Return a commit, fetching it if it is missing. A shallow clone gets none of its history."""
    if objects.commit(oid) is None:
        options = ["--depth=1"] if history.is_shallow(objects.repo) else []
        remote.fetch([oid], *options)
    return history.require_commit(objects, oid)


def merge_base(objects: Objects, remote: Remote, tip: Commit, other: Commit) -> Commit | None:
    """Return the merge base of two commits, deepening a shallow clone until it is certain."""
    for step in _DEEPENING_STEPS:
        if not history.is_shallow(objects.repo):
            break
        base = objects.repo.attempt("merge-base", tip.oid, other.oid).text
        if base and not _is_history_cut_after(objects, base, tip, other):
            break
        remote.fetch([tip.oid, other.oid], step)
    return objects.commit(objects.repo.attempt("merge-base", tip.oid, other.oid).text)


def _is_history_cut_after(objects: Objects, base: str, *tips: Commit) -> bool:
    """Whether the clone lacks any history between a common ancestor and the tips.

    If so, the missing commits may include a later common ancestor.
    """
    with open(os.path.join(objects.repo.common_dir, "shallow")) as file:
        boundary = set(file.read().split())
    later = objects.repo.run("rev-list", *(tip.oid for tip in tips), f"^{base}").text.split()
    return any(history.require_commit(objects, oid).parents for oid in boundary.intersection(later))
