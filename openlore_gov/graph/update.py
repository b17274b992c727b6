"""Bringing the index up to date with a snapshot. The result is that of a cold build."""

import array
import os
import sqlite3
from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct

from openlore_gov.code import languages, stored_facts
from openlore_gov.code.facts import layout
from openlore_gov.code.facts.records import Summary
from openlore_gov.code.resolve import program
from openlore_gov.code.resolve.evaluator import Evaluator
from openlore_gov.foundation.config import Analysis
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import facts_ref, index_store, inventory, workers
from openlore_gov.graph.gather import (
    MAX_BYTES,
    Gathered,
    Progress,
    gather,
    no_progress,
    reason_to_skip,
)
from openlore_gov.graph.index import Index
from openlore_gov.graph.index_store import Draft, Request, State
from openlore_gov.graph.rows import RowMaker, hashes, key_of, role_of
from openlore_gov.specs import projects


class Work(Struct):
    """Numbers of files."""

    parsed: int = 0
    fetched: int = 0  # Whose facts came from the graph's ref.
    resolved: int = 0


def update(
    workspace: Workspace,
    snapshot: Snapshot,
    settings: Analysis,
    request: Request,
    *,
    force: bool = False,
    aside: bool = False,
    progress: Progress = no_progress,
) -> tuple[Index, Work]:
    """With `force`, nothing that was stored or fetched is used.

    An index `aside` is for one question: it replaces neither the index nor the graph's ref.
    """
    try:
        return _Update(workspace, snapshot, settings, request, progress, force, aside).run()
    except (stored_facts.DamagedError, LookupError, TypeError, AttributeError, ValueError):
        if force:
            raise
        # Stored facts may be damaged, and fetched ones may be anything.
        return _Update(workspace, snapshot, settings, request, progress, True, aside).run()


