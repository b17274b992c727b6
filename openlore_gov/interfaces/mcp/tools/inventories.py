"""The tools that list routes, models and the like."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import msgspec

from openlore_gov.analysis import file_patterns
from openlore_gov.analysis.codebase import inventories
from openlore_gov.analysis.codebase.inventories import Inventory, Item
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.inventory import listing
from openlore_gov.interfaces.mcp.tools import pages, summaries
from openlore_gov.interfaces.mcp.tools.tool import Json, Pattern, Text

_Words = Annotated[Text, msgspec.Meta(description="Parts of a name or route")]


def get_route_inventory(
    analysis: WorkTreeAnalysis, query: _Words = "", file_pattern: Pattern = ""
) -> Json:
    """The HTTP routes, with their handlers and middleware."""
    routes = _chosen(analysis, listing.routes(analysis.index), query, file_pattern)
    counts = {
        "byMethod": Counter(route.method for route in routes.items),
        "byFramework": Counter(route.framework for route in routes.items),
    }
    answer = _inventory(analysis, "routes", routes, counts)
    for route in answer["routes"]:
        route["contractSource"] = "none"  # Request and response types are not read.
    return answer


def get_middleware_inventory(
    analysis: WorkTreeAnalysis, query: _Words = "", file_pattern: Pattern = ""
) -> Json:
    """The middleware, in the order that it runs."""
    middleware = _chosen(analysis, listing.middleware(analysis.index), query, file_pattern)
    return _inventory(analysis, "entries", middleware)


def get_schema_inventory(
    analysis: WorkTreeAnalysis, query: _Words = "", file_pattern: Pattern = ""
) -> Json:
    """The database models and tables, with their fields."""
    schemas = _chosen(analysis, listing.schemas(analysis.index), query, file_pattern)
    return _inventory(analysis, "schemas", schemas)


def get_ui_components(
    analysis: WorkTreeAnalysis, query: _Words = "", file_pattern: Pattern = ""
) -> Json:
    """The React, Vue, Svelte and Angular components, with their props."""
    components = _chosen(analysis, listing.components(analysis.index), query, file_pattern)
    return _inventory(analysis, "components", components)


def get_env_vars(
    analysis: WorkTreeAnalysis, query: _Words = "", file_pattern: Pattern = ""
) -> Json:
    """The environment variables that the code reads, and which of them it needs."""
    variables = [
        variable
        for variable in inventories.env_vars(analysis)
        if _fits(query, variable.name, file_pattern, variable.files)
    ]
    answer = {
        "cached": not analysis.index_work.resolved,
        "total": len(variables),
        "envVars": msgspec.to_builtins(variables),
    }
    if pages.is_long(answer):
        paths = [path for variable in variables for path in variable.files]
        answer |= summaries.names_or_folders((variable.name for variable in variables), paths)
    return answer


def get_external_packages(
    analysis: WorkTreeAnalysis, query: _Words = "", file_pattern: Pattern = ""
) -> Json:
    """The dependencies that the manifests declare."""
    packages = _chosen(analysis, listing.packages(analysis.index), query, file_pattern)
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
    if pages.is_long(answer):
        items = inventory.items
        answer |= summaries.names_or_folders(map(_name, items), [item.file for item in items])
    return answer


def _chosen(
    analysis: WorkTreeAnalysis, items: Sequence[Item], query: str, pattern: str
) -> Inventory[Item]:
    fitting = [item for item in items if _fits(query, _names(item), pattern, [item.file])]
    return inventories.of_product(analysis, fitting)


def _fits(query: str, names: str, pattern: str, paths: Sequence[str]) -> bool:
    has_words = all(word in names.casefold() for word in query.casefold().split())
    return has_words and (not pattern or any(file_patterns.matches(pattern, x) for x in paths))


def _name(item: Item) -> str:
    return f"{item.method} {item.path}" if isinstance(item, listing.Route) else item.name


def _names(item: Item) -> str:
    """All that a query may call an item."""
    if isinstance(item, listing.Route):
        return f"{_name(item)} {item.handler}"
    return f"{item.name} {item.table}" if isinstance(item, listing.Schema) else _name(item)
