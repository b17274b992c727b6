"""The symbols of a TypeScript or JavaScript file."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from tree_sitter import Node

from openlore_gov.code.fingerprints import literals
from openlore_gov.code.fingerprints.symbols import DIRECTIVES, IMPORTS, Kind, Origin
from openlore_gov.code.fingerprints.syntax import Declaration, children, fields, text
from openlore_gov.code.symbol_names import qualify

_FUNCTIONS = frozenset(
    {"function_declaration", "generator_function_declaration", "function_signature"}
    | {"function_expression", "generator_function", "arrow_function"}
    | {"method_definition", "method_signature", "abstract_method_signature"}
)
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(_FUNCTIONS, "function"),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration", "class"), "class"),
    **dict.fromkeys(("interface_declaration", "type_alias_declaration"), "type"),
    **dict.fromkeys(("internal_module", "module"), "namespace"),
    "enum_declaration": "constant",
}
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression")
_IN_SIGNATURE = frozenset(
    {"async", "*", "?", "get", "set", "static", "accessibility_modifier", "type_parameters"}
    | {"class_heritage", "extends_type_clause"}
)
_PRAGMA = re.compile(r"\A///\s*<(?:reference|amd-)[^>]*[^>/\s]|@jsx\w*[ \t]+[^\s*]+")


def declarations(root: Node) -> Iterator[Declaration]:
    yield from _directives(root)
    yield from _block(root, "")


def string_value(node: Node) -> str:
    return literals.unescape(text(node)[1:-1])


def _directives(root: Node) -> Iterator[Declaration]:
    in_prologue = True
    for node in root.named_children:
        if node.type == "comment":
            matches = _PRAGMA.findall(text(node))
            if pragmas := [" ".join(pragma.replace("'", '"').split()) for pragma in matches]:
                yield Declaration(DIRECTIVES, "module", [node], context=pragmas)
        elif in_prologue and node.type != "hash_bang_line":
            inner = children(node) if node.type == "expression_statement" else []
            in_prologue = [child.type for child in inner] == ["string"]
            if in_prologue:
                yield Declaration(DIRECTIVES, "module", [node])


def _block(block: Node, scope: str) -> list[Declaration]:
    pieces: list[Declaration] = []
    exports: list[Node] = []
    assignments: list[tuple[Node, Node]] = []
    for statement in children(block):
        node = _declared(statement)
        if node.type == "import_statement":
            pieces += _imports(node, scope)
        elif node.type == "export_statement" and not _is_default(node):
            exports.append(node)
        elif node.type == "assignment_expression" and not _is_default(statement):
            assignments.append((statement, node))
        else:
            pieces += _statement(statement, node, scope)
    # These add to what the statements above declare, wherever in the file they stand.
    kinds = {piece.name: piece.kind for piece in reversed(pieces)}
    for statement, node in assignments:
        pieces += _assignment(statement, node, scope, kinds)
    for node in exports:
        pieces += _exports(node, scope, kinds)
    return pieces


def _declared(node: Node) -> Node:
    """What stands behind `export` and `declare`, or the expression of a statement."""
    while node.type in ("export_statement", "ambient_declaration", "expression_statement"):
        is_export = node.type == "export_statement"
        if not (inner := fields(node, "declaration", "value") if is_export else children(node)):
            break
        node = inner[0]
    return _unwrapped(node)


def _unwrapped(node: Node) -> Node:
    while node.type in _WRAPPERS and (inner := children(node)):
        node = inner[0]
    return node


def _is_default(statement: Node) -> bool:
    """`export default`, or TypeScript's `export =`."""
    tokens = statement.children if statement.type == "export_statement" else []
    return any(token.type in ("default", "=") for token in tokens)


def _statement(statement: Node, node: Node, scope: str) -> Iterator[Declaration]:
    name = _name(node.child_by_field_name("name")) if node.type in _KINDS else ""
    if node.type in ("lexical_declaration", "variable_declaration"):
        yield from _variables(statement, node, scope)
    elif _is_default(statement):
        yield from _definition(qualify(scope, name or "default"), [statement], node)
    elif name and node.type not in ("function_expression", "generator_function", "class"):
        yield from _definition(qualify(scope, name), [statement], node)
    elif node.type == "import_alias":
        yield Declaration(qualify(scope, text(node.named_child(0))), "constant", [statement])
    elif node.type == "statement_block" and statement.type == "ambient_declaration":
        yield Declaration(qualify(scope, "global"), "namespace", [statement])
        yield from _block(node, qualify(scope, "global"))
    elif origin := _required(node):
        yield Declaration(IMPORTS, "import", [statement], origin=origin)


def _name(node: Node | None) -> str:
    return string_value(node) if node and node.type == "string" else "".join(text(node).split())


