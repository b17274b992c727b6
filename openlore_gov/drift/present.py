"""Today's requirements and dependencies, by which a rough replay judges every past commit.

Working those out for each commit would take most of the replay's time.
"""

from openlore_gov.drift.dependencies import Dependencies
from openlore_gov.specs import requirement_index
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link


class Present:
    """All is computed at once, so that the workers of a replay share it."""

    def __init__(self, project: Project, links: list[Link], *, with_dependencies: bool) -> None:
        self.index = requirement_index.load(project)
        self.dependencies = Dependencies(project, links)
        if with_dependencies:
            self.dependencies.build_graphs()
