"""The tools that show source code."""

from typing import Literal

from openlore_gov.analysis import file_patterns
from openlore_gov.analysis.function_context import PathFromTest
from openlore_gov.analysis.sources import bodies, dependencies, signatures, skeletons
from openlore_gov.analysis.sources.minimal_context import Neighbour, minimal_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code import roles
from openlore_gov.foundation.wording import counted
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools import answers, governance_json, pages, summaries
from openlore_gov.interfaces.mcp.tools.answers import (
    clipped,
    listed,
    listed_top,
    location,
    via_route,
    with_metrics,
)
from openlore_gov.interfaces.mcp.tools.tool import Json, Name, Path, Pattern, Text

_LEAST_DECLARATIONS = 3  # A list of fewer does not help to pick a part.


def get_signatures(analysis: WorkTreeAnalysis, file_pattern: Pattern = "") -> str:
    """The classes and functions that files declare, with their lines, as plain text."""
    blocks = []
    files = signatures.declarations(analysis, file_pattern)
    for file in files:
        lines = [f"=== {file.path} [{file.language}] ==="]
        for node in file.declared:
            indent = "  " * node.symbol.count(".")
            lines.append(f"{node.line}: {indent}{_declaration(node)}")
        blocks.append("\n".join(lines))
    text = "\n\n".join(blocks)
    return f"{_where_declared(files)}\n\n{text}" if pages.is_long(text) else text


def _where_declared(files: list[signatures.FileDeclarations]) -> str:
    paths = [file.path for file in files for _ in file.declared]
    places = summaries.by_folder(paths)
    if len(places) == 1:
        places = summaries.counts(paths)
    total = f"{counted(len(paths), 'declaration')} in {counted(len(files), 'file')}"
    return f"{total}: {', '.join(f'{place} {count:,}' for place, count in places.items())}."


def _declaration(node: Node) -> str:
    return node.signature if node.name in node.signature else f"{node.name} {node.signature}"


def get_function_skeleton(analysis: WorkTreeAnalysis, file_path: Path) -> Json:
    """A whole file without its comments, docstrings, logging and blank lines."""
    skeleton = skeletons.file_skeleton(analysis, file_path)
    lines = analysis.lines(skeleton.path)
    for function in skeleton.functions:
        analysis.show_source(function, lines[function.line - 1].strip())
    answer: Json = {
        "filePath": skeleton.path,
        "language": skeleton.language,
        "originalLines": skeleton.original_line_count,
        "skeletonLines": len(skeleton.lines),
        "reductionPct": skeleton.reduction_percent,
        "worthIncluding": skeleton.is_worthwhile,
        "skeleton": "\n".join(skeleton.lines),
    }
    return _with_declarations(answer, analysis.call_graph.by_file[skeleton.path])


def _with_declarations(answer: Json, nodes: list[Node]) -> Json:
    """Long source code starts with what it declares, as get_function_body gives each alone."""
    names = [node.symbol for node in nodes if node.symbol]
    if len(names) >= _LEAST_DECLARATIONS and pages.is_long(answer):
        answer["declarations"] = summaries.Contents(names)
        answer["hint"] = "get_function_body gives any one of the declarations."
    return answer


def get_function_body(analysis: WorkTreeAnalysis, file_path: Path, function_name: Name) -> Json:
    """The present source of one function or class, with its decorators and comments."""
    source = bodies.symbol_source(analysis, function_name, file_path)
    node = source.body.node
    answer = {
        "functionName": node.name,
        "filePath": node.file,
        "language": node.language,
        "className": node.class_name,
        "startIndex": source.start_byte,
        "endIndex": source.end_byte,
        "lineCount": node.end_line - source.body.first_line + 1,
        **_body(analysis, source.body),
        **_overloads(analysis, source.overloads),
    }
    if node.is_function:
        return answer
    return _with_declarations(answer, analysis.call_graph.inside(node.file, node.symbol))


def _body(analysis: WorkTreeAnalysis, body: bodies.Body) -> Json:
    analysis.show_source(body.node)
    return {"startLine": body.first_line, "endLine": body.node.end_line, "body": body.text}


def _overloads(analysis: WorkTreeAnalysis, overloads: list[bodies.Body]) -> Json:
    return {"overloads": [_body(analysis, body) for body in overloads]} if overloads else {}


def get_minimal_context(
    analysis: WorkTreeAnalysis, function_name: Name, file_path: Text = ""
) -> Json:
    """Enough to edit one function: its body, callers, callees, tests and what governs it."""
    context = minimal_context(analysis, function_name, file_path, limit=15)
    node = context.body.node
    function = {
        **with_metrics(node),
        "signature": node.signature,
        "complexity": node.complexity,
        "community": context.area.name if context.area else None,
        "riskLevel": context.risk_level,
        **_body(analysis, context.body),
    }
    if context.outline:
        function["body"] = "\n".join(
            f"{each.line}: {_declaration(each)}" for each in context.outline
        )
        function["truncated"] = "Only its declarations. get_function_body gives all of it."
    return {
        "function": function | _overloads(analysis, context.overloads),
        **listed_top("callers", context.callers, _neighbour),
        **answers.possible_callers(analysis, [node]),
        **listed_top("callees", context.callees, _neighbour),
        **listed("testedBy", context.test_paths, 10, _test),
        **({} if context.test_paths else answers.possible_tests(analysis, [node])),
        "requirements": governance_json.requirements_json(analysis, context.governance),
        "governingDecisions": governance_json.decisions_json(analysis, context.governance),
    }


def _neighbour(neighbour: Neighbour) -> Json:
    return {
        **location(neighbour.node),
        "sig": clipped(neighbour.node.signature, 160),
        "callType": neighbour.call_type,
        "callLine": neighbour.call_line,
    }


def _test(path: PathFromTest) -> Json:
    return location(path.nodes[0]) | {"hops": len(path.nodes) - 1} | via_route(path.route)


def get_file_dependencies(
    analysis: WorkTreeAnalysis,
    file_path: Path,
    direction: Literal["both", "imports", "importedBy"] = "both",
    file_pattern: Pattern = "",
) -> Json:
    """What a file imports, and what imports it. filePattern chooses among those other files."""
    result = dependencies.file_dependencies(analysis, file_path)
    imports, imported_by = (
        [each for each in side if file_patterns.matches(file_pattern, each.path)]
        for side in (result.imports, result.imported_by)
    )
    imported_by.sort(key=lambda each: roles.is_test(each.path))
    answer: Json = {
        "filePath": result.path,
        "direction": direction,
        "importsCount": len(imports),
        "importedByCount": len(imported_by),
    }
    if direction != "importedBy":
        answer["imports"] = [_dependency(each) for each in imports]
    if direction != "imports":
        answer["importedBy"] = [_dependency(each) for each in imported_by]
    answer["external"] = result.external
    if "importedBy" in answer and pages.is_long(answer):
        answer["importedByFolder"] = summaries.by_folder([each.path for each in imported_by])
    return answer


def _dependency(dependency: dependencies.Dependency) -> Json:
    return {
        "filePath": dependency.path,
        "importedNames": dependency.names,
        "isTypeOnly": dependency.is_type_only,
    }
