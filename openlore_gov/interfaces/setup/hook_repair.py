"""Finding the gates that a hook manager has erased or will erase, and putting them back."""

import contextlib
import os

from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git import hooks as git_hooks
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.gates.hooks import GATES
from openlore_gov.interfaces.setup import hook_calls, hook_files, hook_managers
from openlore_gov.interfaces.setup import hook_scripts as scripts
from openlore_gov.interfaces.setup.hook_files import HookFile
from openlore_gov.interfaces.setup.hook_managers import jobs
from openlore_gov.interfaces.setup.hook_managers.base import REMEDY, HookManager


def restore(repo: Repository) -> list[str]:
    """Put the gate back into the hook files that a manager has erased it from, and say so.

    The managers' configs are the team's files, so only `install` edits those.
    """
    files = hook_files.in_folder(repo, git_hooks.folder(repo))
    managers = hook_managers.in_use(repo, files)
    restored: dict[str, list[str]] = {}
    for hook in files:
        manager = _eraser(hook, managers)
        if manager and not _calls_gate(repo, hook, managers):
            hook.add_gate(shared=git_hooks.is_shared(repo), is_generated=manager.wrote(hook))
            restored.setdefault(manager.name, []).append(hook.name)
    return [
        f"{name} erased the gate from {', '.join(names)}, and it has been put back. {REMEDY}"
        for name, names in restored.items()
    ]


def lost_gates(repo: Repository) -> list[str]:
    """The hooks that should stop drift and have no call of the gate. Nothing is run to find out."""
    files = hook_files.in_folder(repo, git_hooks.folder(repo))
    managers = hook_managers.in_use(repo, files)
    gates = [hook for hook in files if hook.name in GATES]
    return [hook.name for hook in gates if not _calls_gate(repo, hook, managers)]


def threats(repo: Repository) -> list[str]:
    """A line for each manager that will erase a gate when it next writes its hooks."""
    files = hook_files.in_folder(repo, git_hooks.folder(repo))
    lines = []
    for manager in hook_managers.in_use(repo, files):
        advice = [manager.threat(hook) for hook in files if hook.name in GATES]
        if any(advice):
            source = f" ({manager.config})" if manager.config else ""
            remedy = next(each for each in advice if each)
            lines.append(f"the gate will not survive {manager.name}{source}. {remedy}")
    return lines


def _calls_gate(repo: Repository, hook: HookFile, managers: list[HookManager]) -> bool:
    """Whether the hook's file, git's config or a manager that git starts has a working call."""
    if scripts.has_gate(hook.text):
        return True
    calls = hook_calls.in_own_lines(repo, hook, managers) + hook_calls.in_git_config(repo, hook)
    for manager in managers:
        with contextlib.suppress(FileError):  # A config that cannot be read runs no job.
            if manager.is_started_by(hook):
                calls += manager.jobs(hook)
    return bool(jobs.working(calls))


def _eraser(hook: HookFile, managers: list[HookManager]) -> HookManager | None:
    """The manager that has replaced or deleted a hook's file."""
    for manager in managers:
        if manager.wrote(hook):
            return manager
        has_been_run = any(map(manager.wrote, manager.hooks))
        with contextlib.suppress(FileError):
            if has_been_run and not os.path.lexists(hook.entry) and manager.erases(hook):
                return manager
    return None
