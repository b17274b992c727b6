"""An ADR's rules on what may import what."""

import re

from openlore_gov.foundation import globs
from openlore_gov.specs import targets
from openlore_gov.specs.records import Adr, Ban


def broken(adr: Adr, root: str, source: str, target: str | None, written: str) -> str:
    """The rule that an import breaks, in words. `target` is None for an outside package."""

    def covers(patterns: tuple[str, ...], path: str | None) -> str:
        placed = ((each, targets.place(root, each)) for each in patterns if path is not None)
        # An import may lead to a folder.
        return next(
            (a for a, b in placed if globs.matches(b, f"{path}") or globs.matches(b, f"{path}/")),
            "",
        )

    def banned(ban: Ban) -> str:
        if target is None:
            return next((each for each in ban.targets if _is_package(each, written)), "")
        dotted = (each for each in ban.targets if covers((each.replace(".", "/"),), target))
        named = (each for each in ban.targets if _is_package(each, written))
        found = covers(ban.targets, target) or next(dotted, "") or next(named, "")
        return "" if covers(ban.sources, target) else found

    for ban in adr.bans:
        own = covers(ban.sources, source)
        if own and not covers(ban.exceptions, source) and (other := banned(ban)):
            return f"{own} may not import {other}"

    def layer(path: str | None) -> tuple[int, str] | None:
        """The most specific, as one layer's folder may lie inside another's."""
        found = [(n, name) for n, each in enumerate(adr.layers) if (name := covers(each, path))]
        return max(found, key=lambda each: len(globs.fixed_folder(each[1])), default=None)

    lower, upper = layer(source), layer(target)
    if lower and upper and upper[0] < lower[0]:
        return f"{lower[1]} may not import {upper[1]}, a layer above it"
    return ""


def _is_package(pattern: str, written: str) -> bool:
    """Whether a pattern names what is imported, or a package that holds it."""
    name = written.removeprefix("node:")
    holders = [name, *(name[: cut.start()] for cut in re.finditer(r"[./:\\]", name))]
    return any(globs.matches(pattern.removeprefix("node:"), each) for each in holders if each)
