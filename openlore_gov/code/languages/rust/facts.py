"""Rust. A field is bound as `.name`, as a method may have the same name."""

import re

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import MAX_NESTING, MAX_TEXT, child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.rust import macros, paths
from openlore_gov.code.languages.rust.type_expressions import (
    AWAITED,
    ERROR,
    INDEX,
    POINTERS,
    PRELUDE,
    Types,
    builtin,
    step,
)

_TEST = re.compile(r"(?:\w+::)*(?:rs)?test(?:_case)?\b|bench\b|cfg\((?:all\()?test\b")
# What the library's traits make of an associated type.
_MEANINGS = {
    ("Deref", "Target"): x.TARGET,
    ("Index", "Output"): INDEX,
    ("IntoIterator", "Item"): x.ITEM,
    ("Future", "Output"): AWAITED,
}
_HELD = {"Some": x.ITEM, "Ok": x.ITEM, "Err": ERROR}
_DECORATED = ("function_item", "struct_item", "enum_item", "union_item", "trait_item")


def _first(alternatives: list[Expr]) -> Expr:
    """All of them have one type, so any that is known will do."""
    known = [each for each in alternatives if each is not None][:6]
    return (x.FIRST, *known) if len(known) > 1 else known[0] if known else None


class RustReader(Types):
    TRANSPARENT = (
        "parenthesized_expression", "reference_expression", "unary_expression", "else_clause",
        "unsafe_block", "async_block", "reference_type", "pointer_type", "abstract_type",
        "dynamic_type", "type_binding", "higher_ranked_trait_bound", "parameter",
    )  # fmt: skip
    DEFINITIONS = ("closure_expression",)

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.module.binds["super"] = [(x.IMPORT, "super")]
        self._blocks: dict[int, Scope] = {}
        self._conversions: list[Scope] = []
        self._marks: dict[int, list[Node]] = {}  # Attributes, by the item that they stand on.

    def read(self, captures: dict[str, list[Node]]) -> None:
        super().read(captures)
        # A type from elsewhere may have conversions that are not in the repository.
        own = {each.name for each in self.facts.scopes if each.kind == "class"}
        for each in self._conversions:
            if each.name not in own or x.code_of(each.owner[1]) is not None:
                each.binds.clear()

    def on_use(self, node: Node) -> None:
        home, names = self._home(), dict[str, list[str]]()
        waiting: list[tuple[list[str], Node | None]] = [([], node.child_by_field_name("argument"))]
        for prefix, tree in waiting:
            if tree is None or len(prefix) > MAX_NESTING:
                continue
            if tree.type == "use_list":
                waiting += [(prefix, each) for each in parts(tree)]
                continue
            written = self.text(first(tree) if "use_" in tree.type else tree)
            if tree.type == "scoped_use_list":
                waiting.append(
                    (prefix + re.findall(r"[\w#]+", self.field(tree, "path")), last(tree))
                )
            elif path := prefix + re.findall(r"[\w#]+", written):
                path = path[:-1] if path[1:] and path[-1] == "self" else path
                self._use(path[:MAX_NESTING], tree, home)
                path += ["*"] * (tree.type == "use_wildcard")
                names.setdefault("::".join(path[:-1] or path), []).extend(path[1:][-1:])
        is_inline = self.enclosing("module") is not self.module
        for written, listed in names.items():
            if not (is_inline and written.startswith(("self", "super"))):
                self.imports(written, node, listed)

    def on_crate(self, node: Node) -> None:
        if alias := self.field(node, "alias"):
            name = self.field(node, "name")
            self._bind_module(alias, (x.IMPORT, "crate" if name == "self" else name), self._home())

    def on_module(self, node: Node) -> None:
        name, body, home = self.field(node, "name"), node.child_by_field_name("body"), self._home()
        if body:
            made = self.open("module", node, name, body=body, traits=self._test(node))
            made.binds["super"] = [self.start("self")]
            self._bind_module(name, self.definition_of(node), home)
            return
        names, scope = [name.removeprefix("r#")], self.scope
        while scope.kind == "module" and scope is not self.module:
            names, scope = [scope.name, *names], self.outer(scope)
        written = f"mod {'::'.join(names)}"
        for mark in self._marks.get(node.id, ()):
            if self.text(first(mark)) == "path":
                written = "./" + self.text(first(last(mark)))
        self._bind_module(name, (x.IMPORT, written), home)

    def on_class(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        made = self.define(
            "class",
            node,
            self.field(node, "name"),
            body=body,
            traits=records.ABSTRACT * (node.type == "trait_item") | self._test(node),
            generics=self.generics(node),
            parent=self._home(),
        )
        made.bases = [self.type(each) for each in parts(node.child_by_field_name("bounds"))]
        self._fields(made, body, "")
        for each in parts(body):
            if each.type == "enum_variant":
                made.binds[name := self.field(each, "name")] = [(x.SELF,)]
                self._fields(made, each.child_by_field_name("body"), f".{name}")

    def on_impl(self, node: Node) -> None:
        owner, trait = self.typed(node), self.typed(node, "trait")
        body, name = node.child_by_field_name("body"), x.last_name(owner)
        made = self.open(
            "extension",
            node,
            name or x.last_name(trait),
            body=body,
            traits=self._test(node),
            generics=self.generics(node),
        )
        # What is written for one pointer must not hide the methods behind all the others.
        made.owner = (x.ANY, owner) if name in POINTERS and trait and owner[2:] else owner
        items = (each for each in parts(body) if each.type == "type_item")
        own = self.associated[made] = {self.field(each, "name"): self.typed(each) for each in items}
        trait_name = x.last_name(trait)
        if trait_name in ("From", "TryFrom") and x.code_of(owner) == x.INSTANCE:
            self._conversions.append(made)
        for alias, declared in own.items():
            if meaning := _MEANINGS.get((trait_name, alias)):
                made.binds[meaning] = [declared]
        if trait_name == "Iterator":
            made.bases.append(builtin("Iterator", own.get("Item")))
        elif trait:
            made.bases.append(None if trait_name in ("IntoIterator", "Future") else trait)

    def on_alias(self, node: Node) -> None:
        home = block = self._home()
        if generics := self.generics(node):
            block = self.detached("block", home)
            block.binds = {name: [(x.VARIABLE, name)] for name in generics}
        bounds = [self.type(each) for each in parts(node.child_by_field_name("bounds"))]
        self.bind(
            self.field(node, "name"), self.typed(node) or x.either(bounds), home, source=block
        )

    def on_constant(self, node: Node) -> None:
        self.bind(self.field(node, "name"), self.typed(node), self._home())

    def on_function(self, node: Node) -> None:
        name, body, home = self.field(node, "name"), node.child_by_field_name("body"), self._home()
        traits = (
            records.ABSTRACT * (body is None)
            | records.MAIN * (name == "main" and home is self.module)
            | records.YIELDING * (home.kind == "class" or bool(home.bases))
            | records.STATIC * home.is_type
            | self._test(node)
        )
        generics = self.generics(node)
        function = self.define(
            "function", node, name, body=body, traits=traits, generics=generics, parent=home
        )
        for variable, bound in generics.items():
            for each in bound[1:] if x.code_of(bound) == x.ANY else [bound]:
                if x.code_of(each) == x.SIGNATURE:  # It says what a closure is given.
                    self.outer(function).binds[variable] = [each]
        for each in parts(node.child_by_field_name("parameters")):
            if each.type == "self_parameter" or self.field(each, "pattern") == "self":
                function.traits ^= records.STATIC * home.is_type | records.EXPLICIT_SELF
                # The bounds of an impl's type parameters apply to the fields too.
                function.binds["self"] = [home.owner if home.generics and home.owner else (x.SELF,)]
            elif each.type == "parameter":
                self._parameter(function, each.child_by_field_name("pattern"), self.typed(each))
        function.result = self.typed(node, "return_type")

    def on_closure(self, node: Node) -> None:
        body, listed = node.child_by_field_name("body"), node.child_by_field_name("parameters")
        function = self.open("function", node, body=body)
        is_argument = node.parent and node.parent.type == "arguments"
        expected = self.expected(node, node.parent) if is_argument else None
        given = [
            each
            for each in (listed.children if listed else ())
            if each.is_named or each.type == "_"
        ]
        for position, each in enumerate(given):
            inferred = expected and (x.INPUT, expected, position)
            if each.type == "parameter":
                self._parameter(function, each.child_by_field_name("pattern"), self.typed(each))
            else:
                self._parameter(function, each, inferred)
        function.result = self.typed(node, "return_type")
        function.returns.append(self.value(body))

    def on_binding(self, node: Node) -> None:
        holder = node.parent and node.parent.parent if node.type == "match_arm" else node
        value = self._held(holder and holder.child_by_field_name("value"))
        if node.type == "for_expression":
            value = x.attribute(value, x.ITEM)
        elif declared := self.typed(node):
            value = _first([value, declared]) if self.field(node, "type") == "Vec<_>" else declared
        block, pattern = self._block(node), node.child_by_field_name("pattern")
        block.parent, block.host, block.unit = (
            self.numbers[self.scope],
            self.scope.host,
            self.scope.unit,
        )
        self._match(
            first(pattern) if node.type == "match_arm" else pattern, value, block, self.scope
        )

    def on_arm(self, node: Node) -> None:
        if node.prev_named_sibling:  # n arms are n - 1 decisions.
            self.on_branch(node)

    def on_call(self, node: Node) -> None:
        function, listed = node.child(0), node.child_by_field_name("arguments")
        is_macro = function and self.source[function.end_byte : function.end_byte + 1] == b"!"
        callee = None if is_macro else self._callee(function)
        if x.last_name(callee)[:1].isupper():
            callee = (x.FIRST, (x.CLASS_OF, (x.INSTANCE, callee)), callee)
        self.call(node, callee, [self.value(each) for each in parts(listed)], at=listed)

    def on_literal(self, node: Node) -> None:
        self.call(node, (x.CLASS_OF, self.value(node)), [])

    def on_attribute(self, node: Node) -> None:
        subject, mark = node.next_named_sibling, first(node)
        while subject and (subject.is_extra or subject.type == "attribute_item"):
            subject = subject.next_named_sibling
        if subject is None or mark is None:
            return
        self._marks.setdefault(subject.id, []).append(mark)
        if subject.type in _DECORATED:
            callee = self.path(first(mark))
            if isinstance(callee, str) and f"{callee}::" not in self._home().binds:
                callee = (x.BUILTIN, callee)  # No function of that name is meant.
            arguments = []
            for each in parts(mark.child_by_field_name("arguments")):
                if each.type == "string_literal":
                    is_named = self.text(each.prev_sibling) == "="
                    key, value = self.text(each.prev_named_sibling), self.value(each)
                    arguments.append((x.KEYWORD, key, value) if is_named else value)
            self.call(node, callee, arguments, kind="decorates", subject=subject)

    def on_return(self, node: Node) -> None:
        function = self.enclosing("function")
        if function and not function.name:
            self.returns(self.value(first(node)))

    def value_identifier(self, node: Node) -> Expr:
        return self.text(node)

    value_self = value_identifier

    def value_scoped_identifier(self, node: Node) -> Expr:
        return self.path(node)

    value_generic_function = value_scoped_identifier

    def value_field_expression(self, node: Node) -> Expr:
        of, name = self.value(node.child(0)), self.field(node, "field")
        field = x.attribute(of, f".{name}")
        # A position may be a tuple's or a struct's. Asking both doubles the expression.
        if field and name.isdecimal() and len(name) < 3 and len(repr(of)) < MAX_TEXT:
            return (x.FIRST, field, (x.NTH, of, int(name)))
        return field

    def value_call_expression(self, node: Node) -> Expr:
        function, result = node.child(0), self.result_of(node)
        if function is None:
            return None
        named = first(function) if function.type == "generic_function" else function
        name = self.text(last(named) or named)
        if self.text(named) in ("Some", "Ok"):
            held = self.value(first(node.child_by_field_name("arguments")))
            return builtin("Option" if name == "Some" else "Result", held)
        if name[:1].isupper():
            return (x.FIRST, (x.INSTANCE, self.path(function)), result)
        if named != function and name in ("collect", "parse"):
            given = first(last(function))
            if self.text(given) != "Vec<_>":
                return (
                    self.type(given) if name == "collect" else builtin("Result", self.type(given))
                )
        # These are mostly derived, or come from the library's blanket implementations.
        if function.type == "field_expression" and name in ("clone", "to_owned"):
            return self.value(function.child(0))
        if function.type == "scoped_identifier" and name in ("default", "from"):
            owner = self.path(function.child_by_field_name("path"), is_prefix=True)
            return (x.FIRST, result, (x.INSTANCE, owner))
        return result

    def value_struct_expression(self, node: Node) -> Expr:
        return (x.INSTANCE, self.path(node.child_by_field_name("name")))

    def value_try_expression(self, node: Node) -> Expr:
        return (x.UNWRAP, self.value(first(node)), x.ITEM)

    def value_await_expression(self, node: Node) -> Expr:
        return (x.UNWRAP, self.value(first(node)), AWAITED)

    def value_index_expression(self, node: Node) -> Expr:
        of, index = self.value(first(node)), last(node)
        return of if index and index.type == "range_expression" else x.attribute(of, INDEX)

    def value_type_cast_expression(self, node: Node) -> Expr:
        return self.typed(node)

    def value_tuple_expression(self, node: Node) -> Expr:
        return (x.TUPLE, *map(self.value, parts(node)))

    def value_array_expression(self, node: Node) -> Expr:
        return (x.LIST, "Vec", *map(self.value, parts(node)[: 1 if child(node, ";") else 16]))

    def value_string_literal(self, node: Node) -> Expr:
        return self.literal(self.text(node).partition('"')[2].rpartition('"')[0])

    value_raw_string_literal = value_string_literal

    def value_block(self, node: Node) -> Expr:
        tail = last(node)
        if tail and tail.type == "expression_statement" and not child(tail, ";"):
            tail = first(tail)
        lets = [each for each in parts(node) if each.type == "let_declaration"]
        return self.within(self._block(lets[-1]), self.value(tail)) if lets else self.value(tail)

    def value_if_expression(self, node: Node) -> Expr:
        condition = node.child_by_field_name("condition")
        tests = parts(condition) if condition and condition.type == "let_chain" else [condition]
        lets = [each for each in tests if each and each.type == "let_condition"]
        value = self.value(node.child_by_field_name("consequence"))
        value = self.within(self._block(lets[-1]), value) if lets else value
        return _first([value, self.value(node.child_by_field_name("alternative"))])

    def value_match_expression(self, node: Node) -> Expr:
        arms = [
            each for each in parts(node.child_by_field_name("body")) if each.type == "match_arm"
        ]
        return _first([self.within(self._block(arm), self.value(last(arm))) for arm in arms[:6]])

    def _home(self) -> Scope:
        """An item is seen before it is declared, and whatever variables came first."""
        return self.enclosing("function", "class", "extension", "module") or self.module

    def _test(self, node: Node) -> int:
        is_marked = any(_TEST.match(self.text(each)) for each in self._marks.get(node.id, ()))
        return records.TEST if is_marked else self._home().traits & records.TEST

    def _bind_module(self, name: str, module: Expr, home: Scope) -> None:
        for each in (name, f"{name}::"):
            home.binds.setdefault(each, []).append(module)

    def _use(self, path: list[str], tree: Node, home: Scope) -> None:
        name = self.field(tree, "alias") or path[-1]
        target = self.start(path[0])
        # In `use self::a::a`, the module must be found while the name `a` is being worked out.
        is_namesake = name in path[:-1]
        for position, each in enumerate(path[1:], 2):
            if each == name and position < len(path) and name not in path[: position - 1]:
                target = (x.FIRST, step(target, each), step(target, f"{each}::"))
            else:
                target = step(target, each)
        if tree.type == "use_wildcard":
            home.wildcards.append(target)
            if f"{name}::" in home.binds:  # The module would hide a function of its own name.
                home.binds[name].append(x.attribute(target, name))
        elif name[:1].islower() and name != path[0] and not is_namesake:
            self._bind_module(name, target, home)
        else:
            home.binds.setdefault(name, []).append(target)

    def _fields(self, made: Scope, body: Node | None, prefix: str) -> None:
        if body and body.type == "ordered_field_declaration_list":
            for position, each in enumerate(body.children_by_field_name("type")):
                made.binds[f"{prefix}.{position}"] = [self.type(each)]
        for each in parts(body):
            if each.type == "field_declaration":
                made.binds[f"{prefix}.{self.field(each, 'name')}"] = [self.typed(each)]

    def _callee(self, node: Node | None) -> Expr:
        node = first(node) if node and node.type == "generic_function" else node
        if node and node.type == "field_expression":
            return x.attribute(self._held(node.child(0)), self.field(node, "field"))
        return self.path(node) if self.text(node) == "Self" else self.value(node)

    def _held(self, node: Node | None) -> Expr:
        """As a value, the name of a struct without fields is its instance."""
        value = self.value(node)
        is_name = isinstance(value, str) or x.code_of(value) == x.ATTRIBUTE
        return (x.INSTANCE, value) if is_name and x.last_name(value)[:1].isupper() else value

    def _parameter(self, function: Scope, pattern: Node | None, declared: Expr) -> None:
        value = self.parameter(function, "", declared)
        self._match(pattern, value, function, function)
        inner = parts(pattern) if pattern and pattern.type == "tuple_struct_pattern" else []
        if len(inner) == 2 and x.code_of(declared) == x.INSTANCE and len(declared) == 3:
            # In `Json(order): Json<Order>`, a library's wrapper can only hold its type argument.
            held = (
                x.FIRST,
                x.attribute(value, ".0"),
                self.within(self.outer(function), declared[2]),
            )
            self._match(inner[1], held, function, function)

    def _block(self, node: Node) -> Scope:
        """Where the variables of a pattern are seen. It may be asked for before it is reached."""
        if node.id not in self._blocks:
            start, holder = node.end_byte, node.parent
            if node.type == "let_condition":
                holder = holder.parent if holder and holder.type == "let_chain" else holder
                if holder and holder.type == "match_pattern":
                    holder = holder.parent
                elif holder:
                    holder = holder.child_by_field_name("consequence") or holder
            elif node.type != "let_declaration":
                is_arm = node.type == "match_arm"
                before = node.child_by_field_name("pattern" if is_arm else "value")
                start, holder = (
                    ((first(before) if is_arm else before) or before or node).end_byte,
                    node,
                )
            self._blocks[node.id] = self.block(
                max(start, node.start_byte + 1), (holder or node).end_byte
            )
        return self._blocks[node.id]

    def _match(self, pattern: Node | None, value: Expr, home: Scope, source: Scope) -> None:
        waiting = [(pattern, value, 0)]
        for node, held, depth in waiting:
            if node is None:
                continue
            if node.type not in ("identifier", "shorthand_field_identifier"):
                inner = self._inside(node, held if depth < 8 else None)
                waiting += [(each, one, depth + 1) for each, one in inner]
            elif not (name := self.text(node))[:1].isupper():
                self.bind(name, held, home, source=source)

    def _inside(self, pattern: Node, value: Expr) -> list[tuple[Node | None, Expr]]:
        """The patterns in a pattern, each with what it is matched against."""
        kind, named = pattern.type, pattern.child_by_field_name("type")
        inner = [each for each in pattern.children if each != named and not each.is_extra]
        inner = [each for each in inner if each.is_named or each.type == "_"]
        variant, made = self.text(last(named) or named), (x.INSTANCE, self.path(named))

        def field(name: str) -> Expr:
            if self.text(named) in _HELD:
                return x.attribute(value, _HELD[variant])
            keys = (f".{variant}.{name}", f".{name}")
            own = x.attribute(value, keys["::" not in self.text(named)])
            return _first([own, *[x.attribute(made, key) for key in keys]])

        if kind == "struct_pattern":
            return [(last(each), field(self.field(each, "name"))) for each in inner]
        if kind in ("tuple_pattern", "tuple_struct_pattern"):
            kinds = [*(each.type for each in inner), "remaining_field_pattern"]
            known = kinds.index("remaining_field_pattern")
            values = [field(str(n)) if named else (x.NTH, value, n) for n in range(known)]
            return list(zip(inner, values + [None] * len(inner), strict=False))
        if kind == "slice_pattern":
            item = x.attribute(value, x.ITEM)
            return [(each, value if each.type == "captured_pattern" else item) for each in inner]
        return [(each, value) for each in inner] if kind.endswith("_pattern") else []


LANGUAGE = Semantics(
    reader=RustReader,
    locate=paths.locate,
    submodule=paths.submodule,
    parse=macros.parse,
    family="rust",
    prelude=PRELUDE,
    list="Vec",
    string="str",
)
