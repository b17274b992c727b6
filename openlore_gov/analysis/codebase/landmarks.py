"""The functions that stand out, and why each does."""

from collections import Counter
from typing import Literal

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.diffs.coupling import VOLATILE_COMMITS
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph import risk
from openlore_gov.graph.records import Node

Label = Literal["hub", "orchestrator", "chokepoint", "entrypoint", "volatile", "dead"]


class Landmark(Struct, frozen=True):
    node: Node
    labels: list[Label]


class Landmarks(Struct, frozen=True):
    landmarks: list[Landmark]  # The most called first.
    label_counts: dict[Label, int]  # Over all functions, whichever label was asked for.


def landmarks(analysis: WorkTreeAnalysis, label: Label | None = None) -> Landmarks:
    """The functions that have this label, or any label."""
    churn = function_context.churn(analysis)
    entry_points = function_context.entry_points(analysis)
    dead = {each.node.key for each in function_context.dead(analysis) if each.confidence != "low"}

    def labels_of(node: Node) -> list[Label]:
        labels: list[Label] = []
        if risk.is_hub(node):
            labels.append("hub")
        if node.fan_out >= risk.HIGH_FAN_OUT:
            labels.append("orchestrator")
        if risk.is_hub(node) and node.fan_out >= 3:
            labels.append("chokepoint")
        if node.key in entry_points:
            labels.append("entrypoint")
        if node.complexity >= 5 and churn.changes(node.file) >= VOLATILE_COMMITS:
            labels.append("volatile")
        if node.key in dead:
            labels.append("dead")
        return labels

    found = []
    counts: Counter[Label] = Counter()
    for node in sorted(analysis.functions, key=lambda node: (-node.fan_in, -node.fan_out)):
        if labels := labels_of(node):
            counts.update(labels)
            if label is None or label in labels:
                found.append(Landmark(node, labels))
    return Landmarks(found, counts)
