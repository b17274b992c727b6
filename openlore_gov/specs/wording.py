"""Whether two versions of a requirement say the same."""

import re
from functools import lru_cache

from openlore_gov.foundation import cjk
from openlore_gov.specs.spelling import is_same_word

_LINE_START = r"(?m)^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?"  # Quotation marks and bullets.
_ADDRESS = r"(?<=\])\([^()\s]*\)"  # Of a hyperlink.
_QUOTED = rf'```[^`]*```|`[^`]+`|"[^"]+"|“[^”]+”|「[^」]+」|『[^』]+』|{_ADDRESS}'
_NUMBER = r"(?<!\w)[-.]?\d+(?:[.,:]\d+)*(?!\w)"
_PUNCTUATION = (
    r"""\-.,;:!?'"`*#|()\[\]\\\u2010-\u2026\u3001\u3002\u3008-\u3011\u30fb！（），：；？"""
)
_TOKEN = rf"{_NUMBER}|[^\W_]+(?:_+[^\W_]+)*|!=|[^\w\s{_PUNCTUATION}]"


def says_the_same(old: str, new: str) -> bool:
    """Layout, punctuation, letter case and spelling do not count, except in what is quoted."""
    if old == new:
        return True
    before, after = _quoted(old), _quoted(new)
    if before - after and after - before:  # With only one of these, quotes just came or went.
        return False
    return _has_same_words(_words(old), _words(new))


def _quoted(text: str) -> set[str]:
    contents = (quoted.strip('`"“”「」『』') for quoted in re.findall(_QUOTED, text))
    return {" ".join(_without_wrapping(content).split()) for content in contents}


def _without_wrapping(quoted: str) -> str:
    """A line may be wrapped on either side of a CJK letter, so spaces there do not count."""
    return (
        re.sub(r"\s*([^\x00-\u2fff])\s*", r"\1", quoted) if cjk.is_possible_in(quoted) else quoted
    )


@lru_cache(maxsize=256)  # A new requirement is compared with each one that has gone.
def _words(text: str) -> list[str]:
    """A word that is typed twice is listed once. Each CJK letter is a word, and always counts."""
    words: list[str] = []
    for word in re.findall(_TOKEN, cjk.spaced(re.sub(f"{_LINE_START}|{_ADDRESS}", "", text))):
        is_repeated = words and word.isalpha() and word.casefold() == words[-1].casefold()
        if not is_repeated or cjk.is_word(word):
            words.append(word)
    return words


def _has_same_words(old: list[str], new: list[str]) -> bool:
    in_old = in_new = 0
    while in_old < len(old) and in_new < len(new):
        if _is_joined(old[in_old : in_old + 2], new[in_new]):
            in_old += 1
        elif _is_joined(new[in_new : in_new + 2], old[in_old]):
            in_new += 1
        elif not is_same_word(old[in_old], new[in_new]):
            return False
        in_old, in_new = in_old + 1, in_new + 1
    return (in_old, in_new) == (len(old), len(new))


def _is_joined(parts: list[str], word: str) -> bool:
    """As `e-mail` is in `email`."""
    return len(parts) == 2 and word.isalpha() and "".join(parts).casefold() == word.casefold()
