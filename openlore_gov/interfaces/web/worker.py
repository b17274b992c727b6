"""A thread with its own view of the repository, which answers one request at a time."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from openlore_gov.analysis.live_repository import LiveRepository
from openlore_gov.analysis.work_tree import WorkTreeAnalysis


class Worker:
    def __init__(self, folder: str) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._repository = self._thread.submit(LiveRepository, folder, watches=True).result()
        self.private_dir = self._thread.submit(
            lambda: self._repository.analysis.workspace.private_dir
        ).result()

    async def run(self, work: Callable[[WorkTreeAnalysis], str], *, writes: bool = False) -> str:
        return await asyncio.wrap_future(self._thread.submit(self._run, work, writes))

    def abandon(self) -> None:
        self._repository.abandon()

    def _run(self, work: Callable[[WorkTreeAnalysis], str], writes: bool) -> str:
        repository = self._repository
        repository.is_behind |= writes
        repository.catch_up()
        try:
            return work(repository.analysis)
        finally:
            repository.is_behind = writes
            repository.analysis.workspace.cache.close()
