import re
import shutil

import pytest

from openlore_gov.learnings import activity
from openlore_gov.learnings.guard import ruling
from openlore_gov.learnings.guard.tool_calls import Edit, ToolCall
from tests.interfaces.agents.hosts import CATALOG, Claude
from tests.learnings.proposals import act, learn, store_of
from tests.repo import CONFIG

SKIP = "git commit -n"
STATE = ".git/openlore/guard.json"
RULES = ".openlore/rules.yaml"


@pytest.fixture
def enforced(repo):
    repo.write(CATALOG).commit().sh("git config openlore.guard enforce")
    return repo


def rules_broken(repo, *actions):
    """For each command, or (path, new text, old text)."""
    with store_of(repo) as store:
        found = []
        for each in actions:
            edits = () if isinstance(each, str) else (Edit(str(repo.path / each[0]), *each[1:]),)
            checked = ruling.check(store, ToolCall(str(repo.path), "" if edits else each, edits))
            assert "verified" not in checked.ruling.message
            found.append(" ".join(breach.rule for breach in checked.breaches))
        return found


def test_each_mode_takes_effect_at_once(repo):
    claude, check = Claude(repo), f"openlore guard check --command '{SKIP}'"
    warned = claude.tool("Bash", command=SKIP)
    assert ("keep-hooks" in warned["additionalContext"], "permissionDecision" in warned) == (
        True,
        False,
    )
    assert repo.json(check)["decision"] == "warn"
    repo.sh("openlore guard mode ENFORCE")
    assert "Rule keep-hooks" in repo.sh(check, code=1)
    assert "Rule keep-hooks" in claude.denial(SKIP)
    repo.sh("openlore guard mode off")
    assert claude.tool("Bash", command=SKIP) == {}
    kinds = [each["kind"] for each in repo.json("openlore activity")["activity"]]
    assert kinds == ["mode", "block", "mode", "warning"]


def test_the_committed_config_sets_the_teams_mode(repo):
    repo.write({CONFIG: {"guard": {"mode": "enforce"}}}).commit()
    repo.write({CONFIG: {"guard": {"mode": "off"}}})
    assert Claude(repo).denial(SKIP)


def test_a_person_approves_a_blocked_call_once(enforced):
    claude = Claude(enforced)
    command = re.search(r"openlore guard allow \w+", claude.denial(SKIP))[0]
    assert "for a person" in enforced.sh(command, code=2, CLAUDECODE="1")
    enforced.sh(command)
    assert [bool(claude.denial(x)) for x in (f"{SKIP} -a", SKIP, SKIP)] == [True, False, True]


def test_an_override_is_logged_and_runs_out(enforced):
    claude = Claude(enforced)
    assert "--reason" in enforced.sh("openlore guard override", code=2)
    enforced.sh("openlore guard override --reason Outage --minutes 5")
    assert not claude.denial(SKIP)
    assert "Outage" in enforced.sh("git grep -h guard.overridden refs/openlore/log")
    assert re.search("allowed.*\n.*override.*Test.*Outage", enforced.sh("openlore activity"))
    for until in ("2001-01-01T00:00:00Z", "2999-01-01T00:00:00Z"):
        enforced.write({".git/openlore/guard-override.json": {"until": until, "reason": "x"}})
        assert claude.denial(SKIP)


def test_required_learnings_match_by_kind_path_command_and_text(enforced):
    enforced.write({"gen/api.py": "A = 1\n", "billing/old.py": "print(0)\nlog(1)\n"}).commit()
    text = learn(enforced, "Log.", paths=["billing"], added=["print("], exempt=["billing/cli.py"])
    frozen = learn(enforced, "It is generated.", paths=["gen/**"], required=True)
    npm = learn(enforced, "We have pnpm.", paths=["web"], commands=["npm install"])
    deploy = learn(enforced, "CI deploys.", tools=["deploy"])
    wipe = learn(enforced, "Keep the catalog.", paths=["web/catalog"], tools=["destructive"])
    (enforced.path / "link").symlink_to("gen")
    enforced.sh("git worktree add -q ../tree")
    cases = {
        ("billing/tax.py", "print(1)"): text,
        ("billing/old.py", "print", "log"): text,
        ("billing/old.py", "print(0)\nlog(2)\n"): "",
        ("billing/tax.py", "sprint(1)"): "",
        ("billing/cli.py", "print(1)"): "",
        ("web/a.py", "print(1)"): "",
        ("../billing/a.py", "print(1)"): "",
        ("link/api.py", "A = 2"): frozen,
        "cd billing && cat > a.py <<EOF\nprint(1)\nEOF": text,
        "echo 'print(1)' | tee -a billing/tax.py": text,
        "sed -i 's/log(/print(/' billing/*.py": text,
        "sed -i 's/print(/log(/' billing/old.py": "",
        "cp billing/old.py billing/new.py": text,
        "rm -r gen": frozen,
        ("../tree/gen/api.py", "A = 2"): frozen,
        'for f in gen/*.py; do sed -i s/1/2/ "$f"; done': frozen,
        'cd web; touch "$(git rev-parse --show-toplevel)/gen/x"': frozen,
        "sed -i '1i print(1)' billing/tax.py": text,
        "git apply <<E\n--- a/billing/tax.py\n+++ b/billing/tax.py\n+print(1)\nE": text,
        "git mv gen/api.py api.py": frozen,
        "cat gen/api.py > copy.py 2>&1": "",
        "cd web && npm install": npm,
        "cd web && npm install billing": npm,
        "npm install": "",
        "terraform apply": deploy,
        "rm -rf web": wipe,
        "rm -rf billing/__pycache__": "",
    }
    assert dict(zip(cases, rules_broken(enforced, *cases), strict=True)) == cases


