"""Whether a decision is in the tracked files. A gate cannot rely on the log saying so."""

from openlore_gov.decisions.records import Decision
from openlore_gov.foundation.git import history
from openlore_gov.specs.project import Project


def is_in(project: Project, decision: Decision) -> bool:
    return any(name in project.decisions for name in decision.ids)


def was_committed(project: Project, decision: Decision) -> bool:
    """Whether this commit or an earlier one holds it. A person may since have removed it."""
    if is_in(project, decision):
        return True
    commit = project.snapshot.commit
    if commit is None or not decision.written_to:
        return False
    return project.cache.remember(
        "was written",
        f"{decision.id}{[project.snapshot.oid(path) for path in decision.written_to]}{commit.oid}",
        bool,
        lambda: history.ever_contained(
            project.snapshot.objects, commit, decision.id, decision.written_to
        ),
    )
