"""A folder that a long-running process is asked about, kept up to date."""

import gc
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
    """Holds the analysis of the latest files. Use it from one thread only."""

    def __init__(self, folder: str, *, watches: bool) -> None:
        self._folder = folder
        try:
            workspace = Workspace(folder)
        except OpenloreError as error:
            raise OpenloreError(f"{folder}: {error}. Name a repository as `directory`") from None
        self._watch = Watch(workspace.repo) if watches else None
        self.analysis, self._opened = WorkTreeAnalysis(workspace), time.time()
        self.is_behind = False  # Set it to make the next `catch_up` ask git.

    def catch_up(self) -> None:
        """Refresh the analysis if anything may have changed, or replace it if the files have."""
        if self._watch and self._watch.has_news():
            self.is_behind = True
        is_recent = time.time() - self._opened < _MAX_AGE
        if is_recent and not self.is_behind:
            return
        earlier = self.analysis
        if is_recent and snapshots.of_work_tree(earlier.workspace.objects) == earlier.snapshot:
            earlier.refresh()
        else:
            self.analysis, self._opened = WorkTreeAnalysis(Workspace(self._folder)), time.time()
            self.analysis.reusable = earlier.reusable
            _close(earlier)
            del earlier
            gc.collect()  # An analysis is full of cycles, which the program seldom looks for.
        self.is_behind = False

    def head(self) -> str:
        """The commit that is checked out. Only a watch can keep the cached answer current."""
        if self._watch:
            return function_context.head(self.analysis)
        return function_context.read_head(self.analysis)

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
