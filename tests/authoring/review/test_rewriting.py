"""Writing a requirement's new wording: where it goes, what it clears and how it is marked."""

import shutil

import pytest

from openlore_gov.authoring.review.rewriting import Wording, update
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.reports.review import updated_json
from tests.repo import CONFIG, LOGIN, SPEC

AGENT = Actor("A <a@example.invalid>", "agent", "robot")
REQUEST = "Allow ten attempts"
DELTA = "openspec/changes/update-lockout/specs/auth/spec.md"
SCENARIO = "#### Scenario: Admin\n- **WHEN** an admin fails\n- **THEN** it locks too"


def reword(repo, old="five", new="ten", target="auth#Lockout", actor=AGENT, **rest):
    wording = Wording(old=old, new=new, **{"request": REQUEST} | rest)
    with Workspace(str(repo.path)) as workspace:
        return update(workspace, Scope(), actor, target, wording)


def with_changes(shop):
    return shop.write({CONFIG: {"specs": {"edit": "changes"}}}).commit()


def test_it_clears_a_contradiction_and_is_marked_as_an_agents(shop):
    before = shop.read(SPEC)
    (finding,) = shop.edit(LOGIN, ">= 5", ">= 10").stage().verdict(staged=True).blocking
    assert finding.kind == "contradiction"
    assert not reword(shop, target=finding.handle).still_open
    assert shop.read(SPEC) == before.replace("five", "ten")
    assert not shop.verdict(staged=True).findings
    report = shop.commit().json("openlore drift --base HEAD^")
    (marked,) = report["rewrites"]
    assert (marked["agent"], marked["request"]) == ("robot", REQUEST)
    assert [each["rewrite"] for each in report["cleared"]] == [marked]
    assert "An agent (robot) rewrote auth › Lockout" in shop.sh("openlore drift --base HEAD^")
    verdict = shop.edit(SPEC, "ten failures", "ten bad passwords").verdict(base="HEAD^")
    assert (verdict.rewrites, "edited since" in verdict.notes[-1]) == ((), True)


def test_it_says_when_another_clause_still_has_the_old_value(shop):
    shop.edit(SPEC, "five failures.", "five failures. It SHALL count five failures a day.").commit()
    updated = reword(shop.edit(LOGIN, ">= 5", ">= 10"), "after five", "after ten")
    assert [each.kind for each in updated.still_open] == ["contradiction"]


def test_it_names_a_scenario_that_keeps_the_replaced_number(shop):
    reword(with_changes(shop), "", SCENARIO.replace("fails", "fails 5 times"))
    message = updated_json(reword(shop))["message"]
    assert 'still in "Admin: WHEN an admin fails 5 times".' in message
    assert not reword(shop, "5 times", "10 times").with_old_number


@pytest.mark.skipif(not shutil.which("openspec"), reason="OpenSpec is not installed")
def test_openspec_validates_and_archives_the_change(shop):
    before = with_changes(shop).edit(LOGIN, ">= 5", ">= 10").stage().read(SPEC)
    reword(shop)
    reword(shop, "", SCENARIO)
    reword(shop, "", "It SHALL tell the owner.")
    reword(shop, "an hour", "a day", "auth#cookie")
    reword(shop, "", f"Admins SHALL use a second factor.\n\n{SCENARIO}", "auth#Second factor")
    assert (shop.read(SPEC), shop.sh("git diff; git ls-files -o")) == (before, "")
    verdict = shop.verdict(staged=True)
    assert (verdict.findings, len(verdict.rewrites)) == ((), 5)
    shop.sh(
        "openspec validate update-lockout --strict && openspec archive update-lockout --yes",
        OPENSPEC_TELEMETRY="0",
    )
    archived = shop.read(SPEC)
    for words in ("ten failures.\n\nIt SHALL tell the owner.", "last a day", "second factor"):
        assert words in archived
    verdict = shop.stage().verdict(staged=True)
    assert (verdict.findings, len(verdict.rewrites)) == ((), 5)


def test_line_endings_and_a_byte_order_mark_stay(shop):
    saved = "\ufeff" + shop.read(SPEC).replace("\n", "\r\n")
    shop.write({SPEC: saved.encode(), CONFIG: {"specs": {"edit": "directly"}}}).commit()
    reword(shop, "five failures.", "ten\nfailures.")
    assert shop.read(SPEC) == saved.replace("five ", "ten\r\n")
    reword(with_changes(shop), "ten failures", "six failures")
    block = saved[saved.index("### Requirement: Lockout") :].replace("five ", "six\r\n")
    assert shop.read(DELTA) == f"## MODIFIED Requirements\r\n\r\n{block}"


def test_it_goes_where_the_team_writes(shop):
    shop.write({"openspec/changes/archive/2026-01-01-a/proposal.md": "Done.\n"}).commit()
    assert reword(shop).file == DELTA
    assert reword(shop.commit(), "ten", "six").file == DELTA
    shop.commit().write(
        {"openspec/changes/b/tasks.md": "-\n", "openspec/changes/c/tasks.md": "-\n"}
    )
    with pytest.raises(OpenloreError, match=r"Name one.*: b, c"):
        reword(shop, "an hour", "a day", "auth#Cookie")
    assert "changes/c/" in reword(shop, "an hour", "a day", "auth#Cookie", change="c").file


def test_a_persons_rewrite_is_not_marked_and_their_other_edits_are_not_staged(shop):
    shop.edit(SPEC, "an hour", "a day")
    updated = reword(shop, actor=Actor("P", "terminal"), request="")
    assert (updated.staged, updated.unstaged) == ([], [SPEC])
    assert shop.sh("git status --porcelain") == f" M {SPEC}\n"


def test_what_cannot_be_written_leaves_nothing(shop):
    with_changes(shop)
    for arguments, problem in [
        ({"request": "ok"}, "what in the user's request"),
        ({"request": "The user asked to update the spec to match the code"}, "user's request"),
        ({"new": "Five"}, "says the same"),
        ({"old": "seven"}, "not in the requirement"),
        ({"old": "SHALL", "new": "might"}, "SHALL or MUST"),
        ({"new": "ten\n## REMOVED Requirements\n"}, "no heading"),
        ({"new": "ten\n```\n"}, "never closed"),
        ({"old": "Scenario: Use", "new": "Scenario: Other"}, "drops or renames"),
        ({"target": "auth#Lokout"}, "Did you mean 'Lockout'"),
        ({"target": "auth#New", "old": "", "new": "It SHALL be."}, "needs a scenario"),
        ({"target": "../x#New"}, "no spec"),
        ({"change": "../x"}, "lower-case letters"),
    ]:
        with pytest.raises(OpenloreError, match=problem):
            reword(shop, **arguments)
    assert shop.sh("git status --porcelain") == ""
