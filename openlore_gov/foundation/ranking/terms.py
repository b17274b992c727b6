"""From text to search terms. A term is the hash of a stem, or of two CJK letters."""

import functools
import math
import re
import threading
import zlib
from collections import Counter
from collections.abc import Container, Iterable
from itertools import pairwise
from typing import Any

import snowballstemmer

from openlore_gov.foundation import cjk
from openlore_gov.foundation.errors import OpenloreError

Query = dict[int, float]

_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"\w+(?:-\w+)*")
_MIXER = 0x9E3779B1  # Makes one term of two, in which their order counts.
# One part of a word in camelCase or snake_case.
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z_\d]+|\d+")
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be by can do does for from has have how i if in into is it its of on "
        "or should so that the their then there this to was we what when where which while with",
    )
)
# Words that say what kind of work a task is, and not what it is about.
_TASK_WORDS = frozenset(
    re.findall(
        r"\w+",
        "add allow avoid better bug change chore correctly ensure feat fix handle implement "
        "improve instead make more new not only perf properly refactor remove simplify support "
        "update use",
    )
)
_SPEC_KEYWORDS = frozenset(
    ("shall", "must", "may", "not", "given", "scenario", "requirement", "system")
) | frozenset(
    re.findall(r"\w+", "系统 系統 必须 必須 应当 應當 应该 應該 不得 需求 要件 场景 場景")
)
# Code is full of these and specs are not, so each would look like a rare and telling word.
_CODE_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        "const let var def fn func function self this return else elif new async await import "
        "export class public private static void mut pub impl try catch except raise throw "
        "true false True False None null nil undefined int str string String bool boolean dict Vec "
        "console log print println len length isinstance typeof unwrap Ok Err err Some",
    )
)
_TASK_WORD_WEIGHT = 0.3
_PAIR_WEIGHT = 0.5  # For two adjacent words of a query, joined into one.
_TITLE_WEIGHT = 4


def term_counts(text: str) -> Counter[int]:
    """Return how often each term occurs in a text."""
    counts: Counter[int] = Counter()
    for word, count in Counter(_WORD.findall(cjk.separated(text))).items():
        for term in of_word(word):
            counts[term] += count
    return counts


def of_cjk(text: str) -> set[int]:
    """Return those of a text's terms that come from Chinese, Japanese or Korean words."""
    words = _WORD.findall(cjk.separated(text)) if cjk.is_possible_in(text) else []
    return {term for word in words if cjk.is_word(word) for term in of_word(word)}


@functools.lru_cache(200_000)
def of_word(word: str) -> tuple[int, ...]:
    """Return the terms of a word: its parts, each adjacent pair joined, and all parts joined.

    So `lock_out` is found both by "lock" and by "lockout". A run of CJK letters has no marked
    parts, so its terms are its letters and its bigrams.
    """
    parts = parts_of(word)
    if cjk.is_word(word):
        return tuple(map(_term, [*word, *parts] if len(word) > 1 else parts))
    joined = [first + second for first, second in pairwise(parts)]
    if len(parts) > 2:
        joined.append("".join(parts))
    return tuple(map(_term, parts + joined))


def with_phrases(lines: Iterable[str], ignored: Container[str] = ()) -> Counter[int]:
    """Count the terms by which code is compared with requirements.

    Those are the parts of words, each compound such as `x-api-key` as a whole, and each pair of
    neighbouring parts in a line.
    """
    found: list[int] = []
    for line in lines:
        in_line: list[int] = []
        for word in _COMPOUND.findall(cjk.separated(line)):
            if word in ignored:
                continue
            parts, whole = _of_compound(word)
            in_line += parts
            found += whole
        found += in_line
        found += [(first * _MIXER + second) & 0xFFFFFFFF for first, second in pairwise(in_line)]
    return Counter(found)


def of_code(lines: Iterable[str]) -> Counter[int]:
    """As `with_phrases`, without the keywords of programming languages."""
    return with_phrases(lines, _CODE_KEYWORDS)


def without_phrases(text: str) -> frozenset[int]:
    """The terms of `with_phrases` without the pairs, which is much quicker for a long text."""
    found: set[int] = set()
    for word in set(_COMPOUND.findall(cjk.separated(text))):
        found.update(*_of_compound(word))
    return frozenset(found)


