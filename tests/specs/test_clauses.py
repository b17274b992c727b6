from openlore_gov.specs.formats import openspec, openspec_delta

SPEC = """\
## Requirements
### Requirement: Lockout
An account SHALL lock after five failures, e.g. Bad
passwords. It MUST say so. <!-- A note. -->

#### Scenario: Guessing
- **WHEN** the fifth attempt
  fails
- **THEN** it locks
"""


def test_wrapped_lines_are_joined_and_cut_into_sentences_and_steps():
    found = openspec.read(SPEC).clauses["Lockout"]
    assert [(each.line, each.scenario, each.text) for each in found] == [
        (3, "", "An account SHALL lock after five failures, e.g. Bad passwords."),
        (3, "", "It MUST say so."),
        (7, "Guessing", "WHEN the fifth attempt fails"),
        (9, "Guessing", "THEN it locks"),
    ]


def test_a_delta_states_only_what_it_adds_or_modifies():
    delta = SPEC.replace("## Req", "## MODIFIED Req", 1)
    delta += "## REMOVED Requirements\n### Requirement: Cookie\n**Reason**: None.\n"
    assert list(openspec_delta.read(delta).clauses) == ["Lockout"]
