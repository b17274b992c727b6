"""Spreading work over all cores."""

import contextlib
import gc
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from openlore_gov.code.facts.memo import deep_recursion
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.objects import Objects

T = TypeVar("T")

_PATHS_PER_WORKER = 24  # For fewer, starting a worker costs more than it saves.
_MAX_WORKERS = 16
_work: Callable[[str], Any]  # Set in each worker process.


def parallel_map(
    work: Callable[[str], T],
    paths: Sequence[str],
    objects: Objects,
    *,
    least_per_worker: int = _PATHS_PER_WORKER,
) -> Iterator[T]:
    """Results come in order. Neighbouring paths share a worker, as they need the same facts."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(cores or 1, _MAX_WORKERS, len(paths) // least_per_worker)
    with _without_gc(), deep_recursion():
        # Forking hands the facts over for free, but is not safe beside other threads.
        if count < 2 or not hasattr(os, "fork") or threading.active_count() > 1:
            yield from map(work, paths)
            return
        import multiprocessing
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

        context = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(count, context, _start, (work, objects))
        try:
            yield from pool.map(_run, paths, chunksize=min(32, 1 + len(paths) // (8 * count)))
        except BrokenProcessPool:
            raise OpenloreError("a worker was killed, perhaps for lack of memory") from None
        finally:
            pool.shutdown(cancel_futures=True)


@contextlib.contextmanager
def _without_gc() -> Iterator[None]:
    """Nearly all that is made here is kept to the end, so looking for garbage is wasted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _start(work: Callable[[str], Any], objects: Objects) -> None:
    import multiprocessing
    import signal

    global _work
    _work = work
    objects.after_fork()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()


def _run(path: str) -> Any:
    return _work(path)
