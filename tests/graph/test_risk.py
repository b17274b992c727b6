import pytest

from openlore_gov.graph.records import Node
from openlore_gov.graph.risk import Risk


@pytest.mark.parametrize(
    ("fan_in", "fan_out", "reached", "score", "level", "strategy"),
    [
        (4, 2, 0, 20, "low", "refactor freely"),
        (4, 1, 2, 21, "medium", "refactor with tests"),
        (5, 1, 2, 45, "medium", "refactor with tests"),
        (5, 3, 0, 46, "high", "introduce façade"),
        (5, 6, 12, 70, "high", "split responsibility (SRP)"),
        (1, 20, 18, 71, "critical", "decompose fan-out"),
        (1, 1, 80, 100, "critical", "incremental extraction"),
    ],
)
def test_the_score_decides_the_level_and_strategy(fan_in, fan_out, reached, score, level, strategy):
    node = Node(0, "a.py", "f", "f", "function", 1, 1, 1, "", 0, "product", "", fan_in, fan_out)
    risk = Risk(node, dict.fromkeys(range(reached), 1), {})
    assert (risk.score, risk.level, risk.strategy[0]) == (score, level, strategy)
