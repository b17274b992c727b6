"""Requirements and code, each seen from the other."""

import contextlib
from collections.abc import Iterable

from msgspec import Struct

from openlore_gov.analysis.why import Reasons, Requirement, reasons_for
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files, cached_by_git_state
from openlore_gov.code import roles
from openlore_gov.code.symbol_names import without_overload_number
from openlore_gov.decisions.records import Decision
from openlore_gov.drift.anchors import target_exists
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph.records import Node
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr, Link


class Mapping(Struct, frozen=True):
    """A requirement, or with no name a spec as a whole."""

    project: Project
    spec: str
    requirement: str
    links: list[Link]
    broken: list[Link]
    functions: list[Node]


@cached_by_git_state
def reasons(analysis: WorkTreeAnalysis, path: str, symbol: str = "") -> Reasons:
    """As `why` gives them. For a symbol that links cannot name, those of its file."""
    if not symbol:
        return reasons_for(analysis.decision_store, path, "", strict=False)
    whole = reasons(analysis, path)
    if whole.requirements or whole.adrs or whole.decisions:
        with contextlib.suppress(OpenloreError):
            return reasons_for(
                analysis.decision_store,
                path,
                without_overload_number(symbol),
                strict=False,
                whole=whole,
            )
    return whole


def over(
    analysis: WorkTreeAnalysis, nodes: Iterable[Node]
) -> tuple[list[Requirement], list[Adr], list[Decision]]:
    """All that governs any of these, each once."""
    found = [reasons(analysis, node.file, node.symbol) for node in nodes]
    requirements = {(x.project, x.link.owner): x for each in found for x in each.requirements}
    adrs = {x.path: x for each in found for x in each.adrs}
    decisions = {x.id: x for each in found for x in each.decisions}
    return [*requirements.values()], [*adrs.values()], [*decisions.values()]


def faults(analysis: WorkTreeAnalysis) -> list[str]:
    return [f"Links may be missing: {fault}" for each in analysis.projects for fault in each.faults]


@cached_by_files
def mappings(analysis: WorkTreeAnalysis) -> list[Mapping]:
    """Every requirement, and every spec that has links of its own."""
    found = []
    for project in analysis.projects:
        by_owner: dict[tuple[str, str], list[Link]] = {}
        for link in project.links:
            by_owner.setdefault((link.spec, link.requirement), []).append(link)
        for spec in project.spec_paths:
            for name in [""] * ((spec, "") in by_owner) + project.requirement_names(spec):
                links = by_owner.get((spec, name), [])
                nodes = {link: linked(analysis, link) for link in links}
                broken = [x for x in links if not (nodes[x] or target_exists(project, x))]
                functions = {x: None for each in nodes.values() for x in each if x.is_function}
                found.append(Mapping(project, spec, name, links, broken, [*functions]))
    return found


def linked(analysis: WorkTreeAnalysis, link: Link) -> list[Node]:
    """As for the gate, tests count only where a link names them or aims at them."""
    call_graph = analysis.call_graph
    pattern = analysis.projects[0].symlinks.resolve(link.path)
    is_exact = pattern in call_graph.by_file
    paths = [pattern] if is_exact else _matching(analysis, pattern)
    found = []
    for path in paths:
        named = call_graph.inside(path, link.symbol)
        ends = () if named else call_graph.matching(link.symbol, path)
        found += named or [x for end in ends for x in call_graph.inside(path, end.symbol)]
    inner = analysis.inside_project(pattern)
    wants_tests = is_exact or roles.is_test(inner) or roles.is_test(f"{inner}/")
    return [node for node in found if wants_tests or node.role != "test"]


@cached_by_files
def _matching(analysis: WorkTreeAnalysis, pattern: str) -> list[str]:
    folder = globs.fixed_folder(pattern)
    return [
        x for x in analysis.call_graph.by_file if x.startswith(folder) and globs.matches(pattern, x)
    ]


def require_spec(analysis: WorkTreeAnalysis, given: str) -> tuple[Project, str]:
    """A spec by its id in any letter case. In a monorepo, `PROJECT:ID` tells namesakes apart."""
    every = [(project, spec) for project in analysis.projects for spec in project.spec_paths]
    wanted = given.strip().casefold()
    found = [x for x in every if wanted == spec_label(analysis, x[0].root, x[1]).casefold()]
    found = found or [each for each in every if wanted == each[1].casefold()]
    if len(found) != 1:
        labels = (
            ", ".join(spec_label(analysis, x.root, spec) for x, spec in found or every) or "none"
        )
        lead = f"{given!r} could be any of" if found else f"there is no spec {given!r}. The specs"
        raise OpenloreError(f"{lead}: {labels}")
    return found[0]


def spec_label(analysis: WorkTreeAnalysis, root: str, spec: str) -> str:
    others = (each for each in analysis.projects if each.root != root)
    is_shared = root != analysis.root and any(spec in each.spec_paths for each in others)
    return f"{root}:{spec}" if is_shared else spec
