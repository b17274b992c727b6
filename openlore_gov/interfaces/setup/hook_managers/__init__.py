"""The programs that write a repository's hooks, and would erase a gate that they do not know of."""

from openlore_gov.foundation.git.repository import Repository
from openlore_gov.interfaces.setup.hook_files import HookFile
from openlore_gov.interfaces.setup.hook_managers.base import HookManager
from openlore_gov.interfaces.setup.hook_managers.by_hand import Hk, Overcommit
from openlore_gov.interfaces.setup.hook_managers.husky import Husky
from openlore_gov.interfaces.setup.hook_managers.lefthook import Lefthook
from openlore_gov.interfaces.setup.hook_managers.pre_commit import PreCommit, Prek
from openlore_gov.interfaces.setup.hook_managers.simple_git_hooks import SimpleGitHooks

MANAGERS: tuple[type[HookManager], ...] = (
    Lefthook,
    Prek,
    PreCommit,
    SimpleGitHooks,
    Husky,
    Overcommit,
    Hk,
)


def in_use(repo: Repository, hooks: list[HookFile]) -> list[HookManager]:
    """The managers that are configured here, whether or not they have been run, or wrote a hook.

    A manager with several configs, such as one for each package, is listed once for each.
    """
    managers: list[HookManager] = []
    for kind in MANAGERS:
        configs = kind.find_configs(repo, hooks)
        managers += [kind(repo, hooks, config) for config in configs]
        if not configs and any(map(kind.wrote, hooks)):
            managers.append(kind(repo, hooks, None))
    return managers
