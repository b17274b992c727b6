"""Specs, links and code count through symbolic links, as they do in a checkout."""

import pytest

from tests.drift.test_projects import LOCKOUT, assert_guarded, under
from tests.repo import CONFIG, LINKS, LOGIN, SHOP, SPEC

RULE = "---\nforbid:\n  - from: shop/**\n    to: requests\n---\n# Stay offline\n"


def move_behind_link(repo, path, to):
    repo.sh(f"mkdir -p $(dirname {to}) && mv {path} {to} && ln -sr {to} {path}")
    return repo


@pytest.mark.parametrize(
    ("path", "to", "real_spec"),
    [
        (SPEC, "design/auth.md", "design/auth.md"),
        (SPEC, "openspec/specs/auth/v2.md", "openspec/specs/auth/v2.md"),
        ("openspec/specs/auth", "shop/design", "shop/design/spec.md"),
        ("openspec/specs", "design", "design/auth/spec.md"),
        ("openspec", "design", "design/specs/auth/spec.md"),
        ("openspec", "docs/openspec", f"docs/{SPEC}"),
        (LINKS, "shop/links.yaml", SPEC),
        ("openspec/links", "shop/links", SPEC),
    ],
)
def test_a_spec_or_its_links_may_be_behind_a_link(shop, path, to, real_spec):
    assert move_behind_link(shop, path, to).found(base="HEAD") == []
    assert shop.found() == []
    assert_guarded(shop)
    shop.commit().edit(LOGIN, "> 5", "> 6").edit(real_spec, "five", "seven")
    assert shop.found() == shop.commit().found(debt=True) == []
    shop.sh("openlore link add auth#Cookie greet")
    assert (shop.path / path).is_symlink()
    assert shop.commit().edit(LOGIN, "Hello", "Hi").found() == ["warning gap Cookie greet"]
    assert shop.commit().edit(LINKS, "greet", "typo").found() == ["warning stale Cookie typo"]


def test_debt_counts_from_when_a_link_made_an_old_file_a_spec(repo):
    repo.write({LOGIN: SHOP[LOGIN], "auth.md": SHOP[SPEC]}).commit().write({LINKS: SHOP[LINKS]})
    repo.sh(f"mkdir -p openspec/specs/auth && ln -sr auth.md {SPEC}")
    assert repo.commit().edit(LOGIN, ">= 5", "> 5").commit().found(debt=True) == LOCKOUT


@pytest.mark.parametrize("to", ["design/shop", "design/openspec"])
def test_a_package_may_link_to_its_openspec_folder(repo, to):
    move_behind_link(repo.write(under("apps/one")), "apps/one/openspec", to)
    assert_guarded(repo, f"apps/one/{LOGIN}")


def test_a_link_to_the_roots_specs_makes_no_second_project(shop):
    shop.sh("ln -s ../openspec shop/openspec")
    assert_guarded(shop)


def test_the_config_may_be_behind_a_link(shop):
    shop.write({CONFIG: {"gate": {"policy": {"gap": "error"}}}})
    move_behind_link(shop, CONFIG, "settings.json").commit()
    assert shop.edit(LOGIN, ">= 5", "> 5").found() == ["error gap Lockout lock_out"]


@pytest.mark.parametrize(
    ("path", "target"),
    [(LINKS, "gone.yaml"), (CONFIG, "/gone.json"), (SPEC, "spec.md"), ("openspec", "/")],
)
def test_a_link_to_nothing_is_named(shop, path, target):
    shop.edit(LOGIN, ">= 5", "> 5").sh(f"mkdir .openlore; rm -rf {path}; ln -s {target} {path}")
    told = shop.sh("openlore drift", code=None)
    assert f"{path}:1: this symbolic link leads to nothing" in told


@pytest.mark.parametrize(
    ("path", "to", "real"),
    [(LOGIN, "lib/real.py", "lib/real.py"), ("shop", "lib", "lib/login.py")],
)
def test_linked_code_is_guarded_through_a_link(repo, path, to, real):
    assert_guarded(move_behind_link(repo.write(SHOP), path, to), real)
    repo.write({"lib/other.py": "def lock_out(): return 1\n"}).commit()
    assert repo.edit(real, "Hello", "Hi").edit("lib/other.py", "1", "2").found() == []
    assert "Lockout" in repo.sh(f"openlore why {LOGIN}::lock_out")
    assert repo.edit(real, "lock_out", "locks").found() == ["warning stale Lockout lock_out"]
    repo.sh("openlore link --fix")
    assert repo.found() == []


@pytest.mark.parametrize(("path", "other"), [(LOGIN, "other/login.py"), ("shop", "other")])
def test_pointing_a_link_elsewhere_is_a_change(repo, path, other):
    repo.write(SHOP | {"other/login.py": SHOP[LOGIN].replace(">= 5", "> 5")})
    move_behind_link(repo, path, f"lib/{path}").commit().sh(f"rm {path}; ln -sr {other} {path}")
    assert LOCKOUT[0] in repo.found()


def test_a_target_outside_the_project_is_guarded(repo):
    move_behind_link(repo.write(under("apps/one")), f"apps/one/{LOGIN}", "shared/login.py")
    assert_guarded(repo, "shared/login.py")
    repo.commit().edit("shared/login.py", "> 5", "> 6").sh("cd apps/one && openlore drift", code=1)


def test_a_glob_reaches_the_targets_of_its_links(repo):
    move_behind_link(repo.write(SHOP | {LINKS: "files: [shop/**]"}), LOGIN, "lib/real.py")
    repo.sh("ln -s .. shop/up && ln -s loop shop/loop")
    repo.commit().edit("lib/real.py", ">= 5", "> 5").edit("README.md", "Shop", "Store")
    assert repo.found() == repo.found(debt=True) == ["info gap auth lib/real.py"]


def test_a_link_to_code_outside_the_repository_is_broken(repo):
    repo.write(SHOP).sh(f"ln -sf ../../login.py {LOGIN}")
    told = repo.commit().sh("openlore drift --all", code=1)
    assert "is a symbolic link to nothing that the repository holds" in told


@pytest.mark.parametrize(("path", "to"), [("adr/0001-a.md", "design/a.md"), ("adr", "design")])
def test_an_adrs_rules_hold_through_a_link(shop, path, to):
    move_behind_link(shop.write({"adr/0001-a.md": RULE}), path, to).commit()
    shop.edit(LOGIN, "SECONDS =", "import requests\nSECONDS =")
    assert shop.found() == [f"error adr-violation {LOGIN}"]
