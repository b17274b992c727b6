"""Lenient links, which block only when a small edit alters the logic that was there.

They are for code that often changes for other reasons, and for links that are not sure. Ordinary
work on such code brings new names or lines. A break more often flips a condition, alters a value or
drops a step.
"""

import re
from collections import Counter

from msgspec.structs import replace

from openlore_gov.code import line_tokens
from openlore_gov.drift import evidence
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Edit, Unit
from openlore_gov.drift.findings import Finding
from openlore_gov.drift.ranking import Ranking
from openlore_gov.drift.touches import Touch

MAX_LINES = 3  # That the edit alters or removes.
MAX_BLOCKING = 3  # Of the requirements that have lenient links to one changed symbol.

# Words that are operators or constants in some language, and so name nothing new.
_OPERATORS = {"and", "or", "not", "is", "in", "none", "null", "nil", "undefined", "true", "false"}


def is_in_place(units: list[Unit]) -> bool:
    """Whether all the edits to some linked code are small ones in place.

    A helper or an import that goes may only have lost its use, so it counts for nothing.
    """
    edited = [unit for unit in units if unit.new or unit.latest.file.is_fragment(unit.name)]
    return bool(edited) and all(map(_is_in_place, edited))


def _is_in_place(unit: Unit) -> bool:
    """Whether an edit is small, and brings no new word or puts one in the place of another."""
    if unit.old is None:
        return False
    syntax = line_tokens.syntax_of(unit.latest.file.path)
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    size = growth = 0
    for removed, added, _ in evidence.hunks_with_fields(unit):
        old, new = (_without_comments(lines, syntax) for lines in (removed, added))
        if old != new:
            size += max(len(old), len(new))
            growth += len(new) - len(old)
            before.update(_words(old))
            after.update(_words(new))
    if size > MAX_LINES or growth > 0:
        return False
    new_words = after.keys() - before.keys() - _OPERATORS
    is_swap = len(new_words) == 1 and (after - before).total() <= (before - after).total()
    return is_swap or not new_words


def may_block(edit: Edit, comparison: Comparison) -> bool:
    """Whether a file's links may block. It is told without working out what each one covers."""
    links = [link for side in comparison.links(edit) for link in side]
    if any(link.is_strict for link in links):
        return True
    has_lenient = any(link.lenient for link in links)
    return has_lenient and any(is_in_place([edit.unit(name)]) for name in edit.changed)


def touch_may_block(touch: Touch) -> bool:
    if any(link.is_strict for link in touch.links):
        return True
    return any(link.lenient for link in touch.links) and is_in_place(list(touch.units.values()))


def narrowed(gaps: list[Finding], ranking: Ranking) -> list[Finding]:
    """Of the many requirements that a long function may have, only the closest block.

    The ranking can differ between a commit and its pull request. So any requirement that has an
    answer takes one of the places, and an edit that was answered stays answered.
    """
    groups: dict[tuple[str, str], list[Finding]] = {}
    for gap in gaps:
        if gap.is_lenient and gap.kind == "gap" and not gap.advisory:
            groups.setdefault((gap.path, "\n".join(gap.diff)), []).append(gap)
    spared: set[str] = set()
    for group in groups.values():
        if len({gap.owner for gap in group}) > MAX_BLOCKING:
            group.sort(
                key=lambda gap: (not gap.cleared, -ranking.relevance(gap.spec, gap.requirement))
            )
            closest = list(dict.fromkeys(gap.owner for gap in group))[:MAX_BLOCKING]
            spared.update(gap.id for gap in group if gap.owner not in closest)
    return [replace(x, severity="info", advisory=True) if x.id in spared else x for x in gaps]


def _without_comments(
    lines: list[tuple[int, str]], syntax: line_tokens.Syntax
) -> list[tuple[line_tokens.Token, ...]]:
    return [found for _, text in lines if (found := line_tokens.of_line(text, syntax))]


def _words(lines: list[tuple[line_tokens.Token, ...]]) -> list[str]:
    """The names, and the words inside strings."""
    texts = (token.text for line in lines for token in line if token.kind in ("name", "string"))
    return [word.lower() for text in texts for word in re.findall(r"[^\W\d]\w*", text)]
