"""The tool that every task starts with."""

from functools import partial

from openlore_gov.analysis import orientation
from openlore_gov.analysis.briefing import MIN_FILES
from openlore_gov.analysis.diffs.coupling import Partner
from openlore_gov.analysis.function_context import EntryPath, label
from openlore_gov.analysis.governance import spec_label
from openlore_gov.analysis.orientation import Orientation, Provenance, RelevantFunction
from openlore_gov.analysis.search.insertion import Point
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import risk
from openlore_gov.interfaces.mcp.tools import answers, learnings, orientation_budget
from openlore_gov.interfaces.mcp.tools.answers import listed
from openlore_gov.interfaces.mcp.tools.governance_json import (
    adr_json,
    decision_json,
    passage_json,
    relevant_json,
)
from openlore_gov.interfaces.mcp.tools.tool import Budget, Caller, Count, Json, Query

_MAX_FUNCTIONS = 100
_MAX_GOVERNING = 6  # Of a function's requirements, of decisions and of ADRs.
_MAX_PARTNERS = 3
_FILES_FOR_LEARNINGS = 3
_TOKENS_PER_FUNCTION = 300
# A long path from an entry point is shown by its first and last steps.
_FIRST_STEPS, _LAST_STEPS = 2, 3
_ADVICE = {
    "get_minimal_context": "Read a function with get_minimal_context, by its `expand`.",
    "get_function_skeleton": "Read a file with get_function_skeleton.",
    "record_decision": "Record a design choice with record_decision.",
    "check_spec_drift": "Before a commit: check_spec_drift.",
}


def orient(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    task: Query,
    limit: Count = 5,
    token_budget: Budget = 0,
    lean: bool = False,
    full: bool = False,  # For the session, which shortens a repeated answer unless this is set.
) -> Json:
    """Start every task here. Gives the relevant functions with risk, callers and tests, where to
    add code, and the linked and likely requirements, decisions, ADRs and learnings over it. Renews
    the lease. A repeated task gives only what has changed, unless full is set."""
    result = orientation.orient(analysis, task, min(limit, _MAX_FUNCTIONS))
    answer = {"task": task, **_essentials(analysis, result)}
    if limit > _MAX_FUNCTIONS:
        answer["truncated"] = f"limit is at most {_MAX_FUNCTIONS}."
    if not lean:
        answer |= _extras(analysis, caller, result)
    tokens = token_budget or _TOKENS_PER_FUNCTION * max(limit, MIN_FILES)
    # Learnings keep to a share of the budget and are never cut afterwards. Their delivery is
    # recorded, and the record must name only those that the agent received.
    likely_files = result.briefing.files[:_FILES_FOR_LEARNINGS]
    answer |= learnings.for_task(analysis, caller, task, likely_files, tokens)
    orientation_budget.cut_to_fit(answer, tokens, is_strict=bool(token_budget))
    return answer


def _essentials(analysis: WorkTreeAnalysis, result: Orientation) -> Json:
    briefing = result.briefing
    shown, omitted = result.requirements.shown, result.requirements.omitted
    specs = [spec_label(analysis, each.fit.project, each.fit.spec) for each in shown]
    specs += (spec_label(analysis, each.project, each.link.spec) for each in omitted)
    return {
        **answers.search_mode(briefing.mode, result.faults),
        "relevantFiles": briefing.files,
        "relevantFunctions": [_function(analysis, function) for function in result.functions],
        "specDomains": list(dict.fromkeys(specs)),
        "requirements": [relevant_json(analysis, each) for each in shown],
        **({"requirementsOmitted": len(omitted)} if omitted else {}),
        **listed("decisions", briefing.decisions, _MAX_GOVERNING, partial(decision_json, analysis)),
        **listed("adrs", briefing.adrs, _MAX_GOVERNING, partial(adr_json, analysis)),
        "callPaths": [
            _call_path(function, max_neighbours=3 if position == 0 else 1)
            for position, function in enumerate(result.functions)
            if function.node.symbol
        ],
        "changeCoupling": [
            {"file": path, **listed("frequentlyChangesWith", partners, _MAX_PARTNERS, _partner)}
            for path, partners in result.partners.items()
        ],
    }


def _function(analysis: WorkTreeAnalysis, function: RelevantFunction) -> Json:
    answer = {
        **answers.search_result(analysis, function.node),
        "score": round(function.score, 2),
        "riskScore": function.risk_score,
        "riskLevel": risk.level_of(function.risk_score),
        "linkedSpecs": [
            {
                "domain": spec_label(analysis, requirement.project, requirement.link.spec),
                "requirement": requirement.link.requirement,
            }
            for requirement in function.requirements[:_MAX_GOVERNING]
        ],
        **listed("tests", function.tests, 2, lambda test: test.id),
    }
    if function.also_in_file:
        answer["alsoInFile"] = [node.symbol for node in function.also_in_file[:2]]
    return answer


def _call_path(function: RelevantFunction, max_neighbours: int) -> Json:
    answer = {
        "function": function.node.name,
        "filePath": function.node.file,
        **answers.callers_and_callees(function.neighbours, max_neighbours),
    }
    if function.entry_path:
        answer["fromEntry"] = _entry_path(function.entry_path)
    return answer


def _entry_path(path: EntryPath) -> str:
    steps = [label(node) for node in path.nodes]
    hidden = len(steps) - _FIRST_STEPS - _LAST_STEPS
    if hidden > 1:
        steps = [*steps[:_FIRST_STEPS], f"({hidden} more)", *steps[-_LAST_STEPS:]]
    if path.entry != steps[0]:
        steps.insert(0, path.entry)
    return " → ".join(steps)


def _partner(partner: Partner) -> Json:
    return {"file": partner.path, "support": partner.commits}


def _extras(analysis: WorkTreeAnalysis, caller: Caller, result: Orientation) -> Json:
    """The parts that `lean` leaves out."""
    briefing = result.briefing
    return {
        "insertionPoints": [_point(rank, point) for rank, point in enumerate(briefing.points, 1)],
        "matchingSpecs": [
            passage_json(analysis, passage, score, 90) for passage, score in briefing.passages
        ],
        "provenance": [_provenance(result.provenance)] if result.provenance else [],
        **_advice(caller, result),
    }


def _point(rank: int, point: Point) -> Json:
    return {
        "rank": rank,
        "name": point.node.name,
        "filePath": point.node.file,
        "line": point.line,
        "role": point.role,
        "strategy": point.strategy,
        "score": round(point.score, 2),
        "reason": point.reason,
    }


def _provenance(last: Provenance) -> Json:
    return {"file": last.path, "lastAuthor": last.last_author, "lastDate": last.last_date}


def _advice(caller: Caller, result: Orientation) -> Json:
    """It names only tools that the caller has."""
    if not result.functions:
        if "get_map" in caller.lacks:
            return {"suggestedTools": [], "nextSteps": ["No code fits these words. Try others."]}
        return {
            "suggestedTools": ["get_map"],
            "nextSteps": ["No code fits these words. Try others, or see the areas with get_map."],
        }
    reader = caller.first_tool("get_minimal_context", "get_function_skeleton")
    impact = ["analyze_impact"] if result.has_high_risk else []
    wanted = [reader, *impact, "record_decision", "check_spec_drift"]
    tools = [name for name in wanted if name and name not in caller.lacks]
    return {
        "suggestedTools": tools,
        "nextSteps": [_ADVICE[name] for name in tools if name in _ADVICE],
    }
