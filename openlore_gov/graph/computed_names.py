"""Places where a program works out at run time which function or module it uses."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from openlore_gov.code import languages

Kind = Literal["start", "end", "member", "call", "import"]  # A "call" is a member that is called.

# The fixed start or end of a name that is put together.
_START = re.compile(rb"""["'`](\w{2,})(?:["']\s*[+.]\s|[$#]?\{|%s)""")
_END = re.compile(rb"""\}(_\w+)|\+\s*["'](_\w+)""")
_NO_LITERAL = rb"""\s*(?![\s"':]|\w+:)"""
# A member whose whole name is computed, by the cheap test that comes first. A group that matches
# holds the object.
_MEMBERS = {
    b"getattr(": rb"getattr\(\s*([\w.]+|sys\.modules\[\w+\]),\s*(?:[\w.]+\s*[,)(\[])",
    b"globals()": rb"(globals)\(\)(?:\[|\.get\()" + _NO_LITERAL,
    b"](": rb"\b([\w$]+)\[[A-Za-z_][\w.]*\]\(",
    b"send": rb"(?:(\w+)\.)?\b(?:public_send|__send__|send)\(" + _NO_LITERAL,
    b"$": rb"\$?(\w+)(?:->|::)\{?\$\w+\}?\(",
    b"Method": rb"(\w*)\.(?:[gG]et(?:Declared)?Method(?:s\(|\((?!\"))|MethodByName\((?!\"))",
}
_THEN_CALLED = re.compile(rb"[^\n]*?\)\(")
# The suffixes of the only files in which a form means that.
_ONLY_IN = {b"](": r"\.([cm]?[jt]sx?|vue|svelte)$", b"send": r"\.rb$", b"$": r"\.php$"}
# An import of a computed path or of a pattern. The group holds its fixed start.
_PATH_IMPORT = re.compile(
    rb"""(?:import|require)\(\s*(?:/\*.*?\*/\s*)?(?:`([^`$]*)\$|["']([^"']*)["']\s*\+)"""
    rb"""|import\.meta\.glob\w*(?:<[^(]*>)?\(\s*\[?\s*["'`]([^"'`*{]*)"""
    rb"""|require\.context\(\s*["']([^"']*)"""
)
_MODULE_IMPORT = re.compile(
    rb"""(?:import_module|__import__)\(\s*"""
    rb"""(?:f?["'](?:\{__\w+__\})?([\w.]*)(?:\{|%s|["']\s*\+)|(?=[A-Za-z_][\w.]*\s*[,)]))"""
)


class ComputedName(Struct, frozen=True):
    kind: Kind
    # The fixed part of the name, the object of the member, or the start of the imported paths.
    text: str
    file: str
    line: int


def computed_names(path: str, text: bytes) -> list[ComputedName]:
    """The first place of each distinct one in a file."""
    first: dict[tuple[Kind, str], int] = {}
    for kind, fixed, position in _matches(path, text):
        first.setdefault((kind, fixed), position)
    return [
        ComputedName(kind, fixed, path, text.count(b"\n", 0, position) + 1)
        for (kind, fixed), position in first.items()
    ]


def _matches(path: str, text: bytes) -> Iterator[tuple[Kind, str, int]]:
    yield from (("start", _group(match), match.start()) for match in _START.finditer(text))
    yield from (("end", _group(match), match.start()) for match in _END.finditer(text))
    if not languages.graph_dialect_of(path):
        return
    for sign, pattern in _MEMBERS.items():
        if sign in text and re.search(_ONLY_IN.get(sign, ""), path):
            for match in re.finditer(pattern, text):
                is_read = sign == b"getattr(" and not _THEN_CALLED.match(text, match.end() - 1)
                yield "member" if is_read else "call", _group(match), match.start()
    folder = posixpath.dirname(path)
    if path.endswith(".py"):
        for match in _MODULE_IMPORT.finditer(text):
            written = _group(match)
            start = written.lstrip(".").replace(".", "/")
            is_near = not written or written.startswith(".")
            yield "import", posixpath.join(folder, start) if is_near else start, match.start()
    else:
        for match in _PATH_IMPORT.finditer(text):
            written = _group(match)
            if written.startswith("."):
                start = posixpath.normpath(posixpath.join(folder, written))
                yield "import", "" if start == "." else start, match.start()
            elif written:  # It may start with an alias, such as `@/`.
                yield "import", written.partition("/")[2] or written, match.start()


def _group(match: re.Match[bytes]) -> str:
    return next(filter(None, match.groups()), b"").decode(errors="replace")
