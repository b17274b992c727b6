"""Write-back and renumbering, where the user's files are unusual."""

import pytest

from openlore_gov.decisions import adr_text
from openlore_gov.foundation.errors import FileError
from openlore_gov.specs.formats.openspec import parse_spec
from tests.decisions.test_writeback import TODAY, decide
from tests.repo import LINKS, LOGIN, SPEC, spec

NEW = "[ADR-0002](0002-b.md)"


def test_a_decision_that_is_not_approved_is_not_written(shop):
    name = shop.record(LOGIN)
    refusal = shop.sh(f"openlore decisions --sync --id {name}", code=2)
    assert f"{name} is not approved: its status is draft" in refusal
    assert shop.sh("git status --short") == ""


def test_an_open_code_fence_stops_every_write(shop):
    name = shop.write({SPEC: shop.read(SPEC) + "\n```\ncode\n"}).commit().record(LOGIN)
    refusal = shop.sh(f"openlore decisions --approve {name} --sync", code=2)
    assert "this code fence is never closed" in refusal
    assert (shop.sh("git status --short"), shop.statuses()) == ("", {name: "approved"})


def test_code_that_is_yet_to_come_is_linked_by_the_next_write_back(shop):
    name = shop.record("shop/pay.py", flags="--spec auth")
    notes = shop.json(f"openlore decisions --approve {name} --sync")["notes"]
    assert notes[0].startswith("shop/pay.py is not in the project yet")
    assert "pay.py" not in shop.read(LINKS)
    shop.write({"shop/pay.py": "RATE = 1\n"})
    assert shop.json("openlore decisions --sync")["modifiedSpecs"] == [LINKS]
    assert "shop/pay.py" in shop.read(LINKS)


def test_a_title_that_a_requirement_has_already_gets_the_decisions_id(shop):
    name = decide(shop, LOGIN, title="lockout")
    names = list(parse_spec(shop.read(SPEC)).requirements)
    assert names == ["Cookie", "Lockout", f"lockout ({name})"]


def test_a_specs_only_requirement_is_left_for_a_person_to_remove(shop):
    other = "openspec/specs/ui/spec.md"
    old = decide(shop.write({other: spec()}).commit(), flags="--spec ui")
    new = shop.commit().record(LOGIN, title="Do not greet", flags=f"--supersedes {old}")
    notes = shop.json(f"openlore decisions --approve {new} --sync")["notes"]
    assert notes == [
        f"{other} has no other requirement than the superseded 'Greet briefly'. Remove it by hand."
    ]
    assert list(parse_spec(shop.read(other)).requirements) == ["Greet briefly"]
    assert f"**Status:** Superseded by {new}" in shop.read(other)


def test_superseding_a_decision_with_no_spec_keeps_its_entry(repo):
    old = decide(repo, "a.py")
    new = decide(repo.commit(), "a.py", title="Do not greet", flags=f"--supersedes {old}")
    text = repo.read("openspec/decisions.md")
    assert f"**Status:** Superseded by {new}\n**Date:** {TODAY}\n**ID:** {old}" in text
    assert f"**Status:** Approved\n**Date:** {TODAY}\n**ID:** {new}" in text


@pytest.mark.parametrize(
    ("folder", "markers", "dialect", "name"),
    [
        ("adr", set(), "madr", "0003-cafe-au-lait.md"),
        ("doc/adr", set(), "nygard", "0003-cafe-au-lait.md"),
        ("records", {".adr-dir"}, "nygard", "0003-cafe-au-lait.md"),
        ("docs/adr", {".log4brains.yml"}, "log4brains", "20240506-cafe-au-lait.md"),
        (".archgate/adrs", set(), "archgate", "ARCH-003-cafe-au-lait.md"),
        ("openspec/decisions", set(), "openlore", "adr-0003-cafe-au-lait.md"),
    ],
)
def test_a_folder_with_no_adr_gets_the_style_of_its_tool(folder, markers, dialect, name):
    style = adr_text.usual_style(folder, markers)
    assert (style.dialect, style.name(3, "Café au lait", "2024-05-06")) == (dialect, name)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "---\nstatus: accepted\n---\n# A\n",
            f'---\nstatus: "superseded by {NEW}"\n---\n# A\n',
        ),
        ("# A\n\n**Status:** Accepted\n", f"# A\n\n**Status:** superseded by {NEW}\n"),
        (
            "# A\r\n\r\n## Status\r\n\r\nAccepted\r\n",
            f"# A\r\n\r\n## Status\r\n\r\nSuperseded by {NEW}\r\n",
        ),
        ("# A\n\n## Context\n\nWhy.\n", f"# A\n\nSuperseded by {NEW}\n\n## Context\n\nWhy.\n"),
        ("# A\n\n* Status: superseded by 9\n", "# A\n\n* Status: superseded by 9\n"),
    ],
)
def test_an_adrs_status_is_replaced_where_it_stands(before, after):
    assert adr_text.superseded(before, "adr/0001-a.md", NEW) == after


def test_a_status_that_cannot_be_replaced_is_refused():
    text = "---\n{status: accepted}\n---\n# A\n\n```\n"
    with pytest.raises(FileError, match="Mark it as superseded by hand"):
        adr_text.superseded(text, "adr/0001-a.md", NEW)


def test_renumber_takes_the_named_adr_and_leaves_other_files_and_bare_numbers(repo):
    repo.write(
        {
            "adr/0001-a.md": "# 1. A\n",
            "adr/0001-b.md": "# 1. B\n\n## Context\n\n# 1. is a number\n",
            "README.md": "See [ADR-0001](adr/0001-b.md), and ADR-0001.\n",
            "notes.txt": "0001-b\n",
        }
    ).commit()
    assert "is not a numbered ADR" in repo.sh("openlore adr renumber README.md", code=2)
    assert "would be adr/0002-b.md" in repo.sh("openlore adr renumber adr/0001-b.md --dry-run")
    assert repo.sh("git status --short") == ""
    assert repo.json("openlore adr renumber adr/0001-b.md") == {
        "renumbered": [{"from": "adr/0001-b.md", "to": "adr/0002-b.md"}],
        "mended": ["README.md"],
        "staged": True,
    }
    assert repo.read("adr/0002-b.md") == "# 2. B\n\n## Context\n\n# 1. is a number\n"
    assert repo.read("README.md") == "See [ADR-0002](adr/0002-b.md), and ADR-0001.\n"
    assert repo.read("notes.txt") == "0001-b\n"


def test_a_new_adr_never_replaces_a_file_that_git_ignores(shop):
    shop.write({".gitignore": "adr/0001-greet-briefly.md\n", "adr/0001-greet-briefly.md": "Mine\n"})
    name = decide(shop.commit(), flags="--scope system")
    assert shop.read("adr/0001-greet-briefly.md") == "Mine\n"
    assert f"> Decision ID: {name}" in shop.read(f"adr/0001-greet-briefly-{name}.md")
