"""The modes, owners and signers. They are read from HEAD, so an uncommitted edit has no effect."""

from functools import cached_property
from typing import TypeVar, get_args

from openlore_gov.foundation import config, globs
from openlore_gov.foundation.config import Config, GuardMode, LearningMode
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings.records import Content
from openlore_gov.specs import projects, targets
from openlore_gov.specs.targets import ancestors
from openlore_gov.specs.trust import Trust

M = TypeVar("M", bound=str)

# A clone's own choices, in git's config.
GUARD, LEARN, USE_MODEL = "openlore.guard", "openlore.learn", "openlore.learnwithmodel"
GUARD_MODES: tuple[GuardMode, ...] = get_args(GuardMode)
LEARNING_MODES: tuple[LearningMode, ...] = get_args(LearningMode)


class Policy:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._trusts: dict[str, Trust] = {}

    @cached_property
    def head(self) -> Snapshot:
        objects = self.workspace.objects
        return snapshots.of_commit(objects, objects.commit("HEAD"))

    @cached_property
    def root(self) -> str:
        """The project that the user is in."""
        return projects.nearest(self.head, self.workspace.repo.prefix, self.workspace.cache)

    @cached_property
    def settings(self) -> Config:
        """The config of the nearest project that has one."""
        return next(iter(self._configs(self.root)), Config())

    @property
    def guard_mode(self) -> GuardMode:
        return self._clone_mode(GUARD, GUARD_MODES) or self.settings.guard.mode

    @property
    def learning_mode(self) -> LearningMode:
        return self._clone_mode(LEARN, LEARNING_MODES) or self.settings.learnings.mode

    @property
    def uses_model(self) -> bool:
        """Whether a model reads prompts. They are private, so no tracked file can turn this on."""
        return self.workspace.repo.settings.get(USE_MODEL) == "true"

    def owners(self, root: str) -> tuple[str, ...]:
        return next(filter(None, (each.learnings.owners for each in self._configs(root))), ())

    def trust(self, root: str) -> Trust:
        if root not in self._trusts:
            self._trusts[root] = Trust.of(self.workspace, root, self.head)
        return self._trusts[root]

    def _configs(self, root: str) -> list[Config]:
        paths = (targets.place(folder, config.PATH) for folder in (root, *ancestors(root)))
        blobs = filter(None, (self.head.blob(self.head.follow(path)) for path in paths))
        return [config.from_blob(blob, self.workspace.cache) for blob in blobs]

    def _clone_mode(self, key: str, modes: tuple[M, ...]) -> M | None:
        if (value := self.workspace.repo.settings.get(key)) is None:
            return None
        if found := next((mode for mode in modes if mode == value.strip().lower()), None):
            return found
        raise OpenloreError(f"git's setting {key} is {value!r}, not one of {', '.join(modes)}")


def is_owner(identity: str, owners: tuple[str, ...]) -> bool:
    """Compare email addresses, bare or as `Name <address>`. With no owners, anyone is one."""
    return not owners or _address(identity) in map(_address, owners)


def needs_owner(old: Content | None, new: Content | None) -> bool:
    """Whether a change concerns a repository-wide learning or a rule, or widens a scope."""
    if any(each.required or _is_wide(each) for each in (old, new) if each):
        return True
    if not (old and new):
        return False
    is_within = all(any(_holds(outer, path) for outer in old.paths) for path in new.paths)
    return not (is_within and set(new.topics) <= set(old.topics))


def _is_wide(content: Content) -> bool:
    folders = (globs.fixed_folder(each) for each in content.paths)
    return not content.paths or any(each in ("", content.project) for each in folders)


def _holds(outer: str, inner: str) -> bool:
    return outer == inner or globs.matches(outer, inner)


def _address(identity: str) -> str:
    return identity.rpartition("<")[2].strip("> ").casefold()
