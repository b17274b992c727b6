"""The strings that an expression in a test may hold, read from the syntax tree of any language.

A part that cannot be told is `UNKNOWN`. A helper's parameter is `{@name}`, for its callers to fill
in, and a URL that is looked up by a route's name is `{=name}`.
"""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from openlore_gov.code.facts.records import Scope
from openlore_gov.graph.inventory.source import Source, descendants, field, written
from openlore_gov.graph.inventory.steps import UNKNOWN

if TYPE_CHECKING:
    from tree_sitter import Node

PARAMETER = re.compile(r"\{@([\w$]+)\}")
MAX_VALUES = 500
_MAX_DEPTH = 16
_NAME = re.compile(r"[@$]?[A-Za-z_][\w$]*(?:(?:\.|::)[\w$]+)*")
_STRING = re.compile(r"string|template_string|bare_string|\w*string_literal")
_LITERAL = re.compile(r"""[a-zA-Z]*#*(\"\"\"|'''|["'`])(.*)\1#*""", re.DOTALL)
_HOLES = ("interpolation", "template_substitution", "interpolated_expression")
_TRANSPARENT = (
    "parenthesized_expression", "reference_expression", "expression_list", "literal_element",
    "as_expression", "non_null_expression", "value_argument", "expression_statement", *_HOLES,
)  # fmt: skip
_ARGUMENT_LISTS = ("arguments", "argument_list", "value_arguments", "token_tree")
_ASSIGNMENT = re.compile(r"assignment|declarat|(var|const)_spec|(const|static)_item|field_defin")
_FUNCTION = re.compile(
    r"function_(definition|declaration|expression|item)|method(_declaration|_definition)?"
    r"|arrow_function|func_literal|lambda(_expression)?|closure_expression|do_block|block"
)
_LOOP = re.compile(r"(enhanced_)?for(_in)?(_statement|_expression)?|.*comprehension")
_SEQUENCES = (
    "list", "tuple", "set", "array", "string_array", "array_expression", "tuple_expression",
    "literal_value", "element_value_array_initializer", "array_initializer", "object",
    "dictionary", "hash",
)  # fmt: skip
_PAIRS = ("pair", "keyword_argument", "keyed_element", "element_value_pair")
_BY_ROUTE_NAME = ("reverse", "reverse_lazy", "url_for", "url_path_for", "resolve_url")
# Calls whose result is, for our purpose, their receiver or else their first argument.
_FORMATTERS = (
    "format", "formatted", "Sprintf", "str", "String", "to_string", "toString", "to_owned",
    "as_str", "into", "create", "from", "URL", "URI", "Request", "freeze",
)  # fmt: skip
_RAILS_HELPER = re.compile(r"(\w+)_(?:path|url)")


def arguments_of(call: "Node") -> list["Node"]:
    for child in call.named_children:
        if child.type == "call_suffix":
            return arguments_of(child)
        if child.type in _ARGUMENT_LISTS or child.type == "annotation_argument_list":
            return [each for each in child.named_children if not each.is_extra]
    return []


def keyed(nodes: Iterable["Node"], *keys: str) -> "Node | None":
    """The value under one of the keys, among keyword arguments or an object's members."""
    for node in nodes:
        parts = node.named_children
        if node.type in _PAIRS and parts and written(parts[0]).strip("\"':") in keys:
            return parts[-1]
        if node.type == "shorthand_property_identifier" and written(node) in keys:
            return node
        if node.type == "object" and (value := keyed(parts, *keys)):
            return value
    return None


def positional(nodes: list["Node"], position: int) -> "Node | None":
    unnamed = [node for node in nodes if node.type not in _PAIRS]
    return unnamed[position] if position < len(unnamed) else None


def combinations(parts: Iterable[list[str]]) -> list[str]:
    return ["".join(each) for each in itertools.islice(itertools.product(*parts), MAX_VALUES)]


