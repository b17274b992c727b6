"""The map of the product's code, and one file with what governs each of its symbols."""

import re

from openlore_gov.analysis import briefing, enforcement, governance, likely_requirements
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files, cached_by_git_state
from openlore_gov.code import excerpts, languages
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph import risk
from openlore_gov.graph.clusters import clusters
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.reports.learnings import brief
from openlore_gov.learnings import delivery, shared
from openlore_gov.learnings.policy import Policy
from openlore_gov.learnings.records import Learning

_TYPE_KEYWORD = re.compile(
    r"\b(?:class|interface|struct|enum|trait|protocol|record|union|object|module|actor)\b"
)
_SEARCH_HITS = 20
_TESTS_SHOWN = 30


@cached_by_files
def whole(analysis: WorkTreeAnalysis) -> Json:
    """Return the map. To keep it small, symbols are rows that refer to each other by position."""
    call_graph = analysis.call_graph
    nodes = [
        node
        for node in call_graph.nodes.values()
        if node.role == "product" and analysis.is_in_project(node.file)
    ]
    paths = dict.fromkeys(
        node.file for node in nodes if node.symbol or call_graph.callees(node.key)
    )
    nodes = [node for node in nodes if node.file in paths]
    levels = enforcement.of_nodes(analysis, nodes)
    files = {path: position for position, path in enumerate(paths)}
    positions = {node.key: position for position, node in enumerate(nodes)}
    groups = {
        cluster.name: [files[path] for path in cluster.files if path in files]
        for cluster in clusters(analysis.index)
    }
    grouped = {position for members in groups.values() for position in members}
    groups["files without functions"] = [each for each in files.values() if each not in grouped]
    return {
        "clusters": [
            {"name": name, "files": members} for name, members in groups.items() if members
        ],
        "files": [*files],
        "skipped": sum(map(len, analysis.index.skipped().values())),
        "symbols": [
            (
                files[node.file],
                node.symbol,
                _kind(node),
                node.line,
                node.end_line,
                node.complexity,
                risk.assess(call_graph, node).score if node.is_function else 0,
                int(levels[node.key]),
            )
            for node in nodes
        ],
        "calls": [
            [positions[callee] for callee in call_graph.callees(node.key) if callee in positions]
            for node in nodes
        ],
    }


def search(analysis: WorkTreeAnalysis, text: str) -> list[Json]:
    """Return the code that `orient` finds for these words, in its order."""
    hits = briefing.brief(analysis, text, _SEARCH_HITS).hits
    return [{"path": hit.node.file, "symbol": hit.node.symbol} for hit in hits]


def file(analysis: WorkTreeAnalysis, path: str) -> Json:
    if not (nodes := analysis.call_graph.by_file.get(path)):
        raise OpenloreError(f"the graph has no file {path}")
    lines = analysis.lines(path)
    return source(analysis, path) | {
        "learnings": [brief(each) for each in delivery.governing(_learnings(analysis), [path])],
        "symbols": {each.symbol: _symbol(analysis, each, lines) for each in nodes},
    }


def source(analysis: WorkTreeAnalysis, path: str) -> Json:
    dialect = languages.graph_dialect_of(path)
    if not (dialect and analysis.snapshot.blob(path)):
        raise OpenloreError(f"there is no source file {path}")
    return {"grammar": dialect.grammar, "source": "\n".join(analysis.lines(path))}


def likely(analysis: WorkTreeAnalysis, path: str, symbol: str) -> list[Json]:
    """Return the requirements that are not linked to a symbol, but whose words fit it."""
    nodes = analysis.call_graph.by_file.get(path, ())
    node = next((each for each in nodes if each.symbol == symbol), None)
    if node is None:
        raise OpenloreError(f"the graph has no symbol {path}::{symbol}")
    return [
        {
            "spec": governance.spec_label(analysis, fit.project, fit.spec),
            "requirement": fit.name,
            "text": fit.clause,
            "isProposed": fit.is_only_proposed,
        }
        for fit in likely_requirements.of_node(analysis, node)
    ]


def _symbol(analysis: WorkTreeAnalysis, node: Node, lines: list[str]) -> Json:
    """Return what governs and tests a symbol, without the keys that would be empty."""
    call_graph, reasons = analysis.call_graph, governance.reasons(analysis, node.file, node.symbol)
    callers = (call_graph.nodes[key] for key in call_graph.callers(node.key))
    tests = [each.id for each in callers if each.role == "test"]
    requirements = {(each.project, each.link.owner): each for each in reasons.requirements}
    about = {
        "lines": (excerpts.first_line(lines, node.line), node.end_line) if node.symbol else (),
        "requirements": [
            {
                "spec": governance.spec_label(analysis, each.project, each.link.spec),
                "requirement": each.link.requirement,
                "text": each.text,
                "advisory": each.link.advisory,
                "lenient": each.link.lenient,
            }
            for each in requirements.values()
        ],
        "adrs": [
            {"path": each.path, "label": each.label, "title": each.title} for each in reasons.adrs
        ],
        "decisions": [
            {
                "id": each.id,
                "title": each.content.title,
                "status": analysis.decision_store.ledger.status(each),
            }
            for each in reasons.decisions
            if not any(each.id in adr.decisions for adr in reasons.adrs)
        ],
        "tests": tests[:_TESTS_SHOWN],
        "testCount": len(tests),
    }
    return {key: value for key, value in about.items() if value}


def _kind(node: Node) -> str:
    """The graph calls every type a class. Its declaration has the language's own word."""
    if node.kind != "class":
        return node.kind
    keyword = _TYPE_KEYWORD.search(node.whole_signature)
    return keyword[0] if keyword else "type"


@cached_by_git_state
def _learnings(analysis: WorkTreeAnalysis) -> list[Learning]:
    return shared.read(Policy(analysis.workspace)).active
