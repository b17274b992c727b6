"""Whether a connected host can call us, and whether it has."""

import glob
import os
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import FileError, cause_of
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.setup.wiring import files, hosts, invocation_marks
from openlore_gov.interfaces.setup.wiring.connections import parts_of
from openlore_gov.interfaces.setup.wiring.hosts import Host, user_folder
from openlore_gov.interfaces.setup.wiring.parts import PROGRAM, PROGRAM_SETTING, Site


class Problem(Struct, frozen=True):
    detail: str
    fix: str
    is_fatal: bool = True


class Health(Struct, frozen=True, rename="camel"):
    name: str
    installed: bool
    invoked: bool = False  # A host with hooks has called one. Starting the server is not enough.
    last_invoked: dict[str, str] = {}
    problems: list[Problem] = []

    @property
    def summary(self) -> str:
        times = self.last_invoked
        if self.invoked:
            return f"invoked, last at {max(times.values())} ({', '.join(times)})"
        if not hosts.named([self.name])[0].to_start:
            return "installed"
        if times:  # It has only started the server.
            return "installed, but its hooks were never invoked"
        return "installed, but never invoked"


def survey(workspace: Workspace, site: Site) -> list[Health]:
    wired = hosts.connected(site)
    return [
        _health(workspace, site, host) if host in wired else Health(host.name, installed=False)
        for host in hosts.HOSTS
    ]


def _health(workspace: Workspace, site: Site, host: Host) -> Health:
    times = {
        part: datetime.fromtimestamp(when, UTC).isoformat(timespec="seconds")
        for part, when in invocation_marks.last_times(workspace.private_dir, host.name).items()
    }
    invoked = any(part != "mcp" or not host.has_hooks for part in times)
    return Health(host.name, True, invoked, times, list(_problems(workspace, site, host)))


def _problems(workspace: Workspace, site: Site, host: Host) -> Iterator[Problem]:
    reconnect = f"Run: openlore connect --agent {host.name}"
    try:
        changes = files.additions(site, parts_of(site, [host]))
    except (FileError, OSError) as error:
        yield Problem(cause_of(error), f"Repair the file. {reconnect}")
    else:
        if changes:
            detail = ", ".join(files.shown(site, change.path) for change in changes)
            if site.launcher != PROGRAM:
                detail += f", and {PROGRAM} is not on the PATH"
            yield Problem(f"missing or out of date in {detail}", reconnect, is_fatal=False)
    program = workspace.repo.settings.get(PROGRAM_SETTING, PROGRAM)
    if host.has_hooks and not shutil.which(program):
        yield Problem(f"its hooks run {program}, which was not found", reconnect)
    if switch := _switches().get(host.name):
        key, off, names = switch
        name, value = files.setting(site, names, key.split("."))
        if value is off:
            yield Problem(f"{key} in {name} switches its hooks off", "Remove that setting.")
    if host.name == "opencode":
        for copy in _other_plugins(site):
            yield Problem(f"{copy} is a second copy of the plugin, so all runs twice", "Delete it.")


def _switches() -> dict[str, tuple[str, bool, list[str]]]:
    """The setting that turns a host's hooks off, and its files. The first that has it wins."""
    claude_home = user_folder("CLAUDE_CONFIG_DIR", "~/.claude")
    gemini_home, codex_home = os.path.expanduser("~/.gemini"), user_folder("CODEX_HOME", "~/.codex")
    return {
        "claude-code": (
            "disableAllHooks",
            True,
            [
                ".claude/settings.local.json",
                ".claude/settings.json",
                f"{claude_home}/settings.json",
            ],
        ),
        "gemini-cli": (
            "hooksConfig.enabled",
            False,
            [".gemini/settings.json", f"{gemini_home}/settings.json"],
        ),
        "codex": ("features.hooks", False, [".codex/config.toml", f"{codex_home}/config.toml"]),
    }


def _other_plugins(site: Site) -> Iterator[str]:
    for folder in (f"{user_folder('XDG_CONFIG_HOME', '~/.config')}/opencode", ".opencode"):
        for path in sorted(glob.glob(glob.escape(site.path(folder)) + "/plugin*/*.[jt]s")):
            is_ours = PROGRAM.encode() in documents.read_if_there(path).split(b"\n")[0]
            if is_ours and site.path(path) != site.path(hosts.PLUGIN):
                yield files.shown(site, path)
