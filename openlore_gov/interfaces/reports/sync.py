"""The result of a sync, as JSON."""

from typing import Any

import msgspec

from openlore_gov.authoring.syncing import SyncResult
from openlore_gov.foundation.log.sync import SyncCounts


def as_json(result: SyncResult, graph_facts: SyncCounts | None = None) -> dict[str, Any]:
    return {
        "remote": result.remote.name,
        "events": msgspec.to_builtins(result.events),
        "notes": msgspec.to_builtins(result.notes),
        "graph": msgspec.to_builtins(graph_facts),
        "conflicts": [decision.id for decision in result.conflicting_decisions],
        "learnings": {
            "new": [learning.id for learning in result.new_learnings],
            "conflicts": [learning.id for learning in result.conflicting_learnings],
        },
        "problems": result.problems,
    }
