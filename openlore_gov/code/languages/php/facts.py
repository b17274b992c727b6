"""PHP. A file alone says what each name stands for in full. Functions are bound as `name()`."""

import json
import posixpath
import re

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.layout import Layout, above, join, nearest
from openlore_gov.code.facts.reader import Reader, child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics

PRELUDE = """<?php
/** @template T */
class Items { /** @var T */ public $__item__; }
"""
_COLLECTIONS = {"array", "list", "iterable", "non-empty-array", "non-empty-list"}
_COLLECTIONS |= {"Traversable", "Iterator", "IteratorAggregate", "Generator"}
_SCALARS = {"string", "int", "float", "bool", "void"}
_VAGUE = {"null", "false", "true", "mixed", "object", "callable", "resource", "never"}
_MEMBERS = {"__invoke": x.CALL, f"${x.ITEM}": x.ITEM}
_TAG = re.compile(r"@(?:psalm-|phpstan-)?([\w-]+)[ \t]+([^\n]*)")
_NAMED = re.compile(r"\??([$\w\\-]+)(?:<(.*)>)?")


def _split(text: str, separators: str) -> list[str]:
    """A docblock's type, at those separators that are not in brackets."""
    pieces, depth = [""], 0
    for letter in text:
        depth += (letter in "<({") - (letter in ">)}")
        if letter in separators and not depth:
            pieces.append("")
        else:
            pieces[-1] += letter
    return [each.strip() for each in pieces if each.strip()]


def _global(name: str, suffix: str = "") -> Expr:
    # The namespace is one step, as a class may have the name of a part of it.
    space, _, own = name.replace("\\", ".").strip(".").rpartition(".")
    return x.attribute((x.ROOT,), *filter(None, [space, own + suffix]))


def _array(item: Expr) -> Expr:
    return (x.LIST, "Items", item)


