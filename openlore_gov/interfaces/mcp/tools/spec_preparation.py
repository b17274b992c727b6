"""The tools that give an agent the evidence to write or mend a spec itself, in pages."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Meta

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.specs import source_chunks, stages
from openlore_gov.authoring.specs.covering import CoveringSpec
from openlore_gov.authoring.specs.generation_evidence import generation_evidence
from openlore_gov.authoring.specs.repair_evidence import RequirementLinks, repair_evidence
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.mcp.tools import answers, governance_json
from openlore_gov.interfaces.mcp.tools.pages import ROOM
from openlore_gov.interfaces.mcp.tools.splitting import split_text
from openlore_gov.interfaces.mcp.tools.tool import Json, Query, Text
from openlore_gov.interfaces.reports import json as drift_report
from openlore_gov.interfaces.reports.links import suggestion_json

_Cursor = Annotated[Text, Meta(description="nextCursor of the page before")]
_Domain = Annotated[Query, Meta(description="A spec, a folder, a file or a topic")]

_CHUNK = 10_000  # Characters of a spec or of code in one item.
_TEMPLATE = """\
# <Name> Specification

## Purpose
<At least 50 characters.>

## Requirements

### Requirement: <Name>
The system SHALL <behaviour>.

#### Scenario: <Name>
- **GIVEN** <state>
- **WHEN** <event>
- **THEN** <outcome>
"""
_WRITE = (
    "Read every page, then write specFile in the form of template, keeping what is there. "
    f"{stages.RULES} Do not name code in the spec: call add_link for each requirement."
)
_EXTEND = (
    "Read every page, then add what is missing to specFile. It is a {} file: write as its other "
    "requirements are written, and keep their ids. Call add_link for each requirement."
)
_COVERED = (
    "First read the specs in coveredBy with get_spec. If one is about this code, add what is "
    "missing to it instead of writing specFile, and repeat nothing that it states. Otherwise:"
)
_MEND = (
    "Read every page. For each gap, reword the requirement if the behaviour has changed, or else "
    "call acknowledge_drift with its clause; if the code is what is wrong, say so and leave the "
    "spec. Mend links with add_link and remove_link. Keep the names of requirements, and all text "
    "that is still true. Then call check_spec_drift."
)


def prepare_spec_generation(
    analysis: WorkTreeAnalysis, domain: _Domain, cursor: _Cursor = ""
) -> Json:
    """All that you need to write a spec yourself: its code, routes, models and tests, and the
    form. It comes in pages."""
    evidence = generation_evidence(analysis, domain, _CHUNK)
    header = {
        "domain": evidence.spec,
        "specFile": evidence.spec_path,
        "filesChosenBy": evidence.files_chosen_by,
        **answers.listed("files", evidence.files, 200, str),
        "existingRequirements": evidence.existing_requirements,
        **answers.listed("coveredBy", evidence.covered_by, 10, _covering),
        "instructions": _WRITE,
        "template": _TEMPLATE,
    }
    if not evidence.spec_format.is_writable:
        header |= {"instructions": _EXTEND.format(evidence.spec_format.title), "template": ""}
    if evidence.covered_by:
        header["instructions"] = f"{_COVERED} {header['instructions']}"
    items: list[Json] = [
        {"kind": "route", **msgspec.to_builtins(route)} for route in evidence.routes
    ]
    items += ({"kind": "model", **msgspec.to_builtins(model)} for model in evidence.models)
    for variable in evidence.variables:
        items.append({"kind": "variable", "name": variable.name, "required": variable.required})
    for path, tests in evidence.tests.items():
        listed_tests = answers.listed("tests", tests, 20, lambda test: test.id)
        items.append({"kind": "tests", "file": path, **listed_tests})
    items += map(_code, evidence.code)
    return _page(header, items, cursor)


def _covering(covering: CoveringSpec) -> Json:
    return {
        "domain": covering.spec,
        "specFile": covering.path,
        "foundBy": covering.found_by,
        "files": covering.file_count,
        **answers.listed("requirements", covering.requirements, 3, str),
    }


def prepare_spec_repair(
    analysis: WorkTreeAnalysis, domain: Query, base_ref: Text = "", cursor: _Cursor = ""
) -> Json:
    """All that you need to mend a spec yourself: its text, what has drifted since each requirement
    was edited or since baseRef, broken and missing links, and the code. It comes in pages."""
    base = None if base_ref in ("", "auto") else base_ref
    evidence = repair_evidence(analysis, domain, base, _CHUNK)
    header = {
        "domain": evidence.spec,
        "specFile": evidence.spec_path,
        "findings": len(evidence.findings),
        "instructions": _MEND,
    }
    items: list[Json] = [{"kind": "spec", "text": text} for text in _pieces(evidence.text)]
    items += ({"kind": "form", "message": problem} for problem in evidence.format_problems)
    items += (
        {"kind": "finding", "finding": drift_report.issue(each)} for each in evidence.findings
    )
    items += map(_requirement, evidence.requirements)
    items += map(_code, evidence.code)
    page = _page(header, items, cursor)
    text = "".join(item["text"] for item in page["evidence"] if item["kind"] == "spec")
    project = analysis.decision_store.project(evidence.project_root)
    governance_json.show_spec_text(analysis, project, evidence.spec, text)
    return page


def _pieces(text: str) -> Iterator[str]:
    while text:
        piece, text = split_text(text, _CHUNK)
        yield piece


def _requirement(links: RequirementLinks) -> Json:
    return {
        "kind": "requirement",
        "name": links.mapping.requirement,
        "links": [link.target for link in links.mapping.links],
        "broken": [link.target for link in links.mapping.broken],
        "suggestions": [suggestion_json(suggestion) for suggestion in links.suggestions],
    }


def _code(chunk: source_chunks.Chunk) -> Json:
    return {"kind": "code", "file": chunk.path, "symbols": chunk.symbols, "text": chunk.code}


def _page(header: Json, items: list[Json], cursor: str) -> Json:
    """One page of the items. A cursor holds their digest, so an edit cannot make it skip any."""
    texts = [answers.encode(item) for item in items]
    # The header takes its room on the first page, as item number -1.
    sizes = [len(text.encode()) + len(",") for text in (*texts, answers.encode(header))]
    pages = source_chunks.packed(range(-1, len(items)), sizes.__getitem__, ROOM)
    version = digest("".join(texts).encode())[:12]
    cursors = ["", *(f"{version}.{number}" for number in range(1, len(pages))), None]
    if cursor not in cursors:
        raise OpenloreError("the code or the spec has changed since that cursor. Start without one")
    position = cursors.index(cursor)
    return {
        **(header if position == 0 else {"domain": header["domain"]}),
        "page": position + 1,
        "pages": len(pages),
        "nextCursor": cursors[position + 1],
        "evidence": [items[index] for index in pages[position] if index >= 0],
    }
