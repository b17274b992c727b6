"""The symbols of a C++ file, found in spite of what macros do to a parse."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from openlore_gov.code.fingerprints.symbols import DIRECTIVES, IMPORTS, Kind, Origin
from openlore_gov.code.fingerprints.syntax import (
    Declaration,
    children,
    fields,
    is_comment,
    text,
)
from openlore_gov.code.symbol_names import qualify

_RECORDS = ("class_specifier", "struct_specifier", "union_specifier", "enum_specifier")
DECLARATIONS = ("function_definition", "declaration", "field_declaration", "type_definition")
_WRAPPERS = ("template_declaration", "friend_declaration")
CONDITIONALS = ("preproc_if", "preproc_ifdef", "preproc_elif", "preproc_elifdef", "preproc_else")
_MAY_BE_CUT_SHORT = ("function", "method", "field")
_ACCESS = ("public", "protected", "private")
MACRO_NAME = re.compile(r"_*[A-Z][A-Z0-9_]+\b")
_DEFINED = re.compile(r"#\s*(?:define|undef)[\s\\]+(\w+)")
# Pragmas for the editor or for warnings, which leave the meaning of the file alone.
_INERT_PRAGMA = re.compile(r"once|(end)?region|mark|message|warning|\w+ (diagnostic|system_header)")
# A macro in the head of a class or a namespace makes it read as a function with no parameters.
_SCOPE_HEAD = re.compile(
    r"(?<!enum )\b(namespace|class|struct|union) (?:[A-Z_0-9]+ )*(?!final$)(\w+(?: :: \w+)*)"
    r"(?: final)?(?: : .*)?$"
)
_TOKEN = re.compile(
    r"""//.* | /\*(?s:.*?)\*/ | (
        \w*R"([^\s(]*)\((?s:.*?)\)\2" | \.?\d(?:[eEpP][+-]|[\w.]|'\w)*
        | \w*"(?:\\.|[^"\\])*"\w* | \w*'(?:\\.|[^'\\])*' | \w+
        | <=> | ->\*? | \.\.\. | \.\* | :: | \#\# | \+\+ | -- | && | \|\|
        | (?:<<|>>|[-+*/%^&|<>=!])=? | \S
    )""",
    re.VERBOSE,
)


class _Place(Struct, frozen=True):
    """Where a declaration stands: its scope, the conditions around it and its access level."""

    scope: str = ""
    around: tuple[Node | str, ...] = ()  # `#if`, `extern "C"` and the like.
    access: str = ""  # Empty outside a class.

    @property
    def context(self) -> list[Node | str]:
        return [*self.around, self.access] if self.access else list(self.around)

    def inside(self, name: str, keyword: str = "namespace") -> "_Place":
        access = {"namespace": "", "class": "private"}.get(keyword, "public")
        return _Place(qualify(self.scope, name), self.around, access)

    def under(self, *around: Node | str) -> "_Place":
        return replace(self, around=(*self.around, *around))


def declarations(root: Node) -> Iterator[Declaration]:
    return _members(root.children, _Place())


def _flattened(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.is_error or (node.type == "labeled_statement" and text(node.child(0)) in _ACCESS):
            yield from _flattened(node.children)
        elif not is_comment(node) and not node.is_missing:
            yield node


def _members(block: Sequence[Node], start: _Place) -> Iterator[Declaration]:
    """The declarations among some siblings.

    Where the parse failed, the scope follows the stray braces.
    """
    nodes = list(_flattened(block))
    places: list[_Place | None] = [start]
    packing: list[str] = []
    remainder: list[Node] = []
    for index, node in enumerate(nodes):
        place = places[-1]
        if node.type == "{":
            places.append(place and _opened_by_brace(nodes[max(0, index - 8) : index], place))
        elif node.type == "}" and len(places) > 1:
            places.pop()
        elif place is None or node in remainder:
            continue
        elif node.type in ("access_specifier", "statement_identifier"):
            places[-1] = replace(place, access=text(node))
        else:
            words = lexed(node) if node.type == "preproc_call" else []
            if words[1:3] == ["pragma", "pack"]:
                is_end = words[4:5] in (["pop"], [")"])
                packing = packing[:-1] if is_end else [*packing, " ".join(words)]
            pieces = list(_member(node, place.under(*packing) if packing else place))
            if pieces and pieces[0].nodes[0] == node and pieces[0].kind in _MAY_BE_CUT_SHORT:
                remainder = list(_remainder(nodes, index))
                pieces[0] = replace(pieces[0], nodes=[node, *remainder])
            yield from pieces


def _opened_by_brace(before: list[Node], place: _Place) -> _Place | None:
    """The namespace or class that a loose brace opens. Anything else is taken for a body."""
    name = ""
    for node in reversed(before):
        if node.type in ("namespace", "class", "struct", "union"):
            return place.inside(name, node.type) if name else place
        if node.type == "extern":
            return place
        if node.type.endswith(("identifier", "namespace_specifier", "template_type")):
            name = name or _name(node)
        elif node.type not in ("base_class_clause", "virtual_specifier", "string_literal"):
            break
    return None


def _remainder(nodes: list[Node], index: int) -> Iterator[Node]:
    """The rest of a declaration that a macro cut short: `LOCKS(mutex) { }`, or loose statements."""
    if not nodes[index].has_error:
        return
    for after in range(index + 1, len(nodes)):
        node, before = nodes[after], nodes[after - 1]
        is_unfinished = before.child_count and before.children[-1].is_missing
        is_macro = not fields(node, "type") and MACRO_NAME.match(text(node))
        is_statement = node.type.endswith("_statement") and text(node) != ";"
        if not is_statement and not (is_unfinished and is_macro):
            return
        yield node


def _body(node: Node) -> list[Node]:
    body = node.child_by_field_name("body")
    if body and body.child_count and body.children[0].type == "{":
        return body.children[1:-1]
    return [body] if body else []


def _member(node: Node, place: _Place) -> Iterator[Declaration]:
    if node.type in CONDITIONALS:
        heads = fields(node, "condition", "name")
        inner = place if _is_guard(node) else place.under(node.children[0].type, *_condition(node))
        yield from _members([child for child in node.children if child not in heads], inner)
    elif node.type.startswith("preproc_"):
        yield from _preprocessed(node, place)
    elif node.type == "namespace_definition" and (name := _name(node.child_by_field_name("name"))):
        yield Declaration(qualify(place.scope, name), "namespace", [node], context=place.context)
        yield from _members(_body(node), place.inside(name))
    elif node.type in ("namespace_definition", "linkage_specification"):
        yield from _members(_body(node), place.under(node.type, *fields(node, "value")))
    elif node.type in ("using_declaration", "namespace_alias_definition"):
        if not place.access and not node.has_error:
            yield _using(node, place)
    else:
        yield from _declared(node, place)


def _condition(node: Node) -> Sequence[Node | str]:
    heads = fields(node, "condition", "name")
    if heads and any(
        part.has_error for part in node.children[1:3] if part in heads or part.is_error
    ):
        # The grammar fails on `__has_include(<a>)`, and how it recovers depends on the layout.
        return _words(text(node).replace("\\\n", "").partition("\n")[0])[2:]
    return heads


def _is_guard(node: Node) -> bool:
    """Whether this is an include guard, which does not count as a condition on its contents."""
    if node.children[0].type != "#ifndef" or fields(node, "alternative"):
        return False
    name, *rest = children(node)
    return len(rest) > 1 and rest[0].type == "preproc_def" and lexed(rest[0])[2:] == [text(name)]


def _preprocessed(node: Node, place: _Place) -> Iterator[Declaration]:
    if match := _DEFINED.match(text(node)):
        kind: Kind = "function" if text(node).startswith("(", match.end()) else "constant"
        yield Declaration(match[1], kind, [node], context=place.around)
    elif node.type == "preproc_include" and not place.access and not node.has_error:
        path = text(node.child_by_field_name("path"))
        context = [*place.around, place.scope, path[0]]
        yield Declaration(IMPORTS, "import", [node], (), context, origin=Origin(path.strip('<>"')))
    elif lexed(node)[1:2] == ["pragma"] and not _INERT_PRAGMA.match(" ".join(lexed(node)[2:])):
        yield Declaration(DIRECTIVES, "import", [node], context=place.around)


def _using(node: Node, place: _Place) -> Declaration:
    target = children(node)[-1]
    path = "".join(lexed(target))
    if node.type == "namespace_alias_definition":
        name = qualify(place.scope, text(node.child_by_field_name("name")))
        origin = Origin(path)
    elif any(child.type in ("namespace", "enum") for child in node.children):
        name, origin = IMPORTS, Origin(path, "*")
    else:
        module, _, member = path.rpartition("::")
        name = qualify(place.scope, member)
        origin = Origin(module, member)
    return Declaration(name, "import", [node], (), [*place.around, place.scope], origin=origin)


def _declared(outer: Node, place: _Place) -> Iterator[Declaration]:
    node, header = outer, []
    while node.type in _WRAPPERS and children(node):
        *before, node = children(node)
        header += before

    def piece(name: str, kind: Kind, signature: Sequence[Node] = ()) -> Declaration:
        name, ordered = qualify(place.scope, name), kind == "field"
        return Declaration(name, kind, [outer], [*header, *signature], place.context, ordered)

    if node.type in ("alias_declaration", "concept_definition"):
        yield piece(_name(node.child_by_field_name("name")), "type")
    if node.type not in DECLARATIONS and node.type not in _RECORDS:
        return
    if head := _scope_head(node):
        keyword, name = head[1], head[2].replace(" :: ", ".")
        yield piece(name, "namespace" if keyword == "namespace" else "class")
        yield from _members(_body(node), place.inside(name, keyword))
        return
    record = node if node.type in _RECORDS else node.child_by_field_name("type")
    declarators = [part for part in fields(node, "declarator") if not part.is_missing]
    if record and record.type in _RECORDS:
        keyword = record.children[0].type
        name = _name(record.child_by_field_name("name"))
        if not name and declarators and node.type == "type_definition":
            name = _declarator(declarators.pop(0))[0]
        if name and (fields(record, "body") or not declarators):
            bases = [child for child in record.children if child.type == "base_class_clause"]
            whole = piece(name, "class", bases)
            yield replace(whole, nodes=[record]) if declarators else whole
        if keyword == "enum":
            yield from _enumerators(record, name, place)
        elif name:
            yield from _members(_body(record), place.inside(name, keyword))
    for declarator in declarators:
        name, is_function = _declarator(declarator)
        if is_function:
            name, is_function = _behind_macro(node, declarator, name, place)
        if not name:
            continue
        if node.type == "type_definition":
            yield piece(name, "type")
        elif is_function or node.type == "function_definition":
            skipped = ("compound_statement", "field_initializer_list", "try_statement")
            kind: Kind = "method" if place.access or "." in name else "function"
            yield piece(name, kind, [part for part in west_const(node) if part.type not in skipped])
        else:
            yield piece(name, "field" if place.access else "constant")


def _scope_head(node: Node) -> re.Match[str] | None:
    body = node.child_by_field_name("body")
    if node.type != "function_definition" or not body:
        return None
    head = (node.text or b"")[: body.start_byte - node.start_byte].rstrip()
    if head.endswith(b")"):
        return None
    return _SCOPE_HEAD.search(" ".join(_words(head.decode(errors="replace"))))


def _behind_macro(node: Node, declarator: Node, name: str, place: _Place) -> tuple[str, bool]:
    """The real name of an apparent function, and whether it is one.

    Macros make `int count GUARDED_BY(mutex);` and `TEST(Suite, Name) {` look like functions with
    the macro's name.
    """
    while declarator.type in ("pointer_declarator", "reference_declarator"):
        declarator = children(declarator)[-1]
    parameters = declarator.child_by_field_name("parameters")
    between = parameters.prev_sibling if parameters else None
    if between and between.is_error and MACRO_NAME.fullmatch(text(between)):
        return name, node.type != "field_declaration"
    if not MACRO_NAME.fullmatch(name) or name == place.scope.rpartition(".")[2]:
        return name, True
    before = declarator.prev_sibling
    if before and before.is_error and before.named_child_count:
        return _declarator(before.named_children[-1])
    if fields(node, "type"):
        return name, True
    words = [text(word) for word in children(parameters)]
    is_named = node.type == "function_definition" and all(word.isidentifier() for word in words)
    return ".".join(words) if is_named else "", True


def _declarator(node: Node) -> tuple[str, bool]:
    """The name that a declarator declares, and whether it is a function's."""
    is_function = False
    while node.is_error or node.type.endswith("_declarator") or _is_falsely_qualified(node):
        if node.type.startswith(("function_", "pointer_", "reference_")):
            is_function = node.type == "function_declarator"
        inner = fields(node, "declarator", "name") or children(node)
        if not inner:
            return "", False
        node = inner[0]
    name = _name(node)
    return name, is_function or "operator " in name


