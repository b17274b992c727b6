"""Offering a link for each requirement that a change adds together with code."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.ranking import Ranking
from openlore_gov.foundation.wording import counted
from openlore_gov.specs import targets
from openlore_gov.specs.requirement_index import RequirementIndex

if TYPE_CHECKING:
    from openlore_gov.drift.link_targets import Target

_MAX_OFFERS = 3
_NO_LINK = "is new and has no link."
_MORE = "Add these links, and the next are offered."


def notes(comparison: Comparison, ranking: Ranking) -> Iterator[str]:
    """A note for each offer. They come from the ranking, so they are off where `affected` is."""
    if ranking.index is None:
        return
    added = _added_without_link(comparison, ranking.index)
    if not added:
        return
    from openlore_gov.drift.link_targets import TargetChooser
    from openlore_gov.specs.likely import Matcher

    chooser = TargetChooser(Matcher(comparison.head, ranking.index), ranking.texts)
    offers = [(number, target) for number in added if (target := chooser.best_target(number))]
    offers.sort(key=lambda offer: -offer[1].match.scores[offer[0]])
    for number, target in offers[:_MAX_OFFERS]:
        requirement = ranking.index.requirements[number]
        yield _offer(comparison, requirement.spec, requirement.name, target)
    if more := len(offers[_MAX_OFFERS:]):
        yield (
            f"The changed code fits {counted(more, 'more new requirement')} with no link. {_MORE}"
        )


def _added_without_link(comparison: Comparison, index: RequirementIndex) -> list[int]:
    """The numbers of the requirements that are new in their spec, or new in an open change."""
    base, head = comparison.base, comparison.head
    changed_paths = {edit.change.path for edit in comparison.edits}
    changed = {at for at, source in enumerate(index.sources) if source.path in changed_paths}
    if not changed:
        return []
    linked = {(link.spec, link.requirement) for link in head.links}
    added = []
    for number, requirement in enumerate(index.requirements):
        spec, name = requirement.spec, requirement.name
        if requirement.sources[0] not in changed or (spec, name) in linked:
            continue
        if head.is_history(spec):
            continue
        if base.has(spec, name) or _is_renamed(comparison, spec, name):
            continue
        is_proposed = index.is_only_proposed(requirement)
        if not (is_proposed and any(name in delta.written for *_, delta in base.deltas(spec))):
            added.append(number)
    return added


def _is_renamed(comparison: Comparison, spec: str, name: str) -> bool:
    """Whether a requirement that the base lacks is an old one under a new name."""
    if any(name in delta.renamed.values() for *_, delta in comparison.head.deltas(spec)):
        return True
    is_in_spec = comparison.head.has(spec, name)
    return is_in_spec and not comparison.spec_change(spec, name)


def _offer(comparison: Comparison, spec: str, name: str, target: "Target") -> str:
    head = comparison.head
    owner = f"{head.root}:{spec}#{name}" if head.root else f"{spec}#{name}"
    written = targets.relative(head.root, target.path)
    if target.symbol:
        written += f"::{target.symbol}"
    words = ["openlore", "link", "add", owner, written]
    # A target has one mode for all of a spec's requirements.
    linked = {(link.spec, link.path, link.symbol) for link in head.links}
    if target.is_wide and (spec, target.path, target.symbol) not in linked:
        words.append("--lenient")
    return (
        f"{spec} › {name} {_NO_LINK} Of the changed code, "
        f"{target.symbol or written} fits it best. To link it: {shlex.join(words)}"
    )


def is_offer(note: str) -> bool:
    return _NO_LINK in note or note.endswith(_MORE)
