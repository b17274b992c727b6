"""The ids by which code, tests and tasks cite requirements, such as `FR-003` and `AC 2`.

Each is reduced to a key, so that `FR-003`, `FR3` and `fr_003` are the same. Ids restart in each
spec, so a key alone may stand for many requirements.
"""

import re
from collections.abc import Iterable, Iterator

# These are compiled at first use: a gate for OpenSpec needs none.
_ID = r"(?<![A-Za-z\d])([A-Z]{2,6}(?:-[A-Z]{1,4})?|n?fr|ac)[-_]?0*(\d{1,4})([a-z]?)(?![A-Za-z\d])"
_NUMBER = r"#?\d{1,3}[A-Za-z]?(?:\.\d+)*(?!\w)"
NUMBERS = rf"{_NUMBER}(?:\s*(?:[-,/&~\u2013、]|and)\s*{_NUMBER})*"
_LIST = (
    r"(?:(?<![A-Za-z\d])(?:(?P<criteria>ACs?)|(?i:requirements?|reqs?\.?))|要件|需求)"
    rf"[-\s:*_|\uff1a]{{0,6}}(?P<numbers>{NUMBERS})"
)
_SPEC_NUMBER = (
    r"(?i)\b(?:spec|feature|story)s?[-\s:#/]{1,3}(\d+(?:[.-]\d+[a-z]?\b)?)|\b(\d{3})-[a-z]{2}"
)
_LONGEST_RANGE = 30


def keys_in(text: str) -> set[str]:
    """The keys of all that looks like a citation. Most callers then look for known ones."""
    keys = {_key(*found) for found in re.findall(_ID, text)}
    for match in re.finditer(_LIST, text.replace("_", " ")):
        keys.update(keys_of_list("AC" if match["criteria"] else "REQ", match["numbers"]))
    return keys


def keys_of_list(series: str, numbers: str) -> Iterator[str]:
    """Of a list such as `1.2, 3-5`. A criterion stands for its requirement."""
    for number, letter in re.findall(r"(?<![\d.])(\d+)([A-Za-z]?)", numbers):
        yield _key(series, number, letter)
    for first, last in re.findall(r"(?<![\d.])(\d+)\s*[-~\u2013]\s*(\d+)(?![\d.])", numbers):
        if int(last) - int(first) <= _LONGEST_RANGE:
            yield from (f"{series}{number}" for number in range(int(first), int(last)))


def keys_of(names: Iterable[str]) -> set[str]:
    """The keys by which a requirement that has this name and these ids is cited."""
    keys: set[str] = set()
    for name in names:
        if re.fullmatch(_NUMBER, name):
            keys.update(keys_of_list("REQ", name))
        elif match := re.match(_ID, name) or re.fullmatch(_LIST, name):
            keys.update(keys_in(match[0]))
    return keys


def is_id(name: str) -> bool:
    return bool(re.fullmatch(_ID, name))


def specs_named(text: str, specs: Iterable[str]) -> set[str]:
    """Those that a text names in full, or by number as in `Spec 046` and `Story 1.2`."""
    numbers = {_spec_number("".join(found)) for found in re.findall(_SPEC_NUMBER, text)}
    return {
        spec
        for spec in specs
        if (_spec_number(spec) or None) in numbers
        or ("-" in spec and spec in text and re.search(rf"(?<![\w-]){re.escape(spec)}\b", text))
    }


def _spec_number(text: str) -> str:
    match = re.match(r"0*(\d+(?:[.-]\d+[a-z]?\b)?)", text)
    return match[1].replace(".", "-") if match else ""


def _key(series: str, number: str, letter: str) -> str:
    return f"{series}{int(number)}{letter}".upper()
