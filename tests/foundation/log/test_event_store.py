import json
import os
import random
import signal
import subprocess
import sys
import time

import jsonschema
import pygit2
import pytest
from msgspec import Struct

from openlore_gov.decisions.records import Taken
from openlore_gov.foundation import documents
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import refs
from openlore_gov.foundation.log import REF, event_store, events, kept_ref
from openlore_gov.foundation.log.kept_ref import KEPT
from openlore_gov.foundation.workspace import Workspace

WRITER = """
import sys
from openlore_gov.decisions.records import Content, Recorded, entry
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.log import event_store
from openlore_gov.foundation.workspace import Workspace

for number in range(int(sys.argv[2])):
    name = f"{sys.argv[1]}-{number}"
    with Workspace() as workspace:
        data = Recorded(id=name, content=Content(title=name, rationale="r"), branch="main")
        event_store.append(workspace, [entry(data)], Actor("Test", "script"))
    print(name, flush=True)
"""


def writer(repo, name, count):
    command = [sys.executable, "-c", WRITER, name, str(count)]
    return subprocess.Popen(
        command, cwd=repo.path, stdout=subprocess.PIPE, text=True, start_new_session=True
    )


def stored(repo):
    """The events, as a reader that shares no code with ours finds them."""
    tree = pygit2.Repository(repo.path).revparse_single(REF).tree
    return [json.loads(blob.data) for folder in tree for blob in folder]


def plant(repo, files):
    with Workspace(str(repo.path)) as workspace:
        refs.advance(
            workspace.objects, REF, lambda tip: refs.write_commit(workspace.repo, [tip], files, "x")
        )


def test_eight_writers_of_fifty_events_lose_none(repo):
    writers = [writer(repo, f"w{number}", 50) for number in range(8)]
    confirmed = {name for each in writers for name in each.communicate()[0].split()}
    assert len(confirmed) == 400
    assert {event["data"]["id"] for event in stored(repo)} == confirmed == repo.statuses().keys()
    assert len({event["clone"] for event in stored(repo)}) == 1


def test_a_killed_writer_loses_nothing_that_it_confirmed(repo):
    chance, confirmed = random.Random(1), set()
    for attempt in range(10):
        process = writer(repo, f"k{attempt}", 1000)
        confirmed.add(process.stdout.readline().strip())
        time.sleep(chance.uniform(0, 0.1))
        os.killpg(process.pid, signal.SIGKILL)
        confirmed.update(process.communicate()[0].split())
        (repo.path / f".git/{REF}.lock").unlink(missing_ok=True)
    assert confirmed <= repo.statuses().keys()
    repo.sh("git fsck")


def test_a_stale_lock_gets_its_remedy_and_stops_no_commit(hooked):
    hooked.record("elsewhere.py")
    hooked.write({f".git/{REF}.lock": ""})
    output = hooked.sh("openlore decisions record --title a --rationale b", code=2)
    assert f"delete {hooked.path}/.git/{REF}.lock" in output
    hooked.write({"README.md": "New\n"}).sh("git commit -am x")


def test_every_kind_of_event_follows_the_published_schema(shop):
    name = shop.record("shop/login.py")
    shop.sh("openlore decisions review", stdin="e\na\ny\n", EDITOR="sed -i.bak s/kinder/nicer/")
    found = sorted(stored(shop), key=lambda event: event["clock"])
    kinds = [(each["clock"], each["kind"].removeprefix("decision.")) for each in found]
    assert kinds == [(1, "recorded"), (2, "edited"), (3, "reviewed"), (4, "written")]
    for event in found:
        jsonschema.validate(event, documents.load_schema("event"))
    assert shop.statuses() == {name: "synced"}


@pytest.mark.parametrize(
    ("change", "report"),
    [
        (lambda event: event | {"kind": "weather.seen", "extra": 1}, None),
        (lambda event: {"format": 2, "anything": 1}, "later format"),
        (lambda event: event | {"clock": "soon"}, "malformed"),
        (lambda event: event | {"clock": 2**70}, "malformed"),
        (lambda event: event | {"data": {"id": "../x"}}, "malformed"),
        (lambda event: event | {"padding": "x" * 300_000}, "over 256 KiB"),
        (lambda event: [event], "malformed"),
    ],
)
def test_what_cannot_be_read_is_reported_kept_and_passed_on(published, teammate, change, report):
    name = published.record()
    content = json.dumps(change(stored(published)[0])).encode()
    plant(published, {events.path_of(content): content})
    teammate.record(title="Another")
    published.sh("openlore sync")
    problems = teammate.json("openlore sync")["problems"]
    assert [report in each for each in problems] == ([True] if report else [])
    assert teammate.statuses()[name] == "draft"
    assert json.loads(content) in stored(teammate)


def test_an_event_that_was_tampered_with_is_restored_by_a_sync(published, teammate):
    name = published.record()
    published.sh("openlore sync")
    teammate.sh("openlore sync")
    path = teammate.sh(f"git ls-tree -r --name-only {REF}").strip()
    plant(teammate, {path: teammate.sh(f"git show {REF}:{path}").replace("kinder", "x").encode()})
    teammate.sh(f"git update-ref -d {KEPT}")  # That copy would restore it too.
    assert "not the digest" in teammate.sh("openlore decisions")
    teammate.sh("openlore sync")
    assert teammate.statuses() == {name: "draft"}


def test_an_event_that_no_reader_would_accept_is_not_written(shop):
    data = Taken(id="not an id", branch="main")
    with Workspace(str(shop.path)) as workspace, pytest.raises(OpenloreError, match="not valid"):
        event_store.append(workspace, [("decision.taken", data)], Actor("Test", "script"))
    assert shop.sh("git for-each-ref refs/openlore") == ""


class Remark(Struct):
    text: str


def append_remarks(workspace, *texts):
    entries = [("remark.made", Remark(text)) for text in texts]
    event_store.append(workspace, entries, Actor("Test", "script"))


def test_an_oversized_event_keeps_its_whole_batch_out_of_the_log(repo, workspace):
    with pytest.raises(OpenloreError, match="limited to 256 KiB"):
        append_remarks(workspace, "Short", "x" * events.MAX_BYTES)
    assert repo.sh("git for-each-ref") == ""


def test_appending_no_events_makes_no_commit(repo, workspace):
    append_remarks(workspace)
    assert repo.sh("git for-each-ref") == ""


def test_only_a_damaged_ref_is_discarded(repo, workspace):
    append_remarks(workspace, "One")
    repo.write({f".git/{REF}": "damaged\n"})
    kept_ref.discard_if_damaged(workspace.objects)
    assert repo.sh("git for-each-ref --format='%(refname)'") == f"{KEPT}\n"
    assert len(event_store.read(workspace, event_store.snapshot(workspace)).events) == 1
