"""Finding the acknowledgements that can bear on a change, without reading all of them."""

from collections.abc import Iterator
from functools import cached_property

from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.specs import acks
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Acknowledgement


class AckFiles:
    def __init__(self, base: Snapshot, head: Project) -> None:
        self._base = base
        self._head = head

    def added(self, spec: str) -> list[Acknowledgement]:
        """Those that the base lacks, the oldest first."""
        return sorted(self._added.get(spec, []), key=lambda ack: ack.date)

    def earlier(
        self, spec: str, requirement: str, paths: set[str], fingerprints: dict[str, str]
    ) -> Iterator[Acknowledgement]:
        """Those of the base that may have been made for code with these fingerprints."""
        ids = (other for other, name in self._head.ids(spec).items() if name == requirement)
        names = [requirement, *(other for other in ids if other.endswith(requirement))]
        by_slug = {acks.slugs(name): name for name in names}
        for home in self._head.record_folders:
            folder = acks.folder(home, spec)
            own = [a for x in by_slug.values() for a in self._named(folder, x, paths, fingerprints)]
            shared = self._named(acks.folder(home, acks.SHARED), "", paths, fingerprints)
            for ack in (*own, *shared):
                if (ack.spec, ack.requirement) == (spec, requirement) and ack.path in paths:
                    yield ack

    def _named(
        self, folder: str, requirement: str, paths: set[str], fingerprints: dict[str, str]
    ) -> Iterator[Acknowledgement]:
        """Those in a folder whose file names fit, and which the base has too."""
        head = self._head
        for name in acks.names_for(head.snapshot.folder(folder), requirement, paths, fingerprints):
            blob = head.snapshot.blob(f"{folder}/{name}")
            if blob and self._base.oid(blob.path) == blob.oid:
                yield from head.acknowledgements_in(blob)

    @cached_property
    def _added(self) -> dict[str, list[Acknowledgement]]:
        base, head = self._base, self._head.snapshot
        every = (acks.folder(home, "") for home in self._head.record_folders)
        folders = tuple(folder for folder in every if base.oid(folder) != head.oid(folder))
        by_spec: dict[str, list[Acknowledgement]] = {}
        if folders:
            for change in snapshots.changes(base, head, within=folders, renames=False):
                if change.new and change.path.endswith(".json"):
                    for ack in self._head.acknowledgements_in(change.new):
                        by_spec.setdefault(ack.spec, []).append(ack)
        return by_spec
