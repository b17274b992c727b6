"""A folder that a long-running process is asked about, kept up to date."""

import shutil
import time

from openlore_gov.analysis import function_context
from openlore_gov.analysis.watch import Watch
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.workspace import Workspace

_MAX_AGE = 6 * 3600  # A snapshot lies in a temporary folder, which the system may clean out.


class LiveRepository:
    """To be used from one thread."""

    def __init__(self, folder: str, *, watches: bool) -> None:
        self._folder = folder
        try:
            workspace = Workspace(folder)
        except OpenloreError as error:
            raise OpenloreError(f"{folder}: {error}. Name a repository as `directory`") from None
        self._watch = Watch(workspace.repo) if watches else None
        self.analysis, self._opened = WorkTreeAnalysis(workspace), time.time()
        self.is_behind = False

    def catch_up(self) -> None:
        self.is_behind |= bool(self._watch and self._watch.has_news())
        if not (self.is_behind or time.time() - self._opened >= _MAX_AGE):
            return
        earlier = self.analysis
        is_recent = time.time() - self._opened < _MAX_AGE
        if is_recent and snapshots.of_work_tree(earlier.workspace.objects) == earlier.snapshot:
            earlier.refresh()
        else:
            self.analysis, self._opened = WorkTreeAnalysis(Workspace(self._folder)), time.time()
            self.analysis.reusable = earlier.reusable
            _close(earlier)
        self.is_behind = False

    def head(self) -> str:
        return (function_context.head if self._watch else function_context.head_now)(self.analysis)

    def close(self) -> None:
        _close(self.analysis)
        if self._watch:
            self._watch.close()

    def abandon(self) -> None:
        """Remove the temporary files, from any thread, as the process is about to end."""
        shutil.rmtree(self.analysis.workspace.objects.scratch_dir, ignore_errors=True)


def _close(analysis: WorkTreeAnalysis) -> None:
    analysis.close()
    analysis.workspace.close()
