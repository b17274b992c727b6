"""Importing the decisions that the npm tool openlore left in `decisions/pending.json`."""

import json
import os
import posixpath
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from openlore_gov.decisions import composing
from openlore_gov.decisions.records import (
    Content,
    Data,
    DecisionScope,
    Id,
    Recorded,
    Reviewed,
    Written,
)
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation import config, documents
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.redaction import redact
from openlore_gov.foundation.wording import counted
from openlore_gov.specs import targets
from openlore_gov.specs.targets import ancestors

_PATHS = [f"{each}/decisions/pending.json" for each in (config.FOLDER, config.FORMER_FOLDER)]


class _Pending(Struct, frozen=True, rename="camel"):
    id: Id
    title: str
    rationale: str
    status: str = "draft"
    scope: DecisionScope | None = None
    consequences: str | None = None
    proposed_requirement: str | None = None
    affected_domains: tuple[str, ...] = ()
    affected_files: tuple[str, ...] = ()
    supersedes: str | None = None
    recorded_at: str | None = None
    reviewed_at: str | None = None
    review_note: str | None = None
    synced_to_specs: tuple[str, ...] = ()


def import_pending(store: DecisionStore) -> list[str]:
    """Record on this branch those that the log lacks, and return notes on it. The file stays."""
    repo, notes = store.workspace.repo, []
    for root in (repo.prefix, *ancestors(repo.prefix)):
        paths = (posixpath.join(root, each) for each in _PATHS)
        if not (path := next((each for each in paths if os.path.isfile(repo.path(each))), None)):
            continue
        fresh: dict[str, list[Data]] = {}
        try:
            for number, fields in enumerate(_entries(repo.path(path), path), 1):
                try:
                    pending = msgspec.convert(fields, _Pending)
                    if pending.id not in fresh and not store.ledger.get(pending.id):
                        fresh[pending.id] = list(_events(store, root, pending))
                except (msgspec.ValidationError, OpenloreError, UnicodeError) as error:
                    notes.append(f"Decision {number} in {path} was not imported: {error}")
        except OpenloreError as error:
            notes.append(f"Nothing was imported: {error}")
        if fresh:
            store.append(*(event for events in fresh.values() for event in events))
            notes.append(f"Imported {counted(len(fresh), 'decision')} from {path}, which is kept.")
    return notes


def _entries(file: str, path: str) -> list[object]:
    try:
        store = json.loads(documents.decode(documents.read_if_there(file), path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise OpenloreError(f"{path} is not valid JSON: {error}") from None
    if not (isinstance(store, dict) and isinstance(store.get("decisions"), list)):
        raise OpenloreError(f"{path} has no list of decisions")
    return list(store["decisions"])


def _events(store: DecisionStore, root: str, pending: _Pending) -> Iterator[Data]:
    repo = store.workspace.repo
    content = composing.validated(
        Content(
            title=pending.title,
            rationale=pending.rationale,
            consequences=pending.consequences or "",
            requirement=pending.proposed_requirement or "",
            files=tuple(
                repo.locate(os.path.join(repo.path(root), path.replace("\\", "/"))) or "**"
                for path in pending.affected_files
            ),
            domains=pending.affected_domains,
            scope=pending.scope or "component",
            supersedes=pending.supersedes or "",
            project=root,
        )
    )
    digest, recorded = content.digest, pending.recorded_at or "unknown"
    yield Recorded(id=pending.id, content=content, branch=store.branch.name, imported=recorded)
    # `auto-approved` means that no person looked, so such a decision is a draft again.
    status = pending.status.strip().lower()
    if status in ("approved", "synced", "rejected"):
        yield Reviewed(
            id=pending.id,
            verdict="rejected" if status == "rejected" else "approved",
            digest=digest,
            note=redact(pending.review_note or ""),
            imported=pending.reviewed_at or recorded,
        )
    if status == "synced":
        files = tuple(targets.place(root, path) for path in pending.synced_to_specs)
        yield Written(id=pending.id, files=files)
