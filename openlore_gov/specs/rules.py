"""Checking one import against an ADR's rules on what may import what."""

import re
from typing import NamedTuple

from openlore_gov.foundation import globs
from openlore_gov.specs import targets
from openlore_gov.specs.records import Adr, Ban


class _Layer(NamedTuple):
    depth: int  # The top layer's is 0.
    pattern: str


def broken(adr: Adr, root: str, source: str, target: str | None, written: str) -> str:
    """The rule that an import breaks, in words. `target` is None for an outside package."""
    for ban in adr.bans:
        importer = _first_match(ban.sources, root, source)
        if not importer or _first_match(ban.exceptions, root, source):
            continue
        if banned := _banned_target(ban, root, target, written):
            return f"{importer} may not import {banned}"
    if target is None:
        return ""
    source_layer, target_layer = _layer(adr, root, source), _layer(adr, root, target)
    if source_layer and target_layer and target_layer.depth < source_layer.depth:
        return f"{source_layer.pattern} may not import {target_layer.pattern}, a layer above it"
    return ""


def _banned_target(ban: Ban, root: str, target: str | None, written: str) -> str:
    """The pattern under `to` that forbids an import: as a path, a dotted path or a package."""
    if target is not None:
        if _first_match(ban.sources, root, target):
            return ""  # The files under `from` may import each other.
        if pattern := _first_match(ban.targets, root, target):
            return pattern
        for pattern in ban.targets:
            if _matches(pattern.replace(".", "/"), root, target):
                return pattern
    return next((pattern for pattern in ban.targets if _is_package(pattern, written)), "")


def _layer(adr: Adr, root: str, path: str) -> _Layer | None:
    """The most specific layer that holds a path, as one layer's folder may lie in another's."""
    layers = [
        _Layer(depth, pattern)
        for depth, patterns in enumerate(adr.layers)
        if (pattern := _first_match(patterns, root, path))
    ]
    return max(layers, key=lambda layer: len(globs.fixed_folder(layer.pattern)), default=None)


def _first_match(patterns: tuple[str, ...], root: str, path: str) -> str:
    return next((pattern for pattern in patterns if _matches(pattern, root, path)), "")


def _matches(pattern: str, root: str, path: str) -> bool:
    placed = targets.place(root, pattern)
    # An import may lead to a folder.
    return globs.matches(placed, path) or globs.matches(placed, f"{path}/")


def _is_package(pattern: str, written: str) -> bool:
    """Whether a pattern names what is imported, or a package that holds it."""
    name = written.removeprefix("node:")
    packages = [name, *(name[: cut.start()] for cut in re.finditer(r"[./:\\]", name))]
    pattern = pattern.removeprefix("node:")
    return any(globs.matches(pattern, package) for package in packages if package)