class UrlValues:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._known: dict[int, list[str]] = {}
        self._assignments: dict[str, list[Node]] = {}

    def of(self, node: "Node | None", depth: int = 0) -> list[str]:
        if node is None or depth > _MAX_DEPTH:
            return [UNKNOWN]
        if node.id not in self._known:
            self._known[node.id] = [UNKNOWN]  # For a value that is defined by itself.
            self._known[node.id] = list(dict.fromkeys(self._read(node, depth + 1))) or [UNKNOWN]
        return self._known[node.id]

    def default(self, function: Scope, name: str) -> list[str]:
        """The values of a parameter that a call leaves out."""
        parameters = self._source.node_of(function).child_by_field_name("parameters")
        for each in parameters.named_children if parameters else ():
            if re.match(rf"{re.escape(name)}\b", written(each)):
                return self.of(_assigned(each))
        return [UNKNOWN]

    def _read(self, node: "Node", depth: int) -> list[str]:
        inner = [each for each in node.named_children if not each.is_extra]
        text = written(node)
        if _STRING.fullmatch(node.type):
            return self._string(node, depth)
        if node.type in _TRANSPARENT and inner:
            return self.of(inner[0], depth)
        if node.type == "simple_symbol":
            return [text.lstrip(":")]
        if _NAME.fullmatch(text):
            return self._variable(node, text, depth)
        operator = written(node.child(1)) if node.child_count == 3 else ""
        if node.type == "concatenated_string" or operator == "+":
            return combinations(self.of(each, depth) for each in inner)
        if operator == "%":
            return self.of(inner[0], depth)
        if node.type in ("conditional_expression", "ternary_expression", "conditional"):
            return [value for each in inner for value in self.of(each, depth)]
        if node.type == "subscript" and len(inner) == 2:
            key = written(inner[1]).strip("\"'")
            return self._variable(node, f"{written(inner[0])}.{key}", depth)
        return self._result(node, depth)

    def _string(self, node: "Node", depth: int) -> list[str]:
        """A literal, with the values of what it interpolates."""
        literal = _LITERAL.fullmatch(written(node))
        start, end = node.start_byte, node.end_byte
        if literal:
            start, end = start + literal.start(2), end - (literal.end() - literal.end(2))
        content, parts = self._source.content, []
        for child in node.named_children:
            if child.type in _HOLES or child.type == "interpolated_identifier":
                before = content[start : child.start_byte].decode(errors="replace")
                parts += [[re.sub(r"\$\{?$", "", before)], self.of(child, depth)]
                start = child.end_byte + (child.type == "interpolated_expression")
        return combinations([*parts, [content[start:end].decode(errors="replace")]])

    def _result(self, call: "Node", depth: int) -> list[str]:
        arguments = arguments_of(call)
        name = _callee_name(call)
        first = positional(arguments, 0) or keyed(arguments, "viewname", "endpoint")
        if name in _BY_ROUTE_NAME:
            return [f"{{={each}}}" for each in self.of(first, depth) if "{" not in each]
        if name == "urljoin" and len(arguments) == 2:
            return combinations([[UNKNOWN], self.of(arguments[1], depth)])
        if name in _FORMATTERS:
            owner = call.child_by_field_name("function") or call
            target = owner.named_children[0] if owner.named_children else None
            if target and (not arguments or (name.startswith("format") and _is_template(target))):
                return self._formatted(target, arguments, depth)
            return self._formatted(first, arguments[1:], depth)
        return self._returned(name, depth) or self._rails_route(name)

    def _formatted(self, template: "Node | None", given: list["Node"], depth: int) -> list[str]:
        values = []
        for text in self.of(template, depth):
            waiting, parts = iter(given), []
            for nth, part in enumerate(re.split(r"(%[sdv]|\{\})", text)):
                parts.append(self.of(next(waiting, None), depth) if nth % 2 else [part])
            values += combinations(parts)
        return values

    def _returned(self, name: str, depth: int) -> list[str]:
        """What this file's function of that name returns, such as one that builds a URL."""
        values = []
        for scope in self._source.file.scopes:
            if name and scope.name == name and scope.kind == "function":
                function = self._source.node_of(scope)
                returns = descendants(function, "return_statement")
                results = [each.named_children[0] for each in returns if each.named_children]
                body = function.child_by_field_name("body")
                if body and not results:
                    is_block = body.type in ("block", "body_statement")
                    results = body.named_children[-1:] if is_block else [body]
                values += [value for each in results for value in self.of(each, depth)]
        return [PARAMETER.sub(UNKNOWN, value) for value in values]

    def _rails_route(self, name: str) -> list[str]:
        helper = _RAILS_HELPER.fullmatch(name)
        return [f"{{={helper[1]}}}"] if helper and self._source.path.endswith(".rb") else []

    def _variable(self, use: "Node", name: str, depth: int) -> list[str]:
        root, _, key = name.partition(".")
        if root in ("self", "this", "cls"):
            return self._attribute(use, key, depth)
        for around in _ancestors(use):
            if _LOOP.fullmatch(around.type) and (loop := _loop_over(around, root)):
                return self._column(*loop, key, depth)
            is_function = _FUNCTION.fullmatch(around.type)
            if not (is_function or around.type == "class_body" or around.parent is None):
                continue
            assigned = [
                value
                for value in self._assigned_to(root)
                if _owner(value) == around
                and (value.end_byte <= use.start_byte or not is_function)
                and not (key and self.of(value, depth) == [UNKNOWN] and value.type != "object")
            ]
            if assigned and key:
                return [v for each in assigned for v in self.of(keyed([each], key), depth)]
            if assigned:
                return [value for each in assigned for value in self.of(each, depth)]
            if is_function and root in (names := _parameter_names(around)):
                return self._parameter(around, names, root, key, depth)
        return self._elsewhere(use, name, depth)

    def _attribute(self, use: "Node", name: str, depth: int) -> list[str]:
        """What the enclosing class assigns to an attribute, or else what the file does."""
        cls = next((each for each in _ancestors(use) if each.type.startswith("class")), None)
        assigned = [
            value
            for value in self._assigned_to(name)
            if re.match(r"(self|this|cls)\.", written(value.parent))
            or _owner(value).type.startswith("class")
        ]
        own = [value for value in assigned if cls and cls in _ancestors(value)]
        return [value for each in own or assigned for value in self.of(each, depth)]

    def _elsewhere(self, use: "Node", name: str, depth: int) -> list[str]:
        """A constant of another file or, in Ruby, a `let`, a method or a route's helper."""
        source = self._source
        if source.path.endswith(".rb"):
            lets = re.finditer(rf"let!?\(:{re.escape(name)}\) *(?:\{{|do)".encode(), source.content)
            blocks = (source.root.descendant_for_byte_range(m.end() - 1, m.end()) for m in lets)
            bodies = (b.parent.child_by_field_name("body") for b in blocks if b and b.parent)
            given = [body.named_children[-1] for body in bodies if body and body.named_children]
            given += self._assigned_to(name) if name.startswith("@") else []
            values = [value for each in given for value in self.of(each, depth)]
            if values := values or self._returned(name, depth) or self._rails_route(name):
                return values
        around = [s for s in source.file.scopes if s.span[2] <= use.start_byte < s.span[3]]
        scope = max(around, key=lambda each: each.span[2], default=source.module)
        constant = source.constant(name.replace("::", "."), scope)
        return [] if constant is None else [constant]

    def _parameter(
        self, function: "Node", names: list[str], name: str, key: str, depth: int
    ) -> list[str]:
        """A parametrised test's values, or a placeholder for what callers pass."""
        position = names.index(name) if len(names) > 1 else None
        for decorator in _decorators(function):
            arguments = arguments_of(decorator)
            if _callee_name(decorator) == "parametrize" and len(arguments) > 1:
                columns = re.findall(r"\w+", written(arguments[0]))
                if name in columns:
                    column = columns.index(name) if len(columns) > 1 else None
                    return self._column(arguments[1], column, key, depth)
            elif _callee_name(decorator) in ("ValueSource", "expand") and arguments:
                table = keyed(arguments, "strings") or arguments[0]
                return self._column(table, position, key, depth)
        if rows := _table_of_callback(function):
            is_destructured = written(function.child_by_field_name("parameters")).startswith("({")
            return self._column(rows, position, name if is_destructured else key, depth)
        if key:
            return []
        return [f"{{@{name}}}", *self._fixture(name, depth)]

    def _fixture(self, name: str, depth: int) -> list[str]:
        return self._returned(name, depth) if self._source.path.endswith(".py") else []

    def _column(self, table: "Node", position: int | None, key: str, depth: int) -> list[str]:
        """One column of a table of cases. Where it cannot be picked out, the whole rows."""
        values = [UNKNOWN]
        for row in self._items(table):
            cells = self._items(row)
            if key and (cell := keyed(cells, key)):
                cells = [cell]
            elif position is not None and position < len(cells):
                cells = [cells[position]]
            for cell in cells or [row]:
                values += self.of(cell, depth)
        return values

    def _items(self, node: "Node", depth: int = 0) -> list["Node"]:
        """The items of a collection, which may be in a variable. Empty for anything else."""
        inner = [each for each in node.named_children if not each.is_extra]
        if node.type in _SEQUENCES:
            return inner
        if depth > _MAX_DEPTH:
            return []
        if node.type == "composite_literal" or (node.type in _TRANSPARENT and inner):
            return self._items(node.child_by_field_name("body") or inner[0], depth + 1)
        if node.type in ("identifier", "constant"):
            visible = [
                value
                for value in self._assigned_to(written(node))
                if value.end_byte <= node.start_byte and _owner(value) in _ancestors(node)
            ]
            return self._items(visible[-1], depth + 1) if visible else []
        return arguments_of(node) if _callee_name(node) in ("param", "of", "asList", "vec") else []

    def _assigned_to(self, name: str) -> list["Node"]:
        """Every value that the file assigns to a variable or attribute of this name."""
        if name not in self._assignments:
            source, values = self._source, []
            pattern = rf"{re.escape(name)}(?: *:[^=\n]+| +string)? *:?=(?![=>])"
            for match in re.finditer(pattern.encode(), source.content):
                start = match.start()
                node = source.root.descendant_for_byte_range(start, start + len(name.encode()))
                if node and written(node) == name:
                    near = itertools.islice(_ancestors(node), 2)
                    statement = next((n for n in near if _ASSIGNMENT.search(n.type)), None)
                    if statement and statement.type == "variable_declaration":  # Kotlin's.
                        statement = statement.parent
                    if statement and (value := _assigned(statement)):
                        values.append(value)
            self._assignments[name] = values
        return self._assignments[name]


