"""Acknowledgements, events, notes, and the lines that git writes."""

import json
from types import SimpleNamespace

import pytest

from openlore_gov.decisions import timeline
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.git import history, refs
from openlore_gov.foundation.log import REF, events, notes
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates import commit_notes, push, receipts
from openlore_gov.learnings.guard.judge import CallCheck
from openlore_gov.learnings.guard.tool_calls import ToolCall
from openlore_gov.learnings.store import LearningStore
from openlore_gov.specs import acks
from tests.fuzz.mutation import holds, texts, values

JSON = [*'[]{},:"', "null", "\\ud800", "1e999", "NaN", "[" * 3000]
ACK = dict.fromkeys(("spec", "requirement", "path", "symbol", "reason", "author", "date"), "a")
ACK |= {"format": 1, "by": "person", "words": "a", "fingerprints": {"f": "v1:0"}}
DECISION = {"title": "T", "rationale": "R", "files": ["shop/*.py"], "domains": ["auth"]}
DECISION |= {"supersedes": "abcd", "project": ""}
MATCHER = {"tools": ["shell"], "commands": ["git push"], "except": ["a"]}
LEARNING = {
    "statement": "S",
    "paths": ["shop"],
    "topics": ["a"],
    "project": "",
    "required": MATCHER,
}
DATA = {
    "decision.recorded": {"content": DECISION, "branch": "main", "merges": {"abcd": "0"}},
    "decision.edited": {"content": DECISION},
    "decision.reviewed": {"verdict": "rejected", "digest": "0", "replaces": ["0"]},
    "decision.written": {"files": ["a.md"]},
    "learning.approved": {"content": LEARNING, "supersedes": ["abcd"], "beside": ["abcd"]},
    "learning.edited": {"content": LEARNING},
}
HEADER = {"format": 1, "clock": 1, "time": "2020-01-02T03:04:05Z", "clone": "c"}
HEADER |= {"actor": {"name": "Test", "via": "script"}}
EVENTS = [HEADER | {"kind": kind, "data": {"id": "abcd"} | x} for kind, x in DATA.items()]


@pytest.fixture
def workspace(shop):
    with Workspace(str(shop.path)) as opened:
        yield opened


def test_an_acknowledgement_is_read_or_refused(workspace):
    def check(text):
        blob = SimpleNamespace(path="a.json", size=lambda: 1, read=text.encode)
        ack = workspace.cache.remember(
            "ack", ascii(text), acks.Acknowledgement, lambda: acks.parse(blob)
        )
        assert ack.format == 1

    holds(check, [*texts([json.dumps(ACK)], JSON, 200), *map(json.dumps, values([ACK], 200))])


def test_no_event_stops_the_others_from_being_read(shop):
    def check(batch):
        files = {events.path_of(each.encode()): each.encode() for each in batch}
        with Workspace(str(shop.path)) as workspace:
            workspace.repo.run("update-ref", REF, refs.write_commit(workspace.repo, [], files, "."))
            try:
                store = DecisionStore(workspace)
                assert store.ledger.require("abcd") in list(store.ledger)
                assert all(x.id for x in store.ledger.touching(["shop/login.py"]))
                timeline.entries(store, [store.project("")])
                CallCheck(
                    LearningStore(workspace), ToolCall(str(shop.path), "git push shop")
                ).breaches()
            except Exception as error:
                raise AssertionError(repr(error)) from error

    valid = list(map(json.dumps, EVENTS))
    cases = [*map(json.dumps, values(EVENTS, 300)), *texts(valid, JSON, 100)]
    holds(check, (valid + cases[at : at + 100] for at in range(0, len(cases), 100)))


def test_any_note_is_read_and_carried_over(workspace):
    objects = workspace.objects
    old, new = (objects.commit(each).oid for each in ("HEAD~", "HEAD"))

    def check(text):
        notes.write(objects, {old: text, new: text})
        commit_notes.carry_over(objects, f"{old} {new}\n", is_amend=True)
        assert receipts.carried_by(objects, [new]) == receipts.carried_by(objects, [old])

    holds(check, texts(["Gate: skipped\nDecision: a\n"], ["Decision: ", "\nDecision: \n"], 8))


def test_any_commit_message_is_read(workspace):
    objects = workspace.objects

    def check(text):
        message = text.replace("\0", "").encode()
        made = workspace.repo.run("commit-tree", "-p", "HEAD~", "HEAD^{tree}", stdin=message).text
        workspace.repo.run("update-ref", "HEAD", made)
        assert [(x.oid, len(x.paths)) for x in history.mainline(objects, 1)] == [(made, 4)]
        assert made in [
            each.oid for each in history.latest_commits(objects, 9, local_branches=True)
        ]

    holds(check, texts(["Add a\n\nb\n"], ["\x01", "%n", "\x1e"], 10))


def test_a_pushed_ref_is_judged_or_refused(workspace):
    old, new = (workspace.objects.commit(each).oid for each in ("HEAD~", "HEAD"))

    def check(text):
        updates = push.read_updates(text)
        verdicts = list(push.judge_push(workspace, None, updates, Scope()))
        assert verdicts or not any(each.ref == "refs/heads/main" for each in updates)

    line = f"refs/heads/main {new} refs/heads/main {old}\n"
    holds(check, texts([line], ["-", "^", ":", "@{", "0"], 20))
