"""The evidence with which an agent writes or mends a spec itself, with no model of ours."""

import re
from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from openlore_gov.analysis import function_context, governance
from openlore_gov.analysis.searching import Search
from openlore_gov.analysis.work_tree import ShownItem, WorkTreeAnalysis
from openlore_gov.authoring.links import suggestions
from openlore_gov.authoring.specs import source_chunks, spec_text, stages, survey
from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.gates.check import Selection, check
from openlore_gov.graph.inventory import listing
from openlore_gov.interfaces.mcp.tools import answers
from openlore_gov.interfaces.mcp.tools.tool import Json, Query, Word
from openlore_gov.interfaces.reports import json as drift_report
from openlore_gov.interfaces.reports.links import suggestion_json
from openlore_gov.specs import parts
from openlore_gov.specs.project import Project

_Cursor = Annotated[Word, Meta(description="nextCursor of the page before")]
_Domain = Annotated[Query, Meta(description="A spec, a folder, a file or a topic")]

_PAGE = 24_000  # Characters.
_FOUND_BY_WORDS = 8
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
_MEND = (
    "Read every page. For each gap, reword the requirement if the behaviour has changed, or else "
    "call acknowledge_drift; if the code is what is wrong, say so and leave the spec. Mend links "
    "with add_link and remove_link. Keep the names of requirements, and all text that is still "
    "true. Then call check_spec_drift."
)


def prepare_spec_generation(
    analysis: WorkTreeAnalysis, domain: _Domain, cursor: _Cursor = ""
) -> Json:
    """All that you need to write a spec yourself: its code, routes, models and tests, and the
    form. It comes in pages."""
    project = analysis.projects[0]
    paths, how = _files(analysis, project, domain)
    name = next((x for x in project.spec_paths if x.casefold() == domain.casefold()), None)
    name = name or survey.slug(re.sub(r"\.\w+$", "", domain.rstrip("/").rpartition("/")[2]))
    head = {
        "domain": name,
        "specFile": project.spec_path(name),
        "filesChosenBy": how,
        **answers.listed("files", paths, 200, str),
        "existingRequirements": project.requirement_names(name)
        if name in project.spec_paths
        else [],
        "instructions": _WRITE,
        "template": _TEMPLATE,
    }
    return _page(head, [*_facts(analysis, paths), *_code(analysis, paths)], cursor)


def prepare_spec_repair(
    analysis: WorkTreeAnalysis, domain: Query, base_ref: Word = "", cursor: _Cursor = ""
) -> Json:
    """All that you need to mend a spec yourself: its text, what has drifted since each requirement
    was edited or since baseRef, broken and missing links, and the code. It comes in pages."""
    project, spec = governance.require_spec(analysis, domain)
    path, scope = project.spec_paths[spec], replace(analysis.scope, domains=(spec,))
    selection = Selection(base=base_ref) if base_ref not in ("", "auto") else Selection(debt=True)
    verdict = check(analysis.workspace, selection, scope)
    found = [x for x in verdict.findings if (x.project, x.spec) == (project.root, spec)]
    offered = suggestions.suggest(analysis, [domain])
    mappings = [x for x in governance.mappings(analysis) if (x.project, x.spec) == (project, spec)]
    analysis.shown += (
        ShownItem("requirement", project.root, x.requirement, spec)
        for x in mappings
        if x.requirement
    )
    text = documents.decode(analysis.content(path), path)
    items: list[Json] = [
        {"kind": "spec", "text": text[at : at + _PAGE]} for at in range(0, len(text), _PAGE)
    ]
    items += ({"kind": "form", "message": each} for each in _faults_of_form(project, spec))
    items += ({"kind": "finding", "finding": drift_report.issue(each)} for each in found)
    for each in (x for x in mappings if x.requirement):
        items.append(
            {
                "kind": "requirement",
                "name": each.requirement,
                "links": [link.target for link in each.links],
                "broken": [link.target for link in each.broken],
                "suggestions": [
                    suggestion_json(x) for x in offered if x.requirement == each.requirement
                ],
            }
        )
    drifted = {each.new_target.partition("::")[0] or each.path for each in found}
    linked = {x.file for each in mappings for x in each.functions} | {x.path for x in offered}
    files = sorted(
        (drifted | linked) & {*source_chunks.files(analysis)}, key=lambda x: (x not in drifted, x)
    )
    head = {"domain": spec, "specFile": path, "findings": len(found), "instructions": _MEND}
    return _page(head, [*items, *_code(analysis, files)], cursor)


