import pytest

from tests.repo import LINKS, LOGIN, SPEC, spec

LOCK_OUT = "def lock_out(failures):\n    return failures >= 5\n"
LINK = "  Lockout: [shop/login.py::lock_out]\n"


def test_deleting_a_linked_file_is_stale(shop):
    shop.sh(f"git rm -q {LOGIN}")
    assert shop.found() == ["error stale Cookie issue_cookie", "error stale Lockout lock_out"]


@pytest.mark.parametrize("left_behind", ["", "from shop.lock import lock_out\n"])
def test_a_pure_move_is_one_finding_with_the_new_target(shop, left_behind):
    shop.edit(LOGIN, LOCK_OUT, left_behind).write({"shop/lock.py": LOCK_OUT})
    assert shop.found() == ["warning stale Lockout lock_out"]
    assert shop.verdict().findings[0].new_target == "shop/lock.py::lock_out"
    assert shop.edit(LINKS, "login.py::lock_out", "lock.py::lock_out").found() == []


def test_a_move_does_not_hide_an_edit(shop):
    shop.edit(LOGIN, LOCK_OUT, "").write({"shop/lock.py": LOCK_OUT.replace(">=", ">")})
    shop.edit(LINKS, "login.py::lock_out", "lock.py::lock_out")
    assert shop.found() == ["warning gap Lockout lock_out"]


def test_a_renamed_symbol_or_file_is_followed(shop):
    shop.edit(LOGIN, "lock_out", "is_locked")
    assert [f.new_target for f in shop.verdict().findings] == ["shop/login.py::is_locked"]
    shop.sh(f"git checkout -q . && git mv {LOGIN} shop/auth.py")
    assert {f.new_target.partition("::")[0] for f in shop.verdict().findings} == {"shop/auth.py"}


def test_removing_the_link_alone_does_not_clear_a_removal(shop):
    shop.edit(LOGIN, LOCK_OUT, "").edit(LINKS, LINK, "")
    assert shop.found() == ["error stale Lockout lock_out"]
    shop.write({SPEC: spec(Cookie="The cookie SHALL be HTTP-only and last an hour.")})
    assert shop.found() == []


def test_a_removal_can_be_acknowledged_once_its_link_is_gone(shop):
    shop.edit(LOGIN, LOCK_OUT, "").stage()
    assert "still to be removed" in shop.sh("openlore ack --reason 'The proxy does it now'")
    assert shop.found() == ["error stale Lockout lock_out"]
    assert shop.edit(LINKS, LINK, "").found() == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "::lock_out]",
            "::lock_out, shop/login.py::lokc]",
            "shop/login.py::lokc, which does not exist",
        ),
        ("Lockout:", "Lokcout:", "auth has no requirement 'Lokcout'"),
    ],
)
def test_a_mistyped_link_is_caught_where_it_is_written(shop, old, new, message):
    (finding,) = shop.edit(LINKS, old, new).verdict().blocking
    assert message in finding.message
    assert finding.place == (LINKS, 3)


def test_a_link_that_was_already_broken_is_debt_and_blocks_no_commit(shop):
    shop.edit(LOGIN, LOCK_OUT, "").commit()
    assert shop.edit(LOGIN, "Hello", "Hi").found() == []
    assert shop.found(debt=True) == ["warning orphaned-spec Lockout lock_out"]


def test_debt_is_code_that_changed_since_its_requirement(shop):
    assert shop.found(debt=True) == []
    shop.edit(LOGIN, ">= 5", "> 5").edit(LOGIN, "True", "False").commit()
    shop.edit(SPEC, "HTTP-only and ", "").commit().write({"README.md": "Later.\n"}).commit()
    assert shop.found(debt=True) == ["warning gap Lockout lock_out"]
    shop.sh("openlore ack --all --reason 'Counts from zero'")
    assert shop.commit().found(debt=True) == []
    assert shop.edit(LOGIN, "> 5", "> 7").found(debt=True) == ["warning gap Lockout lock_out"]
