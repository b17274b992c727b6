"""OpenSpec with translated headings."""

import json

import pytest

from openlore_gov.specs.formats import openspec
from tests.repo import LOGIN, SPEC

TEMPLATE = (
    "## {}\nLend.\n\n## {}\n\n### {}Term\nIt lends.\n\n"
    "#### {}Loan\n- **{}** a\n- **{}** b\n- **{}** c\n"
)


@pytest.mark.parametrize(
    "words",
    [
        "Purpose|Requirements|Requirement：|Scenario：|WHEN|AND|THEN",
        "目的|需求|需求:|场景：|当|并且|那么",
        "目的|要件|要件: |シナリオ: |もし|かつ|ならば",
        "목적|요구사항|요구사항: |시나리오: |만약|그리고|그러면",
        "Propósito|Requisitos|Requisito: |Escenario: |CUANDO|Y|ENTONCES",
        "Objectif|Exigences|Exigence : |Scénario : |QUAND|ET|ALORS",
        "Zweck|Anforderungen|Anforderung: |Szenario: |WENN|UND|DANN",
    ],
)
@pytest.mark.parametrize("space", [" ", ""])
def test_a_translated_spec_reads_like_an_english_one(words, space):
    outline = openspec.read(TEMPLATE.format(*words.split("|")).replace("# ", f"#{space}"))
    assert (outline.spec.purpose, list(outline.spec.requirements)) == ("Lend.", ["Term"])
    steps = [(each.scenario, each.is_condition) for each in outline.clauses["Term"][1:]]
    assert steps == [("Loan", True), ("Loan", True), ("Loan", False)]


def test_a_translated_delta():
    delta = openspec.parse_delta(
        "## 新增需求\n### 需求：甲\n必须。\n## REQUISITOS MODIFICADOS\n### Requisito: B\nDebe.\n"
        "## REMOVED 要件\n### 要件: C\n## 重命名需求\n- 从：`### 需求：D`\n- 到：`### 需求：E`\n"
    )
    assert (list(delta.written), delta.removed, delta.renamed) == (["甲", "B"], ("C",), {"D": "E"})


def test_links_and_acknowledgements_that_have_the_label_in_the_name_still_count(shop):
    shop.edit(SPEC, "Requirement: Lockout", "Requisito: Lockout")
    shop.edit("openspec/links/auth.yaml", "Lockout:", "'Requisito: Lockout':").commit()
    assert shop.edit(LOGIN, ">= 5", "> 5").found() == ["warning gap Lockout lock_out"]
    shop.sh("openlore ack --reason 'It still locks.'")
    (file,) = (shop.path / "openspec/acks/auth").iterdir()
    file.write_text(
        json.dumps(json.loads(file.read_text()) | {"requirement": "Requisito: Lockout"})
    )
    assert shop.found() == []


def test_a_spec_with_no_requirement_is_reported_when_it_changes(shop):
    notes = (
        shop.write({"openspec/specs/fees/spec.md": "# Fees\nNone yet.\n"}).stage().verdict().notes
    )
    assert any("fees/spec.md:1: it has no requirement. OpenSpec has" in note for note in notes)
    assert not shop.commit().edit(LOGIN, ">= 5", "> 5").verdict().notes
