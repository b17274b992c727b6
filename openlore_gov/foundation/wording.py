"""Small pieces of English for messages."""

import textwrap

from openlore_gov.foundation import cjk


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 file" or "1,200 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, width: int, placeholder: str = " [...]") -> str:
    """Return a text on one line, cut after a word or a CJK letter if it is too long."""
    line = " ".join(text.split())
    if len(line) > width and any(map(cjk.is_word, line[:width])):
        return line[: width - len(placeholder)].rstrip() + placeholder
    return textwrap.shorten(line, width, placeholder=placeholder)


def first_few(names: list[str], limit: int, rest: str) -> str:
    """The first names and a count of the others, as in "a, b and 3 more places"."""
    more = len(names) - limit
    return ", ".join(names[:limit]) + (f" and {counted(more, rest)}" if more > 0 else "")
