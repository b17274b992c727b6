"""The tool that checks a claim."""

from openlore_gov.analysis.calls import claims
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools.tool import Json, Name, Text
from openlore_gov.specs.records import Adr


def verify_claim(
    analysis: WorkTreeAnalysis, kind: claims.Kind, subject: Name, object: Text = ""
) -> Json:
    """Check a claim before you state it: subject calls, reaches or impacts object; subject is dead
    or safe-to-change; a decision or ADR is current. Says unverifiable where it cannot tell."""
    checked = claims.verify(analysis, kind, subject, object)
    receipt: Json = {"tree": analysis.snapshot.tree}
    if isinstance(checked.subject, Node):
        receipt["subject"] = _cited(analysis, checked.subject)
    elif isinstance(checked.subject, Adr):
        analysis.show_adr(checked.subject.path, checked.subject.label)
    else:
        analysis.show_decision(checked.subject.id)
    if checked.object:
        receipt["object"] = _cited(analysis, checked.object)
    return {
        "claim": {"kind": kind, "subject": subject, "object": object or None},
        "verdict": checked.verdict.outcome,
        "reason": checked.verdict.reason,
        "receipt": receipt,
    }


def _cited(analysis: WorkTreeAnalysis, node: Node) -> Json:
    analysis.show_symbol(node)
    span = {"start": node.line, "end": node.end_line}
    return {"symbol": node.symbol, "filePath": node.file, "lineSpan": span}
