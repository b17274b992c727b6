"""Changes to the constants, helpers and types in other files that linked code depends on."""

import functools
import re
from collections.abc import Iterator
from typing import Literal

from openlore_gov.code import languages
from openlore_gov.code.fingerprints.symbols import DIRECTIVES, FILE, IMPORTS, Symbol
from openlore_gov.code.lookup import construction
from openlore_gov.code.reach import serialises
from openlore_gov.code.symbol_names import encloses, scope_of
from openlore_gov.drift import base_state, evidence
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.dependency_graph import MAX_STEPS
from openlore_gov.drift.edits import Edit, Unit, Version
from openlore_gov.drift.moved_imports import MovedImports
from openlore_gov.drift.ownership import Ownership
from openlore_gov.drift.symbol_users import SymbolUsers
from openlore_gov.drift.symbol_uses import Node, SymbolUses
from openlore_gov.drift.touches import Dependence, Touch, with_redirections
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

# A changed dependency blocks only within all of these bounds, and informs beyond them.
BLOCKING_STEPS = 3  # How far it is from the linked code. At most `MAX_STEPS`.
# The lines that the edit alters or removes. A larger edit, or one that adds lines, is nearly always
# work on the helper's own job, which leaves the requirements of its callers as they are.
MAX_BLOCKING_EDIT = 3
MAX_BLOCKING_REQUIREMENTS = 100  # How many depend on it.

# How a symbol uses another. It reaches a field or a constructor "through its type" if it names only
# the class. That counts for linked code, and not for a helper: one that makes an object of settings
# does not tie its callers to each of them. A plain type counts only for code that serialises it.
_Tie = Literal["direct", "through its type", "none"]

_RELEASE_NUMBER = re.compile(r"(?i)_*((app|package|release)_?)?version_*")


