"""Choosing where a requirement's new wording goes: into an open change, or into the spec."""

import os
import re

from msgspec import Struct

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.specs import acks
from openlore_gov.specs.project import Project

_COMMITS_READ = 30


class Destination(Struct, frozen=True):
    change: str  # The folder of a change, which may not exist yet. Empty for the spec itself.
    why: str


def choose(project: Project, spec: str, name: str, named: str = "") -> Destination:
    changes = project.changes_folder(spec)
    if named:
        is_open = named in _open_changes(project, changes)
        if not is_open and (named == "archive" or not re.fullmatch("[a-z][a-z0-9-]{0,99}", named)):
            raise OpenloreError("a change's name has lower-case letters, digits and hyphens")
        return Destination(f"{changes}/{named}", "that change was named")
    in_hand = _in_hand(project, changes)
    for_spec = list(project.deltas(spec))
    # A second delta for one requirement would overwrite the first when both are archived.
    if having := [folder for folder, _, delta in for_spec if name in delta.names]:
        chosen = [folder for folder in having if folder in in_hand] or having
        return Destination(_only(chosen), "that change already has the requirement")
    setting = project.config.specs.edit
    if setting == "directly" and spec in project.spec_paths:
        return Destination("", "the config says so (specs.edit)")
    if in_hand:
        chosen = [folder for folder, *_ in for_spec if folder in in_hand] or in_hand
        return Destination(_only(chosen), "that change is being worked on")
    if setting == "auto" and spec in project.spec_paths and _edits_directly(project, spec):
        return Destination("", "this repository edits its specs directly")
    slug = acks.ascii_slugs(name).rstrip(".") or "requirement"
    folder = f"{changes}/{'update' if project.has(spec, name) else 'add'}-{slug}"
    while project.snapshot.entry(folder):
        folder += "-again"
    return Destination(folder, "no open change is being worked on")


def _only(folders: list[str]) -> str:
    if len(folders) > 1:
        names = ", ".join(folder.rpartition("/")[2] for folder in folders)
        raise OpenloreError(f"it could go into several changes. Name one (--change): {names}")
    return folders[0]


def _open_changes(project: Project, changes: str) -> list[str]:
    names = project.snapshot.folder(changes)
    return [x for x in names if x != "archive" and project.snapshot.folder(f"{changes}/{x}")]


def _in_hand(project: Project, changes: str) -> list[str]:
    """The open changes with uncommitted edits, or else those that this branch has edited."""
    head, objects = project.snapshot, project.snapshot.objects
    folders = [f"{changes}/{name}" for name in _open_changes(project, changes)]
    tip = objects.commit("HEAD")
    for commit in (tip, tip and history.known_start(objects, tip)):
        base = snapshots.of_commit(objects, commit)
        if edited := [folder for folder in folders if base.oid(folder) != head.oid(folder)]:
            return edited
    return []


def _edits_directly(project: Project, spec: str) -> bool:
    """Whether more of the recent commits edit a spec by itself than add to a change."""
    objects = project.snapshot.objects
    specs, changes = project.specs_folder(spec), project.changes_folder(spec)
    commits = history.recent_paths(objects, [specs, changes], _COMMITS_READ, "AM")
    in_changes = sum(any(path.startswith(f"{changes}/") for path in paths) for paths in commits)
    if not in_changes:  # `openspec init` makes the folder, which git does not track while empty.
        is_set_up = os.path.isdir(objects.repo.path(changes))
        return not is_set_up or bool(history.recent_paths(objects, [specs], 1, "M"))
    return len(commits) - in_changes > 2 * in_changes
