"""Checking the types of the API's arguments, which for a command is the parser's job."""

import functools
import inspect
from collections.abc import Callable
from typing import ParamSpec, TypeVar, get_type_hints

import msgspec

from openlore_gov.foundation.errors import OpenloreError

P = ParamSpec("P")
T = TypeVar("T")


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """Refuse a keyword argument whose value does not fit its annotation."""
    types = get_type_hints(function)

    @functools.wraps(function)
    def call(*arguments: P.args, **named: P.kwargs) -> T:
        for name in named.keys() & types.keys() - {"directory"}:
            try:
                msgspec.convert(named[name], types[name])
            except msgspec.ValidationError as error:
                wanted = inspect.formatannotation(types[name])
                raise OpenloreError(f"{name} takes {wanted}: {error}") from None
        return function(*arguments, **named)

    return call
