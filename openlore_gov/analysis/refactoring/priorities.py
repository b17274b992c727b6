"""Functions ranked by structural trouble: fan-in, fan-out, complexity, cycles and many duties."""

from collections import Counter
from typing import Literal

from msgspec import Struct

from openlore_gov.analysis import function_context, governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.graph import risk, structure
from openlore_gov.graph.records import Node

Issue = Literal["high_fan_in", "high_fan_out", "high_complexity", "multi_requirement", "in_cycle"]

_HIGH_FAN_IN = 8
_MANY_REQUIREMENTS = 3
_MAX_RATIO = 4  # So that one extreme figure does not outweigh all other issues.


class Priority(Struct, frozen=True, kw_only=True):
    node: Node
    issues: list[Issue]
    score: float
    depth: int | None  # The number of calls from an entry point, if one reaches it.
    cycle_size: int  # 1 if it is in no cycle.
    requirements: list[str]


class RefactorReport(Struct, frozen=True, kw_only=True):
    function_count: int
    priorities: list[Priority]
    issue_counts: Counter[Issue]
    cycles: list[list[str]]  # The ids of the functions in each.


def refactor_report(analysis: WorkTreeAnalysis) -> RefactorReport:
    ranked = priorities(analysis)
    return RefactorReport(
        function_count=len(analysis.functions),
        priorities=ranked,
        issue_counts=Counter(issue for priority in ranked for issue in priority.issues),
        cycles=_call_cycles(analysis),
    )


@cached_by_files
def priorities(analysis: WorkTreeAnalysis) -> list[Priority]:
    """The functions with issues, worst first.

    Each issue scores one point, plus the ratio of its figure to its threshold.
    """
    cycle_sizes = {name: len(cycle) for cycle in _call_cycles(analysis) for name in cycle}
    requirements_of = _requirements_by_function(analysis)
    ranked = []
    for node in analysis.functions:
        requirements = requirements_of.get(node.key, [])
        ratios: dict[Issue, float] = {
            "high_fan_in": node.fan_in / _HIGH_FAN_IN,
            "high_fan_out": node.fan_out / risk.HIGH_FAN_OUT,
            "high_complexity": node.complexity / risk.HIGH_COMPLEXITY,
            "multi_requirement": len(requirements) / _MANY_REQUIREMENTS,
            "in_cycle": 1.0 if node.id in cycle_sizes else 0.0,
        }
        issues = {issue: min(ratio, _MAX_RATIO) for issue, ratio in ratios.items() if ratio >= 1}
        if not issues:
            continue
        path = function_context.path_from_entry_point(analysis, node)
        ranked.append(
            Priority(
                node=node,
                issues=list(issues),
                score=round(len(issues) + sum(issues.values()), 1),
                depth=len(path.nodes) - 1 if path else None,
                cycle_size=cycle_sizes.get(node.id, 1),
                requirements=requirements,
            )
        )
    return sorted(ranked, key=lambda priority: -priority.score)


def _requirements_by_function(analysis: WorkTreeAnalysis) -> dict[int, list[str]]:
    """Only a requirement that links to a symbol counts. A link to a file says too little."""
    by_key: dict[int, list[str]] = {}
    for mapping in governance.mappings(analysis):
        if any(link.symbol for link in mapping.links):
            for node in mapping.functions:
                by_key.setdefault(node.key, []).append(mapping.requirement)
    return by_key


@cached_by_files
def _call_cycles(analysis: WorkTreeAnalysis) -> list[list[str]]:
    return [
        cycle for cycle in structure.call_cycles(analysis.index) if analysis.is_in_project(cycle[0])
    ]
