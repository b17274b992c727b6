"""The graph as the rest of the program sees it."""

from typing import Literal

from msgspec import Struct

from openlore_gov.code.facts.records import shortened
from openlore_gov.code.resolve.edge_kinds import EdgeKind
from openlore_gov.code.symbol_names import with_path

NodeKind = Literal["module", "class", "function", "method"]
Role = Literal["product", "test", "example", "tooling"]
EntryKind = Literal[
    "route", "mount", "middleware", "schema", "component", "env", "package", "start", "request"
]


class Node(Struct, frozen=True, gc=False):
    key: int
    file: str
    symbol: str  # `Class.method`. Empty for the module.
    name: str
    kind: NodeKind
    line: int
    end_line: int
    complexity: int
    whole_signature: str
    traits: int
    role: Role
    language: str
    fan_in: int  # Distinct callers that have the same role, so tests do not count for the product.
    fan_out: int

    @property
    def id(self) -> str:
        return with_path(self.file, self.symbol)

    @property
    def signature(self) -> str:
        """As it is shown. To compare two, use `whole_signature`."""
        return shortened(self.whole_signature)

    @property
    def is_function(self) -> bool:
        return self.kind in ("function", "method")

    @property
    def class_name(self) -> str | None:
        return self.symbol.split(".")[-2] if self.kind == "method" and "." in self.symbol else None


class Edge(Struct, frozen=True, gc=False):
    source: int
    target: int
    kind: EdgeKind
    confidence: float
    line: int


class Entry(Struct, frozen=True, array_like=True):
    """One file's contribution to an inventory."""

    kind: EntryKind
    line: int
    fields: dict[str, object]
