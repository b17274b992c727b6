"""One version of the work tree, with its index, call graph and specs. All are computed lazily."""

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
    """Something that an answer showed to an agent. The lease reports it if it changes later."""

    kind: Literal["symbol", "requirement", "decision", "ADR"]
    place: str  # A file, or for a requirement its project.
    name: str
    spec: str = ""


class WorkTreeAnalysis:
    """The files as they were when it was created. An edit needs a new instance."""

    def __init__(
        self, workspace: Workspace, progress: Progress = no_progress, *, untracked: bool = True
    ) -> None:
        self.workspace, self.progress = workspace, progress
        self.untracked = untracked  # Whether files that git does not track are part of it.
        self.snapshot = snapshots.of_work_tree(workspace.objects, untracked=untracked)
        self.scope = Scope(folder=workspace.repo.prefix)
        self.index_work = Work()  # What it took to bring the index up to date.
        self._must_rebuild = False
        self.shown: list[ShownItem] = []
        self.shown_sources: set[str] = set()  # The files of the symbols whose code was shown.
        # For an item that its name would not pick out, a text that tells which page shows it.
        self.marks: dict[ShownItem, str] = {}
        self.files_cache: dict[Hashable, Any] = {}  # The results of `cached_by_files`.
        # Results that outlive an edit, and are handed on to the analysis of the next version.
        self.reusable: dict[Hashable, Any] = {}
        self.content = functools.lru_cache(_FILES_KEPT)(self._content)
        self.lines = functools.lru_cache(_FILES_KEPT)(self._lines)
        self.refresh()

    def refresh(self) -> None:
        """Forget what can change while the files stay the same: HEAD, the log, git's config."""
        self.workspace.repo.forget_settings()
        self.decision_store = DecisionStore(self.workspace, tree=self.snapshot)
        self.git_state_cache: dict[Hashable, Any] = {}  # The results of `cached_by_git_state`.

    def close(self) -> None:
        if self.has_index:
            self.index.close()
        self.__dict__.pop("content", None)  # These two would keep all the rest in memory.
        self.__dict__.pop("lines", None)

    def rebuild_index(self) -> None:
        """Make the next use of the index build it from scratch, ignoring what is stored."""
        if self.has_index:
            self.__dict__.pop("index").close()
        for name in ("call_graph", "functions", "imports"):
            self.__dict__.pop(name, None)
        self.files_cache = {}
        self.git_state_cache = {}
        self._must_rebuild = True

    def show_symbol(self, node: Node, mark: str = "") -> None:
        if node.symbol:
            self._show(ShownItem("symbol", node.file, node.symbol), mark)

    def show_source(self, node: Node, mark: str = "") -> None:
        self.show_symbol(node, mark)
        self.shown_sources.add(node.file)

    def show_requirement(self, project_root: str, spec: str, name: str, mark: str = "") -> None:
        self._show(ShownItem("requirement", project_root, name, spec), mark)

    def _show(self, item: ShownItem, mark: str) -> None:
        self.shown.append(item)
        if mark:
            self.marks[item] = mark

    def show_adr(self, path: str, label: str) -> None:
        self.shown.append(ShownItem("ADR", path, label))

    def show_decision(self, decision_id: str) -> None:
        self.shown.append(ShownItem("decision", "", decision_id))

    @property
    def has_index(self) -> bool:
        return "index" in self.__dict__

    @cached_property
    def index(self) -> Index:
        index, _, self.index_work = building.build(
            self.workspace,
            replace(building.last_request(self.workspace), commit=""),
            settings=self.scope.config,
            force=self._must_rebuild,
            progress=self.progress,
            work_tree=self.snapshot,
        )
        return index

    def index_of(self, commit: str) -> Index:
        """Build the index of a commit. The caller must close it."""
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
        """The project that is asked about, followed by the projects inside it."""
        return open_projects(self.snapshot, self.workspace.cache, self.scope)

    @cached_property
    def root(self) -> str:
        return projects.nearest(self.snapshot, self.scope.folder, self.workspace.cache)

    @cached_property
    def functions(self) -> list[Node]:
        """The project's functions, without those of tests, examples and tooling."""
        nodes = self.call_graph.nodes.values()
        return [
            x for x in nodes if x.is_function and x.role == "product" and self.is_in_project(x.file)
        ]

    @property
    def settings(self) -> config.Config:
        workspace = self.workspace
        return self.scope.config or config.on_disk(workspace.repo, self.root, workspace.cache)

    def is_in_project(self, path: str) -> bool:
        """Whether the path is inside the project that is asked about."""
        return projects.is_inside(path, self.root)

    def inside_project(self, path: str) -> str:
        """The path relative to its project. This part decides the file's role, such as test."""
        return roles.inside_project(path, self.index.state.roots)

    def locate(self, given: str) -> str:
        """Turn a path as the user gave it into a path from the repository's root.

        It is read relative to the user's folder, or else to the root. It need not exist.
        """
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
        """The file at a path that the user gave. If there is none, the error suggests others."""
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
        """The path of a file that the user named, which must be in the call graph."""
        path = self.file(given).path
        if path not in self.call_graph.by_file:
            why = self.index.state.skipped.get(os.fsencode(path))
            cause = f"it was skipped as {why}" if why else "it is in no language that is read"
            raise OpenloreError(f"{path} is not in the graph: {cause}")
        return path

    def symbol(self, name: str, file: str = "") -> list[Node]:
        """Find a symbol and its overloads: `name`, `Class.name`, `path::name` or `name::path`."""
        own_file, name = _split_off_file(name)
        file = own_file or file
        path = self.source_file(file) if file else ""
        if self.root and not path:
            files = {
                node.file
                for node in self.call_graph.matching(name)
                if self.is_in_project(node.file)
            }
            if len(files) == 1:
                path = files.pop()
        return self.call_graph.require(name.removeprefix(f"{path}::"), path)

    def nodes_in(self, name: str) -> list[Node]:
        """The nodes of a symbol or of a whole file, with everything that is nested in it."""
        looks_like_file = "::" not in name and languages.graph_dialect_of(name)
        if looks_like_file and not self.call_graph.matching(name):
            return self.call_graph.by_file[self.source_file(name)]
        nodes: list[Node] = []
        for overload in self.symbol(name):
            nodes += self.call_graph.inside(overload.file, overload.symbol)
        return list(dict.fromkeys(nodes))

    def _content(self, path: str) -> bytes:
        """Read the snapshot and not the disk, so that the graph's line numbers always fit."""
        blob = self.snapshot.blob(path)
        return blob.read() if blob else b""

    def _lines(self, path: str) -> list[str]:
        return excerpts.lines_of(self.content(path))


