"""Requirements that a change adds, and whether they account for a change to linked code.

New behaviour in an old function is specified by a new requirement, and leaves the function's other
requirements as they are. So that it cannot hide another edit, it has to account for every one.
"""

import difflib
from collections.abc import Iterator
from functools import cache, cached_property

from openlore_gov.drift import evidence
from openlore_gov.drift.anchors import is_import
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Unit
from openlore_gov.drift.touches import Touch, touches
from openlore_gov.foundation.ranking import terms
from openlore_gov.specs import requirement_index, wording
from openlore_gov.specs.likely import Key
from openlore_gov.specs.records import Link

# A requirement describes an edit if it has this many of the words that the edit brings or takes
# away, and this share of them.
_LEAST_WORDS, _LEAST_SHARE = 2, 0.3


def _parts(removed: list[str], added: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """A hunk, and each line in it that was edited, which may only happen to adjoin the rest."""
    yield removed, added
    new_lines = [line.strip() for line in added]
    for line in map(str.strip, removed):
        if line not in new_lines and (edited := difflib.get_close_matches(line, new_lines, n=1)):
            yield [line], edited


class NewRequirements:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._linked_in = cache(self._read_links)
        self._is_new = cache(self._check_is_new)
        self._stems = cache(lambda key: terms.stems(self._name_and_text(key)))

    def accounting_for(self, touch: Touch) -> list[Key]:
        """The new requirements for this code. There are none if any symbol of it has none."""
        if not self._candidates:
            return []
        base, head, old = self._comparison.base, self._comparison.head, touch.links[0]

        def counts(key: Key) -> bool:
            old_text = base.text(old.spec, old.requirement)
            return self._is_new(key) and not wording.says_the_same(old_text, head.text(*key))

        found: list[Key] = []
        for name, unit in touch.units.items():
            if unit.old is None and is_import(unit.latest.file, unit.name):
                continue  # It comes with the code that uses it.
            keys = list(filter(counts, self._linked_in(unit.latest.file.path).get(name, [])))
            if not keys:
                describing = list(filter(counts, self._describing(unit)))
                if not (describing and self._speak_of_each_edit(describing, unit)):
                    return []
                keys = describing[:1]
            found += keys
        return list(dict.fromkeys(found))

    def _read_links(self, path: str) -> dict[str, list[Key]]:
        """For each changed symbol of a file, the candidates that have a strict link to it."""
        comparison = self._comparison

        def is_candidates(link: Link) -> bool:
            return link.key[:2] in self._candidates and link.path == path and link.is_strict

        by_symbol: dict[str, list[Key]] = {}
        if any(map(is_candidates, comparison.head.links_to(path))):
            edits = [edit for edit in comparison.edits if edit.change.path == path]
            for touch in touches(comparison, edits, head_only=True):
                if any(map(is_candidates, touch.links)):
                    for name in touch.units:
                        by_symbol.setdefault(name, []).append(touch.links[0].key[:2])
        return by_symbol

    def _describing(self, unit: Unit) -> list[Key]:
        """The candidates that have enough of an edit's words, the closest first."""
        hunks = evidence.hunks(unit)
        before = terms.stems("\n".join(text for removed, _, _ in hunks for _, text in removed))
        after = terms.stems("\n".join(text for _, added, _ in hunks for _, text in added))
        altered = before ^ after
        least = max(_LEAST_WORDS, _LEAST_SHARE * len(altered))
        shared = {key: len(altered & self._stems(key)) for key in self._candidates}
        return sorted((key for key in shared if shared[key] >= least), key=lambda x: -shared[x])

    def _speak_of_each_edit(self, keys: list[Key], unit: Unit) -> bool:
        """Whether each edit in a symbol brings or takes away a word of these requirements."""
        stated = terms.with_phrases(map(self._name_and_text, keys))
        hunks = evidence.hunks(unit)
        for removed, added, _ in hunks:
            for old, new in _parts([text for _, text in removed], [text for _, text in added]):
                altered = terms.with_phrases(old).keys() ^ terms.with_phrases(new).keys()
                if altered.isdisjoint(stated):
                    return False
        return bool(hunks)

    def _check_is_new(self, key: Key) -> bool:
        """Not one that the base has in a delta, and not an old one under another name."""
        comparison, (spec, name) = self._comparison, key
        located = comparison.head.requirement(spec, name)
        if not located or not located[1].statement:
            return False
        if comparison.base.requirement(spec, name):
            return False
        if any(name in delta.renamed.values() for *_, delta in comparison.head.deltas(spec)):
            return False
        return not comparison.spec_edits.has_left(comparison.head.text(*key), located[1].words)

    def _name_and_text(self, key: Key) -> str:
        return f"{key[1]}\n{self._comparison.head.text(*key)}"

    @cached_property
    def _candidates(self) -> list[Key]:
        """Those that the base's specs lack, in files that have changed."""
        base, head = self._comparison.base, self._comparison.head
        if base.version == head.version:
            return []
        stated = (
            (source.spec, name)
            for source in requirement_index.sources_of(head)
            if base.snapshot.oid(source.path) != source.oid
            for name in requirement_index.names_in(head, source)
        )
        return [key for key in dict.fromkeys(stated) if not base.has(*key)]
