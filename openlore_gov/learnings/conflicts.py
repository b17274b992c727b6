"""Finding learnings whose words seem to contradict each other, for a person to settle."""

import functools
import re
from collections.abc import Iterable

from openlore_gov.foundation import globs
from openlore_gov.learnings.keywords import terms_of
from openlore_gov.learnings.records import Content, Learning

_DENIAL = (
    r"\b(?:never|not|no|nor|don'?t|doesn'?t|mustn'?t|shouldn'?t|avoid|stop|without|instead of"
    r"|rather than|over)\b"
)
_BAN = r"\b(?:forbidden|banned|prohibited|not allowed|optional)\b"
_CHOICE = (
    r"\b(?:uses?|using|prefer\w*|indent\w*|named?|with|(?:written|go|goes|lives?|are|be) in)\b"
)


_AMOUNT = (
    r"\b(?:most|least|max\w*|min(?:imum)?|under|over|above|below|limit\w*|than|version|is|to) v?\d"
    r"|\d+[ -]?(?:%|char|col|line|space|sec|ms\b|min|day)"
)


class _Meaning:
    """What a statement asks for and what it rules out."""

    def __init__(self, statement: str) -> None:
        self.wanted: set[int] = set()
        self.denied: set[int] = set()
        text = statement.lower().replace("\u2019", "'")
        for clause in re.split(r"[;:,]|\.\s|\bbut\b", text):
            clause, bans = re.subn(_BAN, "", clause)
            first, *rest = ["", clause] if bans else re.split(_DENIAL, clause)
            self.wanted |= terms_of(first)
            self.denied |= terms_of(" ".join(rest))
        self.all = self.wanted | self.denied
        numbers = re.findall(r"\d+", text) if re.search(_AMOUNT, text) else []
        self.numbers = terms_of(" ".join(numbers))
        self.is_choice = re.search(_CHOICE, text) is not None

    def contradicts(self, other: "_Meaning") -> bool:
        shared = self.all & other.all
        if not (shared and (self.denied or other.denied or self.numbers or self.is_choice)):
            return False
        for one, two in ((self, other), (other, self)):
            opposed = (one.denied - one.wanted) & (two.wanted - two.denied)
            if opposed and 2 * len(opposed) > len(one.denied) and 2 * len(shared) >= len(two.all):
                return True
        ours, theirs = self.wanted - other.all, other.wanted - self.all
        # As in "Use tabs for indentation" and "Use spaces for indentation".
        most = min(2, len(shared))
        differs_in_few_words = 0 < len(ours) <= most and 0 < len(theirs) <= most
        differs_in_number = bool(ours & self.numbers and theirs & other.numbers)
        return differs_in_few_words and (differs_in_number or (self.is_choice and other.is_choice))


_meaning_of = functools.lru_cache(10_000)(_Meaning)


def among(learning: Learning, active: Iterable[Learning]) -> list[Learning]:
    """The active ones that it conflicts with, where nobody has settled that."""
    content = learning.content
    meaning, terms = _meaning_of(content.statement), terms_of(content.statement)
    return [
        other
        for other in active
        if other.id != learning.id
        and 3 * len(terms & other.terms) >= min(len(terms), len(other.terms))
        and other.id not in learning.replaces
        and meaning.contradicts(_meaning_of(other.content.statement))
        and scopes_meet(content, other.content)
        and not (_is_kept_beside(learning, other) or _is_kept_beside(other, learning))
    ]


def _is_kept_beside(learning: Learning, other: Learning) -> bool:
    """A person's choice to keep both holds only for the scopes that they had then."""
    return learning.beside.get(other.id) == (learning.content.scope, other.content.scope)


def unsettled(active: list[Learning]) -> list[Learning]:
    """Return the later learning of each conflict, as when two clones each approved one side."""
    return [each for at, each in enumerate(active) if among(each, active[:at])]


def scopes_meet(one: Content, other: Content) -> bool:
    if not (one.paths or other.paths) and one.limiting_topics and other.limiting_topics:
        return bool(terms_of(" ".join(one.topics)) & terms_of(" ".join(other.topics)))
    return any(
        _may_overlap(a, b) or _may_overlap(b, a) for a in _places(one) for b in _places(other)
    )


def same_scope(one: Content, other: Content) -> bool:
    first, second = (
        (
            {place.removesuffix("/**") for place in _places(each)},
            terms_of(" ".join(each.limiting_topics)),
        )
        for each in (one, other)
    )
    return first == second


def _places(content: Content) -> tuple[str, ...]:
    return content.paths or (content.project or "**",)


def _may_overlap(outer: str, inner: str) -> bool:
    endings = {found[0] for each in (outer, inner) if (found := re.search(r"\.\w+$", each))}
    folder = globs.fixed_folder(outer)
    return len(endings) < 2 and (not folder or globs.matches(folder, globs.fixed_folder(inner)))
