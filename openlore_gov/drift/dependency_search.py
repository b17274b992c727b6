"""Finding the linked code that uses a symbol by walking back from it, with no graph to start from.

Names tell which symbols may lie on a way to linked code, and only those are resolved.
"""

import functools
from collections.abc import Callable, Iterator

from openlore_gov.code.reach import uses
from openlore_gov.drift import names_in_text
from openlore_gov.drift.name_search import NameSearch
from openlore_gov.drift.symbol_uses import Node, SymbolUses, meant_by

_MAX_VISITS = 500  # Of symbols. That takes about half as long as building a large graph.


class TooWideError(Exception):
    """Names do not narrow the search enough, so the graph has to answer."""


class DependencySearch:
    def __init__(
        self,
        symbol_uses: SymbolUses,
        names: NameSearch,
        linked_files: set[str],
        is_linked: Callable[[Node], bool],
    ) -> None:
        self._uses, self._names = symbol_uses, names
        self._linked_files, self._is_linked = linked_files, is_linked
        self._may_reach_link = functools.cache(self._search_for_link)
        self._visits = 0
        self._elsewhere = functools.cache(self._resolve)

    def users(self, node: Node, steps_left: int) -> list[Node]:
        """The direct users that may be linked, or used by linked code within `steps_left`."""
        self._count_visit()
        possible = self._possible_users(node, steps_left)
        likely = {user for user in possible if self._may_reach_link(user, steps_left)}
        return sorted(user for user in likely if user[0] == node[0] or self._is_user(user, node))

    def _search_for_link(self, node: Node, steps_left: int) -> bool:
        self._count_visit()
        if node[0] in self._linked_files and self._is_linked(node):
            return True
        return steps_left > 0 and any(
            self._may_reach_link(user, steps_left - 1)
            for user in self._possible_users(node, steps_left - 1)
        )

    def _possible_users(self, node: Node, steps_left: int) -> Iterator[Node]:
        """With no steps left, only a user in a linked file is of interest."""
        if not self._names.can_search_for(node):
            raise TooWideError
        path, name = node
        among = None if steps_left else self._linked_files
        yield from self._names.possible_users(node, among)
        if among is None or path in among:
            file = self._uses.existing(path)
            for user in sorted(names_in_text.possible_users(file, name)):
                if name in uses(file, user):
                    yield path, user

    def _count_visit(self) -> None:
        self._visits += 1
        if self._visits > _MAX_VISITS:
            raise TooWideError

    def _is_user(self, user: Node, node: Node) -> bool:
        path, name = node
        used = (each for other, each in self._elsewhere(user) if other == path)
        return any(name in meant_by(self._uses.existing(path), each) for each in used)

    def _resolve(self, node: Node) -> list[Node]:
        return self._uses.elsewhere(self._uses.existing(node[0]), node[1])[0]
