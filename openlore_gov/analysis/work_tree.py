"""One version of the work tree, and all that is worked out from it. Nothing is until asked for."""

import functools
import os
import posixpath
import re
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, Concatenate, Literal, NamedTuple, ParamSpec, TypeVar

from msgspec.structs import replace

from openlore_gov.code import excerpts, languages, roles
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift.judge import open_projects
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import config
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import building
from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.gather import Progress, no_progress
from openlore_gov.graph.index import FileImport, Index
from openlore_gov.graph.records import Node
from openlore_gov.graph.update import Work
from openlore_gov.specs import projects
from openlore_gov.specs.project import Project

P = ParamSpec("P")
T = TypeVar("T")

_FILES_KEPT = 300


class ShownItem(NamedTuple):
    """Something that an answer holds, which the lease keeps an eye on."""

    kind: Literal["symbol", "requirement", "decision", "ADR"]
    place: str  # A file, or for a requirement its project.
    name: str
    spec: str = ""


class WorkTreeAnalysis:
    def __init__(
        self, workspace: Workspace, progress: Progress = no_progress, *, untracked: bool = True
    ) -> None:
        self.workspace, self.progress = workspace, progress
        self.untracked = untracked  # Whether files that git does not track are part of it.
        self.snapshot = snapshots.of_work_tree(workspace.objects, untracked=untracked)
        self.scope = Scope(folder=workspace.repo.prefix)
        self.work = Work()  # What it took to bring the index up to date.
        self._is_forced = False
        self.shown: list[ShownItem] = []
        self.memo: dict[Hashable, Any] = {}
        self.reusable: dict[Hashable, Any] = {}  # What the next version may take over.
        self.content = functools.lru_cache(_FILES_KEPT)(self._content)
        self.lines = functools.lru_cache(_FILES_KEPT)(self._lines)
        self.refresh()

    def refresh(self) -> None:
        """At all that can change while the files stay the same: HEAD, the log, git's config."""
        self.workspace.repo.forget_settings()
        self.decision_store = DecisionStore(self.workspace, tree=self.snapshot)
        self.passing: dict[Hashable, Any] = {}

    def close(self) -> None:
        if self.has_index:
            self.index.close()
        self.__dict__.pop("content", None)  # These two would keep all the rest in memory.
        self.__dict__.pop("lines", None)

    def rebuild_index(self) -> None:
        """Have the index built from nothing that is stored."""
        if self.has_index:
            self.__dict__.pop("index").close()
        for name in ("call_graph", "functions", "imports"):
            self.__dict__.pop(name, None)
        self.memo, self.passing, self._is_forced = {}, {}, True

    def show_symbol(self, node: Node) -> None:
        if node.symbol:
            self.shown.append(ShownItem("symbol", node.file, node.symbol))

    @property
    def has_index(self) -> bool:
        return "index" in self.__dict__

    @cached_property
    def index(self) -> Index:
        index, _, self.work = building.build(
            self.workspace,
            replace(building.last_request(self.workspace), commit=""),
            settings=self.scope.config,
            force=self._is_forced,
            progress=self.progress,
            work_tree=self.snapshot,
        )
        return index

    def index_of(self, commit: str) -> Index:
        """Of another commit. The caller closes it."""
        request = replace(self.index.state.request, commit=commit)
        return building.build(self.workspace, request, aside=True, progress=self.progress)[0]

    @cached_property
    def call_graph(self) -> CallGraph:
        return CallGraph(self.index)

    @cached_property
    def imports(self) -> list[FileImport]:
        return self.index.imports()

    @cached_property
    def projects(self) -> list[Project]:
        """The one that is asked about, then those inside it."""
        return open_projects(self.snapshot, self.workspace.cache, self.scope)

    @cached_property
    def root(self) -> str:
        return projects.nearest(self.snapshot, self.scope.folder, self.workspace.cache)

    @cached_property
    def functions(self) -> list[Node]:
        """The project's own, without tests, examples and tooling."""
        nodes = self.call_graph.nodes.values()
        return [x for x in nodes if x.is_function and x.role == "product" and self.holds(x.file)]

    @property
    def settings(self) -> config.Config:
        workspace = self.workspace
        return self.scope.config or config.on_disk(workspace.repo, self.root, workspace.cache)

    def holds(self, path: str) -> bool:
        return projects.is_inside(path, self.root)

    def inside_project(self, path: str) -> str:
        """The part of a path that gives a file its role."""
        return roles.inside_project(path, self.index.state.roots)

    def locate(self, given: str) -> str:
        """A path from the user's folder, or else from the root. It need not exist."""
        repo = self.workspace.repo
        if "\0" in given:
            raise OpenloreError("a path cannot hold a NUL character")
        written = posixpath.normpath(given.replace("\\", "/"))
        is_near = self.snapshot.entry(posixpath.join(repo.prefix, written))
        is_from_root = not is_near and self.snapshot.entry(written.split("/")[0] or "/")
        file = os.path.join(repo.root, "" if is_from_root else repo.prefix, written)
        path = os.path.relpath(os.path.realpath(file), repo.root)
        if path.split("/")[0] == ".." or ".git" in path.lower().split("/"):
            raise OpenloreError(f"{given} is outside the repository's work tree")
        return "" if path == "." else path

    def file(self, given: str) -> Blob:
        path = self.locate(given)
        blob = self.snapshot.blob(path)
        if blob and not blob.mode:
            return blob
        if self.snapshot.entry(path):
            raise OpenloreError(f"{given} is a folder. Name a file in it")
        name = "/" + posixpath.basename(path).casefold()
        close = [x for x in self.snapshot.listing() if f"/{x}".casefold().endswith(name)][:5]
        hint = f". Did you mean {' or '.join(close)}?" if close else ", or git ignores it"
        raise OpenloreError(f"there is no file {given}{hint}")

    def source_file(self, given: str) -> str:
        """The path of a file that the graph has."""
        path = self.file(given).path
        if path not in self.call_graph.by_file:
            why = self.index.state.skipped.get(os.fsencode(path))
            cause = f"it was skipped as {why}" if why else "it is in no language that is read"
            raise OpenloreError(f"{path} is not in the graph: {cause}")
        return path

    def symbol(self, name: str, file: str = "") -> list[Node]:
        """`name`, `Class.name`, `path::name` or `name::path`, with its overloads."""
        if not file:
            halves = [(name[: x.start()], name[x.end() :]) for x in re.finditer("::", name)]
            placed = (
                x for a, b in halves for x in ((a, b), (b, a)) if languages.graph_dialect_of(x[0])
            )
            file, name = next(placed, (file, name))
        path = self.source_file(file) if file else ""
        if self.root and not path:
            own = {x.file for x in self.call_graph.matching(name) if self.holds(x.file)}
            path = own.pop() if len(own) == 1 else ""
        return self.call_graph.require(name.removeprefix(f"{path}::"), path)

    def code(self, name: str) -> list[Node]:
        """A symbol or a whole file, with all that is inside it."""
        if (
            "::" not in name
            and languages.graph_dialect_of(name)
            and not self.call_graph.matching(name)
        ):
            return self.call_graph.by_file[self.source_file(name)]
        named = self.symbol(name)
        return [*dict.fromkeys(x for y in named for x in self.call_graph.inside(y.file, y.symbol))]

    def _content(self, path: str) -> bytes:
        """From the blob that the graph was made of, so its line numbers always hold."""
        blob = self.snapshot.blob(path)
        return blob.read() if blob else b""

    def _lines(self, path: str) -> list[str]:
        return excerpts.lines_of(self.content(path))


def cached_by_files(
    work: Callable[Concatenate[WorkTreeAnalysis, P], T],
) -> Callable[Concatenate[WorkTreeAnalysis, P], T]:
    """For what follows from the files alone."""
    return _remembering(work, "memo")


def cached_by_git_state(
    work: Callable[Concatenate[WorkTreeAnalysis, P], T],
) -> Callable[Concatenate[WorkTreeAnalysis, P], T]:
    """For what also follows from HEAD or the log."""
    return _remembering(work, "passing")


def _remembering(
    work: Callable[Concatenate[WorkTreeAnalysis, P], T], place: str
) -> Callable[Concatenate[WorkTreeAnalysis, P], T]:
    @functools.wraps(work)
    def remembered(analysis: WorkTreeAnalysis, /, *args: P.args, **kwargs: P.kwargs) -> T:
        memo: dict[Hashable, T] = getattr(analysis, place)
        key = (work, *args, *kwargs.items())
        if key not in memo:
            memo[key] = work(analysis, *args, **kwargs)
        return memo[key]

    return remembered
