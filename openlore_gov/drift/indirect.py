"""Changes that concern linked code although they lie outside it."""

from openlore_gov.drift import lost_uses
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.dependencies import Dependencies
from openlore_gov.drift.edits import Edit
from openlore_gov.drift.touches import Touch
from openlore_gov.specs.records import Link


def of_change(
    comparison: Comparison,
    edits: list[Edit],
    direct: list[Touch],
    *,
    only_blocking: bool = False,
    dependencies: Dependencies | None = None,
) -> list[Touch]:
    """The changed dependencies and lost last uses. `direct` has the changes to linked code.

    `dependencies` takes the place of the base's own.
    """
    links = _links_of_both_sides(comparison)
    dependencies = dependencies or Dependencies(comparison.base, links)
    found = [
        *lost_uses.touches(comparison, edits, links),
        *dependencies.touches(comparison, edits, only_blocking=only_blocking),
    ]
    return not_yet_reported(found, direct)


def not_yet_reported(found: list[Touch], direct: list[Touch]) -> list[Touch]:
    """A requirement has one finding for one changed symbol."""
    reported = {
        (touch.links[0].key[:2], touch.path, name)
        for touch in direct
        if any(link.path == touch.path and link.is_strict for link in touch.links)
        for name in touch.units
    }
    kept = []
    for touch in found:
        key = (touch.links[0].key[:2], touch.path, touch.subject)
        if key not in reported:
            reported.add(key)
            kept.append(touch)
    return kept


def _links_of_both_sides(comparison: Comparison) -> list[Link]:
    """A link has the stricter of its modes on the two sides."""
    links: dict[tuple[str, str, str, str], Link] = {}
    for side in (comparison.head, comparison.base):
        for link in side.real_links:
            is_stricter = link.key not in links or link.leniency <= links[link.key].leniency
            if is_stricter and side.has_owner(link):
                links[link.key] = link
    return list(links.values())
