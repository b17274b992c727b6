"""Which decisions have never left this clone for a remote."""

import contextlib

import msgspec

from openlore_gov.decisions.records import KINDS, Recorded
from openlore_gov.git.objects import Objects
from openlore_gov.git.remotes import Remote
from openlore_gov.log import events, sync


def unpublished(objects: Objects, remote: Remote) -> dict[str, list[str]]:
    """By id, each decision that was never seen on the remote, with the paths of its events."""
    paths: dict[str, list[str]] = {}
    recorded = set()
    for blob in sync.unpublished(objects, remote):
        # What cannot be read is passed on like any event of an unknown kind.
        with contextlib.suppress(ValueError, events.LaterFormatError):
            event = events.parse(blob.read())
            if event.kind in KINDS:
                data = msgspec.json.decode(event.data, type=KINDS[event.kind])
                paths.setdefault(data.id, []).append(blob.path)
                if isinstance(data, Recorded):
                    recorded.add(data.id)
    return {name: paths[name] for name in recorded}
