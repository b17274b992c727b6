"""The starter rules. Commands are given to the guard as text, and none is run."""

import os

from openlore_gov.learnings.guard import ruling, starter
from openlore_gov.learnings.guard.tool_calls import ToolCall, of_patch
from tests.learnings.guard.test_ruling import rules_broken
from tests.learnings.proposals import act, statuses, store_of
from tests.repo import CONFIG

STOPPED = {
    "hard-reset": """
        git reset --hard
        cd src && git reset origin/main --har
        git read-tree --reset -u HEAD
        git nuke""",
    "force-push": """
        git push -uf origin main
        git push origin +HEAD:main
        git push --force-with-lease --force
        git push --force-with-lease origin +main
        sh -c 'git push --mirror'""",
    "discard-edits": """
        git checkout -- .
        git checkout src/edited.py
        git checkout topic -- src
        git checkout -f topic
        git checkout -- "$FILE"
        git restore :/
        git restore -SW src/b.py
        git switch --discard-changes topic
        git checkout-index -af
        git diff | git apply -R
        git diff --name-only | xargs git restore
        git show HEAD:src/edited.py > src/edited.py""",
    "clean-untracked": """
        git clean -fd
        git clean -xdf .
        git clean -f notes.txt dist""",
    "delete-tracked": """
        rm src/b.py
        rm -rf dist src/
        cd src && /bin/rm *.py
        npx rimraf docs
        find . -name '*.md' -delete
        find src -type f -exec rm {} +
        git ls-files | xargs rm
        git rm -rf src""",
    "drop-stash": """
        git stash drop
        git stash drop -q 'stash@{1}'
        git -C src stash clear
        git update-ref -d refs/stash
        git reflog delete 'stash@{0}'""",
    "delete-branch": """
        git branch -D unmerged
        git branch -df topic unmerged
        git branch --delete --force unmerged
        git branch -D twin other-twin
        git branch -D "$NAME"
        git branch | grep -v main | xargs git branch -D
        git update-ref -d refs/heads/unmerged""",
}
ALLOWED = """
    git reset --keep HEAD~1
    git reset --soft HEAD~1 && git reset src
    git push --force-with-lease=main --force-if-includes origin main
    git push --force --dry-run
    git checkout topic
    git checkout -B topic
    git checkout topic -- src/b.py
    git checkout --theirs src/edited.py
    git restore --staged .
    git restore docs/gone.md
    git stash -u && git stash push -- src
    git stash pop && git stash apply && git stash push -m drop
    git branch -d unmerged
    git branch -D topic twin
    git branch -rD origin/gone
    git clean -fdX
    git clean -fdx dist
    git clean -nd
    rm -rf dist node_modules src/__pycache__ missing
    rm -f dist/* notes.txt link
    rm -rf ../elsewhere
    find . -name __pycache__ -exec rm -rf {} +
    find . -name '*.pyc' -delete
    git ls-files -o dist | xargs rm
    git rm src/b.py
    git rm -rf --cached src
    mv src/b.py src/c.py
    git commit -m 'Never git reset --hard'"""


def lines(text):
    return [line.strip() for line in text.strip().split("\n")]


def test_each_way_of_destroying_work_is_stopped_and_its_safer_neighbours_are_not(repo):
    repo.write(dict.fromkeys(("src/edited.py", "src/b.py", "docs/a.md", "docs/gone.md"), "a\n"))
    repo.write({".gitignore": "dist\n__pycache__\n"}).commit()
    repo.write(dict.fromkeys(("src/edited.py", "dist/a.js", "src/__pycache__/b.pyc"), "b\n"))
    repo.write({"notes.txt": "", "../elsewhere/a": ""}).sh(
        "git branch topic; git config alias.nuke 'reset --hard'; rm docs/gone.md; ln -s src link;"
        "git branch unmerged $(git commit-tree -m one -p HEAD HEAD:);"
        "git branch twin $(git commit-tree -m two -p HEAD HEAD:); git branch other-twin twin;"
        "cd ../elsewhere; git init -q; git add a"
    )
    with store_of(repo) as store:
        accepted = starter.accept(store, starter.missing(store))
        assert {each.status for each in accepted} == {"active"}
        ids = {each.content.required.tools[0]: each.id for each in accepted}
        folder = str(repo.path)
        for name, is_stopped in (("src/b.py", True), ("dist/a.js", False)):
            patch = tuple(of_patch(f"*** Delete File: {name}", folder))
            message = ruling.check(store, ToolCall(folder, edits=patch)).ruling.message
            assert ("`git rm`" in message) == is_stopped

    here = os.path.basename(folder)
    cases = {line: ids[kind] for kind, text in STOPPED.items() for line in lines(text)}
    cases |= dict.fromkeys(lines(ALLOWED), "")
    assert dict(zip(cases, rules_broken(repo, *cases), strict=True)) == cases
    for broken in rules_broken(repo, "rm -rf .git", f"rm -rf ../{here}"):
        assert ids["delete-tracked"] in broken


def test_enforce_offers_the_rules_and_only_a_person_accepts_them(repo):
    accepting = "openlore guard starter --yes"
    assert f"a person runs: {accepting}" in repo.commit().sh("openlore guard mode enforce")
    assert "is for a person" in repo.sh(accepting, code=2, OPENLORE_AGENT="codex")
    assert rules_broken(repo, accepting, "git reset --hard") == ["keep-guard", ""]

    repo.at_terminal("openlore guard mode enforce", "y\n")
    assert list(statuses(repo).values()) == ["active"] * len(STOPPED)
    act(repo, "forget", *rules_broken(repo, "git reset --hard"))
    assert repo.json("openlore guard mode enforce") == {"mode": "enforce"}
    (again,) = repo.json(accepting)["accepted"]
    assert "git reset --keep" in again


def test_starter_rules_wait_for_an_owner(repo):
    repo.write({CONFIG: {"learnings": {"owners": ["lead@example.com"]}}}).commit()
    assert "needs an owner" in repo.sh("openlore guard starter --yes", code=1)
    assert set(statuses(repo).values()) == {"pending"}
