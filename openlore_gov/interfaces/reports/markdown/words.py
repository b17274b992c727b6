"""Users' words as Markdown of a bounded length, and an edit of them word by word."""

import difflib
import re

from openlore_gov.drift.findings import ClauseEdit
from openlore_gov.foundation import cjk
from openlore_gov.interfaces.reports.escaping import code, text

MAX_TEXT = 2000
_WORD = re.compile(r"(?:`[^`]+`|\S)+")  # A code span stays whole.
_PIECE = re.compile(r"`[^`]+`|[!-_a-~]+|.")  # Of a word with CJK letters.
_CONTEXT_WORDS = 12  # On each side of an edit.
_MAX_WORDS = 1500  # Aligning words takes quadratic time.


def cut(words: str, limit: int = MAX_TEXT) -> str:
    return words if len(words) <= limit else f"{words[:limit]}…"


def escaped(words: str) -> str:
    return text(cut(words))


def as_code(words: str) -> str:
    return code(cut(words))


def quoted(words: str) -> str:
    return f"“{escaped(' '.join(words.split()))}”"


def edited(edit: ClauseEdit) -> str:
    """Removed words are struck out, and added ones are underlined and bold."""
    if not edit.before:
        return f"**Added:** {escaped(edit.after)}"
    if not edit.after:
        return f"**Removed:** {_struck(edit.before)}"
    if edit.before == edit.after:
        return f"**Edited where it is redacted:** {escaped(edit.after)}"
    old, new = _words(edit.before), _words(edit.after)
    if max(len(old), len(new)) > _MAX_WORDS:
        return f"“{_struck(edit.before)} {_inserted(edit.after)}”"
    parts = []
    for is_same, before, after in _runs(old, new):
        if is_same:
            parts.append(escaped(_joined(_shortened(after))))
            continue
        if before:
            parts.append(_struck(_joined(before)))
        if after:
            parts.append(_inserted(_joined(after)))
    return f"“{' '.join(parts)}”"


def _words(text: str) -> list[str]:
    """Each with the space before it. A CJK letter is a word of its own, and may have none."""
    found = []
    for word in _WORD.findall(text):
        first, *rest = _PIECE.findall(word) if any(map(cjk.is_word, word)) else [word]
        found += [f" {first}", *rest]
    return found


def _joined(words: list[str]) -> str:
    return "".join(words).lstrip()


def _runs(old: list[str], new: list[str]) -> list[tuple[bool, list[str], list[str]]]:
    """Whether each run is unchanged, and its two sides. A lone word between edits joins them."""
    opcodes = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    runs: list[tuple[bool, list[str], list[str]]] = []
    for at, (tag, old_start, old_end, new_start, new_end) in enumerate(opcodes):
        before, after = old[old_start:old_end], new[new_start:new_end]
        is_same = tag == "equal" and (len(after) > 1 or at in (0, len(opcodes) - 1))
        if runs and not is_same and not runs[-1][0]:
            runs[-1][1].extend(before)
            runs[-1][2].extend(after)
        else:
            runs.append((is_same, before, after))
    return runs


def _shortened(words: list[str]) -> list[str]:
    if len(words) <= 3 * _CONTEXT_WORDS:
        return words
    return [*words[:_CONTEXT_WORDS], " …", *words[-_CONTEXT_WORDS:]]


def _struck(words: str) -> str:
    return f"<del>{escaped(words)}</del>"


def _inserted(words: str) -> str:
    return f"<ins><b>{escaped(words)}</b></ins>"
