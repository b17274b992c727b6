import itertools

from openlore_gov.authoring.links.replay import Replay, Step
from openlore_gov.drift.findings import Finding
from openlore_gov.interfaces.cli import indexing
from openlore_gov.interfaces.cli.console import Console
from openlore_gov.interfaces.setup import account
from tests.repo import spec
from tests.webshop import LOGIN


def test_init_ends_with_the_counts_and_an_example_from_history(webshop):
    export = spec(Export="A report SHALL be exported when `--export-everything` is given.")
    empty = {f"specs/00{n}-draft/spec.md": "# Draft\n" for n in (1, 2, 3)}
    files = {"openspec/specs/reports/spec.md": export, "flags.py": 'A = "--export-everything"\n'}
    webshop.write(files | empty).commit().sh("git rm -q flags.py && git commit -qm 'Drop a flag'")
    webshop.edit(LOGIN, ">= 5", ">= 6").commit("Allow six")
    webshop.edit(LOGIN, ">= 6", "> 6").commit("Allow one more")
    output = webshop.sh("openlore init --yes")
    progress, _, ending = output.partition("Of 4 requirements:\n")
    assert "Trying the links on past commits...\n" in progress
    assert progress.count("-draft/spec.md") == 1
    assert "No requirement was read from 2 more files." in progress
    assert [line.split()[:3] for line in ending.splitlines()[:2]] == [
        ["3", "can", "block"],
        ["1", "only", "ranked:"],
    ]
    assert "  1 likely false already" in ending
    assert "reports › Export states `--export-everything`" in ending
    assert '"Allow six":\n' in ending  # The stated value changed there, and not in the last one.
    assert webshop.json("openlore init --yes")["account"] == {
        "canBlock": 3,
        "onlyRanked": 1,
        "history": 0,
        "alreadyFalse": 1,
        "example": None,  # No link was written, so nothing was replayed.
    }


def test_if_no_commit_was_blocked_the_example_is_one_that_kept_a_requirement_in_step():
    gap = Finding(
        id="gap", kind="gap", severity="warning", message="", suggestion="", path=LOGIN, line=3,
        spec="auth", requirement="Lockout", cleared="the requirement was updated",
    )  # fmt: skip
    past = Replay([Step("a" * 40, "Allow six", True, kept_up=(gap,))], [])
    assert list(account.example_in_words(account._example(past))) == [
        'Commit aaaaaaaaaa, "Allow six", would have passed because the requirement was updated:',
        f"  {LOGIN}:3  is linked to auth › Lockout",
    ]


def test_with_no_specs_init_says_what_works_and_commits_are_quiet(repo):
    output = repo.write({"app.py": "def run(): ...\n"}).commit().sh("openlore init --yes")
    assert "These work today, with no key" in output
    assert "Write openspec/specs/<name>/spec.md" in output
    assert repo.edit("app.py", "...", "pass").sh("git commit -qam Run") == ""


def test_with_no_terminal_a_slow_step_prints_a_line_every_few_seconds(monkeypatch, capsys):
    monkeypatch.setattr(indexing.time, "monotonic", itertools.count(step=2).__next__)
    steps = indexing.progress_lines(Console())("Replaying", 7, iter("abcdefg"))
    assert "".join(steps) == "abcdefg"
    assert capsys.readouterr().err == "  Replaying 3 of 7...\n  Replaying 6 of 7...\n"