def _ancestors(node: "Node") -> Iterator["Node"]:
    while node.parent:
        node = node.parent
        yield node


def _owner(node: "Node") -> "Node":
    """The function, class or file whose variable an assignment sets."""
    for around in _ancestors(node):
        is_plain_block = around.type == "block" and not (
            around.parent and around.parent.type == "call"
        )
        is_function = _FUNCTION.fullmatch(around.type) and not is_plain_block
        if is_function or around.type in ("class_body", "class_definition") or not around.parent:
            return around
    return node


def _assigned(statement: "Node") -> "Node | None":
    if statement.type == "property_declaration":
        return statement.named_children[-1]
    return statement.child_by_field_name("right") or statement.child_by_field_name("value")


def _callee_name(call: "Node") -> str:
    for key in ("method", "name", "function", "macro", "constructor"):
        if name := field(call, key):
            return re.split(r"\.|::", name)[-1]
    return ""


def _is_template(receiver: "Node") -> bool:
    """Whether `receiver.format(...)` formats its receiver, unlike Java's `String.format`."""
    return written(receiver) not in ("String", "format", "util")


def _parameter_names(function: "Node") -> list[str]:
    parameters = (
        function.child_by_field_name("parameters")
        or function.child_by_field_name("parameter")
        or next((n for n in function.named_children if n.type == "function_value_parameters"), None)
    )
    if parameters is None:
        return []
    names: list[str] = []
    for each in parameters.named_children or [parameters]:
        if declared := each.children_by_field_name("name"):
            names += map(written, declared)
        else:
            names += re.findall(r"[\w$]+", re.split("[:=]", written(each))[0])
    return [name for name in names if name not in ("self", "mut")]


