"""The symbols of a Ruby file."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from openlore_gov.code.fingerprints.symbols import DIRECTIVES, IMPORTS, Kind, Origin
from openlore_gov.code.fingerprints.syntax import (
    Declaration,
    children,
    fields,
    is_comment,
    text,
)
from openlore_gov.code.languages.ruby.literals import with_heredocs
from openlore_gov.code.symbol_names import qualify

_Context = tuple[Node | str, ...]

METHODS = ("method", "singleton_method")
_BRANCHES = frozenset(
    {"if", "unless", "if_modifier", "unless_modifier", "elsif", "else", "case", "when"}
    | {"begin", "rescue", "ensure"}
)
_VISIBILITIES = ("public", "protected", "private", "module_function")
_MODIFIERS = (*_VISIBILITIES, "private_class_method", "public_class_method", "private_constant")
_ATTRIBUTES = ("attr", "attr_reader", "attr_writer", "attr_accessor")
VARIABLES: dict[str, Kind] = {
    "constant": "constant",
    "scope_resolution": "constant",
    "global_variable": "constant",
    "class_variable": "field",
    "instance_variable": "field",
}
_MAGIC = re.compile(
    r"(?:#\s*|.*-\*-.*?)(frozen.string.literal|shareable.constant.value)\s*:\s*(\w+)", re.IGNORECASE
)
_ENCODING = re.compile(r"coding\s*[:=]\s*([\w.-]+)")


def declarations(root: Node) -> Iterator[Declaration]:
    yield from _magic_comments(root)
    # `def self.call` and `def call` share a name, but neither replaces the other, so they are
    # put in a fixed order.
    yield from sorted(_members(root, "", ()), key=lambda piece: "singleton" in piece.context)


def _magic_comments(root: Node) -> Iterator[Declaration]:
    settings, after_code = [], False
    for node in root.children:
        if not is_comment(node):
            after_code = True
            continue
        comment = text(node).lower()
        magic = _MAGIC.match(comment)
        encoding = _ENCODING.search(comment)
        if magic and not (after_code and magic[1].startswith("frozen")):
            settings.append((magic[1].replace("-", "_"), magic[2], node))
        if encoding and node.start_point[0] < 2 and encoding[1] != "utf-8":
            settings.append(("encoding", encoding[1], node))
    for key, value, node in sorted(settings, key=lambda item: item[0]):
        yield Declaration(DIRECTIVES, "import", [node], context=[key, value])


def _statements(block: Node) -> Iterator[Node]:
    heads = fields(block, "condition", "value", "name", "superclass", "pattern", "parameters")
    for node in block.named_children:
        if node.type in ("body_statement", "block_body", "then", "ERROR"):
            yield from _statements(node)
        elif not node.is_extra and node not in heads:
            yield node


def _members(
    block: Node, scope: str, around: _Context, visibility: str = "public"
) -> Iterator[Declaration]:
    statements = list(_statements(block))
    modifiers = [
        (name, _callee(node))
        for node in statements
        if _callee(node) in _MODIFIERS
        for name in _literal_arguments(node)
    ]

    def piece(name: str, kind: Kind, node: Node, *context: Node | str) -> Declaration:
        applied = [modifier for target, modifier in modifiers if target == name]
        return Declaration(
            qualify(scope, name),
            kind,
            with_heredocs(node),
            _signature(_defined(node) or node),
            [*around, *context, *applied],
            ordered=kind == "field",
        )

    for node in statements:
        callee = _callee(node)
        if callee in _VISIBILITIES and not arguments_of(node):
            visibility = callee
        elif method := _defined(node):
            access = "singleton" if method.type == "singleton_method" else visibility
            yield piece(name_of(method), "method" if scope else "function", node, access)
        elif node.type in ("class", "module"):
            # Only a module with methods can be mixed in, and is then an ancestor like any class.
            is_class = node.type == "class" or any(map(_defined, _statements(node)))
            yield piece(name_of(node), "class" if is_class else "namespace", node)
            yield from _members(node, qualify(scope, name_of(node)), around)
        elif node.type == "singleton_class":
            yield from _members(node, scope, (*around, "singleton", *fields(node, "value")))
        elif node.type in _BRANCHES:
            heads = fields(node, "condition", "value", "pattern")
            label = node.type.removesuffix("_modifier")
            yield from _members(node, scope, (*around, label, *heads), visibility)
        elif node.type in ("assignment", "operator_assignment"):
            body = _block_with_methods(node.child_by_field_name("right"))
            for name, kind in _assigned(node):
                yield piece(name, "class" if body else kind, node)
                if body:
                    yield from _members(body, qualify(scope, name), around)
        elif node.type == "alias" or callee in ("alias_method", "define_method"):
            names = [name_of(node)] if node.type == "alias" else _literal_arguments(node)
            if names:
                yield piece(names[0], "method" if scope else "function", node, visibility)
        elif callee in _ATTRIBUTES:
            yield from (piece(name, "field", node, visibility) for name in _literal_arguments(node))
        elif callee in ("require", "require_relative", "autoload"):
            yield from _import(node, scope, around)
        elif body := _block_with_methods(node):
            call = fields(node, "receiver", "method", "arguments")
            yield from _members(body, scope, (*around, *call))


def name_of(node: Node) -> str:
    return _dotted(node.child_by_field_name("name"))


def _dotted(node: Node | None) -> str:
    return "".join(text(node).split()).lstrip(":").replace("::", ".")


def _callee(node: Node) -> str:
    """What a statement calls, if it has no receiver."""
    if node.type == "call" and not fields(node, "receiver"):
        return text(node.child_by_field_name("method"))
    return text(node) if node.type == "identifier" else ""


def arguments_of(node: Node) -> list[Node]:
    return children(node.child_by_field_name("arguments"))


def _literal_arguments(call: Node) -> list[str]:
    return [name for argument in arguments_of(call) if (name := _literal(argument))]


def _literal(node: Node) -> str:
    """The text of a plain symbol or string."""
    inner = children(node)
    is_plain = [child.type for child in inner] == ["string_content"]
    if is_plain and node.type in ("string", "delimited_symbol"):
        return text(inner[0])
    return text(node)[1:] if node.type == "simple_symbol" else ""


def _defined(node: Node) -> Node | None:
    """The `def` in a statement, which calls such as `private` may wrap."""
    while node.type == "call" and len(inner := arguments_of(node)) == 1:
        node = inner[0]
    return node if node.type in METHODS else None


def _signature(node: Node) -> list[Node]:
    return fields(node, "parameters", "superclass")


def _block_with_methods(node: Node | None) -> Node | None:
    """The block of `Struct.new do` or `helpers do`."""
    block = node.child_by_field_name("block") if node else None
    return block if block and any(map(_defined, _statements(block))) else None


def _assigned(node: Node) -> Iterator[tuple[str, Kind]]:
    targets = fields(node, "left")
    while targets:
        target = targets.pop()
        if target.type in VARIABLES:
            yield _dotted(target), VARIABLES[target.type]
        elif target.type == "element_reference":
            targets += fields(target, "object")
        elif target.type != "call":
            targets += children(target)


def _import(node: Node, scope: str, around: _Context) -> Iterator[Declaration]:
    callee, names = _callee(node), _literal_arguments(node)
    if len(names) != len(arguments_of(node)) or len(names) != (2 if callee == "autoload" else 1):
        return
    path = names[-1]
    if callee == "require_relative" and not path.startswith(("./", "../")):
        path = "./" + path
    member = names[0] if callee == "autoload" else ""
    name = qualify(scope, member) if member else IMPORTS
    yield Declaration(
        name, "import", [node], context=[*around, callee], origin=Origin(path, member)
    )
