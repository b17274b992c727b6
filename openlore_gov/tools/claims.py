"""`verify_claim`."""

import re
from collections.abc import Callable
from typing import Literal

from openlore_gov.errors import OpenloreError
from openlore_gov.findings import counted
from openlore_gov.graph import paths
from openlore_gov.graph.network import walk
from openlore_gov.graph.records import Node
from openlore_gov.orient import bearings
from openlore_gov.orient.study import Shown, Study
from openlore_gov.tools import shapes
from openlore_gov.tools.tool import Json, Name, Word

Kind = Literal["calls", "reaches", "impacts", "dead", "safe-to-change", "decision-current"]
_Verdict = tuple[Literal["confirmed", "refuted", "unverifiable"], str]


def verify_claim(study: Study, kind: Kind, subject: Name, object: Word = "") -> Json:
    """Check a claim before you state it: subject calls, reaches or impacts object; subject is dead
    or safe-to-change; a decision or ADR is current. Says unverifiable where it cannot tell."""
    if kind in _RELATIONS and not object:
        raise OpenloreError(f"a claim of {kind} needs an object")
    receipt: Json = {"tree": study.snapshot.tree}
    if kind == "decision-current":
        verdict, reason = _is_current(study, subject)
    else:
        named = (
            {"subject": subject, "object": object} if kind in _RELATIONS else {"subject": subject}
        )
        sides = {side: study.code(name) for side, name in named.items()}
        verdict, reason = (_RELATIONS | _PROPERTIES)[kind](study, *sides.values())
        for side, (node, *_) in sides.items():
            study.show_symbol(node)
            span = {"start": node.line, "end": node.end_line}
            receipt[side] = {"symbol": node.symbol, "filePath": node.file, "lineSpan": span}
    claim = {"kind": kind, "subject": subject, "object": object or None}
    return {"claim": claim, "verdict": verdict, "reason": reason, "receipt": receipt}


def _calls(study: Study, subject: list[Node], others: list[Node]) -> _Verdict:
    keys = {node.key for node in others}
    for node in subject:
        for edge in study.network.edges_from(node.key):
            if edge.target in keys and edge.kind not in ("references", "inherits"):
                return (
                    "confirmed",
                    f"{shapes.label(node)} {edge.kind} it at {node.file}:{edge.line}.",
                )
    if any(keys & study.network.callees(node.key).keys() for node in subject):
        return (
            "unverifiable",
            "It passes it on, inherits from it, or calls a method that it overrides.",
        )
    return _absent(study, subject, others, "There is no such call")


def _reaches(study: Study, subject: list[Node], others: list[Node]) -> _Verdict:
    network, start = study.network, [node.key for node in subject]
    if route := paths.cheapest(network, start, [node.key for node in others]):
        return "confirmed", " → ".join(shapes.label(network.nodes[key]) for key in route)
    below = [network.nodes[key] for key in walk(start, network.functions_called)]
    above = [network.nodes[key] for key in walk((x.key for x in others), network.callers)]
    return _absent(
        study, below, [x for x in above if x.role != "test"] or others, "There is no chain of calls"
    )


def _absent(study: Study, searched: list[Node], sought: list[Node], finding: str) -> _Verdict:
    """No edge proves nothing where the name is called on something of unknown type."""
    names = {node.name for node in sought if node.symbol}
    for node in searched:
        known = {study.network.nodes[key].name for key in study.network.callees(node.key)}
        for number in range(node.line, node.end_line + 1):
            called = re.findall(r"(\w+)\(", "".join(study.lines(node.file)[number - 1 : number]))
            if doubtful := names.intersection(called) - known - {node.name}:
                where = f"{node.file}:{number} calls some {min(doubtful)}"
                return "unverifiable", f"{finding} in the graph, but {where} that is not resolved."
    return "refuted", f"{finding}."


def _is_dead(study: Study, subject: list[Node]) -> _Verdict:
    dead = {each.node.key: each for each in bearings.dead(study)}
    liveness, node = bearings.liveness(study), subject[0]
    if node.key in dead:
        found = dead[node.key]
        return (
            "unverifiable" if found.confidence == "low" else "confirmed",
            f"{found.reason.capitalize()}.",
        )
    if chain := liveness.alive.back_from(node.key)[:0:-1] or [*study.network.callers(node.key)][:1]:
        return (
            "refuted",
            f"It is used by {' → '.join(study.network.nodes[key].id for key in chain)}.",
        )
    if start := bearings.entry_points(study).get(node.key):
        return "refuted", f"It is an entry point: {start.detail or start.kind}."
    return "unverifiable", "No use is seen, but classes, tests and special methods are not judged."


def _is_safe(study: Study, subject: list[Node]) -> _Verdict:
    keys, nodes = {node.key for node in subject}, study.network.nodes
    users = sorted(
        {
            nodes[x].id
            for key in keys
            for x in study.network.callers(key)
            if x not in keys and nodes[x].role != "test"
        }
    )
    if users:
        return (
            "refuted",
            f"It has {counted(len(users), 'caller')}, such as {users[0]}. See analyze_impact.",
        )
    if start := next(filter(None, map(bearings.entry_points(study).get, keys)), None):
        return (
            "unverifiable",
            f"No code here calls it, but it is an entry point: {start.detail or start.kind}.",
        )
    verdict, reason = _is_dead(study, subject)
    return (
        (verdict, reason)
        if verdict == "unverifiable"
        else ("confirmed", "No product code uses it.")
    )


def _is_current(study: Study, name: str) -> _Verdict:
    for adr in (adr for project in study.projects for adr in project.adrs):
        if name.casefold() in (adr.label.casefold(), adr.path.casefold()):
            study.shown.append(Shown("ADR", adr.path, adr.label))
            return (
                "confirmed" if adr.is_in_force else "refuted",
                f"{adr.label} is {adr.status or 'in force'}.",
            )
    ledger = study.desk.ledger
    decision = ledger.require(name)
    study.shown.append(Shown("decision", "", decision.id))
    if successor := ledger.successor(decision):
        return "refuted", f"It is superseded by {successor.id}: {successor.content.title}"
    status = ledger.status(decision)
    if status in ("draft", "conflict"):
        return "unverifiable", "It awaits a review."
    return "refuted" if status == "rejected" else "confirmed", f"It is {status}."


_RELATIONS: dict[str, Callable[..., _Verdict]] = {
    "calls": _calls,
    "reaches": _reaches,
    "impacts": lambda study, subject, others: _reaches(study, others, subject),
}
_PROPERTIES: dict[str, Callable[..., _Verdict]] = {"dead": _is_dead, "safe-to-change": _is_safe}
