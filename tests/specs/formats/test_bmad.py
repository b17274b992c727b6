import pytest

from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs import requirement_index
from openlore_gov.specs.formats import bmad
from openlore_gov.specs.project import Project

PLANS, WORK = "_bmad-output/planning-artifacts", "_bmad-output/implementation-artifacts"
STORY = f"{WORK}/1-1-lock-accounts.md"
CRITERIA = "# Story 1.1: Lock accounts\n\n## Acceptance Criteria\n\n"
STEPS = "**Given** 4 failures\n**When** another follows\n**Then** it locks\n"
EPICS = f"""\
## Requirements Inventory

FR1: It locks.

### Story 1.1: Lock an account

{STEPS}
### Story 1.2: Greet users

It greets.

### Story 1.3: Ban users [SUPERSEDED]

It bans.
"""


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        (f"{PLANS}/prd.md", "- **FR1:** It locks.\n- NFR1: It is fast.", ["FR1", "NFR1"]),
        (f"{PLANS}/prd.md", "## Non-Functional Requirements\n### Speed\n- In 2 s", ["Speed"]),
        (f"{PLANS}/prd.md", "# PRD\n\nLater.", []),
        (f"{PLANS}/prd/scope.md", "# Scope\n\n- FR1: in the MVP", None),
        (f"{PLANS}/prd-validation-report.md", "- **FR1:** is vague", None),
        (f"{PLANS}/epics.md", EPICS, ["Story 1.1", "Story 1.2"]),
        (f"{PLANS}/epics/index.md", "# Epics", None),
        ("docs/prd.md", "# Our product\n## Non-functional requirements\nFast.", None),
        ("docs/stories/1.1.lock.md", f"{CRITERIA}1. It locks.", ["AC1"]),
        (STORY, f"{CRITERIA}1. One\n   1. Inner\n3. Three\n3b. More", ["AC1", "AC3", "AC3b"]),
        (STORY, f"{CRITERIA}1. One\n1. Two", ["AC1", "AC2"]),
        (STORY, f"{CRITERIA}### AC 2 — Lock\n1. One\n### AC-4: Mail\nIt mails.", ["AC2", "AC4"]),
        (STORY, f"{CRITERIA}{STEPS}- and a detail\n\n{STEPS}", ["AC1", "AC2"]),
        (STORY, f"{CRITERIA}- Given a\n- When b\n- Then c\n- It mails", ["AC1", "AC2"]),
        (STORY, "## Critères d'acceptation\n\n- [ ] Il bloque.", ["AC1"]),
        (STORY, f"{CRITERIA}1. [Add acceptance criteria from epics/PRD]", []),
        (f"{WORK}/1-1-spike-findings.md", "# Findings\n\n1. It works.", None),
        (f"{WORK}/epic-1-retro-2026-01-02.md", f"{CRITERIA}1. Were vague.", None),
        (f"{WORK}/spec-lock.md", "## Tasks\n- Do\n\n**Acceptance Criteria:**\n- It locks", ["AC1"]),
        (f"{WORK}/spec-lock.md", "## Intent\n\n**Approach:** Lock it.", ["Intent"]),
        ("_bmad-output/specs/spec-a/SPEC.md", "- **CAP-1**\n  - **intent:** It locks.", ["CAP-1"]),
    ],
)
def test_requirements(path, text, names):
    """None is for a file that is no spec, and is not reported."""
    outline = bmad.read(text, path)
    assert (list(outline.spec.requirements) if outline.is_spec else None) == names


@pytest.mark.parametrize(
    "steps",
    [
        STEPS.replace("\n", "\n   "),
        "Given 4 failures, When another\n   follows, Then it locks",
        "**Given** 4 failures **When** another follows **Then** it locks",
    ],
)
def test_a_given_or_when_step_is_a_condition(steps):
    outline = bmad.read(f"{CRITERIA}1. {steps}", STORY)
    stated = [(each.text.rstrip(","), each.is_condition) for each in outline.clauses["AC1"]]
    assert stated == [
        ("Given 4 failures", True),
        ("When another follows", True),
        ("Then it locks", False),
    ]
    statement = outline.spec.requirements["AC1"].statement
    assert statement == "Given 4 failures, When another follows, Then it locks"


def names_by_spec(repo):
    with Workspace(str(repo.commit().path)) as workspace:
        head = snapshots.of_commit(workspace.objects, workspace.objects.commit("HEAD"))
        project = Project(head, "", workspace.cache)
        indexed = requirement_index.load(project).requirements
        names = {spec: list(project.spec(spec).requirements) for spec in project.spec_paths}
        assert names == {spec: project.requirement_names(spec) for spec in names}
        assert names == {spec: [x.name for x in indexed if x.spec == spec] for spec in names}
        return names


