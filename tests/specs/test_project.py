"""What a project cannot read is named, and clears nothing."""

import pytest

from tests.repo import LOGIN, SHOP, SPEC

LOCKOUT = ["warning gap Lockout lock_out"]


def test_an_unreadable_delta_clears_no_gap_and_is_named(shop):
    delta = "openspec/changes/six/specs/auth/spec.md"
    assert shop.write({delta: b"\xff"}).edit(LOGIN, ">= 5", "> 5").found() == LOCKOUT
    (note,) = shop.verdict(staged=True).notes
    assert note.startswith(f"{delta}:1:")


def test_an_acknowledgement_counts_only_for_the_spec_that_it_names(shop):
    shop.edit(LOGIN, ">= 5", "> 5").stage().sh("openlore ack --reason 'From zero'")
    assert shop.write({"openspec/acks/auth/README.md": "Not JSON.\n"}).found() == []
    ack = shop.sh("ls openspec/acks/auth/*.json").strip()
    assert shop.edit(ack, '"auth"', '"auth/admin"').found() == LOCKOUT


def test_a_hidden_folder_holds_no_spec(shop):
    assert shop.write({"openspec/specs/.old/spec.md": SHOP[SPEC]}).verdict().specs == 1


@pytest.mark.parametrize(
    ("settings", "may_have_store"), [("store: [\n", True), ("schema: spec-driven\n", False)]
)
def test_an_unreadable_openspec_config_may_hide_a_store(repo, settings, may_have_store):
    verdict = repo.write({"openspec/config.yaml": settings}).commit().verdict()
    assert verdict.has_unreachable_specs == may_have_store
    assert any("cannot be told" in note for note in verdict.notes) == may_have_store
