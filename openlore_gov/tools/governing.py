"""Requirements, decisions and ADRs in brief. The lease notes each that is shown."""

from collections.abc import Iterable

from openlore_gov.decisions.records import Decision
from openlore_gov.graph.records import Node
from openlore_gov.orient import governance
from openlore_gov.orient.study import Shown, Study
from openlore_gov.orient.why import Requirement
from openlore_gov.specs.records import Adr
from openlore_gov.tools.shapes import clipped
from openlore_gov.tools.tool import Json

_LENGTH = 240


def requirement(study: Study, found: Requirement) -> Json:
    link = found.link
    study.shown.append(Shown("requirement", found.project, link.requirement, link.spec))
    return {
        "domain": governance.spec_label(study, found.project, link.spec),
        "requirement": link.requirement or None,
        "text": clipped(found.text, _LENGTH),
        "at": f"{found.path}:{found.line}",
    }


def decision(study: Study, found: Decision) -> Json:
    study.shown.append(Shown("decision", "", found.id))
    return {
        "id": found.id,
        "status": study.desk.status(found),
        "title": found.content.title,
        "rationale": clipped(found.content.rationale, _LENGTH),
        **({"model": found.model} if found.model else {}),
    }


def adr(study: Study, found: Adr) -> Json:
    study.shown.append(Shown("ADR", found.path, found.label))
    return {
        "id": found.label,
        "title": found.title,
        "decision": clipped(found.decision, _LENGTH),
        "path": found.path,
    }


def over(study: Study, nodes: Iterable[Node]) -> Json:
    """The requirements, and the decisions with the ADRs."""
    requirements, adrs, decisions = governance.over(study, nodes)
    return {
        "requirements": [requirement(study, each) for each in requirements],
        "governingDecisions": [decision(study, each) for each in decisions]
        + [adr(study, each) for each in adrs],
    }
