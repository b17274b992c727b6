"""Where git looks for hooks, and running one as git would."""

import os

from openlore_gov.git.repository import Output, Repository


def folder(repo: Repository) -> str:
    """It follows `core.hooksPath`, and is shared by worktrees unless that is relative."""
    return os.path.normpath(repo.path(repo.run("rev-parse", "--git-path", "hooks").text))


def is_shared(repo: Repository) -> bool:
    """Whether other repositories run the same hooks."""
    scope, _, path = repo.attempt(
        "config", "--show-scope", "--type=path", "core.hooksPath"
    ).text.partition("\t")
    return scope in ("global", "system") and os.path.isabs(path)


def run(repo: Repository, name: str, env: dict[str, str]) -> Output:
    return repo.attempt("hook", "run", name, env=env)


def run_script(repo: Repository, path: str, env: dict[str, str]) -> Output:
    """Run a hook that another program calls on git's behalf."""
    return repo.attempt("-c", "alias.openlore-script=!true &&", "openlore-script", path, env=env)
