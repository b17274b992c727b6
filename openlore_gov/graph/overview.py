"""What a newcomer should know of a project's code."""

from collections import Counter
from typing import Any

from msgspec import Struct

from openlore_gov.graph import risk, structure
from openlore_gov.graph.clusters import Cluster, clusters
from openlore_gov.graph.index import Index
from openlore_gov.graph.inventory import listing
from openlore_gov.graph.records import Node
from openlore_gov.graph.structure import EntryPoint, Violation
from openlore_gov.specs import projects
from openlore_gov.specs.project import Project

_ENOUGH_ENTRY_POINTS = 3


class Overview(Struct, frozen=True, kw_only=True):
    """It describes the product's code, without tests, examples and tooling."""

    label: str
    languages: dict[str, int]  # Numbers of files.
    functions: int
    hubs: list[Node]
    complex: list[Node]
    entry_points: list[EntryPoint]  # A library's API only where there are few others.
    clusters: list[Cluster]
    import_cycles: list[list[str]]
    violations: list[Violation]
    inventories: dict[str, int]
    specs: list[str]


def overview(index: Index, nested: list[Project]) -> Overview:
    """The overview of the first of the `nested` projects. The others lie inside it."""

    def is_in_project(path: str) -> bool:
        return projects.is_inside(path, nested[0].root)

    def find_entry_points(*, api: bool) -> list[EntryPoint]:
        return [
            each for each in structure.entry_points(index, api=api) if is_in_project(each.node.file)
        ]

    entry_points = find_entry_points(api=False)
    if len(entry_points) < _ENOUGH_ENTRY_POINTS:
        entry_points = find_entry_points(api=True)
    files = [
        file
        for file in index.files()
        if file.language and file.role == "product" and is_in_project(file.path)
    ]
    listings: dict[str, list[Any]] = {
        "routes": listing.routes(index),
        "middleware": listing.middleware(index),
        "schemas": listing.schemas(index),
        "components": listing.components(index),
    }
    inventories = {
        name: sum(item.role == "product" and is_in_project(item.file) for item in items)
        for name, items in listings.items()
    }
    inventories["env"] = sum(
        any(map(is_in_project, each.files)) for each in listing.env_vars(index)
    )
    inventories["packages"] = len(
        {each.name for each in listing.packages(index) if is_in_project(each.file)}
    )
    return Overview(
        label=index.state.label,
        languages=dict(Counter(each.language for each in files).most_common()),
        functions=sum(
            n for path, n in structure.function_counts(index).items() if is_in_project(path)
        ),
        hubs=[each for each in structure.hubs(index) if is_in_project(each.file)],
        complex=[
            each
            for each in structure.functions(index, risk.HIGH_COMPLEXITY)
            if is_in_project(each.file)
        ],
        entry_points=entry_points,
        clusters=[each for each in clusters(index) if is_in_project(each.files[0])],
        import_cycles=[each for each in structure.import_cycles(index) if is_in_project(each[0])],
        violations=[
            each for each in structure.violations(index, nested) if is_in_project(each.file)
        ],
        inventories=inventories,
        specs=sorted(nested[0].spec_paths),
    )
