"""The groups of copied functions in a project."""

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.clones import CloneGroup, clones


class Duplicates(Struct, frozen=True):
    groups: list[CloneGroup]
    function_count: int  # Of the whole project.

    @property
    def copy_count(self) -> int:
        return sum(len(group.instances) for group in self.groups)

    @property
    def ratio(self) -> float:
        return self.copy_count / (self.function_count or 1)


def duplicates(analysis: WorkTreeAnalysis) -> Duplicates:
    """The groups that have at least one copy inside the project."""
    groups = [
        group
        for group in clones(analysis.workspace, analysis.index)
        if any(analysis.is_in_project(node.file) for node in group.instances)
    ]
    return Duplicates(groups, len(analysis.functions))
