"""The sentences and scenarios that differ between two wordings of a requirement."""

import difflib
from itertools import groupby

from openlore_gov.drift.findings import ClauseEdit
from openlore_gov.foundation import cjk
from openlore_gov.foundation.redaction import redact_lines
from openlore_gov.specs.clauses import Clause

_LEAST_SIMILARITY = 0.5  # Of two passages, for one to count as an edit of the other.
_MAX_COMPARED = 2500  # Pairs of passages. Past this, they are listed as removed and added.


def passages(clauses: list[Clause]) -> list[str]:
    """Each sentence, and each scenario with all its steps."""
    found = []
    for scenario, group in groupby(clauses, key=lambda clause: clause.scenario):
        texts = [clause.text for clause in group]
        found += [f"Scenario {scenario}: {' '.join(texts)}"] if scenario else texts
    return found


def between(old: list[str], new: list[str]) -> tuple[ClauseEdit, ...]:
    """What was edited comes first, then what was removed, then what was added. It is redacted."""
    shown = dict(zip(old, redact_lines(old), strict=True))
    shown |= zip(new, redact_lines(new), strict=True)
    removed = [text for text in dict.fromkeys(old) if text not in new]
    added = [text for text in dict.fromkeys(new) if text not in old]
    replaced = closest_pairs(removed, added)
    if len(removed) == len(added) == 1 and not any(map(_is_scenario, removed + added)):
        replaced = {added[0]: removed[0]}
    return (
        *(ClauseEdit(shown[replaced[text]], shown[text]) for text in added if text in replaced),
        *(ClauseEdit(shown[text], "") for text in removed if text not in replaced.values()),
        *(ClauseEdit("", shown[text]) for text in added if text not in replaced),
    )


def closest_pairs(removed: list[str], added: list[str]) -> dict[str, str]:
    """For each added text that is an edit, the one that it replaces."""
    if len(removed) * len(added) > _MAX_COMPARED:
        return {}
    scored = [(_similarity(old, new), old, new) for old in removed for new in added]
    replaced: dict[str, str] = {}
    for similarity, old, new in sorted(scored, key=lambda each: -each[0]):
        if similarity >= _LEAST_SIMILARITY and new not in replaced and old not in replaced.values():
            replaced[new] = old
    return replaced


def _similarity(old: str, new: str) -> float:
    """A scenario that keeps its name is the same one, however much its steps differ."""
    if _is_scenario(old) and old.partition(": ")[0] == new.partition(": ")[0]:
        return 1
    before, after = (cjk.spaced(text).lower().split() for text in (old, new))
    matcher = difflib.SequenceMatcher(None, before, after)
    return matcher.ratio() if matcher.quick_ratio() >= _LEAST_SIMILARITY else 0


def _is_scenario(passage: str) -> bool:
    return passage.startswith("Scenario ")
