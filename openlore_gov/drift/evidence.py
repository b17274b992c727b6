"""The lines that show a change. They are redacted here, where the lines around them are known."""

import difflib
from collections.abc import Iterable

from openlore_gov.code.fingerprints.symbols import FILE, MODULE
from openlore_gov.code.symbol_names import encloses
from openlore_gov.drift.edits import Unit, Version
from openlore_gov.foundation.redaction import redact_lines

_MAX_ALIGNED_LINES = 2000  # Aligning lines takes quadratic time.

_Lines = list[tuple[int, str]]


def changed_lines(units: Iterable[Unit]) -> tuple[int, tuple[str, ...]]:
    """The first line that changed, and the lines that left and came."""
    first = 0
    diff: list[str] = []
    seen: set[tuple[str, int]] = set()  # Imports share lines.
    for unit in units:
        old, new = _own_lines(unit.old), _own_lines(unit.new)
        # Indentation is shown only where it is all that changed.
        hunks = _hunks(old, new, strip=True) or _hunks(old, new, strip=False)
        shown = {"-": _redacted(old), "+": _redacted(new)} if hunks else {}
        for removed, added, line in hunks:
            first = first or line
            for sign, lines in (("-", removed), ("+", added)):
                diff += [sign + shown[sign][n] for n, _ in lines if (sign, n) not in seen]
                seen.update((sign, number) for number, _ in lines)
        first = first or unit.latest.symbol.spans[0][0]
    return first, tuple(diff)


def texts(versions: Iterable[Version | None]) -> tuple[str, ...]:
    """The lines of these symbols, each once."""
    lines = dict.fromkeys(line for version in versions for line in _own_lines(version))
    return tuple(redact_lines(text for _, text in lines))


def _redacted(lines: _Lines) -> dict[int, str]:
    texts = redact_lines(text for _, text in lines)
    return dict(zip((number for number, _ in lines), texts, strict=True))


def _own_lines(version: Version | None) -> _Lines:
    if version is None:
        return []
    file, name = version.file, version.name
    numbers = {n for first, last in version.symbol.spans for n in range(first, last + 1)}
    for other in file.symbols.values() if name != FILE else ():
        if other.name not in (name, MODULE) and (name == MODULE or encloses(name, other.name)):
            inner = {n for first, last in other.spans for n in range(first, last + 1)}
            numbers -= inner if name == MODULE else inner - {version.symbol.spans[0][0]}
    lines = file.lines
    return [
        (n, lines[n - 1]) for n in sorted(numbers) if 0 < n <= len(lines) and lines[n - 1].strip()
    ]


def _hunks(old: _Lines, new: _Lines, *, strip: bool) -> list[tuple[_Lines, _Lines, int]]:
    a, b = (["".join(text.split()) if strip else text for _, text in side] for side in (old, new))
    shortest = min(len(a), len(b))
    start = next((i for i in range(shortest) if a[i] != b[i]), shortest)
    tail = next((i for i in range(shortest - start) if a[-1 - i] != b[-1 - i]), shortest - start)
    a, b = a[start : len(a) - tail], b[start : len(b) - tail]
    if max(len(a), len(b)) > _MAX_ALIGNED_LINES:
        blocks = [(0, len(a), 0, len(b))]
    else:
        opcodes = difflib.SequenceMatcher(None, a, b).get_opcodes()
        blocks = [(i, j, k, m) for tag, i, j, k, m in opcodes if tag != "equal"]
    return [
        (
            old[start + i : start + j],
            new[start + k : start + m],
            new[min(start + k, len(new) - 1)][0] if new else old[0][0],
        )
        for i, j, k, m in blocks
    ]