def _definition(
    name: str,
    nodes: Sequence[Node],
    value: Node,
    *,
    holder: Node | None = None,
    context: Sequence[Node | str] = (),
    is_member: bool = False,
) -> Iterator[Declaration]:
    """A symbol and its members. `holder` is the variable or field that `value` is assigned to."""
    value = _unwrapped(value)
    kind = _KINDS.get(value.type, "constant")
    signature: list[Node] = []
    if holder and holder != value:
        signature += _signature(holder)
    if value.type in _KINDS:
        signature += _signature(value)
    members: list[Declaration] = []
    if is_member:
        kind = "method" if kind == "function" else "field"
    elif kind in ("class", "namespace"):
        for body in fields(value, "body"):
            members += _members(body, name) if kind == "class" else _block(body, name)
    elif value.type == "object":
        members += _members(value, name)
        context = [*context, *_mentions(holder, members)]
    yield Declaration(name, kind, nodes, signature, context, ordered=kind == "field")
    yield from members


def _signature(node: Node) -> list[Node]:
    modifiers = [child for child in node.children if child.type in _IN_SIGNATURE]
    parameters = [child for group in fields(node, "parameters") for child in children(group)]
    return [*modifiers, *parameters, *fields(node, "parameter", "return_type", "type")]


def _mentions(holder: Node | None, members: list[Declaration]) -> Iterator[Node | str]:
    """Make an object mention its functions, since whoever receives it may call any of them."""
    if holder is None:
        return
    for name in fields(holder, "name"):
        for member in sorted(members, key=lambda member: member.name):
            yield name
            yield "."
            yield from fields(member.nodes[-1], "key", "name")


def _members(body: Node, scope: str) -> Iterator[Declaration]:
    """The named members of a class, or the functions of an object."""
    members = children(body)
    is_class = body.type == "class_body"
    has_spread = any(member.type == "spread_element" for member in members)
    nodes: list[Node] = []
    for member in members:
        nodes.append(member)
        if member.type == "decorator":  # In TypeScript it is the method's sibling.
            continue
        name = _member_name(member)
        value = _unwrapped(member.child_by_field_name("value") or member)
        if name and (is_class or value.type in _FUNCTIONS):
            name = qualify(scope, name)
            for piece in _definition(name, nodes, value, holder=member, is_member=True):
                # A spread overrides the members before it.
                yield replace(piece, ordered=True) if has_spread else piece
        nodes = []


def _member_name(member: Node) -> str:
    """A member's name, or "" if it has no stable one without a dot. `[Symbol.x]` is `[x]`."""
    keys = fields(member, "name", "key", "property")
    if not keys or member.type == "index_signature":
        return ""
    if keys[0].type == "computed_property_name":
        path = [name for inner in children(keys[0]) for name in _path(inner)]
        return f"[{path[-1]}]" if path else ""
    name = _name(keys[0])
    return name if name.isprintable() and "." not in name and not name[:1].isdigit() else ""


def _variables(statement: Node, node: Node, scope: str) -> Iterator[Declaration]:
    declarators = children(node)
    keywords = [text(node.child(0))] + ([] if statement == node else [text(statement.child(0))])
    for declarator in declarators:
        nodes, context = ([statement], []) if len(declarators) == 1 else ([declarator], keywords)
        target = declarator.child_by_field_name("name") or declarator
        value = _unwrapped(declarator.child_by_field_name("value") or declarator)
        if imported := _required_names(declarator, target):
            for name, origin in imported:
                name = qualify(scope, name)
                yield Declaration(name, "import", nodes, context=keywords, origin=origin)
            continue
        source = _required_within(value)
        for name in (qualify(scope, name) for name in _bound(target)):
            if target.type == "identifier":
                yield from _definition(name, nodes, value, holder=declarator, context=context)
            else:
                yield Declaration(name, "constant", nodes, context=context)
            if source:
                yield Declaration(name, "import", nodes, origin=source)


def _bound(pattern: Node) -> Iterator[str]:
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield text(pattern)
    elif pattern.type.endswith("_pattern"):
        for inner in fields(pattern, "left", "value") or children(pattern):
            yield from _bound(inner)


def _path(node: Node) -> list[str]:
    """`a.b.c` as its names, and nothing for any other expression."""
    names: list[str] = []
    while (node := _unwrapped(node)).type == "member_expression":
        names.append(text(node.child_by_field_name("property")))
        node = children(node)[0]
    return [text(node), *reversed(names)] if node.type == "identifier" else []


