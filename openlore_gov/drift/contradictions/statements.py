"""Where a requirement states a value, in view of its open deltas and of this change's edits."""

from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.contradictions import stated
from openlore_gov.drift.contradictions.records import Alteration, Statement
from openlore_gov.foundation.ranking import terms
from openlore_gov.specs import targets
from openlore_gov.specs.clauses import Clause
from openlore_gov.specs.project import Project
from openlore_gov.specs.requirement_index import Source


class RequirementText:
    """`sources` has the files that hold the requirement. Its spec is first, if it is in one."""

    def __init__(self, comparison: Comparison, name: str, sources: list[Source]) -> None:
        self._base, self._head = comparison.base, comparison.head
        self._name = name
        self._first, *self._deltas = sources

    def stating(self, alteration: Alteration) -> list[Statement]:
        """The clauses that the altered value goes against."""
        in_spec = self._in_source(alteration, self._first)
        in_deltas = [self._in_source(alteration, delta) for delta in self._deltas]
        if not (in_spec or any(in_deltas)) or self._is_being_removed():
            return []
        was_in_spec = any(stated.fact(alteration, x) for x in self._before(self._first))
        if in_spec and was_in_spec:
            overruling = (x for x, found in zip(self._deltas, in_deltas, strict=True) if not found)
            proposed = [self._proposed(alteration, delta, in_spec[0]) for delta in overruling]
            if not proposed:
                return in_spec
            return proposed[0] if all(proposed) else []
        # The code took its value from a delta that was merged earlier, and is not archived yet.
        if not was_in_spec and in_deltas and all(in_deltas) and self._is_merged(self._deltas[0]):
            return in_deltas[0]
        return []

    def had_new_value(self, alteration: Alteration) -> bool:
        """If the requirement had both values, the code may be coming into line."""
        new = alteration.new
        before = self._before(self._first)
        return bool(new and any(stated.wording(alteration, new, clause) for clause in before))

    def _in_source(self, alteration: Alteration, source: Source) -> list[Statement]:
        return [
            Statement(source.path, clause, fact)
            for clause in self._clauses(self._head, source)
            if (fact := stated.fact(alteration, clause))
        ]

    def _proposed(self, alteration: Alteration, delta: Source, old: Statement) -> list[Statement]:
        """The value that a delta which was merged earlier asks for, if the code takes another."""
        if alteration.new is None or not self._is_merged(delta):
            return []
        proposal = self._clauses(self._head, delta)
        if any(stated.wording(alteration, alteration.new, clause) for clause in proposal):
            return []
        # The clause that takes the old one's place differs from it in that value and little else.
        old_words = terms.stems(old.clause.text.replace(old.fact, ""))
        old_values = stated.values_like(alteration, old.clause)
        for clause in proposal:
            values = [x for x in stated.values_like(alteration, clause) if x not in old_values]
            if len(values) == 1 and old_words <= terms.stems(clause.text):
                return [Statement(delta.path, clause, values[0])]
        return []

    def _before(self, source: Source) -> list[Clause]:
        """Its clauses in the base. If it is new there or has a new name, those in the head."""
        return self._clauses(self._base, source) or self._clauses(self._head, source)

    def _clauses(self, project: Project, source: Source) -> list[Clause]:
        blob = project.snapshot.blob(source.path)
        if blob is None:
            return []
        return project.outline(blob).clauses.get(self._name, [])

    def _is_merged(self, delta: Source) -> bool:
        return self._base.snapshot.oid(delta.path) == delta.oid

    def _is_being_removed(self) -> bool:
        removed = (x for *_, delta in self._head.deltas(self._first.spec) for x in delta.removed)
        return any(targets.same_name(name, self._name) for name in removed)
