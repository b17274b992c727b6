"""What is stored has been damaged, or cannot be reached."""

import random
import sqlite3
import zlib

import pytest

from openlore_gov.foundation import cache
from openlore_gov.foundation.log import REF
from openlore_gov.foundation.log.kept_ref import KEPT
from tests.faults.scene import state
from tests.repo import CONFIG, LOGIN


@pytest.mark.parametrize(
    "harm",
    [
        f"git update-ref -d {REF}",
        f"git update-ref {REF} {REF}~3",
        f"git update-ref {REF} $(git commit-tree -p {REF} -m x {REF}~3^{{tree}})",
        "git fetch -q --prune origin '+refs/openlore/*:refs/openlore/*'; git gc -q --prune=now",
        f"echo rubbish >.git/{REF}",
        f": >.git/{REF}",
        f"git rev-parse {REF} | tr 0-9 1-90 >.git/other; mv .git/other .git/{REF}",
        f"git update-ref -d {KEPT}",
    ],
)
def test_a_deleted_rewound_or_damaged_log_comes_back(stage, harm):
    repo = stage.fresh()
    before = state(repo)
    repo.sh(harm)
    assert "decision-pending" in repo.sh("openlore hooks run pre-commit", code=1)
    assert state(repo) == before
    repo.sh("git fsck --no-dangling")


def test_a_log_beyond_repair_closes_the_gate_until_it_is_restored(stage):
    repo = stage.fresh()
    before = state(repo)
    repo.sh(f"openlore sync; echo rubbish | tee .git/{REF} >.git/{KEPT}")
    for command in ("hooks run pre-commit", "decisions --list", "sync"):
        assert "sync --restore" in repo.sh(f"openlore {command}", code=2)
    repo.sh("openlore sync --restore")
    assert state(repo) == before


def test_a_flipped_byte_in_the_cache_changes_no_verdict(shop):
    shop.edit(LOGIN, "True", "False")
    expected, file, chance = (
        shop.found(),
        shop.path / ".git/openlore/cache.sqlite",
        random.Random(1),
    )
    whole = file.read_bytes()
    file.write_bytes(whole.replace(b"issue_cookie", b"issue_cooky_"))
    assert shop.found(staged=True) == expected
    for at in chance.sample([at for at, byte in enumerate(whole) if byte], 25):
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 0x81]) + whole[at + 1 :])
        assert shop.found(staged=True) == expected


def test_an_object_that_is_cut_short_is_no_pass(shop):
    padding = "".join(f"# {n * n}\n" for n in range(9000))
    shop.write({LOGIN: padding + shop.read(LOGIN)}).commit().edit(LOGIN, "True", "False").stage()
    oid = shop.sh(f"git rev-parse :{LOGIN}").strip()
    file = shop.path / ".git/objects" / oid[:2] / oid[2:]
    cut = zlib.compress(zlib.decompress(file.read_bytes()))[:9000]
    file.unlink()
    file.write_bytes(cut)
    assert f"{oid} is missing or damaged" in shop.sh("openlore drift --staged", code=2)


def test_an_unreachable_remote_loses_nothing_and_stops_no_push(published, tmp_path):
    name = published.write({CONFIG: {"sync": {"onPush": True}}}).commit().record("README.md")
    assert "cannot reach ../gone" in published.sh("openlore sync ../gone", code=2)
    published.sh("mv ../origin.git ../gone")
    assert "the push goes on" in published.sh("openlore hooks run pre-push origin ../origin.git")
    published.sh("mv ../gone ../origin.git")
    assert published.json("openlore sync")["events"]["sent"] == 1
    assert name in published.statuses()


def test_a_full_cache_drops_its_oldest_and_keeps_what_a_model_said(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 100_000)
    own = cache.Cache(str(tmp_path))
    own.store_many("reply", {"paid": b"for"}, from_model=True)
    for number in range(300):
        own.store_many("facts", {str(number): bytes(3000)})
    assert (tmp_path / cache.FILE_NAME).stat().st_size < 130_000
    assert [*own.load_many("facts", ["0", "299"])] == ["299"]
    assert own.load_many("reply", ["paid"], from_model=True) == {"paid": b"for"}


def test_gc_frees_what_has_expired_and_nothing_else(stage):
    repo = stage.fresh()
    before, recent = state(repo), '{"ts":"2999-01-01"}\nnot JSON\n'
    events = ".openlore/telemetry/mcp.jsonl"
    repo.write({events: '{"ts": "2001-01-01T00:00:00Z"}\n' + recent})
    with sqlite3.connect(repo.path / ".git/openlore/private/outbox.sqlite") as outbox:
        outbox.execute("UPDATE captures SET time = '2001', text = hex(zeroblob(99999))")
    freed = repo.json("openlore gc")
    assert freed["cache"]["before"] > freed["cache"]["after"] == 0
    assert freed["captures"]["before"] - freed["captures"]["after"] > 190_000
    assert state(repo) == before | {events: recent}
