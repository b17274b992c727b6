"""A thread with its own view of the repository, on which questions take their turns."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from openlore_gov.analysis.live_repository import LiveRepository
from openlore_gov.analysis.work_tree import WorkTreeAnalysis


class Worker:
    def __init__(self, folder: str) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._place = self._thread.submit(LiveRepository, folder, watches=True).result()

    async def run(self, work: Callable[[WorkTreeAnalysis], str], *, writes: bool = False) -> str:
        return await asyncio.wrap_future(self._thread.submit(self._run, work, writes))

    def abandon(self) -> None:
        self._place.abandon()

    def _run(self, work: Callable[[WorkTreeAnalysis], str], writes: bool) -> str:
        place = self._place
        place.is_behind |= writes
        place.catch_up()
        try:
            return work(place.analysis)
        finally:
            place.is_behind = writes
            place.analysis.workspace.cache.close()
