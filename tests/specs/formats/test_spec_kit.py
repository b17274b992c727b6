from openlore_gov.specs.formats import spec_kit

SPEC = """\
# Feature Specification: Sign in

## User Scenarios & Testing

### User Story 1 - Lockout (Priority: P1)

1. **Given** 4 failures, **When** another follows, **Then** the account is locked

## Requirements

- **FR-001**: System MUST lock an account after 5 failed attempts

## Success Criteria

- **SC-001**: Nobody guesses a password
"""
TEMPLATE = """\
# Feature Specification: [FEATURE NAME]

- **FR-001**: Users MUST be able to [key interaction]
- **FR-002**: System MUST retain user data for [NEEDS CLARIFICATION: how long?]
"""


def test_stories_and_their_scenarios_are_parts():
    story, requirement, success = spec_kit.read(SPEC, "specs/001-sign-in/spec.md").parts
    assert [(each.line, each.steps) for each in story.scenarios] == [
        (7, ("Given 4 failures", "When another follows", "Then the account is locked"))
    ]
    assert (story.requirement, requirement.requirement, success.requirement) == ("", "FR-001", "")


def test_only_a_real_spec_with_no_requirement_is_reported(repo):
    verdict = (
        repo.write({"README.md": "# Shop\n"})
        .commit()
        .write(
            {
                "specs/001-sign-in/spec.md": b"\xef\xbb\xbf" + SPEC.replace("\n", "\r\n").encode(),
                "specs/002-new/spec.md": TEMPLATE,
                "specs/auth/spec.md": "### Requirement: Lockout\n\n- FR-1: It SHALL lock.\n",
                "specs/models/spec.md": "# How to run these tests\n",
                "specs/models/user_spec.rb": "describe User do end\n",
            }
        )
        .verdict()
    )
    assert verdict.specs == 1
    (note,) = verdict.notes
    assert note.startswith("specs/002-new/spec.md:1: it has no requirement")


def test_an_id_may_be_in_lower_case():
    read = spec_kit.read("- **fr-001**: It locks.\n- Nfr2: It is quick.\n", "specs/001-a/spec.md")
    assert list(read.spec.requirements) == ["FR-001", "NFR2"]


def test_a_linked_spec_that_cannot_be_read_blocks_as_its_strictest_link_does(repo):
    path = "specs/001-a/spec.md"
    links = "requirements: {FR-001: [a.py, 'a.py::lock']}\nlenient: [a.py]"
    repo.write({path: "- **FR-001**: It locks.\n", ".openlore/links/001-a.yaml": links})
    repo.write({"a.py": "def lock(): ...\n"}).commit().write({path: b"\xff"})
    (finding,) = repo.verdict().findings
    assert finding.severity == "warning"
    assert f"{path}:1: this is not UTF-8" in finding.message
    assert finding.suggestion.startswith(f"Mend {path}")
