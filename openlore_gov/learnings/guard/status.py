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
    """The status. Each part that cannot be read adds a problem, and the rest is still given."""
    store, saved = LearningStore(workspace), SavedState(workspace.private_dir)
    problems: list[str] = []

    @contextlib.contextmanager
    def noting_problems() -> Iterator[None]:
        try:
            yield
        except (OpenloreError, OSError) as error:
            problems.append(cause_of(error))

    guard_mode, learning_mode = saved.mode, ""
    rules = active = pending = captures = 0
    with noting_problems():
        guard_mode = ruling.live_mode(store)
    with noting_problems():
        learning_mode = store.policy.learning_mode
    with noting_problems():
        active = len(store.shared.active)
        rules = len({each.id for each in judge.rules(store, [workspace.repo.prefix])})
    with noting_problems():
        proposing.catch_up(store)
        pending = len(store.with_status("pending"))
        captures = sum(n for (n,) in store.outbox.rows("SELECT count(*) FROM captures"))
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
