"""All the kinds of evidence together."""

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links.evidence import cited_ids, commits, planned_files, steps
from openlore_gov.authoring.links.evidence.pointers import Pointer
from openlore_gov.authoring.links.mentions import Mentions
from openlore_gov.specs import formats
from openlore_gov.specs.project import Project


def gather(analysis: WorkTreeAnalysis, project: Project, mentions: Mentions) -> list[Pointer]:
    """For each owner and place, the strongest pointer of each kind."""
    specs = [spec for spec in project.spec_paths if project.format_of(spec) != formats.OPENSPEC]
    if not specs:
        return []
    found = [
        *planned_files.pointers(analysis, project, specs, mentions),
        *commits.pointers(analysis, project, specs),
    ]
    specs_by_file: dict[str, set[str]] = {}
    for pointer in found:
        specs_by_file.setdefault(pointer.path, set()).add(pointer.spec)
    found += cited_ids.pointers(analysis, project, specs_by_file)
    found += steps.pointers(analysis, project, specs)
    strongest: dict[object, Pointer] = {}
    for each in sorted(found, key=lambda pointer: -pointer.weight):
        strongest.setdefault((each.spec, each.requirement, each.kind, each.path, each.node), each)
    return list(strongest.values())
