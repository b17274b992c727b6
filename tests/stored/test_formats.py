"""Each folder here is a repository as a release left it. Never change one: add the next beside it.

`refs.bundle` has the branches and our refs, and `git/` our files in the git folder. The captures
are dated in the future, so that they do not expire.
"""

import shutil
import sys
from pathlib import Path

import pytest

from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs.project import Project
from tests.interfaces.agents.hosts import CORRECTION, STATEMENT, Claude
from tests.repo import LOGIN


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def stored(request, repo):
    repo.sh(f"git fetch -qu '{request.param}/refs.bundle' 'refs/*:refs/*'; git checkout -qf work")
    shutil.copytree(request.param / "git", repo.path / ".git", dirs_exist_ok=True)
    repo.sh(f"git config openlore.python '{sys.executable}'")
    return repo


def test_the_log_and_the_outbox_open_whole(stored):
    assert "fail" not in {check["status"] for check in stored.json("openlore doctor")}
    decisions = stored.json("openlore decisions --list")["decisions"]
    assert [(x["title"], x["status"], x["consequences"], x["reviewNote"]) for x in decisions] == [
        ("Greet briefly", "synced", "", "Good"),
        ("Write in French", "rejected", "", "No"),
        ("Round down", "draft", "A cent is lost.", None),
    ]
    assert decisions[0]["reviews"][0]["signer"] == "test@example.invalid"
    learnings = {x["statement"]: x for x in stored.json("openlore learnings list")["learnings"]}
    assert {statement: each["status"] for statement, each in learnings.items()} == {
        "Never print.": "active",
        "Keep tax rates in one file.": "active",
        "Use tabs.": "forgotten",
        "Shout.": "declined",
        STATEMENT: "pending",
    }
    evidence = stored.sh(f"openlore learnings show {learnings[STATEMENT]['id']}")
    assert all(each in evidence for each in ("I added Card.tsx.", CORRECTION, "shot.png"))
    assert all(each in stored.sh("openlore activity") for each in ("Outage", "git commit -n"))
    assert Claude(stored).denial("git commit -n")
    assert stored.json("openlore analyze")["skipped"] == {}
    assert "passed (1 acknowledged)" in stored.sh("git grep -h '' refs/openlore/notes")


def test_its_acknowledgement_links_rules_and_hooks_still_hold(stored):
    report = stored.json("openlore drift --base main")
    assert [x["reason"] for each in report["cleared"] for x in each["acknowledgements"]] == [
        "Still five."
    ]
    stored.edit(LOGIN, "return failures", "print(failures)\n    return failures")
    told = stored.sh("git commit -am x", code=1)
    assert "learning-violation" in told
    assert "auth › Lockout did not" in told


def test_an_acknowledgement_of_format_1_and_a_later_one_add_up(stored):
    stored.edit(LOGIN, "return failures", "return 0 + failures").stage()
    stored.sh("openlore ack --reason 'Adds nothing.'")
    cleared = stored.commit().json("openlore drift --base main")["cleared"]
    reasons = {x["reason"] for each in cleared for x in each["acknowledgements"]}
    assert reasons == {"Still five.", "Adds nothing."}


@pytest.mark.parametrize("first", ["true", "git rebase -q main"])
def test_acknowledgements_of_format_2_add_up_and_follow_a_rebase(repo, first):
    bundle = Path(__file__).parent / "acknowledgements-2/refs.bundle"
    repo.sh(f"git fetch -qu '{bundle}' 'refs/*:refs/*'; git checkout -qf work; {first}")
    (cleared,) = repo.verdict(base="main").cleared
    assert {each.reason for each in cleared.acknowledgements} == {"Only warms.", "Still ten."}


@pytest.fixture
def whole_files(repo):
    """Its acknowledgements have one fingerprint for each file of C#, Kotlin or PHP."""
    bundle = Path(__file__).parent / "whole-file-acknowledgements/refs.bundle"
    repo.sh(f"git fetch -qu '{bundle}' 'refs/*:refs/*'; git checkout -qf work")
    return repo


def gaps(findings):
    return {each.requirement for each in findings if each.kind == "gap"}


def test_the_acknowledgement_of_a_whole_file_covers_its_symbols(whole_files):
    verdict = whole_files.verdict(base="main")
    assert not gaps(verdict.findings)
    assert gaps(verdict.cleared) == {"Due", "Fee", "Grace", "Help", "Legacy", "Tax"}
    assert whole_files.json("openlore drift --all")["issues"] == []


