"""Listing learnings and setting the mode, for every interface. Reviews are in `review`."""

from openlore_gov.foundation.actors import require_person
from openlore_gov.foundation.config import LearningMode
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings import policy, proposing
from openlore_gov.learnings.records import STATUSES, Learning, Status
from openlore_gov.learnings.store import LearningStore


def open_store(workspace: Workspace) -> LearningStore:
    """Return the store, once the captured prompts that were waiting have become proposals."""
    store = LearningStore(workspace)
    proposing.catch_up(store)
    return store


def list_learnings(store: LearningStore, status: Status | None = None) -> list[Learning]:
    """Return the proposals first, then the active learnings, then the rest."""
    wanted = (status,) if status else STATUSES
    return [learning for name in wanted for learning in store.with_status(name)]


def set_mode(workspace: Workspace, mode: LearningMode | None) -> LearningMode:
    """Set this clone's mode, and return the one in force. With None, it follows the config."""
    require_person("changing the mode of learning")
    workspace.repo.configure(policy.LEARN, mode)
    return policy.Policy(workspace).learning_mode


def set_uses_model(workspace: Workspace, uses_model: bool) -> None:
    """Choose whether a model reads each prompt in this clone."""
    require_person("changing the mode of learning")
    workspace.repo.configure(policy.USE_MODEL, "true" if uses_model else None)
