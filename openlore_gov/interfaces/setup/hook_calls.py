"""The calls of the gate that a user wrote by hand, outside any hook manager."""

from openlore_gov.foundation.git import hooks as git_hooks
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.interfaces.setup import hook_scripts as scripts
from openlore_gov.interfaces.setup.hook_files import HookFile
from openlore_gov.interfaces.setup.hook_managers import jobs
from openlore_gov.interfaces.setup.hook_managers.base import HookManager
from openlore_gov.interfaces.setup.hook_managers.jobs import Job


def in_own_lines(repo: Repository, hook: HookFile, managers: list[HookManager]) -> list[Job]:
    """The calls in the hook's file, apart from our block."""
    text = scripts.without_gate(hook.text)
    is_generated = hook.path == hook.entry and any(manager.wrote(hook) for manager in managers)
    if is_generated or not scripts.is_shell(text):
        return []
    return jobs.in_shell(repo, text, hook.name, hook.shown, stops_on_error=hook.is_huskys)


def in_git_config(repo: Repository, hook: HookFile) -> list[Job]:
    """The calls in `hook.<name>.command` settings."""
    return [
        job
        for command in git_hooks.configured(repo, hook.name).commands
        for job in jobs.in_shell(repo, f'{command} "$@"', hook.name, "git's config")
    ]
