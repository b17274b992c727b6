"""What a scenario's conditions say that is no claim about today's code.

That is the data that a test supplies, and the state of the code before the work of a story.
"""

import re
from itertools import groupby, pairwise

from openlore_gov.specs.clauses import Clause

_PROGRAM_FILE = r"\w\.(?:feature|py|rb|[cm]?[jt]sx?|go|rs|java|kt|swift|dart|cs|php|c|cpp|sh)\b"
_WHEN = r"(?i)when\b"
# Only a developer does these. What is merely updated or changed may be a user's data.
_REWORK = (
    r"(?i)\b(?:is|are) (?:refactored|reworded|restructured)\b"
    r"|\b(?:refactor(?:ing)?|rewrite) is (?:applied|complete|done)"
    r"|\b(?:description|docstring|comment|wording|typo|code)s? (?:is|are) (?:corrected|rewritten)"
)


def inputs(stated: list[Clause]) -> list[Clause]:
    """The lines of the doc strings and tables that Gherkin's conditions have."""
    return [clause for clause in stated if clause.is_argument and clause.is_condition]


def programs(stated: list[Clause]) -> set[Clause]:
    """The conditions that write a source file for a test to run, and the lines of those files."""
    found: set[Clause] = set()
    runs = [list(run) for _, run in groupby(stated, lambda clause: clause.is_argument)]
    for (*_, step), lines in pairwise(runs):
        has_doc_string = lines[0].is_argument and not lines[0].text.startswith("|")
        if has_doc_string and step.is_condition and re.search(_PROGRAM_FILE, step.text):
            found.update((step, *lines))
    return found


def before_rework(stated: list[Clause]) -> set[Clause]:
    """Each GIVEN that is followed by a step such as "WHEN the module is refactored"."""
    return {given for given, when in _givens_with_when(stated) if re.search(_REWORK, when.text)}


def _givens_with_when(stated: list[Clause]) -> list[tuple[Clause, Clause]]:
    pairs: list[tuple[Clause, Clause]] = []
    givens: list[Clause] = []
    for clause in stated:
        if not clause.is_condition:
            givens = []
        elif re.match(_WHEN, clause.text):
            pairs += [(given, clause) for given in givens if given.scenario == clause.scenario]
            givens = []
        elif givens or re.match(r"(?i)given\b", clause.text):
            givens.append(clause)
    return pairs
