"""What a statement or a prompt is about, as search terms."""

import functools
import posixpath
import re

from openlore_gov.foundation import globs
from openlore_gov.foundation.ranking import terms
from openlore_gov.learnings.records import Content

# Any rule and any task may have these.
_EMPTY = (
    "add all also always any avoid before after but create does don dont each ever every fix get "
    "go here instead just keep let like make me must my need never new no not now ok one only "
    "other our over please prefer put rather than them these they those thing us use used "
    "want way will work write yes you your code file project repo repository"
)


def terms_of(text: str) -> frozenset[int]:
    """`e2e` is one word, and not a letter and a number."""
    mixed = r"(?<![^\W_])[^\W\d_]*+\d[^\W_]*"
    whole = {terms.of_word(each)[-1] for each in re.findall(mixed, text) if terms.of_word(each)}
    return frozenset(whole | terms.stems(re.sub(rf"{mixed}|\b[A-Za-z]\b", " ", text)) - _empty())


@functools.cache
def _empty() -> set[int]:
    return terms.stems(_EMPTY)


@functools.lru_cache(10_000)
def distinctive(name: str) -> frozenset[int]:
    """Of a folder's name, what would tell its part of the code from others."""
    return terms_of(name) - _layout()


def names_of(content: Content) -> list[frozenset[int]]:
    """What a person would call each part of a scope: `catalog`, for `web/catalog/components`."""
    names = [*map(terms_of, content.topics)]
    for folder in map(globs.fixed_folder, content.places):
        parts = [posixpath.splitext(each)[0] for each in reversed(folder.split("/"))]
        names.append(next((x for x in map(distinctive, parts) if x), terms_of(parts[0])))
    return [*filter(None, names)]


@functools.cache
def _layout() -> frozenset[int]:
    return terms_of(
        "src source lib app pkg package internal main java kotlin com org module common shared "
        "core util helper component"
    )
