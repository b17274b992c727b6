"""How code can have a name without spelling it out as a requirement does."""

import re
from collections.abc import Iterator

from openlore_gov.specs.stated_names import Name

Parts = tuple[str, ...]  # Phrases for `code.phrase_search`. Code that has them all has the name.

_MAX_WORDS_IN_A_PLACEHOLDER = 3
_MIN_FIXED_TEXT = 4
_COMMAND_LINE = r"[a-z][a-z-]*( [a-z][a-z-]*){1,3}"  # Its words are registered one by one.


def ways_to_build(name: Name) -> list[Parts]:
    ways = list(_from_template(name))
    if name.kind in ("flag", "identifier"):
        ways += [(spelling,) for spelling in _respellings(name.text)]
    if name.kind == "flag" and name.text.startswith("--no-"):
        ways.append(("--" + name.text.removeprefix("--no-"),))
    if name.kind == "identifier":
        ways += _under_prefix(name.text)
        ways += _nested(name.text)
    if name.kind != "message" and ":" in name.text:  # A name in a namespace: `orders:read`.
        namespace, _, item = name.text.rpartition(":")
        ways.append((f"{namespace}:", f'"{item}"'))
    if name.kind == "message" and re.fullmatch(_COMMAND_LINE, name.text):
        ways.append(tuple(f'"{subcommand}' for subcommand in name.text.split()[1:]))
    if name.kind in ("route", "file") and "/" in name.text:
        ways += _joined_path(name.text)
    return ways


def _respellings(text: str) -> list[str]:
    """Libraries derive `--dry-run` and the JSON key `dryRun` from a field `dry_run`."""
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z0-9]+", text)
    if len(words) < 2:
        return []
    return ["_".join(words), "".join(words)]


def _under_prefix(text: str) -> Iterator[Parts]:
    """A settings library reads `SHOP_MAX_ITEMS` for the prefix `SHOP_` and a field `max_items`."""
    for cut in re.finditer("_", text):
        yield f'"{text[: cut.end()]}"', text[cut.end() :]


def _nested(text: str) -> Iterator[Parts]:
    """`retry.maxDelay` is a key inside another, or a member of a class."""
    parts = tuple(part for part in text.split(".") if part)
    if len(parts) > 1:
        yield parts


def _joined_path(text: str) -> Iterator[Parts]:
    """A route under a router's prefix, or a path that is joined from its folders."""
    for cut in re.finditer(r"(?<=.)/", text):
        prefix, rest = text[: cut.start()], text[cut.end() :]
        yield f'{prefix}"', f'"/{rest}'
        yield f'{prefix}"', f'"{rest}'
        yield f'{prefix}/"', f'"{rest}'
    yield tuple(f'"{part}"' for part in text.split("/") if part and "*" not in part)


def _from_template(name: Name) -> Iterator[Parts]:
    """A string with a placeholder for a few words, such as `f"Cannot {verb} an empty cart"`."""
    text = name.text.removeprefix("/")
    words = list(re.finditer(r"[^\W_]+", text))
    for position, first in enumerate(words):
        if name.kind == "message" and first[0].endswith("s"):  # As in f"week{plural} left".
            after = text[first.end() :]
            yield f"{text[: first.end() - 1]}{{", f"}}{after}" if after else '}"'
        for last in words[position : position + _MAX_WORDS_IN_A_PLACEHOLDER]:
            before, after = text[: first.start()], text[last.end() :]
            value = text[first.start() : last.end()]
            if len(before + after) < _MIN_FIXED_TEXT:
                continue
            if len(value) > len(before + after):
                value = f'"{value}"'  # Most of the name is in it, so it must be a whole string.
            opening = f"{before}{{" if before else '"{'
            closing = f"}}{after}" if after else '}"'
            yield opening, closing, value
