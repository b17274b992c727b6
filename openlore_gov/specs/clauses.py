"""A requirement as its clauses: the sentences of its text, and the steps of its scenarios."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from msgspec import Struct

from openlore_gov.foundation import cjk
from openlore_gov.specs.keywords import CONDITION_STEP, FURTHER_STEP

_BULLET = r"\s*(?:[-*+]|\d+[.)])\s+"
# A full-width stop needs no space after it, but ends no sentence inside a quotation.
_QUOTATION_OR_END = (
    r"(?P<quotation>`[^`]*`|「[^「」]*」|『[^『』]*』|“[^“”]*”|（[^（）]*）|\"[^\"]*\")"
    r"|[。！？]+\s*"
)
_BEFORE_A_LETTER = r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=([^\W\d_]|`))"


class Clause(Struct, frozen=True, array_like=True):
    line: int
    text: str
    scenario: str = ""  # The one that it is a step of.
    is_condition: bool = False  # A GIVEN or WHEN step, or an AND after one.
    number: str = ""  # Of the criterion that it is part of, such as Kiro's `2.1`.
    is_argument: bool = False  # A line of the doc string or table of a Gherkin step.

    @property
    def in_context(self) -> str:
        return f"{self.scenario}: {self.text}" if self.scenario else self.text

    @property
    def quoted(self) -> str:
        """As a report shows it."""
        return f"{self.number}: {self.in_context}" if self.number else self.in_context


def split(lines: list[tuple[int, str]], headings: Mapping[int, str]) -> list[Clause]:
    """Join wrapped lines into paragraphs and list items, and then cut those into sentences.

    `lines` have their indexes. `headings` has the scenario that each of some lines starts.
    """
    paragraphs: list[Clause] = []
    scenario, is_open = "", False
    for index, line in lines:
        bullet = re.match(_BULLET, line)
        words = line[bullet.end() if bullet else 0 :].replace("**", "").strip()
        if index in headings:
            scenario, is_open = headings[index], False
        elif not words or words.startswith(("```", "~~~")):
            is_open = False
        elif is_open and not bullet and not words.startswith("|"):
            first = paragraphs.pop()
            paragraphs.append(Clause(first.line, cjk.joined(first.text, words), scenario))
        else:
            paragraphs.append(Clause(index + 1, words, scenario))
            is_open = True
    return list(_sentences(paragraphs))


def _sentences(paragraphs: list[Clause]) -> Iterator[Clause]:
    is_condition = False
    for paragraph in paragraphs:
        opening = cjk.separated(paragraph.text).lstrip()  # No space need follow a keyword.
        keyword = opening.partition(" ")[0].rstrip(":：").upper()
        if not (keyword in ("BUT", "OR") or re.match(FURTHER_STEP, opening, re.IGNORECASE)):
            starts_one = re.match(CONDITION_STEP, opening, re.IGNORECASE)
            is_condition = bool(paragraph.scenario and starts_one)
        for sentence in _split_sentences(paragraph.text):
            yield Clause(paragraph.line, sentence, paragraph.scenario, is_condition)


def _split_sentences(text: str) -> list[str]:
    ends = [gap.end() for gap in re.finditer(_BEFORE_A_LETTER, text) if not gap[1].islower()]
    if cjk.is_possible_in(text):
        ends += (x.end() for x in re.finditer(_QUOTATION_OR_END, text) if not x["quotation"])
    bounds = sorted({0, *ends, len(text)})
    return [text[start:end].rstrip() for start, end in pairwise(bounds)]
