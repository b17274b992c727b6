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
    """How many files an update had to work on."""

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
            shared_tree=self._committed.tree,
            settings=msgspec.json.encode(settings),
        )

    def run(self) -> tuple[Index, Work]:
        old, new = self._old, self._new
        is_shared = old.shared_tree == new.shared_tree and self._workspace.objects.commit(
            facts_ref.REF
        )
        has_same_source = (old.tree, old.label) == (new.tree, new.label)
        has_same_options = (old.request, old.settings) == (new.request, new.settings)
        if self._database and has_same_source and has_same_options and is_shared:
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
            if not (is_shared or self._aside):
                self._share_facts(sources, gathered)
            draft.finish(new)
        if self._database:
            self._database.close()
        return Index(draft.database, new), Work(gathered.parsed, gathered.fetched, resolved)

    def _select(self, blobs: dict[str, str]) -> dict[str, str]:
        """The blobs that the graph reads, by path. Those left out are noted with the reason."""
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
        """Resolve the changed files and those that depend on them. Returns how many there were."""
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
            tokens = set(hashes(self._tokens(changed, summaries, directory)))
            stale.update(self._readers(tokens))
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

        files = program.Program(packed.get, lambda family: directory, layout.Layout(blobs, read))
        maker = RowMaker(Evaluator(files), new.roots)
        waiting = [path for path in sources if path in stale and path.encode() not in new.skipped]
        results = workers.parallel_map(maker.rows, waiting, objects)
        for rows in self._progress("Resolving", len(waiting), results):
            draft.insert("reads", [(key_of(rows.path), rows.path, rows.reads)])
            for table in ("nodes", "edges", "imports", "entries"):
                draft.insert(table, getattr(rows, table))
        return len(waiting)

    def _carry_over(self, summaries: Mapping[str, Summary], changed: set[str]) -> None:
        """Keep the directory keys and reasons to skip of unchanged files, and add the others'."""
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
        """The tokens of all that differs from the old snapshot. See `Memo`."""
        assert self._database
        old, new = self._old, self._new
        for path in changed:
            query = "SELECT digests FROM files WHERE key = ?"
            row = self._database.execute(query, (key_of(path),)).fetchone()
            before = msgspec.msgpack.decode(row[0]) if row else {}
            yield from program.changed_tokens(path, before, summaries.get(path, Summary()).digests)
        yield from (f"={os.fsdecode(path)}" for path, _ in old.blobs.items() ^ new.blobs.items())
        if added_or_removed := old.blobs.keys() ^ new.blobs.keys():
            old_folders = layout.folders_of(map(os.fsdecode, old.blobs))
            new_folders = layout.folders_of(map(os.fsdecode, new.blobs))
            yield from (layout.token(os.fsdecode(path)) for path in added_or_removed)
            yield from (layout.token(folder) for folder in old_folders ^ new_folders)
            yield from map(
                layout.listing_token, layout.folders_of(map(os.fsdecode, added_or_removed))
            )
        if old.keys != new.keys:
            earlier = program.directory_of(old.keys)
            yield from (
                key for key in earlier | directory if earlier.get(key) != directory.get(key)
            )

    def _readers(self, tokens: set[int]) -> Iterator[str]:
        """The files whose rows depend on any of these hashed tokens."""
        assert self._database
        for path, reads in self._database.execute("SELECT path, hashes FROM reads"):
            if not tokens.isdisjoint(array.array("I", reads)):
                yield path

    def _share_facts(self, sources: dict[str, str], gathered: Gathered) -> None:
        """Write facts to the graph's ref. Only those of committed blobs go, as it may be pushed."""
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
