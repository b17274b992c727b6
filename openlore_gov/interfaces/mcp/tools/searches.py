"""The tools that search."""

import json

from openlore_gov.analysis.search import code, insertion, specs, unified
from openlore_gov.analysis.searching import SearchMode
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.search.code import Hit
from openlore_gov.interfaces.mcp.tools import answers, budget
from openlore_gov.interfaces.mcp.tools.governance_json import passage_json
from openlore_gov.interfaces.mcp.tools.tool import (
    CHARACTERS_PER_TOKEN,
    Budget,
    Caller,
    Count,
    Json,
    NonNegative,
    Query,
    Text,
)


def search_code(
    analysis: WorkTreeAnalysis,
    query: Query,
    limit: Count = 10,
    language: Text = "",
    min_fan_in: NonNegative = 0,
    token_budget: Budget = 0,
) -> Json:
    """Find functions and classes by topic or by name, with their callers and callees."""
    search = code.search_code(analysis, query, limit, language, min_fan_in)
    results = [
        {
            "score": round(result.hit.score, 2),
            **answers.search_result(analysis, result.hit.node),
            **answers.callers_and_callees(result.neighbours, 3),
        }
        for result in search.results
    ]
    answer = _results(query, search.mode, results)
    if token_budget:
        size = CHARACTERS_PER_TOKEN * token_budget
        answer = json.loads(budget.within(answer, size, "Raise tokenBudget."))
        answer["count"] = len(answer["results"])
        kept = {result["expand"] for result in answer["results"]}
        analysis.shown[:] = [item for item in analysis.shown if analysis.marks.get(item) in kept]
    return answer


def suggest_insertion_points(
    analysis: WorkTreeAnalysis,
    caller: Caller,
    description: Query,
    limit: Count = 5,
    language: Text = "",
) -> Json:
    """Where a new feature could attach, with line numbers, ranked by fit and by role."""
    search = insertion.insertion_points(analysis, description, limit, language)
    candidates = [
        {
            "rank": rank,
            "score": round(point.score, 2),
            "semanticScore": round(point.search_score, 2),
            **answers.search_result(analysis, point.node),
            "className": point.node.class_name,
            "line": point.line,
            "role": point.role,
            "insertionStrategy": point.strategy,
            "reason": point.reason,
        }
        for rank, point in enumerate(search.points, 1)
    ]
    step = "Nothing fits: try get_map."
    if candidates:
        reader = caller.first_tool("get_minimal_context", "get_function_skeleton")
        step = f"Read the first with {reader}."
    return {
        "description": description,
        **answers.search_mode(search.mode),
        "count": len(candidates),
        "candidates": candidates,
        "nextSteps": [step],
    }


def search_specs(
    analysis: WorkTreeAnalysis,
    query: Query,
    limit: Count = 10,
    domain: Text = "",
    section: Text = "",
) -> Json:
    """Find requirements, other parts of specs, and ADRs by topic."""
    search = specs.search_specs(analysis, query, limit, domain, section)
    results = [
        {
            "id": hit.passage.id,
            **passage_json(analysis, hit.passage, hit.score, 600),
            "linkedFiles": list(dict.fromkeys(link.path for link in hit.links)),
        }
        for hit in search.results
    ]
    return _results(query, search.mode, results)


def search_unified(
    analysis: WorkTreeAnalysis,
    query: Query,
    limit: Count = 10,
    language: Text = "",
    domain: Text = "",
    section: Text = "",
) -> Json:
    """Search code and specs together. Code and a requirement that are linked lift each other."""
    search = unified.search_unified(analysis, query, limit, language, domain, section)
    results = [_unified_result(analysis, result) for result in search.results]
    return _results(query, search.mode, results)


def _unified_result(analysis: WorkTreeAnalysis, result: unified.UnifiedResult) -> Json:
    hit = result.hit
    scores = {"score": result.score, "baseScore": round(hit.score, 2), "mappingBoost": result.boost}
    if isinstance(hit, Hit):
        node = hit.node
        return {
            "id": node.id,
            "type": "code",
            **scores,
            "source": {
                "filePath": node.file,
                "functionName": node.name,
                "className": node.class_name,
                "language": node.language,
                "line": node.line,
            },
            "linkedArtifacts": [
                {"type": "spec", "id": f"{each.path}:{each.line}", "title": each.link.owner}
                for each in result.requirements
            ],
        }
    return {
        "id": hit.passage.id,
        "type": "spec",
        **scores,
        "source": passage_json(analysis, hit.passage, hit.score, 240),
        "linkedArtifacts": [{"type": "code", "id": link.target} for link in hit.links],
    }


def _results(query: str, mode: SearchMode, results: list[Json]) -> Json:
    return {"query": query, **answers.search_mode(mode), "count": len(results), "results": results}
