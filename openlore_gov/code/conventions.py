"""How programs in a language are written, as far as the graph's analyses need to know.

Each language that the graph reads fills in a `Conventions` in its `conventions.py`. Nothing here
affects a fingerprint or an edge, and every field has a default.
"""

from collections.abc import Callable

from msgspec import Struct

_NEVER = "(?!)"

# Pieces for the patterns of `EnvRead`.
# An argument that is a quoted name, or a constant that may hold one.
ENV_KEY = r"""\s*(?:["'`](?P<name>[A-Za-z_]\w*)["'`]|(?P<constant>[A-Za-z_][\w.]*))\s*(?=[,)\]])"""
# `||`, `??` or `?:` before a default value.
OR_DEFAULT = (
    r"\s*(?:\|\||\?\?|\?:)=?\s*(?!raise|throw|abort|error\(|process\.env|ENV\b|undef|null|nil)\S"
)
# The same operators before something that stops the program.
OR_THROW = r"\s*(?:\|\||\?\?|\?:)\s*(?:raise|throw|abort|error\()"


class EnvRead(Struct, frozen=True):
    """Regular expressions for one way to read an environment variable."""

    read: str  # It captures `name`, or the `constant` that holds the name.
    default: str = _NEVER  # What follows the read if the variable has a default.
    required: str = _NEVER  # What follows the read if the variable must be set.


class Definition(Struct, frozen=True):
    """What a language is told of a function, to decide whether it is private."""

    name: str
    first_line: str
    is_method: bool
    is_embedded: bool  # It is in the script of a component, whose markup can use it too.


class Conventions(Struct, frozen=True, kw_only=True):
    env_reads: tuple[EnvRead, ...] = ()
    # If every read is a call of one of these, files without such a call need not be searched.
    env_functions: tuple[str, ...] = ()
    # A regular expression for the names of functions that the language itself calls.
    called_implicitly: str = _NEVER
    # Whether other projects cannot use a function. `private` and a leading `_` or `#` always count.
    is_private: Callable[[Definition], bool] | None = None
    # A method may implement an interface that the declaration of its type does not name.
    undeclared_interfaces: bool = False
    folder_is_scope: bool = False  # The files of a folder see each other without imports.
    indented_blocks: bool = False  # Only indentation shows where a block ends.
