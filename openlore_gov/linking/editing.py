"""Adding, removing and rejecting links. Every other byte of a file stays."""

import re
from collections.abc import Iterable
from functools import partial

from msgspec import Struct
from ruamel.yaml.nodes import MappingNode, SequenceNode

from openlore_gov import documents, globs
from openlore_gov.drafts import Drafts
from openlore_gov.drift.anchors import target_exists
from openlore_gov.errors import OpenloreError
from openlore_gov.graph.network import Network
from openlore_gov.graph.records import Node
from openlore_gov.specs import link_edits, targets, yaml_edits
from openlore_gov.specs.lines import Lines
from openlore_gov.specs.links import WHOLE_SPEC, LinksFile
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

CONFIDENT = 0.5
_NOT_FILES = "not-files"  # In an ADR's front matter.
_FRONT_MATTER = re.compile(
    r"(\ufeff?\s*---[ \t]*\r?\n)(.*?\n)??(?=(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z))", re.DOTALL
)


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
    return re.sub(r"#\d+|`\d+", "", symbol)


def add(drafts: Drafts, each: Suggestion) -> None:
    source = each.link.source
    if each.adr:
        drafts.edit(source, partial(_add_to_front_matter, each, "files"))
        return
    drafts.edit(
        source, lambda text: link_edits.unreject(text, source, each.requirement, each.written)
    )
    drafts.edit(source, lambda text: link_edits.add(text, source, each.requirement, each.written))
    # `advisory` holds for a target under every requirement, and somebody may rely on it to block.
    blocks = (x for x in each.project.links if (x.source, x.target) == (source, each.link.target))
    if each.advisory and all(x.advisory for x in blocks):
        make_advisory(drafts, each.link)


def make_advisory(drafts: Drafts, link: Link) -> None:
    drafts.edit(
        link.source,
        lambda text: link_edits.add(text, link.source, "", link.written, section="advisory"),
    )


def reject(drafts: Drafts, each: Suggestion) -> None:
    source = each.link.source
    if each.adr:
        drafts.edit(source, partial(_add_to_front_matter, each, _NOT_FILES))
    else:
        keys = ["rejected", each.requirement or WHOLE_SPEC]
        drafts.edit(
            source,
            lambda text: yaml_edits.add_item(text, source, keys, each.written, each.written.__eq__),
        )


def remove(drafts: Drafts, each: Suggestion) -> bool:
    """Whether there was such a link. Either way, it is not suggested again."""
    found = [link for link in each.project.links if link.key == each.link.key]
    for link in found:
        if link.is_marker:
            raise OpenloreError(
                f"that link is written in the spec. Remove it at {link.source}:{link.line}"
            )
        drafts.edit(link.source, partial(link_edits.remove, link=link))
    reject(drafts, each)
    return bool(found)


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


def rejected_by_adr(text: str, path: str) -> list[str]:
    matter = _FRONT_MATTER.match(text)
    node = documents.compose_yaml(matter[2] or "", path) if matter else None
    lists = (
        (v for k, v in node.value if k.value == _NOT_FILES) if isinstance(node, MappingNode) else ()
    )
    return [
        str(x.value)
        for each in lists
        for x in (each.value if isinstance(each, SequenceNode) else [each])
    ]


def require_target(each: Suggestion) -> None:
    """A glob may run ahead of its files, but a typo must not."""
    if not (globs.is_glob(each.path) or target_exists(each.project, each.link)):
        raise OpenloreError(
            f"{each.link.target} does not exist. To find a name, run: openlore orient WORDS"
        )


def existing(found: Iterable[Suggestion]) -> list[Suggestion]:
    """The graph knows a few symbols that links cannot name."""
    return [each for each in found if target_exists(each.project, each.link)]


def _add_to_front_matter(each: Suggestion, key: str, text: str) -> str:
    if not _FRONT_MATTER.match(text):
        lines = Lines(text)
        lines.replace(0, 0, "---\n---\n")
        text = str(lines)
    matter = _FRONT_MATTER.match(text)
    assert matter
    inside = yaml_edits.add_item(
        matter[2] or "", each.adr, [key], each.written, each.written.__eq__
    )
    inside = inside if matter[2] else inside.replace("\n", "\r\n" if "\r" in matter[1] else "\n")
    return matter[1] + inside + text[matter.end() :]
