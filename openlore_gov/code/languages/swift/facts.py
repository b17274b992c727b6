"""Swift. Functions are bound as `name()`, as a property may have the same name."""

import re

from tree_sitter import Node

from openlore_gov.code import grammars
from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.layout import Layout, nearest
from openlore_gov.code.facts.reader import MAX_NESTING, child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.swift.type_expressions import PRELUDE, SwiftTypes, array

INIT = "init()"
_LITERALS = {"integer_literal": "Int", "real_literal": "Double", "boolean_literal": "Bool"}
# The grammar reads `a + b.f()` as `(a + b).f()`.
_OPERATIONS = (
    "additive_expression", "multiplicative_expression", "prefix_expression", "range_expression",
    "comparison_expression", "equality_expression", "conjunction_expression", "infix_expression",
    "disjunction_expression", "nil_coalescing_expression", "ternary_expression",
    "bitwise_operation", "open_start_range_expression", "try_expression", "await_expression",
)  # fmt: skip
# Below these, a name is declared or labels something. It is not read.
_NAMING = ("declaration", "parameter", "pattern", "label", "suffix", "identifier", "item", "entry")
# Conditional compilation may stand where the grammar has no place for it, as may newer keywords.
_UNPARSEABLE = re.compile(
    rb"^[ \t]*#(?:if|elseif|else|endif)\b.*|@(?:unchecked|retroactive|preconcurrency)\b"
    rb"|\bnonisolated\(unsafe\)|(?<=: )sending(?= [\w(@])|(?<=\bthrows)\([\w. ]+\)",
    re.MULTILINE,
)


