"""Remembers the resolver's answers, together with what they depend on.

Whatever an answer reads is noted as a token, a short string such as a path. An update resolves a
file again only if one of its tokens has changed.

An answer must not depend on which files were resolved before, or an update would differ from a
cold build. So one that met a cycle is kept only for the present file, and the limit on depth
counts the depth of remembered answers too.
"""

import contextlib
import sys
from collections.abc import Callable, Hashable, Iterator
from typing import Any

MAX_DEPTH = 200
_RECURSION_LIMIT = 20_000  # Enough Python frames for answers that nest `MAX_DEPTH` deep.

Reads = list[Any]  # Tokens, and nested lists with the reads of the other answers that were used.


class TooDeepError(Exception):
    pass


@contextlib.contextmanager
def deep_recursion() -> Iterator[None]:
    """Raise Python's limit on recursion, so that the memo's own limit is met first."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class Memo:
    def __init__(self) -> None:
        self.reads: Reads = []
        # Answers that hold for every file, each with its reads and the depth that it needed.
        self._settled: dict[Hashable, tuple[Any, Reads, int]] = {}
        # Answers that are being computed, or that met a cycle.
        self._provisional: dict[Hashable, Any] = {}
        self._depth = self._deepest = self._cycles = 0

    def get(self, key: Hashable, compute: Callable[..., Any], *arguments: Any) -> Any:
        """The result of `compute(*arguments)`. If that asks for the same key, it gets `()`."""
        if settled := self._settled.get(key):
            value, reads, height = settled
            if reads:
                self.reads.append(reads)
            if self._depth + height > self._deepest:
                self._reach(self._depth + height)
            return value
        if key in self._provisional:
            self._cycles += 1
            return self._provisional[key]
        outer, deepest, cycles, depth = self.reads, self._deepest, self._cycles, self._depth
        self._reach(depth + 1)
        self.reads = reads = []
        self._provisional[key] = ()
        self._depth = depth + 1
        try:
            value = compute(*arguments)
        finally:
            del self._provisional[key]
            if reads:
                outer.append(reads)
            height = self._deepest - depth
            self.reads, self._depth = outer, depth
            if deepest > self._deepest:
                self._deepest = deepest
        if cycles == self._cycles:
            self._settled[key] = value, reads, height
        else:
            self._provisional[key] = value
        return value

    def finish(self) -> set[str]:
        """End a file. The result is every token that its answers depend on."""
        tokens: set[str] = set()
        seen: set[int] = set()
        waiting = [self.reads]
        for reads in waiting:
            for each in reads:
                if each.__class__ is str:
                    tokens.add(each)
                elif id(each) not in seen:
                    seen.add(id(each))
                    waiting.append(each)
        self.reads = []
        self._provisional.clear()
        return tokens

    def _reach(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise TooDeepError
        self._deepest = depth
