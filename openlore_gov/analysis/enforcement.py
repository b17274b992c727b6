"""What the gate can do about each requirement and each piece of code: block, advise or nothing."""

import enum
import functools
from collections.abc import Iterable, Iterator
from typing import Literal

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code.fingerprints.symbols import MODULE
from openlore_gov.code.source import SourceFile
from openlore_gov.code.symbol_names import without_overload_number
from openlore_gov.drift.anchors import anchors, target_exists
from openlore_gov.drift.dependencies import Dependencies
from openlore_gov.drift.findings import SEVERITIES
from openlore_gov.drift.ownership import Ownership, competing
from openlore_gov.graph.records import Node
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

# What lets a requirement block a commit, or why nothing does.
Guard = Literal["own link", "spec's link", "only ranked", "history"]


class Level(enum.IntEnum):
    UNLINKED = 0
    ADVISES = 1
    CAN_BLOCK = 2


def of_links(project: Project, links: list[Link]) -> Level:
    """The strongest of a requirement's links. One whose target is missing guards nothing."""
    working = (link for link in links if target_exists(project, link))
    return max((_of_link(project, link) for link in working), default=Level.UNLINKED)


def of_requirements(project: Project) -> dict[tuple[str, str], Guard]:
    """By spec and requirement."""
    links: dict[tuple[str, str], list[Link]] = {}
    for link in project.links:
        links.setdefault((link.spec, link.requirement), []).append(link)

    def can_block(spec: str, requirement: str) -> bool:
        return of_links(project, links.get((spec, requirement), [])) == Level.CAN_BLOCK

    guards: dict[tuple[str, str], Guard] = {}
    for spec in project.spec_paths:
        spec_can_block = can_block(spec, "")
        for name in project.requirement_names(spec):
            if project.is_history(spec):
                guards[spec, name] = "history"
            elif can_block(spec, name):
                guards[spec, name] = "own link"
            elif spec_can_block:
                guards[spec, name] = "spec's link"
            else:
                guards[spec, name] = "only ranked"
    return guards


def of_nodes(analysis: WorkTreeAnalysis, nodes: list[Node]) -> dict[int, Level]:
    """What the gate can do about an edit of each node, by the node's key."""
    levels = dict.fromkeys((node.key for node in nodes), Level.UNLINKED)
    for project in analysis.projects:
        for node, level in _claims(project, nodes):
            levels[node.key] = max(levels[node.key], level)
    return levels


def _claims(project: Project, nodes: Iterable[Node]) -> Iterator[tuple[Node, Level]]:
    """A level for each link that owns a node, or whose code depends on it."""
    dependencies = Dependencies(project, list(filter(project.has_owner, project.real_links)))

    @functools.cache
    def read(path: str) -> tuple[SourceFile, list[Ownership]] | None:
        links = list(filter(project.has_owner, project.links_to(path)))
        blob = project.snapshot.blob(path)
        if not (blob and (links or dependencies.may_hold_one(path))):
            return None
        file = SourceFile(blob, project.cache)
        return file, [Ownership(group, path, file) for group in competing(links)]

    for node in nodes:
        if not (found := read(node.file)):
            continue
        file, ownerships = found
        for name in _names_in_gate(file, node):
            for ownership in ownerships:
                yield from ((node, _of_link(project, link)) for link, _ in ownership.owners(name))
            if name in file.symbols:
                for link, only_informs in dependencies.links_that_need((node.file, name)):
                    yield node, Level.ADVISES if only_informs else _of_link(project, link)


def _names_in_gate(file: SourceFile, node: Node) -> list[str]:
    """The gate has no symbol for an overload or a nested function, but one that holds it."""
    name = without_overload_number(node.symbol) or MODULE
    if name in file.symbols:
        return [name]
    return anchors(file, name) or sorted(file.symbols_at(node.line), key=len)[-1:] or [name]


def _of_link(project: Project, link: Link) -> Level:
    gate = project.config.gate
    # Without a policy, a gap is a warning, or an error where a signature changes.
    severity = gate.policy.get("gap", "warning" if link.lenient else "error")
    if link.advisory or project.is_history(link.spec) or severity == "off":
        return Level.ADVISES
    reaches = SEVERITIES.index(severity) <= SEVERITIES.index(gate.fail_on)
    return Level.CAN_BLOCK if reaches else Level.ADVISES
