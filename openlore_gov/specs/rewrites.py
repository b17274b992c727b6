"""The files in `rewrites/`, each of which says that an agent reworded a requirement."""

import json
from collections.abc import Iterator

import msgspec

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Blob, Snapshot
from openlore_gov.specs import acks
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Rewrite

FORMAT = 1
FOLDER = "rewrites"


def file_of(project: Project, rewrite: Rewrite) -> str:
    """Files with one name are equal, so those of two branches cannot conflict."""
    name = f"{acks.slugs(rewrite.requirement)}{digest(acks.serialise(rewrite))[:10]}.json"
    return project.new_record(f"{FOLDER}/{rewrite.spec}/{name}")


def added(base: Snapshot, head: Project) -> Iterator[Rewrite]:
    """Those that the base lacks."""
    every = head.records(FOLDER)
    folders = tuple(folder for folder in every if base.oid(folder) != head.snapshot.oid(folder))
    if folders:
        for change in snapshots.changes(base, head.snapshot, within=folders, renames=False):
            if change.new and change.path.endswith(".json"):
                yield msgspec.structs.replace(parse(change.new), project=head.root)


def is_current(project: Project, rewrite: Rewrite) -> bool:
    """Whether the spec, or an open change, has the words that the agent left."""
    spec, name = rewrite.spec, rewrite.requirement
    in_deltas = (
        delta.written.get(delta.renamed.get(name, name)) for *_, delta in project.deltas(spec)
    )
    return rewrite.words in (project.words(spec, name), *(x.words.digest() for x in in_deltas if x))


def parse(blob: Blob) -> Rewrite:
    try:
        fields = json.loads(documents.read_text(blob))
        if isinstance(fields, dict) and fields.get("format", FORMAT) != FORMAT:
            raise FileError(blob.path, 1, "this has a later format. Upgrade openlore-gov")
        return msgspec.convert(fields, Rewrite)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        problem = f"invalid record of a rewrite: {error}. Restore it or delete it"
        raise FileError(blob.path, getattr(error, "lineno", 1), problem) from None