def _is_falsely_qualified(node: Node) -> bool:
    """In `EXPORT Type name()`, the grammar makes up a `::` after the type."""
    return node.type == "qualified_identifier" and any(child.is_missing for child in node.children)


def _name(node: Node | None) -> str:
    """A name with dots for `::`, and without template arguments."""
    if node is None:
        return ""
    if node.type == "qualified_identifier":
        scope = node.child_by_field_name("scope")
        inner = node.child_by_field_name("name")
        return qualify(_name(scope), _declarator(inner)[0] if inner else "")
    if node.type.startswith("template_"):
        return _name(node.child_by_field_name("name"))
    if node.type == "operator_cast":
        words = lexed(node)
        return "operator " + "".join(w for w in words[1 : [*words, "("].index("(")] if w != "const")
    name = "".join(lexed(node)) if node.child_count else text(node)
    if node.type == "operator_name":
        return re.sub(r"^operator(?=\w)", "operator ", name)
    return name.replace("::", ".") if re.fullmatch(r"~?[\w:$]+", name) else ""


def _enumerators(enum: Node, name: str, place: _Place) -> Iterator[Declaration]:
    scopes: dict[str, Kind] = {qualify(place.scope, name): "field"} if name else {}
    if not name or not any(child.type in ("class", "struct") for child in enum.children):
        scopes[place.scope] = "constant"  # A plain enum's cases go by their bare names too.
    start: list[Node] = []
    offset = 0
    for case in _body(enum):
        if case.type == "enumerator":
            if value := fields(case, "value"):
                start, offset = value, 0
            context = [*place.around, *start, str(offset)]  # Its position determines its value.
            own_name = text(case.child_by_field_name("name"))
            for scope, kind in scopes.items():
                yield Declaration(qualify(scope, own_name), kind, [case], (), context, ordered=True)
            offset += 1


