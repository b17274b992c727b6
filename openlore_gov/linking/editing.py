"""Adding, removing and rejecting links. Every other byte of a file stays."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec import Struct

from openlore_gov import documents, globs
from openlore_gov.drafts import Drafts
from openlore_gov.drift.anchors import target_exists
from openlore_gov.errors import OpenloreError
from openlore_gov.graph.network import Network, plain
from openlore_gov.graph.records import Node
from openlore_gov.specs import front_matter, link_edits, targets, yaml_edits
from openlore_gov.specs.links import WHOLE_SPEC, LinksFile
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


def linkable(network: Network, node: Node) -> str:
    """The gate knows a nested function as part of the outermost, and overloads as one."""
    symbol = node.symbol
    if "." in symbol:
        around = (x.symbol for x in network.by_file[node.file] if x.is_function)
        symbol = next((x for x in around if symbol.startswith(f"{x}.")), symbol)
    return plain(symbol)


def add(drafts: Drafts, each: Suggestion) -> None:
    link = each.link
    if each.adr:
        _edit(drafts, link, partial(_in_front_matter, each, "files", NOT_FILES))
        return
    entry = {"path": link.source, "requirement": link.requirement, "target": link.written}
    _edit(drafts, link, partial(link_edits.unreject, **entry))
    _edit(drafts, link, partial(link_edits.add, **entry))
    if each.advisory and all(x.advisory for x in sharing(each)):
        make_advisory(drafts, link)


def sharing(each: Suggestion) -> list[Link]:
    """`advisory` holds for a target under all of a spec's requirements: these are its links."""
    link = each.link
    return [x for x in each.project.links if (x.source, x.target) == (link.source, link.target)]


def make_advisory(drafts: Drafts, link: Link) -> None:
    change = partial(link_edits.add, path=link.source, requirement="", section="advisory")
    _edit(drafts, link, partial(change, target=link.written))


def make_blocking(drafts: Drafts, link: Link) -> None:
    _edit(drafts, link, partial(link_edits.promote, path=link.source, target=link.written))


def reject(drafts: Drafts, each: Suggestion) -> None:
    link, keys = each.link, ["rejected", each.requirement or WHOLE_SPEC]
    change = partial(yaml_edits.add_item, keys=keys, item=link.written, is_same=link.written.__eq__)
    in_adr = partial(_in_front_matter, each, NOT_FILES, "files")
    _edit(drafts, link, in_adr if each.adr else partial(change, path=link.source))


def unlink(drafts: Drafts, link: Link) -> None:
    if link.is_marker:
        raise OpenloreError(
            f"that link is written in the spec. Remove it at {link.source}:{link.line}"
        )
    _edit(drafts, link, partial(link_edits.remove, link=link))


def remove(drafts: Drafts, each: Suggestion) -> bool:
    """Whether there was such a link. Either way, it is not suggested again."""
    found = [link for link in each.project.links if link.key == each.link.key]
    for link in found:
        unlink(drafts, link)
    reject(drafts, each)
    return bool(found) or any(
        each.written in x.files for x in each.project.adrs if x.path == each.adr
    )


def rejected(project: Project, spec: str) -> set[tuple[str, str, str]]:
    """Each as a requirement, a path and a symbol."""
    blob = project.snapshot.blob(project.links_path(spec))
    if blob is None:
        return set()
    names = project.requirement_names(spec)
    return {
        (spelled, targets.place(project.root, path), symbol)
        for name, node in LinksFile(documents.read_text(blob), blob.path).rejected
        for spelled in [
            next((x for x in names if targets.same_name(x, project.renamed(spec, name))), name)
        ]
        for path, symbol in [targets.split(node.value)]
    }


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


def _edit(drafts: Drafts, link: Link, change: Callable[[str], str]) -> None:
    def changed(text: str) -> str:
        ending = "\r" if "\r" in text and "\n" not in text else "\n"
        before = text.replace(ending, "\n")
        after = change(before)
        if not link.is_marker:
            name = link.former or link.requirement
            link_edits.demand_only(before, after, link.source, name, link.written)
        return after.replace("\n", ending)

    drafts.edit(link.source, changed)


def _in_front_matter(each: Suggestion, key: str, opposite: str, text: str) -> str:
    text = front_matter.without(text, each.adr, opposite, each.written)
    return front_matter.with_item(text, each.adr, key, each.written)
