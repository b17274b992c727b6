"""The inventories, put together from each file's entries."""

from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct

from openlore_gov.graph.index import Index
from openlore_gov.graph.inventory.mounts import Mounts, middleware_for, steps_of
from openlore_gov.graph.records import Role


class Route(Struct, frozen=True, rename="camel"):
    method: str  # `ANY` if the route does not say.
    path: str
    framework: str
    file: str
    line: int
    role: Role
    handler: str
    handler_id: str
    middleware: tuple[str, ...]  # Outermost first.


class Middleware(Struct, frozen=True, rename="camel"):
    name: str
    framework: str
    file: str
    line: int
    role: Role
    path: str
    order: int  # From 1, among those that are registered for this path.
    handler_id: str


class Field(Struct, frozen=True, rename="camel"):
    name: str
    type: str


class Schema(Struct, frozen=True, rename="camel"):
    name: str
    table: str  # Empty if the ORM chooses the name.
    orm: str
    file: str
    line: int
    role: Role
    fields: tuple[Field, ...]


class Component(Struct, frozen=True, rename="camel"):
    name: str
    framework: str
    file: str
    line: int
    role: Role
    props: tuple[str, ...]


class EnvVar(Struct, frozen=True, rename="camel"):
    name: str
    files: tuple[str, ...]
    has_default: bool  # Some code that reads it has a value to fall back on.
    required: bool  # Some code that reads it fails without it, or asserts that it is set.


class Package(Struct, frozen=True, rename="camel"):
    name: str
    version: str
    ecosystem: str
    is_dev: bool
    file: str


def routes(index: Index) -> list[Route]:
    mounts, rows = Mounts(index), []
    for step in steps_of(index, "route"):
        for place in mounts.places(step):
            path = place.path(step.path)
            chain = (*middleware_for(place.chain, path), *step.middleware)
            where = (step.file, step.line, step.role)
            rows.append(
                Route(step.method, path, place.framework, *where, step.name, step.handler_id, chain)
            )
    return sorted(dict.fromkeys(rows), key=attrgetter("path", "method", "file", "line"))


def middleware(index: Index) -> list[Middleware]:
    mounts, rows = Mounts(index), []
    for step in mounts.middleware:
        for place in mounts.places(step):
            path = place.path(step.path)
            where = (step.file, step.line, step.role)
            order = len(middleware_for(place.chain, path)) + 1
            rows.append(
                Middleware(step.name, place.framework, *where, path, order, step.handler_id)
            )
    return sorted(dict.fromkeys(rows), key=attrgetter("file", "path", "order", "line", "name"))


def schemas(index: Index) -> list[Schema]:
    entries = index.entries("schema")
    by_id = {entry["id"]: entry for entry in entries if entry["id"]}

    def fields(entry: dict[str, Any]) -> tuple[Field, ...]:
        lineage = [entry]
        for model in lineage:
            bases = [by_id[base] for base in model["bases"] if base in by_id]
            lineage += [base for base in bases if base not in lineage]
        types = {name: kind for model in reversed(lineage) for name, kind in model["fields"]}
        return tuple(Field(*pair) for pair in types.items())

    concrete = [
        Schema(
            row["name"],
            row["table"],
            row["orm"],
            row["file"],
            row["line"],
            row["role"],
            fields(row),
        )
        for row in entries
        if not row["is_abstract"]
    ]
    return sorted(concrete, key=attrgetter("name", "file", "line"))


def components(index: Index) -> list[Component]:
    rows = msgspec.convert(index.entries("component"), list[Component])
    return sorted(rows, key=attrgetter("name", "file", "line"))


def env_vars(index: Index) -> list[EnvVar]:
    uses: dict[str, list[dict[str, Any]]] = {}
    for entry in index.entries("env"):
        uses.setdefault(entry["name"], []).append(entry)
    variables = []
    for name, entries in sorted(uses.items()):
        # The product's own code decides whether it is required, if that code reads it at all.
        deciding = [use for use in entries if use["role"] == "product"] or entries
        ways = {use["way"] for use in deciding}
        files = tuple(sorted({use["file"] for use in entries}))
        variables.append(EnvVar(name, files, "default" in ways, "required" in ways))
    return variables


def packages(index: Index) -> list[Package]:
    rows = {
        Package(entry["name"], entry["version"], entry["ecosystem"], entry["is_dev"], entry["file"])
        for entry in index.entries("package")
    }
    return sorted(rows, key=attrgetter("ecosystem", "name", "file", "is_dev", "version"))
