"""The tools that show source code."""

from typing import Literal

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code import languages, skeleton
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph import risk
from openlore_gov.graph.index import FileImport
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools import answers, governance_json, traversal
from openlore_gov.interfaces.mcp.tools.answers import listed
from openlore_gov.interfaces.mcp.tools.tool import Json, Name, Path, Pattern, Word

_LONG_CLASS = 150  # Lines.


def get_signatures(analysis: WorkTreeAnalysis, file_pattern: Pattern = "") -> str:
    """The classes and functions that files declare, with their lines, as plain text."""
    blocks = []
    for path, nodes in analysis.call_graph.by_file.items():
        declared = [each for each in nodes if each.symbol]
        is_wanted = answers.fits(file_pattern, path) if file_pattern else nodes[0].role == "product"
        if declared and is_wanted and analysis.holds(path):
            rows = (f"{x.line}: {'  ' * x.symbol.count('.')}{_declaration(x)}" for x in declared)
            blocks.append("\n".join([f"=== {path} [{nodes[0].language}] ===", *rows]))
    if not blocks:
        raise OpenloreError(f"no file that declares anything fits {file_pattern!r}")
    return "\n\n".join(blocks)


def _declaration(node: Node) -> str:
    return node.signature if node.name in node.signature else f"{node.name} {node.signature}"


def get_function_skeleton(analysis: WorkTreeAnalysis, file_path: Path) -> Json:
    """A whole file without its comments, docstrings, logging and blank lines."""
    path = analysis.source_file(file_path)
    dialect = languages.graph_dialect_of(path)
    assert dialect
    lines, original = skeleton.skeleton(dialect, analysis.content(path)), analysis.lines(path)
    for node in analysis.call_graph.by_file[path]:
        if node.is_function:
            analysis.show_symbol(node)
    reduction = round(100 * (1 - len(lines) / len(original)))
    return {
        "filePath": path,
        "language": dialect.name,
        "originalLines": len(original),
        "skeletonLines": len(lines),
        "reductionPct": reduction,
        "worthIncluding": reduction >= 20,
        "skeleton": "\n".join(lines),
    }


def get_function_body(analysis: WorkTreeAnalysis, file_path: Path, function_name: Name) -> Json:
    """The present source of one function or class, with its decorators and comments."""
    node, *overloads = analysis.symbol(function_name, file_path)
    shown = _body(analysis, node)
    content = analysis.content(node.file).splitlines(keepends=True)
    start = sum(map(len, content[: shown["startLine"] - 1]))
    return {
        "functionName": node.name,
        "filePath": node.file,
        "language": node.language,
        "className": node.class_name,
        "startIndex": start,
        "endIndex": start
        + len(b"".join(content[shown["startLine"] - 1 : node.end_line]).rstrip(b"\r\n")),
        "lineCount": node.end_line - shown["startLine"] + 1,
        **shown,
        **_overloads(analysis, overloads),
    }


def get_minimal_context(
    analysis: WorkTreeAnalysis, function_name: Name, file_path: Word = ""
) -> Json:
    """Enough to edit one function: its body, callers, callees, tests and what governs it."""
    nodes, call_graph = analysis.symbol(function_name, file_path), analysis.call_graph
    node, area = nodes[0], function_context.area_by_file(analysis).get(nodes[0].file)
    callers = {key: edge for each in nodes for key, edge in call_graph.callers(each.key).items()}
    callees = {key: edge for each in nodes for key, edge in call_graph.callees(each.key).items()}

    def neighbour(key: int, is_caller: bool) -> Json:
        other, edge = call_graph.nodes[key], (callers if is_caller else callees)[key]
        how = {
            "callType": traversal.call_type(analysis, edge, node.key if is_caller else key),
            "callLine": edge.line,
        }
        return answers.place(other) | {"sig": answers.clipped(other.signature, 160)} | how

    outside_tests = [
        x for x in callers if call_graph.nodes[x].role != "test" or node.role == "test"
    ]
    function = answers.measured(node) | {
        "signature": node.signature,
        "complexity": node.complexity,
        "community": area.name if area else None,
        "riskLevel": risk.level_of(function_context.risk_of(analysis, node)),
        **(_body if node.is_function else _outline)(analysis, node),
        **_overloads(analysis, nodes[1:]),
    }
    tests = function_context.paths_from_tests(analysis, nodes)
    return {
        "function": function,
        **listed("callers", outside_tests, 15, lambda key: neighbour(key, True)),
        **listed("callees", [*callees], 15, lambda key: neighbour(key, False)),
        **listed(
            "testedBy", tests, 10, lambda path: answers.place(path[0]) | {"hops": len(path) - 1}
        ),
        **governance_json.over(analysis, [node]),
    }


def get_file_dependencies(
    analysis: WorkTreeAnalysis,
    file_path: Path,
    direction: Literal["both", "imports", "importedBy"] = "both",
) -> Json:
    """What a file imports, and what imports it."""
    path = analysis.source_file(file_path)
    own = [each for each in analysis.imports if each.file == path]
    places = (path, path.rpartition("/")[0])  # An import may lead to a folder.
    sides = {
        "imports": _merged([(each.target, each) for each in own if each.target is not None]),
        "importedBy": _merged([(x.file, x) for x in analysis.imports if x.target in places]),
    }
    answer: Json = {"filePath": path, "direction": direction}
    answer |= {f"{side}Count": len(found) for side, found in sides.items()}
    answer |= {side: found for side, found in sides.items() if direction in (side, "both")}
    return answer | {"external": sorted({each.written for each in own if each.target is None})}


def _merged(imports: list[tuple[str, FileImport]]) -> list[Json]:
    by_path: dict[str, list[FileImport]] = {}
    for path, each in imports:
        by_path.setdefault(path, []).append(each)
    return [
        {
            "filePath": path,
            "importedNames": sorted({name for each in found for name in each.names}),
            "isTypeOnly": all(each.is_type_only for each in found),
        }
        for path, found in by_path.items()
    ]


def _body(analysis: WorkTreeAnalysis, node: Node) -> Json:
    analysis.show_symbol(node)
    first, lines = function_context.body(analysis, node)
    return {"startLine": first, "endLine": node.end_line, "body": "\n".join(lines)}


def _outline(analysis: WorkTreeAnalysis, node: Node) -> Json:
    """A long class by its members."""
    shown, inner = _body(analysis, node), analysis.call_graph.inside(node.file, node.symbol)
    if node.end_line - node.line > _LONG_CLASS:
        shown["body"] = "\n".join(f"{each.line}: {_declaration(each)}" for each in inner)
        shown["truncated"] = "Only its declarations. get_function_body gives all of it."
    return shown


def _overloads(analysis: WorkTreeAnalysis, nodes: list[Node]) -> Json:
    return {"overloads": [_body(analysis, node) for node in nodes]} if nodes else {}
