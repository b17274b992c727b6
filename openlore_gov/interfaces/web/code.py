"""The map of the product's code, and one file with what governs each of its symbols."""

from openlore_gov.analysis import governance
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

UNLINKED, WIDELY, EXACTLY = range(3)
_TESTS_SHOWN = 30


@cached_by_files
def whole(analysis: WorkTreeAnalysis) -> Json:
    """Symbols and calls are rows, and name each other by position: a large program has many."""
    call_graph, coverage = analysis.call_graph, _coverage(analysis)
    nodes = [x for x in call_graph.nodes.values() if x.role == "product" and analysis.holds(x.file)]
    paths = dict.fromkeys(x.file for x in nodes if x.symbol or call_graph.callees(x.key))
    nodes = [each for each in nodes if each.file in paths]
    files = {path: at for at, path in enumerate(paths)}
    positions = {node.key: at for at, node in enumerate(nodes)}
    groups = {x.name: [files[p] for p in x.files if p in files] for x in clusters(analysis.index)}
    grouped = {at for own in groups.values() for at in own}
    groups["files without functions"] = [at for at in files.values() if at not in grouped]
    return {
        "clusters": [{"name": name, "files": own} for name, own in groups.items() if own],
        "files": [*files],
        "skipped": sum(map(len, analysis.index.skipped().values())),
        "symbols": [
            (
                *(files[x.file], x.symbol, x.kind, x.line, x.end_line, x.complexity),
                risk.assess(call_graph, x).score if x.is_function else 0,
                coverage.get(x.key, UNLINKED),
            )
            for x in nodes
        ],
        "calls": [
            [positions[x] for x in call_graph.callees(y.key) if x in positions] for y in nodes
        ],
    }


def file(analysis: WorkTreeAnalysis, path: str) -> Json:
    if not (nodes := analysis.call_graph.by_file.get(path)):
        raise OpenloreError(f"the graph has no file {path}")
    lines = analysis.lines(path)
    return {
        "grammar": dialect.grammar if (dialect := languages.graph_dialect_of(path)) else "",
        "source": "\n".join(lines),
        "learnings": [brief(each) for each in delivery.governing(_learnings(analysis), [path])],
        "symbols": {each.symbol: _symbol(analysis, each, lines) for each in nodes},
    }


def _symbol(analysis: WorkTreeAnalysis, node: Node, lines: list[str]) -> Json:
    """What is empty is left out."""
    call_graph, reasons = analysis.call_graph, governance.reasons(analysis, node.file, node.symbol)
    callers = (call_graph.nodes[key] for key in call_graph.callers(node.key))
    tests = [each.id for each in callers if each.role == "test"]
    about = {
        "lines": (excerpts.first_line(lines, node.line), node.end_line) if node.symbol else (),
        "requirements": [
            {
                "spec": governance.spec_label(analysis, each.project, each.link.spec),
                "requirement": each.link.requirement,
                "text": each.text,
                "advisory": each.link.advisory,
            }
            for each in {(x.project, x.link.owner): x for x in reasons.requirements}.values()
        ],
        "adrs": [{"path": x.path, "label": x.label, "title": x.title} for x in reasons.adrs],
        "decisions": [
            {
                "id": x.id,
                "title": x.content.title,
                "status": analysis.decision_store.ledger.status(x),
            }
            for x in reasons.decisions
            if not any(x.id in adr.decisions for adr in reasons.adrs)
        ],
        "tests": tests[:_TESTS_SHOWN],
        "testCount": len(tests),
    }
    return {key: value for key, value in about.items() if value}


def _coverage(analysis: WorkTreeAnalysis) -> dict[int, int]:
    """Code is linked exactly where a change to it would close the gate: by its narrowest link."""
    found: dict[int, tuple[int, bool, bool]] = {}
    for link in (link for each in governance.mappings(analysis) for link in each.links):
        for node in governance.linked(analysis, link):
            own = (len(link.symbol), link.path == node.file, not link.advisory)
            found[node.key] = max(own, found.get(node.key, own))
    return {key: EXACTLY if all(own[1:]) else WIDELY for key, own in found.items()}


@cached_by_git_state
def _learnings(analysis: WorkTreeAnalysis) -> list[Learning]:
    return shared.read(Policy(analysis.workspace)).active
