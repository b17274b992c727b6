import pytest

from openlore_gov.foundation.errors import FileError
from tests.repo import LOGIN

ADR = "adr/0001-sessions.md"


def adr(status="Accepted", body="", matter=""):
    return f"{matter}# 1. Sessions\n\n## Status\n\n{status}\n\n## Decision\n\nUse cookies. {body}\n"


@pytest.mark.parametrize(
    ("text", "is_governed"),
    [
        (adr(body="See `shop/login.py`."), True),
        (adr(body="See `shop/login.py::greet`."), True),
        (adr(body="See `shop/login.py::lock_out`."), False),
        (adr(body="See `greet`."), False),
        (adr(matter="---\nfiles: ['shop/**']\n---\n"), True),
        (adr("Superceded by [2](0002.md)", "See `shop/login.py`."), False),
        (adr("Proposed", "See `shop/login.py`."), False),
    ],
)
def test_an_adr_in_force_governs_what_it_names(shop, text, is_governed):
    shop.write({ADR: text}).commit().edit(LOGIN, "Hello", "Hi")
    assert shop.found() == (["info adr-gap shop/login.py"] if is_governed else [])


def test_an_adr_governs_its_domains_and_not_their_layout(shop):
    shop.write({ADR: adr(body="\n\n**Domains**: auth")}).commit()
    assert shop.edit(LOGIN, ">= 5", ">=   5").found() == []
    assert "info adr-gap auth shop/login.py" in shop.edit(LOGIN, ">=", ">").found()


def test_only_the_change_that_repeats_a_number_is_stopped(shop):
    shop.write({ADR: adr()}).commit().write({"adr/0001-tokens.md": adr()})
    assert shop.found() == ["error adr-duplicate adr/0001-tokens.md"]
    assert shop.commit().write({"adr/0002-more.md": adr()}).found() == []


def test_dates_are_not_numbers(shop):
    shop.write({"docs/adr/20240101-a.md": adr(), "docs/adr/20240101-b.md": adr()})
    assert shop.write({"adr/2024-01-01-a.md": adr(), "adr/2024-02-01-b.md": adr()}).found() == []


def test_an_adr_that_names_no_spec_is_orphaned(shop):
    shop.write({ADR: adr(body="\n\n**Domains**: billing")}).commit()
    assert shop.found(debt=True) == [f"info adr-orphaned {ADR}"]


def test_an_adrs_glob_passes_over_tests_and_notices_a_mode(shop):
    shop.write({ADR: adr(matter="---\nfiles: ['shop/**']\n---\n")}).commit()
    assert shop.write({"shop/test_login.py": "x = 1\n"}).found() == []
    shop.sh(f"chmod +x {LOGIN}")
    assert f"info adr-gap {LOGIN}" in shop.found()


def test_what_is_no_adr_in_its_folder_is_passed_over_and_a_dead_link_is_named(shop):
    shop.write({ADR: adr(), "adr/0001-sessions.txt": adr(), "adr/templates/0001-a.md": adr()})
    shop.sh("ln -s gone.md adr/0002-gone.md")
    assert shop.found() == []
    (note,) = shop.verdict(staged=True).notes
    assert note.startswith("adr/0002-gone.md:1: this symbolic link leads to nothing")


def test_settings_that_may_name_an_adr_folder_must_be_readable(shop):
    with pytest.raises(FileError, match=r"\.log4brains\.yml:"):
        shop.write({".log4brains.yml": "project: [\n"}).found()


def test_deleting_a_file_breaks_no_rule_on_imports(shop):
    rules = adr(matter="---\nforbid: {from: shop/**, to: os}\n---\n")
    shop.write({ADR: rules, "shop/old.py": "import os\n"}).commit().sh("git rm -q shop/old.py")
    assert shop.found() == []
