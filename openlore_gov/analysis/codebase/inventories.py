"""Narrowing the index's inventories, such as its routes, to the project's product code."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.inventory import listing
from openlore_gov.graph.inventory.listing import (
    Component,
    EnvVar,
    Middleware,
    Package,
    Route,
    Schema,
)

Item = TypeVar("Item", bound=Route | Middleware | Schema | Component | Package)


class Inventory(Struct, Generic[Item], frozen=True):
    items: list[Item]
    in_tests: int  # How many were left out because tests declare them for their own use.


def of_product(analysis: WorkTreeAnalysis, items: Sequence[Item]) -> Inventory[Item]:
    in_project = [item for item in items if analysis.is_in_project(item.file)]
    kept = [item for item in in_project if not _is_in_test(item)]
    return Inventory(kept, len(in_project) - len(kept))


def env_vars(analysis: WorkTreeAnalysis) -> list[EnvVar]:
    """The variables that any file of the project reads."""
    variables = listing.env_vars(analysis.index)
    return [variable for variable in variables if any(map(analysis.is_in_project, variable.files))]


def _is_in_test(item: Route | Middleware | Schema | Component | Package) -> bool:
    return not isinstance(item, Package) and item.role == "test"
