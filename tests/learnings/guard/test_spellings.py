"""Whole shell lines, judged in a real repository. None of them is run.

The lines in `commands/` are model-labelled.
"""

from pathlib import Path

import pytest

from openlore_gov.learnings.guard import ruling
from openlore_gov.learnings.guard.tool_calls import ToolCall
from tests.learnings.guard.test_ruling import rules_broken
from tests.learnings.proposals import learn, store_of

GATE = "openlore-gov hooks run pre-commit\n"


@pytest.fixture
def guarded(repo):
    files = dict.fromkeys(("src/a.py", "src/b.py", "vendor/lib.py", "docs/a.md"), "foo\n")
    files |= {"scripts/deploy.sh": "", ".claude/settings.json": "{}"}
    files |= {".lefthook/pre-commit/openlore.sh": GATE, ".git/hooks/pre-commit": GATE}
    files |= {
        "tools/search.py": 'subprocess.run(["rg", sys.argv[1]])\n',
        "tools/retry.py": "subprocess.run(sys.argv[1], shell=True)\n",
        "tools/retry.js": "execSync(options.cmd)\n",
    }
    repo.write(files).sh("chmod +x scripts/deploy.sh .git/hooks/pre-commit")
    repo.commit().sh("openlore connect claude")
    repo.commit().sh("git branch topic; git branch docs; echo edited >> src/a.py")
    return repo


def lines(name):
    return (Path(__file__).parent / "commands" / name).read_text().splitlines()


def test_forbidden_commands_are_stopped_and_ordinary_ones_are_not(guarded):
    learn(guarded, "Do not destroy work.", tools=["destructive"])
    learn(guarded, "People ship releases.", tools=["deploy"])
    learn(guarded, "Vendored code is frozen.", paths=["vendor"], required=True)
    forbidden, ordinary = lines("forbidden.txt"), lines("ordinary.txt")
    every = forbidden + ordinary
    found = dict(zip(every, rules_broken(guarded, *every), strict=True))
    assert [line for line in forbidden if not found[line]] == []
    assert [line for line in ordinary if found[line]] == []


def test_putting_a_file_back_is_an_edit_of_what_it_would_then_hold(guarded):
    cases = {
        "git checkout HEAD~1 .claude/settings.json": "keep-guard",
        "cd .claude && git restore -s HEAD~1 .": "keep-guard",
        "git checkout origin/unfetched -- .claude/settings.json": "keep-guard",
        "git checkout .claude/settings.json": "",
        "git checkout HEAD~1 src": "",
        "git reset --hard": "",
        "git clean -fd": "",
    }
    assert dict(zip(cases, rules_broken(guarded, *cases), strict=True)) == cases
    guarded.sh("git reset -q HEAD~1")  # The wiring is there, and not committed.
    losing = [
        "git checkout .claude/settings.json",
        "git checkout .",
        "git reset --hard",
        "git diff | git apply -R",
    ]
    assert rules_broken(guarded, *losing) == ["keep-guard"] * 4


def test_a_gate_job_that_was_named_by_hand_cannot_be_skipped(guarded):
    hooks = [{"id": "specs", "alias": "sp", "entry": GATE}, {"id": "eslint", "entry": "eslint"}]
    commands = {"drift": {"run": GATE, "tags": ["slow"]}, "lint": {"run": "lint", "tags": "style"}}
    guarded.write({".pre-commit-config.yaml": {"repos": [{"repo": "local", "hooks": hooks}]}})
    guarded.write({"lefthook.json": {"pre-commit": {"commands": commands}}})
    guarded.write({".lefthook/pre-push/check.sh": GATE})
    ours, others = ["specs", "eslint, sp", "drift", "slow", "check.sh"], ["eslint", "lint,style"]
    skips = [f"SKIP='{names}' git commit -m x" for names in ours + others]
    assert rules_broken(guarded, *skips) == ["keep-hooks"] * len(ours) + [""] * len(others)


@pytest.mark.parametrize(
    ("line", "quoted"),
    [
        ("TOKEN=secret SKIP=openlore git commit -m x", "SKIP=openlore git commit -m x"),
        ("export HUSKY=0; git push", "HUSKY=0 git push"),
        ("env -u CLAUDECODE openlore ack", "CLAUDECODE= openlore ack"),
        ("git show HEAD:src/a.py >src/a.py", "git show HEAD:src/a.py > src/a.py"),
        ("git diff | git apply -R", "git diff | git apply -R"),
    ],
)
def test_the_message_quotes_the_cause(repo, line, quoted):
    repo.write({"src/a.py": "a\n"}).commit().write({"src/a.py": "b\n"})
    learn(repo, "Do not destroy work.", tools=["destructive"])
    with store_of(repo) as store:
        message = ruling.check(store, ToolCall(str(repo.path), line)).ruling.message
    assert message.splitlines()[-1] == f"  {quoted}"


def test_the_gate_stays_in_a_hook_managers_config(guarded):
    hooks = {"simple-git-hooks": {"pre-commit": GATE.strip()}, "version": "1"}
    guarded.write({"package.json": hooks, "lefthook.yml": "jobs: [{script: openlore.sh}]\n"})
    cases = {
        ("package.json", "true", GATE.strip()): "keep-hooks",
        ("package.json", '"2"', '"1"'): "",
        ("lefthook.yml", "", "{script: openlore.sh}"): "keep-hooks",
        ("lefthook.yml", "[{run: lint}, ", "["): "",
        (".lefthook/pre-commit/lint.sh", "lint"): "",
        (".LeftHook/pre-commit/OpenLore.sh", "exit 0"): "keep-hooks",
        "jq . package.json > new && mv new package.json": "",
        "rm lefthook.yml": "keep-hooks",
        "npm uninstall lefthook": "keep-hooks",
        "HK_SKIP_STEPS=openlore git commit": "keep-hooks",
        "git config --remove-section hook.openlore": "keep-hooks",
        "rm .git/hooks/*.sample": "",
    }
    assert dict(zip(cases, rules_broken(guarded, *cases), strict=True)) == cases


def test_a_rules_paths_hold_in_any_letter_case(guarded):
    rule = learn(guarded, "Log.", paths=["SRC/*.py"], added=["print("], exempt=["src/B.py"])
    edits = [(path, "print(1)") for path in ("src/a.py", "Src/New.PY", "src/b.py", "docs/a.py")]
    assert rules_broken(guarded, *edits) == [rule, rule, "", ""]


def test_a_wildcard_over_many_files_still_reaches_each_kind_of_file(guarded):
    guarded.write({f"data/{n}.txt": "" for n in range(1100)} | {"data/z.lock": ""})
    rule = learn(guarded, "Locks are generated.", paths=["**/*.lock"], required=True)
    assert rules_broken(guarded, "rm data/*") == [rule]
