"""Requirements, decisions and ADRs as short JSON. The lease notes each one that is shown."""

from openlore_gov.analysis.governance import Governance, spec_label
from openlore_gov.analysis.likely_requirements import Relevant
from openlore_gov.analysis.why import Requirement
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.decisions.records import Decision
from openlore_gov.foundation import documents
from openlore_gov.graph.search.prose import Passage
from openlore_gov.interfaces.mcp.tools.answers import clipped
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr

_MAX_TEXT = 240
_MAX_CLAUSE = 200


def requirement_json(analysis: WorkTreeAnalysis, requirement: Requirement) -> Json:
    show_requirement(analysis, requirement)
    link = requirement.link
    return {
        "domain": spec_label(analysis, requirement.project, link.spec),
        "requirement": link.requirement or None,
        "text": clipped(requirement.text, _MAX_TEXT),
        "at": f"{requirement.path}:{requirement.line}",
    } | _history(requirement.is_history)


def relevant_json(analysis: WorkTreeAnalysis, relevant: Relevant) -> Json:
    """A likely requirement's `text` is the clause that fits. A linked one's is its statement."""
    fit = relevant.fit
    clause = clipped(fit.clause, _MAX_CLAUSE)
    if relevant.linked:
        answer = requirement_json(analysis, relevant.linked) | {"match": "linked"}
        if fit.clause not in relevant.linked.text.replace("**", "")[:_MAX_TEXT]:
            answer["clause"] = clause
        return answer
    analysis.show_requirement(fit.project, fit.spec, fit.name)
    return {
        "domain": spec_label(analysis, fit.project, fit.spec),
        "requirement": fit.name,
        "text": clause,
        "at": f"{fit.path}:{fit.line}",
        "match": "likely",
    } | _history(fit.is_history)


def _history(is_history: bool) -> Json:
    return {"history": True} if is_history else {}


def decision_json(analysis: WorkTreeAnalysis, decision: Decision) -> Json:
    analysis.show_decision(decision.id)
    answer = {
        "id": decision.id,
        "status": analysis.decision_store.status(decision),
        "title": decision.content.title,
        "rationale": clipped(decision.content.rationale, _MAX_TEXT),
    }
    if decision.model:
        answer["model"] = decision.model
    return answer


def adr_json(analysis: WorkTreeAnalysis, adr: Adr) -> Json:
    analysis.show_adr(adr.path, adr.label)
    return {
        "id": adr.label,
        "title": adr.title,
        "decision": clipped(adr.decision, _MAX_TEXT),
        "path": adr.path,
    }


def requirements_json(analysis: WorkTreeAnalysis, governance: Governance) -> list[Json]:
    return [requirement_json(analysis, requirement) for requirement in governance.requirements]


def decisions_json(analysis: WorkTreeAnalysis, governance: Governance) -> list[Json]:
    """The recorded decisions, followed by the ADRs."""
    decisions = [decision_json(analysis, decision) for decision in governance.decisions]
    return decisions + [adr_json(analysis, adr) for adr in governance.adrs]


def passage_json(analysis: WorkTreeAnalysis, passage: Passage, score: float, length: int) -> Json:
    """A part of a spec or an ADR that a search found, with its text cut to `length`."""
    show_passage(analysis, passage)
    part = passage.part
    return {
        "domain": spec_label(analysis, passage.project.root, passage.domain),
        "section": part.section,
        "title": part.title,
        "score": round(score, 2),
        "text": clipped(" ".join(part.text.split()), length),
    }


def show_requirement(analysis: WorkTreeAnalysis, requirement: Requirement) -> None:
    link = requirement.link
    analysis.show_requirement(requirement.project, link.spec, link.requirement)


def show_spec_text(analysis: WorkTreeAnalysis, project: Project, spec: str, text: str) -> None:
    """Note the requirements that start in `text`, which is a spec's file or a part of it."""
    blob = project.snapshot.blob(project.spec_paths[spec])
    assert blob
    lines = documents.read_text(blob).split("\n")
    as_shown = {line.strip(): line for line in text.splitlines(keepends=True)}
    for part in project.outline(blob).parts:
        first_line = as_shown.get("".join(lines[part.line - 1 : part.line]).strip())
        if part.requirement and first_line:
            analysis.show_requirement(project.root, spec, part.requirement, first_line)


def show_passage(analysis: WorkTreeAnalysis, passage: Passage) -> None:
    part = passage.part
    if part.requirement:
        analysis.show_requirement(
            passage.project.root, passage.domain, part.requirement, part.title
        )
    elif part.section == "adr":
        analysis.show_adr(passage.path, part.title.partition(":")[0])
