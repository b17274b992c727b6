"""Requirements, decisions and ADRs in brief. The lease notes each that is shown."""

from collections.abc import Iterable

from openlore_gov.analysis import governance
from openlore_gov.analysis.why import Requirement
from openlore_gov.analysis.work_tree import ShownItem, WorkTreeAnalysis
from openlore_gov.decisions.records import Decision
from openlore_gov.graph.records import Node
from openlore_gov.interfaces.mcp.tools.answers import clipped
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.specs.records import Adr

_LENGTH = 240


def requirement(analysis: WorkTreeAnalysis, found: Requirement) -> Json:
    link = found.link
    analysis.shown.append(ShownItem("requirement", found.project, link.requirement, link.spec))
    return {
        "domain": governance.spec_label(analysis, found.project, link.spec),
        "requirement": link.requirement or None,
        "text": clipped(found.text, _LENGTH),
        "at": f"{found.path}:{found.line}",
    }


def decision(analysis: WorkTreeAnalysis, found: Decision) -> Json:
    analysis.shown.append(ShownItem("decision", "", found.id))
    return {
        "id": found.id,
        "status": analysis.decision_store.status(found),
        "title": found.content.title,
        "rationale": clipped(found.content.rationale, _LENGTH),
        **({"model": found.model} if found.model else {}),
    }


def adr(analysis: WorkTreeAnalysis, found: Adr) -> Json:
    analysis.shown.append(ShownItem("ADR", found.path, found.label))
    return {
        "id": found.label,
        "title": found.title,
        "decision": clipped(found.decision, _LENGTH),
        "path": found.path,
    }


def over(analysis: WorkTreeAnalysis, nodes: Iterable[Node]) -> Json:
    """The requirements, and the decisions with the ADRs."""
    requirements, adrs, decisions = governance.over(analysis, nodes)
    return {
        "requirements": [requirement(analysis, each) for each in requirements],
        "governingDecisions": [decision(analysis, each) for each in decisions]
        + [adr(analysis, each) for each in adrs],
    }