class SwiftReader(SwiftTypes):
    TRANSPARENT = ("try_expression", "await_expression", "directly_assignable_expression")
    DEFINITIONS = ("lambda_literal",)

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._properties = set(re.findall(rb"\b(?:var|let|case) (\w+)", source))

    def on_import(self, node: Node) -> None:
        self.imports(self.text(first(child(node, "identifier"))), node)

    def on_class(self, node: Node) -> None:
        named, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        kind, name = self.field(node, "declaration_kind"), self.text(named)
        if kind == "extension":
            made = self.open("extension", node, name.partition("<")[0].strip("[]"), body=body)
            made.owner = self.type(named)
            made.private = {
                name: [bound]
                for name, bound in self.constraints(node)
                if name != "Self" and x.last_name(bound) != name
            }
        else:
            traits = records.ABSTRACT * (kind == "protocol")
            made = self.define(
                "class", node, name, body=body, traits=traits, generics=self.generics(node),
                private=self._is_private(node),
            )  # fmt: skip
            # Extensions use the type parameters too.
            made.binds |= {each: [self.within(self.outer(made), each)] for each in made.generics}
        made.bases = [
            self.type(each) for each in parts(node) if each.type == "inheritance_specifier"
        ]

    def on_alias(self, node: Node) -> None:
        source = self.scope
        if generics := self.generics(node):
            source = self.detached("block", source)
            source.binds |= {name: [(x.VARIABLE, name)] for name in generics}
        name = self.text(child(node, "type_identifier"))
        self.bind(name, self.among(parts(node)), source=source, private=self._is_private(node))

    def on_case(self, node: Node) -> None:
        name = ""
        for each in parts(node):
            if each.type == "simple_identifier":
                self.bind(name := self._name(each), (x.SELF,))
            elif each.type == "enum_type_parameters":
                payload = filter(None, map(self.type, parts(each)))
                self.bind(f"{name}()", (x.SIGNATURE, (x.SELF,), *payload))

    def on_function(self, node: Node) -> None:
        kind = node.type.partition("_")[0]
        is_special = kind in ("init", "deinit", "subscript")
        name = kind if is_special else self._name(node.child_by_field_name("name"))
        body, modifiers = child(node, "function_body", "computed_property"), self._modifiers(node)
        is_static = "static" in modifiers or "class" in modifiers or bool(child(node, "class"))
        traits = (
            records.CONSTRUCTOR * (kind == "init")
            | records.STATIC * is_static
            | records.ABSTRACT * (body is None)
            | records.MAIN * (is_static and name == "main")
            | records.TEST * any(each.partition("(")[0] == "@Test" for each in modifiers)
        )
        key = x.CALL if name == "callAsFunction" else f"{name}()"
        self.bind(key, self.definition_of(node), private=self._is_private(node))
        made = self.open(
            "function", node, name, body=body, traits=traits, generics=self.generics(node)
        )
        for each in parts(node):
            if each.type == "parameter":
                self._parameter(made, each, is_labelled=kind != "subscript")
        made.result = (x.SELF,) if kind == "init" else self.among(parts(node))

    def on_closure(self, node: Node) -> None:
        function, head = self.open("function", node), node.child_by_field_name("type")
        expected, listed = (
            self._expected(node),
            parts(child(head, "lambda_function_type_parameters")),
        )
        for position, each in enumerate(listed):
            given: Expr = (x.INPUT, expected, position)
            self.parameter(function, self._name(first(each)), self.among(parts(each)) or given)
        for position in range(3) if not listed else ():
            if f"${position}".encode() in self.source[node.start_byte : node.end_byte]:
                self.bind(f"${position}", (x.INPUT, expected, position), function)
        for each in parts(node.child_by_field_name("captures")):
            if value := each.child_by_field_name("value"):
                self.bind(self.field(each, "name"), self.value(value), function)
        function.result = self.among(parts(head))
        if len(statements := parts(child(node, "statements"))) == 1:
            function.returns.append(self.value(statements[0]))

    def on_property(self, node: Node) -> None:
        groups: list[dict[str, Node]] = []
        for position, each in enumerate(node.children):
            if each.type == "pattern":
                groups.append({})
            if groups:
                groups[-1][
                    "value" if node.field_name_for_child(position) == "value" else each.type
                ] = each
        for group in groups:
            pattern, declared = group["pattern"], self.type(group.get("type_annotation"))
            name = self._name(last(pattern))
            body = group.get("computed_property") or group.get("protocol_property_requirements")
            value = declared or self.value(group.get("value"))
            if body and not self._is_local():
                traits = records.GETTER | records.ABSTRACT * (body.type != "computed_property")
                self.define(
                    "function", node, name, body=body, traits=traits, private=self._is_private(node)
                ).result = declared
            elif self._is_local() and node.parent:
                self._destructure(
                    pattern.children, value, self.block(node.end_byte, node.parent.end_byte)
                )
            else:
                self.bind(name, value, private=self._is_private(node))

    def on_observer(self, node: Node) -> None:
        holder = node.parent and node.parent.parent
        if holder is None:
            return
        owner, declared = (
            self._name(last(child(holder, "pattern"))),
            self.type(child(holder, "type_annotation")),
        )
        event = {"willset_clause": "willSet", "didset_clause": "didSet"}.get(node.type)
        made = self.open(
            "function", node, f"{owner}.{event}" if event else "", body=child(node, "statements")
        )
        name = self.text(child(node, "simple_identifier"))
        self.bind(name or ("oldValue" if event == "didSet" else "newValue"), declared, made)

    def on_conditions(self, node: Node) -> None:
        clauses: list[list[Node]] = [[]]
        depth, end = 0, node.end_byte
        for each in node.children[1:]:
            depth += (each.type == "(") - (each.type == ")")
            if each.type in ("{", "else"):
                break
            if each.type == "," and not depth:
                clauses.append([])
            elif not each.is_extra:
                clauses[-1].append(each)
        if node.type == "guard_statement":
            end = node.parent.end_byte if node.parent else end
        elif otherwise := child(node, "else"):
            end = otherwise.start_byte
        outside = self.scope
        for clause in clauses:
            types = [each.type for each in clause]
            if "=" in types[:-1]:
                pattern, block = clause[: types.index("=")], self.block(clause[-1].end_byte, end)
                value = self.value(clause[types.index("=") + 1])
                self._destructure(pattern, value, block)
                self.scope = block
        self.scope = outside

    def on_loop(self, node: Node) -> None:
        item, over = node.child_by_field_name("item"), node.child_by_field_name("collection")
        if item and over:
            value = x.attribute(self.value(over), x.ITEM)
            self._destructure(item.children, value, self.block(over.end_byte, node.end_byte))

    def on_match(self, node: Node) -> None:
        block = self.block(node.start_byte + 1, node.end_byte)
        subject = self.value(node.parent.child_by_field_name("expr")) if node.parent else None
        if node.type == "catch_block":
            subject = (x.BUILTIN, "Error")
            self.bind("error", None if child(node, "pattern") else subject, block)
        for each in parts(node):
            if each.type in ("switch_pattern", "pattern") and re.search(
                r"\b(let|var)\b", self.text(each)
            ):
                self._destructure(each.children, subject, block)

    def on_call(self, node: Node) -> None:
        if self._continued(node):
            return
        given, called = self._given(node), self._called(node)
        arguments = [
            (x.KEYWORD, label, self.value(each)) if label else self.value(each)
            for label, each in given
        ]
        at = called.child_by_field_name("suffix") if called else None
        self.call(node, self._callee(node), arguments, at=at and last(at))

    def on_return(self, node: Node) -> None:
        self.returns(self.value(node.child_by_field_name("result")))

    def on_read(self, node: Node) -> None:
        holder = node.parent
        if holder is None or (
            holder.type.endswith(_NAMING) and node != holder.child_by_field_name("value")
        ):
            return
        if (holder.type == "call_expression" and not self._is_subscript(holder)) or _is_implicit(
            holder
        ):
            return
        if node.type == "simple_identifier":
            name, after = self._name(node), node.next_sibling
            if name[:1].isupper() or self._is_local(name) or (after and after.type == "="):
                return
        self.mention(self._member(node, ""), last(node) or node)
        name = self.text(node).removeprefix("self.")
        if (
            holder.type == "value_argument"
            and name.isidentifier()
            and name.encode() not in self._properties
        ):
            self.mention(self._member(node, "()"), node)

    def value_simple_identifier(self, node: Node) -> Expr:
        name = self._name(node)
        return (x.CLASS_OF, (x.SELF,)) if name == "Self" else name

    def value_self_expression(self, node: Node) -> Expr:
        return (x.SELF,)

    def value_super_expression(self, node: Node) -> Expr:
        return (x.SUPER,)

    def value_user_type(self, node: Node) -> Expr:
        return (x.CLASS_OF, self.type(node))

    def value_navigation_expression(self, node: Node) -> Expr:
        of, name = self.value(_operand(first(node))), self._name(last(last(node)))
        if name.isdecimal():
            return (x.NTH, of, int(name[:3]))
        return of if name == "self" else x.attribute(of, name)

    def value_postfix_expression(self, node: Node) -> Expr:
        return self.value(first(node))

    def value_prefix_expression(self, node: Node) -> Expr:
        return self.value(last(node)) if child(node, "&") else None

    def value_call_expression(self, node: Node) -> Expr:
        called = self._called(node)
        if called and _is_implicit(called):
            return None
        if called and called.type == "array_literal":
            return array((x.INSTANCE, self.value(first(called))))
        # A library's type is known by its name only, and a call of it would lose that.
        is_type = x.last_name(named := self.value(called))[:1].isupper() and not self._is_subscript(
            node
        )
        return (
            (x.ANY, self.result_of(node), (x.INSTANCE, named)) if is_type else self.result_of(node)
        )

    def value_constructor_expression(self, node: Node) -> Expr:
        return self.type(first(node))

    def value_as_expression(self, node: Node) -> Expr:
        return self.type(last(node))

    def value_tuple_expression(self, node: Node) -> Expr:
        items = [self.value(each) for each in node.children_by_field_name("value")]
        return items[0] if len(items) == 1 else (x.TUPLE, *items)

    def value_array_literal(self, node: Node) -> Expr:
        return (x.LIST, "Array", *map(self.value, parts(node)[:4]))

    def value_ternary_expression(self, node: Node) -> Expr:
        return x.either([self.value(each) for each in parts(node)[-2:]])

    value_nil_coalescing_expression = value_ternary_expression

    def value_line_string_literal(self, node: Node) -> Expr:
        return self.literal(self.text(node).strip('"'))

    value_multi_line_string_literal = value_line_string_literal

    def value_integer_literal(self, node: Node) -> Expr:
        return (x.INSTANCE, _LITERALS[node.type])

    value_real_literal = value_boolean_literal = value_integer_literal

    def _name(self, node: Node | None) -> str:
        return self.text(node).strip("`")

    def _modifiers(self, node: Node) -> list[str]:
        return [self.text(each) for each in parts(child(node, "modifiers"))]

    def _is_private(self, node: Node) -> bool:
        is_marked = not {"private", "fileprivate"}.isdisjoint(self._modifiers(node))
        return is_marked and self.scope is self.module

    def _is_local(self, name: str = "") -> bool:
        """Whether this is in a function, or that name is one of its variables."""
        scope = self.scope
        while scope.kind in ("function", "block"):
            if not name or name in scope.binds:
                return True
            scope = self.outer(scope)
        return False

    def _parameter(self, function: Scope, node: Node, *, is_labelled: bool) -> None:
        names = [self._name(each) for each in parts(node) if each.type == "simple_identifier"] or [
            ""
        ]
        declared, is_rest = self.among(parts(node)), bool(child(node, "..."))
        position, after = len(function.parameters), node.next_sibling
        function.optional += [position] * (is_rest or bool(after and after.type == "="))
        function.traits |= records.VARIADIC * is_rest
        label = names[0] if names[0] != "_" and (is_labelled or len(names) > 1) else ""
        function.parameters.append((label, declared))
        value = (x.PARAMETER, position)
        self.bind(names[-1], array(value) if is_rest else value, function, source=function)

    def _destructure(self, pattern: list[Node], value: Expr, block: Scope, depth: int = 0) -> None:
        """The grammar gives patterns little structure, so they are read as a run of tokens."""
        types = [each.type for each in pattern]
        if "as" in types or "type_annotation" in types:
            value = self.type(pattern[-1])
        case = (
            self._name(pattern[at - 1])
            if "." in types and "(" in types and (at := types.index("("))
            else ""
        )
        inner = [each for each in pattern if each.type == "pattern"]
        for position, each in enumerate(inner) if depth < MAX_NESTING else ():
            item = value
            if case:
                item = (x.INPUT, x.attribute(value, f"{case}()"), position)
            elif len(inner) > 1:
                item = (x.NTH, value, position)
            self._destructure(each.children, item, block, depth + 1)
        if not inner and "." not in types and "simple_identifier" in types:
            self.bind(self._name(pattern[types.index("simple_identifier")]), value, block)

    def _continued(self, call: Node) -> bool:
        """The grammar may read `f(a) { }` as a call of what `f(a)` gives."""
        holder = call.parent
        is_inner = holder and holder.type == "call_expression" and first(holder) == call
        return bool(
            is_inner
            and holder
            and not child(last(holder), "value_arguments")
            and not self._is_subscript(call)
        )

    def _head(self, call: Node) -> Node:
        inner = first(call)
        return (
            inner if inner and inner.type == "call_expression" and self._continued(inner) else call
        )

    def _called(self, call: Node) -> Node | None:
        return _operand(first(self._head(call)))

    def _is_subscript(self, call: Node) -> bool:
        return bool(child(child(last(call), "value_arguments"), "["))

    def _given(self, call: Node) -> list[tuple[str, Node]]:
        found, label = [], x.TRAILING
        for each in [
            one for node in dict.fromkeys((self._head(call), call)) for one in parts(last(node))
        ]:
            if each.type == "value_arguments":
                found += [
                    (self._name(child(one, "value_argument_label")), last(one) or one)
                    for one in parts(each)
                ]
            elif each.type == "lambda_literal":
                found.append((label, each))
            else:
                label = self._name(each)
        return found

    def _callee(self, call: Node) -> Expr:
        called = self._called(call)
        if called is None:
            return None
        if self._is_subscript(call):
            return x.attribute(self.value(called), "subscript()")
        name = self._name(last(last(called)) if called.type == "navigation_expression" else called)
        if name.lstrip("_")[:1].isupper() or call.type == "constructor_expression":
            made = self.value(called)
            is_bare = called.type == "simple_identifier"
            # An extension may give a library's type an initialiser.
            return x.either([made, x.attribute(made, INIT), f"{name}()" if is_bare else None])
        return name if self._is_local(name) else self._member(called, "()")

    def _member(self, node: Node, suffix: str) -> Expr:
        if _is_implicit(node):
            expected = self._expected(node.parent if suffix and node.parent else node)
            return x.attribute(expected and (x.CLASS_OF, expected), self._name(last(node)) + suffix)
        value = self.value(node)
        if node.type == "navigation_expression" and x.code_of(value) == x.ATTRIBUTE:
            return (x.ATTRIBUTE, value[1], value[2] + suffix)
        return (
            value + suffix if node.type == "simple_identifier" and isinstance(value, str) else value
        )

    def _expected(self, node: Node) -> Expr:
        """The type that its place asks of a closure, or of a member with no type before its dot."""
        holder = node.parent
        if holder is None:
            return None
        if holder.type in ("value_argument", "call_suffix", "constructor_suffix"):
            call: Node | None = holder
            while call and not call.type.endswith("_expression"):
                call = call.parent
            call = call.parent if call and self._continued(call) else call
            given = [each for _, each in self._given(call)] if call else []
            return (
                (x.EXPECTED, self.result_of(call), given.index(node))
                if call and node in given
                else None
            )
        if holder.type == "property_declaration":
            return self.type(child(holder, "type_annotation"))
        if holder.type == "assignment":
            return self.value(first(holder))
        if holder.type == "control_transfer_statement" or (
            holder.type == "statements" and len(parts(holder)) == 1
        ):
            function = self.enclosing("function")
            is_thrown = child(holder, "throw_keyword")
            return (
                self.within(self.outer(function), function.result)
                if function and not is_thrown
                else None
            )
        before = node.prev_named_sibling
        return self.among(parts(before)) if before and before.type == "parameter" else None


def _is_implicit(node: Node) -> bool:
    return node.type == "prefix_expression" and bool(child(node, "."))


def _operand(node: Node | None) -> Node | None:
    while node and node.type in _OPERATIONS and not _is_implicit(node):
        node = last(node)
    return node


def parse(source: bytes) -> Node:
    return grammars.parse("swift", _UNPARSEABLE.sub(lambda match: b" " * len(match[0]), source))


def locate(written: str, path: str, layout: Layout) -> str | None:
    """A module is a package's target, whose folder has its name."""
    return nearest(filter(layout.has_folder, layout.ending(f"Sources/{written}")), path)


LANGUAGE = Semantics(
    reader=SwiftReader,
    parse=parse,
    locate=locate,
    space=lambda path, package: "",
    family="swift",
    prelude=PRELUDE,
    list="Array",
    constructors=(INIT,),
    string="String",
    implicit_self=True,
    overloads=True,
    strict_arguments=True,
    labels=True,
)
