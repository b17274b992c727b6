"""The tools that list routes, models and the like."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.inventory import listing
from openlore_gov.interfaces.mcp.tools.tool import Json


def get_route_inventory(analysis: WorkTreeAnalysis) -> Json:
    """The HTTP routes, with their handlers and middleware."""
    answer = _inventory(analysis, "routes", listing.routes(analysis.index), "method", "framework")
    for route in answer["routes"]:
        route["contractSource"] = "none"  # Request and response types are not read.
    return answer


def get_middleware_inventory(analysis: WorkTreeAnalysis) -> Json:
    """The middleware, in the order that it runs."""
    return _inventory(analysis, "entries", listing.middleware(analysis.index))


def get_schema_inventory(analysis: WorkTreeAnalysis) -> Json:
    """The database models and tables, with their fields."""
    return _inventory(analysis, "schemas", listing.schemas(analysis.index))


def get_ui_components(analysis: WorkTreeAnalysis) -> Json:
    """The React, Vue, Svelte and Angular components, with their props."""
    return _inventory(analysis, "components", listing.components(analysis.index))


def get_env_vars(analysis: WorkTreeAnalysis) -> Json:
    """The environment variables that the code reads, and which of them it needs."""
    found = [
        each for each in listing.env_vars(analysis.index) if any(map(analysis.holds, each.files))
    ]
    return {
        "cached": not analysis.index_work.resolved,
        "total": len(found),
        "envVars": msgspec.to_builtins(found),
    }


def get_external_packages(analysis: WorkTreeAnalysis) -> Json:
    """The dependencies that the manifests declare."""
    return _inventory(analysis, "packages", listing.packages(analysis.index), "ecosystem")


def _inventory(analysis: WorkTreeAnalysis, key: str, items: Sequence[Any], *counted: str) -> Json:
    """What tests declare for themselves is no part of the product."""
    own = [each for each in msgspec.to_builtins(items) if analysis.holds(each["file"])]
    shown = [each for each in own if each.get("role") != "test"]
    return {
        "cached": not analysis.index_work.resolved,
        "total": len(shown),
        **{f"by{field.capitalize()}": Counter(x[field] for x in shown) for field in counted},
        key: shown,
        **({"inTestsOmitted": len(own) - len(shown)} if len(own) > len(shown) else {}),
    }
