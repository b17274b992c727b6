"""Ruby."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from openlore_gov.code import literals
from openlore_gov.code.symbols import DIRECTIVES, IMPORTS, Kind, Origin
from openlore_gov.code.syntax import (
    Declaration,
    Group,
    Language,
    Part,
    bare,
    children,
    drop,
    fields,
    is_comment,
    plain,
    qualify,
    text,
    unwrap,
)

_Context = tuple[Node | str, ...]

_METHODS = ("method", "singleton_method")
_BRANCHES = frozenset(
    {"if", "unless", "if_modifier", "unless_modifier", "elsif", "else", "case", "when"}
    | {"begin", "rescue", "ensure"}
)
_VISIBILITIES = ("public", "protected", "private", "module_function")
_MARKS = (*_VISIBILITIES, "private_class_method", "public_class_method", "private_constant")
_ATTRIBUTES = ("attr", "attr_reader", "attr_writer", "attr_accessor")
_VARIABLES: dict[str, Kind] = {
    "constant": "constant",
    "scope_resolution": "constant",
    "global_variable": "constant",
    "class_variable": "field",
    "instance_variable": "field",
}
# How the types of the nodes that bind a local variable end.
_BINDERS = (
    "parameter", "parameters", "pattern", "assignment", "_list", "_variable", "for", "in_clause",
)  # fmt: skip
_MAGIC = re.compile(
    r"(?:#\s*|.*-\*-.*?)(frozen.string.literal|shareable.constant.value)\s*:\s*(\w+)", re.IGNORECASE
)
_ENCODING = re.compile(r"coding\s*[:=]\s*([\w.-]+)")
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(.))", re.DOTALL)
_HOLE = "\ud801"  # Stands for an interpolation. No source decodes to it.


def _declarations(root: Node) -> Iterator[Declaration]:
    yield from _magic_comments(root)
    # `def self.call` and `def call` share a name. A later `def` only replaces one of its own sort.
    yield from sorted(_members(root, "", ()), key=lambda piece: "singleton" in piece.context)


def _magic_comments(root: Node) -> Iterator[Declaration]:
    found, after_code = [], False
    for node in root.children:
        if not is_comment(node):
            after_code = True
            continue
        comment = text(node).lower()
        magic, encoding = _MAGIC.match(comment), _ENCODING.search(comment)
        if magic and not (after_code and magic[1].startswith("frozen")):
            found.append((magic[1].replace("-", "_"), magic[2], node))
        if encoding and node.start_point[0] < 2 and encoding[1] != "utf-8":
            found.append(("encoding", encoding[1], node))
    for key, value, node in sorted(found, key=lambda item: item[0]):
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
    marks = [
        (name, _callee(node))
        for node in statements
        if _callee(node) in _MARKS
        for name in _named(node)
    ]

    def piece(name: str, kind: Kind, node: Node, *context: Node | str) -> Declaration:
        marked = [mark for target, mark in marks if target == name]
        return Declaration(
            qualify(scope, name),
            kind,
            _with_heredocs(node),
            _signature(_defined(node) or node),
            [*around, *context, *marked],
            ordered=kind == "field",
        )

    for node in statements:
        callee = _callee(node)
        if callee in _VISIBILITIES and not _arguments(node):
            visibility = callee
        elif method := _defined(node):
            how = "singleton" if method.type == "singleton_method" else visibility
            yield piece(_name(method), "method" if scope else "function", node, how)
        elif node.type in ("class", "module"):
            # Only a module with methods can be mixed in, and is then an ancestor like any class.
            is_class = node.type == "class" or any(map(_defined, _statements(node)))
            yield piece(_name(node), "class" if is_class else "namespace", node)
            yield from _members(node, qualify(scope, _name(node)), around)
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
            for name in [_name(node)] if node.type == "alias" else _named(node)[:1]:
                yield piece(name, "method" if scope else "function", node, visibility)
        elif callee in _ATTRIBUTES:
            yield from (piece(name, "field", node, visibility) for name in _named(node))
        elif callee in ("require", "require_relative", "autoload"):
            yield from _import(node, scope, around)
        elif body := _block_with_methods(node):
            call = fields(node, "receiver", "method", "arguments")
            yield from _members(body, scope, (*around, *call))


def _name(node: Node) -> str:
    return _dotted(node.child_by_field_name("name"))


def _dotted(node: Node | None) -> str:
    return "".join(text(node).split()).lstrip(":").replace("::", ".")


def _callee(node: Node) -> str:
    """What a statement calls, if it has no receiver."""
    if node.type == "call" and not fields(node, "receiver"):
        return text(node.child_by_field_name("method"))
    return text(node) if node.type == "identifier" else ""


def _arguments(node: Node) -> list[Node]:
    return children(node.child_by_field_name("arguments"))


def _named(call: Node) -> list[str]:
    return [name for argument in _arguments(call) if (name := _literal(argument))]


def _literal(node: Node) -> str:
    """The text of a plain symbol or string."""
    inner = children(node)
    if node.type in ("string", "delimited_symbol") and [c.type for c in inner] == [
        "string_content"
    ]:
        return text(inner[0])
    return text(node)[1:] if node.type == "simple_symbol" else ""


def _defined(node: Node) -> Node | None:
    """The `def` in a statement, which calls such as `private` may wrap."""
    while node.type == "call" and len(inner := _arguments(node)) == 1:
        node = inner[0]
    return node if node.type in _METHODS else None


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
        if target.type in _VARIABLES:
            yield _dotted(target), _VARIABLES[target.type]
        elif target.type == "element_reference":
            targets += fields(target, "object")
        elif target.type != "call":
            targets += children(target)


def _import(node: Node, scope: str, around: _Context) -> Iterator[Declaration]:
    callee, names = _callee(node), _named(node)
    if len(names) != len(_arguments(node)) or len(names) != (2 if callee == "autoload" else 1):
        return
    path = names[-1]
    if callee == "require_relative" and not path.startswith(("./", "../")):
        path = "./" + path
    member = names[0] if callee == "autoload" else ""
    name = qualify(scope, member) if member else IMPORTS
    yield Declaration(
        name, "import", [node], context=[*around, callee], origin=Origin(path, member)
    )


def _with_heredocs(node: Node) -> list[Node]:
    """A statement, and the bodies that its last line opens and that lie after it in the tree."""
    is_open = b"<<" in (node.text or b"").rpartition(b"\n")[2]
    return [node, *_bodies_below(node, node.end_point[0])] if is_open else [node]


def _root(node: Node) -> Node:
    while node.parent:
        node = node.parent
    return node


def _bodies_below(node: Node, row: int) -> Iterator[Node]:
    """The heredoc bodies that follow one another from the next row on."""
    root = _root(node)
    while True:
        body = root.descendant_for_point_range((row + 1, 0), (row + 1, 1))
        while body and body.type != "heredoc_body":
            body = body.parent
        if not body or body.start_byte < node.end_byte or body.end_point[0] <= row:
            return
        yield body
        row = body.end_point[0]


def _heredoc(node: Node) -> Part:
    """A heredoc is a string where it begins. Where its body lies depends on the layout."""
    opening = text(node)
    label = opening.lstrip("<~-").strip("'\"`")
    for row in range(node.end_point[0], _root(node).end_point[0]):
        bodies = _bodies_below(node, row)
        if own := [body for body in bodies if text(body.children[-1]).strip() == label]:
            return [_heredoc_text(opening, body) for body in own]
    return opening


def _heredoc_text(opening: str, body: Node) -> Part:
    holes = _holes(body)
    whole = "".join(p if isinstance(p, str) else _HOLE for p in literals.around(body, holes))
    lines = whole.split("\n")[1:-1]
    if opening.startswith("<<~"):
        indents = [len(line) - len(rest) for line in lines if (rest := line.lstrip(" \t"))]
        width = min(indents, default=0)
        lines = [line[width:] for line in lines]
    texts = "".join(line + "\n" for line in lines).split(_HOLE)
    pieces: list[Part] = []
    for index, piece in enumerate(texts):
        pieces += [piece if opening.endswith("'") else _unescape(piece), *holes[index : index + 1]]
    return literals.string(pieces, "subshell" if opening.endswith("`") else "string")


def _holes(node: Node) -> list[Node]:
    return [child for child in node.children if child.type == "interpolation"]


def _unescape(body: str) -> str:
    def respell(match: re.Match[str]) -> str:
        if match[3] is None:  # Closed off, so that a digit in the next literal cannot extend it.
            return f"\\<{int(match[1], 8) if match[1] else int(match[2], 16)}>"
        return match[0] if match[3] in "\\\nabcefnrstuvCM" else match[3]

    return literals.unescape(_ESCAPE.sub(respell, body))


def _pieces(node: Node, quoted: Node | None = None) -> Iterator[Part]:
    """The decoded text and the interpolations of a literal, or of a word in `quoted`."""
    first, *_, last = (quoted or node).children
    opening, closing = text(first), text(last)
    is_raw = opening.startswith(("'", ":'", "%q", "%s", "%w", "%i"))
    escapable = "\\" + opening[-1] + closing + (" \t\n" if quoted else "")
    trim = (0, 0) if quoted else (len(opening), len(closing))
    for piece in literals.around(node, _holes(node), *trim):
        if not isinstance(piece, str):
            yield piece
        elif is_raw:
            yield re.sub(r"(?s)\\(.)", lambda m: m[1] if m[1] in escapable else m[0], piece)
        else:
            yield _unescape(piece)


def _string(node: Node) -> Part:
    strings = children(node) if node.type == "chained_string" else [node]
    return literals.string(piece for string in strings for piece in _pieces(string))


def _words(node: Node) -> Part:
    kind = "string" if node.type == "string_array" else "symbol"
    words = [literals.string(_pieces(word, node), kind) for word in children(node)]
    return Group("array", ["[", *words, "]"])


def _regex(node: Node) -> Part:
    opening, closing = text(node.children[0]), text(node.children[-1])
    flags = "".join(sorted(closing[1:]))
    # Formatters indent an extended pattern, where one space means as much as many.
    is_extended = "x" in flags and not re.search(r"\(\?\w*-\w*x", text(node))

    def respell(match: re.Match[str]) -> str:
        if match[0][0] == "\n":
            return "\n " if is_extended else match[0]
        return "/" if match[0] == "\\/" else match[0]

    pieces = [
        re.sub(r"\\.|\n[ \t]*", respell, piece) if isinstance(piece, str) else piece
        for piece in literals.around(node, _holes(node), len(opening), len(closing))
    ]
    return literals.string(pieces, "regex " + flags)


def _pair(node: Node) -> Part:
    key, *value = children(node)
    if key.type == "hash_key_symbol":
        return Group("pair", [literals.string([text(key)], "symbol"), *(value or [key])])
    if key.type == "string" and any(child.type == ":" for child in node.children):
        return Group("pair", [literals.string(_pieces(key), "symbol"), *value])
    return Group("pair", [key, *value])


def _call(node: Node) -> Part:
    first, *rest = (child for child in node.children if not child.is_extra)
    if [child.type for child in rest] == ["argument_list"] and not children(rest[0]):
        # Bare, `super` passes its arguments on, `Name` is a constant, and `name` may be a variable.
        return first if first.type == "identifier" and not _is_variable(first) else plain(node)
    if operation := _operation(node):
        return Group("binary", operation)
    if first.type == "super" and rest[0].type == "argument_list":
        return Group("call", [first, "()", *rest])
    parts: list[Part] = ["." if child.type == "::" else child for child in rest]
    return Group("call", [first, *parts])


def _operation(call: Node) -> list[Part]:
    """`a.<<(b)` as `a << b`, and `a&b`, which the grammar takes for passing a block."""
    parts, arguments = children(call), _arguments(call)
    if len(arguments) != 1 or fields(call, "block"):
        return []
    first, argument = parts[0], arguments[0]
    if argument.type == "block_argument":
        operands = children(argument)
        is_simple = len(parts) == 2 and operands and not operands[0].child_count
        return (
            [first, "&", *operands] if is_simple and first.end_byte == argument.start_byte else []
        )
    is_dotted = text(call.child_by_field_name("operator")) == "."
    if is_dotted and parts[1].type == "operator" and argument.type != "pair":
        return [first, text(parts[1]), argument]
    return []


def _is_variable(name: Node) -> bool:
    scope = name
    while scope.parent and scope.type not in (*_METHODS, "class", "module"):
        scope = scope.parent
    waiting = [scope]
    while waiting:
        node = waiting.pop()
        inner = children(node)
        if node.type.endswith(_BINDERS) and node.type != "argument_list":
            bound = fields(node, "left", "name") or inner
            if any(child.child_count == 0 and child.text == name.text for child in bound):
                return True
        waiting += (child for child in inner if child.type not in _METHODS)
    return False


def _argument_list(node: Node) -> Part:
    return ["(", *inner, ")"] if (inner := children(node)) else []


def _parameters(node: Node) -> Part:
    inner = [c for c in node.children if not c.is_extra and c.type not in ("(", ")", "|")]
    # `|a,|` takes its argument apart, and the names after a semicolon are local variables.
    parts: list[Part] = [";" if child.type == ";" else child for child in inner]
    if node.type == "block_parameters" and inner and inner[-1].type == ",":
        parts.append(",")
    return Group("parameters", parts) if parts else []


def _method(node: Node) -> Part:
    # As a plain token, the name is not taken for a use of a namesake.
    head: list[Part] = [*fields(node, "object"), _name(node)]
    return Group(node.type, [*head, *fields(node, "parameters"), ":", *fields(node, "body")])


def _branch(node: Node) -> Part:
    """`if`, `unless`, `while` and `until`, as a block or as a modifier."""
    kind = {"elsif": "if", "conditional": "if"}.get(node.type, node.type.removesuffix("_modifier"))
    body = fields(node, "body", "consequence")
    if kind in ("while", "until") and body and body[0].type == "begin":
        kind = "do " + kind  # The body runs once before the condition is tested.
    otherwise: list[Part] = [
        Group("else", children(other) if other.type == "else" else [other])
        for other in fields(node, "alternative")
    ]
    return Group(kind, [*fields(node, "condition"), Group("then", body), *otherwise])


def _spliced(node: Node) -> Part:
    return list(children(node))


def _program(node: Node) -> Part:
    """The grammar takes `list<<item` for a heredoc with no end, and the rest for its body."""
    bodies = (child for child in node.children if child.type == "heredoc_body")
    return [*children(node), *(text(body) for body in bodies if not text(body.children[-1]))]


def _block(node: Node) -> Part:
    return Group("block", ["{", *children(node), "}"])


def _number(node: Node) -> Part:
    return literals.number(re.sub(r"^0_?(?=[0-7_]+$)", "0o", text(node)))


LANGUAGE = Language(
    declarations=_declarations,
    rules={
        **dict.fromkeys(("body_statement", "block_body", "then", "do"), _spliced),
        **dict.fromkeys(("if", "unless", "while", "until", "elsif", "conditional"), _branch),
        **{f"{word}_modifier": _branch for word in ("if", "unless", "while", "until")},
        **{f"{owner}_parameters": _parameters for owner in ("method", "block", "lambda")},
        **dict.fromkeys(_METHODS, _method),
        "program": _program,
        "empty_statement": drop,
        "parenthesized_statements": unwrap,
        "block": _block,
        "do_block": _block,
        "call": _call,
        "argument_list": _argument_list,
        "pair": _pair,
        "string": _string,
        "chained_string": _string,
        "interpolation": bare("interpolation"),
        "heredoc_beginning": _heredoc,
        "heredoc_body": drop,
        "character": lambda node: literals.string([_unescape(text(node)[1:])]),
        "subshell": lambda node: literals.string(_pieces(node), "subshell"),
        "simple_symbol": lambda node: literals.string([text(node)[1:]], "symbol"),
        "delimited_symbol": lambda node: literals.string(_pieces(node), "symbol"),
        "string_array": _words,
        "symbol_array": _words,
        "regex": _regex,
        "integer": _number,
        "float": _number,
    },
    punctuation=frozenset({",", ";"}),
    names=frozenset({"identifier", "hash_key_symbol"} | _VARIABLES.keys() - {"scope_resolution"}),
    accessors=frozenset({".", "&.", "::"}),
    self_names=frozenset({"self"}),
    implicit_self=True,
    constructors=frozenset({"initialize"}),
)
