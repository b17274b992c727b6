"""`init`: a config that git tracks."""

import json
import os
import posixpath
import re

from msgspec import Struct

from openlore_gov.decisions.importing import import_pending
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift import notes
from openlore_gov.foundation import config, documents
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.setup import detection, hooks
from openlore_gov.interfaces.setup.leftovers import leftovers
from openlore_gov.interfaces.setup.memories import import_memories
from openlore_gov.specs import location, projects, targets
from openlore_gov.specs.adr_sidecars import PROJECT_RULES
from openlore_gov.specs.project import Project

# The rest of the folder stays ignored: the npm tool openlore keeps its index and drafts there.
_TRACKED_FOLDERS = [f"{config.FOLDER}/{name}/" for name in ("links", "acks", "rewrites")]
_TRACKED = [config.PATH, f"{config.FOLDER}/rules.yaml", PROJECT_RULES, *_TRACKED_FOLDERS]
_IGNORED = re.compile(rb"^(\xef\xbb\xbf)?/?\.openlore(?:/\*{0,2})?[ \t]*(?=\r?$)", re.MULTILINE)


class Outcome(Struct, frozen=True):
    config: str
    done: list[str]


def initialise(workspace: Workspace, openspec_path: str | None, *, force: bool) -> Outcome:
    repo = workspace.repo
    root = project_root(workspace)
    path = posixpath.join(root, config.PATH)
    done = [] if force else _take_over_former(repo, root, path)
    tree = snapshots.of_work_tree(workspace.objects)
    usual = _usual_openspec_path(Project(tree, root, workspace.cache, config.Config()))
    done += _write_config(repo, root, openspec_path, usual, force)
    config.from_file(repo.path(path))  # Only a config that can be read is edited.
    done += _sync_on_push(repo, root)
    if hidden := _ignored_paths(repo, root):
        done.append(_stop_ignoring(repo, root, hidden))
    done += detection.name_strays_in_config(workspace)
    return Outcome(
        path, done + import_pending(DecisionStore(workspace)) + import_memories(workspace, root)
    )


def next_steps(workspace: Workspace) -> list[str]:
    found = detection.projects_here(workspace)
    linked = {(each.root, *link.key[:2]) for each in found for link in each.links}
    every = [
        (x.root, spec, name)
        for x in found
        for spec in x.spec_paths
        if not x.is_history(spec)
        for name in x.requirement_names(spec)
    ]
    steps = [
        f"keep your specs where they are. {x.unreachable_notice}"
        for x in found
        if x.unreachable_notice
    ]
    if not any(each.spec_paths or each.unreachable_notice for each in found):
        if hint := notes.spec_hint(found):
            steps.append(hint)
        else:
            folder = found[0].in_openspec("specs")
            steps.append(
                f"write a spec as {folder}/<name>/spec.md. With a model's key, "
                "openlore generate can write them"
            )
    elif missing := sum(each not in linked for each in every):
        steps.append(
            f"for the {counted(missing, 'requirement')} with no link, run: openlore link --review"
        )
    if not all(status.is_active for status in hooks.statuses(workspace.repo)):
        steps.append("run: openlore hooks install")
    if any(leftovers(workspace.repo, project_root(workspace))):
        steps.append("for what the npm tool left that has no effect here, run: openlore doctor")
    return steps


def project_root(workspace: Workspace) -> str:
    """The project that the user is in, also where git ignores its config."""
    repo = workspace.repo
    root = projects.nearest(snapshots.of_work_tree(workspace.objects), repo.prefix, workspace.cache)
    return max([root, *config.folders_on_disk(repo)], key=len)


def _take_over_former(repo: Repository, root: str, path: str) -> list[str]:
    former = posixpath.join(root, config.FORMER_FOLDER, posixpath.basename(path))
    if os.path.exists(repo.path(path)) or not (data := documents.read_if_there(repo.path(former))):
        return []
    _require_no_key(data, former, "it is not copied to where git would track it")
    documents.write_atomically(repo.path(path), data)
    return [f"Copied {former} to {path}"]


