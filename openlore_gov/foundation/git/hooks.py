"""Where git looks for hooks, and running one as git would."""

import os

from msgspec import Struct

from openlore_gov.foundation.git.repository import Output, Repository, installed_version

_CONFIG_HOOKS_SINCE = (2, 54)


class Configured(Struct, frozen=True):
    """What git's config says about one hook."""

    commands: tuple[str, ...] = ()  # Each `hook.<name>.command` that this git will run.
    is_file_disabled: bool = False


def folder(repo: Repository) -> str:
    """Return the folder in which git looks for hooks.

    It follows `core.hooksPath`. All worktrees share it, unless that setting is a relative path.
    """
    return os.path.normpath(repo.path(repo.run("rev-parse", "--git-path", "hooks").text))


def is_shared(repo: Repository) -> bool:
    """Whether other repositories run the same hooks."""
    output = repo.attempt("config", "--show-scope", "--type=path", "core.hooksPath")
    scope, _, path = output.text.partition("\t")
    return scope in ("global", "system") and os.path.isabs(path)


def configured(repo: Repository, name: str) -> Configured:
    has_settings = any(key.startswith("hook.") for key in repo.settings)
    if not has_settings or installed_version() < _CONFIG_HOOKS_SINCE:
        return Configured()
    # Git puts the reason and a tab before the name of a hook that is disabled.
    listed = repo.attempt("hook", "list", "-z", name).fields
    commands = (repo.settings.get(f"hook.{hook}.command") for hook in listed)
    return Configured(
        commands=tuple(command for command in commands if command),
        is_file_disabled=any(hook.endswith("\thook from hookdir") for hook in listed),
    )


def run_program(repo: Repository, command: list[str], env: dict[str, str]) -> Output:
    """Run one program with git's own shell and variables.

    `git hook run` would also run every hook in git's config.
    """
    return repo.attempt("-c", "alias.openlore-run=!true &&", "openlore-run", *command, env=env)


def running_command() -> str | None:
    """An identifier of the git process that this one runs under, if there is one."""
    import psutil

    try:
        process = psutil.Process().parent()
        while process and process.name() not in ("git", "git.exe"):
            process = process.parent()
        return f"{process.pid} {process.create_time()}" if process else None
    except psutil.Error:
        return None
