"""The evidence from which an agent mends a spec itself, with no model of ours."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis import governance
from openlore_gov.analysis.governance import Mapping
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import suggestions
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.authoring.specs import source_chunks, spec_text
from openlore_gov.authoring.specs.source_chunks import Chunk
from openlore_gov.drift.findings import Finding
from openlore_gov.foundation import documents
from openlore_gov.gates.check import Selection, check
from openlore_gov.specs import formats, parts
from openlore_gov.specs.project import Project


class RequirementLinks(Struct, frozen=True):
    mapping: Mapping
    suggestions: list[Suggestion]


class RepairEvidence(Struct, frozen=True, kw_only=True):
    project_root: str
    spec: str
    spec_path: str
    text: str
    format_problems: list[str]
    findings: list[Finding]
    requirements: list[RequirementLinks]
    code: list[Chunk]  # The files that have drifted come first.


def repair_evidence(
    analysis: WorkTreeAnalysis, domain: str, base: str | None, chunk_size: int
) -> RepairEvidence:
    """The findings are of changes since `base`, or else since each requirement was last edited."""
    project, spec = governance.require_spec(analysis, domain)
    spec_path = project.spec_paths[spec]
    selection = Selection(base=base) if base else Selection(debt=True)
    verdict = check(analysis.workspace, selection, replace(analysis.scope, domains=(spec,)))
    findings = [
        each for each in verdict.findings if (each.project, each.spec) == (project.root, spec)
    ]
    suggested = suggestions.suggest(analysis, [domain])
    mappings = [
        each
        for each in governance.mappings(analysis)
        if (each.project, each.spec) == (project, spec)
    ]
    requirements = [
        RequirementLinks(
            mapping, [each for each in suggested if each.requirement == mapping.requirement]
        )
        for mapping in mappings
        if mapping.requirement
    ]

    drifted = {finding.new_target.partition("::")[0] or finding.path for finding in findings}
    related = {node.file for mapping in mappings for node in mapping.functions}
    related.update(suggestion.path for suggestion in suggested)
    source_files = set(source_chunks.files(analysis))
    paths = sorted(drifted & source_files) + sorted((related - drifted) & source_files)
    return RepairEvidence(
        project_root=project.root,
        spec=spec,
        spec_path=spec_path,
        text=documents.decode(analysis.content(spec_path), spec_path),
        format_problems=list(_format_problems(project, spec)),
        findings=findings,
        requirements=requirements,
        code=[
            chunk for path in paths for chunk in source_chunks.chunks(analysis, path, chunk_size)
        ],
    )


def _format_problems(project: Project, spec: str) -> Iterator[str]:
    """What `openspec validate --strict` refuses most often."""
    if project.format_of(spec) != formats.OPENSPEC:
        return
    parsed = project.spec(spec)
    if parsed and len(parsed.purpose) < spec_text.LEAST_PURPOSE:
        yield f"Purpose is missing, or under {spec_text.LEAST_PURPOSE} characters."
    for part in parts.of(project, project.spec_paths[spec]):
        if not part.requirement:
            continue
        if not re.search(r"\b(SHALL|MUST)\b", part.text.partition("####")[0]):
            yield f"{part.requirement} has no SHALL or MUST."
        if not part.scenarios:
            yield f"{part.requirement} has no scenario."