class PhpReader(Reader):
    TRANSPARENT = (
        *("parenthesized_expression", "assignment_expression", "clone_expression", "by_ref"),
        *("error_suppression_expression", "array_element_initializer", "optional_type"),
        *("named_type", "augmented_assignment_expression"),
    )
    DEFINITIONS = ("anonymous_function", "arrow_function")

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._space = ""
        self._aliases: dict[str, str] = {}
        self._templates: set[str] = set()
        self._parents: dict[Scope | None, Expr] = {}

    def on_namespace(self, node: Node) -> None:
        self._space, self._aliases = self.field(node, "name"), {}
        following = node.next_named_sibling
        while following and following.type != node.type:
            following = following.next_named_sibling
        space = self.block(node.start_byte, following.start_byte if following else len(self.source))
        space.kind, space.name = "space", self._space.replace("\\", ".")

    def on_use(self, node: Node) -> None:
        holder = node.parent or node
        holder = holder.parent or holder if holder.type == "namespace_use_group" else holder
        written = f"{self.text(child(holder, 'namespace_name'))}\\{self.text(first(node))}"
        written = written.strip("\\")
        kind = self.field(node, "type") or self.text(child(holder, "function", "const"))
        alias = self.field(node, "alias") or written.rpartition("\\")[2]
        self._aliases[f"{kind} {alias}".strip()] = written
        self.imports(written, node)

    def on_include(self, node: Node) -> None:
        pattern = r"\(?\s*(?:__DIR__\s*\.\s*['\"]/|['\"](?!/))([\w./-]+\.php)['\"]\s*\)?"
        if written := re.fullmatch(pattern, self.text(last(node))):
            self.imports(written[1], node)

    def on_class(self, node: Node) -> None:
        name, body = self.field(node, "name"), node.child_by_field_name("body")
        tags = self._tags(node)
        traits = records.ABSTRACT * (node.type == "interface_declaration")
        if name:
            self.bind(name, self.definition_of(node), self.enclosing("space", "module"))
        generics = self._generics(tags)
        made = self.open("class", node, name, body=body, traits=traits, generics=generics)
        self.sign(made, body, start=self._head(node))
        refined = [self._documented(w[0]) for tag, w in tags if tag in ("extends", "implements")]
        by_name = {x.last_name(each): each for each in refined if x.code_of(each) == x.INSTANCE}
        used = [each for each in parts(body) if each.type == "use_declaration"]
        for listed in (*used, child(node, "base_clause"), child(node, "class_interface_clause")):
            for base in filter(None, map(self.type, parts(listed))):
                made.bases.append(by_name.get(x.last_name(base), base))
                if listed and listed.type == "base_clause":
                    self._parents[made] = made.bases[-1]
        for tag, words in tags:
            if tag in ("property", "property-read") and len(words) > 1:
                self.bind(words[1], self._documented(words[0]), made, source=made, declared=True)
        if node.type == "enum_declaration":
            own = (x.SIGNATURE, (x.SELF,))
            made.binds |= {"from": [own], "tryFrom": [own]}
            made.binds["cases"] = [(x.SIGNATURE, _array((x.SELF,)))]

    def on_case(self, node: Node) -> None:
        self.bind(f"::{self.field(node, 'name')}", (x.SELF,))

    def on_function(self, node: Node) -> None:
        name, body = self.field(node, "name"), node.child_by_field_name("body")
        tags = self._tags(node)
        if node.type == "method_declaration":
            for key in {name, _MEMBERS.get(name, name)}:
                self.bind(key, self.definition_of(node))
        else:
            self.bind(f"{name}()", self.definition_of(node), self.enclosing("space", "module"))
        traits = (
            records.CONSTRUCTOR * (name == "__construct")
            | records.STATIC * bool(child(node, "static_modifier"))
            | records.ABSTRACT * (body is None)
        )
        generics = self._generics(tags)
        function = self.open("function", node, name, body=body, traits=traits, generics=generics)
        self.sign(function, body, start=self._head(node))
        self._signature(function, node, tags)

    def on_closure(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        function = self.open("function", node, body=body)
        self._signature(function, node, [])
        function.returns.append(self.value(body))

    def on_property(self, node: Node) -> None:
        written = next((words[0] for tag, words in self._tags(node) if tag == "var"), "")
        declared = self._declared_type(node.child_by_field_name("type"), written)
        for each in parts(node):
            if each.type == "property_element":
                name = self.field(each, "name")
                self.bind(_MEMBERS.get(name, name), declared, declared=declared is not None)

    def on_assignment(self, node: Node) -> None:
        target, value = node.child_by_field_name("left"), self.value(last(node))
        tags = self._tags(node.parent) if node.parent else []
        if written := next((w[0] for tag, w in tags if tag == "var" and len(w) == 1), ""):
            value = self._documented(written)
        self._assign(target, value)

    def on_comment(self, node: Node) -> None:
        for tag, words in self._tags_in(node):
            if tag == "var" and len(words) > 1:
                name, written = words[:2] if words[0].startswith("$") else words[1::-1]
                self._variable(name, self._documented(written))

    def on_loop(self, node: Node) -> None:
        items, target, *_ = [*parts(node), None, None]
        target = last(target) if target and target.type == "pair" else target
        self._assign(target, x.attribute(self.value(items), x.ITEM))

    def on_catch(self, node: Node) -> None:
        block = self.block(node.start_byte, node.end_byte)
        self.bind(self.field(node, "name"), self.type(node.child_by_field_name("type")), block)

    def on_check(self, node: Node) -> None:
        """`instanceof` narrows a variable in the code that it guards."""
        subject, holder = first(node), node.parent
        while holder and (
            holder.type == "parenthesized_expression" or self.field(holder, "operator") == "&&"
        ):
            holder = holder.parent
        guards = holder and holder.type in (
            "if_statement",
            "else_if_clause",
            "conditional_expression",
        )
        body = holder.child_by_field_name("body") if holder and guards else None
        if subject and subject.type == "variable_name" and body and body.start_byte > node.end_byte:
            known = (x.FIRST, self.type(last(node)), self.value(subject))
            self.bind(self.text(subject), known, self.block(node.end_byte, body.end_byte))

    def on_call(self, node: Node) -> None:
        callee, listed = self._callee(node), child(node, "arguments")
        if child(listed, "variadic_placeholder"):
            self.mention(callee, node)
        else:
            listed = listed or child(child(node, "anonymous_class"), "arguments")
            self.call(node, callee, self._arguments(listed), at=node.child_by_field_name("name"))

    def on_array(self, node: Node) -> None:
        self.mention(self._callable(node), node)

    def on_attribute(self, node: Node) -> None:
        holder = node.parent and node.parent.parent and node.parent.parent.parent
        is_definition = holder and self.facts.scopes[self._slots.get(holder.id, 0)].id
        arguments, subject = self._arguments(last(node)), holder if is_definition else None
        self.call(node, self._class(first(node)), arguments, kind="decorates", subject=subject)

    def on_return(self, node: Node) -> None:
        self.returns(self.value(first(node)))

    def value_variable_name(self, node: Node) -> Expr:
        name = self.text(node)
        return (x.SELF,) if name == "$this" else name

    def value_function_call_expression(self, node: Node) -> Expr:
        is_called = not child(child(node, "arguments"), "variadic_placeholder")
        return self.result_of(node) if is_called else self._callee(node)

    value_member_call_expression = value_scoped_call_expression = value_function_call_expression
    value_nullsafe_member_call_expression = value_function_call_expression
    value_object_creation_expression = value_function_call_expression

    def value_member_access_expression(self, node: Node) -> Expr:
        return x.attribute(self.value(first(node)), f"${self.field(node, 'name')}")

    value_nullsafe_member_access_expression = value_member_access_expression

    def value_scoped_property_access_expression(self, node: Node) -> Expr:
        return x.attribute(self._class(first(node)), self.field(node, "name"))

    def value_class_constant_access_expression(self, node: Node) -> Expr:
        of, name = self._class(first(node)), self.text(node.children[-1])
        return of if name == "class" else x.attribute(of, f"::{name}")

    def value_subscript_expression(self, node: Node) -> Expr:
        return x.attribute(self.value(first(node)), x.ITEM)

    def value_array_creation_expression(self, node: Node) -> Expr:
        items = [self.value(each) for each in parts(node)[:16]]
        return self._callable(node) or (x.LIST, "Items", *items)

    def value_conditional_expression(self, node: Node) -> Expr:
        return x.either([self.value(each) for each in parts(node)[-2:]])

    def value_binary_expression(self, node: Node) -> Expr:
        is_choice = self.field(node, "operator") == "??"
        return self.value_conditional_expression(node) if is_choice else None

    def value_match_expression(self, node: Node) -> Expr:
        return x.either([self.value(last(each)) for each in parts(last(node))])

    def value_string(self, node: Node) -> Expr:
        return self.literal(self.text(node)[1:-1])

    value_encapsed_string = value_string

    def type_name(self, node: Node) -> Expr:
        return self._named(self.text(node), [])

    type_qualified_name = type_relative_name = type_primitive_type = type_name

    def type_union_type(self, node: Node) -> Expr:
        return x.either([self.type(each) for each in parts(node)])

    type_intersection_type = type_type_list = type_disjunctive_normal_form_type = type_union_type

    def _named(self, name: str, given: list[Expr]) -> Expr:
        if name in ("self", "static", "$this"):
            return (x.SELF,)
        if name in _SCALARS:
            return (x.BUILTIN, name)
        if name == "class-string":
            return (x.CLASS_OF, given[0]) if given else None
        if name.lstrip("\\") in _COLLECTIONS and (given or name.islower()):
            return _array(given[:2][-1]) if given else None
        if name in self._templates:
            return (x.INSTANCE, name)
        return None if name in _VAGUE else (x.INSTANCE, _global(self._in_full(name)), *given)

    def _in_full(self, name: str) -> str:
        start, mark, rest = name.partition("\\")
        known = {"": "", "namespace": self._space}.get(start, self._aliases.get(start))
        return f"{self._space}\\{name}" if known is None else f"{known}{mark}{rest}"

    def _class(self, node: Node | None) -> Expr:
        if node is None or node.type == "anonymous_class":
            return node and self.definition_of(node)
        name = self.text(node) if node.type.endswith(("name", "scope")) else "$"
        if name == "parent":
            return self._parents.get(self.enclosing("class"))
        if name in ("self", "static"):
            return (x.CLASS_OF, (x.SELF,))
        return self.value(node) if name.startswith("$") else _global(self._in_full(name))

    def _callee(self, node: Node) -> Expr:
        start = first(node)
        if node.type == "object_creation_expression":
            return self._class(start)
        if name := node.child_by_field_name("name"):
            of = self._class(start) if "scoped" in node.type else self.value(start)
            return x.attribute(of, self.text(name)) if name.type == "name" else None
        if start is None or start.type not in ("name", "qualified_name", "relative_name"):
            return self.value(start)
        written = self.text(start)
        if start.type != "name":
            return _global(self._in_full(written), "()")
        if imported := self._aliases.get(f"function {written}"):
            return _global(imported, "()")
        return (x.FIRST, _global(f"{self._space}\\{written}", "()"), _global(written, "()"))

    def _callable(self, node: Node) -> Expr:
        """`[$this, 'name']` and `[Cart::class, 'name']` stand for the method."""
        items = parts(node) if node.named_child_count == 2 else []
        if len(items) == 2 and re.fullmatch(r"\$this|[\w\\]+::class", self.text(items[0])):
            name = self.value(items[1])
            return x.attribute(self.value(items[0]), name[1]) if x.code_of(name) == x.TEXT else None
        return None

    def _variable(self, name: str, value: Expr) -> None:
        home = self.enclosing("function", "space", "module") or self.module
        self.bind(name, value, home, private=home.kind != "function")

    def _assign(self, target: Node | None, value: Expr) -> None:
        while target and target.type in ("subscript_expression", "by_ref"):
            value = value if target.type == "by_ref" or value is None else _array(value)
            target = first(target)
        if target is None:
            return
        if target.type == "variable_name":
            self._variable(self.text(target), value)
        elif "access" in target.type and self.text(first(target)) in ("$this", "self", "static"):
            name = self.field(target, "name").lstrip("$")
            self.bind(f"${name}", value, self.enclosing("class"))

    def _signature(self, function: Scope, node: Node, tags: list[tuple[str, list[str]]]) -> None:
        written = {w[1].lstrip(".&"): w[0] for tag, w in tags if tag == "param" and len(w) > 1}
        for each in parts(node.child_by_field_name("parameters")):
            name, is_rest = self.field(each, "name"), each.type == "variadic_parameter"
            declared = self._declared_type(each.child_by_field_name("type"), written.get(name, ""))
            is_optional = is_rest or bool(child(each, "="))
            value = self.parameter(
                function, "" if is_rest else name, declared, optional=is_optional
            )
            if is_rest:
                function.traits |= records.VARIADIC
                self.bind(name, _array(value), function, source=function)
            elif each.type == "property_promotion_parameter" and self.scope.kind == "class":
                self.bind(name, value, source=function, declared=declared is not None)
        result = next((words[0] for tag, words in tags if tag == "return"), "")
        function.result = self._declared_type(node.child_by_field_name("return_type"), result)

    def _declared_type(self, node: Node | None, written: str) -> Expr:
        """A docblock may say more than the declaration, but only the latter is checked."""
        declared, documented = self.type(node), self._documented(written)
        says_more = "<" in written or "[" in written or written in ("static", "$this")
        return (documented or declared) if says_more else (declared or documented)

    def _documented(self, written: str, depth: int = 0) -> Expr:
        found = []
        for each in _split(written, "|&") if depth < 5 else ():
            if each.endswith("[]"):
                found.append(_array(self._documented(each[:-2].strip("()"), depth + 1)))
            elif named := _NAMED.fullmatch(each):
                given = [self._documented(one, depth + 1) for one in _split(named[2] or "", ",")]
                found.append(self._named(named[1], given))
        return x.either(found)

    def _generics(self, tags: list[tuple[str, list[str]]]) -> dict[str, Expr]:
        listed = [words for tag, words in tags if tag in ("template", "template-covariant")]
        self._templates.update(words[0] for words in listed)
        return {w[0]: self._documented(w[2]) if w[2:] and w[1] == "of" else None for w in listed}

    def _tags(self, node: Node) -> list[tuple[str, list[str]]]:
        before = node.prev_named_sibling
        return self._tags_in(before) if before and before.type == "comment" else []

    def _tags_in(self, comment: Node) -> list[tuple[str, list[str]]]:
        tags = _TAG.findall(self.text(comment).removesuffix("*/"))
        return [(tag, words) for tag, rest in tags if (words := _split(rest, " \t"))]

    def _head(self, node: Node) -> Node | None:
        return next((each for each in node.children if each.type != "attribute_list"), None)

    def _arguments(self, listed: Node | None) -> list[Expr]:
        found = []
        for each in parts(listed) if listed and listed.type == "arguments" else ():
            label, value = self.field(each, "name"), self.value(last(each))
            found.append((x.KEYWORD, f"${label}", value) if label else value)
        return found


def locate(written: str, path: str, layout: Layout) -> str | None:
    if written.endswith(".php"):
        included = join(posixpath.dirname(path), written)
        return included if layout.has(included) else None
    for folder in above(path):
        for prefix, root in _autoloaded(folder, layout):
            if f"{written}\\".startswith(prefix):
                stem = join(folder, root, written[len(prefix) :].replace("\\", "/"))
                if layout.has(f"{stem}.php"):
                    return f"{stem}.php"
                if layout.has_folder(stem):
                    return stem
    # A single name is one of PHP's own classes more often than not.
    tail = written.replace("\\", "/")
    return nearest(layout.ending(f"{tail}.php"), path) if "/" in tail else None


def _autoloaded(folder: str, layout: Layout) -> list[tuple[str, str]]:
    """The PSR-4 prefixes of a folder's composer.json with their folders, longest first."""

    def read() -> list[tuple[str, str]]:
        try:
            manifest = json.loads(layout.text(join(folder, "composer.json")))
            found = [
                (prefix, str(root))
                for section in ("autoload", "autoload-dev")
                for prefix, roots in (manifest.get(section) or {}).get("psr-4", {}).items()
                for root in (roots if isinstance(roots, list) else [roots])
            ]
        except (ValueError, AttributeError):
            return []
        return sorted(found, reverse=True)

    return layout.remember(("composer", folder), read)


LANGUAGE = Semantics(
    reader=PhpReader,
    locate=locate,
    space=lambda path, package: "",
    family="php",
    prelude=PRELUDE,
    list="Items",
    constructors=("__construct",),
    untyped=True,
)