def _split_off_file(name: str) -> tuple[str, str]:
    """Split `path::name` or `name::path` into the path, which may be empty, and the name."""
    for separator in re.finditer("::", name):
        left, right = name[: separator.start()], name[separator.end() :]
        if languages.graph_dialect_of(left):
            return left, right
        if languages.graph_dialect_of(right):
            return right, left
    return "", name


def cached_by_files(
    function: Callable[Concatenate[WorkTreeAnalysis, P], T],
) -> Callable[Concatenate[WorkTreeAnalysis, P], T]:
    """Cache a function whose result depends on the files alone."""
    return _cached(function, lambda analysis: analysis.files_cache)


def cached_by_git_state(
    function: Callable[Concatenate[WorkTreeAnalysis, P], T],
) -> Callable[Concatenate[WorkTreeAnalysis, P], T]:
    """Cache a function whose result also depends on HEAD or the log, until the next `refresh`."""
    return _cached(function, lambda analysis: analysis.git_state_cache)


def _cached(
    function: Callable[Concatenate[WorkTreeAnalysis, P], T],
    cache_of: Callable[[WorkTreeAnalysis], dict[Hashable, T]],
) -> Callable[Concatenate[WorkTreeAnalysis, P], T]:
    @functools.wraps(function)
    def cached(analysis: WorkTreeAnalysis, /, *args: P.args, **kwargs: P.kwargs) -> T:
        cache = cache_of(analysis)
        key = (function, *args, *kwargs.items())
        if key not in cache:
            cache[key] = function(analysis, *args, **kwargs)
        return cache[key]

    return cached
