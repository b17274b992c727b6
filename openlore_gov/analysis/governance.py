"""What governs some code, and which code each requirement is linked to."""

import contextlib
import difflib
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from openlore_gov.analysis import why
from openlore_gov.analysis.why import Reasons, Requirement, reasons_for
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files, cached_by_git_state
from openlore_gov.code import roles
from openlore_gov.code.symbol_names import without_overload_number
from openlore_gov.decisions.records import Decision
from openlore_gov.drift.anchors import target_exists
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph.records import Node
from openlore_gov.specs import records, requirement_index, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr, Link


class Mapping(Struct, frozen=True):
    """A requirement with its links. An empty `requirement` stands for the spec as a whole."""

    project: Project
    spec: str
    requirement: str
    links: list[Link]
    broken: list[Link]
    functions: list[Node]


class Governance(Struct, frozen=True):
    requirements: list[Requirement]
    adrs: list[Adr]
    decisions: list[Decision]


def explain(analysis: WorkTreeAnalysis, target: str) -> Reasons:
    """What governs a folder, a file or `path::symbol`. A bare name is looked up in the graph."""
    path, symbol = targets.split(target)
    is_bare_name = "/" not in target and not analysis.snapshot.entry(analysis.locate(path))
    if is_bare_name and analysis.call_graph.matching(target):
        path, symbol = targets.split(analysis.symbol(target)[0].id)
    return why.explain(analysis.decision_store, analysis.locate(path), symbol)


@cached_by_git_state
def reasons(analysis: WorkTreeAnalysis, path: str, symbol: str = "") -> Reasons:
    """What governs a file or a symbol. A symbol that no link could name gets its file's reasons."""
    store = analysis.decision_store
    if not symbol:
        return reasons_for(store, path, "", strict=False)
    of_file = reasons(analysis, path)
    if of_file.requirements or of_file.adrs or of_file.decisions:
        with contextlib.suppress(OpenloreError):
            name = without_overload_number(symbol)
            return reasons_for(store, path, name, strict=False, of_file=of_file)
    return of_file


def governing(analysis: WorkTreeAnalysis, nodes: Iterable[Node]) -> Governance:
    """Everything that governs any of these nodes, each once."""
    requirements: dict[tuple[str, str], Requirement] = {}
    adrs: dict[str, Adr] = {}
    decisions: dict[str, Decision] = {}
    for node in nodes:
        of_node = reasons(analysis, node.file, node.symbol)
        requirements |= {(each.project, each.link.owner): each for each in of_node.requirements}
        adrs |= {adr.path: adr for adr in of_node.adrs}
        decisions |= {decision.id: decision for decision in of_node.decisions}
    return Governance(list(requirements.values()), list(adrs.values()), list(decisions.values()))


def faults(analysis: WorkTreeAnalysis) -> list[str]:
    """A warning for each spec or links file that cannot be read."""
    return [
        f"Links may be missing: {fault}"
        for project in analysis.projects
        for fault in project.faults
    ]


@cached_by_files
def mappings(analysis: WorkTreeAnalysis) -> list[Mapping]:
    """Every requirement, and every spec that has links of its own."""
    found = []
    for project in analysis.projects:
        by_owner: dict[tuple[str, str], list[Link]] = {}
        for link in project.links:
            by_owner.setdefault((link.spec, link.requirement), []).append(link)
        for spec in project.spec_paths:
            names = project.requirement_names(spec)
            if (spec, "") in by_owner:
                names = ["", *names]
            for name in names:
                links = by_owner.get((spec, name), [])
                found.append(_mapping(analysis, project, spec, name, links))
    return found


def _mapping(
    analysis: WorkTreeAnalysis, project: Project, spec: str, requirement: str, links: list[Link]
) -> Mapping:
    broken = []
    functions: list[Node] = []
    for link in links:
        nodes = linked(analysis, link)
        if not nodes and not target_exists(project, link):
            broken.append(link)
        functions += (node for node in nodes if node.is_function)
    return Mapping(project, spec, requirement, links, broken, list(dict.fromkeys(functions)))


