"""Printing users' text safely: it cannot move the cursor, start a line or set a colour."""

import re

_UNSAFE = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


def safe(text: str) -> str:
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def styled(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{safe(text)}\x1b[0m" if colour else safe(text)


def diff_line(line: str, colour: bool) -> str:
    return styled(line, {"+": "green", "-": "red"}.get(line[:1], "dim"), colour)
