"""The interface that each hook manager implements, and the search for their configs."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable

from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.interfaces.setup.hook_files import HookFile
from openlore_gov.interfaces.setup.hook_managers.jobs import Job, working

REMEDY = "Run: openlore hooks install"
# A package in one of these is a dependency, test data, or the model for other people's projects.
_DATA_FOLDERS = frozenset(
    ("node_modules", "fixtures", "__fixtures__", "testdata", "template", "templates")
)


class HookManager(ABC):
    name: str
    signature: str  # Text that is in each hook file that it generates.

    def __init__(self, repo: Repository, hooks: list[HookFile], config: str | None) -> None:
        self.repo = repo
        self.hooks = hooks
        self.config = config  # Relative to the root.

    @classmethod
    @abstractmethod
    def find_configs(cls, repo: Repository, hooks: list[HookFile]) -> list[str]:
        """The configs from which the manager may write this repository's hooks."""

    @abstractmethod
    def jobs(self, hook: HookFile) -> list[Job]:
        """The calls of the gate that its config has for a hook."""

    @abstractmethod
    def erases(self, hook: HookFile) -> bool:
        """Whether our block is lost when it next writes its hooks."""

    def register(self) -> list[str]:
        """Add the gate to its config. Returns lines that say what was done."""
        return []

    def unregister(self) -> list[str]:
        return []

    def advice(self, hook: HookFile) -> str:
        """What the user should do so that the manager runs the gate for this hook."""
        return REMEDY

    @classmethod
    def wrote(cls, hook: HookFile) -> bool:
        """Whether the manager generated the file that git starts for this hook."""
        return cls.signature in hook.entry_text

    def is_started_by(self, hook: HookFile) -> bool:
        """Whether git hands this hook to it, as things stand in this clone."""
        return self.wrote(hook) and os.access(hook.entry, os.X_OK)

    def startup_problem(self, hook: HookFile) -> str:
        """Why the manager would not start from this hook, or an empty string if it would."""
        return ""

    def replaces_block(self, hook: HookFile) -> bool:
        """Whether the user has chosen to run the gate through the manager alone."""
        return False

    def threat(self, hook: HookFile) -> str:
        """Advice for the user if this manager will erase the gate, or else an empty string."""
        try:
            if self.erases(hook) and not working(self.jobs(hook)):
                return self.advice(hook)
        except FileError as error:
            return f"Mend {error}. {REMEDY}"
        return ""

    def registered(self, *paths: str) -> list[str]:
        """The report of a registration that changed these paths."""
        return [f"Registered the gate with {self.name}. Commit {' and '.join(paths)}."]


def first_file(repo: Repository, paths: Iterable[str]) -> list[str]:
    """A list of the first of these files that exists, or an empty list."""
    return [path for path in paths if os.path.isfile(repo.path(path))][:1]


def tracked_files(repo: Repository, names: list[str]) -> list[str]:
    """The tracked files with these names, except in folders where nobody installs packages."""
    return [path for path in repo.files_named(names) if _DATA_FOLDERS.isdisjoint(path.split("/"))]
