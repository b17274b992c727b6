"""What an agent must show to say that a requirement holds: the clause, and what changed.

This proves that it looked at both, and not that it is right. A reviewer sees what it gave.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from openlore_gov.drift.findings import Finding
from openlore_gov.foundation import cjk
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.redaction import redact
from openlore_gov.specs import clauses
from openlore_gov.specs.project import Project
from openlore_gov.specs.quotations import is_in, word_count, words

MAX_CLAUSE = 2000

_LEAST_QUOTED_WORDS, _LEAST_REASON_WORDS, _LEAST_TELLING_WORDS = 4, 3, 2
_NAME = r"\w+|[-+*/<>!=&|?]{2,3}|[<>]"
# Each both as short and as long as it can be, since a clause may itself hold quotation marks.
_QUOTATIONS = (
    '"(.+?)"', '"(.+)"', "“(.+?)”", "`(.+?)`", r"(?<!\w)'(.+?)'(?!\w)", r"(?<!\w)'(.+)'(?!\w)",
    "「(.+?)」", "「(.+)」", "『(.+?)』", "«(.+?)»",
)  # fmt: skip
_FILLER_TEXT = """a all an and any are as at be but by can do does for from given has have i if in
    is it its may must no not now of ok on only or same scenario shall should so still system that
    the then this to was when will with change changed changes code fine holds requirement"""
_FILLER = frozenset(_FILLER_TEXT.split())


class UngroundedError(OpenloreError):
    """An agent's answer lacks the clause or the change. The message says what to add."""


def checked_clause(
    project: Project, findings: Sequence[Finding], quoted: Sequence[str], reason: str
) -> str:
    """The clause that was quoted for the findings of one requirement, or else an error.

    It is among `quoted`, or else stands in the reason.
    """
    finding = findings[0]
    if any(len(each) > MAX_CLAUSE for each in quoted):
        raise OpenloreError(f"a clause is over the limit of {MAX_CLAUSE:,} characters")
    clause = _find_clause(project, finding, quoted, reason)
    rest = _without(reason, clause)
    is_too_short = word_count(words(rest)) < _LEAST_REASON_WORDS
    if is_too_short or not any(_names(rest, x) for x in findings):
        subject = finding.symbol if finding.symbol.replace(".", "_").isidentifier() else ""
        raise UngroundedError(
            f"for {finding.owner_name}, the reason must name what changed in "
            f"{subject or finding.path} and say why the clause is still true. Write a sentence "
            "with the changed symbol, or with a name or value from the changed lines"
        )
    return redact(" ".join(clause.split()))


def says_something(text: str) -> bool:
    """Whether a quotation is long enough to tell one clause from another."""
    return word_count(words(text)) >= _LEAST_QUOTED_WORDS and is_specific(text)


def is_specific(text: str, empty_words: Iterable[str] = ()) -> bool:
    """Whether a text has more than the words that would fit anywhere."""
    telling = set(words(text)) - _FILLER - set(empty_words)
    return word_count(telling) >= _LEAST_TELLING_WORDS


def _find_clause(project: Project, finding: Finding, quoted: Sequence[str], reason: str) -> str:
    stated = list(_clauses_of(project, finding))
    whole = project.text(finding.spec, finding.requirement) or finding.quote or finding.owner_name
    texts = [whole, *(clause.quoted for clause in stated), " ".join(x.text for x in stated)]
    haystacks = {each for text in texts for each in (text, redact(text))}
    sentences = [words(text) for text in (whole, *(x.text for x in stated if not x.scenario))]
    candidates = [*quoted, *(line for each in quoted for line in each.splitlines())]
    if not quoted:
        candidates = [x for each in _QUOTATIONS for x in re.findall(each, reason, re.DOTALL)]
        candidates += (x.text for x in stated if is_in(x.text, reason))
    found = [x for x in candidates if any(is_in(x, text) for text in haystacks)]
    for each in found:
        if says_something(each) or words(each) in sentences:
            return each
    problem = "quote the clause that the change concerns, word for word (--clause)"
    if found and quoted:
        problem = "the clause is too short to mean something. Quote its whole sentence"
    elif quoted:
        problem = "the clause is not in its text. Quote it word for word"
    raise UngroundedError(f"for {finding.owner_name}, {problem}. See {finding.source}")


def _clauses_of(project: Project, finding: Finding) -> Iterator[clauses.Clause]:
    """In the spec and in open changes. A link of the whole spec has all of its requirements."""
    in_spec = project.spec_paths.get(finding.spec, "")
    for path in (in_spec, *(path for _, path, _ in project.deltas(finding.spec))):
        if blob := path and project.snapshot.blob(path):
            for name, stated in project.outline(blob).clauses.items():
                if finding.requirement in ("", name):
                    yield from stated


def _without(reason: str, clause: str) -> str:
    """A clause often shares words with the code, so repeating it names no change."""
    pattern = r"[\W_]*".join(map(re.escape, words(clause)))
    return re.sub(pattern, " ", cjk.normalized(reason), flags=re.IGNORECASE)


def _names(reason: str, finding: Finding) -> bool:
    changed = [line[1:] for line in finding.diff]
    changed += (name.rpartition("::")[2] for name in (finding.symbol, *finding.fingerprints))
    changed = [each for each in changed if not re.fullmatch("<[a-z0-9 ]+>", each)]
    file_name = posixpath.basename(finding.path)
    if not (finding.diff and finding.symbol.isidentifier()) and file_name in reason:
        return True
    in_code = _names_in("\n".join(changed))
    in_reason = _names_in(reason) - _FILLER
    as_code = re.findall(r"`(\w+)`", reason.casefold())
    return not (in_code - {""}).isdisjoint([*in_reason, *as_code])


def _names_in(text: str) -> set[str]:
    """Of CJK words, which have no marked ends, each two letters count."""
    names = set()
    for name in re.findall(_NAME, cjk.separated(text).casefold()):
        if not cjk.is_word(name):
            names.add(name.strip("_"))
        elif len(name) > 1 and not cjk.is_hiragana(name):
            names.update(cjk.bigrams(name))
    return names
