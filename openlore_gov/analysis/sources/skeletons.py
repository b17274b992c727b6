"""A file without its comments, docstrings, logging and blank lines."""

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code import languages, skeleton
from openlore_gov.graph.records import Node

_WORTHWHILE_PERCENT = 20


class FileSkeleton(Struct, frozen=True, kw_only=True):
    path: str
    language: str
    lines: list[str]
    original_line_count: int
    functions: list[Node]

    @property
    def reduction_percent(self) -> int:
        return round(100 * (1 - len(self.lines) / self.original_line_count))

    @property
    def is_worthwhile(self) -> bool:
        return self.reduction_percent >= _WORTHWHILE_PERCENT


def file_skeleton(analysis: WorkTreeAnalysis, file: str) -> FileSkeleton:
    path = analysis.source_file(file)
    dialect = languages.graph_dialect_of(path)
    assert dialect
    return FileSkeleton(
        path=path,
        language=dialect.name,
        lines=skeleton.skeleton(dialect, analysis.content(path)),
        original_line_count=len(analysis.lines(path)),
        functions=[node for node in analysis.call_graph.by_file[path] if node.is_function],
    )
