"""Facts about a function that many questions need: how it is reached, its tests, risk and area."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files, cached_by_git_state
from openlore_gov.code import excerpts
from openlore_gov.foundation.git.churn import Churn
from openlore_gov.foundation.wording import counted
from openlore_gov.graph import reach, risk, structure
from openlore_gov.graph.call_graph import Trail, walk
from openlore_gov.graph.clusters import Cluster, clusters
from openlore_gov.graph.dead import Dead, Liveness
from openlore_gov.graph.records import Node
from openlore_gov.graph.requested import Requested, requested
from openlore_gov.graph.structure import EntryPoint, Violation
from openlore_gov.graph.texts import Texts
from openlore_gov.graph.unseen import UnseenUse, UnseenUses

TEST_DEPTH = 12
UNSEEN_LIMIT = 3  # How many places an answer names, of those that may hold an unseen use.


class EntryPath(Struct, frozen=True):
    entry: str  # Such as "POST /login" or "top level".
    nodes: list[Node]


class PathFromTest(Struct, frozen=True):
    nodes: list[Node]  # From the test to the code.
    route: str = ""  # Such as `GET /books/{id}`, if one step is a request and not a call.


class Neighbours(Struct, frozen=True):
    callers: list[Node]
    callees: list[Node]


def label(node: Node) -> str:
    """A node's symbol, or for top-level code its file."""
    return node.symbol or node.file


@cached_by_files
def entry_points(analysis: WorkTreeAnalysis) -> dict[int, EntryPoint]:
    """The entry points of the whole repository, by their node's key."""
    by_key: dict[int, EntryPoint] = {}
    for entry_point in structure.entry_points(analysis.index):
        by_key.setdefault(entry_point.node.key, entry_point)
    return by_key


def path_from_entry_point(analysis: WorkTreeAnalysis, node: Node) -> EntryPath | None:
    """The shortest path from a declared entry point, or else from top-level code or the API."""
    for trail in _trails_from_entry_points(analysis):
        if node.key in trail:
            keys = trail.back_from(node.key)[::-1]
            start = entry_points(analysis).get(keys[0])
            entry = (start.detail or start.kind) if start else "top level"
            return EntryPath(entry, [analysis.call_graph.nodes[key] for key in keys])
    return None


@cached_by_files
def _trails_from_entry_points(analysis: WorkTreeAnalysis) -> list[Trail]:
    call_graph = analysis.call_graph
    declared = [key for key, entry in entry_points(analysis).items() if entry.kind != "api"]
    api = [key for key, entry in entry_points(analysis).items() if entry.kind == "api"]
    modules = [
        key for key, node in call_graph.nodes.items() if not node.symbol and node.role == "product"
    ]
    return [walk(keys, call_graph.functions_called) for keys in (declared, modules, api)]


def neighbours(analysis: WorkTreeAnalysis, node: Node) -> Neighbours:
    """A function's callers and callees. Tests are left out, unless it is a test itself."""
    call_graph = analysis.call_graph

    def relevant(keys: Iterable[int]) -> list[Node]:
        others = (call_graph.nodes[key] for key in keys)
        return [other for other in others if other.role != "test" or node.role == "test"]

    return Neighbours(
        relevant(call_graph.callers(node.key)), relevant(call_graph.functions_called(node.key))
    )


def paths_from_tests(
    analysis: WorkTreeAnalysis, nodes: Iterable[Node], depth: int = TEST_DEPTH
) -> list[PathFromTest]:
    """For each test that reaches one of these nodes, its path there.

    Those that do so by calls come first, and then those that request a route, the nearest first.
    """
    call_graph, tests, requests = analysis.call_graph, _tests(analysis), _requested(analysis)
    trail = walk((node.key for node in nodes), call_graph.callers, depth)
    paths = {key: (trail.back_from(key), "") for key in trail if key in tests}
    handlers: dict[int, tuple[int, str]] = {}  # For each sender, the nearest that it requests.
    for key, (distance, _) in trail.items():
        if distance < depth:
            for request in requests.to(key, is_start=not distance):
                handlers.setdefault(request.sender, (key, request.route))
    senders = walk(handlers, call_graph.callers, depth - 1)
    for key in senders:
        if key in tests and key not in paths:
            to_sender = senders.back_from(key)
            handler, route = handlers[to_sender[-1]]
            if len(keys := to_sender + trail.back_from(handler)) <= depth + 1:
                paths[key] = keys, route
    return [
        PathFromTest([call_graph.nodes[key] for key in keys], route)
        for keys, route in sorted(paths.values(), key=lambda path: (bool(path[1]), len(path[0])))
    ]


def nearest_tests(analysis: WorkTreeAnalysis, node: Node) -> list[Node]:
    return [test.node for test in nearest_tests_with_routes(analysis, node)]


def nearest_tests_with_routes(analysis: WorkTreeAnalysis, node: Node) -> list[reach.ReachingTest]:
    """The tests that use or request a node directly, or else the one that is nearest to it."""
    call_graph, tests = analysis.call_graph, _tests(analysis)
    routes = {key: "" for key in call_graph.callers(node.key) if key in tests}
    for request in _requested(analysis).to(node.key, is_start=True):
        if request.sender in tests:
            routes.setdefault(request.sender, request.route)
    if not routes and node.key in (trail := _trail_from_tests(analysis)):
        routes[trail.back_from(node.key)[-1]] = ""
    if not routes:
        trail, requests = _trail_from_requests(analysis)
        if node.key in trail:
            test, route = requests[trail.back_from(node.key)[-1]]
            routes[test] = route
    return [reach.ReachingTest(call_graph.nodes[key], route) for key, route in routes.items()]


