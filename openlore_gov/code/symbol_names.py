"""How symbols are named, for the gate and the graph alike.

A name is qualified with dots in every language: `Class.method`. The gate takes all overloads of a
name for one symbol. The graph gives each its own node, and so numbers the second and later ones:
`Class.method#2`. It also tells C#'s generic types apart by their arity, as in ``List`1``.
"""

import re

_OVERLOAD_NUMBER = re.compile(r"#\d+|`\d+")
# A `#` between two names, but not that of JavaScript's `#private` or Rust's `r#type`.
_MEMBER_MARK = r"(?<=[^.])(?<!\br)#"


def qualify(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope else name


def scope_of(symbol: str) -> str:
    """`Outer.Inner` for `Outer.Inner.method`. Empty for a symbol at the top of its file."""
    return symbol.rpartition(".")[0]


def short_name(symbol: str) -> str:
    """`method` for `Outer.Inner.method`."""
    return symbol.rpartition(".")[2]


def with_overload_number(symbol: str, number: int) -> str:
    """The graph's name for one of the definitions that share a name, counted from 1."""
    return f"{symbol}#{number}" if number > 1 else symbol


def without_overload_number(symbol: str) -> str:
    """The name that all overloads share, which is the one that the gate and links use."""
    if "#" in symbol or "`" in symbol:
        return _OVERLOAD_NUMBER.sub("", symbol)
    return symbol


def without_arity(name: str) -> str:
    """The name of a generic type as it is written: `List` for ``List`1``."""
    return re.sub(r"`\d+", "", name) if "`" in name else name


def encloses(outer: str, inner: str) -> bool:
    """Whether `inner` is `outer`, one of its overloads, or is defined inside one of those."""
    if not inner.startswith(outer):
        return False
    rest = inner[len(outer) :]
    return not rest or rest[0] == "." or (rest[0] == "#" and rest[1:2].isdigit())


def ends_with(symbol: str, ending: str, *, ignore_case: bool = False) -> bool:
    """Whether `ending` is the last whole names of a symbol, whichever overload that is."""
    symbol = without_overload_number(symbol)
    if ignore_case:
        symbol, ending = symbol.casefold(), ending.casefold()
    return f".{symbol}".endswith(f".{ending}")


def from_query(written: str) -> str:
    """A name as people write it: `Class::method()` is `Class.method`. An overload number stays."""
    return written.strip().replace("::", ".").removesuffix("()")


def from_link(written: str) -> str:
    """The same for a link, which never names one overload, so `Class#method` is read too."""
    symbol = from_query(written)
    return re.sub(_MEMBER_MARK, ".", symbol) if "#" in symbol else symbol


def with_path(path: str, symbol: str) -> str:
    """`path::symbol`, which is unique in a repository. With no symbol, the path alone."""
    return f"{path}::{symbol}" if symbol else path
