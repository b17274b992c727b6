"""Reads the facts of a PHP file.

Every name is resolved to its full form here, as the file alone determines that. Functions are bound
as `name()`.
"""

import re

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.php.paths import locate
from openlore_gov.code.languages.php.type_expressions import PRELUDE, PhpTypes, array, from_root

_CONDITIONALS = ("if_statement", "else_if_clause", "conditional_expression")
_MEMBERS = {"__invoke": x.CALL, f"${x.ITEM}": x.ITEM}


class PhpReader(PhpTypes):
    TRANSPARENT = (
        *("parenthesized_expression", "assignment_expression", "clone_expression", "by_ref"),
        *("error_suppression_expression", "array_element_initializer", "optional_type"),
        *("named_type", "augmented_assignment_expression"),
    )
    DEFINITIONS = ("anonymous_function", "arrow_function")

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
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
        if holder.type == "namespace_use_group":
            holder = holder.parent or holder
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
        name = self.field(node, "name")
        body = node.child_by_field_name("body")
        tags = self._tags(node)
        traits = records.ABSTRACT if node.type == "interface_declaration" else 0
        if name:
            self.bind(name, self.definition_of(node), self.enclosing("space", "module"))
        generics = self._generics(tags)
        cls = self.open("class", node, name, body=body, traits=traits, generics=generics)
        self.sign(cls, body, start=self._signature_start(node))
        refined = [
            self._documented(words[0]) for tag, words in tags if tag in ("extends", "implements")
        ]
        by_name = {x.last_name(base): base for base in refined if x.code_of(base) == x.INSTANCE}
        trait_uses = [each for each in parts(body) if each.type == "use_declaration"]
        for clause in (
            *trait_uses,
            child(node, "base_clause"),
            child(node, "class_interface_clause"),
        ):
            for base in filter(None, map(self.type, parts(clause))):
                cls.bases.append(by_name.get(x.last_name(base), base))
                if clause and clause.type == "base_clause":
                    self._parents[cls] = cls.bases[-1]
        for tag, words in tags:
            if tag in ("property", "property-read") and len(words) > 1:
                self.bind(words[1], self._documented(words[0]), cls, source=cls, declared=True)
        if node.type == "enum_declaration":
            factory = (x.SIGNATURE, (x.SELF,))
            cls.binds |= {"from": [factory], "tryFrom": [factory]}
            cls.binds["cases"] = [(x.SIGNATURE, array((x.SELF,)))]

    def on_case(self, node: Node) -> None:
        self.bind(f"::{self.field(node, 'name')}", (x.SELF,))

    def on_function(self, node: Node) -> None:
        name = self.field(node, "name")
        body = node.child_by_field_name("body")
        tags = self._tags(node)
        if node.type == "method_declaration":
            for key in {name, _MEMBERS.get(name, name)}:
                self.bind(key, self.definition_of(node))
        else:
            self.bind(f"{name}()", self.definition_of(node), self.enclosing("space", "module"))
        traits = 0
        if name == "__construct":
            traits |= records.CONSTRUCTOR
        if child(node, "static_modifier"):
            traits |= records.STATIC
        if body is None:
            traits |= records.ABSTRACT
        generics = self._generics(tags)
        function = self.open("function", node, name, body=body, traits=traits, generics=generics)
        self.sign(function, body, start=self._signature_start(node))
        self._signature(function, node, tags)

    def on_closure(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        function = self.open("function", node, body=body)
        self._signature(function, node, [])
        function.returns.append(self.value(body))

    def on_property(self, node: Node) -> None:
        written = next((words[0] for tag, words in self._tags(node) if tag == "var"), "")
        declared = self._declared_type(node.child_by_field_name("type"), written)
        for element in parts(node):
            if element.type == "property_element":
                name = self.field(element, "name")
                self.bind(_MEMBERS.get(name, name), declared, declared=declared is not None)

    def on_assignment(self, node: Node) -> None:
        target = node.child_by_field_name("left")
        value = self.value(last(node))
        tags = self._tags(node.parent) if node.parent else []
        if written := next(
            (words[0] for tag, words in tags if tag == "var" and len(words) == 1), ""
        ):
            value = self._documented(written)
        self._assign(target, value)

    def on_comment(self, node: Node) -> None:
        for tag, words in self._tags_in(node):
            if tag == "var" and len(words) > 1:
                name, written = words[:2]
                if not name.startswith("$"):  # Both `@var $a T` and `@var T $a` are in use.
                    name, written = written, name
                self._bind_variable(name, self._documented(written))

    def on_loop(self, node: Node) -> None:
        items, target, *_ = [*parts(node), None, None]
        if target and target.type == "pair":
            target = last(target)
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
        guards = holder and holder.type in _CONDITIONALS
        body = holder.child_by_field_name("body") if holder and guards else None
        if subject and subject.type == "variable_name" and body and body.start_byte > node.end_byte:
            narrowed = (x.FIRST, self.type(last(node)), self.value(subject))
            self.bind(self.text(subject), narrowed, self.block(node.end_byte, body.end_byte))

    def on_call(self, node: Node) -> None:
        callee = self._callee(node)
        argument_list = child(node, "arguments")
        if child(argument_list, "variadic_placeholder"):
            self.mention(callee, node)
        else:
            argument_list = argument_list or child(child(node, "anonymous_class"), "arguments")
            self.call(
                node, callee, self._arguments(argument_list), at=node.child_by_field_name("name")
            )

    def on_array(self, node: Node) -> None:
        self.mention(self._callable(node), node)

    def on_attribute(self, node: Node) -> None:
        holder = node.parent and node.parent.parent and node.parent.parent.parent
        is_definition = holder and self.facts.scopes[self._slots.get(holder.id, 0)].id
        arguments = self._arguments(last(node))
        subject = holder if is_definition else None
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
        cls = self._class(first(node))
        name = self.text(node.children[-1])
        return cls if name == "class" else x.attribute(cls, f"::{name}")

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

    def _class(self, node: Node | None) -> Expr:
        if node is None or node.type == "anonymous_class":
            return node and self.definition_of(node)
        name = self.text(node) if node.type.endswith(("name", "scope")) else "$"
        if name == "parent":
            return self._parents.get(self.enclosing("class"))
        if name in ("self", "static"):
            return (x.CLASS_OF, (x.SELF,))
        return self.value(node) if name.startswith("$") else from_root(self._qualified_name(name))

    def _callee(self, node: Node) -> Expr:
        start = first(node)
        if node.type == "object_creation_expression":
            return self._class(start)
        if name := node.child_by_field_name("name"):
            owner = self._class(start) if "scoped" in node.type else self.value(start)
            return x.attribute(owner, self.text(name)) if name.type == "name" else None
        if start is None or start.type not in ("name", "qualified_name", "relative_name"):
            return self.value(start)
        written = self.text(start)
        if start.type != "name":
            return from_root(self._qualified_name(written), "()")
        if imported := self._aliases.get(f"function {written}"):
            return from_root(imported, "()")
        return (x.FIRST, from_root(f"{self._space}\\{written}", "()"), from_root(written, "()"))

    def _callable(self, node: Node) -> Expr:
        """`[$this, 'name']` and `[Cart::class, 'name']` stand for the method."""
        items = parts(node) if node.named_child_count == 2 else []
        if len(items) == 2 and re.fullmatch(r"\$this|[\w\\]+::class", self.text(items[0])):
            name = self.value(items[1])
            return x.attribute(self.value(items[0]), name[1]) if x.code_of(name) == x.TEXT else None
        return None

    def _bind_variable(self, name: str, value: Expr) -> None:
        home = self.enclosing("function", "space", "module") or self.module
        self.bind(name, value, home, private=home.kind != "function")

    def _assign(self, target: Node | None, value: Expr) -> None:
        while target and target.type in ("subscript_expression", "by_ref"):
            if target.type == "subscript_expression" and value is not None:
                value = array(value)
            target = first(target)
        if target is None:
            return
        if target.type == "variable_name":
            self._bind_variable(self.text(target), value)
        elif "access" in target.type and self.text(first(target)) in ("$this", "self", "static"):
            name = self.field(target, "name").lstrip("$")
            self.bind(f"${name}", value, self.enclosing("class"))

    def _signature(self, function: Scope, node: Node, tags: list[tuple[str, list[str]]]) -> None:
        written = {
            words[1].lstrip(".&"): words[0]
            for tag, words in tags
            if tag == "param" and len(words) > 1
        }
        for parameter in parts(node.child_by_field_name("parameters")):
            name = self.field(parameter, "name")
            is_variadic = parameter.type == "variadic_parameter"
            declared = self._declared_type(
                parameter.child_by_field_name("type"), written.get(name, "")
            )
            is_optional = is_variadic or bool(child(parameter, "="))
            value = self.parameter(
                function, "" if is_variadic else name, declared, optional=is_optional
            )
            if is_variadic:
                function.traits |= records.VARIADIC
                self.bind(name, array(value), function, source=function)
            elif parameter.type == "property_promotion_parameter" and self.scope.kind == "class":
                self.bind(name, value, source=function, declared=declared is not None)
        result = next((words[0] for tag, words in tags if tag == "return"), "")
        function.result = self._declared_type(node.child_by_field_name("return_type"), result)

    def _signature_start(self, node: Node) -> Node | None:
        return next((each for each in node.children if each.type != "attribute_list"), None)

    def _arguments(self, argument_list: Node | None) -> list[Expr]:
        if argument_list is None or argument_list.type != "arguments":
            return []
        arguments = []
        for argument in parts(argument_list):
            label = self.field(argument, "name")
            value = self.value(last(argument))
            arguments.append((x.KEYWORD, f"${label}", value) if label else value)
        return arguments


LANGUAGE = Semantics(
    mixins=True,
    reader=PhpReader,
    locate=locate,
    space=lambda path, package: "",
    family="php",
    declarations=r"(?i)\b(?:class|interface|trait|enum|function)\s[^{;(]*|\bconst\s[^;]*",
    spellings=("{}", "${}", "{}()", "#{}"),
    prelude=PRELUDE,
    list="Items",
    constructors=("__construct",),
    untyped=True,
)