class Dependencies:
    """The dependencies of some links, in one snapshot of a project.

    One side of a change is enough. If the other side has a dependency that this one lacks, then
    some code on the way to it has changed too, and that is reported.
    """

    def __init__(self, project: Project, links: list[Link]) -> None:
        self._project = project
        self._links: dict[str, list[Link]] = {}
        for link in links:
            if not link.lenient:
                self._links.setdefault(link.path, []).append(link)
        self._ownership = functools.cache(self._read_ownership)
        self._uses = SymbolUses(project.snapshot, project.cache)
        self._users_by_group = functools.cache(self._open_users)

    def build_graphs(self) -> None:
        """For a caller with many changes to judge, in place of a search for each."""
        for path in self._starts:
            self.may_hold_one(path)

    def files_of(self, owners: set[tuple[str, str]]) -> set[str]:
        """The files that may hold a dependency of these requirements."""
        linked = [
            path
            for path, links in self._starts.items()
            if any(link.key[:2] in owners and not link.advisory for link in links)
        ]
        graphs = {self._users(path).graph for path in linked}
        return {path for graph in graphs for path in graph.files_used_by(linked)}

    def may_hold_one(self, path: str) -> bool:
        """Whether linked code may depend on something in this file."""
        return languages.group_of(path) in self._groups and self._users(path).graph.has_file(path)

    def links_that_need(self, node: Node) -> Iterator[tuple[Link, bool]]:
        """Each link whose code depends on a symbol, and whether even a small edit only informs."""
        if not self.may_hold_one(node[0]):
            return
        nearest: dict[tuple[str, str], tuple[Link, list[Node]]] = {}
        for link, _, trail in self._dependants(node):
            nearest.setdefault(link.key[:2], (link, trail))
        for link, trail in nearest.values():
            yield link, bool(self._why_only_informs("", trail, len(nearest)))

    def touches(
        self, comparison: Comparison, edits: list[Edit], *, only_blocking: bool = False
    ) -> list[Touch]:
        """A touch for each changed symbol and each requirement that depends on it.

        With `only_blocking`, those that only inform are left out.
        """
        found: list[Touch] = []
        side = 0 if self._project.snapshot.tree == comparison.base.snapshot.tree else -1
        imports = MovedImports(comparison)
        for edit in edits:
            path = edit.change.paths[side]
            if not (edit.change.old and languages.group_of(path) in self._groups):
                continue
            # The graph is asked last, so that a change which only adds symbols needs none.
            if comparison.is_incidental(edit) or not (
                edit.has_moved or _altered(edit, edit.changed)
            ):
                continue
            if only_blocking and not _may_block(edit, imports):
                continue
            if self._users(path).may_be_used(path):
                touches = self._touches_in(edit, path, imports.changed_in(edit))
                if only_blocking:
                    touches = (touch for touch in touches if touch.is_close_dependency)
                found += [with_redirections(touch, imports) for touch in touches]
        return found

    def _touches_in(self, edit: Edit, path: str, changed: list[Unit]) -> Iterator[Touch]:
        """A fragment is reported only to those who do not depend on the symbol that holds it."""
        reported: set[tuple[tuple[str, str], str]] = set()
        for unit in filter(_is_alteration, changed):
            for touch in self._touches_of(edit, unit, (path, unit.name)):
                reported.add((touch.links[0].key[:2], unit.name))
                yield touch
        for unit in _altered(edit, edit.changed_fragments):
            for touch in self._touches_of(edit, unit, (path, unit.name)):
                if (touch.links[0].key[:2], scope_of(unit.name)) not in reported:
                    yield touch

    def _touches_of(self, edit: Edit, unit: Unit, changed: Node) -> Iterator[Touch]:
        nearest: dict[tuple[str, str], tuple[Link, str, list[Node]]] = {}
        for link, anchor, trail in self._dependants(changed):
            if link.key[:2] not in nearest and not self._is_unread_state(edit, anchor, trail):
                nearest[link.key[:2]] = (link, anchor, trail)
        of_edit = why_edit_only_informs(unit) if nearest else ""
        for link, anchor, trail in nearest.values():
            why = self._why_only_informs(of_edit, trail, len(nearest))
            *between, user = trail[1:]
            if not encloses(anchor or user[1], user[1]):
                between.append(user)
            through = tuple(name for _, name in reversed(between))
            dependence = Dependence(user[0], anchor or user[1], through, why)
            yield Touch([link], edit.change.path, unit.name, {unit.name: unit}, dependence)

    def _dependants(self, changed: Node) -> Iterator[tuple[Link, str, list[Node]]]:
        """Each link with its anchor, and the trail from the changed symbol to it. Nearest first."""
        trails, seen = [[changed]], {changed}
        for trail in trails:
            if len(trail) > MAX_STEPS:
                break
            for user in self._users(changed[0]).of(trail[-1], MAX_STEPS - len(trail)):
                tie = "none" if user in seen else self._tie(user, trail[-1])
                if tie == "none":
                    continue
                if tie == "direct":
                    seen.add(user)
                    trails.append([*trail, user])
                path, name = user
                # What a link covers in its own file is for `Ownership` to say.
                if path != changed[0] and (ownership := self._ownership(path)):
                    for link, anchor in ownership.owners(name):
                        if not link.advisory:
                            yield link, anchor, [*trail, user]

    def _is_unread_state(self, edit: Edit, anchor: str, trail: list[Node]) -> bool:
        """Whether a trail comes through a base's state that the linked method does not read."""
        path = trail[-1][0]
        at = max(index for index, node in enumerate(trail) if node[0] != path)
        method = Version(self._uses.existing(path), anchor)
        used = Version(self._uses.existing(trail[at][0]), trail[at][1])
        if not base_state.only_inherits(method, trail[at + 1][1], used):
            return False
        return not base_state.reads_change(method, used, edit, trail[at - 1][1] if at else "")

    def _why_only_informs(self, of_edit: str, trail: list[Node], requirements: int) -> str:
        """`of_edit` is the reason that the edit itself gives, if it gives one."""
        steps = len(trail) - 1
        if any(map(self._has_own_link, trail[:-1])):
            return "that code has a link of its own"
        if of_edit:
            return of_edit
        if steps > BLOCKING_STEPS:
            return f"the dependency is {steps} steps away"
        if requirements > MAX_BLOCKING_REQUIREMENTS:
            return f"over {MAX_BLOCKING_REQUIREMENTS} requirements share the dependency"
        return ""

    def _tie(self, user: Node, used: Node) -> _Tie:
        file, user_file = self._uses.existing(used[0]), self._uses.existing(user[0])
        symbol = file.symbol(used[1])
        chains = user_file.shape(user[1]).mentions
        is_named = any(symbol.short_name in chain.split(".") for chain in chains)
        owner = file.symbols.get(symbol.scope)
        if symbol.kind == "type":
            has_fields = any(each.scope == symbol.name for each in file.symbols.values())
            return "through its type" if has_fields and serialises(chains) else "none"
        if is_named or owner is None:
            return "direct"
        if owner.kind == "type" and symbol.kind in ("field", "constant"):
            return "through its type" if serialises(chains) else "none"
        return "through its type" if symbol.name in construction(file, owner.name) else "direct"

    def _has_own_link(self, node: Node) -> bool:
        path, name = node
        ownership = self._ownership(path)
        return ownership is not None and any(
            encloses(anchor, name) and not link.advisory
            for anchor, links in ownership.by_anchor.items()
            for link in links
        )

    def _read_ownership(self, path: str) -> Ownership | None:
        file = self._uses.source(path) if path in self._starts else None
        return Ownership(self._starts[path], path, file) if file else None

    @functools.cached_property
    def _starts(self) -> dict[str, list[Link]]:
        """The links to each source file that a blocking link names exactly."""
        return {
            path: links
            for path, links in self._links.items()
            if not all(link.advisory for link in links) and languages.graph_dialect_of(path)
        }

    @functools.cached_property
    def _groups(self) -> set[str]:
        return set(map(languages.group_of, self._starts))

    def _is_linked(self, node: Node) -> bool:
        ownership = self._ownership(node[0])
        return ownership is not None and not all(x.advisory for x, _ in ownership.owners(node[1]))

    def _users(self, path: str) -> SymbolUsers:
        """Each group of languages has its own, so a change to one resolves nothing in another."""
        return self._users_by_group(languages.group_of(path))

    def _open_users(self, group: str) -> SymbolUsers:
        starts = {path: x for path, x in self._starts.items() if languages.group_of(path) == group}
        return SymbolUsers(self._uses, group, self._project.root, starts, self._is_linked)


