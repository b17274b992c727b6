"""Where the evidence for a suggested link can be seen in the code."""

import re
from collections.abc import Iterable

from msgspec import Struct

from openlore_gov.foundation.ranking import terms


class Traces(Struct, frozen=True):
    phrases: tuple[str, ...] = ()  # Names and strings that the text and the code both have.
    words: tuple[str, ...] = ()  # The shared words that add most to the score.
    lines: tuple[int, ...] = ()  # Those that cite the requirement.


def with_short_names(symbols: Iterable[str]) -> tuple[str, ...]:
    """Each symbol as it is used and as it is defined: for `Cart.add(x)`, `Cart.add` and `add`."""
    names = (each.partition("(")[0] for each in symbols)
    forms = ((name, re.split("[.:#]", name)[-1]) for name in names)
    return tuple(dict.fromkeys(form for both in forms for form in both if form))


def as_spelled_in(code: str, words: tuple[str, ...]) -> list[list[str]]:
    """For each word, the forms that it has in the code: "errors" may be there as "error"."""
    forms: dict[int, list[str]] = {}
    for part in dict.fromkeys(terms.parts_of(code)):
        forms.setdefault(terms.of_word(part)[-1], []).append(part)
    found = (forms.get(terms.of_word(word)[-1]) for word in words)
    return [each for each in found if each]