@functools.lru_cache(200_000)
def _of_compound(word: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The terms of its meaningful parts, and the term of the whole if it has several parts."""
    parts = parts_of(word)
    meaningful = (part for part in parts if not _is_stop_word(part) and part not in _SPEC_KEYWORDS)
    if len(parts) < 2 or cjk.is_word(word):
        return tuple(map(_term, meaningful)), ()
    whole = zlib.crc32(f"={''.join(parts)}".encode(errors="replace"))
    return tuple(map(_term, meaningful)), (whole,)


def verbatim(text: str) -> int:
    """Return one term for a text as it stands, with no splitting or stemming."""
    return zlib.crc32(text.encode(errors="replace"))


def parts_of(text: str) -> list[str]:
    """Return the parts of a text's words, in lower case: `maxAge` has "max" and "age"."""
    if text.isascii():
        return [part.lower() for part in _PART.findall(text)]
    return [part for word in _WORD.findall(cjk.separated(text)) for part in _parts_of_word(word)]


def _parts_of_word(word: str) -> list[str]:
    if cjk.is_word(word):
        return cjk.bigrams(word)
    # The pattern knows only ASCII's letter case, so it reads a stand-in for each other letter.
    shape = "".join(
        x if x.isascii() or x.isdecimal() else "A" if x.isupper() else "a" for x in word
    )
    return [word[part.start() : part.end()].lower() for part in _PART.finditer(shape)]


def _is_stop_word(part: str) -> bool:
    return part in _STOP_WORDS or cjk.is_hiragana(part)


def stems(text: str) -> set[int]:
    """Return the terms of the word parts in a text, without stop words."""
    return {_term(part) for part in parts_of(text) if not _is_stop_word(part)}


def spellings(text: str) -> dict[int, str]:
    """Map each term to its first spelling in a text. Parts too short to tell are left out."""
    parts = parts_of(text)
    telling = (x for x in reversed(parts) if len(x) > 2 or (len(x) == 2 and cjk.is_word(x)))
    return {_term(part): part for part in telling}


def identifiers(text: str) -> list[str]:
    """Return the words that look like identifiers. A text of one word always counts as one."""
    found: list[str] = []
    for version in dict.fromkeys([text, cjk.blanked(text)]):
        words = re.findall(r"\w+(?:\.\w+)*", version)
        found += (x for x in words if len(words) == 1 or re.search(r"[_.]|[a-z][A-Z]", x))
    return found if text.isascii() else list(dict.fromkeys(found))


def query(text: str) -> Query:
    """Return the weight of each term in a short query, such as the description of a task."""
    words = [word for word in _WORD.findall(cjk.separated(text)) if not cjk.is_word(word)]
    parts = parts_of(text)
    if not parts:
        raise OpenloreError(f"{text!r} has no words to search for")
    weights = {_term(a + b): _PAIR_WEIGHT for a, b in pairwise(parts)}
    weights |= {of_word(word)[-1]: 1.0 for word in words if len(of_word(word)) > 1}

    meaningful = [part for part in parts if not _is_stop_word(part)]
    for part in meaningful or parts:
        weights[_term(part)] = _TASK_WORD_WEIGHT if _term(part) in _task_terms() else 1.0
    return weights


def passage_query(text: str, title: str) -> Query:
    """Return a query for a whole requirement or spec. A repeated word weighs more."""
    counts = _passage_counts(text)
    for term, count in _passage_counts(title).items():
        counts[term] += _TITLE_WEIGHT * count
    return {term: 1 + math.log(n) for term, n in counts.items() if term not in _boilerplate()}


def _passage_counts(text: str) -> Counter[int]:
    """As `term_counts`, without single letters of CJK words, which match too much."""
    if not cjk.is_possible_in(text):
        return term_counts(text)
    counts = term_counts(cjk.blanked(cjk.normalized(text)))
    counts.update(_term(x) for x in parts_of(text) if cjk.is_word(x) and not _is_stop_word(x))
    return counts


@functools.cache
def _boilerplate() -> frozenset[int]:
    return frozenset(map(_term, _STOP_WORDS | _SPEC_KEYWORDS))


@functools.lru_cache(200_000)
def _term(part: str) -> int:
    stemmer = _stemmer(threading.get_ident())
    return zlib.crc32(stemmer.stemWord(part).encode(errors="replace"))


@functools.lru_cache(64)
def _stemmer(thread: int) -> Any:
    """It has state, which threads must not share."""
    return snowballstemmer.stemmer("english")


@functools.cache
def _task_terms() -> frozenset[int]:
    return frozenset(map(_term, _TASK_WORDS))
