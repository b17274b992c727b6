"""`adr-gap`: the few ADRs in force that a change puts at stake. docs/adrs.md has the rules."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.drift import adr_proposals, evidence
from openlore_gov.drift.adr_links import AdrLinks
from openlore_gov.drift.adr_ranking import AdrRanking, FileMatch
from openlore_gov.drift.adr_reversals import Reversal, Reversals
from openlore_gov.drift.changed_text import ChangedText
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.findings import Finding
from openlore_gov.foundation.git.hunks import Hunk
from openlore_gov.foundation.ranking import terms
from openlore_gov.foundation.ranking.tfidf import Vector
from openlore_gov.foundation.wording import counted
from openlore_gov.specs import adr_index, clause_fit
from openlore_gov.specs.adr_sections import Sentence
from openlore_gov.specs.records import Adr

MAX_LISTED = 3
_FLOOR = 0.09  # With a lower relevance, wording alone gives no finding.
_SHARE_OF_BEST = 0.7
_CLOSE = 0.13  # From this score of one file on, a hook mentions the ADR.
_NARROW_LINK_FACTOR, _WIDE_LINK_FACTOR = 1.6, 1.2  # For the score of a governed file.
_SHARED_WORDS, _SHARED_WORDS_IF_CLOSE = 2, 3
_REVERSAL_BONUS = 10  # It puts a reversal before any finding that has only a score.


class _Linked(Struct, frozen=True):
    finding: Finding
    paths: set[str]  # The changed files that the ADR governs.
    declared: set[str]  # Those of them that it lists, or has through a domain.


class AdrGaps:
    def __init__(
        self, comparison: Comparison, links: AdrLinks, texts: list[ChangedText], *, blocks: bool
    ) -> None:
        """Without `texts`, only links count. `blocks` says whether the policy has them block."""
        self._comparison = comparison
        self._links = links
        self._texts = texts
        self._blocks = blocks
        self._adrs = adr_index.in_force(comparison.base)
        self._governed = [links.by_paths(adr) for adr in self._adrs]

    def findings(self) -> list[Finding]:
        """Three at most, beside those that block and those that the change itself clears."""
        order = sorted(range(len(self._adrs)), key=lambda number: -self._relevances[number])
        linked = {number: each for number in order if (each := self._linked(number))}
        found: dict[int, Finding] = {}
        for number, finding in self._candidates(order, linked):
            found.setdefault(number, finding)
        cleared = [finding for finding in found.values() if finding.cleared]
        waiting = [finding for finding in found.values() if not finding.cleared]
        reversals = sum(finding.is_reversal for finding in waiting)
        waiting[reversals:reversals] = self._proposed()
        listed = waiting[:MAX_LISTED]
        sources = {finding.source for finding in listed}
        left_out = {
            number: found.get(number, each.finding)
            for number, each in linked.items()
            if not (each.finding.cleared or each.finding.source in sources)
        }
        if self._blocks:
            listed += left_out.values()
        elif left_out and listed:
            others = counted(len(left_out), "more ADR")
            labels = ", ".join(self._adrs[number].label for number in left_out)
            listed[-1] = replace(listed[-1], note=f"The changed files are under {others}: {labels}")
        return [*listed, *cleared]

    def _candidates(
        self, order: list[int], linked: dict[int, _Linked]
    ) -> Iterator[tuple[int, Finding]]:
        """In the order of their claim to be listed. An ADR may come more than once."""
        yield from self._reversed(order, linked)
        # Many ADRs may list a file such as `package.json`, which then points to none of them.
        claims = Counter(path for each in linked.values() for path in each.paths)
        is_source = self._links.is_source
        covered: set[str] = set()
        for number, each in linked.items():
            if any(is_source(path) or claims[path] <= MAX_LISTED for path in each.declared):
                covered |= each.paths
                yield number, each.finding
        bar = max(_FLOOR, _SHARE_OF_BEST * max(self._relevances))
        for number in (each for each in order[:MAX_LISTED] if self._relevances[each] >= bar):
            if number in linked:
                covered |= linked[number].paths
                yield number, linked[number].finding
            elif worded := self._worded(number):
                yield number, worded
        for number, each in linked.items():
            if any(is_source(path) or path not in covered for path in each.paths):
                covered |= each.paths
                yield number, each.finding

    def _proposed(self) -> Iterator[Finding]:
        for adr, text in adr_proposals.cited(self._comparison.base.adrs, self._texts):
            message = f"{text.edit.change.path} cites the {adr.status} {adr.label}: {adr.title}"
            finding = self._about(adr, message, Sentence(adr.decision_line, adr.decision))
            if not finding.cleared:
                advice = "Check that the code follows it, and accept it if it is decided"
                yield _placed(replace(finding, suggestion=advice), text, text.excerpts[0])

    def _linked(self, number: int) -> _Linked | None:
        adr = self._adrs[number]
        by_path = dict(self._links.by_domains(adr))
        declared = set(by_path)
        for link in self._governed[number]:
            if link.is_narrow or (self._blocks and link.may_block):
                for path, units in link.units():
                    by_path[path] = [*by_path.get(path, ()), *units]
                    if link.is_declared:
                        declared.add(path)
        if not by_path:
            return None
        matches = filter(None, map(self._ranking.file, by_path)) if self._texts else ()
        match = max(matches, key=lambda each: each.scores[number], default=None)
        path = match.path if match else min(by_path)
        others = f" and {counted(len(by_path) - 1, 'other file')}" if len(by_path) > 1 else ""
        line, diff = evidence.changed_lines(by_path[path])
        message = f"{path}{others} changed under {adr.label}: {adr.title}"
        finding = self._finding(number, message, self._sentence(adr, match.query if match else {}))
        finding = replace(finding, path=path, line=line, diff=diff, advisory=False)
        return _Linked(finding, set(by_path), declared)

    def _reversed(
        self, order: list[int], linked: dict[int, _Linked]
    ) -> Iterator[tuple[int, Finding]]:
        if not self._texts:
            return
        reversals = Reversals(self._comparison, self._texts)
        suspects = reversals.suspects(adr_index.load(self._comparison.base).names)
        for number in order:
            adr = self._adrs[number]
            reversal = reversals.by_path(adr)
            if not reversal and number in suspects:
                reversal = reversals.by_name(adr)
            if reversal:
                finding = replace(
                    self._finding(number, _reversal_message(adr, reversal), reversal.sentence),
                    advisory=number not in linked,
                    relevance=self._relevances[number] + _REVERSAL_BONUS,
                    is_reversal=True,
                    is_close_match=True,
                )
                yield number, _placed(finding, reversal.text, reversal.excerpt)

    def _worded(self, number: int) -> Finding | None:
        """The changed lines must cite the ADR, or share words with the decision itself."""
        adr = self._adrs[number]
        sentences = adr_index.decision_of(self._comparison.base, adr)
        decided = terms.stems("\n".join([adr.title, *(each.text for each in sentences)]))
        for match in self._ranking.closest(number, self._factors(number)):
            text = match.text
            shared = len(
                decided & terms.stems("\n".join([*text.removed, *text.added, *text.headers]))
            )
            if shared >= _SHARED_WORDS or number in match.cited:
                is_close = shared >= _SHARED_WORDS_IF_CLOSE and match.scores[number] >= _CLOSE
                return self._likely(number, match, is_close=is_close and not match.is_test)
        return None

    def _likely(self, number: int, match: FileMatch, *, is_close: bool) -> Finding:
        adr, text = self._adrs[number], match.text
        message = f"{match.path} may affect {adr.label}: {adr.title}"
        finding = self._finding(number, message, self._sentence(adr, match.query))
        quoted = terms.with_phrases([finding.quote])
        shared = {term: weight for term, weight in match.query.items() if term in quoted}
        excerpt = max(text.excerpts, key=lambda each: clause_fit.fit(text.lines_of(each), shared))
        return _placed(replace(finding, is_close_match=is_close), text, excerpt)

    def _sentence(self, adr: Adr, query: Vector) -> Sentence:
        """The sentence of the decision that fits the change best, or else its summary."""
        head = self._comparison.head
        project = head if adr.path in self._head_adrs else self._comparison.base
        shown = self._head_adrs.get(adr.path, adr)
        sentences = adr_index.decision_of(project, shown) if query else []
        best = max(sentences, key=lambda each: clause_fit.fit([each.text], query), default=None)
        if best and clause_fit.fit([best.text], query):
            return best
        return Sentence(shown.decision_line, shown.decision)

    def _finding(self, number: int, message: str, sentence: Sentence) -> Finding:
        finding = self._about(self._adrs[number], message, sentence)
        return replace(finding, relevance=self._relevances[number])

    def _about(self, adr: Adr, message: str, sentence: Sentence) -> Finding:
        base, head = self._comparison.base, self._comparison.head
        is_touched = base.snapshot.oid(adr.path) != head.snapshot.oid(adr.path)
        return Finding(
            id=f"adr-gap:{adr.path}:{adr.label}",
            kind="adr-gap",
            severity="info",
            advisory=True,
            message=message,
            suggestion="Check that the decision still holds. If not, amend or supersede the ADR",
            path="",
            project=head.root,
            spec=next(iter(adr.domains), ""),
            quote=sentence.text,
            source=adr.path,
            source_line=sentence.line,
            cleared="the ADR was updated" if is_touched else "",
        )

    def _factors(self, number: int) -> dict[str, float]:
        """By path. Where a file is under both kinds of link, the narrow one counts."""
        links = sorted(self._governed[number], key=lambda link: link.is_narrow)
        return {
            edit.change.path: _NARROW_LINK_FACTOR if link.is_narrow else _WIDE_LINK_FACTOR
            for link in links
            for edit in link.edits
        }

    @cached_property
    def _relevances(self) -> list[float]:
        numbers = range(len(self._adrs))
        if not self._texts:
            return [0 for _ in numbers]
        return [self._ranking.relevance(number, self._factors(number)) for number in numbers]

    @cached_property
    def _ranking(self) -> AdrRanking:
        index = adr_index.load(self._comparison.base)
        return AdrRanking(self._adrs, index.words, self._texts, self._comparison.head.root)

    @cached_property
    def _head_adrs(self) -> dict[str, Adr]:
        return {adr.path: adr for adr in self._comparison.head.adrs}


def _reversal_message(adr: Adr, reversal: Reversal) -> str:
    path = reversal.text.edit.change.path
    if reversal.is_rejected:
        return f"{path} brings in {reversal.name}, which was rejected in {adr.label}: {adr.title}"
    return f"the change removes {reversal.name}, which is part of {adr.label}: {adr.title}"


def _placed(finding: Finding, text: ChangedText, excerpt: Hunk) -> Finding:
    return replace(
        finding,
        path=text.edit.change.path,
        line=max(1, min(excerpt.new.start + 1, len(text.new))),
        at_source=text.edit.change.new is None,
        diff=text.diff(excerpt),
    )
