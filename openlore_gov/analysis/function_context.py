"""Where a function stands: how it is reached, which tests reach it, and its part of the code."""

from collections.abc import Iterable

from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files, cached_by_git_state
from openlore_gov.code import excerpts
from openlore_gov.foundation.git.churn import Churn
from openlore_gov.graph import reach, risk, structure
from openlore_gov.graph.call_graph import Trail, walk
from openlore_gov.graph.clusters import Cluster, clusters
from openlore_gov.graph.dead import Dead, Liveness
from openlore_gov.graph.gather import MAX_BYTES
from openlore_gov.graph.records import Node
from openlore_gov.graph.structure import EntryPoint, Violation

TEST_DEPTH = 12
_STEPS_SHOWN = 5
_PROSE = (b".md", b".mdx", b".rst", b".txt", b".adoc", b".po", b".lock", b".svg")


@cached_by_files
def entry_points(analysis: WorkTreeAnalysis) -> dict[int, EntryPoint]:
    found: dict[int, EntryPoint] = {}
    for each in structure.entry_points(analysis.index):
        found.setdefault(each.node.key, each)
    return found


def path_from_entry_point(analysis: WorkTreeAnalysis, node: Node) -> tuple[str, list[Node]] | None:
    """A kind of start and the shortest path from it: an entry point, top-level code, or the API."""
    for trail in _from_starts(analysis):
        if node.key in trail:
            keys = trail.back_from(node.key)[::-1]
            start = entry_points(analysis).get(keys[0])
            kind = (start.detail or start.kind) if start else "top level"
            return kind, [analysis.call_graph.nodes[key] for key in keys]
    return None


def describe_path_from_entry_point(analysis: WorkTreeAnalysis, node: Node) -> str:
    """Of a long way, the two ends."""
    if not (way := path_from_entry_point(analysis, node)):
        return ""
    steps = [each.symbol or each.file for each in way[1]]
    if len(steps) > _STEPS_SHOWN + 1:
        steps[2 : 2 - _STEPS_SHOWN] = [f"({len(steps) - _STEPS_SHOWN} more)"]
    return " → ".join([way[0]] * (way[0] != steps[0]) + steps)


@cached_by_files
def _from_starts(analysis: WorkTreeAnalysis) -> list[Trail]:
    starts, call_graph = entry_points(analysis), analysis.call_graph
    declared, api = ([k for k, x in starts.items() if (x.kind == "api") == y] for y in (0, 1))
    modules = [k for k, x in call_graph.nodes.items() if not x.symbol and x.role == "product"]
    return [walk(keys, call_graph.functions_called) for keys in (declared, modules, api)]


def paths_from_tests(
    analysis: WorkTreeAnalysis, nodes: Iterable[Node], depth: int = TEST_DEPTH
) -> list[list[Node]]:
    """For each test that reaches one of these, its path there. The nearest come first."""
    known = analysis.call_graph.nodes
    trail = walk((node.key for node in nodes), analysis.call_graph.callers, depth)
    return [[known[x] for x in trail.back_from(key)] for key in trail if key in _tests(analysis)]


def nearest_tests(analysis: WorkTreeAnalysis, node: Node) -> list[Node]:
    """Those that use it themselves, or else the one that is nearest."""
    call_graph, trail = analysis.call_graph, _from_tests(analysis)
    if direct := [key for key in call_graph.callers(node.key) if key in _tests(analysis)]:
        return [call_graph.nodes[key] for key in direct]
    return [call_graph.nodes[trail.back_from(node.key)[-1]]] if node.key in trail else []


@cached_by_files
def _tests(analysis: WorkTreeAnalysis) -> dict[int, None]:
    nodes = analysis.call_graph.nodes.values()
    return dict.fromkeys(x.key for x in nodes if x.role == "test" and reach.is_test(x))


@cached_by_files
def _from_tests(analysis: WorkTreeAnalysis) -> Trail:
    return walk(_tests(analysis), analysis.call_graph.callees, TEST_DEPTH)


@cached_by_files
def risk_of(analysis: WorkTreeAnalysis, node: Node) -> int:
    return risk.assess(analysis.call_graph, node).score


@cached_by_files
def summary(analysis: WorkTreeAnalysis, node: Node) -> str:
    return (
        excerpts.summary(analysis.lines(node.file), node.line, node.end_line) if node.symbol else ""
    )


def body(analysis: WorkTreeAnalysis, node: Node) -> tuple[int, list[str]]:
    """Its first line and its text, with the comments and decorators above it."""
    lines = analysis.lines(node.file)
    first = excerpts.first_line(lines, node.line)
    return first, lines[first - 1 : node.end_line]


@cached_by_files
def areas(analysis: WorkTreeAnalysis) -> list[Cluster]:
    return [each for each in clusters(analysis.index) if any(map(analysis.holds, each.files))]


@cached_by_files
def area_by_file(analysis: WorkTreeAnalysis) -> dict[str, Cluster]:
    return {path: each for each in areas(analysis) for path in each.files}


@cached_by_files
def violations(analysis: WorkTreeAnalysis) -> list[Violation]:
    return [
        x for x in structure.violations(analysis.index, analysis.projects) if analysis.holds(x.file)
    ]


@cached_by_files
def liveness(analysis: WorkTreeAnalysis) -> Liveness:
    objects, blobs = analysis.workspace.objects, analysis.index.state.blobs
    wanted = (oid for path, oid in blobs.items() if not path.lower().endswith(_PROSE))
    contents = (objects.read_within(oid, MAX_BYTES) or b"" for oid in wanted)
    texts = (each.decode(errors="replace") for each in contents if b"\0" not in each[:8000])
    return Liveness(analysis.call_graph, entry_points(analysis), analysis.lines, texts)


@cached_by_files
def dead(analysis: WorkTreeAnalysis) -> list[Dead]:
    return liveness(analysis).dead()


def head_now(analysis: WorkTreeAnalysis) -> str:
    commit = analysis.workspace.objects.commit("HEAD")
    return commit.oid if commit else ""


head = cached_by_git_state(head_now)


def churn(analysis: WorkTreeAnalysis) -> Churn:
    tip = head(analysis)
    if analysis.reusable.get("churn", [None])[0] != tip:
        analysis.reusable["churn"] = tip, Churn(analysis.workspace.objects, tip)
    found: Churn = analysis.reusable["churn"][1]
    return found
