"""What a statement or a prompt is about, as search terms."""

import functools
import posixpath
import re

from openlore_gov.foundation import cjk, globs
from openlore_gov.foundation.ranking import terms
from openlore_gov.learnings.records import Content

# Stop words: any rule and any task may have these.
_STOP_WORDS = (
    "add all also always any avoid before after but create does don dont each ever every fix get "
    "go here instead just keep let like make me must my need never new no not now ok one only "
    "other our over please prefer put rather than them these they those thing us use used "
    "want way will work write yes you your code file project repo repository"
)


def terms_of(text: str) -> frozenset[int]:
    """Return a text's terms, without stop words. A word with digits, such as `e2e`, stays whole."""
    text = cjk.separated(text)
    mixed = r"(?<![^\W_])[^\W\d_]*+\d[^\W_]*"
    whole = {terms.of_word(each)[-1] for each in re.findall(mixed, text) if terms.of_word(each)}
    return frozenset(
        whole | terms.stems(re.sub(rf"{mixed}|\b[A-Za-z]\b", " ", text)) - _stop_terms()
    )


@functools.cache
def _stop_terms() -> set[int]:
    return terms.stems(_STOP_WORDS)


@functools.lru_cache(10_000)
def distinctive(name: str) -> frozenset[int]:
    """Return the terms of a folder's name, without generic ones such as `src` and `lib`."""
    return terms_of(name) - _generic_folder_terms()


def names_of(content: Content) -> list[frozenset[int]]:
    """What a person would call each part of a scope: `catalog`, for `web/catalog/components`."""
    names = [*map(terms_of, content.topics)]
    for folder in map(globs.fixed_folder, content.places):
        parts = [posixpath.splitext(each)[0] for each in reversed(folder.split("/"))]
        names.append(next((name for name in map(distinctive, parts) if name), terms_of(parts[0])))
    return [*filter(None, names)]


@functools.cache
def _generic_folder_terms() -> frozenset[int]:
    return terms_of(
        "src source lib app pkg package internal main java kotlin com org module common shared "
        "core util helper component"
    )
