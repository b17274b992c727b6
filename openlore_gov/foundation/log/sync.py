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
from openlore_gov.foundation.git.refs import ExistingBlob
from openlore_gov.foundation.git.remotes import Remote
from openlore_gov.foundation.git.repository import GitError
from openlore_gov.foundation.git.snapshots import Blob, Change
from openlore_gov.foundation.log import REF, kept_ref, notes, union

_ATTEMPTS = 10

Tips = dict[str, Commit | None]  # By ref.
# Takes a remote and, by ref, the files that it lacks. Returns the paths that must not be sent.
HoldBack = Callable[[Remote, dict[str, list[Blob]]], set[str]]


class SyncCounts(Struct):
    received: int = 0
    sent: int = 0


class _Outgoing(Struct, frozen=True):
    """The commit to push to one ref, and the number of files that it gives the remote."""

    commit: str
    file_count: int


def sync(objects: Objects, remote: Remote, *, push: bool = True) -> dict[str, SyncCounts]:
    """Exchange the log and the notes with a remote. Return the numbers of files, by ref."""
    exchange = Exchange(objects, remote)
    exchange.receive()
    if push:
        exchange.send()
    return exchange.counts


def unpublished(objects: Objects, remote: Remote) -> list[Blob]:
    """Return the events that this clone has never seen on the remote."""
    published = objects.commit(_published_ref(remote))
    changes = _changes_between(objects, published, kept_ref.tip(objects))
    return [change.new for change in changes if change.new]


def has_seen_log(objects: Objects, remote: Remote) -> bool:
    """Whether this clone has ever received or sent a log at the remote's URL."""
    return objects.commit(_published_ref(remote)) is not None


def _published_ref(remote: Remote) -> str:
    """Return the private ref that collects every event that was ever seen on the remote.

    It is named after the URL, because a remote's name may be pointed at another repository.
    """
    return f"{kept_ref.PRIVATE}published/{digest(os.fsencode(remote.url))}"


class Exchange:
    """One sync with a remote. Call `receive` first, and then `send`."""

    def __init__(self, objects: Objects, remote: Remote, hold_back: HoldBack | None = None) -> None:
        self._objects = objects
        self._remote = remote
        self._hold_back = hold_back
        self._targets: dict[Remote, Tips] = {}
        self.counts = {ref: SyncCounts() for ref in union.REFS}

    def receive(self) -> None:
        """Merge in the remote's log and notes, and those of any fork that it pushes to."""
        kept_ref.tip(self._objects)
        theirs = self._receive_from(self._remote)
        for target in self._remote.push_targets():
            self._targets[target] = theirs
            if target is not self._remote:
                # People give a remote a false push URL to keep it read-only. Receiving must still
                # work, so the error is left for `send` to meet.
                with contextlib.suppress(GitError):
                    self._targets[target] = self._receive_from(target)

    def send(self) -> None:
        """Push to each target that `receive` found. Without `receive`, this does nothing."""
        for target, theirs in self._targets.items():
            self._send_to(target, theirs)

    def _receive_from(self, source: Remote) -> Tips:
        """Merge in what the source has, and return its tips."""
        objects = self._objects
        listed = source.tips(union.REFS)
        if missing := [
            ref for ref, oid in listed.items() if not _has_in_history(objects, ref, oid)
        ]:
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
        """Push what the target lacks. If another clone pushes first, merge that in and retry."""
        for attempt in range(_ATTEMPTS):
            outgoing = self._outgoing(target, theirs)
            if not outgoing:
                return
            new_tips = {ref: update.commit for ref, update in outgoing.items()}
            pushed = target.push(new_tips)
            if not pushed.code:
                for ref, update in outgoing.items():
                    self.counts[ref].sent = update.file_count
                self._merge({ref: self._objects.commit(oid) for ref, oid in new_tips.items()})
                return
            time.sleep(random.uniform(0, 0.1))
            before, theirs = theirs, self._receive_from(target)
            if theirs == before and attempt >= 2:  # Nobody else pushed, so retrying will not help.
                break
        reason = " ".join(pushed.error_text.split())
        raise GitError(
            f"{target.name} refused the push. The events are safe here. It said: {reason}"
        )

    def _outgoing(self, target: Remote, theirs: Tips) -> dict[str, _Outgoing]:
        """Return what to push to each ref, so that the target has all that is not held back."""
        objects = self._objects
        ours: dict[str, Commit] = {}
        changes: dict[str, list[Change]] = {}
        unsent: dict[str, list[Blob]] = {ref: [] for ref in union.REFS}
        for ref, their_tip in theirs.items():
            our_tip = objects.commit(ref)
            if our_tip and our_tip != their_tip:
                ours[ref] = our_tip
                changes[ref] = _changes_between(objects, their_tip, our_tip)
                unsent[ref] = [change.new for change in changes[ref] if change.new]
        if not ours:
            return {}

        held_back = self._hold_back(target, unsent) if self._hold_back else set()
        outgoing = {}
        for ref, our_tip in ours.items():
            to_send = [blob for blob in unsent[ref] if blob.path not in held_back]
            if len(to_send) == len(unsent[ref]):
                outgoing[ref] = _Outgoing(our_tip.oid, len(to_send))
            elif to_send:
                commit = self._partial_commit(theirs[ref], changes[ref], to_send)
                outgoing[ref] = _Outgoing(commit, len(to_send))
        return outgoing

    def _partial_commit(
        self, their_tip: Commit | None, changes: list[Change], to_send: list[Blob]
    ) -> str:
        """Write a commit that adds only some of our files to their tip.

        Our own commits cannot be its parents, because they contain the files that are held back.
        """
        # A file is missing on our side only if it has moved, as a note does to another depth.
        files: dict[str, ExistingBlob | None] = {
            change.path: None for change in changes if not change.new
        }
        files |= {blob.path: ExistingBlob(blob.oid) for blob in to_send}
        parents = [their_tip] if their_tip else []
        return refs.write_commit(self._objects.repo, parents, files, "Share a part")

    def _merge(self, theirs: Tips) -> dict[str, int]:
        """Merge their tips into our refs, and return the number of files that each gained."""
        objects = self._objects
        gained = {ref: union.merge(objects, ref, tip) for ref, tip in theirs.items() if tip}
        kept_ref.remember(objects)
        notes.create_alias(objects)
        if log := theirs.get(REF):
            union.merge(objects, REF, log, into=_published_ref(self._remote))
        return gained


def _changes_between(objects: Objects, old: Commit | None, new: Commit | None) -> list[Change]:
    return snapshots.changes(
        snapshots.of_commit(objects, old), snapshots.of_commit(objects, new), renames=False
    )


def _has_in_history(objects: Objects, ref: str, oid: str) -> bool:
    """Whether a commit is in the history of one of our refs.

    Looking up the commit itself would make a blobless clone fetch it, without its blobs.
    """
    ours = objects.commit(ref)
    return ours is not None and (
        ours.oid == oid or oid in objects.repo.run("rev-list", ours.oid).text
    )
