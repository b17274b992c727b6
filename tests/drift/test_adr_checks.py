import pytest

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
    assert shop.found() == ["info adr-gap shop/login.py"] * is_governed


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
