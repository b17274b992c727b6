"""Which lines define an id, and which only mention one."""

import pytest

from openlore_gov.specs.formats import spec_kit


def statements(text):
    outline = spec_kit.read(f"## Requirements\n\n{text}\n", "specs/001-a/spec.md")
    return {name: each.statement for name, each in outline.spec.requirements.items()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- **FR-001**: It locks.", {"FR-001": "It locks."}),
        ("* **FR1:** It locks.", {"FR1": "It locks."}),
        ("1. NFR-2a: It\n   locks.", {"NFR-2a": "It locks."}),
        ("- [x] **FR-WB-2** It locks.", {"FR-WB-2": "It locks."}),
        ("- **FR-091g2**：It locks.", {"FR-091g2": "It locks."}),
        ("- **FR-1 (Lockout)**: It locks.", {"FR-1": "(Lockout): It locks."}),
        ("**FR-1**: One.\n**FR-2**: Two.\n\nA remark.", {"FR-1": "One.", "FR-2": "Two."}),
        ("#### FR-1: Lockout\n\nIt locks.", {"FR-1": "Lockout: It locks."}),
        ("| Id | Text |\n|-|-|\n| **FR1** | It locks. |", {"FR1": "It locks."}),
        ("| FR1 | Short |\n\n- FR1: It locks.", {"FR1": "It locks."}),
        ("- FR-1: It locks.\n\n## Notes\n\n- **FR-1**: was hard", {"FR-1": "It locks."}),
        ("- FR-1: It locks, unlike\n  **FR-7** here.", {"FR-1": "It locks, unlike FR-7 here."}),
        ("- FR-1 is covered by a test.\n- **FR-2, FR-3**: Done.\n- **FR-4**'s limit", {}),
        ("### Traceability\n\n| FR1 | Epic 1 |", {}),
        ("<!--\n- **FR-1**: It locks.\n-->\n```\n- **FR-2**: It locks.\n```", {}),
        ('- **FR-1**: System MUST [specific capability, e.g., "sign in"]\n- FR2: {{text}}', {}),
        ("- **FR-1**: ~~It locks.~~ Superseded by FR-2\n- **FR-3**: *(Removed)*", {}),
        ("- **FR-1**: Removed files are kept.", {"FR-1": "Removed files are kept."}),
    ],
)
def test_definitions(text, expected):
    assert statements(text) == expected


def test_an_item_has_what_is_indented_below_it_but_not_an_inner_item():
    text = "- **FR-1**: It locks:\n  - after 5 tries\n  - **FR-1a**: It mails.\n\nA remark.\n"
    clauses = spec_kit.read(text, "spec.md").clauses
    assert {name: [(x.line, x.text) for x in each] for name, each in clauses.items()} == {
        "FR-1": [(1, "It locks:"), (2, "after 5 tries")],
        "FR-1a": [(3, "It mails.")],
    }


def test_layout_does_not_change_the_words():
    def words(text):
        return spec_kit.read(text, "spec.md").spec.requirements["FR-1"].words.digest()

    plain = words("- **FR-1**: It locks after 5 tries.")
    assert words("\n* FR-1: It **locks**\n  after 5 tries <!-- why? -->\n\n---\n") == plain
    assert words("- **FR-1**: It locks after 6 tries.") != plain
