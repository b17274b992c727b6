"""The inventories, put together from each file's entries."""

from typing import Any

import msgspec
from msgspec import Struct

from openlore_gov.graph.index import Index
from openlore_gov.graph.inventory.mounts import Mounts, running, steps_of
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
    table: str  # Empty if it is left to the ORM.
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
    mounts, found = Mounts(index), []
    for step in steps_of(index, "route"):
        for place in mounts.places(step):
            path = place.path(step.path)
            chain = (*running(place.chain, path), *step.middleware)
            where = (step.file, step.line, step.role)
            found.append(
                Route(step.method, path, place.framework, *where, step.name, step.handler_id, chain)
            )
    return sorted(dict.fromkeys(found), key=lambda x: (x.path, x.method, x.file, x.line))


def middleware(index: Index) -> list[Middleware]:
    mounts, found = Mounts(index), []
    for step in mounts.middleware:
        for place in mounts.places(step):
            path, where = place.path(step.path), (step.file, step.line, step.role)
            order = len(running(place.chain, path)) + 1
            found.append(
                Middleware(step.name, place.framework, *where, path, order, step.handler_id)
            )
    return sorted(dict.fromkeys(found), key=lambda x: (x.file, x.path, x.order, x.line, x.name))


def schemas(index: Index) -> list[Schema]:
    entries = index.entries("schema")
    by_id = {entry["id"]: entry for entry in entries if entry["id"]}

    def fields(entry: dict[str, Any]) -> tuple[Field, ...]:
        line = [entry]
        for each in line:
            line += [by_id[x] for x in each["bases"] if x in by_id and by_id[x] not in line]
        types = {name: kind for each in reversed(line) for name, kind in each["fields"]}
        return tuple(Field(*pair) for pair in types.items())

    found = [
        Schema(x["name"], x["table"], x["orm"], x["file"], x["line"], x["role"], fields(x))
        for x in entries
        if not x["is_abstract"]
    ]
    return sorted(found, key=lambda x: (x.name, x.file, x.line))


def components(index: Index) -> list[Component]:
    found = msgspec.convert(index.entries("component"), list[Component])
    return sorted(found, key=lambda x: (x.name, x.file, x.line))


def env_vars(index: Index) -> list[EnvVar]:
    uses: dict[str, list[dict[str, Any]]] = {}
    for entry in index.entries("env"):
        uses.setdefault(entry["name"], []).append(entry)
    found = []
    for name, every in sorted(uses.items()):
        deciding = [each for each in every if each["role"] == "product"] or every
        ways = {each["way"] for each in deciding}
        files = tuple(sorted({each["file"] for each in every}))
        found.append(EnvVar(name, files, "default" in ways, "required" in ways))
    return found


def packages(index: Index) -> list[Package]:
    found = {
        Package(x["name"], x["version"], x["ecosystem"], x["is_dev"], x["file"])
        for x in index.entries("package")
    }
    return sorted(found, key=lambda x: (x.ecosystem, x.name, x.file, x.is_dev, x.version))
