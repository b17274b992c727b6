"""`verify_claim`."""

import re
from collections.abc import Callable
from typing import Literal

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import ShownItem, WorkTreeAnalysis
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.wording import counted
from openlore_gov.graph import paths
from openlore_gov.graph.call_graph import walk
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools import answers
from openlore_gov.interfaces.mcp.tools.tool import Json, Name, Word

Kind = Literal["calls", "reaches", "impacts", "dead", "safe-to-change", "decision-current"]
_Verdict = tuple[Literal["confirmed", "refuted", "unverifiable"], str]


def verify_claim(analysis: WorkTreeAnalysis, kind: Kind, subject: Name, object: Word = "") -> Json:
    """Check a claim before you state it: subject calls, reaches or impacts object; subject is dead
    or safe-to-change; a decision or ADR is current. Says unverifiable where it cannot tell."""
    if kind in _RELATIONS and not object:
        raise OpenloreError(f"a claim of {kind} needs an object")
    receipt: Json = {"tree": analysis.snapshot.tree}
    if kind == "decision-current":
        verdict, reason = _is_current(analysis, subject)
    else:
        named = (
            {"subject": subject, "object": object} if kind in _RELATIONS else {"subject": subject}
        )
        sides = {side: analysis.nodes_in(name) for side, name in named.items()}
        verdict, reason = (_RELATIONS | _PROPERTIES)[kind](analysis, *sides.values())
        for side, (node, *_) in sides.items():
            analysis.show_symbol(node)
            span = {"start": node.line, "end": node.end_line}
            receipt[side] = {"symbol": node.symbol, "filePath": node.file, "lineSpan": span}
    claim = {"kind": kind, "subject": subject, "object": object or None}
    return {"claim": claim, "verdict": verdict, "reason": reason, "receipt": receipt}


def _calls(analysis: WorkTreeAnalysis, subject: list[Node], others: list[Node]) -> _Verdict:
    keys = {node.key for node in others}
    for node in subject:
        for edge in analysis.call_graph.edges_from(node.key):
            if edge.target in keys and edge.kind not in ("references", "inherits"):
                return (
                    "confirmed",
                    f"{answers.label(node)} {edge.kind} it at {node.file}:{edge.line}.",
                )
    if any(keys & analysis.call_graph.callees(node.key).keys() for node in subject):
        return (
            "unverifiable",
            "It passes it on, inherits from it, or calls a method that it overrides.",
        )
    return _absent(analysis, subject, others, "There is no such call")


def _reaches(analysis: WorkTreeAnalysis, subject: list[Node], others: list[Node]) -> _Verdict:
    call_graph, start = analysis.call_graph, [node.key for node in subject]
    if route := paths.cheapest(call_graph, start, [node.key for node in others]):
        return "confirmed", " → ".join(answers.label(call_graph.nodes[key]) for key in route)
    below = [call_graph.nodes[key] for key in walk(start, call_graph.functions_called)]
    above = [call_graph.nodes[key] for key in walk((x.key for x in others), call_graph.callers)]
    return _absent(
        analysis,
        below,
        [x for x in above if x.role != "test"] or others,
        "There is no chain of calls",
    )


def _absent(
    analysis: WorkTreeAnalysis, searched: list[Node], sought: list[Node], finding: str
) -> _Verdict:
    """No edge proves nothing where the name is called on something of unknown type."""
    names = {node.name for node in sought if node.symbol}
    for node in searched:
        known = {
            analysis.call_graph.nodes[key].name for key in analysis.call_graph.callees(node.key)
        }
        for number in range(node.line, node.end_line + 1):
            called = re.findall(r"(\w+)\(", "".join(analysis.lines(node.file)[number - 1 : number]))
            if doubtful := names.intersection(called) - known - {node.name}:
                where = f"{node.file}:{number} calls some {min(doubtful)}"
                return "unverifiable", f"{finding} in the graph, but {where} that is not resolved."
    return "refuted", f"{finding}."


def _is_dead(analysis: WorkTreeAnalysis, subject: list[Node]) -> _Verdict:
    dead = {each.node.key: each for each in function_context.dead(analysis)}
    liveness, node = function_context.liveness(analysis), subject[0]
    if node.key in dead:
        found = dead[node.key]
        return (
            "unverifiable" if found.confidence == "low" else "confirmed",
            f"{found.reason.capitalize()}.",
        )
    if (
        chain := liveness.alive.back_from(node.key)[:0:-1]
        or [*analysis.call_graph.callers(node.key)][:1]
    ):
        return (
            "refuted",
            f"It is used by {' → '.join(analysis.call_graph.nodes[key].id for key in chain)}.",
        )
    if start := function_context.entry_points(analysis).get(node.key):
        return "refuted", f"It is an entry point: {start.detail or start.kind}."
    return "unverifiable", "No use is seen, but classes, tests and special methods are not judged."


def _is_safe(analysis: WorkTreeAnalysis, subject: list[Node]) -> _Verdict:
    keys, nodes = {node.key for node in subject}, analysis.call_graph.nodes
    users = sorted(
        {
            nodes[x].id
            for key in keys
            for x in analysis.call_graph.callers(key)
            if x not in keys and nodes[x].role != "test"
        }
    )
    if users:
        return (
            "refuted",
            f"It has {counted(len(users), 'caller')}, such as {users[0]}. See analyze_impact.",
        )
    if start := next(filter(None, map(function_context.entry_points(analysis).get, keys)), None):
        return (
            "unverifiable",
            f"No code here calls it, but it is an entry point: {start.detail or start.kind}.",
        )
    verdict, reason = _is_dead(analysis, subject)
    return (
        (verdict, reason)
        if verdict == "unverifiable"
        else ("confirmed", "No product code uses it.")
    )


def _is_current(analysis: WorkTreeAnalysis, name: str) -> _Verdict:
    for adr in (adr for project in analysis.projects for adr in project.adrs):
        if name.casefold() in (adr.label.casefold(), adr.path.casefold()):
            analysis.shown.append(ShownItem("ADR", adr.path, adr.label))
            return (
                "confirmed" if adr.is_in_force else "refuted",
                f"{adr.label} is {adr.status or 'in force'}.",
            )
    ledger = analysis.decision_store.ledger
    decision = ledger.require(name)
    analysis.shown.append(ShownItem("decision", "", decision.id))
    if successor := ledger.successor(decision):
        return "refuted", f"It is superseded by {successor.id}: {successor.content.title}"
    status = ledger.status(decision)
    if status in ("draft", "conflict"):
        return "unverifiable", "It awaits a review."
    return "refuted" if status == "rejected" else "confirmed", f"It is {status}."


_RELATIONS: dict[str, Callable[..., _Verdict]] = {
    "calls": _calls,
    "reaches": _reaches,
    "impacts": lambda analysis, subject, others: _reaches(analysis, others, subject),
}
_PROPERTIES: dict[str, Callable[..., _Verdict]] = {"dead": _is_dead, "safe-to-change": _is_safe}
