"""One agent's lease on one repository: its level, what was served, and what the agent was told."""

import contextlib
from collections.abc import Callable, Iterable

from openlore_gov.analysis.lease import signal
from openlore_gov.analysis.lease.authorship import Authorship
from openlore_gov.analysis.lease.served import Served
from openlore_gov.analysis.lease.tracker import Event, Tracker
from openlore_gov.analysis.live_repository import LiveRepository
from openlore_gov.analysis.work_tree import ShownItem
from openlore_gov.foundation.errors import OpenloreError


class Lease:
    """An error while looking for changes is ignored, as it must not cost the agent its answer."""

    def __init__(
        self, repository: LiveRepository, clock: Callable[[], float], has_hooks: Callable[[], bool]
    ) -> None:
        self.repository = repository
        self._authorship = Authorship(has_hooks)
        self._served = Served(self._authorship)
        self._noted_depth: int | None = None  # The level whose full note has been given.
        self.tracker = Tracker(clock, repository.head, self._is_own_move)

    def renew(self) -> list[Event]:
        self._served, self._noted_depth = Served(self._authorship), None
        return self.tracker.renew()

    def changes(self) -> list[str]:
        """What others have changed of all that was served since the last renewal."""
        with contextlib.suppress(OpenloreError, OSError):
            self._served.compare(self.repository.analysis)
        return self._served.changes

    def accept_writes(self) -> None:
        """Count what has changed since `changes` was last called as the agent's own work."""
        with contextlib.suppress(OpenloreError, OSError):
            self.repository.catch_up()
            self._served.compare(self.repository.analysis, is_own=True)

    def serve(self, shown: Iterable[ShownItem], sources: Iterable[str]) -> list[Event]:
        """Note what an answer showed, and the files that it gave the source of."""
        with contextlib.suppress(OpenloreError, OSError):
            self._served.add(self.repository.analysis, shown)
        # Only now, as reading a file says nothing about who changed it before.
        has_changes = bool(self.changes())
        self._authorship.read.update(sources)
        return self.tracker.degrade("served") if has_changes else []

    def hold(self, shown: Iterable[ShownItem]) -> Served:
        """The items of a long answer as they are now, which is how its later pages show them."""
        held = Served(self._authorship)
        with contextlib.suppress(OpenloreError, OSError):
            held.add(self.repository.analysis, shown)
        return held

    def serve_held(self, held: Served, shown: Iterable[ShownItem]) -> None:
        """Note what a later page showed."""
        self._served.adopt(held, shown)

    def note(self) -> str:
        """Empty while the lease is fresh."""
        if self.tracker.state == "fresh":
            return ""
        untold = self._served.take_untold()
        if self._noted_depth == self.tracker.depth:
            return signal.short_note(self.tracker, untold)
        self._noted_depth = self.tracker.depth
        return signal.full_note(self.tracker, self._served.changes)

    def _is_own_move(self, old: str, new: str) -> bool:
        with contextlib.suppress(OpenloreError, OSError):
            return self._authorship.made_commits(self.repository.analysis, old, new)
        return False