def test_a_story_with_its_own_file_counts_once_unless_it_is_linked(repo):
    repo.write(
        {
            f"{PLANS}/epics.md": EPICS,
            f"{PLANS}/epics-next.md": "### Story 1.1: Export reports\n\nIt exports.\n",
            f"{PLANS}/prd/functional-requirements.md": "- FR1: It locks.\n",
            f"{PLANS}/prds/prd-shop/prd.md": "#### FR-1: Lockout\n",
            STORY: f"{CRITERIA}1. It locks.\n",
            "_bmad-output/specs/spec-mail/SPEC.md": "- **CAP-1**: It mails.\n",
        }
    )
    assert names_by_spec(repo) == {
        "epics": ["Story 1.2"],
        "epics-next": ["Story 1.1"],
        "prd/functional-requirements": ["FR1"],
        "prd-shop": ["FR-1"],
        "1-1-lock-accounts": ["AC1"],
        "spec-mail": ["CAP-1"],
    }
    links = "requirements:\n  Story 1.1:\n    - lock.py\n"
    repo.write({"lock.py": "LIMIT = 5\n", "openspec/links/epics.yaml": links})
    assert names_by_spec(repo)["epics"] == ["Story 1.1", "Story 1.2"]


@pytest.mark.parametrize(
    ("item", "statement"),
    [
        (
            "(Lockout)\n  - **intent:** It locks.\n  - **success:** None gets in.",
            "Lockout: It locks.",
        ),
        ("(Lockout)\n  - It locks.", "Lockout: It locks."),
        ("— Lockout\n  - **intent:** It locks.", "Lockout: It locks."),
        ("\n  - **intent:** It locks.", "It locks."),
        ("It locks.\n  - Even for admins.", "It locks."),
    ],
)
def test_the_statement_of_a_capability_is_more_than_its_title(item, statement):
    read = bmad.read(f"## Capabilities\n\n- **CAP-2** {item}\n", "_bmad-output/specs/a/SPEC.md")
    assert read.spec.requirements["CAP-2"].statement == statement


FILE_WITH_NOTES = """\
# Story 1.1: Lock accounts

Status: draft

## Story

As an owner, I want safety.

## Acceptance Criteria

1. It locks.

## Senior Review

Nothing yet.
"""
EPIC_WITH_NOTES = """\
### Story 1.1: Lock accounts

**Status:** draft

As an owner, I want safety.

**Technical Notes:**
- Nothing yet.

**Acceptance Criteria:**
- It locks.
"""
SPEC_WITH_NOTES = """\
---
status: draft
---
# Lock accounts

## Boundaries

I want safety.

## Tasks & Acceptance

**Acceptance Criteria:**
- It locks.

## Design Notes

Nothing yet.
"""


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        (STORY, FILE_WITH_NOTES, ""),
        (f"{PLANS}/epics.md", EPIC_WITH_NOTES, "Story 1.1"),
        (f"{PLANS}/epics.md", EPIC_WITH_NOTES, ""),
        (f"{PLANS}/epics.md", EPIC_WITH_NOTES.replace("Criteria:**", "Criteria**"), "Story 1.1"),
        (f"{WORK}/spec-lock.md", SPEC_WITH_NOTES, ""),
    ],
)
def test_a_storys_status_and_notes_are_no_part_of_its_wording(path, text, name):
    def is_edit(old, new):
        before, after = (bmad.read(each, path) for each in (text, text.replace(old, new)))
        return before.spec.words_by_name[name].digest() != after.spec.words_by_name[name].digest()

    assert not is_edit("draft", "done")
    assert not is_edit("Nothing yet", "Used a counter")
    assert is_edit("safety", "speed")
    assert is_edit("It locks", "It warns")


def test_a_renumbered_criterion_clears_nothing_and_its_links_have_to_move(repo):
    links = ".openlore/links/1-1-lock-accounts.yaml"
    repo.write(
        {
            STORY: f"{CRITERIA}1. It locks.\n2. It greets.\n",
            "a.py": "def lock(n):\n    return n > limit\n",
            links: "requirements: {AC1: ['a.py::lock']}",
        }
    ).commit()
    repo.write({STORY: f"{CRITERIA}1. It greets.\n"})
    assert repo.found() == ["warning stale AC1 lock"]
    repo.write({STORY: f"{CRITERIA}1. It warns.\n2. It locks.\n3. It greets.\n"})
    repo.edit("a.py", ">", "<")
    assert sorted(repo.found()) == ["warning gap AC1 lock", "warning stale AC1 lock"]
    assert repo.edit("a.py", "<", ">").edit(links, "AC1", "AC2").found() == []
