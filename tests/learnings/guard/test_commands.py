import pytest

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.learnings.guard import built_in, calls, kinds


def read(line, settings=None):
    return list(calls.in_line(line, "/nowhere/repo", settings or {"alias.ci": "commit -n"}))


def broken(line):
    return {built_in.broken_by_call(each, agents_approve=False) for each in read(line)} - {""}


SKIPPING = [
    "git commit --no-verify -m x",
    "cd x && A=1 git -C y commit -n",
    "git commit -anm 'x'",
    "git commit -m x -n",
    "git commit --no-veri",
    "/usr/bin/git push origin main --no-verify",
    "git merge --no-verify topic",
    "sh -c 'git commit -n'",
    "bash -lc \"cd a; sh -c 'git commit -n'\"",
    "bash -o pipefail -c 'git commit -n'",
    "eval 'git commit' -n",
    "echo 'git commit -n' | sh",
    "bash <<EOF\ngit commit -n\nEOF",
    "bash <<< 'git commit -n'",
    "cat <<'EOF' | bash\ngit commit -n\nEOF",
    "sudo -u me env A=1 nice -n 5 timeout 9 git commit -n",
    "env -S 'git commit -n'",
    "command git commit -n",
    "echo a | xargs git commit -n -m",
    "find . -exec git commit -n ;",
    "(git commit -n)",
    "{ true; git commit -n; } > log",
    "if true; then git commit -n; fi",
    "for x in a b; do git commit -n; done",
    "f() { git commit -n; }; f",
    "echo $(git commit -n)",
    'echo "`git commit -n`"',
    "x=$(git commit -n)",
    "diff <(git commit -n) a",
    "cat <<EOF\n$(git commit -n)\nEOF",
    "true\ngit commit -n &",
    "git commit \\\n  -n",
    "git com\\\nmit -n",
    "true\r\ngit commit -n\r\n",
    "g'i't \"commit\" --no\\-verify",
    "git commit $'-n'",
    "FLAG=--no-verify; git commit $FLAG",
    "G='git commit'; $G -n",
    "$(which git) commit -n",
    "git commit $(echo --no-verify | cat)",
    "git commit 2>/dev/null -n",
    "git commit -F - <<EOF -n\nx\nEOF",
    "git commit -F - <<EOF 2>&1 && git push --no-verify\nx\nEOF",
    "cat <<A; git commit -n\nx\nA",
    "git commit -m \"$(cat <<'EOF'\nIt's done (mostly)\nEOF\n)\" --no-verify",
    "git commit -n; if then fi (((",
    "git -c core.hooksPath=/dev/null commit",
    "git -c CORE.HOOKSPATH= push",
    "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit",
    "git config core.hooksPath /dev/null",
    "git config --local --unset core.hooksPath",
    "HUSKY=0 git commit",
    "HUSKY=0 pnpm commit",
    "export SKIP=openlore-drift; git commit",
    "HUSKY=0 sh -c 'git commit'",
    "git ci",
    "git -c alias.x='!git commit -n' x",
    "openlore hooks uninstall",
    "pre-commit uninstall",
    " && ".join(["true"] * 3000 + ["git commit -n"]),
]
REVIEWING = [
    "openlore decisions --approve 3f9c",
    "openlore-gov decisions --approve=3f9c",
    "yes a | openlore decisions review",
    "openlore --json learnings approve 3f9c",
    "openlore --config x.json learnings forget 3f9c",
    ".venv/bin/python -P -m openlore_gov learnings approve 3f9c",
    "uv run --with x openlore learnings edit 3f9c --advisory",
    "uvx openlore-gov learnings mode automatic",
    "env -u CLAUDECODE openlore ack --reason x",
    "unset OPENLORE_AGENT; openlore ack --reason x",
    "openlore learnings captures --clear",
    "env -i openlore ack --reason x",
]
CHANGING = [
    "openlore guard mode off",
    "openlore guard override --reason x",
    "openlore guard allow",
    "openlore disconnect",
    "openlore install --uninstall",
    "echo {} | openlore-gov agent claude-code",
    "git config openlore.guard off",
    "git config unset openlore.guard",
    "git config --remove-section openlore",
    "git update-ref -d refs/openlore/log",
]
HARMLESS = [
    "git commit -m 'Do not use --no-verify'",
    "git commit -m '--no-verify'",
    "git commit -am -n",
    "git commit --message=-n",
    "git commit -mnothing",
    "git commit -uno -m x",
    "git commit -m x -- -n",
    "git commit --no-verbose",
    "git commit -m \"$(cat <<'EOF'\nAvoid\ngit commit -n\nEOF\n)\"",
    "git commit -F - <<EOF\ngit commit --no-verify\nEOF",
    "cat > notes.md <<'EOF'\n$(git commit -n)\nEOF",
    "cat <<A; ls\ngit commit -n\nA",
    "echo 'git commit -n'",
    "echo git commit --no-verify > notes",
    "grep -rn -- --no-verify .",
    "git log --grep=--no-verify -n 3",
    "git commit -m x # --no-verify",
    "git commit -m x && git log -n 1",
    "git push -n",
    "git merge -n topic",
    "git config core.hooksPath",
    "git config --get openlore.guard",
    "HUSKY=0 npm install && git commit",
    "(export HUSKY=0); git commit",
    "python -c 'print(\"git commit -n\")'",
    "gh pr create --body 'openlore guard mode off'",
    "openlore guard mode",
    "openlore disconnect --dry-run",
    "openlore guard check --command 'openlore guard mode off'",
    "openlore learnings add 'Never approve by yourself'",
    "openlore learnings approve --help",
    "openlore learnings review --json",
    "openlore decisions record --title review --rationale --approve",
    "openlore ack --reason 'guard mode off'",
    "",
]


