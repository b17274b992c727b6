"""Deleting the acknowledgements that no verdict can need."""

import os
from collections import Counter
from collections.abc import Iterator

from openlore_gov.drift import last_edits
from openlore_gov.drift.findings import VALUE_KEY
from openlore_gov.drift.judge import open_projects, require_readable
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.objects import Commit
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs import acks, required
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Acknowledgement


def prune(workspace: Workspace, scope: Scope, project: str | None = None) -> list[str]:
    """Delete those whose requirement was rewritten or removed after them, and stage that.

    A range that holds such a change also holds the rewrite, which clears it, and `--all` starts at
    the rewrite. Only what happened before this branch began counts, as the rest may be undone.
    """
    objects = workspace.objects
    tip = objects.commit("HEAD")
    if tip is None:
        return []
    start = history.known_start(objects, tip)
    files: list[str] = []
    for each in open_projects(snapshots.of_commit(objects, start), workspace.cache, scope):
        if project in (None, each.root):
            require_readable(each)
            files += _outdated(each, start)
    present = [file for file in files if os.path.isfile(workspace.repo.path(file))]
    for file in present:
        os.unlink(workspace.repo.path(file))
    if present:
        workspace.repo.stage(present)
    return present


def _outdated(project: Project, tip: Commit) -> list[str]:
    """A file that several requirements share goes once it is outdated for all of them."""
    by_spec: dict[str, list[tuple[str, Acknowledgement]]] = {}
    needed_by = Counter[str]()
    for folder in project.record_folders:
        for blob in project.snapshot.walk(acks.folder(folder, "")):
            if blob.path.endswith(".json"):
                for ack in project.acknowledgements_in(blob):
                    by_spec.setdefault(ack.spec, []).append((blob.path, ack))
                    needed_by[blob.path] += 1
    by_spec.pop(required.ACKS, None)  # An exception to a rule has no requirement.
    for spec, with_files in by_spec.items():
        needed_by.subtract(_outdated_in_spec(project, tip, spec, with_files))
    return [file for file, count in needed_by.items() if not count]


def _outdated_in_spec(
    project: Project, tip: Commit, spec: str, with_files: list[tuple[str, Acknowledgement]]
) -> Iterator[str]:
    present_words = {project.words(spec, x) for x in ("", *project.requirement_names(spec))}
    # One with no words is for a requirement that only a delta had.
    reworded = [(file, x) for file, x in with_files if x.words and x.words not in present_words]
    rewrites = _rewrites(project, tip, spec, {ack.requirement for _, ack in reworded})
    for file, ack in reworded:
        if not project.has(spec, ack.requirement):
            yield file
        elif ack.requirement in rewrites and not _is_for_contradiction(ack):
            rewrite = snapshots.of_commit(project.snapshot.objects, rewrites[ack.requirement])
            if rewrite.oid(file) == project.snapshot.oid(file):
                yield file


def _rewrites(project: Project, tip: Commit, spec: str, names: set[str]) -> dict[str, Commit]:
    """The last edit of each of these requirements that is still there."""
    names = {name for name in names if project.has(spec, name)}
    if not names:
        return {}
    path = project.spec_paths[spec]
    touching = history.commits_touching(project.snapshot.objects, tip, path)
    return last_edits.find(project, touching, path, spec, names)


def _is_for_contradiction(ack: Acknowledgement) -> bool:
    """A rewritten requirement may still state the old value, so a range may still need it."""
    return any(name.startswith(VALUE_KEY) for name in ack.fingerprints)
