"""Adding, removing and rejecting links, without changing any other byte of a file."""

from collections.abc import Iterable, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.authoring.links.traces import Traces
from openlore_gov.code.symbol_names import without_overload_number
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.judge import require_readable
from openlore_gov.drift.link_targets import LONG_LINES
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.records import Node
from openlore_gov.specs import link_edits, sidecar_text, targets, yaml_edits
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link, Mode
from openlore_gov.specs.sidecar_text import FILES, NOT_FILES

CONFIDENT = 0.5
PROBABLE = 0.15  # From this score on, if the gate's own ranking agrees.


class Suggestion(Struct, frozen=True, kw_only=True):
    """A possible link from a spec, one of its requirements, or an ADR."""

    project: Project
    spec: str = ""
    requirement: str = ""
    adr: str = ""  # The ADR's path.
    path: str
    symbol: str
    score: float = 1
    evidence: tuple[str, ...] = ()
    traces: Traces = Traces()
    advisory: bool = False
    lenient: bool = False
    is_probable: bool = False  # It is not sure, but the gate's own ranking agrees with it.
    needs_review: bool = False  # Only a person may accept it.

    @property
    def is_confident(self) -> bool:
        return self.score >= CONFIDENT

    @property
    def is_adopted(self) -> bool:
        """Whether `link --write` writes it."""
        return self.is_confident or self.is_probable

    @property
    def written(self) -> str:
        """The target as it is written in a links file."""
        return written_target(self.project, self.path, self.symbol)

    @property
    def link(self) -> Link:
        source = self.adr or self.project.links_path(self.spec)
        return Link(
            self.spec,
            self.requirement,
            self.path,
            self.symbol,
            self.advisory,
            source,
            1,
            self.written,
            lenient=self.lenient and not self.advisory,
        )

    @property
    def owner(self) -> str:
        return self.adr or self.link.owner


def written_target(project: Project, path: str, symbol: str) -> str:
    """A target as it is written in a links file, where paths are relative to the project."""
    relative = targets.relative(project.root, path)
    return f"{relative}::{symbol}" if symbol else relative


def linkable_symbol(call_graph: CallGraph, node: Node) -> str:
    """The symbol by which a link can name this node.

    The gate treats a nested function as part of the outermost one, and overloads as one symbol.
    """
    if "." in node.symbol:
        for outer in call_graph.by_file[node.file]:
            if outer.is_function and node.symbol.startswith(f"{outer.symbol}."):
                return without_overload_number(outer.symbol)
    return without_overload_number(node.symbol)


def is_wide(call_graph: CallGraph, path: str, symbol: str) -> bool:
    """Whether a target is a whole file or a long symbol, which a strict link does not suit."""
    if not symbol:
        return True
    nodes = call_graph.inside(path, symbol) if path in call_graph.by_file else []
    return any(node.end_line - node.line >= LONG_LINES for node in nodes)


def add(edits: FileEdits, *suggestions: Suggestion) -> None:
    """Add links. Pass them all in one call, because each call parses the files again."""
    by_file: dict[str, list[link_edits.Addition]] = {}
    for suggestion in with_one_mode_for_each_target(suggestions):
        if suggestion.adr:
            if not _is_linked_to_adr(suggestion):
                _in_sidecar(edits, suggestion, FILES, NOT_FILES)
            continue
        link = suggestion.link
        additions = by_file.setdefault(link.source, [])
        additions.append(("linked", link.requirement, link.written))
        if link.mode:
            additions.append((link.mode, "", link.written))
    for path, additions in by_file.items():
        _add(edits, path, *additions)


def with_one_mode_for_each_target(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """A links file has one mode for a target: the one that it has, or else the strictest asked."""
    asked = sorted((each.link for each in suggestions), key=lambda link: -link.leniency)
    known = [link for project in {each.project for each in suggestions} for link in project.links]
    deciding = {(link.source, link.target): link for link in (*asked, *known)}
    links = (deciding[each.link.source, each.link.target] for each in suggestions)
    return [
        replace(suggestion, advisory=link.advisory, lenient=link.lenient)
        for suggestion, link in zip(suggestions, links, strict=True)
    ]


def links_to_same_target(suggestion: Suggestion) -> list[Link]:
    """The spec's links to the same target, which all have one mode."""
    key = (suggestion.link.source, suggestion.link.target)
    return [link for link in suggestion.project.links if (link.source, link.target) == key]


def set_mode(edits: FileEdits, link: Link, mode: Mode | None) -> None:
    change = partial(link_edits.set_mode, path=link.source, target=link.written, mode=mode)
    edits.edit(link.source, change)


def reject(edits: FileEdits, suggestion: Suggestion) -> None:
    if suggestion.adr:
        _in_sidecar(edits, suggestion, NOT_FILES, FILES)
    else:
        _add(
            edits, suggestion.link.source, ("rejected", suggestion.requirement, suggestion.written)
        )


def unlink(edits: FileEdits, link: Link) -> None:
    if link.is_marker:
        raise OpenloreError(
            f"that link is written in the spec. Remove it at {link.source}:{link.line}"
        )
    edits.edit(link.source, partial(link_edits.remove, link=link))


def remove(edits: FileEdits, suggestion: Suggestion) -> bool:
    """Remove a link, and return whether it existed. Either way, it is not suggested again."""
    project = suggestion.project
    links = [link for link in project.links if link.key == suggestion.link.key]
    for link in links:
        unlink(edits, link)
    reject(edits, suggestion)
    return bool(links) or _is_linked_to_adr(suggestion)


def retarget_adr_link(edits: FileEdits, project: Project, link: Link, new_target: str) -> bool:
    """Point an ADR's link elsewhere. One that the ADR itself lists is overridden, not edited."""
    path = project.sidecar_path(link.source)

    def change(text: str) -> str:
        edited = sidecar_text.without_target(text, path, FILES, link.written)
        if edited == text:
            edited = sidecar_text.with_target(text, path, NOT_FILES, link.written)
        edited = sidecar_text.without_target(edited, path, NOT_FILES, new_target)
        return sidecar_text.with_target(edited, path, FILES, new_target)

    return edits.edit(path, partial(yaml_edits.in_own_endings, change=change))


def require_target(suggestion: Suggestion) -> None:
    """Raise an error if the target does not exist. A glob may match no file yet."""
    if not (globs.is_glob(suggestion.path) or target_exists(suggestion.project, suggestion.link)):
        raise OpenloreError(
            f"{suggestion.link.target} does not exist. Write a constant as path::NAME. "
            "To find a function, run: openlore orient WORDS"
        )


def existing(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """The suggestions whose target the gate can find. It misses a few of the graph's symbols."""
    return [each for each in suggestions if target_exists(each.project, each.link)]


def _add(edits: FileEdits, path: str, *additions: link_edits.Addition) -> None:
    edits.edit(path, partial(link_edits.add, path=path, additions=additions))


def _is_linked_to_adr(suggestion: Suggestion) -> bool:
    adrs = suggestion.project.adrs
    return any(suggestion.written in adr.files for adr in adrs if adr.path == suggestion.adr)


def _in_sidecar(edits: FileEdits, suggestion: Suggestion, key: str, opposite: str) -> None:
    """List the target under `key` in an ADR's sidecar, and take it out of `opposite`."""
    require_readable(suggestion.project)
    path = suggestion.project.sidecar_path(suggestion.adr)

    def change(text: str) -> str:
        text = sidecar_text.without_target(text, path, opposite, suggestion.written)
        return sidecar_text.with_target(text, path, key, suggestion.written)

    edits.edit(path, partial(yaml_edits.in_own_endings, change=change))