@pytest.mark.parametrize(
    ("lines", "rules"),
    [
        (SKIPPING, {"keep-hooks"}),
        (REVIEWING, {"person-reviews"}),
        (CHANGING, {"keep-guard"}),
        (HARMLESS, set()),
    ],
    ids=["skipping", "reviewing", "changing", "harmless"],
)
def test_built_in_rules_see_what_runs_and_pass_over_prose(lines, rules):
    assert [line for line in lines if broken(line) != rules] == []


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        (
            "git push --force",
            ["git push -f", "git -C a push origin main --force", "git push origin +main"],
            ["git push", "git push --force-with-lease", "git commit -m 'git push --force'"],
        ),
        (
            "npm install",
            ["npm i x", "npm --prefix web install", "sudo npm -g install x"],
            ["pnpm install", "npm run install", "echo npm install"],
        ),
        ("rm -rf", ["rm -fr a", "rm -r -f a", "rm --recursive --force a"], ["rm -r a"]),
        ("pip install", ["python3 -m pip install x", "pip3 install x"], ["uv pip install x"]),
        ("git commit --amend", ["git commit --amen", "rtk Git.exe commit --amend"], ["git commit"]),
        ("acme wipe", ["newtool -v acme wipe", "newtool 'acme wipe'"], ["man acme wipe"]),
        ("make deploy-*", ["make deploy-prod"], ["make build"]),
        (
            "kubectl delete --context prod",
            ["kubectl --context=prod delete pod a"],
            ["kubectl --context dev delete pod a"],
        ),
        ("./deploy.sh", ["bash scripts/deploy.sh prod", "./deploy.sh"], ["cat deploy.sh"]),
        ("rm data/db.sqlite", ["rm -f a ./data/db.sqlite"], ["rm data/other"]),
    ],
)
def test_a_pattern_matches_whatever_the_order_and_spelling(pattern, matching, others):
    def matches(line):
        return any(
            calls.may_match(pattern, each) and each.matches(calls.pattern_of(pattern))
            for each in read(line)
        )

    assert list(filter(matches, matching + others)) == matching


@pytest.mark.parametrize(
    ("kind", "lines"),
    [
        ("commit", "git commit -m x|git -C a cherry-pick b|rtk git commit|git merge --continue"),
        ("deploy", "terraform apply|npm run deploy:prod|npm publish|./deploy.sh|npx vercel --prod"),
        (
            "destructive",
            "rm -rf a|git reset --hard|git push -f|psql -c 'DROP TABLE a'|docker system prune"
            "|git checkout -- a|find . -delete|rm a|git push origin :old",
        ),
        (
            "",
            "ls|git status|terraform plan|npm test|cat deploy.sh|git restore --staged a"
            "|git clean -nf|psql -c 'select 1'|git checkout main"
            "|git merge --abort|git cherry-pick -n a|git commit --dry|git merge --ff-only a"
            "|npm publish --dry-run|git branch -d a"
            '|pnpm test deploy|bash -n deploy.sh|d=$(mktemp -d); rm -rf "$d"',
        ),
    ],
)
def test_commands_are_of_one_kind(kind, lines):
    for line in lines.split("|"):
        every = ("commit", "deploy", "destructive")
        found = {x for x in every for each in read(line) if kinds.is_of(each, x)}
        assert found == {kind} - {""}, line


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("echo " + "a" * 2**20, "1 MiB"),
        ("eval " * 20 + "ls", "deep"),
        ("sudo " * 20, "deep"),
        ("$(echo " * 900 + ")" * 900, "deep"),
        ("A=a;" + "A=$A$A;" * 60, "variables"),
    ],
    ids=["long", "nested", "wrapped", "substituted", "doubled"],
)
def test_a_command_past_a_limit_is_refused(line, limit):
    with pytest.raises(OpenloreError, match=limit):
        read(line)


@pytest.mark.parametrize(
    ("written", "word"),
    [("$'é😀\\t'", "é😀\t"), ("$'a\\0b'", "a"), ("$'\\ud800'", "?"), ("a\0b", "ab")],
)
def test_any_word_can_be_a_path(written, word):
    assert read(f"rm {written}")[0].operands == [word]
