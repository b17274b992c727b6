"""The checks that a change goes through in each project. A new kind of finding joins `CHECKS`."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from openlore_gov.code import languages
from openlore_gov.drift import adr_checks, adr_duplicates, affected, gaps, lenient, stale
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.contradictions import alterations
from openlore_gov.drift.edits import Edit
from openlore_gov.drift.findings import Finding, Kind
from openlore_gov.drift.ranking import Ranking
from openlore_gov.drift.scope import Scope
from openlore_gov.drift.touches import Touch, touches
from openlore_gov.specs import formats, requirement_index, targets
from openlore_gov.specs.projects import is_inside


class ProjectChange:
    """The part of a change that concerns one project. It is all that a check is given."""

    def __init__(
        self, comparison: Comparison, reachable: list[Edit], inner_roots: list[str], scope: Scope
    ) -> None:
        self.comparison = comparison
        # The changed files in the project, and those that its symbolic links lead to.
        self.reachable = reachable
        self.inner_roots = inner_roots  # The projects inside this one that also changed.
        self.scope = scope

    @cached_property
    def edits(self) -> list[Edit]:
        """The changed files that lie in the project."""
        roots = (self.comparison.base.root, self.comparison.head.root)
        return [
            edit
            for edit in self.reachable
            if any(is_inside(path, root) for path in edit.change.paths for root in roots)
        ]

    @cached_property
    def touches(self) -> list[Touch]:
        """The changes to linked code."""
        edits = self.reachable
        if self.scope.is_rough:
            edits = [edit for edit in edits if lenient.may_block(edit, self.comparison)]
        return touches(self.comparison, edits)

    @cached_property
    def indirect_touches(self) -> list[Touch]:
        """The changes to what linked code depends on in other files, and to its last callers."""
        if not (self.wants("gap") or self.wants("contradiction")):
            return []
        if not self.scope.follows_dependencies:
            return []
        if not any(languages.graph_dialect_of(edit.change.path) for edit in self.reachable):
            return []
        from openlore_gov.drift import indirect

        present = self.scope.present.get(self.comparison.head.root)
        return indirect.of_change(
            self.comparison,
            self.reachable,
            self.touches,
            only_blocking=self._only_blocking,
            dependencies=present.dependencies if present else None,
        )

    @cached_property
    def linked_requirements(self) -> set[tuple[str, str]]:
        """The spec and name of each requirement whose linked code changed."""
        return {(link.spec, link.requirement) for touch in self.touches for link in touch.links}

    @cached_property
    def ranking(self) -> Ranking:
        edits = [edit for edit in self.edits if not self.is_in_inner_project(edit)]
        present = self.scope.present.get(self.comparison.head.root)
        index = present.index if present and not self.is_ranked else None
        return Ranking(self.comparison, edits, self.linked_requirements, index)

    @cached_property
    def gaps(self) -> list[Finding]:
        direct = self.touches
        if self._only_blocking:
            direct = list(filter(lenient.touch_may_block, direct))
        found = list(gaps.of_change(self.comparison, [*direct, *self.indirect_touches]))
        if not self.scope.is_replay:  # A replay has to know each link that could block.
            found = lenient.narrowed(found, self.ranking)
        return [self.with_relevance(gap) for gap in found]

    @cached_property
    def contradictions(self) -> list[Finding]:
        """Indexing the requirements is slow, and is left until a value is known to be altered."""
        comparison = self.comparison
        if not (self.wants("contradiction") and requirement_index.sources_of(comparison.head)):
            return []
        if not any(comparison.is_product(edit.change.path) for edit in self.edits):
            return []
        texts = (x for x in self.ranking.all_texts if comparison.is_product(x.edit.change.path))
        altered = list(alterations.find([text.split_off_tests()[0] for text in texts]))
        if not (altered and self.ranking.index):
            return []
        from openlore_gov.drift.contradictions import report

        touched = [*self.touches, *(x for x in self.indirect_touches if x.is_close_dependency)]
        found = report.findings(self.comparison, self.ranking, altered, touched, self.gaps)
        return [self.with_relevance(finding) for finding in found]

    @property
    def is_ranked(self) -> bool:
        is_named = "affected" in self.comparison.base.config.gate.policy
        return self.wants("affected") and (self.scope.ranks or is_named)

    @property
    def _only_blocking(self) -> bool:
        """A gap that only informs still takes the place of an `affected` finding."""
        return self.scope.is_rough and not self.is_ranked

    def wants(self, kind: Kind) -> bool:
        level = self.comparison.base.config.gate.policy.get(kind)
        return self.scope.has_kind(kind) and level != "off"

    def is_in_inner_project(self, edit: Edit) -> bool:
        return any(is_inside(edit.change.path, root) for root in self.inner_roots)

    def with_relevance(self, finding: Finding) -> Finding:
        if not self.is_ranked:
            return finding
        relevance = self.ranking.relevance(finding.spec, finding.requirement)
        return replace(finding, relevance=relevance)

    @cached_property
    def stale_links(self) -> list[Finding]:
        return list(stale.stale_links(self.comparison, self.reachable))


def _contradictions(change: ProjectChange) -> Iterable[Finding]:
    return change.contradictions


def _gaps(change: ProjectChange) -> Iterable[Finding]:
    """A contradiction replaces the gap that has the same cause, unless it cannot block."""
    only_informs = change.comparison.base.config.gate.policy.get("contradiction") == "info"
    if only_informs or change.scope.is_replay:  # A replay has to know each link that could block.
        return change.gaps
    return [
        gap
        for gap in change.gaps
        if not any(_replaces(other, gap) for other in change.contradictions)
    ]


def _replaces(contradiction: Finding, gap: Finding) -> bool:
    """Whether both have one cause. Then the contradiction answers for the gap's symbols too."""
    is_same_place = (contradiction.owner, contradiction.path) == (gap.owner, gap.path)
    return is_same_place and gap.fingerprints.items() <= contradiction.fingerprints.items()


