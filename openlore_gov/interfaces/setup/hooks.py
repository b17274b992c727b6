"""Putting the gates into git's hooks, taking them out, and telling whether git runs them."""

import os
import secrets
import shutil
import sys
import sysconfig

from msgspec import Struct

from openlore_gov.foundation.errors import FileError, OpenloreError
from openlore_gov.foundation.git import hooks as git_hooks
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.gates.hooks import PROBE
from openlore_gov.interfaces.setup import hook_calls, hook_files, hook_managers
from openlore_gov.interfaces.setup import hook_scripts as scripts
from openlore_gov.interfaces.setup.hook_files import PYTHON_SETTING, HookFile
from openlore_gov.interfaces.setup.hook_managers import jobs
from openlore_gov.interfaces.setup.hook_managers.base import REMEDY, HookManager
from openlore_gov.interfaces.setup.hook_managers.jobs import Job


class Status(Struct, frozen=True):
    name: str
    path: str
    detail: str
    is_active: bool = False  # Git reaches the gate, and no hook manager will change that.
    is_broken: bool = False  # It is installed, and yet git does not reach the gate.


def install(repo: Repository) -> list[str]:
    """Add the gates to the hooks and to each hook manager. Returns lines that report the rest.

    The hook files get the gate even under a hook manager. They keep it until the manager next
    writes them, and they also work on a branch whose config lacks the registration.
    """
    folder, shared = git_hooks.folder(repo), git_hooks.is_shared(repo)
    done = []
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise OpenloreError(f"git runs no hooks here, because core.hooksPath is {folder}")
    repo.configure(PYTHON_SETTING, sys.executable)
    files = hook_files.in_folder(repo, folder)
    managers = hook_managers.in_use(repo, files)
    if managers:
        folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        program = shutil.which("openlore-gov", path=folders)
        repo.configure(jobs.PROGRAM_SETTING, program and os.path.abspath(program))
    for hook in files:
        own_lines = hook_calls.in_own_lines(repo, hook, managers)
        if any(manager.replaces_block(hook) for manager in managers):
            done += hook.remove_gate()
        elif scripts.has_gate(hook.text) or not jobs.are_complete(own_lines):
            is_generated = any(manager.wrote(hook) for manager in managers)
            done += hook.add_gate(shared=shared, is_generated=is_generated)
    for manager in managers:
        try:
            done += manager.register()
        except FileError as error:
            done.append(f"The gate was not registered with {manager.name}: {error}")
    files = hook_files.in_folder(repo, folder)  # They have just been written.
    for manager in hook_managers.in_use(repo, files):
        if any(map(manager.threat, files)):
            done.append(f"The gate will not survive {manager.name}. See: openlore hooks status")
    return done


def other_interpreter(repo: Repository) -> str | None:
    """The Python that the hooks start, if it is another environment's, as after an upgrade."""
    python = repo.settings.get(PYTHON_SETTING)
    if not (python and os.path.isfile(python)):
        return None
    # Folders are compared, as the interpreters of two environments link to the same file.
    theirs, ours = (os.path.realpath(os.path.dirname(each)) for each in (python, sys.executable))
    return python if theirs != ours else None


def uninstall(repo: Repository) -> list[str]:
    """Take the gates out of the hooks and the managers' configs. Returns a report, as lines."""
    was_on = PYTHON_SETTING in repo.settings
    repo.configure(PYTHON_SETTING, None)
    repo.configure(jobs.PROGRAM_SETTING, None)
    folder, done = git_hooks.folder(repo), []
    # The gate may have been installed before a hook manager set core.hooksPath.
    own_folders = [os.path.join(repo.common_dir, "hooks")]
    if not git_hooks.is_shared(repo):
        own_folders.append(folder)
    elif was_on:
        done.append(f"Switched the gates off here. Other repositories share {folder}.")
    for own_folder in own_folders:
        for hook in hook_files.in_folder(repo, own_folder):
            done += hook.remove_gate()
    for manager in hook_managers.in_use(repo, hook_files.in_folder(repo, folder)):
        try:
            done += manager.unregister()
        except FileError as error:
            done.append(f"The gate may still be registered with {manager.name}: {error}")
    return done


def statuses(repo: Repository) -> list[Status]:
    files, shared = hook_files.in_folder(repo, git_hooks.folder(repo)), git_hooks.is_shared(repo)
    managers = hook_managers.in_use(repo, files)
    return [_status(repo, hook, managers, shared) for hook in files]


