import pytest

from tests.repo import CONFIG, LOGIN, SPEC

COMMIT = "git commit -am x"


@pytest.fixture
def work(published):
    published.sh("git switch -qc work")
    return published.edit(LOGIN, "Hello", "Hi")


def test_the_whole_way_from_a_record_to_a_teammate(work, teammate):
    name = work.record(LOGIN)
    assert f"decision {name} awaits review: Greet briefly" in work.sh(COMMIT, code=1)
    assert work.json("git add -u && openlore decisions --gate", code=1)["reason"] == "verified"
    work.sh(f"openlore decisions --approve {name}")
    assert "not written back" in work.sh(COMMIT, code=1)
    assert work.json("openlore decisions --gate", code=1)["reason"] == "approved_not_synced"
    work.sh(f"openlore decisions --sync && {COMMIT} && git push origin work && openlore sync")
    teammate.sh("openlore sync")
    assert teammate.statuses() == {name: "synced"}


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ([LOGIN], 1),
        (["shop"], 1),
        (["**/*.py"], 1),
        ([f"{LOGIN}::greet"], 1),
        ([], 1),
        (["shop/pay.py"], 0),
    ],
)
def test_only_a_decision_on_this_change_closes_the_gate(work, files, code):
    work.record(*files)
    work.sh(COMMIT, code=code)


def test_verified_or_phantom_is_worked_out_afresh(work):
    name = work.record("shop/pay.py")
    assert [each["id"] for each in work.json("openlore decisions --consolidate")["phantom"]] == [
        name
    ]
    work.sh(COMMIT)
    assert work.write({"shop/pay.py": "x = 1\n"}).statuses() == {name: "verified"}
    work.stage().sh(COMMIT, code=1)


def test_a_rejected_decision_opens_the_gate(work):
    work.sh(f"openlore decisions --reject {work.record(LOGIN)} --reason No && {COMMIT}")


def test_a_draft_on_another_branch_is_shown_and_never_blocks(work):
    work.record(LOGIN)
    work.record(title="No files")
    assert "has a draft on work" in work.sh(f"git switch -qc other && {COMMIT}")
    work.sh("git push origin other")


@pytest.mark.parametrize(("branch", "code"), [("main", 0), ("shared", 1)])
def test_a_teammates_draft_blocks_only_on_a_shared_branch(published, teammate, branch, code):
    teammate.sh(f"git checkout -qB {branch}")
    teammate.record(LOGIN)
    teammate.sh("openlore sync")
    published.edit(LOGIN, "Hello", "Hi").sh(f"git checkout -qB {branch} && openlore sync")
    assert "Greet briefly" in published.sh(COMMIT, code=code)


def test_renaming_the_branch_keeps_its_decisions(work):
    work.record(LOGIN)
    work.sh(f"git branch -m better && {COMMIT}", code=1)


def test_the_write_back_has_to_be_in_the_commit(work):
    work.sh(f"openlore decisions --approve {work.record(LOGIN)} --sync")
    assert "not in this change" in work.sh(f"git commit -m x {LOGIN}", code=1)
    work.sh(f"git checkout HEAD -- openspec && openlore decisions --sync && {COMMIT}")


def test_a_decision_that_was_later_taken_out_of_its_spec_stays_done(hooked):
    hooked.sh(f"openlore decisions --approve {hooked.record(LOGIN)} --sync && {COMMIT}")
    hooked.sh(f"git revert --no-edit HEAD && test -z $(grep -l Greet {SPEC})")
    hooked.edit(LOGIN, "Hello", "Hi").sh(COMMIT)


def test_the_push_gate_catches_a_skipped_commit_also_after_a_merge(work):
    name = work.record(LOGIN)
    work.commit().sh("git switch -q main")
    assert name in work.sh("git push origin work", code=1)
    assert name in work.sh("git merge -q work && git push origin main", code=1)
    work.sh(f"openlore decisions --approve {name} --sync --id {name} && {COMMIT} && git push")


def test_drift_reports_a_pending_decision_and_does_not_fail(work):
    name = work.record(LOGIN)
    (issue,) = [x for x in work.json("openlore drift")["issues"] if x["kind"] != "affected"]
    assert (issue["kind"], issue["severity"], issue["decision"]) == (
        "decision-pending",
        "info",
        name,
    )


def test_paths_that_need_a_decision(published):
    published.write({CONFIG: {"decisions": {"requireFor": ["shop/**"]}}}).commit().sh("git push")
    published.sh("git switch -qc work")
    published.edit(LOGIN, "def greet", "# A comment.\ndef greet").sh(COMMIT)
    assert "needs a decision" in published.edit(LOGIN, "Hello", "Hi").sh(COMMIT, code=1)
    published.sh(f"openlore decisions --approve {published.record('shop')} --sync && {COMMIT}")
    published.edit(LOGIN, "Hi", "Hey").sh(f"{COMMIT} && git push origin work:main")
    published.sh("git switch -qc later")
    assert "needs a decision" in published.edit(LOGIN, "Hey", "Yo").sh(COMMIT, code=1)


def test_a_draft_is_taken_along_after_branching_late(work):
    name = work.record(LOGIN)
    assert f"decisions take {name}" in work.sh("git switch -qc late && openlore drift")
    assert "awaits review" in work.sh(f"openlore decisions take {name} && {COMMIT}", code=1)


def test_a_write_back_is_noted_without_its_code_and_cannot_land_once_rejected(work):
    name = work.record("README.md")
    work.sh(f"openlore decisions --approve {name} --sync && {COMMIT}")
    assert f"Decision: {name}" in work.note()
    output = work.sh(f"openlore decisions --reject {name} && git push origin work", code=1)
    assert "was rejected, but this change writes it back" in output


def test_a_mistyped_file_is_pointed_out(work):
    record = "openlore decisions record --title T --rationale R"
    output = work.sh(f"{record} --file shop/logn.py --file {LOGIN}::gret --file {LOGIN}")
    assert [line.split()[-1] for line in output.split("\n") if "not exist" in line] == [
        "login.py?",
        "greet?",
    ]


@pytest.mark.parametrize(("then", "code"), [("git add adr", 0), ("rm -r adr", 0), (":", 1)])
def test_a_part_of_the_write_back_is_not_left_behind_by_accident(work, then, code):
    name = work.record(LOGIN, flags="--scope system")
    work.sh(f"openlore decisions --approve {name} --sync; git reset -q adr; {then}")
    assert ("Add adr/0001-greet-briefly.md, or" in work.sh(COMMIT, code=code)) == bool(code)


def test_the_first_commit_after_a_rejection_hears_of_it(work):
    name = work.record(LOGIN)
    told = work.sh(f"openlore decisions --reject {name}; {COMMIT} --date 2099-01-01T00:00")
    assert f"{name} was rejected, and this change has its file {LOGIN}" in told
    assert name not in work.edit(LOGIN, "Hi", "Hey").sh(COMMIT)


def test_a_rejected_decision_that_names_no_file_lets_the_commit_pass(work):
    name = work.record()
    assert name not in work.sh(f"openlore decisions --reject {name} -q; {COMMIT}")


def test_only_the_latest_drafts_from_elsewhere_are_listed(shop):
    shop.sh("git switch -qc other")
    for number in range(4):
        shop.record(LOGIN, title=f"Greet in way {number}")
    shop.sh("git switch -q main")
    shown = shop.edit(LOGIN, "Hello", "Hi").stage().sh("openlore hooks run pre-commit")
    assert shown.count("It does not block.") == 3
    assert "1 earlier draft from elsewhere too" in shown
