"""Pairing each requirement's wording in the head with the wording that it replaces.

A requirement is stated in its spec and in the deltas of open changes. Archiving a change moves a
wording from the one place to the other, and says nothing new.
"""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from openlore_gov.drift import clause_edits
from openlore_gov.drift.comparison import Comparison
from openlore_gov.specs import requirement_index, targets, wording
from openlore_gov.specs.clauses import Clause
from openlore_gov.specs.project import Project


class Version(Struct, frozen=True):
    """A requirement as one file states it."""

    project: Project
    spec: str
    name: str
    path: str
    change: str = ""  # The open change, if the file is a delta.

    @property
    def text(self) -> str:
        if self.change:
            return self.project.delta_texts(self.path)[self.name]
        return self.project.text(self.spec, self.name)

    @property
    def clauses(self) -> list[Clause]:
        blob = self.project.snapshot.blob(self.path)
        assert blob
        return self.project.outline(blob).clauses.get(self.name, [])

    def says_the_same(self, other: "Version") -> bool:
        return wording.says_the_same(self.text, other.text)


class Pair(Struct, frozen=True, kw_only=True):
    spec: str
    name: str
    old: Version | None
    new: Version | None
    path: str  # The file that makes the edit.
    change: str = ""  # The open change, if that file is a delta.
    was_proposed: bool = False  # A delta in the base already had this edit.


class RequirementVersions:
    def __init__(self, comparison: Comparison) -> None:
        self._base, self._head = comparison.base, comparison.head

    def pairs(self) -> Iterator[Pair]:
        """For the specs that differ, and the open changes in which any file does."""
        if self._base.version == self._head.version:
            return
        in_specs = [*self._written_in_specs(), *self._removed_from_specs()]
        yield from in_specs
        stated = {(pair.spec, pair.name): pair.new for pair in in_specs}
        for pair in self._in_deltas():
            # A change can be synced into the specs while it is still open.
            key = pair.spec, pair.name
            synced = stated.get(key)
            if key not in stated or (pair.new and not (synced and synced.says_the_same(pair.new))):
                yield pair

    def _written_in_specs(self) -> Iterator[Pair]:
        base, head = self._base, self._head
        for spec, path in head.spec_paths.items():
            for name in head.requirement_names(spec):
                if head.has_same_words(base, spec, name):
                    continue
                new = Version(head, spec, name, path)
                old = _in_spec(base, spec, name) or self._former_names.get((spec, name))
                proposals = _in_deltas(base, spec, name)
                was_proposed = any(map(new.says_the_same, proposals))
                if old and old.name != name and old.says_the_same(new):
                    was_proposed |= any(old.name in x.renamed for *_, x in base.deltas(spec))
                if not was_proposed:  # Of an archived change, only what differs from it is new.
                    still_open = {each.change for each in _in_deltas(head, spec, name)}
                    old = next((each for each in proposals if each.change not in still_open), old)
                yield Pair(
                    spec=spec, name=name, old=old, new=new, path=path, was_proposed=was_proposed
                )

    def _removed_from_specs(self) -> Iterator[Pair]:
        renamed = {(old.spec, old.name) for old in self._former_names.values()}
        for old in self._gone:
            if (old.spec, old.name) not in renamed:
                yield Pair(
                    spec=old.spec,
                    name=old.name,
                    old=old,
                    new=None,
                    path=old.path,
                    was_proposed=self._was_to_be_removed(old),
                )

    def _in_deltas(self) -> Iterator[Pair]:
        base, head = self._base.snapshot, self._head.snapshot
        sources = requirement_index.sources_of(self._head)
        for spec in dict.fromkeys(source.spec for source in sources if source.is_delta):
            for folder, path, _ in self._head.deltas(spec):
                if base.oid(folder) != head.oid(folder) or base.oid(path) != head.oid(path):
                    yield from self._in_delta(spec, path, folder.rpartition("/")[2])

    def _in_delta(self, spec: str, path: str, change: str) -> Iterator[Pair]:
        base, head = self._base, self._head
        blob = head.snapshot.blob(path)
        assert blob
        delta = head.delta(blob)
        former = {new: old for old, new in delta.renamed.items()}

        def pair(name: str, old: Version | None, new: Version | None, was_proposed: bool) -> Pair:
            return Pair(
                spec=spec,
                name=name,
                old=old,
                new=new,
                path=path,
                change=change,
                was_proposed=was_proposed,
            )

        for name in delta.written:
            new = Version(head, spec, name, path, change)
            old = _in_spec(base, spec, former.get(name, name))
            proposals = _in_deltas(base, spec, name)
            was_proposed = any(map(new.says_the_same, proposals))
            if not was_proposed:
                old = next((each for each in proposals if each.change == change), old)
            # Findings and links have the name as the spec spells it.
            spelled = targets.as_spelled(name, head.requirement_names(spec))
            yield pair(spelled, old, new, was_proposed)
        for name in delta.removed:
            if old := _in_spec(base, spec, name):
                yield pair(old.name, old, None, self._was_to_be_removed(old))
        for name, old_name in former.items():
            if name not in delta.written and (old := _in_spec(base, spec, old_name)):
                was_proposed = any(old_name in each.renamed for *_, each in base.deltas(spec))
                yield pair(name, old, old, was_proposed)

    def _was_to_be_removed(self, old: Version) -> bool:
        removed = (name for *_, delta in self._base.deltas(old.spec) for name in delta.removed)
        return any(targets.same_name(name, old.name) for name in removed)

    @cached_property
    def _gone(self) -> list[Version]:
        return [
            Version(self._base, spec, name, path)
            for spec, path in self._base.spec_paths.items()
            for name in self._base.requirement_names(spec)
            if not self._head.has(spec, name)
        ]

    @cached_property
    def _former_names(self) -> dict[tuple[str, str], Version]:
        """By its new spec and name, each requirement that was renamed or moved.

        A delta says so, or else a new requirement has its words, or most of them in the same spec.
        """
        base, head = self._base, self._head
        arrived = [
            (spec, name)
            for spec in head.spec_paths
            for name in head.requirement_names(spec)
            if not base.has(spec, name)
        ]
        by_words = {head.words(*key): key for key in arrived}
        former: dict[tuple[str, str], Version] = {}
        unmatched: dict[str, dict[str, Version]] = {}
        for old in self._gone:
            name = head.renamed(old.spec, old.name)
            if name != old.name and not base.has(old.spec, name):
                former[old.spec, name] = old
            elif key := by_words.pop(base.words(old.spec, old.name), None):
                former[key] = old
            elif not self._was_to_be_removed(old):
                unmatched.setdefault(old.spec, {})[old.text] = old
        for spec, by_text in unmatched.items():
            keys = {head.text(*key): key for key in arrived if key[0] == spec and key not in former}
            for new_text, old_text in clause_edits.closest_pairs([*by_text], [*keys]).items():
                former[keys[new_text]] = by_text[old_text]
        return former


def _in_spec(project: Project, spec: str, name: str) -> Version | None:
    name = targets.as_spelled(name, project.requirement_names(spec))
    if not project.has(spec, name):
        return None
    return Version(project, spec, name, project.spec_paths[spec])


def _in_deltas(project: Project, spec: str, name: str) -> list[Version]:
    return [
        Version(project, spec, written, path, folder.rpartition("/")[2])
        for folder, path, delta in project.deltas(spec)
        for written in delta.written
        if targets.same_name(written, name)
    ]
