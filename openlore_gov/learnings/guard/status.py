"""The learnings and the guard at a glance, for `status` and `doctor`."""

import contextlib
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.foundation.errors import OpenloreError, cause_of
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings import proposing
from openlore_gov.learnings.guard import judge, ruling
from openlore_gov.learnings.guard.saved_state import SavedState
from openlore_gov.learnings.store import LearningStore


class GuardStatus(Struct, frozen=True, kw_only=True, rename="camel"):
    guard_mode: str
    override_until: str
    rules: int
    learning_mode: str
    active: int
    pending: int
    captures: int
    problems: tuple[str, ...]


def current_status(workspace: Workspace) -> GuardStatus:
    """Whatever is damaged is among the problems, and the rest is still told."""
    store, saved, problems = (
        LearningStore(workspace),
        SavedState(workspace.private_dir),
        list[str](),
    )

    @contextlib.contextmanager
    def noting() -> Iterator[None]:
        try:
            yield
        except (OpenloreError, OSError) as error:
            problems.append(cause_of(error))

    guard_mode, learning_mode, rules, active, pending, captures = saved.mode, "", 0, 0, 0, 0
    with noting():
        guard_mode = ruling.live_mode(store)
    with noting():
        learning_mode = store.policy.learning_mode
    with noting():
        active = len(store.shared.active)
        rules = len({each.id for each in judge.rules(store, [workspace.repo.prefix])})
    with noting():
        proposing.catch_up(store)
        pending = len(store.having("pending"))
        captures = sum(n for (n,) in store.private.rows("SELECT count(*) FROM captures"))
    return GuardStatus(
        guard_mode=guard_mode,
        override_until=saved.override.until if saved.override else "",
        rules=rules,
        learning_mode=learning_mode,
        active=active,
        pending=pending,
        captures=captures,
        problems=tuple(dict.fromkeys(problems)),
    )
