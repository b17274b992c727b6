"""The facts of one file. They depend on its content alone, not on its path or other files."""

from typing import Any, Literal

from msgspec import Struct

from openlore_gov.code.facts.expressions import Expr

ScopeKind = Literal[
    "module",
    "space",  # A namespace, to which other files may add.
    "class",  # Also a struct, interface, trait, enum or protocol.
    "extension",  # Members that are written apart from their class.
    "object",  # An object literal.
    "function",
    "block",
]
CallKind = Literal["calls", "decorates", "renders"]

# A scope's traits.
GETTER = 1  # Reading it runs it.
CONSTRUCTOR = 2
STATIC = 4  # On an extension: a bare name in it is no member of the receiver.
ABSTRACT = 8  # A function without a body, or an interface.
VARIADIC = 16
EXPLICIT_SELF = 32  # Called through its class, it takes the instance as its first argument.
# A class that other declarations of its name add to, or a function whose `SELF` may be an object.
OPEN = 64
MAIN = 128  # A program starts here.
TEST = 256  # A test, in a file whose name may not say so.
UNLISTED = 512  # It is not a node of the graph: a prototype, or the stub of an overload.
YIELDING = 1024  # A function that any other of its name hides, as a trait's does in Rust.

OUTLINE = "*"  # A key of `Summary.digests`.
MAX_SOURCE_BYTES = 4 * 1024 * 1024  # A larger file has no facts.
MAX_TEXT = 300  # Characters of a string that is kept, or of a signature that is shown.


class Scope(Struct, array_like=True, omit_defaults=True, eq=False):
    kind: ScopeKind
    parent: int = 0  # Scopes refer to each other by their index in `Facts.scopes`.
    host: int = 0  # The nearest scope that is a node of the graph, which may be this one.
    unit: int = 0  # The outermost function that is a node, if it lies in one.
    binds: dict[str, list[Expr]] = {}  # All that is assigned to each name.
    name: str = ""
    id: str = ""  # `Class.method`, and unique in the file. Only a node has one.
    traits: int = 0
    span: tuple[int, int, int, int] = (0, 0, 0, 0)  # First line, last line, start and end byte.
    signature: str = ""
    branches: int = 0
    mentions: list[tuple[Expr, int]] = []  # What may be a function that is not called, by line.
    returns: list[Expr] = []  # Its return statements. They count only if `result` is not declared.
    # The types of these are evaluated in the enclosing scope.
    parameters: list[tuple[str, Expr]] = []  # Without the receiver.
    required: int = 0
    result: Expr = None
    bases: list[Expr] = []
    owner: Expr = None  # The type that an extension extends.
    generics: list[str] = []
    private: dict[str, list[Expr]] = {}  # Names that only code inside can see, such as imports.
    wildcards: list[Expr] = []  # Modules, namespaces or classes whose members count as bound here.
    optional: list[int] = []  # Where arguments have labels: the parameters that may be left out.
    # These are not stored. They are set when the facts are placed in a program.
    file: Any = None
    outer: Any = None
    space: str | None = None

    @property
    def is_type(self) -> bool:
        return self.kind in ("class", "extension", "object")


class Call(Struct, array_like=True, omit_defaults=True, eq=False):
    scope: int = 0
    line: int = 0
    callee: Expr = None
    arguments: list[Expr] = []
    kind: CallKind = "calls"
    subject: int = 0  # The scope that a decorator or annotation stands on.
    types: list[Expr] = []  # Type arguments that are written out.


class Import(Struct, array_like=True, omit_defaults=True, frozen=True):
    written: str
    line: int
    names: tuple[str, ...] = ()
    is_type_only: bool = False


class Summary(Struct, array_like=True, omit_defaults=True):
    """What the rest of a program must know of a file before it looks inside."""

    skipped: str = ""  # Why there are no facts, if there are none.
    lines: int = 0
    has_errors: bool = False
    package: str = ""
    declares: dict[str, list[str]] = {}  # Names by namespace, relative to the package.
    extends: list[str] = []  # The last names of the types that it adds members to.
    demands: list[str] = []  # The methods of its interfaces, where types fit those by shape.
    # Checksums of the parts of the file, under these keys:
    #   a function's id   that outermost function
    #   `OUTLINE`         all that lies outside the functions
    #   `.name`           the statements that bind this top-level name
    #   the empty key     what affects every user of the file: its outline or, where
    #                     `Semantics.by_name` holds, its wildcard imports
    digests: dict[str, int] = {}
    inherits: list[str] = []  # The last names of its classes' bases, with `Semantics.mixins`.


class Facts(Struct, array_like=True):
    scopes: list[Scope]  # The first is the module.
    calls: list[Call]
    imports: list[Import]


def space_of(scope: Scope, scopes: list[Scope]) -> str:
    """A namespace's dotted name, below the file's package."""
    names = []
    while scope.kind != "module":
        if scope.kind == "space" and scope.name:
            names.append(scope.name)
        scope = scopes[scope.parent]
    return ".".join(reversed(names))


def shortened(signature: str) -> str:
    return signature if len(signature) <= MAX_TEXT else f"{signature[:MAX_TEXT]}…"
