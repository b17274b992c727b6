"""Noticing, from a hook that still runs, that a hook manager has erased the gate or is going to.

Every hook calls this, so the managers' configs are read only after a cheap sign of a change.
"""

import os
from collections.abc import Iterator

from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import OpenloreError, cause_of
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.hooks import GATES, Call, Refusal
from openlore_gov.interfaces.setup import hook_files, hook_scripts
from openlore_gov.interfaces.setup.hook_files import PYTHON_SETTING, HookFile

_CACHE_KIND = "intact hook files"
_MANAGER_FILES = (
    "*lefthook*",
    "*simple-git-hooks.*",
    ".husky/*",
    ".overcommit.yml",
    "hk.pkl",
    "hk.local.pkl",
    "package.json",
)
_MANAGER_WORDS = "husky|simple-git-hooks|openlore"
# For each hook, the arguments of `git diff` that show what the event brings.
_DIFFS = {
    "pre-commit": ("--cached",),
    "post-merge": ("ORIG_HEAD", "HEAD"),
    "post-rewrite": ("ORIG_HEAD", "HEAD"),
}


def check(workspace: Workspace, call: Call) -> Iterator[Refusal | str]:
    """Restore a gate that was erased, and stop the commit of a config that would erase it.

    A config that arrives in a merge or a rebase is already committed, so it is only reported.
    """
    repo = workspace.repo
    if PYTHON_SETTING not in repo.settings or call.only == "decisions":
        return
    try:
        yield from _restore(workspace)
        threats = _threats(repo) if _brings_manager_config(repo, call) else []
    except (OpenloreError, OSError) as error:
        yield f"the hooks could not be checked: {cause_of(error)}. See: openlore hooks status"
        return
    if threats and call.hook == "pre-commit":
        yield Refusal((*threats, "Then stage what has changed, and commit again."))
    else:
        yield from threats


def notices(workspace: Workspace) -> list[str]:
    """For an agent's hook, which still runs after a manager has replaced all of git's hooks."""
    repo = workspace.repo
    if PYTHON_SETTING not in repo.settings or _have_gates(_hook_files(repo)):
        return []
    from openlore_gov.interfaces.setup import hook_repair

    if restored := hook_repair.restore(repo):
        return restored
    lost = hook_repair.lost_gates(repo)
    if not lost:
        return []
    return [f"git does not run the gate in {', '.join(lost)}. Run: openlore hooks install"]


def _restore(workspace: Workspace) -> list[str]:
    files = _hook_files(workspace.repo)
    if _have_gates(files):
        return []
    # A manager that runs the gate as its job has files without our block. Those are checked once.
    state = digest(ascii([(hook.entry, hook.entry_text, hook.text) for hook in files]).encode())
    if workspace.cache.load_many(_CACHE_KIND, [state]):
        return []
    from openlore_gov.interfaces.setup import hook_repair

    restored = hook_repair.restore(workspace.repo)
    if not restored:
        workspace.cache.store_many(_CACHE_KIND, {state: b""})
    return restored


def _threats(repo: Repository) -> list[str]:
    from openlore_gov.interfaces.setup import hook_repair

    return hook_repair.threats(repo)


def _hook_files(repo: Repository) -> list[HookFile]:
    chosen = os.path.expanduser(repo.settings.get("core.hookspath", ""))
    folder = repo.path(chosen) if chosen else os.path.join(repo.common_dir, "hooks")
    return hook_files.in_folder(repo, os.path.normpath(folder))


def _have_gates(files: list[HookFile]) -> bool:
    return all(hook_scripts.has_gate(hook.text) for hook in files if hook.name in GATES)


def _brings_manager_config(repo: Repository, call: Call) -> bool:
    if call.hook not in _DIFFS or "amend" in call.arguments:
        return False
    diff = ("diff", "--name-only", "--no-renames", "--diff-filter=d", *_DIFFS[call.hook])

    def changed(*arguments: str) -> list[str]:
        return repo.attempt(*diff, "-z", *arguments, env={"GIT_LITERAL_PATHSPECS": "0"}).fields

    paths = changed("--", *(f":(glob)**/{name}" for name in _MANAGER_FILES))
    if any(os.path.basename(path) != "package.json" for path in paths):
        return True
    # Most edits of a package's file are about something else.
    return bool(paths and changed(f"-G{_MANAGER_WORDS}", "--", *paths))