def lex(source: str) -> list[str]:
    """Split source into tokens.

    Layout is kept only where it has meaning: the line break that ends a directive, and a `(`
    directly after a macro's name.
    """
    source = source.replace("\\\n", "")
    tokens: list[str] = []
    start, end = -1, 0  # The index of an open directive's `#`, and the end of the last token.
    for match in _TOKEN.finditer(source):
        gap, end = source[end : match.start()], match.end()
        if start >= 0 and "\n" in gap:
            tokens.append("\n")
            start = -1
        if match[1] == "#" and start < 0:
            start = len(tokens)
        if match[1] == "(" and not gap and start == len(tokens) - 3 and tokens[-2:-1] == ["define"]:
            tokens.append("parameters (")
        elif match[1]:
            tokens.append(match[1])
    return tokens[:-1] if tokens[-1:] == ["\n"] else tokens


def lexed(node: Node) -> list[str]:
    return _words(text(node))


def _words(source: str) -> list[str]:
    return [match[1] for match in _TOKEN.finditer(source.replace("\\\n", "")) if match[1]]


def west_const(node: Node) -> list[Node]:
    """The children, with the qualifiers of the type first."""
    parts = [
        part
        for child in node.children
        for part in (child.children if child.type == "sized_type_specifier" else [child])
    ]
    qualifiers = sorted((part for part in parts if part.type == "type_qualifier"), key=text)
    return [*qualifiers, *(part for part in parts if part.type != "type_qualifier")]
