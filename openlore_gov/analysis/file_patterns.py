"""Choosing files and functions by a pattern, which is a glob or any part of a path."""

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph.records import Node


def matches(pattern: str, path: str) -> bool:
    return pattern.casefold() in path.casefold() or globs.matches_anywhere(pattern, path)


def functions_matching(analysis: WorkTreeAnalysis, pattern: str) -> list[Node]:
    """The product's functions in the files that match. An empty pattern matches all files."""
    paths = {path for path in analysis.call_graph.by_file if matches(pattern, path)}
    if pattern and not paths:
        raise OpenloreError(f"no source file fits {pattern!r}")
    return [node for node in analysis.functions if node.file in paths]
