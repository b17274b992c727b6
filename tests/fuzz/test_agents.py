"""Commands are only parsed and judged."""

import contextlib
import json

import msgspec
import pytest

from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.agents import entry_point, hosts
from openlore_gov.learnings.guard.judge import CallCheck
from openlore_gov.learnings.guard.tool_calls import ToolCall
from openlore_gov.learnings.store import LearningStore
from tests.fuzz.mutation import holds, texts, values

COMMANDS = [
    "cd shop && A=1 git -C .. commit -am 'x' | tee -a log 2>&1; rm -rf a{,.bak} *.py",
    "cat <<'EOF' > a.py\nprint(1)\nEOF\nsed -i 's/a/b/' README.md",
    'for x in a b; do sudo -u me sh -c "echo $x $(pwd) `git rev-parse --git-dir`"; done',
    "export B=$'a\\n'; env -i python -m pip install x; mv README.md ~/b; psql <<< 'drop table a'",
    "apply_patch <<E\n*** Update File: a.py\n-a\n+b\nE\ngit -c alias.c='!git push' c -f",
]
SHELL = [
    *"'\"`$(){}[]<>|&;=#*~-",
    "<<E",
    "<<<",
    "\nE\n",
    "\\\n",
    "$(",
    "${",
    "$'\\0'",
    "$'\\ud800'",
]
SHELL += ["git ", "eval ", "cd ", "--", "for ", "case ", "unset ", "if ", " && ", "$x", "~a"]
RULES = """\
    rules:
      - {id: a, statement: S, added: [print]}
      - {id: b, statement: S, tools: [destructive, deploy, commit], paths: [shop]}
      - {id: c, statement: S, commands: [git push -f, pip install *]}
    """
COMMON = {"session_id": "s", "cwd": "/nowhere", "tool_use_id": "t", "transcript_path": "/nowhere/t"}
FIELDS = [
    {"tool_name": "Bash", "tool_input": {"command": ["ls", "a"], "workdir": "a"}},
    {"tool_name": "Edit", "tool_input": {"file_path": "a", "edits": [{"old_string": "a"}]}},
    {"tool_name": "apply_patch", "tool_input": {"input": "*** Add File: a\n+b\n"}},
    {"prompt": "See @a.png", "attachments": [{"file_path": "a.png", "type": "image"}]},
    {"history": [{"role": "user", "text": "a"}], "deadline": 1, "workspace_roots": ["/nowhere"]},
]


@pytest.fixture
def judge(shop):
    shop.write({".openlore/rules.yaml": RULES})
    with Workspace(str(shop.path)) as workspace:
        store = LearningStore(workspace)
        yield lambda tool_call: {each.rule for each in CallCheck(store, tool_call).breaches()}


def test_no_later_line_hides_a_command_or_breaks_the_guard(shop, judge):
    def check(line):
        assert "keep-hooks" in judge(ToolCall(str(shop.path), f"git push --no-verify\n{line}"))

    holds(check, texts(COMMANDS, SHELL, 120))


def test_a_hosts_payload_is_judged_or_refused(judge):
    def check(case):
        name, payload = case
        with contextlib.suppress(msgspec.DecodeError):
            event = hosts.load(name).read(entry_point._payload(json.dumps(payload).encode()))
            if event and event.tool_call:
                assert judge(event.tool_call) <= {"a", "b", "c"}

    for name in hosts.NAMES:
        events = hosts.load(name).PARTS
        samples = [{"hook_event_name": event} | COMMON | x for event in events for x in FIELDS]
        holds(check, ((name, each) for each in values(samples, 60)))
