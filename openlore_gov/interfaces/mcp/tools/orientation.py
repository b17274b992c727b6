"""`orient`."""

from collections.abc import Iterator

from openlore_gov.analysis import function_context, governance
from openlore_gov.analysis.briefing import MIN_FILES, Briefing, brief
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node
from openlore_gov.graph.search.code import Hit
from openlore_gov.interfaces.mcp.tools import answers, governance_json, learnings, searches
from openlore_gov.interfaces.mcp.tools.answers import listed
from openlore_gov.interfaces.mcp.tools.tool import Budget, Caller, Count, Json, Query

_EXTRAS = ("provenance", "changeCoupling", "suggestedTools", "nextSteps", "matchingSpecs")
_DETAILS = ("docstring", "language", "isHub", "isEntryPoint", "fanOut", "riskScore", "alsoInFile")
_GOVERNING = 6
_LIKELY = 3  # The files whose learnings are given.
_TOKENS_EACH = 300


def orient(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    task: Query,
    limit: Count = 5,
    token_budget: Budget = 0,
    lean: bool = False,
) -> Json:
    """Start every task here. Gives the relevant functions with risk, callers and tests, where to
    add code, and the requirements, decisions, ADRs and learnings over it. Renews the lease."""
    briefing = brief(analysis, task, min(limit, 100))
    nodes = [each.node for each in briefing.hits]
    specs = [governance.spec_label(analysis, x.project, x.link.spec) for x in briefing.requirements]
    answer = {
        "task": task,
        **searches.mode(briefing.search, *governance.faults(analysis)),
        "relevantFiles": briefing.files,
        "relevantFunctions": [_function(analysis, briefing, each) for each in briefing.hits],
        "specDomains": [*dict.fromkeys(specs)],
        **listed(
            "requirements",
            briefing.requirements,
            _GOVERNING,
            lambda x: governance_json.requirement(analysis, x),
        ),
        **listed(
            "decisions",
            briefing.decisions,
            _GOVERNING,
            lambda x: governance_json.decision(analysis, x),
        ),
        **listed("adrs", briefing.adrs, _GOVERNING, lambda x: governance_json.adr(analysis, x)),
        "callPaths": [
            _call_path(analysis, x, 1 if at else 3) for at, x in enumerate(nodes) if x.symbol
        ],
    }
    if limit > 100:
        answer["truncated"] = "limit is at most 100."
    if not lean:
        answer |= _extras(analysis, briefing, nodes)
    # They are given their room first, so that a receipt names none that was cut.
    room = token_budget or _TOKENS_EACH * max(limit, MIN_FILES)
    answer |= learnings.for_task(analysis, caller, task, briefing.files[:_LIKELY], room)
    return _within(answer, room, _cuts(answer) if token_budget else _trims(answer))


def _function(analysis: WorkTreeAnalysis, briefing: Briefing, hit: Hit) -> Json:
    node = hit.node
    links = governance.reasons(analysis, node.file, node.symbol).requirements
    score = function_context.risk_of(analysis, node)
    shown = answers.found(analysis, node) | {
        "score": round(hit.score, 2),
        "riskScore": score,
        "riskLevel": risk.level_of(score),
        "linkedSpecs": [
            {
                "domain": governance.spec_label(analysis, x.project, x.link.spec),
                "requirement": x.link.requirement,
            }
            for x in links[:_GOVERNING]
        ],
        **listed("tests", function_context.nearest_tests(analysis, node), 2, lambda test: test.id),
    }
    is_first = hit is next(each for each in briefing.hits if each.node.file == node.file)
    if is_first and (others := [x.node for x in briefing.runners_up[node.file] if x.node.symbol]):
        shown["alsoInFile"] = [each.symbol for each in others[:2]]
    return shown


def _call_path(analysis: WorkTreeAnalysis, node: Node, limit: int) -> Json:
    shown = {
        "function": node.name,
        "filePath": node.file,
        **answers.neighbours(analysis, node, limit),
    }
    if way := function_context.describe_path_from_entry_point(analysis, node):
        shown["fromEntry"] = way
    return shown


