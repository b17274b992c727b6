import pytest

from openlore_gov.documents import decode
from openlore_gov.specs.openspec import parse_delta, parse_spec

SPEC = """\
# Auth
> Source files: src/a.py, `src/b.py`

## Purpose
Sign in.

## Requirements

### Requirement: Cookie ##
> Implementation: `issue` in `src/a.py` · confidence: llm

The cookie SHALL be safe.

```markdown
### Requirement: Fenced
> Source files: src/fenced.py
```

#### Scenario: One
- **WHEN** so

### requirement: Lockout
It SHALL lock.
- **Implementation**: `Gate.lock::src/a.py`, `src/c.ts#lock`

## Technical Notes
- **Implementation**: `src/d.py, src/e.py`
"""


@pytest.mark.parametrize(
    "saved",
    [
        SPEC.encode(),
        SPEC.encode("utf-8-sig"),
        SPEC.replace("\n", "\r\n").encode(),
        SPEC.replace("\n", "\r").encode(),
    ],
    ids=["plain", "bom", "crlf", "cr"],
)
def test_requirements_and_markers_however_the_file_is_saved(saved):
    spec = parse_spec(decode(saved, "spec.md"))
    assert spec == parse_spec(SPEC)
    assert [(r.name, r.line, r.statement) for r in spec.requirements.values()] == [
        ("Cookie", 12, "The cookie SHALL be safe."),
        ("Lockout", 23, "It SHALL lock."),
    ]
    assert [(m.requirement, m.path, m.symbol) for m in spec.markers] == [
        ("", "src/a.py", ""),
        ("", "src/b.py", ""),
        ("Cookie", "src/a.py", "issue"),
        ("Lockout", "src/a.py", "Gate.lock"),
        ("Lockout", "src/c.ts", "lock"),
        ("", "src/d.py", ""),
        ("", "src/e.py", ""),
    ]


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("SHALL be safe", "SHALL  be\n_safe_", False),
        ("- **WHEN**", "* __WHEN__", False),
        ("`issue` in", "`other` in", False),
        ("SHALL be", "SHALL NOT be", True),
        ("**WHEN** so", "**WHEN** not", True),
        ("Fenced", "Example", True),
    ],
)
def test_what_counts_as_a_requirements_words(old, new, counts):
    before, after = (parse_spec(text).requirements for text in (SPEC, SPEC.replace(old, new)))
    assert (before["Cookie"].words != after["Cookie"].words) == counts
    assert before["Lockout"].words == after["Lockout"].words


def test_every_section_of_a_delta():
    delta = parse_delta(
        "## added requirements\n### Requirement: New\nIt SHALL.\n"
        "## MODIFIED Requirements\n### Requirement: Changed\nIt SHALL.\n"
        "## REMOVED Requirements\n### Requirement: Gone\n- `### Requirement: Listed`\n"
        "~~~\n### Requirement: Fenced\n~~~\n"
        "## RENAMED Requirements\n- FROM: `### Requirement: Old`\nTO: ### Requirement: Fresh\n"
    )
    assert list(delta.written) == ["New", "Changed"]
    assert (delta.removed, delta.renamed) == (("Gone", "Listed"), {"Old": "Fresh"})