def _require_no_key(data: bytes, path: str, outcome: str) -> None:
    if config.parse(documents.decode(data, path), path).embedding.api_key:
        raise OpenloreError(
            f"{path} holds a key (embedding.apiKey), so {outcome}. "
            "Move the key to the EMBED_API_KEY variable, then run this again"
        )


def _usual_openspec_path(project: Project) -> str:
    """Where the specs were found, such as in `docs`. A symbolic link to them stays in use."""
    if project.openspec == project.snapshot.follow(targets.place(project.root, location.NAME)):
        return f"./{location.NAME}"
    path = targets.relative(project.root, project.openspec)
    return f"./{location.NAME}" if path.startswith("../") else f"./{path}"


def _write_config(
    repo: Repository, root: str, openspec_path: str | None, usual: str, force: bool
) -> list[str]:
    path = posixpath.join(root, config.PATH)
    wanted = usual if openspec_path is None else openspec_path.replace("\\", "/")
    placed = targets.relative(root, targets.place(root, wanted))
    if not wanted or os.path.isabs(wanted) or ".." in (wanted.split("/")[0], placed.split("/")[0]):
        raise OpenloreError("--openspec-path must be a folder in the project, relative to its root")
    file, done = repo.path(path), []
    if os.path.exists(file) and not force:
        current = config.from_file(file).openspec_path
        if openspec_path and targets.place(root, current) != targets.place(root, wanted):
            raise OpenloreError(f"{path} sets openspecPath to {current}. Edit it, or add --force")
        return []
    fresh = {"version": "1.0.0", "openspecPath": wanted, "gate": {"failOn": "warning"}}
    if os.path.exists(file):
        backup = documents.back_up(file)
        done.append(f"Kept the old config as {os.path.relpath(backup, repo.root)}")
    documents.write_atomically(file, json.dumps(fresh, indent=2).encode() + b"\n")
    return [*done, f"Wrote {path}"]


def _sync_on_push(repo: Repository, root: str) -> list[str]:
    """Add the one key, unless the user has decided."""
    file = repo.path(posixpath.join(root, config.PATH))
    old = documents.read_if_there(file)
    if "sync" in (fields := json.loads(old)):
        return []
    start = re.search(rb"\{(\s*)", old)
    assert start
    separator = b"," if fields else b""
    entry = b'"sync": { "onPush": true }' + separator + start[1]
    documents.write_atomically(file, old[: start.end()] + entry + old[start.end() :])
    return ["Turned sync.onPush on: the push hook also shares the decision log with the remote"]


def _ignored_paths(repo: Repository, root: str) -> list[str]:
    """The files and folders in `.openlore` that gates read, and that git ignores."""
    paths = (posixpath.join(root, path) for path in _TRACKED)
    return [path for path in paths if repo.is_ignored(f"{path}new" if path[-1] == "/" else path)]


def _stop_ignoring(repo: Repository, root: str, hidden: list[str]) -> str:
    if (path := posixpath.join(root, config.PATH)) in hidden:
        _require_no_key(documents.read_if_there(repo.path(path)), path, "git still ignores it")
    name = posixpath.join(root, ".gitignore")
    old = documents.read_if_there(repo.path(name))
    newline = b"\r\n" if b"\r\n" in old else b"\n"
    rules = [f"{config.FOLDER}/*".encode(), *(f"!{path}".encode() for path in _TRACKED)]
    missing = [rules[0], *(rule for rule in rules[1:] if rule not in old.splitlines())]
    new = _IGNORED.sub(lambda match: (match[1] or b"") + newline.join(missing), old)
    if new != old:
        documents.write_atomically(repo.path(name), new)
    if _ignored_paths(repo, root):  # By a wider pattern, or in another file.
        start = new + newline if new and not new.endswith(b"\n") else new
        contents = (f"!{folder}**".encode() for folder in _TRACKED_FOLDERS)
        rules = [f"!{config.FOLDER}/".encode(), *rules, *contents, b""]
        documents.write_atomically(repo.path(name), start + newline.join(rules))
    if still := _ignored_paths(repo, root):
        raise OpenloreError(
            f"git ignores the folder that holds {still[0]}. See: git check-ignore -v {still[0]}"
        )
    return f"Changed {name}, so that git no longer ignores {', '.join(hidden)}"
