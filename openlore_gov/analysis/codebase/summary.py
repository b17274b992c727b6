"""Bringing the indexes up to date, and summing up the project."""

import os

from msgspec import Struct

from openlore_gov.analysis import searching
from openlore_gov.analysis.codebase.call_graph_summary import CallGraphSummary, call_graph_summary
from openlore_gov.analysis.refactoring.priorities import Priority, priorities
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.inventory import listing
from openlore_gov.graph.overview import Overview, overview

_PROJECT_TYPES = {
    "TypeScript": "nodejs",
    "JavaScript": "nodejs",
    "Python": "python",
    "Rust": "rust",
    "Go": "go",
    "Java": "java",
    "Ruby": "ruby",
    "PHP": "php",
}


class CodebaseSummary(Struct, frozen=True, kw_only=True):
    was_cached: bool  # The index needed no update.
    name: str
    project_type: str
    frameworks: list[str]
    overview: Overview
    skipped_files: dict[str, int]  # How many, by the reason.
    call_graph: CallGraphSummary
    priorities: list[Priority]


def summarize(analysis: WorkTreeAnalysis, *, rebuild: bool = False) -> CodebaseSummary:
    had_index = analysis.has_index and not rebuild
    if rebuild:
        analysis.rebuild_index()
    index = analysis.index
    described = overview(index, analysis.projects)
    searching.code_search(analysis)  # Built now, so that the first search is quick.
    frameworks = {route.framework for route in listing.routes(index) if route.role == "product"}
    frameworks |= {each.framework for each in listing.components(index) if each.role == "product"}
    main_language = next(iter(described.languages), "")
    return CodebaseSummary(
        was_cached=had_index or not analysis.index_work.resolved,
        name=os.path.basename(os.path.normpath(analysis.workspace.repo.path(analysis.root))),
        project_type=_PROJECT_TYPES.get(main_language, "unknown"),
        frameworks=sorted(frameworks),
        overview=described,
        skipped_files={reason: len(paths) for reason, paths in index.skipped().items()},
        call_graph=call_graph_summary(analysis),
        priorities=priorities(analysis),
    )
