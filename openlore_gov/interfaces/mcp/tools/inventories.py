"""The tools that list routes, models and the like."""

from collections import Counter

import msgspec

from openlore_gov.analysis.codebase import inventories
from openlore_gov.analysis.codebase.inventories import Inventory, Item
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.inventory import listing
from openlore_gov.interfaces.mcp.tools.tool import Json


def get_route_inventory(analysis: WorkTreeAnalysis) -> Json:
    """The HTTP routes, with their handlers and middleware."""
    routes = inventories.of_product(analysis, listing.routes(analysis.index))
    counts = {
        "byMethod": Counter(route.method for route in routes.items),
        "byFramework": Counter(route.framework for route in routes.items),
    }
    answer = _inventory(analysis, "routes", routes, counts)
    for route in answer["routes"]:
        route["contractSource"] = "none"  # Request and response types are not read.
    return answer


def get_middleware_inventory(analysis: WorkTreeAnalysis) -> Json:
    """The middleware, in the order that it runs."""
    middleware = inventories.of_product(analysis, listing.middleware(analysis.index))
    return _inventory(analysis, "entries", middleware)


def get_schema_inventory(analysis: WorkTreeAnalysis) -> Json:
    """The database models and tables, with their fields."""
    schemas = inventories.of_product(analysis, listing.schemas(analysis.index))
    return _inventory(analysis, "schemas", schemas)


def get_ui_components(analysis: WorkTreeAnalysis) -> Json:
    """The React, Vue, Svelte and Angular components, with their props."""
    components = inventories.of_product(analysis, listing.components(analysis.index))
    return _inventory(analysis, "components", components)


def get_env_vars(analysis: WorkTreeAnalysis) -> Json:
    """The environment variables that the code reads, and which of them it needs."""
    variables = inventories.env_vars(analysis)
    return {
        "cached": not analysis.index_work.resolved,
        "total": len(variables),
        "envVars": msgspec.to_builtins(variables),
    }


def get_external_packages(analysis: WorkTreeAnalysis) -> Json:
    """The dependencies that the manifests declare."""
    packages = inventories.of_product(analysis, listing.packages(analysis.index))
    counts = {"byEcosystem": Counter(package.ecosystem for package in packages.items)}
    return _inventory(analysis, "packages", packages, counts)


def _inventory(
    analysis: WorkTreeAnalysis, key: str, inventory: Inventory[Item], counts: Json | None = None
) -> Json:
    answer = {
        "cached": not analysis.index_work.resolved,
        "total": len(inventory.items),
        **(counts or {}),
        key: msgspec.to_builtins(inventory.items),
    }
    if inventory.in_tests:
        answer["inTestsOmitted"] = inventory.in_tests
    return answer
