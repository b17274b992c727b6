import pytest

from openlore_gov.specs.formats import kiro

LOCKOUT = """
**User Story:** As an admin, I want to lock out guessers, so that accounts are safe

#### Acceptance Criteria

1. WHEN 5 attempts fail THEN the system SHALL lock the account
2. WHILE it is locked THE system SHALL refuse what Requirement 2 allows
"""
SPEC = f"""# Requirements Document

## Introduction

Signing in.

## Requirements

### Requirement 1
{LOCKOUT}
### Requirement 2: Session

1. THE system SHALL keep a session for 30 minutes
"""


def test_a_requirement_is_named_without_its_number():
    outline = kiro.read(SPEC)
    assert outline.spec.purpose == "Signing in."
    assert {name: each.ids for name, each in outline.spec.requirements.items()} == {
        "Lock out guessers": ("1", "Requirement 1", "1.1", "1.2"),
        "Session": ("2", "Requirement 2", "Requirement 2: Session", "2.1"),
    }
    [clause] = outline.clauses["Session"]
    assert clause.quoted == "2.1: THE system SHALL keep a session for 30 minutes"
    assert SPEC.split("\n")[clause.line - 1].endswith(clause.text)


@pytest.mark.parametrize(
    ("heading", "number"),
    [
        ("### Requirement 1A: Lock", "1A"),
        ("## requirement 3 - Lock", "3"),
        ("### **Requirement 3:** Lock", "3"),
        ("### 要件1：Lock", "1"),
        ("### 要件 \uff12：Lock", "2"),
        ("### 需求 A01：Lock", "A01"),
        ("### R3：Lock", "R3"),
        ("### REQ-004 Lock", "REQ-004"),
        ("### Yêu cầu 7: Lock", "7"),
        ("### 4. Lock", "4"),
    ],
)
def test_headings_are_known_by_number_and_structure(heading, number):
    others = "## 1. Goals\n\n1. Be safe\n\n## 2. Requirements\n\n"
    body = "\n**故事：** 我希望鎖定\n\n#### 驗收條件\n\n1. 失敗五次後鎖定\n"
    [requirement] = kiro.read(others + heading + body).spec.requirements.values()
    assert requirement.name == "Lock"
    assert (requirement.ids[0], requirement.ids[-1]) == (number, f"{number}.1")


def test_examples_and_comments_are_no_requirements():
    text = f"```\n### Requirement 1\n```\n<!--\n### Requirement 2\n{LOCKOUT}-->\n"
    assert not kiro.read(text).spec.requirements


@pytest.mark.parametrize("criterion", ["3. ", "7.3 ", "- **7.3** ", "7.3. ", "3) "])
def test_renumbering_changes_no_words(criterion):
    text = SPEC.replace("Requirement 2", "Requirement 7").replace("1. THE", f"{criterion}THE")
    assert kiro.read(text).spec.words_by_name == kiro.read(SPEC).spec.words_by_name
    assert "7.3" in kiro.read(text).spec.requirements["Session"].ids


def test_a_new_value_changes_only_its_requirements_words():
    old, new = (kiro.read(x).spec.words_by_name for x in (SPEC, SPEC.replace("30", "60")))
    assert [name for name in old if old[name] != new[name]] == ["Session", ""]


def test_namesakes_are_told_apart_by_their_words():
    text = "### Requirement 1: Lock\n1. It SHALL shut\n### Requirement 2: Lock\n1. It SHALL open\n"
    assert list(kiro.read(text).clauses) == ["Lock (It SHALL shut)", "Lock (It SHALL open)"]


def test_other_numbered_headings_are_no_requirements():
    ears, plan = "1. 系统 SHALL 锁定\n", "**目标:** 快\n\n**内容:**\n- 缓存\n"
    text = (
        f"## 阶段 1: A\n### 需求 1: B\n#### Phase 1 验收标准\n{ears}### 需求 2: C\n{ears}"
        f"## 其他\n### NFR-1: D\n{ears}## 计划\n### 1. E\n{plan}"
    )
    assert list(kiro.read(text).clauses) == ["B", "C", "D"]
