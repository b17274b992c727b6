import re

import msgspec
import pytest

from openlore_gov.decisions import adr_text, spec_text
from openlore_gov.decisions.records import Content, Decision
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.documents import decode
from openlore_gov.specs import adrs, parts
from openlore_gov.specs.formats import openspec
from tests.fuzz.mutation import holds, texts
from tests.repo import spec

SPECS = [
    spec(Cookie="It SHALL last.\n> Implementation: `a/b.py::c`, `d` in `e.py`", Lock="It MUST."),
    "---\na: b\n---\n# A\n> Source files: a.py, b/**\n## Requirements\n### Plain\nIt SHALL.\n"
    "```\n### Requirement: No\n```\n#### Scenario: S\n<!-- openlore-test: skip -->\n## Decisions\n",
    "## ADDED Requirements\n### Requirement: A\nIt SHALL.\n## RENAMED Requirements\n"
    "- FROM: `### Requirement: B`\n- TO: `### Requirement: C`\n## REMOVED Requirements\n"
    "### Requirement: D\n",
]
ADRS = [
    "---\nstatus: accepted\nfiles: [a.py]\nlayers:\n  - a\n  - [b, c]\nforbid:\n  - from: a\n"
    "    to: b\n---\n# Title\n\n## Decision Outcome\n\nUse `a/b.py`.\n",
    "# 1. Title\n\nDate: 2020-01-02\n\n## Status\n\nAccepted\n\nSupersedes [ADR-2](0002-b.md)\n\n"
    "**Domains**: a, b\n\n## Decision\n\nSo.\n",
    "Title\n=====\n\n| Status | Date |\n|---|---|\n| Accepted | 1 May 2020 |\n\n## Decision\nSo.\n",
]
MARKDOWN = [*"#`*>-|[]():_<&!", "```\n", "<!--", "-->", "---\n", "## ", "### Requirement: ", "::"]
MARKDOWN += ["> Implementation: ", "Status: ", "===\n", "    ", "&a ", "*a", "{", "files: "]


def plain(text):
    return decode(text.encode(), "file")


def decision(text):
    content = Content(title=text[:40] + "T", rationale=text, consequences=text, requirement=text)
    actor = Actor("Test", "script")
    return Decision(ids=["1a2b"], content=content, gist="", places=[], actor=actor, time="")


def read_spec(text):
    for read in (openspec.parse_spec, openspec.parse_delta, parts.parse):
        assert msgspec.msgpack.encode(read(plain(text)))


def read_adr(text):
    assert msgspec.msgpack.encode(adrs.parse(plain(text), "0001-a.md"))


def write_back(text, words="It is kinder."):
    spec_text.require_closed_fences(text, "spec.md")
    before = openspec.parse_spec(plain(text))
    if re.search(r"(?m)^# +Requirement:", plain(text)):  # That holds whatever is added below.
        return
    written = spec_text.with_requirement(text, decision(words), "2020-01-02")
    after = openspec.parse_spec(plain(written))
    old, new = ({(k, v.digest()) for k, v in x.words_by_name.items()} for x in (before, after))
    assert old - new == {("", before.words.digest())}
    assert len(after.requirements) == len(before.requirements) + 1
    assert "1a2b" in after.decisions
    assert [x.written for x in after.markers] == [x.written for x in before.markers]


def supersede(text):
    spec_text.require_closed_fences(text, "0001-a.md")
    after = adr_text.superseded(text, "0001-a.md", "[ADR-3](0003-c.md)")
    old, new = (adrs.parse(plain(each), "0001-a.md") for each in (text, after))
    assert (new.status, new.files, new.layers) == ("superseded", old.files, old.layers)


@pytest.mark.parametrize(
    ("check", "samples"),
    [
        (read_spec, SPECS),
        (write_back, SPECS),
        (read_adr, ADRS),
        (supersede, ADRS),
    ],
)
def test_a_document_is_read_or_refused_and_an_edit_keeps_the_rest(check, samples):
    holds(check, texts(samples, MARKDOWN, 30))


def test_a_decisions_words_never_become_part_of_a_specs_structure():
    holds(lambda words: write_back(SPECS[0], words), texts(["So it\nis.\n"], MARKDOWN, 30))
