from tests.repo import LOGIN


def test_a_note_has_the_verdict_and_the_decisions(hooked):
    name = hooked.edit(LOGIN, "Hello", "Hi").record(LOGIN)
    hooked.sh(f"openlore decisions --approve {name} --sync && git commit -am x")
    assert hooked.note() == f"Gate: passed\nDecision: {name} Greet briefly (synced)"
    hooked.edit(LOGIN, ">= 5", "> 5").stage().sh("openlore ack --reason r && git commit -m y")
    assert hooked.note() == "Gate: passed (1 acknowledged)"
    assert hooked.sh("git fsck --no-dangling && git rev-parse --verify -q refs/openlore/notes")


def test_a_commit_that_skipped_the_gate_is_noted(hooked):
    assert hooked.commit().note() == "Gate: skipped, and nothing would have blocked"
    hooked.edit(LOGIN, ">= 5", "> 5").sh("git commit -am x", code=1)
    assert "skipped a gate" in hooked.sh("git commit --no-verify -am x")
    gate, finding = hooked.note().split("\n")
    assert gate == "Gate: skipped, and 1 finding would have blocked"
    assert finding.startswith(f"Blocking: {LOGIN}: ")
    assert "lock_out" in finding


def test_a_pass_for_a_commit_that_was_abandoned_does_not_vouch_for_the_next(hooked):
    hooked.write({"README.md": "New\n"}).sh("git commit -am ''", code=1)
    assert hooked.edit(LOGIN, ">= 5", "> 5").commit().note().startswith("Gate: skipped")


def test_notes_follow_amend_rebase_and_squash(hooked):
    hooked.sh("git switch -qc work")
    name = hooked.edit(LOGIN, "Hello", "Hi").record(LOGIN)
    hooked.sh(f"openlore decisions --approve {name} --sync && git commit -am x")
    note = hooked.note()
    hooked.sh("git commit --amend -m y")
    assert hooked.note() == note
    hooked.write({"b": "b"}).sh("git add b && git commit --fixup HEAD && git switch -q main")
    hooked.write({"a": "a"}).commit().sh("git rebase -q main work")
    assert (hooked.note("HEAD^"), hooked.note()) == (note, "Gate: passed")
    hooked.sh("git rebase -q -i --autosquash main")
    assert hooked.note() == note


def test_a_merge_is_noted_and_a_fast_forward_is_not(published, teammate):
    teammate.write({"a": "a"}).sh("git add a && git commit -m a && git push")
    published.sh("git pull -q --ff-only")
    assert published.note() == ""
    teammate.write({"a": "b"}).sh("git commit -am b && git push && openlore sync")
    published.write({"c": "c"}).commit().sh("git pull -q --no-rebase --no-edit && openlore sync")
    assert published.note() == published.note("HEAD^2") == "Gate: passed"


def test_notes_that_git_itself_has_edited_still_merge(published, teammate):
    published.commit().sh("git push && openlore sync")
    teammate.sh("git pull -q && openlore sync && git notes --ref openlore append -m Theirs")
    published.sh("git notes --ref openlore append -m Ours")
    for clone in (teammate.commit(), published, teammate):
        clone.sh("openlore sync")
    assert published.note() == teammate.note("HEAD^")
    assert {"Ours", "Theirs"} < set(published.note().split("\n"))
