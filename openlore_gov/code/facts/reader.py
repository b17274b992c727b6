"""From a syntax tree to facts. A language supplies a query, and a handler for each capture."""

import heapq
import re
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from tree_sitter import Node

from openlore_gov.code import symbol_names
from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import (
    MAX_TEXT,
    UNLISTED,
    Call,
    CallKind,
    Facts,
    Import,
    Scope,
    ScopeKind,
    shortened,
)

MAX_NESTING = 40  # What lies deeper in one expression is unknown. Its calls are still found.
_MAY_HAVE_COMMENT = re.compile(rb"#|//|/\*")


class Reader:
    """Captures are handled in source order, outer nodes first: `@name` by `on_name(node)`.

    `value(node)` goes to the method `value_<node type>`, and `type(node)` to `type_<node type>`.
    A node with no such method is unknown. Handlers must expect any field to be missing, as the
    tree may have errors.
    """

    # Node types that stand for their last named child, such as parentheses.
    TRANSPARENT: ClassVar[tuple[str, ...]] = ()
    # Node types whose value is the result of the call that a handler records for them.
    CALLS: ClassVar[tuple[str, ...]] = ()
    # Node types whose value is the scope that a handler opens for them.
    DEFINITIONS: ClassVar[tuple[str, ...]] = ()
    _values: ClassVar[dict[str, Callable[[Any, Node], Expr]]]
    _types: ClassVar[dict[str, Callable[[Any, Node], Expr]]]

    def __init_subclass__(cls) -> None:
        def methods(prefix: str) -> dict[str, Callable[[Any, Node], Expr]]:
            names = (name for name in dir(cls) if name.startswith(prefix))
            return {name.removeprefix(prefix): getattr(cls, name) for name in names}

        cls._values = {
            **dict.fromkeys(cls.TRANSPARENT, lambda self, node: self.value(last(node))),
            **dict.fromkeys(cls.CALLS, cls.result_of),
            **dict.fromkeys(cls.DEFINITIONS, cls.definition_of),
            **methods("value_"),
        }
        inner = dict.fromkeys(cls.TRANSPARENT, lambda self, node: self.type(last(node)))
        cls._types = {**inner, **methods("type_")}

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.package = ""
        # In a component's file, the byte at which the code made from its markup follows the script.
        self.markup_start: int | None = None
        self.module = self.scope = Scope("module")  # `scope` is the innermost at this capture.
        self.facts = Facts([self.module], [], [])
        self.numbers: dict[Scope, int] = {self.module: 0}
        self.position = 0  # Of this capture.
        # What functions bind outside themselves, such as `self.total`, with its position.
        self.crossings: list[tuple[int, tuple[object, ...]]] = []
        # The top-level names that are bound, with their positions.
        self.globals: list[tuple[int, str]] = []
        self._open: list[tuple[int, Scope]] = [(len(source) + 1, self.module)]  # With their ends.
        self._waiting: list[tuple[int, int, int]] = []  # A heap of scopes that have yet to begin.
        self._slots: dict[int, int] = {}  # The number of each scope, by the id of its node.
        self._call_slots: dict[int, int] = {}
        self._ids: dict[str, int] = {}
        self._declared: set[tuple[Scope, str]] = set()
        self._mentioned: set[tuple[Scope, Expr]] = set()
        self._nesting = 0

    def read(self, captures: dict[str, list[Node]]) -> None:
        handlers = [getattr(self, f"on_{name}") for name in sorted(captures)]
        events = [
            (node.start_byte, -node.end_byte, number, position, node)
            for number, name in enumerate(sorted(captures))
            for position, node in enumerate(captures[name])
        ]
        events.sort()
        stack, waiting = self._open, self._waiting
        for start, _, number, _, node in events:
            while waiting and waiting[0][0] <= start:
                _, end, scope = heapq.heappop(waiting)
                stack.append((-end, self.facts.scopes[scope]))
            while stack[-1][0] <= start:
                stack.pop()
            self.scope, self.position = stack[-1][1], start
            handlers[number](node)

    def on_branch(self, node: Node) -> None:
        """A decision point, for McCabe's complexity."""
        self.facts.scopes[self.scope.host].branches += 1

    def on_constant(self, node: Node) -> None:
        """The name of a constant that leads to no code, such as an enumerator.

        It is bound as `#NAME`, so that the gate can find its file and it hides no other name.
        """
        if self.scope.kind in ("module", "space"):
            self.bind(f"#{self.text(node)}", None)

    def on_mention(self, node: Node) -> None:
        """A name or attribute that is read, and may be a function or a getter."""
        self.mention(self.value(node), node)

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def value(self, node: Node | None) -> Expr:
        convert = self._values.get(node.type) if node else None
        if node is None or convert is None or self._nesting > MAX_NESTING:
            return None
        self._nesting += 1
        expr = convert(self, node)
        self._nesting -= 1
        return expr

    def type(self, node: Node | None) -> Expr:
        convert = self._types.get(node.type) if node else None
        if node is None or convert is None or self._nesting > MAX_NESTING:
            return None
        self._nesting += 1
        expr = convert(self, node)
        self._nesting -= 1
        return expr

    def literal(self, text: str) -> Expr:
        """A string literal. A long one is not a route or a name, so its text is dropped."""
        return (x.TEXT, text if len(text) <= MAX_TEXT else "")

    def result_of(self, node: Node) -> int:
        """A call's number, which may be asked for before the call is recorded."""
        number = self._call_slots.setdefault(node.id, len(self.facts.calls))
        if number == len(self.facts.calls):
            self.facts.calls.append(Call())
        return number

    def definition_of(self, node: Node) -> Expr:
        """A scope as a value, which may be asked for before it is opened."""
        number = self._slots.setdefault(node.id, len(self.facts.scopes))
        if number == len(self.facts.scopes):
            self.facts.scopes.append(Scope("block"))
        return (x.DEFINITION, number)

    def call(
        self,
        node: Node,
        callee: Expr,
        arguments: list[Expr],
        *,
        at: Node | None = None,
        kind: CallKind = "calls",
        subject: Node | None = None,
        types: Iterable[Expr] = (),
    ) -> None:
        """Record a call. `at` gives its line, and `subject` is what a decorator decorates."""
        decorated = self.definition_of(subject)[1] if subject else 0
        line = (at or node).start_point[0] + 1
        call = Call(self.numbers[self.scope], line, callee, arguments, kind, decorated, list(types))
        self.facts.calls[self.result_of(node)] = call

    def mention(self, expr: Expr, node: Node) -> None:
        if expr is not None and (self.scope, expr) not in self._mentioned:
            self._mentioned.add((self.scope, expr))
            self.scope.mentions.append((expr, node.start_point[0] + 1))

    def imports(
        self, written: str, node: Node, names: Iterable[str] = (), *, type_only: bool = False
    ) -> Expr:
        self.facts.imports.append(Import(written, node.start_point[0] + 1, tuple(names), type_only))
        return (x.IMPORT, written)

    def open(
        self,
        kind: ScopeKind,
        node: Node,
        name: str = "",
        *,
        body: Node | None = None,
        traits: int = 0,
        generics: dict[str, Expr] | None = None,
        parent: Scope | None = None,
    ) -> Scope:
        """A scope that holds what follows in `node`, from `body` on. Its name is not bound.

        A named class or function is a node of the graph. `generics` are its type parameters, each
        with its bound.
        """
        outer = parent or self.scope
        if generics:
            outer = self.detached("block", outer)
            for variable, bound in generics.items():
                outer.binds |= {variable: [(x.VARIABLE, variable)], f"<{variable}": [bound]}
        number = self.definition_of(node)[1]
        scope = Scope(kind, self.numbers[outer], outer.host, outer.unit, name=name, traits=traits)
        scope.generics = list(generics or ())
        self.facts.scopes[number], self.numbers[scope] = scope, number
        start, end = node.start_byte, node.end_byte
        inside = body.start_byte if body else start
        scope.span = (node.start_point[0] + 1, node.end_point[0] + 1, start, end)
        if name and kind in ("class", "function") and not traits & UNLISTED:
            scope.id, scope.host = self._unique(self._qualified(scope)), number
            scope.unit = outer.unit or (number if kind == "function" else 0)
            self.sign(scope, body)
        heapq.heappush(self._waiting, (inside, -end, number))
        return scope

    def define(
        self, kind: ScopeKind, node: Node, name: str, *, private: bool = False, **options: Any
    ) -> Scope:
        """Open a scope, and bind its name where it stands."""
        home = options.get("parent") or self.scope
        self.bind(name, self.definition_of(node), home, source=home, private=private)
        return self.open(kind, node, name, **options)

    def sign(self, scope: Scope, body: Node | None, start: Node | None = None) -> None:
        """Take the text before `body` as the signature."""
        begin = start.start_byte if start else scope.span[2]
        end = body.start_byte if body else scope.span[3]
        is_whole = scope.kind == "function"  # A change to its last parameter has to show.
        end = end if is_whole else min(end, begin + 4 * MAX_TEXT)
        head = self.source[begin:end] if scope.id else b""
        if body and body.parent and _MAY_HAVE_COMMENT.search(head):
            head = _without_comments(head, begin, body.parent)
        words = " ".join(head.decode(errors="replace").split()).rstrip(" :;")
        scope.signature = words if is_whole else shortened(words)

    def block(self, start: int, end: int) -> Scope:
        """A scope for variables that are visible between these bytes only."""
        scope = self.detached("block", self.scope)
        heapq.heappush(self._waiting, (start, -end, self.numbers[scope]))
        return scope

    def detached(self, kind: ScopeKind, outer: Scope, name: str = "") -> Scope:
        """A scope with no place in the source, such as the extension that gathers Go's methods."""
        scope = Scope(kind, self.numbers[outer], outer.host, outer.unit, name=name)
        self.numbers[scope] = len(self.facts.scopes)
        self.facts.scopes.append(scope)
        return scope

    def bind(
        self,
        name: str,
        expr: Expr,
        scope: Scope | None = None,
        *,
        source: Scope | None = None,
        declared: bool = False,
        private: bool = False,
    ) -> None:
        """Add a value to a name. Once a name has a `declared` type, its other values are ignored.

        The expression is evaluated in `source`. Both scopes default to the present one.
        """
        scope, source = scope or self.scope, source or self.scope
        if source.unit != scope.unit:
            crossing = (scope.id, name, self.facts.scopes[source.unit].id, declared)
            self.crossings.append((self.position, crossing))
        if scope is self.module:
            self.affects(name)
        values = (scope.private if private else scope.binds).setdefault(name, [])
        if (scope, name) in self._declared:
            if not declared:
                return
        elif declared:
            self._declared.add((scope, name))
            values.clear()
        if expr is not None:
            values.append(expr if source is scope else self.within(source, expr))

    def affects(self, name: str = "") -> None:
        """Note that this statement affects a top-level name or, if none is given, any of them."""
        self.globals.append((self.position, name))

    def is_declared(self, scope: Scope, name: str) -> bool:
        return (scope, name) in self._declared

    def within(self, scope: Scope, expr: Expr) -> Expr:
        return None if expr is None else (x.WITHIN, self.numbers[scope], expr)

    def parameter(
        self, function: Scope, name: str, declared: Expr, *, optional: bool = False
    ) -> Expr:
        """Add a parameter, and bind its name if it has one. Returns its value in the function."""
        value = (x.PARAMETER, len(function.parameters))
        function.parameters.append((name, declared))
        if not optional:
            function.required += 1
        if name:
            self.bind(name, value, function, source=function, declared=declared is not None)
        return value

    def expected(self, node: Node, arguments: Node | None) -> Expr:
        """The type that a callee declares for `node`, one of these arguments of a call."""
        call = arguments.parent if arguments else None
        if arguments is None or call is None or node not in (given := parts(arguments)):
            return None
        return (x.EXPECTED, self.result_of(call), given.index(node))

    def returns(self, expr: Expr) -> None:
        function = self.enclosing("function")
        if function and function.result is None and expr is not None:
            function.returns.append(
                expr if function is self.scope else self.within(self.scope, expr)
            )

    def enclosing(self, *kinds: ScopeKind, start: Scope | None = None) -> Scope | None:
        scope = start or self.scope
        while scope.kind not in kinds:
            if scope is self.module:
                return None
            scope = self.outer(scope)
        return scope

    def outer(self, scope: Scope) -> Scope:
        return self.facts.scopes[scope.parent]

    def _qualified(self, scope: Scope) -> str:
        """The name of a scope after those around it. Namespaces are left out."""
        names = [scope.name]
        scope = self.outer(scope)
        while not scope.id and scope is not self.module:
            if scope.name and scope.kind != "space":
                names.append(scope.name)
            scope = self.outer(scope)
        return symbol_names.qualify(scope.id, ".".join(reversed(names)))

    def _unique(self, name: str) -> str:
        count = self._ids[name] = self._ids.get(name, 0) + 1
        return symbol_names.with_overload_number(name, count)


def parts(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def first(node: Node | None) -> Node | None:
    return next(iter(parts(node)), None)


def last(node: Node | None) -> Node | None:
    return next(reversed(parts(node)), None)


def child(node: Node | None, *types: str) -> Node | None:
    """The first child of one of these types, named or not."""
    return next((each for each in node.children if each.type in types), None) if node else None


def _without_comments(head: bytes, begin: int, definition: Node) -> bytes:
    """Blank out the comments in `head`, which is the source from the byte `begin` on."""
    text, pending = bytearray(head), [definition]
    while pending:
        node = pending.pop()
        start, end = node.start_byte - begin, min(node.end_byte - begin, len(head))
        if "comment" in node.type and 0 <= start < end:
            text[start:end] = b" " * (end - start)
        elif start < len(head):
            pending += node.named_children
    return bytes(text)
