"""What the fuzzers and repeated pieces have found. A slow reader would not finish these."""

from types import SimpleNamespace

import pytest

from openlore_gov.decisions import adr_text, spec_text
from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.gates import push
from openlore_gov.interfaces.agents import entry_point
from openlore_gov.learnings.guard import calls, kinds, tool_calls
from openlore_gov.specs import acks, merge_conflicts, parts, rules_file

MANY = 100_000


def read_ack(text):
    return acks.parse(SimpleNamespace(path="a.json", size=lambda: 1, read=text.encode))


@pytest.mark.parametrize(
    ("read", "text", "said"),
    [
        (read_ack, "[" * MANY, "invalid acknowledgement"),
        (read_ack, "9" * MANY, "invalid acknowledgement"),
        (lambda x: entry_point._payload(x.encode()), '{"a":' + "[" * MANY, "nested too deeply"),
        (push.read_updates, "refs/heads/a b refs/heads/a c", "not what git gives"),
        (lambda x: spec_text.require_closed_fences(x, "a"), "```\n```\n~~~\nb", "a:3: this code"),
        (
            lambda x: adr_text.superseded(x, "0001-a.md", "b"),
            "# A\n| Status | Date |\nStatus: a\n",
            "0001-a.md:1: its status",
        ),
        (push.read_updates, f"\0 {'a' * 40} refs/heads/a {'b' * 40}", "not what git gives"),
        (
            lambda x: rules_file.edited(x, "", {"a": None}),
            b"rules:\n  id: a\n  statement: S\n  paths: a\n",
            "rules.yaml:2: write `rules` as a list",
        ),
    ],
    ids=["deep", "digits", "payload", "push", "fence", "status", "nul", "lone rule"],
)
def test_what_cannot_be_read_is_refused_by_name(read, text, said):
    with pytest.raises(OpenloreError, match=said):
        read(text)


@pytest.mark.parametrize("text", ["```\n```", "```\n\n```\n", "a\r\n~~~\r\nb\r\n~~~\r\n"])
def test_a_closed_fence_is_no_fault(text):
    assert spec_text.require_closed_fences(text, "a") is None


def test_conflict_markers_that_never_end_are_no_conflict():
    text = "<<<<<<< a\n=======\n" * 10_000
    assert merge_conflicts.sides(text) == [text]


def test_rules_keep_old_mac_line_endings():
    before = b"rules:\r- {id: a, statement: S, paths: [a]}\r- {id: b, statement: S, paths: [b]}\r"
    assert rules_file.edited(before, "", {"b": None}) == before[: before.rindex(b"- ")]


def test_only_a_leading_bullet_is_taken_from_a_step():
    step = f"WHEN a - b{' ' * MANY}c"
    (part,) = parts.parse(f"### Requirement: A\n#### S\n{step}\n- THEN d\n")
    assert part.scenarios[0].steps == (step, "THEN d")


def test_long_runs_of_white_space_do_not_hold_up_the_guard():
    (edit,) = tool_calls.of_patch("\n" * MANY + f"*** Add File: a{' ' * MANY}b \r\n+c", "/")
    assert (edit.path, edit.new) == (f"/a{' ' * MANY}b", "c")
    (call,) = calls.in_line("psql -c '" + "\n" * MANY + "a; drop table b'", "/", {})
    assert kinds.is_of(call, "destructive")


@pytest.mark.filterwarnings("error")
def test_an_anchor_may_be_used_again():
    assert len(documents.compose_yaml("- &a x\n- &a y\n", "a.yaml").value) == 2