def linked(analysis: WorkTreeAnalysis, link: Link) -> list[Node]:
    """The nodes that a link covers. As in the gate, tests count only if the link aims at them."""
    call_graph = analysis.call_graph
    pattern = analysis.projects[0].symlinks.resolve(link.path)
    is_exact = pattern in call_graph.by_file
    paths = [pattern] if is_exact else _files_matching(analysis, pattern)
    nodes: list[Node] = []
    for path in paths:
        if named := call_graph.inside(path, link.symbol):
            nodes += named
        else:  # The link may give only the end of a symbol's name.
            for match in call_graph.matching(link.symbol, path):
                nodes += call_graph.inside(path, match.symbol)
    relative = analysis.inside_project(pattern)
    wants_tests = is_exact or roles.is_test(relative) or roles.is_test(f"{relative}/")
    return [node for node in nodes if wants_tests or node.role != "test"]


@cached_by_files
def _files_matching(analysis: WorkTreeAnalysis, pattern: str) -> list[str]:
    folder = globs.fixed_folder(pattern)
    paths = analysis.call_graph.by_file
    return [path for path in paths if path.startswith(folder) and globs.matches(pattern, path)]


def require_spec(
    analysis: WorkTreeAnalysis, given: str, *, or_proposed: bool = False
) -> tuple[Project, str]:
    """Find a spec by its id, in any letter case. `PROJECT:ID` tells namesakes apart.

    With `or_proposed`, a spec that is so far only in an open change counts too.
    """
    specs = [(project, spec) for project in analysis.projects for spec in project.spec_paths]
    if or_proposed:
        specs = list(dict.fromkeys([*specs, *_specs_with_deltas(analysis)]))
    namesakes = Counter(spec for _, spec in specs)
    labels = {}
    for project, spec in specs:
        is_shared = project.root != analysis.root and namesakes[spec] > 1
        labels[project, spec] = f"{project.root}:{spec}" if is_shared else spec
    wanted = given.strip().casefold()
    matches = [key for key, label in labels.items() if label.casefold() == wanted]
    if not matches:
        matches = [
            (project, spec)
            for project, spec in specs
            if wanted in (spec.casefold(), f"{project.root}:{spec}".casefold())
        ]
    if not matches:
        known = ", ".join(labels.values()) or "none"
        raise OpenloreError(f"there is no spec {given!r}. The specs: {known}")
    if len(matches) > 1:
        candidates = ", ".join(labels[match] for match in matches)
        raise OpenloreError(f"{given!r} could be any of: {candidates}")
    return matches[0]


def require_requirement(project: Project, spec: str, typed: str) -> tuple[str, records.Requirement]:
    """A requirement and its file, by its name, an id, a former name, or its title in a search."""
    names = project.requirement_names(spec)
    for _, _, delta in project.deltas(spec):
        names += delta.written
    path = project.spec_paths.get(spec)
    blob = project.snapshot.blob(path) if path else None
    parts = project.outline(blob).parts if blob else []
    by_title = {part.title: part.requirement for part in parts if part.requirement}
    typed = typed.strip()
    for name in (
        targets.as_spelled(project.named(spec, typed), names),
        by_title.get(targets.as_spelled(typed, by_title), ""),
    ):
        if found := project.requirement(spec, name):
            return found
    names = list(dict.fromkeys(names))
    close = [name for name in names if typed.casefold() in name.casefold()]
    close = close or difflib.get_close_matches(typed, names, n=3)
    advice = f"Did you mean {' or '.join(map(repr, close[:10]))}?" if close else "See the spec."
    raise OpenloreError(f"{spec} has no requirement {typed!r}. {advice}")


def _specs_with_deltas(analysis: WorkTreeAnalysis) -> Iterator[tuple[Project, str]]:
    for project in analysis.projects:
        if index := requirement_index.load(project):
            yield from ((project, source.spec) for source in index.sources if source.is_delta)


def spec_label(analysis: WorkTreeAnalysis, root: str, spec: str) -> str:
    """A spec's id, or `PROJECT:ID` if it is in an inner project and another has the same id."""
    others = (project for project in analysis.projects if project.root != root)
    is_shared = root != analysis.root and any(spec in other.spec_paths for other in others)
    return f"{root}:{spec}" if is_shared else spec
