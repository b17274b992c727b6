import pytest

from tests.repo import LOGIN, SHOP, SPEC, Repo

GAP = "lock_out changed"


@pytest.fixture
def branched(published):
    """`bad` has a gap, `good` has none, and `main` is checked out."""
    published.sh("git switch -qc bad")
    published.edit(LOGIN, ">= 5", "> 5").commit().sh("git switch -qc good main")
    published.edit(LOGIN, "Hello", "Hi").commit().sh("git switch -q main")
    return published


@pytest.mark.parametrize(
    ("refs", "code"),
    [
        ("good", 0),
        ("bad", 1),
        ("good bad", 1),
        ("bad:main", 1),
        ("bad~0:refs/heads/x", 1),
        ("--all", 1),
    ],
)
def test_every_pushed_ref_is_judged_and_not_the_checkout(branched, refs, code):
    assert (GAP in branched.sh(f"git push origin {refs}", code=code)) == bool(code)


def test_a_branch_is_judged_whole_as_its_pull_request_will_be(branched):
    branched.sh("git push --no-verify origin bad && git switch -q bad")
    assert GAP in branched.commit().sh("git push origin bad", code=1)
    branched.edit(SPEC, "five", "six").commit().sh("git push origin bad")


def test_the_default_branch_is_judged_from_the_remotes_tip(branched):
    branched.sh("git merge -q bad && git push --no-verify origin main")
    branched.commit().sh("git push origin main")


def test_a_force_push_is_judged_on_what_it_brings(branched):
    branched.sh("git push -q --no-verify origin bad:main && git push --force origin good:main")
    assert GAP in branched.sh("git push --force origin bad:main", code=1)


def test_a_force_push_over_commits_that_were_never_fetched(branched, tmp_path):
    branched.clone("other", source=tmp_path / "origin.git").commit().sh("git push -q")
    assert GAP in branched.sh("git push --force origin bad:main", code=1)


def test_deletions_and_published_tags_pass(branched):
    branched.sh("git push -q --no-verify origin bad && git tag -am v1 v1 bad")
    branched.sh(
        "git tag blob HEAD:README.md && git push origin v1 blob && git push origin :bad :v1"
    )


def test_a_commit_that_cannot_be_read_does_not_pass_for_a_deletion(shop):
    line = f"refs/heads/main {'1' * 40} refs/heads/main {'0' * 40}\n"
    assert "cannot be read" in shop.sh("openlore hooks run pre-push", code=2, stdin=line)


def test_a_tag_does_not_smuggle_a_commit(branched):
    assert GAP in branched.sh("git tag -am v1 v1 bad && git push origin v1", code=1)


def test_root_commits_are_judged_against_nothing(published):
    published.sh("git switch -q --orphan pages")
    published.write({"index.html": "Hi"}).commit().sh("git push origin pages")
    published.write({"adr/1-a.md": "# A", "adr/1-b.md": "# B"}).commit()
    assert "adr-duplicate" in published.sh("git push origin pages", code=1)


def test_a_default_branch_of_any_name_and_a_remote_given_by_url(tmp_path):
    repo = Repo.create(tmp_path / "repo", "-b live").write(SHOP).commit()
    repo.sh("openlore hooks install && git init -q --bare ../bare && git push ../bare live")
    assert GAP in repo.edit(LOGIN, ">= 5", "> 5").commit().sh("git push ../bare live", code=1)


def test_a_branch_pushed_before_the_default_one_is_judged_from_the_local_default(hooked, tmp_path):
    hooked.sh(f"git init -q --bare {tmp_path}/o.git && git remote add origin {tmp_path}/o.git")
    hooked.sh("git switch -qc bad")
    assert GAP in hooked.edit(LOGIN, ">= 5", "> 5").commit().sh("git push origin bad", code=1)
