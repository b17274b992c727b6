"""From text to search terms. A term is the hash of a stem."""

import functools
import math
import re
import zlib
from collections import Counter
from itertools import pairwise

import snowballstemmer

from openlore_gov.foundation.errors import OpenloreError

Query = dict[int, float]

_WORD = re.compile(r"\w+")
# Scripts that have no spaces count by the character.
_PART = re.compile(r"[\u3040-\u9fff]|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z_\d]+|\d+")
_FILLERS = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be by can do does for from has have how i if in into is it its of on "
        "or should so that the their then there this to was we what when where which while with",
    )
)
# What a task says of the work, as opposed to its subject.
_CHORES = frozenset(
    re.findall(
        r"\w+",
        "add allow avoid better bug change chore correctly ensure feat fix handle implement "
        "improve instead make more new not only perf properly refactor remove simplify support "
        "update use",
    )
)
_KEYWORDS = frozenset(("shall", "must", "may", "not", "given", "scenario", "requirement", "system"))
_FAINT, _PAIR, _TITLE = 0.3, 0.5, 4


def counted(text: str) -> Counter[int]:
    found: Counter[int] = Counter()
    for word, count in Counter(_WORD.findall(text)).items():
        for term in of_word(word):
            found[term] += count
    return found


@functools.lru_cache(200_000)
def of_word(word: str) -> tuple[int, ...]:
    """Its parts, and neighbours joined: `lock_out` is found by "lock" and by "lockout"."""
    parts = [part.lower() for part in _PART.findall(word)]
    joined = [a + b for a, b in pairwise(parts)] + ["".join(parts)] * (len(parts) > 2)
    return tuple(map(_term, parts + joined))


def stems(text: str) -> set[int]:
    """Of the parts that mean something."""
    return {_term(x) for part in _PART.findall(text) if (x := part.lower()) not in _FILLERS}


def spellings(text: str) -> dict[int, str]:
    return {_term(x): x for part in reversed(_PART.findall(text)) if len(x := part.lower()) > 2}


def identifiers(text: str) -> list[str]:
    """The words that are written as code is, or the only word."""
    words = re.findall(r"\w+(?:\.\w+)*", text)
    return [x for x in words if len(words) == 1 or re.search(r"[_.]|[a-z][A-Z]", x)]


def query(text: str) -> Query:
    words = _WORD.findall(text)
    parts = [part.lower() for word in words for part in _PART.findall(word)]
    if not parts:
        raise OpenloreError(f"{text!r} has no words to search for")
    weights = {_term(a + b): _PAIR for a, b in pairwise(parts)}
    weights |= {of_word(word)[-1]: 1.0 for word in words if len(of_word(word)) > 1}

    for part in [each for each in parts if each not in _FILLERS] or parts:
        weights[_term(part)] = _FAINT if _term(part) in _chores() else 1.0
    return weights


def passage_query(text: str, title: str) -> Query:
    """For a whole requirement or spec, in which a word that is repeated counts for more."""
    counts = counted(text)
    for term, count in counted(title).items():
        counts[term] += _TITLE * count
    return {term: 1 + math.log(n) for term, n in counts.items() if term not in _boilerplate()}


@functools.cache
def _boilerplate() -> frozenset[int]:
    return frozenset(map(_term, _FILLERS | _KEYWORDS))


@functools.lru_cache(200_000)
def _term(part: str) -> int:
    stemmer = snowballstemmer.stemmer("english")  # It has state, which threads must not share.
    return zlib.crc32(stemmer.stemWord(part).encode(errors="replace"))


@functools.cache
def _chores() -> frozenset[int]:
    return frozenset(map(_term, _CHORES))
