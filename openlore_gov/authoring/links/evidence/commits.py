"""The commit that added a feature's spec, or ticked its tasks, usually brought its code."""

from collections.abc import Iterator

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links.evidence.pointers import Pointer, divided
from openlore_gov.foundation.git.churn import CommitFiles
from openlore_gov.specs import plans
from openlore_gov.specs.project import Project

_MAX_SPECS, _MAX_SOURCES = 3, 40  # In a wider commit, one cannot tell what went with what.
_WEIGHT = 3


def pointers(analysis: WorkTreeAnalysis, project: Project, specs: list[str]) -> Iterator[Pointer]:
    by_path, by_file = function_context.churn(analysis).by_path, analysis.call_graph.by_file
    commits: dict[str, CommitFiles] = {}
    specs_by_commit: dict[str, dict[str, None]] = {}
    for spec in specs:
        for path in (project.spec_paths[spec], *(x.path for x in plans.files_of(project, spec))):
            for each in by_path.get(path, ()):
                commits[each.commit] = each
                specs_by_commit.setdefault(each.commit, {})[spec] = None
    for commit, owners in specs_by_commit.items():
        paths = [path for path in commits[commit].paths if path in by_file]
        sources = sum(by_file[path][0].role != "test" for path in paths)
        if len(owners) > _MAX_SPECS or sources > _MAX_SOURCES:
            continue
        for spec in owners:
            for path in paths:
                yield Pointer(
                    spec=spec,
                    kind="commit",
                    path=path,
                    weight=divided(_WEIGHT, sources * len(owners)),
                    reason=f"commit {commit} changed the file with the spec or its tasks",
                )
