"""The tools that search."""

import json
from collections.abc import Iterator
from itertools import islice

from openlore_gov.analysis import governance, insertion
from openlore_gov.analysis.searching import Search, code_search, prose_search
from openlore_gov.analysis.work_tree import ShownItem, WorkTreeAnalysis
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.ranking import bm25
from openlore_gov.graph.search import prose
from openlore_gov.graph.search.code import Hit
from openlore_gov.graph.search.prose import Passage
from openlore_gov.interfaces.mcp.tools import answers
from openlore_gov.interfaces.mcp.tools.tool import Budget, Count, Json, Least, Query, Word
from openlore_gov.specs.records import Link

_BOOST = 0.2  # For code and a requirement that are linked, and both found.


def search_code(
    analysis: WorkTreeAnalysis,
    query: Query,
    limit: Count = 10,
    language: Word = "",
    min_fan_in: Least = 0,
    token_budget: Budget = 0,
) -> Json:
    """Find functions and classes by topic or by name, with their callers and callees."""
    search = Search(analysis, query)
    hits = (x for x in _hits(analysis, search, language) if x.node.fan_in >= min_fan_in)
    results = [
        {
            "score": round(x.score, 2),
            **answers.found(analysis, x.node),
            **answers.neighbours(analysis, x.node, 3),
        }
        for x in islice(hits, limit)
    ]
    answer = {"query": query, **mode(search), "count": len(results), "results": results}
    if token_budget:
        answer = json.loads(answers.within(answer, token_budget * 4, "Raise tokenBudget."))
    return answer | {"count": len(answer["results"])}


def suggest_insertion_points(
    analysis: WorkTreeAnalysis, description: Query, limit: Count = 5, language: Word = ""
) -> Json:
    """Where a new feature could attach, with line numbers, ranked by fit and by role."""
    search = Search(analysis, description)
    points = insertion.points(analysis, islice(_hits(analysis, search, language), 6 * limit))[
        :limit
    ]
    candidates = [
        {
            "rank": rank,
            "score": round(each.score, 2),
            "semanticScore": round(each.fit, 2),
            **answers.found(analysis, each.node),
            "className": each.node.class_name,
            "line": each.line,
            "role": each.role,
            "insertionStrategy": each.strategy,
            "reason": each.reason,
        }
        for rank, each in enumerate(points, 1)
    ]
    step = "Read the first with get_minimal_context." if points else "Nothing fits: try get_map."
    return {
        "description": description,
        **mode(search),
        "count": len(points),
        "candidates": candidates,
        "nextSteps": [step],
    }


def search_specs(
    analysis: WorkTreeAnalysis,
    query: Query,
    limit: Count = 10,
    domain: Word = "",
    section: Word = "",
) -> Json:
    """Find requirements, other parts of specs, and ADRs by topic."""
    search = Search(analysis, query)
    results = [
        {
            "id": x.id,
            **passage(analysis, x, score, 600),
            "linkedFiles": [*{y.path: 0 for y in _links(x)}],
        }
        for x, score in islice(_passages(analysis, search, domain, section), limit)
    ]
    return {"query": query, **mode(search), "count": len(results), "results": results}


def search_unified(
    analysis: WorkTreeAnalysis,
    query: Query,
    limit: Count = 10,
    language: Word = "",
    domain: Word = "",
    section: Word = "",
) -> Json:
    """Search code and specs together. Code and a requirement that are linked lift each other."""
    search = Search(analysis, query)
    hits = list(islice(_hits(analysis, search, language), 2 * limit))
    found = list(islice(_passages(analysis, search, domain, section), 2 * limit))
    code = [
        {y.key for link in _links(x) for y in governance.linked(analysis, link)} for x, _ in found
    ]
    rows = []
    for hit in hits:
        node = hit.node
        source = {"filePath": node.file, "functionName": node.name, "className": node.class_name}
        source |= {"language": node.language, "line": node.line}  # type: ignore[dict-item]
        owners = governance.reasons(analysis, node.file, node.symbol).requirements
        linked = [
            {"type": "spec", "id": f"{x.path}:{x.line}", "title": x.link.owner} for x in owners
        ]
        rows.append(
            _row(node.id, "code", hit.score, any(node.key in x for x in code), source, linked)
        )
    for (each, score), keys in zip(found, code, strict=True):
        linked = [{"type": "code", "id": link.target} for link in _links(each)]
        is_lifted = any(hit.node.key in keys for hit in hits)
        rows.append(
            _row(each.id, "spec", score, is_lifted, passage(analysis, each, score, 240), linked)
        )
    results = sorted(rows, key=lambda row: -row["score"])[:limit]
    return {"query": query, **mode(search), "count": len(results), "results": results}


def mode(search: Search, *notes: str) -> Json:
    note = " ".join(filter(None, [search.note, *notes]))
    return {"searchMode": "hybrid" if search.is_hybrid else "bm25_fallback", "note": note}


def passage(analysis: WorkTreeAnalysis, found: Passage, score: float, length: int) -> Json:
    part = found.part
    if part.requirement:
        analysis.shown.append(
            ShownItem("requirement", found.project.root, part.requirement, found.domain)
        )
    elif part.section == "adr":
        analysis.shown.append(ShownItem("ADR", found.path, part.title.partition(":")[0]))
    return {
        "domain": governance.spec_label(analysis, found.project.root, found.domain),
        "section": part.section,
        "title": part.title,
        "score": round(score, 2),
        "text": answers.clipped(" ".join(part.text.split()), length),
    }


def _row(
    name: str, kind: str, score: float, is_lifted: bool, source: Json, linked: list[dict[str, str]]
) -> Json:
    boost = _BOOST * is_lifted
    scores = {"score": round(score + boost, 2), "baseScore": round(score, 2), "mappingBoost": boost}
    return {"id": name, "type": kind, **scores, "source": source, "linkedArtifacts": linked}


def _hits(analysis: WorkTreeAnalysis, search: Search, language: str) -> Iterator[Hit]:
    nodes, wanted = code_search(analysis).nodes, language.casefold()
    if wanted and wanted not in map(
        str.casefold, known := {x.language for x in code_search(analysis).files}
    ):
        raise OpenloreError(
            f"no code is in {language!r}. The languages: {', '.join(sorted(known))}"
        )
    scores = search.nodes()
    hits = (Hit(nodes[at], float(scores[at])) for at in bm25.best(scores))
    return (each for each in hits if not wanted or each.node.language.casefold() == wanted)


def _passages(
    analysis: WorkTreeAnalysis, search: Search, domain: str, section: str
) -> Iterator[tuple[Passage, float]]:
    every = prose_search(analysis).passages
    if domain and domain != prose.ADRS:
        project, spec = governance.require_spec(analysis, domain)
        chosen = {x.path for x in every if (x.project, x.domain) == (project, spec)}
    else:
        chosen = {x.path for x in every if not domain or x.domain == domain}
    sections = sorted({each.part.section for each in every})
    if section and every and section.lower() not in sections:
        raise OpenloreError(f"there is no section {section!r}. The sections: {', '.join(sections)}")
    scores = search.passages()
    return (
        (every[at], float(scores[at]))
        for at in bm25.best(scores)
        if every[at].path in chosen and section.lower() in ("", every[at].part.section)
    )


def _links(found: Passage) -> list[Link]:
    return found.project.links_of(found.domain, found.part.requirement)