def test_a_rule_on_commits_reads_what_would_be_committed(enforced):
    rule = learn(enforced, "No focus.", tools=["commit"], regex=[r"\bit\.only\b"])
    enforced.commit().write({"a.test.js": "it.only('x')\n"})
    lines = (("a.js", "it.only()"), "git commit -m x", "git add . && git commit -m x")
    assert rules_broken(enforced, *lines) == ["", "", rule]


def test_the_guards_own_files_are_a_persons(enforced):
    enforced.sh("openlore connect --agent claude-code --agent opencode")
    settings = ".claude/settings.json"
    cases = {
        (RULES, "rules: []"): "keep-guard",
        (".git/hooks/pre-commit", "exit 0"): "keep-hooks",
        (settings, "{}"): "keep-guard",
        (settings, '"disableAllHooks": true, "hooks"', '"hooks"'): "keep-guard",
        (settings, '"model": "x", "hooks"', '"hooks"'): "",
        (CONFIG, '{"learnings": {"mode": "automatic"}}'): "keep-guard",
        (CONFIG, '{"adr": {"folders": ["a"]}}'): "",
        "git rm -r .claude": "keep-guard",
        "mv .git/hooks/pre-commit{,.bak}": "keep-hooks",
        "rm -r .opencode": "keep-guard",
        "chmod -x .git/hooks/*": "keep-hooks",
        f"echo x > {STATE}": "keep-guard",
        "rm .git/index.lock": "",
    }
    assert dict(zip(cases, rules_broken(enforced, *cases), strict=True)) == cases


def test_the_rules_file_guards_a_clone_that_has_not_synced(enforced):
    rule = learn(enforced, "Log.", added=["print("])
    clone = enforced.commit().clone("clone")
    (clone.path / RULES).unlink()
    assert rules_broken(clone, ("a.py", "print(1)")) == [rule]
    act(enforced, "forget", rule)
    assert rules_broken(enforced, ("a.py", "print(1)")) == [""]


def test_a_merge_conflict_in_the_rules_keeps_both_sides_and_is_mended(enforced):
    first = learn(enforced, "Zero.", added=["zero"])
    enforced.commit().sh("git switch -qc topic")
    ours = learn(enforced, "One.", added=["one"])
    enforced.commit().sh("git switch -q main")
    enforced.write({RULES: enforced.read(RULES) + "  - {id: two, statement: Two., added: two}\n"})
    enforced.commit().sh("git merge topic", code=1)
    assert rules_broken(enforced, "git status", ("a", "one two")) == ["", f"{ours} two"]
    assert "openlore guard rules --write" in enforced.sh("openlore drift --all", code=2)
    enforced.sh("openlore guard rules --write && git commit -qm Merge")
    assert re.findall(r'id: "?(\w+)', enforced.read(RULES)) == [first, "two", ours]


DAMAGE = {
    "log": f"mkdir -p .git/refs/openlore && echo {'1' * 40} > .git/refs/openlore/log",
    "rules": f"mkdir .openlore && echo 'rules: [' > {RULES}",
    "git": "echo '[broken' >> .git/config",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_enforce_blocks_what_cannot_be_verified_until_an_override(enforced, damage):
    claude = Claude(enforced)
    assert not claude.denial("ls")
    enforced.sh(DAMAGE[damage])
    assert "cannot be verified" in claude.denial("ls")
    assert not claude.tool("Read", file_path="a")
    enforced.sh("openlore guard override --reason Outage")
    assert not claude.denial("ls")


def test_a_corrupt_saved_state_is_checked_live_and_blocks_only_if_that_fails(repo):
    claude, healthy = Claude(repo), repo.read(".git/config")
    repo.sh(DAMAGE["git"])
    states = {'{"mode":"off"}': False, '{"mode":"assist"}': False, "{": True, "": True}
    assert not claude.denial("ls")
    for state, blocks in states.items():
        repo.write({STATE: state})
        assert bool(claude.denial("ls")) == blocks
    repo.write({".git/config": healthy.encode()})
    assert not claude.denial("ls")
    assert repo.read(STATE) == '{"mode":"assist"}'


def test_a_check_that_does_not_end_blocks_only_under_enforce(enforced, tmp_path):
    claude, gate = Claude(enforced), tmp_path / "gate"
    assert not claude.denial("ls")
    script = f'#!/bin/sh\nwhile [ -e {gate} ]; do sleep 0.05; done\nexec {shutil.which("git")} "$@"'
    enforced.write({"../bin/git": script, "../gate": ""}).sh("chmod +x ../bin/git")
    slow = {"PATH": f"{tmp_path}/bin:{enforced.sh('echo $PATH')}", "LORE_OPENCODE_TIMEOUT_MS": "1"}
    try:
        assert "no answer in 100 ms" in claude.denial("ls", **slow)
        enforced.write({STATE: '{"mode":"assist"}'})
        assert not claude.denial("ls", **slow)
    finally:
        gate.unlink()


def test_a_block_keeps_the_whole_call_without_its_secrets(repo):
    learn(repo, "No prints.", added=["print("])
    repo.sh("git config openlore.guard enforce")
    secret = "ghp_" + "a1B2" * 9
    edit = Edit(str(repo.path / "a.py"), f"print(1)\n\n  send('{secret}')\n")
    with store_of(repo) as store:
        ruling.check(store, ToolCall(str(repo.path), edits=(edit,)), ruling.Caller("h", "s", "c"))
        (block,) = activity.select(store.outbox, "kind = 'block'")
    assert block.call.startswith("Write a.py\n+ print(1)\n+ \n+   send(")
    assert secret not in block.call
