"""All the signs of a change, and how they are put into words."""

import functools
import posixpath
import re
from collections.abc import Iterable
from typing import get_args

from openlore_gov.code import roles
from openlore_gov.drift.architecture import directions, infrastructure, packages, recorded, surfaces
from openlore_gov.drift.architecture.change import ChangedFile, ProductChange
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Edit
from openlore_gov.drift.findings import Sign, SignKind
from openlore_gov.specs import targets

# For one name, and for several.
_PHRASES: dict[SignKind, tuple[str, str]] = {
    "store": ("starts to use", "starts to use"),
    "outside-service": ("calls the outside service", "calls the outside services"),
    "cycle": ("makes the import cycle", "makes the import cycles"),
    "service": ("adds the service", "adds the services"),
    "package": ("adds the package", "adds the packages"),
    "dependency": ("adds the dependency", "adds the dependencies"),
    "dropped-dependency": ("drops the dependency", "drops the dependencies"),
    "direction": ("imports in the new direction", "imports in the new directions"),
    "table": ("adds the table", "adds the tables"),
    "command": ("adds the command", "adds the commands"),
    "api": ("adds the API", "adds the APIs"),
    "missing-adr": ("cites the missing", "cites the missing"),
}
_MAX_KINDS = 3
_MAX_NAMES = 3
# Wherever they are, these hold what the team works with and does not ship.
_NOT_SHIPPED = r"(^|/)(\.[^/]+|docs?|website|scripts|examples?)/|^(tools|hack)/"


def signs(comparison: Comparison, edits: list[Edit]) -> list[Sign]:
    """The first commit of a repository has none."""

    @functools.cache
    def counts(path: str) -> bool:
        inside = targets.relative(comparison.head.root, path)
        if roles.is_incidental(inside) or roles.is_data_or_copy(inside):
            return False
        if roles.is_example(inside) or re.search(_NOT_SHIPPED, inside):
            return False
        is_read = roles.is_manifest(path) or not roles.is_prose(path)
        return is_read and not comparison.is_excluded(path)

    base, head = comparison.base.snapshot, comparison.head.snapshot
    if not base.folder(""):
        return []
    changes = [edit.change for edit in edits]
    change = ProductChange(base, head, changes, counts, comparison.head.cache)
    found = [
        *infrastructure.signs(change),
        *packages.signs(change),
        *directions.signs(change),
        *surfaces.signs(change),
    ]
    if any(roles.is_manifest(file.path) for file in change.files):
        from openlore_gov.drift.architecture import dependencies

        found += dependencies.signs(change)
    found = recorded.undecided(found, change, comparison.base)
    if comparison.head.adrs:
        files = [ChangedFile(x.change, change.cache) for x in edits if _may_cite(x, comparison)]
        found += recorded.missing(change, files, comparison.head)
    return in_order(found)


def _may_cite(edit: Edit, comparison: Comparison) -> bool:
    """A workflow may cite an ADR as the product does, and so may a lint rule beside the ADRs."""
    path = edit.change.path
    if roles.is_prose(path):
        return False
    is_beside_adrs = posixpath.dirname(path) in comparison.head.adr_folders
    return is_beside_adrs or not comparison.is_incidental(edit)


def in_order(found: list[Sign]) -> list[Sign]:
    """Each sign once, the weightiest first."""
    distinct = {sign.key: sign for sign in reversed(found)}.values()
    return sorted(distinct, key=lambda sign: (get_args(SignKind).index(sign.kind), sign.name))


def phrase(kind: SignKind, names: list[str]) -> str:
    """Such as "adds the tables orders, carts"."""
    one, several = _PHRASES[kind]
    more = f" and {len(names) - _MAX_NAMES:,} more" if names[_MAX_NAMES:] else ""
    return f"{several if names[1:] else one} {', '.join(names[:_MAX_NAMES])}{more}"


def in_words(found: Iterable[Sign]) -> str:
    """What was seen, short enough for one line."""
    names: dict[SignKind, list[str]] = {}
    for sign in found:
        names.setdefault(sign.kind, []).append(sign.name)
    phrases = [phrase(kind, of_kind) for kind, of_kind in names.items()]
    return "; ".join(phrases[:_MAX_KINDS]) + ("; and more" if phrases[_MAX_KINDS:] else "")


def as_title(sign: Sign) -> str:
    """Such as "Add the table orders"."""
    verb, _, rest = phrase(sign.kind, [sign.name]).partition(" ")
    return f"{verb.removesuffix('s').capitalize()} {rest}"
