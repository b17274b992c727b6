"""The tools that list routes, models and the like."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec

from openlore_gov.graph.inventory import listing
from openlore_gov.orient.study import Study
from openlore_gov.tools.tool import Json


def get_route_inventory(study: Study) -> Json:
    """The HTTP routes, with their handlers and middleware."""
    answer = _inventory(study, "routes", listing.routes(study.index), "method", "framework")
    for route in answer["routes"]:
        route["contractSource"] = "none"  # Request and response types are not read.
    return answer


def get_middleware_inventory(study: Study) -> Json:
    """The middleware, in the order that it runs."""
    return _inventory(study, "entries", listing.middleware(study.index))


def get_schema_inventory(study: Study) -> Json:
    """The database models and tables, with their fields."""
    return _inventory(study, "schemas", listing.schemas(study.index))


def get_ui_components(study: Study) -> Json:
    """The React, Vue, Svelte and Angular components, with their props."""
    return _inventory(study, "components", listing.components(study.index))


def get_env_vars(study: Study) -> Json:
    """The environment variables that the code reads, and which of them it needs."""
    found = [each for each in listing.env_vars(study.index) if any(map(study.holds, each.files))]
    return {
        "cached": not study.work.resolved,
        "total": len(found),
        "envVars": msgspec.to_builtins(found),
    }


def get_external_packages(study: Study) -> Json:
    """The dependencies that the manifests declare."""
    return _inventory(study, "packages", listing.packages(study.index), "ecosystem")


def _inventory(study: Study, key: str, items: Sequence[Any], *counted: str) -> Json:
    """What tests declare for themselves is no part of the product."""
    own = [each for each in msgspec.to_builtins(items) if study.holds(each["file"])]
    shown = [each for each in own if each.get("role") != "test"]
    return {
        "cached": not study.work.resolved,
        "total": len(shown),
        **{f"by{field.capitalize()}": Counter(x[field] for x in shown) for field in counted},
        key: shown,
        **({"inTestsOmitted": len(own) - len(shown)} if len(own) > len(shown) else {}),
    }
