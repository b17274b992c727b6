import pytest

from tests.repo import LINKS, LOGIN, SHOP, SPEC, spec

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
    (renamed,) = shop.verdict().findings
    assert renamed.new_target == "shop/login.py::is_locked"
    assert shop.read(LOGIN).splitlines()[renamed.line - 1].startswith("def is_locked")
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


@pytest.mark.parametrize(
    ("move", "code"),
    [
        ("git mv one/openspec/specs/auth one/openspec/specs/login && openlore link --fix", "one"),
        (f"sed -i.bak s/Lockout/Locking/ one/{SPEC} one/{LINKS} && git clean -qf", "one"),
        ("git mv one two", "two"),
    ],
)
def test_a_new_name_for_a_spec_requirement_or_project_clears_no_gap(repo, move, code):
    repo.write({f"one/{name}": text for name, text in SHOP.items()}).commit().sh(move)
    assert repo.found() == []
    (gap,) = repo.edit(f"{code}/{LOGIN}", ">= 5", "> 5").verdict().findings
    assert (gap.kind, gap.symbol) == ("gap", "lock_out")
    repo.stage().sh("openlore ack --reason 'From zero' && openlore drift --staged")


@pytest.mark.parametrize("name", ["Gate.locks", "locks"])
def test_renaming_a_class_changes_nothing_in_its_linked_method(shop, name):
    code = "class Gate:\n    LIMIT = 5\n\n    def locks(self, n):\n        return n >= self.LIMIT\n"
    shop.write({"gate.py": code, LINKS: f"files: [gate.py::{name}]"}).commit()
    shop.edit("gate.py", "Gate", "Door").sh("openlore link --fix")
    assert shop.found() == []
    assert shop.edit("gate.py", "5", "5 + 1").found() == ["warning gap auth Door.locks"]


def test_code_that_only_moved_before_it_was_linked_is_no_debt(repo):
    code = "def lock_out(failures):\n    return failures >= 5\n"
    rest = "def greet(name):\n    return name\n"
    repo.write({LOGIN: code + rest, SPEC: spec(Lockout="It SHALL lock.")}).commit()
    links = "requirements:\n  Lockout: [shop/locks.py::lock_out]\n"
    repo.write({LOGIN: rest, "shop/locks.py": code, LINKS: links}).commit()
    assert repo.found(debt=True) == []
    (finding,) = repo.edit("shop/locks.py", "5", "6").verdict(debt=True).findings
    assert finding.message.startswith("lock_out changed since")


def test_a_missing_requirement_is_reported_once_for_all_its_links(shop):
    shop.edit(LINKS, LINK, f"{LINK}  Greeting: [{LOGIN}::greet, {LOGIN}::SECONDS]\n")
    assert shop.found() == ["warning stale Greeting greet"]
    assert shop.commit().found(debt=True) == ["warning orphaned-spec Greeting greet"]


def test_debt_counts_from_the_commit_that_mended_a_spec(shop):
    shop.write({SPEC: b"\xff"}).edit(LOGIN, ">= 5", "> 5").commit()
    assert shop.write({SPEC: SHOP[SPEC]}).commit().found(debt=True) == []
    assert shop.edit(LOGIN, "> 5", "> 6").found(debt=True) == ["warning gap Lockout lock_out"]