class _Update:
    def __init__(
        self,
        workspace: Workspace,
        snapshot: Snapshot,
        settings: Analysis,
        request: Request,
        progress: Progress,
        force: bool,
        aside: bool,
    ) -> None:
        self._workspace, self._snapshot, self._settings = workspace, snapshot, settings
        self._progress, self._force, self._aside = progress, force, aside
        self._path = workspace.index_file
        current = None if force else index_store.open_current(self._path)
        self._database: sqlite3.Connection | None = current[0] if current else None
        self._old = current[1] if current else State()
        commit = snapshot.commit or workspace.objects.commit("HEAD")
        self._committed = snapshots.of_commit(workspace.objects, commit)
        self._new = State(
            version=index_store.version(),
            tree=snapshot.tree,
            label=snapshot.label,
            request=request,
            shelved=self._committed.tree,
            settings=msgspec.json.encode(settings),
        )

    def run(self) -> tuple[Index, Work]:
        old, new = self._old, self._new
        is_shelved = old.shelved == new.shelved and self._workspace.objects.commit(facts_ref.REF)
        same = all(
            getattr(old, x) == getattr(new, x) for x in ("tree", "label", "request", "settings")
        )
        if self._database and same and is_shelved:
            return Index(self._database, old), Work()
        new.roots = projects.misleading_roots(self._snapshot, self._workspace.cache)
        if self._database and new.roots != old.roots:  # Files that are unchanged have new roles.
            self._database.close()
            self._database, self._old = None, State()
        blobs = self._snapshot.listing()
        sources = self._select(blobs)
        gathered = gather(self._workspace, sources, self._progress, afresh=self._force)
        scratch = os.path.join(self._workspace.objects.scratch_dir, "aside.sqlite")
        with index_store.drafting(scratch if self._aside else self._path, self._database) as draft:
            resolved = self._apply(draft, blobs, sources, gathered)
            if not (is_shelved or self._aside):
                self._shelve(sources, gathered)
            draft.finish(new)
        if self._database:
            self._database.close()
        return Index(draft.database, new), Work(gathered.parsed, gathered.fetched, resolved)

    def _select(self, blobs: dict[str, str]) -> dict[str, str]:
        new, sources = self._new, {}
        for path, oid in blobs.items():
            if languages.graph_dialect_of(path) or inventory.is_document(path):
                if why := reason_to_skip(path, self._settings, new.roots):
                    new.skipped[os.fsencode(path)] = why
                else:
                    sources[path] = oid
        new.skipped.update(
            (os.fsencode(path), "oversized")
            for path in self._snapshot.left_out
            if languages.graph_dialect_of(path)
        )
        if len(sources) > self._settings.max_files:
            raise OpenloreError(
                f"there are {len(sources):,} source files, over the limit of "
                f"{self._settings.max_files:,}. Exclude some, or raise analysis.maxFiles"
            )
        new.blobs = {os.fsencode(path): oid for path, oid in blobs.items()}
        new.sources = list(sources)
        return sources

    def _apply(
        self, draft: Draft, blobs: dict[str, str], sources: dict[str, str], gathered: Gathered
    ) -> int:
        old, new, packed = self._old, self._new, gathered.packed
        before = {path: old.blobs[path.encode()] for path in old.sources}
        changed = {
            path for path in before.keys() | sources.keys() if before.get(path) != sources.get(path)
        }
        summaries = {
            path: stored_facts.summary_in(packed[path]) for path in changed if path in packed
        }
        self._carry_over(summaries, changed)
        directory = program.directory_of(new.keys)
        stale = set(changed)
        if self._database:
            stale.update(self._readers(set(hashes(self._tokens(changed, summaries, directory)))))
            draft.forget(map(key_of, stale), map(key_of, changed))
        packed = {path: each for path, each in packed.items() if path.encode() not in new.skipped}
        draft.insert(
            "files",
            [
                _file_row(path, sources[path], summaries.get(path, Summary()), new.roots)
                for path in sorted(changed)
                if path in sources and path.encode() not in new.skipped
            ],
        )
        objects = self._workspace.objects

        def read(path: str) -> bytes:
            return objects.read_within(blobs[path], MAX_BYTES) or b""

        evaluator = Evaluator(program.Program(packed, directory, layout.Layout(blobs, read)))
        maker = RowMaker(evaluator, new.roots)
        waiting = [path for path in sources if path in stale and path.encode() not in new.skipped]
        for rows in self._progress(
            "Resolving", len(waiting), workers.parallel_map(maker.rows, waiting, objects)
        ):
            draft.insert("reads", [(key_of(rows.path), rows.path, rows.reads)])
            for table in ("nodes", "edges", "imports", "entries"):
                draft.insert(table, getattr(rows, table))
        return len(waiting)

    def _carry_over(self, summaries: Mapping[str, Summary], changed: set[str]) -> None:
        """What follows from a file's content is known for those that have not changed."""
        old, new = self._old, self._new
        new.keys = {path: keys for path, keys in old.keys.items() if path not in changed}
        for path in old.sources:
            if path not in changed and (why := old.skipped.get(path.encode())):
                new.skipped[path.encode()] = why
        for path, summary in summaries.items():
            dialect = languages.graph_dialect_of(path)
            if summary.skipped:
                new.skipped[path.encode()] = summary.skipped
            elif dialect and (keys := program.keys_of(path, dialect, summary)):
                new.keys[path] = keys

    def _tokens(
        self, changed: set[str], summaries: Mapping[str, Summary], directory: program.Directory
    ) -> Iterator[str]:
        """All that reads differently now."""
        assert self._database
        old, new = self._old, self._new
        for path in changed:
            query = "SELECT digests FROM files WHERE key = ?"
            row = self._database.execute(query, (key_of(path),)).fetchone()
            before = msgspec.msgpack.decode(row[0]) if row else {}
            yield from program.changed_tokens(path, before, summaries.get(path, Summary()).digests)
        yield from (f"={os.fsdecode(path)}" for path, _ in old.blobs.items() ^ new.blobs.items())
        if came_or_went := old.blobs.keys() ^ new.blobs.keys():
            folders = [layout.folders_of(map(os.fsdecode, each.blobs)) for each in (old, new)]
            yield from map(
                layout.token, {*map(os.fsdecode, came_or_went), *(folders[0] ^ folders[1])}
            )
        if old.keys != new.keys:
            earlier = program.directory_of(old.keys)
            yield from (
                key for key in earlier | directory if earlier.get(key) != directory.get(key)
            )

    def _readers(self, tokens: set[int]) -> Iterator[str]:
        assert self._database
        for path, reads in self._database.execute("SELECT path, hashes FROM reads"):
            if not tokens.isdisjoint(array.array("I", reads)):
                yield path

    def _shelve(self, sources: dict[str, str], gathered: Gathered) -> None:
        """Only the facts of committed blobs, as the ref may be pushed."""
        same = self._committed.tree == self._snapshot.tree
        committed = sources if same else self._committed.listing()
        facts_by_blob = {
            sources[path]: each
            for path, each in gathered.packed.items()
            if committed.get(path) == sources[path]
        }
        if facts_by_blob:
            facts_ref.write(self._workspace.objects, facts_by_blob)


def _file_row(path: str, oid: str, summary: Summary, roots: list[str]) -> tuple[object, ...]:
    dialect, role = languages.graph_dialect_of(path), role_of(path, roots)
    described = (dialect.name if dialect else "", role, summary.lines, summary.has_errors)
    return key_of(path), path, oid, *described, msgspec.msgpack.encode(summary.digests)