def _status(repo: Repository, hook: HookFile, managers: list[HookManager], shared: bool) -> Status:
    in_config = hook_calls.in_git_config(repo, hook)
    if jobs.are_complete(in_config):
        return _active(hook, in_config, "in git's config, which git before 2.54 ignores")
    if git_hooks.configured(repo, hook.name).is_file_disabled:
        return _broken(hook, f"hook.{hook.name}.enabled is false in git's config")
    status = _file_status(repo, hook, hook_calls.in_own_lines(repo, hook, managers), shared)
    for manager in managers:
        if status.is_active:
            break
        try:
            status = _manager_status(repo, hook, manager) or status
        except FileError as error:
            return Status(hook.name, hook.path, f"{status.detail}. {error}")
    for manager in managers:
        if advice := manager.threat(hook):
            if status.is_active:
                detail = f"runs for now, but will not once {manager.name} writes its hooks."
            else:
                detail = status.detail.removesuffix(REMEDY).rstrip(". ") + "."
            return Status(hook.name, status.path, f"{detail} {advice}", is_broken=status.is_broken)
    return status


def _file_status(repo: Repository, hook: HookFile, own_lines: list[Job], shared: bool) -> Status:
    is_off = shared and PYTHON_SETTING not in repo.settings
    has_block = scripts.has_gate(hook.text) and not is_off
    if hook.is_frameworks and scripts.has_gate(hook.entry_text) and not has_block:
        detail = (
            f"its lines are in the hook that prek generates, and prek will erase them. {REMEDY}"
        )
        return Status(hook.name, hook.entry, detail)
    if not has_block and not jobs.working(own_lines):
        state = "not installed"
        if scripts.has_npm_tool_block(hook.text):
            state = "it has the npm tool's lines"
        return Status(hook.name, hook.path, f"{state}. {REMEDY}")
    if hook.is_huskys and not os.path.exists(hook.entry):
        return _broken(hook, "Husky is not set up in this work tree. Run: npx husky")
    if not os.access(hook.entry, os.X_OK):
        return _broken(hook, f"{hook.entry} is not executable")
    if not has_block:
        return _active(hook, own_lines, f"through your own line in {hook.shown}")
    if hook.text != scripts.with_gate(hook.text, hook.name, shared=shared):
        detail = f"its lines in {hook.shown} were edited or moved, or are out of date. {REMEDY}"
        return Status(hook.name, hook.path, detail)
    # The block is first, and ends a probe. The framework would go on to run all of its own hooks.
    if problem := _probe(repo, [hook.path if hook.is_frameworks else hook.entry]):
        return _broken(hook, problem)
    return Status(hook.name, hook.path, f"active in {hook.shown}", is_active=True)


def _manager_status(repo: Repository, hook: HookFile, manager: HookManager) -> Status | None:
    """The status of a hook that a manager runs, or None if it has no job of the gate.

    The manager is never started, as it would run the user's jobs too.
    """
    calls = manager.jobs(hook)
    if not calls or not manager.is_started_by(hook):
        return None
    working = jobs.working(calls)
    if not working:
        return Status(hook.name, hook.entry, f"{calls[0].flaw}. {REMEDY}")
    problem = manager.startup_problem(hook)
    if not problem and working[0].probe:
        problem = _probe(repo, list(working[0].probe))
    if problem:
        return _broken(hook, problem)
    return _active(hook, working, f"through {manager.name}, in {working[0].source}")


def _probe(repo: Repository, command: list[str]) -> str:
    """Why a command does not reach the gate, or an empty string if it does."""
    token = secrets.token_hex(8)
    output = git_hooks.run_program(repo, command, {PROBE: token})
    if token.encode() in output.stdout + output.stderr:
        return ""
    return " ".join(output.error_text.split()) or f"{command[-1]} ends before it"


def _active(hook: HookFile, calls: list[Job], how: str) -> Status:
    detail = f"active {how}"
    if not jobs.are_complete(calls):
        detail += f" (only the {jobs.working(calls)[0].only} gate)"
    return Status(hook.name, hook.entry, detail, is_active=True)


def _broken(hook: HookFile, why: str) -> Status:
    return Status(hook.name, hook.path, f"git does not run the gate: {why}", is_broken=True)
