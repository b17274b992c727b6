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


class Overview(Struct, frozen=True, kw_only=True):
    """Of the product's code, without its tests, examples and tooling."""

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


def overview(index: Index, found: list[Project]) -> Overview:
    """Of the first project, with those inside it."""

    def is_own(path: str) -> bool:
        return projects.is_inside(path, found[0].root)

    def starts(*, api: bool) -> list[EntryPoint]:
        return [each for each in structure.entry_points(index, api=api) if is_own(each.node.file)]

    files = [x for x in index.files() if x.language and x.role == "product" and is_own(x.path)]
    placed: dict[str, list[Any]] = {
        "routes": listing.routes(index),
        "middleware": listing.middleware(index),
        "schemas": listing.schemas(index),
        "components": listing.components(index),
    }
    inventories = {
        name: sum(x.role == "product" and is_own(x.file) for x in each)
        for name, each in placed.items()
    }
    inventories["env"] = sum(any(map(is_own, each.files)) for each in listing.env_vars(index))
    inventories["packages"] = len({x.name for x in listing.packages(index) if is_own(x.file)})
    return Overview(
        label=index.state.label,
        languages=dict(Counter(each.language for each in files).most_common()),
        functions=sum(n for path, n in structure.function_counts(index).items() if is_own(path)),
        hubs=[each for each in structure.hubs(index) if is_own(each.file)],
        complex=[x for x in structure.functions(index, risk.HIGH_COMPLEXITY) if is_own(x.file)],
        entry_points=declared if len(declared := starts(api=False)) > 2 else starts(api=True),
        clusters=[each for each in clusters(index) if is_own(each.files[0])],
        import_cycles=[each for each in structure.import_cycles(index) if is_own(each[0])],
        violations=[each for each in structure.violations(index, found) if is_own(each.file)],
        inventories=inventories,
        specs=sorted(found[0].spec_paths),
    )
