"""The source of one function or class."""

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.records import Node


class Body(Struct, frozen=True):
    node: Node
    first_line: int  # That of the comments or decorators above it, if it has any.
    text: str


class SymbolSource(Struct, frozen=True):
    body: Body
    start_byte: int
    end_byte: int
    overloads: list[Body]


def symbol_source(analysis: WorkTreeAnalysis, name: str, file: str) -> SymbolSource:
    body, *overloads = (body_of(analysis, node) for node in analysis.symbol(name, file))
    lines = analysis.content(body.node.file).splitlines(keepends=True)
    start = sum(map(len, lines[: body.first_line - 1]))
    length = len(b"".join(lines[body.first_line - 1 : body.node.end_line]).rstrip(b"\r\n"))
    return SymbolSource(body, start, start + length, overloads)


def body_of(analysis: WorkTreeAnalysis, node: Node) -> Body:
    first_line, lines = function_context.body(analysis, node)
    return Body(node, first_line, "\n".join(lines))
