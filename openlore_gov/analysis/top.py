"""The first items of a long result, for results whose items are costly to work out."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from msgspec import Struct

S = TypeVar("S")
T = TypeVar("T")


class Top(Struct, Generic[T], frozen=True):
    items: list[T]
    total: int  # How many there are, including those that were left out.


def top(candidates: Sequence[S], limit: int, describe: Callable[[S], T]) -> Top[T]:
    """Describe the first `limit` candidates, and only count the rest."""
    return Top([describe(candidate) for candidate in candidates[:limit]], len(candidates))