def _assignment(
    statement: Node, node: Node, scope: str, kinds: dict[str, Kind]
) -> Iterator[Declaration]:
    """CommonJS exports, methods on a prototype, and changes to a symbol such as `a.b = 1`."""
    target = children(node)[0]
    value = _unwrapped(children(node)[-1])
    while target.type == "subscript_expression":
        target, value = children(target)[0], node
    path = [name for name in _path(target) if name != "prototype"]
    if path[:2] == ["module", "exports"]:
        path = path[1:]
    if not path:
        return
    owner = qualify(scope, path[0])
    is_export = path[0] == "exports"
    if path == ["exports"] and value.type == "object":
        yield Declaration(qualify(scope, "default"), "constant", [statement])
        yield from (replace(piece, kind="function") for piece in _members(value, scope))
    elif is_export:
        value_name = _name(value.child_by_field_name("name")) if value.type in _KINDS else ""
        name = qualify(scope, path[1] if path[1:] else value_name or "default")
        yield from _definition(name, [statement], value if len(path) <= 2 else node)
        if origin := _required_within(value):
            yield Declaration(name, "import", [statement], origin=origin)
    elif path[1:] and value.type in _FUNCTIONS:
        yield from _definition(qualify(scope, ".".join(path)), [statement], value, is_member=True)
    elif owner in kinds:
        yield Declaration(owner, kinds[owner], [statement])
        if value.type == "object" and _path(target)[1:] == ["prototype"]:
            yield from _members(value, owner)


def _module(source: Node) -> str:
    module = string_value(source)
    return module + "/" if module in (".", "..") else module


def _required(node: Node) -> Origin | None:
    """Where `require("m")` or `require("m").a` comes from."""
    member = ""
    if node.type == "member_expression":
        node, member = children(node)[0], text(node.child_by_field_name("property"))
    if node.type != "call_expression" or text(node.child(0)) != "require":
        return None
    arguments = children(node.child_by_field_name("arguments"))
    is_literal = [argument.type for argument in arguments] == ["string"]
    return Origin(_module(arguments[0]), member) if is_literal else None


def _required_within(node: Node) -> Origin | None:
    """The module that a chain such as `require("debug")("app")` starts from."""
    while not (origin := _required(node)):
        if node.type not in ("call_expression", "member_expression", *_WRAPPERS):
            break
        node = children(node)[0]
    return origin


def _required_names(declarator: Node, target: Node) -> list[tuple[str, Origin]]:
    """The names that a `require` binds. Empty unless their origins describe it completely."""
    _, *rest = children(declarator)
    origin = _required(rest[0]) if len(rest) == 1 else None
    if origin and target.type == "identifier":
        return [(text(target), origin)]
    if not origin or origin.member or target.type != "object_pattern":
        return []
    names = []
    for item in children(target):
        key, local = fields(item, "key", "value") or (item, item)
        is_plain = local.type in ("identifier", "shorthand_property_identifier_pattern")
        if not is_plain or key.type == "computed_property_name":
            return []
        names.append((text(local), Origin(origin.module, _name(key))))
    return names


def _qualifiers(*nodes: Node) -> list[Node | str]:
    """What an origin leaves out: `type`, and attributes such as `with { type: "json" }`."""
    kinds = ("type", "typeof", "import_attribute")
    return [child for node in nodes for child in node.children if child.type in kinds]


def _imports(node: Node, scope: str) -> Iterator[Declaration]:
    clauses = [child for child in children(node) if child.type.endswith("_clause")]
    sources = [source for owner in (node, *clauses) for source in fields(owner, "source")]
    bindings: list[tuple[str, str, list[Node | str]]] = []
    for item in (item for clause in clauses for item in children(clause)):
        if item.type == "identifier" and clauses[0].type == "import_clause":
            bindings.append((text(item), "default", []))
        elif item.type == "identifier":
            bindings.append((text(item), "", ["require"]))
        elif item.type == "namespace_import":
            bindings += [(text(name), "", []) for name in children(item)]
        elif item.type == "named_imports":
            for specifier in children(item):
                names = [_name(name) for name in fields(specifier, "name", "alias")] or [""]
                bindings.append((names[-1], names[0], _qualifiers(specifier)))
    for source in sources:
        for local, member, qualifiers in bindings or [("", "", [])]:
            name = qualify(scope, local) if local else IMPORTS
            origin = Origin(_module(source), member)
            context = [*qualifiers, *_qualifiers(node)]
            yield Declaration(name, "import", [node], context=context, origin=origin)


def _exports(node: Node, scope: str, kinds: dict[str, Kind]) -> Iterator[Declaration]:
    """`export { a }`, which counts for `a`, and re-exports, which bind no local name."""
    source = node.child_by_field_name("source")
    clauses = [
        child for child in children(node) if child.type in ("export_clause", "namespace_export")
    ]
    items = [item for clause in clauses for item in children(clause)]
    context = ["export", *_qualifiers(node)]
    if source and not items:
        origin = Origin(_module(source), "" if clauses else "*")
        yield Declaration(IMPORTS, "import", [node], context=[*context, *clauses], origin=origin)
    for item in items:
        names = [_name(name) for name in fields(item, "name", "alias")]
        if source:
            exported = names[-1] if names else _name(item)
            if qualify(scope, exported) in kinds:
                exported = f"export:{exported}"
            origin = Origin(_module(source), names[0] if names else "")
            qualifiers = [*context, *_qualifiers(item)]
            yield Declaration(
                qualify(scope, exported), "import", [node], (), qualifiers, origin=origin
            )
        elif names and (name := qualify(scope, names[0])) in kinds:
            yield Declaration(name, kinds[name], [item], context=context)
