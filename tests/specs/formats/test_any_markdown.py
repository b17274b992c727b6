from openlore_gov.specs.formats import any_markdown

TEXT = """\
# Shop

## Contents

- [Sign in](#sign-in)

## 1. Sign in

### 1.1 Limits

It locks after 5 tries.

Uploads
-------

- REQ-7: It scans each file.

### Limits

At most 10 MB.

### 404\N{NO-BREAK SPACE}pages

They link home.

### Later

TBD
"""


def test_sections_with_text_are_requirements():
    requirements = any_markdown.read(TEXT, "SPEC.md").spec.requirements
    assert [(x.name, x.line, x.statement, x.ids) for x in requirements.values()] == [
        ("Sign in / Limits", 11, "It locks after 5 tries.", ("1.1",)),
        ("REQ-7", 16, "It scans each file.", ()),
        ("Uploads / Limits", 20, "At most 10 MB.", ()),
        ("404 pages", 24, "They link home.", ()),
    ]


def test_the_config_decides_a_files_format_and_a_named_file_is_never_passed_over(repo):
    files = {"markdown": ["specs/001-shop/spec.md"], "bmad": ["notes.md"]}
    repo.write(
        {
            ".openlore/config.json": {"specs": {"files": files}},
            "specs/001-shop/spec.md": TEXT,
            "notes.md": "# Notes\n",
            "README.md": TEXT,
        }
    )
    verdict = repo.commit().write({"notes.md": "# More notes\n"}).verdict()
    assert verdict.specs == 1
    assert [note.partition(":")[0] for note in verdict.notes] == ["notes.md"]


def test_a_statement_has_no_checkbox():
    read = any_markdown.read("# Beds\n\n- [x] A bed holds seeds\n", "a.md")
    assert read.spec.requirements["Beds"].statement == "A bed holds seeds"
