import pygit2
import pytest

from tests.repo import LOGIN

REF = "refs/openlore/graph"


@pytest.fixture
def shared(shop, tmp_path):
    shop.write({"shop/clock.py": "def now(): ...\n", "shop/a.py": "def a(): ...\n"}).commit()
    shop.sh(f"git clone -q --bare . {tmp_path}/origin.git; git remote add origin ../origin.git")
    shop.write({"shop/secret.py": "def uncommitted(): ...\n"}).sh("openlore analyze")
    return shop


def test_a_fresh_clone_parses_only_what_differs(shared, tmp_path):
    assert shared.json("openlore sync --graph")["graph"] == {"sent": 3, "received": 0}
    clone = shared.clone("clone", "--depth 1", source=tmp_path / "origin.git")
    assert clone.json("openlore sync --graph")["graph"] == {"sent": 0, "received": 3}
    done = clone.edit(LOGIN, "Hello", "Hi").json("openlore analyze")
    assert (done["parsed"], done["fetched"], done["edges"]) == (1, 2, {"calls": 1})
    clone.sh("git fsck --strict")


def noted_in(folder):
    tree = pygit2.Repository(folder).revparse_single(REF).tree
    return {each.name + note.name for each in tree for note in each}


def blob(repo, revision):
    return repo.sh(f"git rev-parse {revision}").strip()


@pytest.mark.parametrize("branch", ["main", "work"])
def test_facts_leave_only_once_their_code_is_pushed(shared, tmp_path, branch):
    shared.sh(f"git switch -qC {branch}")
    shared.commit().sh("openlore analyze")
    secret = blob(shared, "HEAD:shop/secret.py")
    assert shared.json("openlore sync --graph")["graph"]["sent"] == 3
    assert secret not in noted_in(tmp_path / "origin.git")
    shared.sh(f"git push -q origin {branch}")
    assert shared.json("openlore sync --graph")["graph"]["sent"] == 1
    assert secret in noted_in(tmp_path / "origin.git")


def test_a_fork_gets_facts_only_of_its_own_code(shared, tmp_path):
    shared.sh("git clone -q --bare . ../fork.git")
    shared.commit().sh("git push -q origin main; git remote set-url --push origin ../fork.git")
    shared.sh("openlore analyze && openlore sync --graph")
    assert blob(shared, f"HEAD:{LOGIN}") in noted_in(tmp_path / "fork.git")
    assert blob(shared, "HEAD:shop/secret.py") not in noted_in(tmp_path / "fork.git")


def test_a_clone_that_is_behind_sends_the_facts_that_still_hold(shared, tmp_path):
    other = shared.clone("other", source=tmp_path / "origin.git")
    other.edit(LOGIN, "Hello", "Hi").commit().sh("git push -q")
    assert shared.json("openlore sync --graph")["graph"]["sent"] == 2


def test_the_ref_has_notes_on_committed_blobs_under_one_commit(shared):
    git = pygit2.Repository(shared.path)
    commit, head = git.revparse_single(REF), git.revparse_single("HEAD").tree
    noted = {folder.name + note.name for folder in commit.tree for note in folder}
    assert (commit.parents, noted) == ([], {str(each.id) for each in head["shop"]})


def test_fetched_facts_that_make_no_sense_are_parsed_again(shared):
    git = pygit2.Repository(shared.path)
    index = pygit2.Index()
    for folder in git.revparse_single(REF).tree:
        for note in folder:
            damaged = git.create_blob(note.data[:-9] + b"nonsense!")
            index.add(pygit2.IndexEntry(f"{folder.name}/{note.name}", damaged, 0o100644))
    shared.sh(f"git update-ref {REF} $(git commit-tree -m x {index.write_tree(git)})")
    shared.sh("rm -r .git/openlore")
    assert shared.json("openlore analyze")["edges"] == {"calls": 1}
