"""Exchanging the log and the notes with a remote: fetch, merge, push."""

import contextlib
import os
import random
import time
from collections.abc import Callable

from msgspec import Struct

from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.git import refs, snapshots
from openlore_gov.foundation.git.objects import Commit, Objects
from openlore_gov.foundation.git.refs import Existing
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.git.repository import GitError
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.foundation.log import REF, kept_ref, notes, union

_ATTEMPTS = 10

Tips = dict[str, Commit | None]  # By ref.
# From a remote and the files of each ref that it lacks, to the paths of those it must not get.
HoldBack = Callable[[Remote, dict[str, list[Blob]]], set[str]]


class SyncCounts(Struct):
    received: int = 0
    sent: int = 0


class _Outgoing(Struct, frozen=True):
    commit: str
    files: int


def sync(objects: Objects, remote: Remote, *, push: bool = True) -> dict[str, SyncCounts]:
    """What was exchanged, by ref."""
    exchange = Exchange(objects, remote)
    exchange.receive()
    if push:
        exchange.send()
    return exchange.counts


def unpublished(objects: Objects, remote: Remote) -> list[Blob]:
    """The events that this clone has never seen on the remote."""
    seen, log = (
        snapshots.of_commit(objects, tip)
        for tip in (objects.commit(_published_ref(remote)), kept_ref.tip(objects))
    )
    return [each.new for each in snapshots.changes(seen, log, renames=False) if each.new]


def has_seen_log(objects: Objects, remote: Remote) -> bool:
    return objects.commit(_published_ref(remote)) is not None


def _published_ref(remote: Remote) -> str:
    """All that was ever seen there. It goes by URL, since a name may move to another repository."""
    return f"{kept_ref.PRIVATE}published/{digest(os.fsencode(remote.url))}"


class Exchange:
    """One sync, in two steps."""

    def __init__(self, objects: Objects, remote: Remote, hold_back: HoldBack | None = None) -> None:
        self._objects = objects
        self._remote = remote
        self._hold_back = hold_back
        self._targets: dict[Remote, Tips] = {}
        self.counts = {ref: SyncCounts() for ref in union.REFS}

    def receive(self) -> None:
        """Where the push URL is a fork, its log is merged in too."""
        kept_ref.tip(self._objects)
        theirs = self._receive_from(self._remote)
        for target in self._remote.push_targets():
            self._targets[target] = theirs
            if target is not self._remote:
                # People give a remote a false push URL to keep it read-only. Only sending fails.
                with contextlib.suppress(GitError):
                    self._targets[target] = self._receive_from(target)

    def send(self) -> None:
        for target, theirs in self._targets.items():
            self._send_to(target, theirs)

    def _receive_from(self, source: Remote) -> Tips:
        """Merge in what the source has, and return its tips."""
        objects = self._objects
        listed = source.tips(union.REFS)
        if missing := [ref for ref, oid in listed.items() if not _holds(objects, ref, oid)]:
            source.fetch(missing)
        theirs: Tips = dict.fromkeys(union.REFS)
        for ref, oid in listed.items():
            theirs[ref] = objects.commit(oid)
            if theirs[ref] is None:
                raise GitError(f"{ref} on {source.name} is not a commit, or was just replaced")
        for ref, count in self._merge(theirs).items():
            self.counts[ref].received += count
        return theirs

    def _send_to(self, target: Remote, theirs: Tips) -> None:
        """If another clone's push comes first, merge that in and try again."""
        for attempt in range(_ATTEMPTS):
            if not (outgoing := self._outgoing(target, theirs)):
                return
            pushed = target.push({ref: each.commit for ref, each in outgoing.items()})
            if not pushed.code:
                for ref, each in outgoing.items():
                    self.counts[ref].sent = each.files
                self._merge({ref: self._objects.commit(x.commit) for ref, x in outgoing.items()})
                return
            time.sleep(random.uniform(0, 0.1))
            before, theirs = theirs, self._receive_from(target)
            if theirs == before and attempt >= 2:  # So no other push was the cause.
                break
        said = " ".join(pushed.error_text.split())
        raise GitError(f"{target.name} refused the push. The events are safe here. It said: {said}")

    def _outgoing(self, target: Remote, theirs: Tips) -> dict[str, _Outgoing]:
        """What to push to each ref, to bring it from their tip to ours."""
        objects = self._objects
        ours = {ref: tip for ref in theirs if (tip := objects.commit(ref)) and tip != theirs[ref]}
        changes = {
            ref: snapshots.changes(
                snapshots.of_commit(objects, theirs[ref]),
                snapshots.of_commit(objects, tip),
                renames=False,
            )
            for ref, tip in ours.items()
        }
        unsent = {ref: [x.new for x in changes.get(ref, ()) if x.new] for ref in union.REFS}
        held = self._hold_back(target, unsent) if self._hold_back and ours else set()
        outgoing = {}
        for ref, tip in ours.items():
            sent = [blob for blob in unsent[ref] if blob.path not in held]
            if len(sent) == len(unsent[ref]):
                outgoing[ref] = _Outgoing(tip.oid, len(sent))
            elif sent:
                # Our own commits hold what is held back, so this one builds on theirs alone.
                moved = (each.path for each in changes[ref] if not each.new)
                files: dict[str, Existing | None] = dict.fromkeys(moved)
                files |= {blob.path: Existing(blob.oid) for blob in sent}
                parents = filter(None, [theirs[ref]])
                commit = refs.write_commit(objects.repo, parents, files, "Share a part")
                outgoing[ref] = _Outgoing(commit, len(sent))
        return outgoing

    def _merge(self, theirs: Tips) -> dict[str, int]:
        """The number of files that each ref gained."""
        objects = self._objects
        gained = {ref: union.merge(objects, ref, tip) for ref, tip in theirs.items() if tip}
        kept_ref.remember(objects)
        notes.expose(objects)
        if log := theirs.get(REF):
            union.merge(objects, REF, log, into=_published_ref(self._remote))
        return gained


def _holds(objects: Objects, ref: str, oid: str) -> bool:
    """Asking for the object itself would make a blobless clone fetch it, without its blobs."""
    ours = objects.commit(ref)
    return ours is not None and (
        ours.oid == oid or oid in objects.repo.run("rev-list", ours.oid).text
    )
