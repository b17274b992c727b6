import pytest

from tests.repo import LINKS, LOGIN, SPEC


def test_links_that_git_does_not_track_are_named_by_the_gate_and_by_doctor(shop):
    shop.sh(f"git rm -q --cached {LINKS}; git commit -qm Untrack")
    assert f"{LINKS} is not staged" in shop.sh("openlore drift --staged")
    assert f"git add {LINKS}" in shop.sh("openlore doctor")
    assert LINKS not in shop.stage().sh("openlore drift --staged; openlore doctor")


@pytest.mark.parametrize(("old", "new", "is_said"), [("five", "six", True), ("\n", "\r\n", False)])
def test_a_reworded_requirement_that_is_not_staged_is_pointed_out(shop, old, new, is_said):
    shop.edit(LOGIN, ">= 5", ">= 6").stage().edit(SPEC, old, new)
    assert (f"{SPEC} has edits" in shop.sh("openlore drift --staged", code=1)) == is_said


@pytest.mark.parametrize("prefix", ["shp", "sho", "shop/", "shop/log", "shop/x", "."])
def test_a_prefix_that_matches_nothing_is_named(shop, prefix):
    told = shop.sh(f"openlore drift --all --files {prefix}")
    assert ("No path" in told) == (prefix in ("shp", "shop/x"))


def test_advisory_links_that_a_move_breaks_come_with_their_remedy(shop):
    shop.sh(f"openlore link add auth#Lockout {LOGIN}::lock_out --advisory")
    shop.commit().edit(LOGIN, "lock_out", "bar").stage()
    assert "link --fix" in shop.sh("openlore drift --staged")
