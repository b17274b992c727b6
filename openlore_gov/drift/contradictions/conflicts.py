"""Matching each value that a change alters with the requirements that state it."""

import functools
import re
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.code import roles
from openlore_gov.drift.changed_text import ChangedText
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.contradictions import stated, subjects
from openlore_gov.drift.contradictions.records import Alteration, Statement
from openlore_gov.drift.contradictions.statements import RequirementText
from openlore_gov.drift.ranking import Ranking
from openlore_gov.drift.touches import Touch
from openlore_gov.specs import requirement_index
from openlore_gov.specs.requirement_index import IndexedRequirement

_CANDIDATES = 8  # How many of the requirements that are closest to a line are read.
# Where other code may have the same value, only the very closest requirements are about this line.
_SHARE_OF_BEST = 0.8


class Conflict(Struct, frozen=True):
    text: ChangedText
    alteration: Alteration
    requirement: IndexedRequirement
    statement: Statement


class Conflicts:
    def __init__(self, comparison: Comparison, ranking: Ranking, touches: list[Touch]) -> None:
        self._comparison = comparison
        self._ranking = ranking
        self._touches = touches
        self._lost: dict[str, bool] = {}
        self._sources = functools.cache(
            functools.partial(requirement_index.sources_stating, comparison.head)
        )

    def among(self, altered: list[tuple[ChangedText, Alteration]]) -> Iterator[Conflict]:
        for text, alteration in altered:
            found = list(self._of(text, alteration))
            if found and text.is_code(alteration.hunk) and not self._translates(text, alteration):
                yield from found

    def _of(self, text: ChangedText, alteration: Alteration) -> Iterator[Conflict]:
        if _counts_only_if_gone(alteration) and not self._may_be_quoted(alteration.old):
            return
        linked = self._linked_to(text, alteration)
        closest = self._ranking.closest_to(text, alteration.hunk, _CANDIDATES)
        close = [x for x, share in closest if share >= _SHARE_OF_BEST]
        for requirement in [*linked, *(other for other, _ in closest if other not in linked)]:
            if not self._sources(requirement.spec, requirement.name):
                continue  # In a replay, the index may be newer than the commit.
            for statement in self._text_of(requirement).stating(alteration):
                conflict = Conflict(text, alteration, requirement, statement)
                is_linked = requirement in linked
                is_near = is_linked or requirement in close
                if (is_near and self._is_about(conflict, is_linked)) or self._is_lost(conflict):
                    yield conflict
                    break

    def _text_of(self, requirement: IndexedRequirement) -> RequirementText:
        sources = self._sources(requirement.spec, requirement.name)
        return RequirementText(self._comparison, requirement.name, sources)

    def _may_be_quoted(self, text: str) -> bool:
        return stated.is_distinctive(text) and self._ranking.knows(text)

    def _is_about(self, conflict: Conflict, is_linked: bool) -> bool:
        """Whether a requirement that is near a line speaks of the value in this very line."""
        alteration, requirement = conflict.alteration, conflict.requirement
        if _counts_only_if_gone(alteration) or self._text_of(requirement).had_new_value(alteration):
            return False
        fact, clause = conflict.statement.fact, conflict.statement.clause
        if _is_distinctive(conflict):
            # A longer command or sentence that drops a mention does not define what it mentions.
            is_mention = " " in fact and len(alteration.old) > 2 * len(fact)
            return not is_mention
        return subjects.is_about(requirement.name, clause, conflict.text, alteration, is_linked)

    def _is_lost(self, conflict: Conflict) -> bool:
        """Whether none of the product's code has a stated name or message any more."""
        alteration, statement = conflict.alteration, conflict.statement
        if not _is_distinctive(conflict) or alteration.kind == "endpoint":
            return False
        # A scenario's set-up is full of sample values. A flag there is real.
        if statement.clause.is_condition and not statement.fact.startswith("--"):
            return False
        shorter = min(statement.fact, alteration.old, key=len)
        literal = max(re.split(stated.PLACEHOLDER, shorter), key=len).strip("/ ")
        return self._is_gone(literal)

    def _translates(self, text: ChangedText, alteration: Alteration) -> bool:
        """Whether a catalogue only translates a message, which another file still has."""
        if alteration.kind != "string" or not roles.is_translation(text.edit.change.path):
            return False
        return not self._is_gone(alteration.old)

    def _is_gone(self, literal: str) -> bool:
        if literal not in self._lost:
            holders = self._comparison.head.snapshot.containing(literal)
            self._lost[literal] = not any(map(self._comparison.is_product, holders))
        return self._lost[literal]

    def _linked_to(self, text: ChangedText, alteration: Alteration) -> list[IndexedRequirement]:
        """The requirements with a blocking link to a symbol that has this line, or uses it."""
        assert self._ranking.index
        touches = [touch for touch in self._touches if touch.path == text.edit.change.path]
        owners = {
            (link.spec, link.requirement)
            for touch in touches
            if not text.symbols_at(alteration.hunk).isdisjoint(touch.units)
            for link in touch.links
            if link.symbol and link.is_strict
        }
        if not owners:
            return []
        return [x for x in self._ranking.index.requirements if (x.spec, x.name) in owners]


def _counts_only_if_gone(alteration: Alteration) -> bool:
    """With no other value in its place, other code may have taken over."""
    return alteration.kind == "function" or (alteration.new is None and alteration.kind != "item")


def _is_distinctive(conflict: Conflict) -> bool:
    if conflict.alteration.kind == "endpoint":
        return True
    is_text = conflict.alteration.kind not in ("number", "status", "boolean")
    return is_text and stated.is_distinctive(conflict.statement.fact)
