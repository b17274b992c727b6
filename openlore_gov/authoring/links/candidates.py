"""The code that fits each requirement best, for a reader to choose from, and its telling lines."""

from collections import Counter

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import suggestions
from openlore_gov.authoring.links.suggestions import Candidate
from openlore_gov.code import languages
from openlore_gov.foundation import cache
from openlore_gov.foundation.ranking import terms
from openlore_gov.graph import index_store
from openlore_gov.specs.project import Project

Key = tuple[str, str, str]  # A project's root, a spec and a requirement.

_PRODUCERS = (
    *(f"authoring/links/{name}.py" for name in ("clues", "mentions", "scoring", "suggestions")),
    "authoring/links/evidence/*.py",
    "foundation/ranking/*.py",
    "graph/search/*.py",
)


def by_requirement(analysis: WorkTreeAnalysis) -> dict[Key, list[Candidate]]:
    """Computed once for a version of the code and the specs. Links play no part in it."""
    snapshot = analysis.snapshot
    paths = [path for path in snapshot.listing() if languages.graph_dialect_of(path)]
    paths += [path for project in analysis.projects for path in project.spec_paths.values()]
    inputs = (
        index_store.version(),
        cache.digest_of_sources(*_PRODUCERS),
        [_settings(project) for project in analysis.projects],
        [(path, snapshot.oid(path)) for path in paths],
    )
    return analysis.workspace.cache.remember(
        "link candidates",
        cache.digest(ascii(inputs).encode()),
        dict[Key, list[Candidate]],
        lambda: suggestions.best_code(analysis),
        latest_only=True,
    )


def _settings(project: Project) -> tuple[object, ...]:
    return project.root, project.config.analysis, project.config.specs


def fitting_lines(
    analysis: WorkTreeAnalysis, candidate: Candidate, query: terms.Query, count: int
) -> list[tuple[int, str]]:
    """The lines that have most of a requirement's words, best first, each with its number.

    A word counts less the more lines have it, and once a line with it has been chosen.
    """
    lines = analysis.lines(candidate.path)
    # The first line of a symbol only repeats its name, unless it is all there is.
    first = min(candidate.line + bool(candidate.symbol), candidate.end_line)
    numbers = range(max(first, 1), min(candidate.end_line, len(lines)) + 1)
    words = {
        number: query.keys() & terms.term_counts(lines[number - 1])
        for number in numbers
        if lines[number - 1].strip()
    }
    spread = Counter(term for found in words.values() for term in found)
    weights = {term: query[term] / lines_with**0.5 for term, lines_with in spread.items()}
    chosen: list[tuple[int, str]] = []
    while words and len(chosen) < count:
        best = max(words, key=lambda number: sum(weights[term] for term in words[number]))
        if chosen and not words[best]:
            break
        for term in words.pop(best):
            weights[term] /= 4
        chosen.append((best, lines[best - 1].strip()))
    return chosen
