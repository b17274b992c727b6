"""Which decisions belong to a branch."""

from collections.abc import Iterable
from functools import cached_property

from openlore_gov.decisions.records import Decision
from openlore_gov.foundation import globs
from openlore_gov.foundation.git import history
from openlore_gov.foundation.git.objects import Objects
from openlore_gov.foundation.log import event_store
from openlore_gov.specs import targets


class Branch:
    def __init__(
        self, objects: Objects, name: str | None = None, default: str | None = None
    ) -> None:
        """With no name, the one that is checked out. A detached HEAD has the empty name."""
        self._objects = objects
        self._given, self._default = name, default

    @cached_property
    def name(self) -> str:
        return history.working_branch(self._objects.repo) if self._given is None else self._given

    @cached_property
    def clone(self) -> str:
        return event_store.clone_id(self._objects.repo)

    def has(self, decision: Decision) -> bool:
        """Whether a decision was recorded on this branch, or taken onto it.

        A teammate's branch of the same name counts too, unless it is the default branch: every
        clone has one of those, and they hold unrelated work.
        """
        return any(self._is_place(name, clone) for name, clone in decision.places)

    def _is_place(self, name: str, clone: str) -> bool:
        if clone == self.clone:
            return name == self.name or name in self._former_names
        return name == self.name and self._is_shared

    @cached_property
    def _is_shared(self) -> bool:
        default = self._default or history.default_branch(self._objects)
        return bool(self.name) and default not in (self.name, None)

    @cached_property
    def _former_names(self) -> set[str]:
        return history.former_names(self._objects.repo, self.name) if self.name else set()


def touched(decision: Decision, paths: Iterable[str]) -> list[str]:
    """Return the paths that a decision's files, folders and globs cover."""
    patterns = [targets.split(target)[0] for target in decision.content.files]
    return [path for path in paths if any(globs.matches(pattern, path) for pattern in patterns)]
