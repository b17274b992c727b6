"""The tools and parameters that only the npm tool openlore has, and what a client is told."""

from collections.abc import Mapping

_NO_FEDERATION = "Each repository is read by itself: name another with `directory`"
_NO_PLANS = "Work is not planned here. For what each task touches, call analyze_impact"
_NO_VALUES = "Calls are followed, and values are not"
_PAGES = "Pages have a fixed size: follow nextCursor"

TOOLS = {
    "analyze_env_impact": "Call get_env_vars, then analyze_impact",
    "analyze_error_propagation": "Exceptions are not followed. For callees, call get_subgraph",
    "briefing_since": "Call detect_changes with a base",
    "certify_public_surface": "Call structural_diff",
    "change_impact_certificate": "Call blast_radius",
    "federation_status": _NO_FEDERATION,
    "find_clones": "Call get_duplicate_report",
    "get_health_map": "Call get_refactor_report or get_landmarks",
    "get_language_support": "For the languages that were read, call analyze_codebase",
    "get_style_fingerprint": "Style is not measured. For the team's conventions, call recall",
    "get_surprising_connections": "Call get_change_coupling or check_architecture",
    "locate_symbol_span": "Call get_function_body",
    "map_in_flight_conflicts": _NO_PLANS,
    "plan_parallel_work": _NO_PLANS,
    "report_coverage_gaps": "Call select_tests for the symbols in question",
    "spec_store_status": _NO_FEDERATION,
    "working_set_context": _NO_FEDERATION,
}

# Each with the value that asks for what is done anyway, and why any other changes nothing.
PARAMETERS: dict[str, tuple[object, str]] = {
    "declaredFootprint": ({}, _NO_PLANS),
    "directResolvedOnly": (False, "Callbacks and calls through a base class always count"),
    "federation": (False, _NO_FEDERATION),
    "federationRepos": ([], _NO_FEDERATION),
    "maxItems": (None, _PAGES),
    "maxResponseBytes": (None, _PAGES),
    "mode": (None, "This finds functions and classes. For literal text, use git grep"),
    "peerFootprints": ([], _NO_PLANS),
    "rankBy": ("distance", "There is one order"),
    "responseFormat": ("detailed", "There is one form. To shorten it, give a tokenBudget"),
    "useCallDistance": (True, "For the fewest hops, call trace_execution_path"),
    "valueLevel": (False, _NO_VALUES),
    "valueParam": ("", _NO_VALUES),
}


def ignored(given: Mapping[str, object]) -> dict[str, str]:
    """The arguments that asked for more than the answer gives, each with the reason."""
    return {
        name: why
        for name, (usual, why) in PARAMETERS.items()
        if given.get(name) not in (None, usual)
    }
