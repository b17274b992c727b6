import pytest

LOG, NOTES = "refs/openlore/log", "refs/openlore/notes"


@pytest.fixture
def shared(published):
    """The remote has a log of two commits, and notes."""
    published.record("x.py")
    published.record("x.py", title="Another")
    published.commit().sh("openlore sync")
    return published


def run_the_safe_command(repo, said):
    line = next(each for each in said.split("\n") if each.startswith("To push all"))
    repo.sh(line.partition(": ")[2])


@pytest.mark.parametrize(
    "push",
    [
        "git push --mirror origin",
        "git push --mir ../origin.git",
        "git -c alias.backup='push --mirror' backup",
        "git config remote.origin.mirror true && git push",
        "git push --force --prune origin 'refs/*:refs/*'",
    ],
)
def test_a_clone_without_the_log_cannot_mirror_it_away(shared, teammate, push):
    before = shared.sh("git ls-remote origin 'refs/openlore/*'")
    said = teammate.sh(f"git branch new && {push}", code=1)
    assert "would delete the remote's log and delete the remote's notes" in said
    run_the_safe_command(teammate, said)
    assert shared.sh("git ls-remote origin 'refs/openlore/*'") == before
    assert shared.sh("git ls-remote origin new")


@pytest.mark.parametrize(
    ("refs", "harm"),
    [
        (f"--delete {LOG}", "delete the remote's log"),
        (f":{NOTES}", "delete the remote's notes"),
        (f"+{LOG}^:{LOG}", "rewind the remote's log"),
        (f"+main:{NOTES}", "rewind the remote's notes"),
        ("refs/openlore-kept/log", "publish this clone's private copy"),
        ("refs/openlore-kept/log:refs/heads/x", "publish this clone's private copy"),
        ("'refs/*:refs/*'", "publish this clone's private copy"),
        ("--mirror", "publish this clone's private copy"),
    ],
)
def test_a_push_that_harms_our_refs_is_refused(shared, refs, harm):
    before = shared.sh("git ls-remote origin")
    said = shared.sh(f"git push origin {refs}", code=1)
    assert harm in said
    assert "openlore sync origin" in said
    assert shared.sh("git ls-remote origin") == before


def test_a_mirror_passes_where_there_is_no_log_to_lose(published):
    published.sh("git branch new && git push --mirror origin")


def test_the_log_may_be_moved_forward_by_hand_and_a_leaked_copy_deleted(shared):
    shared.record("x.py", title="A third")
    shared.sh(f"git push origin {LOG} && git push -q --no-verify origin refs/openlore-kept/log")
    shared.sh("git push origin :refs/openlore-kept/log")
