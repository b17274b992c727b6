"""Checking a claim about the code or a decision. Where the graph cannot tell, it says so."""

from typing import Literal

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.function_context import label
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code import roles
from openlore_gov.decisions.records import Decision
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.wording import counted
from openlore_gov.graph import paths
from openlore_gov.graph.call_graph import walk
from openlore_gov.graph.dead import is_implicit
from openlore_gov.graph.records import Node
from openlore_gov.specs.records import Adr

Kind = Literal["calls", "reaches", "impacts", "dead", "safe-to-change", "decision-current"]


class Verdict(Struct, frozen=True):
    outcome: Literal["confirmed", "refuted", "unverifiable"]
    reason: str


class CheckedClaim(Struct, frozen=True):
    """A verdict, with what the claim's names were taken to mean."""

    verdict: Verdict
    subject: Node | Adr | Decision
    object: Node | None = None


def verify(analysis: WorkTreeAnalysis, kind: Kind, subject: str, object: str = "") -> CheckedClaim:
    if kind == "decision-current":
        return _check_decision(analysis, subject)
    if kind in ("dead", "safe-to-change"):
        nodes = analysis.nodes_in(subject)
        verdict = _is_dead(analysis, nodes[0]) if kind == "dead" else _is_safe(analysis, nodes)
        return CheckedClaim(verdict, nodes[0])
    if not object:
        raise OpenloreError(f"a claim of {kind} needs an object")
    subjects, objects = analysis.nodes_in(subject), analysis.nodes_in(object)
    if kind == "calls":
        verdict = _calls(analysis, subjects, objects)
    elif kind == "reaches":
        verdict = _reaches(analysis, subjects, objects)
    else:
        verdict = _reaches(analysis, objects, subjects)
    return CheckedClaim(verdict, subjects[0], objects[0])


def _calls(analysis: WorkTreeAnalysis, callers: list[Node], callees: list[Node]) -> Verdict:
    call_graph = analysis.call_graph
    keys = {node.key for node in callees}
    for node in callers:
        for edge in call_graph.edges_from(node.key):
            if edge.target in keys and edge.kind not in ("references", "inherits"):
                reason = f"{label(node)} {edge.kind} it at {node.file}:{edge.line}."
                return Verdict("confirmed", reason)
    if any(keys & call_graph.callees(node.key).keys() for node in callers):
        reason = "It passes it on, inherits from it, or calls a method that it overrides."
        return Verdict("unverifiable", reason)
    return _refute_unless_unresolved(analysis, callers, callees, "There is no such call")


def _reaches(analysis: WorkTreeAnalysis, sources: list[Node], targets: list[Node]) -> Verdict:
    call_graph = analysis.call_graph
    start, goal = [node.key for node in sources], [node.key for node in targets]
    if route := paths.cheapest(call_graph, start, goal):
        return Verdict("confirmed", " → ".join(label(call_graph.nodes[key]) for key in route))
    reached = [call_graph.nodes[key] for key in walk(start, call_graph.functions_called)]
    leading_there = [call_graph.nodes[key] for key in walk(goal, call_graph.callers)]
    sought = [node for node in leading_there if node.role != "test"] or targets
    return _refute_unless_unresolved(analysis, reached, sought, "There is no chain of calls")


def _refute_unless_unresolved(
    analysis: WorkTreeAnalysis, searched: list[Node], sought: list[Node], finding: str
) -> Verdict:
    """A missing edge proves nothing if the searched code may use a sought node without one."""
    unseen = function_context.unseen(analysis)
    by_file: dict[str, list[Node]] = {}
    for node in searched:
        by_file.setdefault(node.file, []).append(node)
    skipped = {
        target for each in analysis.imports if each.file in by_file and (target := each.target)
    }
    skipped -= analysis.call_graph.by_file.keys()
    for node in sought:
        for use in unseen.written(node, lambda path: path in by_file or path in skipped):
            around = by_file.get(use.file, [])
            if not around or any(each.line <= use.line <= each.end_line for each in around):
                return Verdict("unverifiable", f"{finding} in the graph, but {use}.")
    return Verdict("refuted", f"{finding}.")


def _is_dead(analysis: WorkTreeAnalysis, node: Node) -> Verdict:
    call_graph = analysis.call_graph
    for dead in function_context.dead(analysis):
        if dead.node.key == node.key:
            reason = f"{dead.reason[0].upper()}{dead.reason[1:]}."
            return Verdict("unverifiable" if dead.confidence == "low" else "confirmed", reason)
    _, *users = function_context.liveness(analysis).alive.back_from(node.key)
    if not users:
        users = list(call_graph.callers(node.key))[:1]
    if users:
        chain = " → ".join(call_graph.nodes[key].id for key in reversed(users))
        return Verdict("refuted", f"It is used by {chain}.")
    if entry := function_context.entry_points(analysis).get(node.key):
        return Verdict("refuted", f"It is an entry point: {entry.detail or entry.kind}.")
    reason = "No use is seen, but classes, tests and special methods are not judged."
    return Verdict("unverifiable", reason)


def _is_safe(analysis: WorkTreeAnalysis, nodes: list[Node]) -> Verdict:
    call_graph = analysis.call_graph
    keys = {node.key for node in nodes}
    callers = {
        call_graph.nodes[caller].id
        for key in keys
        for caller in call_graph.callers(key)
        if caller not in keys and call_graph.nodes[caller].role != "test"
    }
    if callers:
        count = counted(len(callers), "caller")
        return Verdict("refuted", f"It has {count}, such as {min(callers)}. See analyze_impact.")
    for key in keys:
        if entry := function_context.entry_points(analysis).get(key):
            reason = (
                f"No code here calls it, but it is an entry point: {entry.detail or entry.kind}."
            )
            return Verdict("unverifiable", reason)
    if uses := function_context.possible_callers(analysis, nodes):
        return Verdict("unverifiable", f"No caller is seen, but {'; '.join(map(str, uses))}.")
    subject = nodes[0]
    if not subject.symbol:
        for each in analysis.imports:
            if each.target == subject.file and not roles.is_test(each.file):
                return Verdict("refuted", f"It is imported at {each.file}:{each.line}.")
        return Verdict("unverifiable", "Nothing imports it, but it may be run or loaded by path.")
    if is_implicit(subject):
        return Verdict("unverifiable", "No caller is seen, but it may be called implicitly.")
    return Verdict("confirmed", "No product code uses it.")


def _check_decision(analysis: WorkTreeAnalysis, name: str) -> CheckedClaim:
    """Whether an ADR, or else a recorded decision, is still in force."""
    for project in analysis.projects:
        for adr in project.adrs:
            if name.casefold() in (adr.label.casefold(), adr.path.casefold()):
                reason = f"{adr.label} is {adr.status or 'in force'}."
                verdict = Verdict("confirmed" if adr.is_in_force else "refuted", reason)
                return CheckedClaim(verdict, adr)
    decision = analysis.decision_store.ledger.require(name)
    return CheckedClaim(_is_current(analysis, decision), decision)


def _is_current(analysis: WorkTreeAnalysis, decision: Decision) -> Verdict:
    ledger = analysis.decision_store.ledger
    if successor := ledger.successor(decision):
        return Verdict("refuted", f"It is superseded by {successor.id}: {successor.content.title}")
    status = ledger.status(decision)
    if status in ("draft", "conflict"):
        return Verdict("unverifiable", "It awaits a review.")
    return Verdict("refuted" if status == "rejected" else "confirmed", f"It is {status}.")
