"""Adding, removing and rejecting links. Every other byte of a file stays."""

from collections.abc import Iterable
from functools import partial

from msgspec import Struct

from openlore_gov.code.symbol_names import without_overload_number
from openlore_gov.drift.anchors import target_exists
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.graph.call_graph import CallGraph
from openlore_gov.graph.records import Node
from openlore_gov.specs import front_matter, link_edits, targets, yaml_edits
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

CONFIDENT = 0.5
NOT_FILES = "not-files"  # In an ADR's front matter.


class Suggestion(Struct, frozen=True, kw_only=True):
    """For a spec, one of its requirements, or an ADR."""

    project: Project
    spec: str = ""
    requirement: str = ""
    adr: str = ""  # Its path.
    path: str
    symbol: str
    score: float = 1
    evidence: tuple[str, ...] = ()
    advisory: bool = False

    @property
    def is_confident(self) -> bool:
        return self.score >= CONFIDENT

    @property
    def written(self) -> str:
        """The target as a links file has it."""
        return targets.relative(self.project.root, self.path) + f"::{self.symbol}" * bool(
            self.symbol
        )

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
        )

    @property
    def owner(self) -> str:
        return self.adr or self.link.owner


def linkable(call_graph: CallGraph, node: Node) -> str:
    """The gate knows a nested function as part of the outermost, and overloads as one."""
    symbol = node.symbol
    if "." in symbol:
        around = (x.symbol for x in call_graph.by_file[node.file] if x.is_function)
        symbol = next((x for x in around if symbol.startswith(f"{x}.")), symbol)
    return without_overload_number(symbol)


def add(drafts: FileEdits, *suggestions: Suggestion) -> None:
    """Give them all at once: a file is parsed for each call."""
    projects = {each.project for each in suggestions if each.advisory}
    blocking = {(x.source, x.target) for each in projects for x in each.links if not x.advisory}
    by_file: dict[str, list[link_edits.Addition]] = {}
    for each in suggestions:
        if each.adr:
            _in_front_matter(drafts, each, "files", NOT_FILES)
            continue
        link = each.link
        additions = by_file.setdefault(link.source, [])
        additions.append(("linked", link.requirement, link.written))
        if each.advisory and (link.source, link.target) not in blocking:
            additions.append(("advisory", "", link.written))
    for path, additions in by_file.items():
        _add(drafts, path, *additions)


def sharing(each: Suggestion) -> list[Link]:
    """`advisory` holds for a target under all of a spec's requirements: these are its links."""
    link = each.link
    return [x for x in each.project.links if (x.source, x.target) == (link.source, link.target)]


def make_advisory(drafts: FileEdits, link: Link) -> None:
    _add(drafts, link.source, ("advisory", "", link.written))


def make_blocking(drafts: FileEdits, link: Link) -> None:
    drafts.edit(link.source, partial(link_edits.promote, path=link.source, target=link.written))


def reject(drafts: FileEdits, each: Suggestion) -> None:
    if each.adr:
        _in_front_matter(drafts, each, NOT_FILES, "files")
    else:
        _add(drafts, each.link.source, ("rejected", each.requirement, each.written))


def unlink(drafts: FileEdits, link: Link) -> None:
    if link.is_marker:
        raise OpenloreError(
            f"that link is written in the spec. Remove it at {link.source}:{link.line}"
        )
    drafts.edit(link.source, partial(link_edits.remove, link=link))


def remove(drafts: FileEdits, each: Suggestion) -> bool:
    """Whether there was such a link. Either way, it is not suggested again."""
    found = [link for link in each.project.links if link.key == each.link.key]
    for link in found:
        unlink(drafts, link)
    reject(drafts, each)
    return bool(found) or any(
        each.written in x.files for x in each.project.adrs if x.path == each.adr
    )


def require_target(each: Suggestion) -> None:
    """A glob may run ahead of its files, but a typo must not."""
    if not (globs.is_glob(each.path) or target_exists(each.project, each.link)):
        raise OpenloreError(
            f"{each.link.target} does not exist. Write a constant as path::NAME. "
            "To find a function, run: openlore orient WORDS"
        )


def existing(found: Iterable[Suggestion]) -> list[Suggestion]:
    """The graph knows a few symbols that links cannot name."""
    return [each for each in found if target_exists(each.project, each.link)]


def _add(drafts: FileEdits, path: str, *additions: link_edits.Addition) -> None:
    drafts.edit(path, partial(link_edits.add, path=path, additions=additions))


def _in_front_matter(drafts: FileEdits, each: Suggestion, key: str, opposite: str) -> None:
    def change(text: str) -> str:
        text = front_matter.without(text, each.adr, opposite, each.written)
        return front_matter.with_item(text, each.adr, key, each.written)

    drafts.edit(each.adr, partial(yaml_edits.in_own_endings, change=change))