def test_it_still_counts_in_history_after_other_code_in_the_file_has_changed(whole_files):
    whole_files.edit("A.cs", "Other() => 1", "Other() => 2").commit()
    assert whole_files.json("openlore drift --all")["issues"] == []


@pytest.mark.parametrize(
    ("path", "old", "new", "requirement"),
    [
        ("A.cs", "7 + 7", "7 + 8", "Due"),
        ("Fee.kt", "a + a", "a - a", "Fee"),
        ("Grace.php", "ADMIN", "USER", "Grace"),
        ("cli.py", "Pay now", "Pay later", "Help"),
    ],
)
def test_it_does_not_cover_a_later_change(whole_files, path, old, new, requirement):
    whole_files.edit(path, old, new).commit()
    assert gaps(whole_files.verdict(base="HEAD~").findings) == {requirement}


def test_a_links_file_with_lenient_targets_keeps_its_modes(repo):
    stored = (Path(__file__).parent / "lenient-links/auth.yaml").read_text()
    repo.with_shop().write({"openspec/links/auth.yaml": stored})
    linked = repo.json("openlore why shop/login.py --json")["requirements"]
    assert {each["requirement"]: (each["lenient"], each["advisory"]) for each in linked} == {
        "Cookie": (False, False),
        "Lockout": (True, False),
        None: (False, True),
    }


def test_a_links_file_keeps_its_pending_links_and_what_has_no_code(repo):
    stored = (Path(__file__).parent / "pending-links/auth.yaml").read_text()
    repo.with_shop().write({"openspec/links/auth.yaml": stored})
    with Workspace(str(repo.path)) as workspace:
        project = Project(snapshots.of_work_tree(workspace.objects), "", workspace.cache)
        assert [(x.symbol, x.pending, x.advisory) for x in project.links] == [
            ("lock_out", True, True)
        ]
        assert list(project.without_code("auth")) == ["Cookie"]


def test_a_rewrite_and_an_acknowledgement_with_its_clause_open_whole(repo):
    bundle = Path(__file__).parent / "rewrites-1/refs.bundle"
    repo.sh(f"git fetch -qu '{bundle}' 'refs/*:refs/*'; git checkout -qf work")
    verdict = repo.verdict(base="main")
    (rewrite,) = verdict.rewrites
    assert (rewrite.agent, rewrite.old, rewrite.new) == ("robot", "five", "ten")
    assert rewrite.request == "Allow ten attempts before locking"
    clauses = [ack.clause for each in verdict.cleared for ack in each.acknowledgements]
    assert (verdict.blocking, clauses) == ([], ["The cookie SHALL be HTTP-only"])


def test_an_adrs_sidecar_and_the_projects_rules_on_imports_open_whole(repo):
    repo.sh(f"cp -R '{Path(__file__).parent}/adr-sidecars/.' .")
    with Workspace(str(repo.commit().path)) as workspace:
        project = Project(snapshots.of_work_tree(workspace.objects), "", workspace.cache)
        adr, own = project.import_rules
    assert adr.files == ("app/web/**", "app/db/rows.py::read")
    assert adr.mentions == ("app/db/rows.py",)
    assert adr.layers == (("app/web",), ("app/db",))
    assert [(ban.sources, ban.targets, ban.exceptions) for ban in adr.bans] == [
        (("app/**",), ("requests",), ()),
        (("app/web",), ("sqlite3",), ("app/web/admin.py",)),
    ]
    assert own.layers == (("app/jobs", "app/web"), ("app/db",))


def test_an_answer_that_a_change_needs_no_decision_still_covers_its_signs(repo):
    repo.write({"shop/__init__.py": "X = 1\n"}).commit()
    repo.write({"shop/mail/send.py": "import kafka\n__tablename__ = 'letters'\n"})
    repo.write({"requirements.txt": "left\n"})
    repo.sh(f"cp -R '{Path(__file__).parent}/no-decision/.' .")
    report = repo.commit().json("openlore drift --base HEAD~ --head HEAD")
    assert (report["issues"], len(report["cleared"][0]["signs"])) == ([], 4)


def test_links_and_acknowledgements_in_our_own_folder_count(repo):
    bundle = Path(__file__).parent / "own-folder/refs.bundle"
    repo.sh(f"git fetch -qu '{bundle}' 'refs/*:refs/*'; git checkout -qf work")
    verdict = repo.verdict(base="main")
    assert (gaps(verdict.findings), gaps(verdict.cleared)) == (set(), {"Lockout"})
