"""Which symbols use a symbol, on the way to linked code.

There are two ways to tell, and they give the same answers. The graph is slow to build and then
quick at every gate. So the first gate with a new cache only searches: in CI it is also the last.
"""

import contextlib
from collections.abc import Callable
from functools import cached_property

from openlore_gov.code import roles
from openlore_gov.drift.dependency_graph import DependencyGraph
from openlore_gov.drift.dependency_search import DependencySearch, TooWideError
from openlore_gov.drift.name_search import NameSearch
from openlore_gov.drift.symbol_uses import Node, SymbolUses
from openlore_gov.specs.records import Link

_CACHE_KIND = "dependencies were searched"


class SymbolUsers:
    """For one group of languages. `links` has the blocking links to each of its files."""

    def __init__(
        self,
        uses: SymbolUses,
        group: str,
        root: str,
        links: dict[str, list[Link]],
        is_linked: Callable[[Node], bool],
    ) -> None:
        self._uses, self._links, self._key = uses, links, f"{group} {root}"
        self._names = NameSearch(uses, group, with_tests=any(map(roles.is_test, links)))
        self._search: DependencySearch | None = None
        if not uses.cache.load_many(_CACHE_KIND, [self._key]):
            uses.cache.store_many(_CACHE_KIND, {self._key: b"yes"})
            if self._names.is_possible:
                self._search = DependencySearch(uses, self._names, set(links), is_linked)

    @cached_property
    def graph(self) -> DependencyGraph:
        self._search = None
        return DependencyGraph(self._uses, self._key, self._links)

    def may_be_used(self, path: str) -> bool:
        return self._search is not None or self.graph.has_file(path)

    def of(self, node: Node, steps_left: int) -> list[Node]:
        """The direct users. Those further than `steps_left` from linked code may be left out."""
        if self._search:
            with contextlib.suppress(TooWideError):
                return self._search.users(node, steps_left)
        return [
            user
            for user in self.graph.users(node)
            if user[0] == node[0] or not self._names.would_miss(user, node)
        ]
