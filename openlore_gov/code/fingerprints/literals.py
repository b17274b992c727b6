"""Reads literals by their value, so that their spelling does not count."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from openlore_gov.code.fingerprints.syntax import Group, Part

_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|u\{([0-9a-fA-F]{1,6})\}|(.))",
    re.DOTALL,
)
_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t", "\n": "", "\\": "\\", "'": "'", '"': '"'}
_NUMBER = re.compile(
    r"(?P<radix>0x[0-9a-f]+|0o[0-7]+|0b[01]+)(?P<radix_suffix>(?!p)[a-z][a-z0-9]*)?"
    r"|(?P<whole>\d*)(?P<point>\.\d*)?(?:e(?P<exponent>[+-]?\d{1,9}))?(?P<suffix>[a-z][a-z0-9]*)?"
)
# Stands before an escape that is left undecoded, which a literal backslash must not equal.
_UNDECODED = "\ud800"


def unescape(body: str) -> str:
    """Decode the escapes that C-like languages share. The rest stay distinct as written."""

    def decode(match: re.Match[str]) -> str:
        if match[5] is not None:
            return _CHARACTERS.get(match[5], _UNDECODED + match[5])
        code = int(match[1] or match[2] or match[3] or match[4], 16)
        # Above ASCII, `\xe9` is one byte in some languages and one character in others.
        if code > 0x10FFFF or (match[1] and code > 0x7F):
            return f"{_UNDECODED}{match[0][1]}{code:x}"
        return chr(code)

    return _ESCAPE.sub(decode, body)


def around(
    node: Node, holes: Iterable[Node], opening: int = 0, closing: int = 0
) -> Iterator[str | Node]:
    """A literal's text, alternating with its `holes`, without delimiters of the given lengths."""
    source, position = node.text or b"", opening
    for hole in holes:
        yield source[position : hole.start_byte - node.start_byte].decode(errors="surrogateescape")
        yield hole
        position = hole.end_byte - node.start_byte
    yield source[position : len(source) - closing].decode(errors="surrogateescape")


def string(pieces: Iterable[Part], kind: str = "string") -> Part:
    """A string from its decoded text and interpolations. Adjacent text is joined."""
    parts: list[Part] = []
    for piece in pieces:
        if not isinstance(piece, str):
            parts.append(piece)
        elif parts and isinstance(parts[-1], str):
            parts[-1] += piece
        elif piece:
            parts.append('"' + piece)
    return Group(kind, parts)


def number(spelling: str, *, floats_differ: bool = True) -> str:
    """`0xFF` and `255` agree, as do `1.50` and `15e-1`; `1.0` and `1` only if floats do not differ.

    A leading zero, which is octal in some languages, and any type suffix are kept.
    """
    spelling = spelling.lower().replace("_", "").replace("'", "")
    match = _NUMBER.fullmatch(spelling)
    if not match or len(spelling) > 1000:
        return spelling
    if match["radix"]:
        digits, exponent, is_float = str(int(match["radix"], 0)), 0, False
    else:
        fraction = (match["point"] or ".")[1:]
        digits = match["whole"] + fraction
        exponent = int(match["exponent"] or 0) - len(fraction)
        is_float = bool(match["point"] or match["exponent"])
        if not digits or (not is_float and digits.startswith("0") and digits != "0"):
            return spelling
    significant = digits.strip("0")
    exponent += len(digits) - len(digits.rstrip("0"))
    value = f"{significant}e{exponent}" if significant else "0"
    suffix = match["suffix"] or match["radix_suffix"] or ""
    return f"{value}{'.' if is_float and floats_differ else ''} {suffix}"
