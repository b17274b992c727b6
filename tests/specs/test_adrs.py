import pytest

from openlore_gov.specs.adrs import parse
from tests.repo import CONFIG, LOGIN


@pytest.mark.parametrize(
    ("name", "text", "label", "status"),
    [
        ("0001-a.md", "# 1. Use X\n\n## Status\n\nAccepted\n", "ADR-0001", "accepted"),
        (
            "0001-a.md",
            "# 1. Use X\n## Status\nSuperceded by [2. Y](0002-y.md)\n",
            "ADR-0001",
            "superseded",
        ),
        (
            "0002-a.md",
            "# 2. Use X\n## Status\nAccepted\n\nSupercedes [1](a.md)\n",
            "ADR-0002",
            "accepted",
        ),
        ("0003-a.md", "# Use X\n\n* Status: rejected\n", "ADR-0003", "rejected"),
        (
            "0004-a.md",
            '---\nstatus: "superseded by ADR-0123"\n---\n# Use X\n',
            "ADR-0004",
            "superseded",
        ),
        ("0005-a.md", "# Use X\n\n```yaml\nstatus: rejected\n```\n", "ADR-0005", ""),
        ("0006-a.md", "# Use X\n- **Status:** `Accepted` · Shipped\n", "ADR-0006", "accepted"),
        (
            "0007-a.md",
            "# Use X\n| Date | Status |\n|---|---|\n| 2024 | On hold |\n",
            "ADR-0007",
            "on hold",
        ),
        (
            "0008-a.md",
            "# Use X\nStatus: Accepted\n\nSuperseded in part by ADR-9\n",
            "ADR-0008",
            "accepted",
        ),
        ("20240131-a.md", "# Use X\n\n- Status: draft\n", "20240131-a", "draft"),
        ("2024-01-31-a.md", "# Use X\n", "2024-01-31-a", ""),
        ("ARCH-001-a.md", "---\ntitle: Use X\nfiles: [src/**]\n---\n", "ARCH-001", ""),
        (
            "adr-0002-a.md",
            "# ADR-0002: Use X\n## Status\naccepted\n**Domains**: a\n",
            "ADR-0002",
            "accepted",
        ),
    ],
)
def test_each_dialect(name, text, label, status):
    adr = parse(text, name)
    assert (adr.label, adr.title, adr.status) == (label, "Use X", status)


@pytest.mark.parametrize(
    "name", ["README.md", "index.md", "template.md", "0000-template.md", "adr-template.md"]
)
def test_templates_and_indexes_are_no_adrs(name):
    assert parse("# Title\n## Status\nAccepted\n## Decision\nX\n", name) is None


@pytest.mark.parametrize(
    ("folder", "pointer"),
    [
        *[(folder, {}) for folder in ("adr", "doc/adr", "Docs/ADR", "docs/decisions")],
        *[(folder, {}) for folder in (".archgate/adrs", "openspec/decisions")],
        *[(folder, {}) for folder in ("docs/internal/adr", "Architecture/Decisions")],
        ("why", {".adr-dir": b"\xef\xbb\xbfwhy\r\n"}),
        ("why", {".log4brains.yml": "project:\n  packages:\n    - adrFolder: ./why\n"}),
        ("why", {CONFIG: {"adr": {"folders": ["why"]}}}),
    ],
)
def test_each_folder(shop, folder, pointer):
    text = "\ufeff---\r\nstatus: accepted\r\n---\r\n# X\r\n\r\nIn `shop/login.py`.\r\n"
    shop.write({f"{folder}/0001-x.md": text.encode(), **pointer}).commit()
    assert shop.edit(LOGIN, "Hello", "Hi").found() == ["info adr-gap shop/login.py"]


@pytest.mark.parametrize(
    ("section", "summary"),
    [
        ("We use\n[X](https://x.test/a).\n\n- Not this.", "We use X."),
        ('Chosen option: "X", because\n\n* it is\n  small\n* we know it\n\nMore.',
         'Chosen option: "X", because it is small; we know it'),
        ("**Key conventions:**\n\n1. Use `a[b](c)`.\n2. No Y.", "Use `a[b](c)`. No Y."),
        ("### Storage\n\nKeep bytes:\n\n### Reading\n\n- Not this.", "Keep bytes:"),
        ("| a | b |\n|---|---|\n\nUse a.", "Use a."),
        (f"- {'x' * 200}\n- y", f"{'x' * 200} ..."),
        ("## Consequences\n\nNot this.", ""),
    ],
)  # fmt: skip
def test_the_decision_is_a_whole_statement(section, summary):
    assert parse(f"# X\n\n## Decision\n\n{section}\n", "0001-a.md").decision == summary


def test_a_pending_adr_is_proposed():
    assert parse("# X\n## Status\nPending (we may\nchange it)\n", "0001-a.md").status == "proposed"


def test_a_rejected_path_is_not_governed_for_being_named():
    text = "---\nnot-files: [tests/**]\n---\n# X\nIn `src/`, though not in `tests/**`.\n"
    assert parse(text, "0001-a.md").mentions == ("src/",)


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("Partially superseded by ADR-9", "accepted"),
        ("Superseded in part by ADR-9", "accepted"),
        ("Accepted, and later superseded by ADR-9", "superseded"),
    ],
)
def test_an_adr_that_is_superseded_only_in_part_stays_in_force(written, status):
    assert parse(f"# Use X\n## Status\n{written}\n", "0001-a.md").status == status


def test_notes_with_no_number_status_or_decision_are_no_adr():
    assert parse("# Meeting notes\n\nWe talked.\n", "notes.md") is None
