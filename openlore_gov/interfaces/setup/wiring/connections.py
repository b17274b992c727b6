"""`connect` and `disconnect`: adding our entries to the hosts' files, and removing them."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.setup.wiring import files, hosts, invocation_marks
from openlore_gov.interfaces.setup.wiring.hosts import Host
from openlore_gov.interfaces.setup.wiring.parts import PROGRAM, PROGRAM_SETTING, Part, Site
from openlore_gov.learnings.guard.status import current_status


class Edit(Struct, frozen=True, omit_defaults=True):
    path: str
    action: Literal["create", "change", "delete"]
    backup: str = ""


class Outcome(Struct, frozen=True, rename="camel"):
    agents: list[str]
    files: list[Edit]
    notes: list[str]
    dry_run: bool


def find_site(workspace: Workspace, *, is_exact: bool = False, **choices: Any) -> Site:
    """The folder to wire, with the user's choices.

    With `is_exact` it is the current folder. Otherwise it is the nearest connected folder at or
    above that one, or else the root.
    """
    root = os.path.realpath(workspace.repo.root)
    folder = os.path.normpath(os.path.join(root, workspace.repo.prefix))
    while not (is_exact or folder == root or hosts.connected(Site(folder))):
        folder = os.path.dirname(folder)
    return Site(folder, PROGRAM if shutil.which(PROGRAM) else _program(), **choices)


def choose(site: Site, names: Sequence[str]) -> list[Host]:
    if not (chosen := hosts.named(names) or hosts.in_use(site)):
        raise OpenloreError(f"no agent's files are in {site.folder}. Name one of {hosts.NAMES}")
    if site.preset and not any(host.to_start for host in chosen):
        raise OpenloreError(f"{chosen[0].name} has no MCP entry, so it takes no preset")
    return chosen


def parts_of(site: Site, chosen: Sequence[Host]) -> list[Part]:
    return [part for host in chosen for part in (*host.parts(site), *host.instructions(site))]


def connect(
    workspace: Workspace, site: Site, chosen: Sequence[Host], *, dry_run: bool = False
) -> Outcome:
    program = _program()
    edits = _apply(workspace, site, files.additions(site, parts_of(site, chosen)), dry_run)
    notes = []
    if edits:
        notes = [note for host in chosen for note in (host.caveat, host.to_start) if note]
    if site.launcher != PROGRAM and any(host.to_start for host in chosen):
        notes.insert(
            0,
            f"{PROGRAM} is not on the PATH, so the MCP entry names {site.launcher}, "
            "which will not work on another machine.",
        )
    if not dry_run:
        workspace.repo.configure(PROGRAM_SETTING, program)
        # This also saves the guard's mode, which decides when a hook cannot run.
        notes += current_status(workspace).problems
    return Outcome([host.name for host in chosen], edits, notes, dry_run)


def write_instructions(workspace: Workspace) -> list[Edit]:
    """Write only the instructions: to AGENTS.md, for Claude Code, and for each host in use."""
    site = find_site(workspace)
    readers = [*hosts.named(["claude-code"]), *hosts.in_use(site)]
    parts = [part for host in readers for part in host.instructions(site)]
    return _apply(workspace, site, files.additions(site, parts), dry_run=False)


def disconnect(
    workspace: Workspace,
    site: Site,
    names: Sequence[str],
    *,
    dry_run: bool = False,
    npm_tools_too: bool = False,
) -> Outcome:
    chosen, wired = hosts.named(names) or hosts.HOSTS, hosts.connected(site)
    staying = [host for host in wired if host not in chosen]
    needed = {site.path(part.path) for part in parts_of(site, staying)}
    parts = [part for part in parts_of(site, chosen) if site.path(part.path) not in needed]
    if not npm_tools_too:
        parts = [part for part in parts if files.holds_ours(site, part)]
    changes = files.removals(site, parts)
    edits = _apply(workspace, site, changes, dry_run)
    if not dry_run:
        for host in chosen:
            invocation_marks.forget(workspace.private_dir, host.name)
        repo = workspace.repo
        is_shared = os.path.isdir(os.path.join(repo.common_dir, "worktrees"))
        if not (staying or is_shared) and os.path.samefile(site.folder, repo.root):
            repo.configure(PROGRAM_SETTING, None)
    notes = []
    if staying:
        readers = ", ".join(host.name for host in staying)
        notes.append(f"The block in AGENTS.md stays, for {readers}.")
    return Outcome([host.name for host in wired if host in chosen], edits, notes, dry_run)


def _apply(
    workspace: Workspace, site: Site, changes: list[files.Change], dry_run: bool
) -> list[Edit]:
    files.check_writable(site, changes)
    edits = []
    exclude_file = os.path.join(workspace.repo.common_dir, "info", "exclude")
    for change in changes:
        action: Literal["create", "change"] = "change" if os.path.exists(change.path) else "create"
        backup = "" if dry_run else files.apply(site, change, exclude_file)
        path, backup = files.shown(site, change.path), files.shown(site, backup)
        edits.append(Edit(path, "delete" if change.content is None else action, backup))
    return edits


def _program() -> str:
    """The script of this installation, whichever name it was started by."""
    folders = [os.path.dirname(sys.argv[0]), sysconfig.get_path("scripts"), *os.get_exec_path()]
    if script := shutil.which(PROGRAM, path=os.pathsep.join(filter(None, folders))):
        return os.path.abspath(script)
    raise OpenloreError(f"the script {PROGRAM} was not found. Install the package with pip")