def _extras(analysis: WorkTreeAnalysis, briefing: Briefing, nodes: list[Node]) -> Json:
    churn, tools, steps = function_context.churn(analysis), [], []
    known = [path for path in briefing.files[:1] if churn.changes(path)]
    if not nodes:
        tools.append("get_map")
        steps.append("No code fits these words. Try others, or see the areas with get_map.")
    else:
        tools.append("get_minimal_context")
        steps.append("Read a function with get_minimal_context, by its `expand`.")
        if any(function_context.risk_of(analysis, node) > 45 for node in nodes):
            tools.append("analyze_impact")
        tools += ["record_decision", "check_spec_drift"]
        steps.append(
            "Record a design choice with record_decision. Before a commit: check_spec_drift."
        )
    return {
        "insertionPoints": [
            {
                "rank": rank,
                "name": each.node.name,
                "filePath": each.node.file,
                "line": each.line,
                "role": each.role,
                "strategy": each.strategy,
                "score": round(each.score, 2),
                "reason": each.reason,
            }
            for rank, each in enumerate(briefing.points, 1)
        ],
        "matchingSpecs": [
            searches.passage(analysis, x, score, 90) for x, score in briefing.passages
        ],
        "provenance": [
            {"file": path, "lastAuthor": last.author, "lastDate": last.date}
            for path in known
            for last in churn.by_path[path][:1]
        ],
        "changeCoupling": [
            {"file": path, "frequentlyChangesWith": often}
            for path in known
            if (
                often := [
                    {"file": x, "support": n}
                    for x, n, share in churn.partners(path)[:2]
                    if share >= 0.3
                ]
            )
        ],
        "suggestedTools": tools,
        "nextSteps": steps,
    }


def _within(answer: Json, budget: int, cuts: Iterator[str]) -> Json:
    left_out: list[str] = []
    while len(answers.encode(answer)) > 4 * budget and (name := next(cuts, None)):
        left_out += [name] * (name not in left_out)
        answer["truncated"] = f"Cut to a tokenBudget of {budget}: {', '.join(left_out)}"
    return answer


def _trims(answer: Json) -> Iterator[str]:
    """What is least missed."""
    for key in ("provenance", "changeCoupling", "suggestedTools"):
        if answer.get(key):
            answer[key] = []
            yield key
    for each in reversed(answer["callPaths"][1:]):
        if _shorten(each, "callees", 0):
            yield "callees"
    for each in reversed(answer["relevantFunctions"][1:]):
        if _shorten(each, "tests", 1):
            yield "tests"
    if _shorten(answer, "insertionPoints", 2):
        yield "insertionPoints"


def _cuts(answer: Json) -> Iterator[str]:
    """What governs the code goes last, after all that can be asked for again."""
    list(_trims(answer))
    yield "details"
    for key in _EXTRAS:
        answer.pop(key, None)
    for each in answer["relevantFunctions"]:
        for key in _DETAILS:
            each.pop(key, None)
    yield "details"
    floors = [("callPaths", 1), ("insertionPoints", 1), ("relevantFunctions", 3), ("callPaths", 0)]
    floors += [("insertionPoints", 0), ("relevantFunctions", 1)]
    floors += [(key, n) for n in (1, 0) for key in ("adrs", "decisions", "requirements")]
    for key, floor in [*floors, ("relevantFunctions", 0), ("relevantFiles", 1)]:
        while len(answer.get(key, ())) > floor:
            answer[key].pop()
            yield key
    answer["truncated"] = "Cut as far as it can be. Raise tokenBudget"


def _shorten(holder: Json, key: str, length: int) -> bool:
    if (extra := len(holder.get(key, ())) - length) > 0:
        del holder[key][length:]
        holder[f"{key}Omitted"] = holder.get(f"{key}Omitted", 0) + extra
    return extra > 0
