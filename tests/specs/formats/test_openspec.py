import shutil

import pytest

from openlore_gov.foundation.documents import decode
from openlore_gov.specs.formats.openspec import parse_delta, parse_spec, read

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
    assert (before["Cookie"].words.digest() != after["Cookie"].words.digest()) == counts
    assert before["Lockout"].words.digest() == after["Lockout"].words.digest()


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


ONE, TWO = (
    f"### Requirement: {name}\nIt SHALL work.\n\n#### Scenario: Use\n- **WHEN** so\n\n"
    for name in ("One", "Two")
)
LAYOUTS = {
    "no space": ONE + TWO.replace("### R", "###R"),
    "no-break space": ONE + TWO.replace("### R", "###\u00a0R"),
    "wide space": ONE + TWO.replace("### R", "###\u3000R"),
    "first level": f"{ONE}# Later\n\n{TWO}",
    "rules": f"{ONE}---\n\n{TWO}",
    "fence in a list": f"{ONE}- a\n  - b\n    ```\n    x\n\n    ```\n\n{TWO}",
    "fenced heading": f"{ONE}- a\n     ~~~\n### Requirement: No\n     ~~~\n\n{TWO}",
}


@pytest.mark.parametrize("start", ["", "---\n", "---\ntitle: A\n---\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_requirements_in_every_layout_that_openspec_reads(start, layout):
    spec = parse_spec(f"{start}## Purpose\nWork.\n\n## Requirements\n{LAYOUTS[layout]}")
    delta = parse_delta(f"{start}## ADDED Requirements\n{LAYOUTS[layout]}")
    assert list(spec.requirements) == list(delta.written) == ["One", "Two"]


@pytest.mark.skipif(not shutil.which("openspec"), reason="OpenSpec is not installed")
def test_openspec_archives_the_same_requirements(repo):
    for number, body in enumerate(LAYOUTS.values()):
        delta = f"---\n## ADDED Requirements\n{body}"
        repo.write({f"openspec/changes/all/specs/s{number}/spec.md": delta.encode()})
    told = repo.sh("openspec archive all --yes --no-validate", OPENSPEC_TELEMETRY="0")
    assert told.count("+ 2 added") == len(LAYOUTS)
    for number in range(len(LAYOUTS)):
        spec = parse_spec(repo.read(f"openspec/specs/s{number}/spec.md"))
        assert list(spec.requirements) == ["One", "Two"]


def test_closing_marks_are_no_part_of_a_new_name():
    delta = parse_delta(
        "## RENAMED Requirements\n- FROM: `### Requirement: C# ###`\n- TO: ###Requirement: F# #\n"
    )
    assert delta.renamed == {"C#": "F#"}


def test_a_marker_may_go_on_in_the_next_line():
    found = parse_spec("# T\n> Source files: `a.py`,\n> `b.py`\n").markers
    assert [(marker.path, marker.line) for marker in found] == [("a.py", 2), ("b.py", 3)]


def test_both_requirements_of_one_name_count_in_its_words():
    def words(first, second):
        text = f"## Requirements\n### Requirement: A\n{first}\n### Requirement: A\n{second}\n"
        return parse_spec(text).requirements["A"].words.digest()

    assert len({words("One", "Two"), words("Six", "Two"), words("One", "Six")}) == 3


@pytest.mark.parametrize(
    ("body", "steps"),
    [
        (
            "- **THEN** it SHALL NOT be\n  archived\n- **AND** b",
            ["THEN it SHALL NOT be archived", "AND b"],
        ),
        ("- THEN it\nSHALL stop\n  - first", ["THEN it SHALL stop", "first"]),
        ("WHEN a\nand b\nTHEN c", ["WHEN a and b", "THEN c"]),
        ("- WHEN a\n  **THEN** b\n\nnote", ["WHEN a", "THEN b", "note"]),
        ("- THEN:\n  ```\n  a\n  b\n  ```\n  | c |", ["THEN:", "```", "a", "b", "```", "| c |"]),
        ("- 那么 系统\n  拒绝", ["那么 系统拒绝"]),
    ],
)
def test_a_wrapped_step_is_one_step(body, steps):
    outline = read(f"### Requirement: A\nIt SHALL.\n#### Scenario: S\n{body}\n")
    assert [list(each.steps) for part in outline.parts for each in part.scenarios] == [steps]
