"""`affected`: requirements that are likely to describe the changed code, with no link needed."""

from collections.abc import Iterator

from msgspec.structs import replace

from openlore_gov.code.fingerprints.symbols import FILE
from openlore_gov.drift import gaps
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import REMOVED
from openlore_gov.drift.findings import Finding
from openlore_gov.drift.ranking import Ranked, Ranking
from openlore_gov.foundation.ranking import terms
from openlore_gov.specs import clause_fit

MAX_LISTED = 5
_CLOSE = 0.24  # From this closeness on, a hook mentions it.
# A few lines have few words, and so score lower against the very requirement that describes them.
_CLOSE_FOR_A_SMALL_EDIT, _SMALL_EDIT_LINES = 0.15, 6
_SHARE_OF_BEST = 0.25


def findings(
    comparison: Comparison, ranking: Ranking, reported: set[tuple[str, str]]
) -> Iterator[Finding]:
    """`reported` has the spec and name of each requirement that has a stronger finding."""
    for ranked in _listed(ranking):
        spec, name = ranked.requirement.spec, ranked.requirement.name
        if (spec, name) in reported or comparison.spec_change(spec, name):
            continue
        finding = _finding(comparison, ranking, ranked)
        if finding.is_close_match and "affected" in comparison.base.config.gate.policy:
            finding = _as_blocking(comparison, finding, ranked)
        yield finding


def for_edited(comparison: Comparison, ranking: Ranking, spec: str, name: str) -> list[Finding]:
    """The finding that a requirement's own edit keeps out of the verdict, or any close match."""
    ranked = ranking.of(spec, name)
    if ranked is None:
        return []
    finding = _finding(comparison, ranking, ranked)
    if finding.is_close_match or any(x.requirement is ranked.requirement for x in _listed(ranking)):
        return [finding]
    return []


def _listed(ranking: Ranking) -> list[Ranked]:
    best = ranking.best(MAX_LISTED)
    return [ranked for ranked in best if ranked.relevance >= _SHARE_OF_BEST * best[0].relevance]


def _finding(comparison: Comparison, ranking: Ranking, ranked: Ranked) -> Finding:
    """It quotes the clause that fits the change best, beside the lines that fit that clause."""
    assert ranking.index
    requirement, file = ranked.requirement, ranked.file
    source, quote, source_line, quoted_terms = "", "", 1, set()
    if stated := ranking.index.clauses_of(comparison.head, requirement):
        # An open delta says what the requirement is about to be, so it is quoted if there is one.
        latest = [each for each in stated if each[0] == stated[-1][0]]
        source, clause = clause_fit.best_clause(latest, file.query)
        quote = clause.quoted
        source_line, quoted_terms = clause.line, set(terms.with_phrases([quote]))
    shared = {term: weight for term, weight in file.query.items() if term in quoted_terms}
    excerpt = max(file.text.excerpts, key=lambda x: clause_fit.fit(file.text.lines_of(x), shared))
    path = file.text.edit.change.path
    return Finding(
        id=f"affected:{requirement.spec}:{requirement.name}",
        kind="affected",
        severity="info",
        advisory=True,
        message=f"this may affect {requirement.spec} › {requirement.name}",
        suggestion="If the requirement no longer holds, update it or restore the code",
        path=path,
        line=max(1, min(excerpt.new.start + 1, len(file.text.new))),
        project=comparison.head.root,
        spec=requirement.spec,
        requirement=requirement.name,
        quote=quote,
        source=source,
        source_line=source_line,
        at_source=bool(source) and file.text.edit.change.new is None,
        diff=file.text.diff(excerpt),
        relevance=ranked.relevance,
        is_close_match=_is_close(ranked, [clause.text for _, clause in stated]),
    )


def _is_close(ranked: Ranked, clauses: list[str]) -> bool:
    text = ranked.file.text
    lines = [*text.removed, *text.added]
    if ranked.closeness < (_CLOSE_FOR_A_SMALL_EDIT if len(lines) <= _SMALL_EDIT_LINES else _CLOSE):
        return False
    # Among a few short requirements, one stray word is enough for a high score.
    in_code = terms.stems("\n".join([*lines, *text.headers]))
    return len(in_code & terms.stems("\n".join([ranked.requirement.name, *clauses]))) >= 2


def _as_blocking(comparison: Comparison, finding: Finding, ranked: Ranked) -> Finding:
    """Where the policy names this kind, a close match is weighed and acknowledged like a gap."""
    blob = ranked.file.text.edit.change.new
    command = gaps.ack_command(finding)
    finding = replace(
        finding,
        advisory=False,
        suggestion=f"Update the requirement, or: {command}",
        fingerprints={FILE: blob.oid if blob else REMOVED},
    )
    return gaps.settle(comparison, finding, {finding.path})
