"""Whether an agent or a model has quoted a requirement word for word."""

import re
from collections.abc import Iterable

from openlore_gov.foundation import cjk

_WORD = r"[^\W_]+|[<>!=]=|[<>]"


def words(text: str) -> list[str]:
    """Without layout, emphasis, punctuation and letter case. Each CJK letter is listed alone."""
    return re.findall(_WORD, cjk.spaced(re.sub(r"(?m)^\s*>", "", text)).casefold())


def word_count(found: Iterable[str]) -> float:
    """How many of `words` these are. Two CJK letters count as one word."""
    return sum(0.5 if cjk.is_word(each) else 1 for each in found)


def is_in(quotation: str, text: str) -> bool:
    """Whether the text has the quotation's words in a row. An empty one is in no text."""
    quoted = " ".join(words(quotation))
    return bool(quoted) and f" {quoted} " in f" {' '.join(words(text))} "