def _files(analysis: WorkTreeAnalysis, project: Project, domain: str) -> tuple[list[str], str]:
    every, wanted = source_chunks.files(analysis), survey.slug(domain)
    place = analysis.locate(domain)
    choices = {
        "links": lambda x: any(y.spec.casefold() == domain.casefold() for y in project.links_to(x)),
        "path": lambda x: f"{x}/".startswith(f"{place}/") or not place,
        "name": lambda x: wanted in map(survey.slug, re.sub(r"\.\w+$", "", x).split("/")),
    }
    for how, fits in choices.items():
        if found := [*filter(fits, every)]:
            return found, how
    hits = (each[0].node.file for each in Search(analysis, domain).files(_FOUND_BY_WORDS))
    if found := [path for path in hits if path in every]:
        return found, "words"
    areas = ", ".join(each.name for each in function_context.areas(analysis)[:20]) or "none"
    raise OpenloreError(f"no code fits {domain!r}. Name a folder or a file. The areas: {areas}")


def _facts(analysis: WorkTreeAnalysis, paths: list[str]) -> Iterator[Json]:
    for kind, found in (("route", listing.routes), ("model", listing.schemas)):
        every = msgspec.to_builtins(found(analysis.index))
        yield from ({"kind": kind, **each} for each in every if each["file"] in paths)
    for each in listing.env_vars(analysis.index):
        if not set(each.files).isdisjoint(paths):
            yield {"kind": "variable", "name": each.name, "required": each.required}
    for path in paths:
        nodes = (x for x in analysis.call_graph.by_file.get(path, ()) if x.is_function)
        if tests := [
            *dict.fromkeys(y.id for x in nodes for y in function_context.nearest_tests(analysis, x))
        ]:
            yield {"kind": "tests", "file": path, **answers.listed("tests", tests, 20, str)}


def _code(analysis: WorkTreeAnalysis, paths: list[str]) -> Iterator[Json]:
    for each in (piece for path in paths for piece in source_chunks.chunks(analysis, path, _PAGE)):
        yield {"kind": "code", "file": each.path, "symbols": each.symbols, "text": each.code}


def _faults_of_form(project: Project, spec: str) -> Iterator[str]:
    """What `openspec validate --strict` refuses most often."""
    parsed = project.spec(spec)
    if parsed and len(parsed.purpose) < spec_text.LEAST_PURPOSE:
        yield f"Purpose is missing, or under {spec_text.LEAST_PURPOSE} characters."
    for part in (x for x in parts.of(project, project.spec_paths[spec]) if x.requirement):
        if not re.search(r"\b(SHALL|MUST)\b", part.text.partition("####")[0]):
            yield f"{part.requirement} has no SHALL or MUST."
        if not part.scenarios:
            yield f"{part.requirement} has no scenario."


def _page(head: Json, items: list[Json], cursor: str) -> Json:
    """A cursor holds for these very items, so that no page is missed after an edit."""
    texts = [answers.encode(each) for each in items]
    pages = source_chunks.packed(range(len(items)), lambda at: len(texts[at]), _PAGE) or [[]]
    version = digest("".join(texts).encode())[:12]
    cursors = ["", *(f"{version}.{n}" for n in range(1, len(pages))), None]
    if cursor not in cursors:
        raise OpenloreError("the code or the spec has changed since that cursor. Start without one")
    at = cursors.index(cursor)
    return ({"domain": head["domain"]} if at else head) | {
        "page": at + 1,
        "pages": len(pages),
        "nextCursor": cursors[at + 1],
        "evidence": [items[number] for number in pages[at]],
    }
