"""Telling which stories of BMAD's epics have files of their own, so that none counts twice."""

import posixpath
import re
from collections.abc import Mapping

from openlore_gov.specs.outline import Outline

# Epics files reuse numbers, so a story with the same number must share this much of its title.
_WITH_SAME_NUMBER = 1 / 3
_FILLERS = frozenset(["a", "an", "and", "for", "in", "of", "on", "the", "to", "with", "story"])


def with_own_files(outlines: Mapping[str, Outline]) -> dict[str, set[str]]:
    """By spec id, the names of such stories. `outlines` are those of all of BMAD's specs."""
    files = [
        (_slug(posixpath.basename(spec)), _words(_first_heading(outline)))
        for spec, outline in outlines.items()
        if any(name.startswith(("AC", "CAP-")) for name in outline.spec.requirements)
    ]
    titles = {frozenset(title) for _, title in files if len(title) > 1}
    found: dict[str, set[str]] = {}
    for spec, outline in outlines.items():
        for part in outline.parts:
            if not part.requirement.startswith("Story "):
                continue
            number, words = _slug(part.requirement), _words(part.title)
            numbered = (_words(x) | title for x, title in files if f"{x}-".startswith(f"{number}-"))
            is_alike = any(len(words & x) >= len(words) * _WITH_SAME_NUMBER for x in numbered)
            if is_alike or frozenset(words) in titles:  # It may have been given another number.
                found.setdefault(spec, set()).add(part.requirement)
    return found


def _slug(name: str) -> str:
    """`Story 1.2` is `1-2`, and `spec-1-2-sign-in` is `1-2-sign-in`."""
    return re.sub(r"^(?:spec-)?(?:story-)?", "", re.sub(r"[\W_]+", "-", name.lower()))


def _first_heading(outline: Outline) -> str:
    heading = re.search(r"^#+ (.*)", outline.texts[""], re.MULTILINE)
    return heading[1] if heading else ""


def _words(title: str) -> set[str]:
    return {word for word in re.findall(r"[^\W_]+", title.lower()) if word.isalpha()} - _FILLERS