@cached_by_files
def _requested(analysis: WorkTreeAnalysis) -> Requested:
    return requested(analysis.index)


@cached_by_files
def _trail_from_requests(analysis: WorkTreeAnalysis) -> tuple[Trail, dict[int, tuple[int, str]]]:
    """What the requested handlers lead to, and for each of them one test and its route."""
    from_tests = _trail_from_tests(analysis)
    first: dict[int, tuple[int, str]] = {}
    for handler, requests in _requested(analysis).by_handler.items():
        sent = [request for request in requests if request.sender in from_tests]
        if sent and handler in analysis.call_graph.nodes:
            nearest = min(sent, key=lambda request: from_tests[request.sender][0])
            first[handler] = from_tests.back_from(nearest.sender)[-1], nearest.route
    return walk(first, analysis.call_graph.callees, TEST_DEPTH - 1), first


@cached_by_files
def _tests(analysis: WorkTreeAnalysis) -> dict[int, None]:
    """The keys of all tests, as an ordered set."""
    nodes = analysis.call_graph.nodes.values()
    return dict.fromkeys(node.key for node in nodes if node.role == "test" and reach.is_test(node))


@cached_by_files
def _trail_from_tests(analysis: WorkTreeAnalysis) -> Trail:
    return walk(_tests(analysis), analysis.call_graph.callees, TEST_DEPTH)


@cached_by_files
def risk_of(analysis: WorkTreeAnalysis, node: Node) -> int:
    return risk.assess(analysis.call_graph, node).score


@cached_by_files
def summary(analysis: WorkTreeAnalysis, node: Node) -> str:
    """The start of a symbol's docstring or comment."""
    if not node.symbol:
        return ""
    return excerpts.summary(analysis.lines(node.file), node.line, node.end_line)


def body(analysis: WorkTreeAnalysis, node: Node) -> tuple[int, list[str]]:
    """The number of a node's first line, and its lines with the comments and decorators above."""
    lines = analysis.lines(node.file)
    first = excerpts.first_line(lines, node.line)
    return first, lines[first - 1 : node.end_line]


@cached_by_files
def areas(analysis: WorkTreeAnalysis) -> list[Cluster]:
    """The clusters of files that lie in the project, wholly or in part."""
    return [
        area for area in clusters(analysis.index) if any(map(analysis.is_in_project, area.files))
    ]


@cached_by_files
def area_by_file(analysis: WorkTreeAnalysis) -> dict[str, Cluster]:
    return {path: area for area in areas(analysis) for path in area.files}


@cached_by_files
def violations(analysis: WorkTreeAnalysis) -> list[Violation]:
    """The project's imports that break a rule of an ADR."""
    everywhere = structure.violations(analysis.index, analysis.projects)
    return [violation for violation in everywhere if analysis.is_in_project(violation.file)]


@cached_by_files
def unseen(analysis: WorkTreeAnalysis) -> UnseenUses:
    kept = analysis.reusable.setdefault("texts", {})
    texts = Texts(analysis.workspace.objects, analysis.index, kept)
    return UnseenUses(analysis.call_graph, analysis.index, texts)


def possible_callers(analysis: WorkTreeAnalysis, nodes: Iterable[Node]) -> list[UnseenUse]:
    """The first places that may hold callers which the graph lacks."""
    return unseen(analysis).callers(nodes, UNSEEN_LIMIT)


def possible_callers_of_removed(
    analysis: WorkTreeAnalysis, nodes: Sequence[Node]
) -> dict[int, list[UnseenUse]]:
    """By the key of each removed function, the first places that may still use it."""
    return unseen(analysis).of_removed(nodes, UNSEEN_LIMIT) if nodes else {}


def possible_tests(analysis: WorkTreeAnalysis, nodes: Iterable[Node]) -> list[UnseenUse]:
    """The first places through which tests may reach these nodes, where the graph has none."""
    return unseen(analysis).tests(nodes, UNSEEN_LIMIT)


def without_tests(analysis: WorkTreeAnalysis, node: Node) -> str:
    """What to say of a function that no test reaches in the graph."""
    if uses := unseen(analysis).tests([node], 1):
        return f"no test is seen to reach it, but one may through {uses[0]}"
    return "no test reaches it"


def counted_callers(analysis: WorkTreeAnalysis, node: Node, count: int) -> str:
    """Such as "2 callers". It says "0 callers" only if nothing hints at one."""
    if not count and (uses := unseen(analysis).callers([node], 1)):
        return f"no caller is seen, but {uses[0]}"
    return counted(count, "caller")


@cached_by_files
def liveness(analysis: WorkTreeAnalysis) -> Liveness:
    return Liveness(analysis.call_graph, entry_points(analysis), analysis.lines, unseen(analysis))


@cached_by_files
def dead(analysis: WorkTreeAnalysis) -> list[Dead]:
    return liveness(analysis).dead()


def read_head(analysis: WorkTreeAnalysis) -> str:
    """Ask git which commit is checked out. Empty before the first commit."""
    commit = analysis.workspace.objects.commit("HEAD")
    return commit.oid if commit else ""


head = cached_by_git_state(read_head)


def churn(analysis: WorkTreeAnalysis) -> Churn:
    """The recent history of the files. It is read again only after HEAD has moved."""
    tip = head(analysis)
    kept: tuple[str, Churn] | None = analysis.reusable.get("churn")
    if kept is None or kept[0] != tip:
        kept = analysis.reusable["churn"] = tip, Churn(analysis.workspace.objects, tip)
    return kept[1]