def _decorators(function: "Node") -> Iterator["Node"]:
    """The calls that decorate a function or its class, or its annotations."""
    for around in _ancestors(function):
        if around.type == "decorated_definition":
            decorators = (each for each in around.named_children if each.type == "decorator")
            yield from (each.named_children[0] for each in decorators if each.named_children)
    for child in function.named_children:
        if child.type == "modifiers":
            yield from child.named_children


def _table_of_callback(function: "Node") -> "Node | None":
    """The table in `it.each(table)(name, function)` and `table.forEach(function)`."""
    call = function.parent
    if call and call.type in _ARGUMENT_LISTS:
        call = call.parent
    if call is None:
        return None
    callee = call.child_by_field_name("function") or call
    if callee is not call and _callee_name(callee) in ("each", "for"):
        return positional(arguments_of(callee), 0)
    if _callee_name(call) in ("each", "forEach", "map"):
        return callee.child_by_field_name("object") or callee.child_by_field_name("receiver")
    return None


def _loop_over(loop: "Node", name: str) -> "tuple[Node, int | None] | None":
    """What a loop runs over, if it binds the name, and the name's place among several."""
    clauses = (n for n in loop.named_children if n.type in ("range_clause", "for_in_clause"))
    head = next(clauses, loop)
    names = re.findall(r"\w+", field(head, "left") or field(head, "pattern") or field(head, "name"))
    table = _assigned(head)
    if name not in names or table is None:
        return None
    is_unpacked = len(names) > 1 and head.type != "range_clause"
    return table, names.index(name) if is_unpacked else None