def why_edit_only_informs(unit: Unit) -> str:
    """Why this edit of a dependency does not block, whoever depends on it. Empty if it may."""
    assert unit.old
    hunks = evidence.hunks_with_fields(unit)
    if not (unit.new or unit.old.file.is_fragment(unit.name)):
        return "the dependency may have been moved or renamed"
    if _is_release_number(unit.old.symbol):
        return "it is the number of a release"
    growth = sum(len(added) - len(removed) for removed, added, _ in hunks)
    if growth > 0:
        return "the edit adds lines"
    if sum(max(len(removed), len(added)) for removed, added, _ in hunks) > MAX_BLOCKING_EDIT:
        return f"the edit has over {MAX_BLOCKING_EDIT} lines"
    return ""


def _may_block(edit: Edit, imports: MovedImports) -> bool:
    """Whether a file has an edit that would block if linked code depended on it."""
    symbols = filter(_is_alteration, imports.changed_in(edit))
    if not all(map(why_edit_only_informs, symbols)):
        return True
    return not all(map(why_edit_only_informs, _altered(edit, edit.changed_fragments)))


def _altered(edit: Edit, names: list[str]) -> list[Unit]:
    return [unit for unit in map(edit.unit, names) if _is_alteration(unit)]


def _is_alteration(unit: Unit) -> bool:
    """A new symbol, or an import that comes or goes, is part of a change in the code using it."""
    if unit.old is None or unit.name in (IMPORTS, DIRECTIVES, FILE):
        return False
    return unit.new is not None or unit.old.symbol.kind != "import"


def _is_release_number(symbol: Symbol) -> bool:
    return symbol.kind == "constant" and bool(_RELEASE_NUMBER.fullmatch(symbol.short_name))
