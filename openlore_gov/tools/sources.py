"""The tools that show source code."""

from typing import Literal

from openlore_gov.code import facts, skeleton
from openlore_gov.errors import OpenloreError
from openlore_gov.graph import risk
from openlore_gov.graph.index import FileImport
from openlore_gov.graph.records import Node
from openlore_gov.orient import bearings
from openlore_gov.orient.study import Study
from openlore_gov.tools import governing, shapes, traversal
from openlore_gov.tools.shapes import listed
from openlore_gov.tools.tool import Json, Name, Path, Pattern, Word

_LONG_CLASS = 150  # Lines.


def get_signatures(study: Study, file_pattern: Pattern = "") -> str:
    """The classes and functions that files declare, with their lines, as plain text."""
    blocks = []
    for path, nodes in study.network.by_file.items():
        declared = [each for each in nodes if each.symbol]
        is_wanted = shapes.fits(file_pattern, path) if file_pattern else nodes[0].role == "product"
        if declared and is_wanted and study.holds(path):
            rows = (f"{x.line}: {'  ' * x.symbol.count('.')}{_declaration(x)}" for x in declared)
            blocks.append("\n".join([f"=== {path} [{nodes[0].language}] ===", *rows]))
    if not blocks:
        raise OpenloreError(f"no file that declares anything fits {file_pattern!r}")
    return "\n\n".join(blocks)


def _declaration(node: Node) -> str:
    return node.signature if node.name in node.signature else f"{node.name} {node.signature}"


def get_function_skeleton(study: Study, file_path: Path) -> Json:
    """A whole file without its comments, docstrings, logging and blank lines."""
    path = study.source_file(file_path)
    dialect = facts.dialect_of(path)
    assert dialect
    lines, original = skeleton.skeleton(dialect, study.content(path)), study.lines(path)
    for node in study.network.by_file[path]:
        if node.is_function:
            study.show_symbol(node)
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


def get_function_body(study: Study, file_path: Path, function_name: Name) -> Json:
    """The present source of one function or class, with its decorators and comments."""
    node, *overloads = study.symbol(function_name, file_path)
    shown = _body(study, node)
    content = study.content(node.file).splitlines(keepends=True)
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
        **_overloads(study, overloads),
    }


def get_minimal_context(study: Study, function_name: Name, file_path: Word = "") -> Json:
    """Enough to edit one function: its body, callers, callees, tests and what governs it."""
    nodes, network = study.symbol(function_name, file_path), study.network
    node, area = nodes[0], bearings.area_by_file(study).get(nodes[0].file)
    callers = {key: edge for each in nodes for key, edge in network.callers(each.key).items()}
    callees = {key: edge for each in nodes for key, edge in network.callees(each.key).items()}

    def neighbour(key: int, is_caller: bool) -> Json:
        other, edge = network.nodes[key], (callers if is_caller else callees)[key]
        how = {
            "callType": traversal.call_type(study, edge, node.key if is_caller else key),
            "callLine": edge.line,
        }
        return shapes.place(other) | {"sig": shapes.clipped(other.signature, 160)} | how

    outside_tests = [x for x in callers if network.nodes[x].role != "test" or node.role == "test"]
    function = shapes.measured(node) | {
        "signature": node.signature,
        "complexity": node.complexity,
        "community": area.name if area else None,
        "riskLevel": risk.level_of(bearings.risk_of(study, node)),
        **(_body if node.is_function else _outline)(study, node),
        **_overloads(study, nodes[1:]),
    }
    tests = bearings.paths_from_tests(study, nodes)
    return {
        "function": function,
        **listed("callers", outside_tests, 15, lambda key: neighbour(key, True)),
        **listed("callees", [*callees], 15, lambda key: neighbour(key, False)),
        **listed(
            "testedBy", tests, 10, lambda path: shapes.place(path[0]) | {"hops": len(path) - 1}
        ),
        **governing.over(study, [node]),
    }


def get_file_dependencies(
    study: Study, file_path: Path, direction: Literal["both", "imports", "importedBy"] = "both"
) -> Json:
    """What a file imports, and what imports it."""
    path = study.source_file(file_path)
    own = [each for each in study.imports if each.file == path]
    places = (path, path.rpartition("/")[0])  # An import may lead to a folder.
    sides = {
        "imports": _merged([(each.target, each) for each in own if each.target is not None]),
        "importedBy": _merged([(x.file, x) for x in study.imports if x.target in places]),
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


def _body(study: Study, node: Node) -> Json:
    study.show_symbol(node)
    first, lines = bearings.body(study, node)
    return {"startLine": first, "endLine": node.end_line, "body": "\n".join(lines)}


def _outline(study: Study, node: Node) -> Json:
    """A long class by its members."""
    shown, inner = _body(study, node), study.network.inside(node.file, node.symbol)
    if node.end_line - node.line > _LONG_CLASS:
        shown["body"] = "\n".join(f"{each.line}: {_declaration(each)}" for each in inner)
        shown["truncated"] = "Only its declarations. get_function_body gives all of it."
    return shown


def _overloads(study: Study, nodes: list[Node]) -> Json:
    return {"overloads": [_body(study, node) for node in nodes]} if nodes else {}