def _stale_links(change: ProjectChange) -> Iterable[Finding]:
    return map(change.with_relevance, change.stale_links)


def _affected(change: ProjectChange) -> Iterable[Finding]:
    """A requirement has one finding for one cause, of the strongest kind."""
    if not change.is_ranked:
        return []
    stronger = [*change.contradictions, *change.gaps, *change.stale_links]
    reported = {(finding.spec, finding.requirement) for finding in stronger}
    return affected.findings(change.comparison, change.ranking, reported)


def _adr_gaps(change: ProjectChange) -> Iterable[Finding]:
    comparison, scope = change.comparison, change.scope
    if not (change.wants("adr-gap") and change.edits):
        return []
    if not any(adr.is_in_force for adr in comparison.base.adrs):
        return []
    from openlore_gov.drift.adr_gaps import AdrGaps
    from openlore_gov.drift.adr_links import AdrLinks

    links = AdrLinks(comparison, change.edits, change.touches)
    texts = change.ranking.all_texts if scope.ranks or scope.is_replay else []
    blocks = scope.adr_gaps_block(comparison.base.config)
    return AdrGaps(comparison, links, texts, blocks=blocks).findings()


def _duplicate_adr_numbers(change: ProjectChange) -> Iterable[Finding]:
    head, base = change.comparison.head, change.comparison.base
    return adr_duplicates.of_change(head, base, change.scope.base_branch)


def _unreadable_import_rules(change: ProjectChange) -> Iterable[Finding]:
    return adr_checks.newly_unreadable_rules(change.comparison)


def _import_rules(change: ProjectChange) -> Iterable[Finding]:
    """A change must obey the rules of the base, and any rules that it adds."""
    base, head = change.comparison.base, change.comparison.head
    if not any(adr.has_rules for adr in (*base.import_rules, *head.import_rules)):
        return []
    from openlore_gov.drift import import_rules

    return import_rules.violations(change.comparison, change.edits)


def _learning_rules(change: ProjectChange) -> Iterable[Finding]:
    if not (change.comparison.base.rules or change.comparison.head.rules):
        return []
    from openlore_gov.drift import learning_rules

    return learning_rules.violations(change.comparison, change.edits)


def _uncovered_files(change: ProjectChange) -> Iterator[Finding]:
    head = change.comparison.head
    if not (head.links or any(head.format_of(x) == formats.OPENSPEC for x in head.spec_paths)):
        return
    moved_to = change.comparison.destinations()
    for edit in change.edits:
        path = edit.change.path
        if path in moved_to or change.is_in_inner_project(edit):
            continue
        if _is_new_unlinked_source(change.comparison, edit):
            yield Finding(
                id=f"uncovered:{path}",
                kind="uncovered",
                severity="info",
                message=f"{path} is new, and no spec is linked to it",
                suggestion=f"Link it in {head.new_record('links')}/<spec>.yaml",
                path=path,
                project=head.root,
            )


def _is_new_unlinked_source(comparison: Comparison, edit: Edit) -> bool:
    path = edit.change.path
    return (
        edit.change.old is None
        and languages.is_source(targets.relative(comparison.head.root, path))
        and not comparison.head.links_to(path)
        and not comparison.is_incidental(edit)
        and bool(edit.new and (edit.new.content or b"").strip())
    )


CHECKS: tuple[Callable[[ProjectChange], Iterable[Finding]], ...] = (
    _contradictions,
    _gaps,
    _stale_links,
    _affected,
    _adr_gaps,
    _duplicate_adr_numbers,
    _unreadable_import_rules,
    _import_rules,
    _learning_rules,
    _uncovered_files,  # It needs the moves that the checks of links find.
)
