import pytest

from openlore_gov.specs import citations


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("# retries (FR-003, FR-007b)", "FR3 FR7B"),
        ("def test_fr_003_locks():", "FR3"),
        ("See FR-WB-2 and NFR1.", "FR-WB2 NFR1"),
        ("_Requirements: 1.2, 3.1_", "REQ1 REQ3"),
        ("**Validates: Requirement 1A**", "REQ1A"),
        ("Requirements: 2.1-2.5", "REQ2"),
        ("要件 4", "REQ4"),
        ("(AC: 1, 3-5)", "AC1 AC3 AC4 AC5"),
        ("AC#2 and AC-7", "AC2 AC7"),
        ("the MAC 12 of frame3", ""),
    ],
)
def test_an_id_has_one_key_however_it_is_written(text, keys):
    assert citations.keys_in(text) == set(keys.split())


def test_a_title_that_mentions_an_id_is_not_cited_by_it():
    assert citations.keys_of(["FR-003", "2.4", "Unlike FR-009"]) == {"FR3", "REQ2"}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Spec 046, FR-001", {"046-tokens"}),
        ("Story 1.2", {"1-2-sign-in"}),
        ("see .kiro/specs/dark-mode/design.md", {"dark-mode"}),
        ("46 tokens in story 1.20", set()),
    ],
)
def test_a_spec_is_named_in_full_or_by_number(text, named):
    assert citations.specs_named(text, ["046-tokens", "1-2-sign-in", "dark-mode"]) == named
