"""The classes and functions that files declare."""

from msgspec import Struct

from openlore_gov.analysis import file_patterns
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph.records import Node


class FileDeclarations(Struct, frozen=True):
    path: str
    language: str
    declared: list[Node]


def declarations(analysis: WorkTreeAnalysis, pattern: str) -> list[FileDeclarations]:
    """Those of the files that match the pattern, or with no pattern of the product's files."""
    files = []
    for path, nodes in analysis.call_graph.by_file.items():
        declared = [node for node in nodes if node.symbol]
        is_wanted = file_patterns.matches(pattern, path) if pattern else nodes[0].role == "product"
        if declared and is_wanted and analysis.is_in_project(path):
            files.append(FileDeclarations(path, nodes[0].language, declared))
    if not files:
        raise OpenloreError(f"no file that declares anything fits {pattern!r}")
    return files
