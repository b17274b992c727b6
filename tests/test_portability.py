"""Agents' hooks and the stores, with the things taken away that Windows lacks."""

import json
import os
import sqlite3
import time

import pytest

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import FILE_NAME, Cache
from openlore_gov.graph import index_store
from openlore_gov.learnings import captures
from tests.interfaces.agents.hosts import CATALOG, STATEMENT, Claude, send
from tests.learnings.proposals import learn, store_of

# Python runs this as it starts, in every process that a test's command leads to.
LIKE_WINDOWS = """
import contextlib, glob, os, signal, sys

for name in ("fork", "forkpty", "setsid", "killpg", "sched_getaffinity", "fchmod"):
    delattr(os, name)
del signal.alarm, signal.SIGALRM

def link(*paths, **options):
    raise PermissionError(1, "There are no hard links")

def unless_open(change):
    def changed(*paths, **options):
        for descriptor in glob.glob("/proc/self/fd/*"):
            with contextlib.suppress(FileNotFoundError):
                if os.readlink(descriptor) in map(os.path.abspath, paths):
                    raise PermissionError(13, "The file is in use")
        return change(*paths, **options)
    return changed

os.link = link
os.replace, os.rename, os.unlink = map(unless_open, (os.replace, os.rename, os.unlink))
"""


@pytest.fixture
def windows(tmp_path):
    """The variables that make a command run as if on Windows."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(LIKE_WINDOWS)
    return {"PYTHONPATH": str(tmp_path / "site")}


def test_hooks_capture_deliver_and_block(repo, windows):
    repo.write(CATALOG | {"multiprocessing.py": "open('imported', 'w')\n"}).commit()
    repo.sh("git config openlore.guard enforce")
    learn(repo, STATEMENT, paths=["web/catalog"])
    claude = Claude(repo)
    assert STATEMENT in claude.prompt("Extend the catalog", env=windows)
    assert "Rule keep-hooks" in claude.denial("git commit -n", **windows)
    assert claude.denial("git status", **windows) == ""
    payload = {"hook_event_name": "prompt", "prompt": "Go on with the catalog", "history": []}
    assert STATEMENT in send(repo, "opencode", payload, **windows)["context"]
    with store_of(repo) as store:
        assert len(captures.select(store.outbox)) == 2
    assert not (repo.path / "imported").exists()


def test_a_late_hook_answers_without_waiting_and_its_capture_is_kept(repo, windows):
    claude = Claude(repo)
    claude.prompt("First")
    hasty = windows | {"LORE_OPENCODE_TIMEOUT_MS": "100"}
    with store_of(repo) as store:
        with store.outbox.writing():  # The second process cannot finish before this ends.
            claude.prompt("Second", env=hasty)
        for _ in range(300):
            if len(kept := captures.select(store.outbox)) == 2:
                break
            time.sleep(0.1)
    assert [each.text for each in kept] == ["First", "Second"]


def test_the_index_is_built_and_updated(repo, windows):
    repo.write({f"m{n}.py": f"def f{n}(): pass\n" for n in range(60)}).commit()
    repo.sh("openlore-gov analyze", **windows)
    repo.write({"m0.py": "from m1 import f1\ndef caller(): f1()\n"})
    assert "caller" in repo.sh("openlore-gov graph callers f1", **windows)
    database, _ = index_store.open_current(str(repo.path / ".git/openlore/index.sqlite"))
    assert ("caller",) in database.execute("SELECT name FROM nodes").fetchall()
    assert not list(repo.path.glob(".git/openlore/draft-*"))


def test_a_reader_of_the_index_can_leave_its_file_free(repo, monkeypatch):
    repo.write({"a.py": "def a(): pass\n"}).commit().sh("openlore analyze")
    monkeypatch.setattr(index_store, "_READS_A_COPY", True)
    database, _ = index_store.open_current(str(repo.path / ".git/openlore/index.sqlite"))
    assert database.execute("PRAGMA database_list").fetchone()[2] in ("", "x")
    assert ("a",) in database.execute("SELECT name FROM nodes").fetchall()


def test_a_file_that_another_process_reads_is_replaced_once_it_is_free(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(), PermissionError()], os.replace

    def busy(draft, path):
        if refusals:
            raise refusals.pop()
        replace(draft, path)

    monkeypatch.setattr(os, "replace", busy)
    documents.write_atomically(str(tmp_path / "a.json"), b"{}")
    assert json.loads((tmp_path / "a.json").read_text()) == {}


def test_a_damaged_cache_is_closed_before_it_is_removed(tmp_path, monkeypatch):
    (tmp_path / FILE_NAME).write_bytes(b"damaged" * 1000)
    opened, connect, unlink = [], sqlite3.connect, os.unlink

    def noting(*arguments, **options):
        opened.append(connect(*arguments, **options))
        return opened[-1]

    def unless_open(path):
        with pytest.raises(sqlite3.ProgrammingError, match="closed"):
            opened[-1].cursor()
        unlink(path)

    monkeypatch.setattr(sqlite3, "connect", noting)
    monkeypatch.setattr(os, "unlink", unless_open)
    assert Cache(str(tmp_path)).remember("kind", "key", int, lambda: 1) == 1
    assert not (tmp_path / FILE_NAME).exists()
