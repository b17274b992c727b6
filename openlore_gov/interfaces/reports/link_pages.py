"""A page of requirements to link, as JSON that fits an agent's context and as text."""

import json
from collections.abc import Iterator
from typing import Any

from openlore_gov.analysis import governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import candidates
from openlore_gov.authoring.links.bulk import Answered, Page, Question
from openlore_gov.foundation.ranking import terms
from openlore_gov.foundation.wording import counted, shortened

Json = dict[str, Any]

_MAX_BYTES = 24_000  # The most that the MCP server sends as one page.
_LONGEST_NOTE = 300
# The length of a statement, the lines of an excerpt and their length. A page has the first of these
# with which it fits. If it does not fit with the last, it has fewer requirements.
_DETAIL = ((2000, 4, 160), (700, 3, 110), (450, 2, 100), (320, 2, 72))
_HOW = (
    "Answer with answer_links, or: openlore link answer. Each answer is ID=1, ID=1,3, "
    "ID=path::symbol, ID=no-code or ID=skip. Repeat the filters."
)


def answered_json(analysis: WorkTreeAnalysis, answered: Answered) -> Json:
    results = [
        {"id": each.id[:_LONGEST_NOTE], "result": each.outcome}
        | ({"note": shortened(each.note, _LONGEST_NOTE)} if each.note else {})
        for each in answered.results
    ]
    errors = sum(each.outcome == "error" for each in answered.results)
    head = {"errors": errors, "results": results, "files": answered.files}
    return page_json(analysis, answered.page, head)


def page_json(analysis: WorkTreeAnalysis, page: Page, head: Json | None = None) -> Json:
    excerpts = [_excerpts(analysis, question) for question in page.questions]

    def whole(rows: list[Json]) -> Json:
        items = (question.item for question in page.questions[: len(rows)])
        paths = (item.project.spec_paths[item.spec] for item in items)
        return (head or {}) | {
            "remaining": page.remaining,
            "passedOver": page.passed_over,
            "pendingLinks": page.pending,
            "next": _next_step(page),
            "specs": {row["spec"]: path for row, path in zip(rows, paths, strict=True)},
            "requirements": rows,
        }

    for detail in _DETAIL:
        pairs = zip(page.questions, excerpts, strict=True)
        rows = [_row(analysis, question, lines, *detail) for question, lines in pairs]
        if len(compact(whole(rows)).encode()) <= _MAX_BYTES:
            break
    while len(rows) > 1 and len(compact(whole(rows)).encode()) > _MAX_BYTES:
        rows.pop()
    return whole(rows)


def compact(answer: Json) -> str:
    return json.dumps(answer, ensure_ascii=False, separators=(",", ":"))


def page_text(answer: Json) -> Iterator[str]:
    for result in answer.get("results", ()):
        yield "  ".join(result.values())
    spec = ""
    for row in answer["requirements"]:
        if row["spec"] != spec:
            spec = row["spec"]
            yield from ("", f"{spec} ({answer['specs'][spec]})")
        yield from ("", f"{row['id']}  {row['name']} (line {row['line']})", row["statement"])
        for number, each in row["candidates"].items():
            mode = f" (linked, {each['linked']})" if "linked" in each else ""
            yield f"  {number} {each['target']}{mode}"
            yield from (f"      {line}" for line in each["lines"])
    yield from ("", f"{counted(answer['remaining'], 'requirement')} to go. {answer['next']}")


def _excerpts(analysis: WorkTreeAnalysis, question: Question) -> list[list[tuple[int, str]]]:
    item = question.item
    query = terms.passage_query(item.project.text(item.spec, item.name), item.name)
    most = _DETAIL[0][1]
    return [candidates.fitting_lines(analysis, each, query, most) for each in question.candidates]


def _row(
    analysis: WorkTreeAnalysis,
    question: Question,
    excerpts: list[list[tuple[int, str]]],
    statement_length: int,
    line_count: int,
    line_length: int,
) -> Json:
    item = question.item
    located = item.project.requirement(item.spec, item.name)
    assert located
    blob = item.project.snapshot.blob(located[0])
    assert blob
    stated = item.project.outline(blob).clauses[item.name]
    statement = " ".join(clause.text for clause in stated if not clause.scenario)
    modes = {link.target: link.mode for link in item.guesses}
    offered = {}
    for number, (each, lines) in enumerate(zip(question.candidates, excerpts, strict=True), 1):
        shown = [f"{at}: {_cut(text, line_length)}" for at, text in sorted(lines[:line_count])]
        mode = {"linked": modes[each.target]} if each.target in modes else {}
        offered[str(number)] = {"target": each.target, **mode, "lines": shown}
    return {
        "id": question.id,
        "spec": governance.spec_label(analysis, item.project.root, item.spec),
        "name": item.name,
        "line": located[1].line,
        "statement": shortened(statement or located[1].statement, statement_length),
        "candidates": offered,
    }


def _cut(line: str, length: int) -> str:
    """Code may have no space to cut at."""
    return line if len(line) <= length else line[: length - 1] + "…"


def _next_step(page: Page) -> str:
    steps = [_HOW] if page.questions else ["This is the end."]
    if page.passed_over and not page.questions:
        steps.append(f"Skipped, failed or left with a guessed link: {page.passed_over:,}.")
        steps.append("A first page has them again.")
    if page.pending:
        steps.append(
            f"{counted(page.pending, 'new link')} cannot block until replayed. "
            "When you stop, call finish_links, or run: openlore link finish"
        )
    return " ".join(steps)
