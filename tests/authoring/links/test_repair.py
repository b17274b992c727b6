import pytest

from tests.repo import LINKS, LOGIN, SPEC, spec

LOCK_OUT = "def lock_out(failures):\n    return failures >= 5\n"


def test_a_staged_move_is_repaired_and_staged(hooked):
    hooked.edit(LOGIN, LOCK_OUT, "from shop.lock import lock_out\n")
    hooked.write({"shop/lock.py": LOCK_OUT}).stage()
    assert "openlore link --fix" in hooked.sh("git commit -m x", code=1)
    hooked.sh("openlore link --fix && git commit -m x")
    assert "shop/lock.py::lock_out" in hooked.read(LINKS)


def test_only_the_target_changes_in_the_file(shop):
    text = (
        "\ufeff# Us\r\nrequirements:\r\n  Cookie:   ['shop/login.py::issue_cookie']  # why\r\n\r\n"
        "  Lockout:\r\n    - shop/login.py::lock_out\r\nadvisory: [shop/login.py::lock_out]"
    )
    shop.write({LINKS: text.encode()}).commit().sh(f"mv {LOGIN} shop/auth.py")
    assert shop.json("openlore link --fix --dry-run")["fixed"]
    assert shop.read(LINKS) == text
    assert shop.json("openlore link --fix")["unstaged"] == [LINKS]
    assert shop.read(LINKS) == text.replace("login.py", "auth.py")


def test_old_moves_are_followed_through_history(shop):
    shop.edit(LOGIN, "lock_out", "is_locked").commit().sh(f"git mv {LOGIN} shop/auth.py")
    shop.commit().edit("shop/auth.py", ">= 5", "> 4").commit().sh("openlore link --fix")
    assert "Lockout: [shop/auth.py::is_locked]" in shop.read(LINKS)


def test_a_glob_follows_its_folder(shop):
    shop.write({LINKS: "files: [shop/**/*.py]\n"}).commit().sh("git mv shop store")
    shop.sh("openlore link --fix")
    assert shop.read(LINKS) == "files: [store/**/*.py]\n"


@pytest.mark.parametrize(
    "marker",
    [
        "> Implementation: `{name}` in `{path}` · confidence: llm",
        "- **Implementation**: `{name}::{path}`",
    ],
)
def test_a_marker_keeps_its_form(shop, marker):
    def text(**target):
        return spec(Lockout="It SHALL lock.\n\n" + marker.format(**target))

    shop.sh(f"rm {LINKS}")
    shop.write({SPEC: text(name="lock_out", path=LOGIN)}).commit()
    shop.edit(LOGIN, LOCK_OUT, "").write({"shop/lock.py": LOCK_OUT.replace("lock_out", "locks")})
    shop.sh("openlore link --fix")
    assert shop.read(SPEC) == text(name="locks", path="shop/lock.py")


def test_links_follow_a_renamed_requirement_and_spec(shop):
    shop.edit(SPEC, "Lockout", "Lock: the account").stage().sh("openlore link --fix")
    assert '  "Lock: the account": [shop/login.py::lock_out]\n' in shop.read(LINKS)
    assert shop.found(staged=True) == []
    shop.commit().sh("git mv openspec/specs/auth openspec/specs/login && openlore link --fix")
    assert shop.found(staged=True) == shop.found(debt=True) == []


def test_the_links_of_a_removed_requirement_go(shop):
    shop.write({SPEC: spec(Lockout="An account SHALL lock after five failures.")})
    shop.sh("openlore link --fix")
    assert shop.read(LINKS) == "requirements:\n  Lockout: [shop/login.py::lock_out]\n"


def test_what_is_gone_is_left_for_a_person(shop):
    before = shop.edit(LOGIN, LOCK_OUT, "").read(LINKS)
    assert f"{LINKS}:3  auth › Lockout is linked to" in shop.sh("openlore link --fix", code=1)
    assert shop.read(LINKS) == before


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (LINKS, "requirements:\n  Lockout: [shop/login.py::never_there]\n"),
        (LINKS, "requirements:\n  Never there: [shop/login.py::lock_out]\n"),
        ("openspec/links/never-there.yaml", "files: [shop/login.py]\n"),
    ],
    ids=["target", "requirement", "spec"],
)
def test_a_link_that_never_held_is_left_for_a_person(shop, path, text):
    shop.write({path: text}).commit().edit(SPEC, "an hour", "one hour").commit()
    assert f"{path}:" in shop.sh("openlore link --fix", code=1)
    assert shop.sh("git status --short") == ""


def test_the_links_of_a_deleted_spec_are_left_for_a_person(shop):
    shop.write({"openspec/specs/cart/spec.md": "# Cart\n"}).commit()
    shop.sh(f"git rm -q {SPEC}")
    assert f"{LINKS}:" in shop.commit().sh("openlore link --fix", code=1)
    assert shop.sh("git status --short") == ""


def test_a_requirement_both_renamed_and_reworded_keeps_its_links(shop):
    shop.edit(SPEC, "Lockout", "Locking").edit(SPEC, "five", "six").commit()
    shop.edit(SPEC, "an hour", "one hour").commit()
    assert f"{LINKS}:3" in shop.sh("openlore link --fix", code=1)
    assert shop.sh("git status --short") == ""


def test_a_spec_renamed_some_commits_ago_is_followed(shop):
    before = shop.read(LINKS)
    shop.sh("git mv openspec/specs/auth openspec/specs/login")
    shop.commit().edit(LOGIN, "Hello", "Hi").commit().sh("openlore link --fix")
    assert shop.read("openspec/links/login.yaml") == before
    assert not (shop.path / LINKS).exists()


def test_a_renamed_spec_never_overwrites_a_links_file(shop):
    shop.sh("git mv openspec/specs/auth openspec/specs/login")
    shop.write({"openspec/links/login.yaml": "files: [shop/login.py]\n"}).commit()
    assert f"{LINKS}:" in shop.sh("openlore link --fix", code=1)
    assert shop.sh("git status --short") == ""


def test_targets_that_left_in_different_commits_are_each_followed(shop):
    sources = {f"old/{name}/job.py": f"def {name}():\n    return {name!r}\n" for name in "abc"}
    shop.write(sources | {LINKS: "files: [old/a/job.py::a, old/b/*.py, old/c]\n"}).commit()
    shop.sh("mkdir new && git mv old/a old/b new")
    shop.commit().sh("git mv old/c new/c && git mv new/a new/first")
    shop.commit().sh("openlore link --fix")
    assert shop.read(LINKS) == "files: [new/first/job.py::a, new/b/*.py, new/c]\n"
