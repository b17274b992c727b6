"""Fetching just the history that a question needs. A full clone stays full."""

import os

from openlore_gov.foundation.git import history
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.remotes import Remote

_STEPS = ("--deepen=16", "--deepen=128", "--deepen=1024", "--unshallow")


def obtain(objects: Objects, remote: Remote, oid: str) -> Commit:
    """A commit and its files. A shallow clone gets none of its history."""
    if objects.commit(oid) is None:
        remote.fetch([oid], *["--depth=1"] * history.is_shallow(objects.repo))
    return history.require_commit(objects, oid)


def merge_base(objects: Objects, remote: Remote, tip: Commit, other: Commit) -> Commit | None:
    for step in _STEPS:
        if not history.is_shallow(objects.repo):
            break
        found = objects.repo.attempt("merge-base", tip.oid, other.oid).text
        if found and not _may_hide_a_later(objects, found, tip, other):
            break
        remote.fetch([tip.oid, other.oid], step)
    return objects.commit(objects.repo.attempt("merge-base", tip.oid, other.oid).text)


def _may_hide_a_later(objects: Objects, base: str, *tips: Commit) -> bool:
    """Whether the history above a common ancestor is cut anywhere."""
    with open(os.path.join(objects.repo.common_dir, "shallow")) as file:
        cuts = set(file.read().split())
    above = objects.repo.run("rev-list", *(tip.oid for tip in tips), f"^{base}").text.split()
    return any(history.require_commit(objects, oid).parents for oid in cuts.intersection(above))
