"""The fingerprint rules for every grammar that has no folder of its own. A file is one symbol."""

import functools
import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from openlore_gov.code import grammars
from openlore_gov.code.fingerprints import literals
from openlore_gov.code.fingerprints.syntax import (
    FingerprintRules,
    Group,
    Part,
    Rule,
    children,
    drop,
    text,
)
from openlore_gov.code.fingerprints.tokens import Tokens
from openlore_gov.code.fingerprints.verbatim import Rules, exact, is_remark, loose
from openlore_gov.code.languages import Dialect, load_rules
from openlore_gov.code.languages.cpp import fingerprints as cpp

# Here a space can separate words or be output, and the tree does not always show it.
_SPACED = ("dockerfile", "fish", "heex", "powershell", "tcl", "twig", "vim")
_YAML_BREAK = re.compile(r"(?<![ \t])[ \t]*\n([ \t\n]*)")
_YAML_QUOTED_BREAK = re.compile(r"\\\n[ \t]*(?![ \t\n])|\\.|[ \t]*\n([ \t\n]*)", re.DOTALL)
# Spaces beside these tags are not rendered.
_HTML_BLOCK = re.compile(
    r"</?(?:!doctype|html|head|body|title|meta|link|base|script|style|template|div|p|pre|h[1-6]|hr"
    r"|br|ul|ol|li|dl|dt|dd|table|caption|colgroup|col|thead|tbody|tfoot|tr|th|td|form|fieldset"
    r"|legend|option|optgroup|main|header|footer|nav|section|article|aside|address|blockquote"
    r"|figure|figcaption|details|summary|dialog)[\s/>]",
    re.IGNORECASE,
)
_HTML_VOID = re.compile(
    r"<(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)[\s/>]"
)
_SPACES_OR_STRING = re.compile(r"""("[^"\n]*"|'[^'\n]*')|[ \t\n]+""")
_HTML_PREFORMATTED = re.compile(r"<(?:pre|textarea)[\s>]", re.IGNORECASE)
# By tag and attributes. Anything else, such as a template in a script tag, stays text.
_EMBEDDED = {
    "script": "tsx",  # JavaScript's grammar rejects `class` as a JSX attribute.
    "script type=module": "tsx",
    "script type=text/javascript": "tsx",
    "script type=text/babel": "tsx",
    "script lang=ts": "typescript",
    "script lang=tsx": "tsx",
    "style": "css",
    "style type=text/css": "css",
    "style lang=scss": "scss",
}


@functools.cache
def language_for(grammar: str) -> FingerprintRules:
    default: Rule = loose
    if grammar == "sql":
        default = _sql
    elif grammar in _SPACED:
        default = _spaced
    return FingerprintRules(rules=Rules(_RULES.get(grammar, {}), default))


def _without(*tokens: str) -> Rule:
    return functools.partial(loose, without=tokens)


def _spaced(node: Node) -> Part:
    return loose(node, spaced=True)


def _lowercase(node: Node) -> Part:
    return Group(node.type, [text(node).lower()])


def _quoted(node: Node) -> Part:
    """A string whose only escapes that a formatter touches are those of the quotes."""
    source = text(node)
    body = re.sub(r"\\(.)", lambda m: m[1] if m[1] in "'\"" else m[0], source[1:-1])
    return literals.string([body])


def _ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield parent
        node = parent


def _sql(node: Node) -> Part:
    return _lowercase(node) if node.type.startswith("keyword_") else loose(node)


def _includes(node: Node) -> Part:
    """A run of includes as a set of paths, given at the first. Order and repeats do not count."""

    def neighbours(step: str) -> Iterator[Node]:
        other = node
        while (other := getattr(other, step)) and (is_remark(other) or other.type == node.type):
            if other.type == node.type:
                yield other

    if any(neighbours("prev_sibling")):
        return []
    run = [node, *neighbours("next_sibling")]
    paths = {text(include.child_by_field_name("path")) for include in run}
    return Group(node.type, sorted(paths))


def _shell_substitution(node: Node) -> Part:
    """Backticks are `$( )`, unless they hold a backslash, which they read differently."""
    first, *inner, _ = node.children
    if text(first).endswith("`") and "\\" in text(node):
        return exact(node)
    before = text(first).removesuffix("`").removesuffix("$(")  # In a string, it takes in spaces.
    return Group(node.type, [before, *(c for c in inner if c.type != ";" and not is_remark(c))])


def _shell_heredoc(node: Node) -> Part:
    """Spaces after `<<` are layout, and so are the tabs that start a line after `<<-`."""
    redirect = node.parent if node.type == "heredoc_body" and node.parent else node
    strips_tabs = any(child.type == "<<-" for child in redirect.children)
    pieces: list[Part] = []
    holes = [child for child in node.named_children if child.type != "heredoc_content"]
    for piece in literals.around(node, holes):
        if isinstance(piece, str):
            if node == redirect and not pieces:
                piece = piece.rstrip(" ")
            if strips_tabs:
                piece = re.sub(r"\n\t+", "\n", piece)
        pieces.append(piece)
    return literals.string(pieces, node.type)


def _toml_string(node: Node) -> Part:
    source = text(node)
    if node.type == "bare_key":
        return literals.string([source])
    body = source[3:-3].removeprefix("\n") if source[:3] in ('"""', "'''") else source[1:-1]
    if source[0] == "'":
        return literals.string([body])
    body = re.sub(r"\\[ \t]*\n[ \t\n]*|(\\.)", lambda match: match[1] or "", body)
    return literals.string([literals.unescape(body)])


def _yaml_fold(match: re.Match[str]) -> str:
    if match[1] is None:
        return "" if match[0][1] == "\n" else match[0]
    return "\n" * match[1].count("\n") or " "


def _yaml_scalar(node: Node) -> Part:
    """Quoted and plain stay apart, since `"no"` is a string and `no` may not be."""
    source = text(node)
    if node.type == "plain_scalar":
        return Group(node.type, [_YAML_BREAK.sub(_yaml_fold, source)])
    if node.type == "single_quote_scalar":
        return literals.string([_YAML_BREAK.sub(_yaml_fold, source[1:-1]).replace("''", "'")])
    return literals.string([literals.unescape(_YAML_QUOTED_BREAK.sub(_yaml_fold, source[1:-1]))])


def _yaml_block(node: Node) -> Part:
    """A block scalar without the indentation that YAML removes."""
    *ancestors, root = _ancestors(node)
    # The grammar ends the node before trailing spaces and blank lines, which may be content.
    after = re.compile(rb"[ \t\n]*").match(root.text or b"", node.end_byte - root.start_byte)
    first_line, _, body = (text(node) + (after[0].decode() if after else "")).partition("\n")
    header = first_line.split()[0]
    if digit := header.strip("|>+-"):
        owners = [a for a in ancestors if a.type in ("block_mapping_pair", "block_sequence_item")]
        indent = int(digit) + (owners[0].start_point[1] if owners else 0)
    else:
        margin = re.search(r"^ *(?=[^ \n])", body, re.MULTILINE)
        indent = len(margin[0]) if margin else 0
    if after and after.end() < len(after.string):
        body = body.rpartition("\n")[0] + "\n"  # Less the indentation of what comes next.
    body = re.sub(rf"(?m)^ {{0,{indent}}}", "", body)
    if header[0] == ">":
        body = re.sub(r"(?m)^([^ \t\n].*)\n(?=[^ \t\n])", r"\1 ", body)
    chomping = header.strip("|>123456789")
    return Group(node.type, [header[0], chomping, body if chomping == "+" else body.rstrip("\n")])


def _css_number(node: Node) -> Part:
    match = re.fullmatch(r"([+-]?)([\d.]+(?:e[+-]?\d+)?)(.*)", text(node).lower())
    if not match:
        return exact(node)
    return Group("number", [match[1], literals.number(match[2], floats_differ=False), match[3]])


def _css_property(node: Node) -> Part:
    return exact(node) if text(node).startswith(("--", "$")) else _lowercase(node)


def _css_attribute(node: Node) -> Part:
    """`[a=b]` is `[a="b"]`."""
    parts = [literals.string([text(c)]) if c.type == "plain_value" else c for c in node.children]
    return Group(node.type, parts)


def _html_content(node: Node) -> Part:
    """Text as it renders: a run of spaces is one space, and none beside a block."""
    if _HTML_PREFORMATTED.match(source := text(node)):
        return Group(node.type, [source])
    parts: list[Part] = []
    run, after_block = "", node.type == "document"
    for piece in literals.around(node, _html_children(node)):
        if isinstance(piece, str):
            run += piece
        elif not is_remark(piece):
            is_block = bool(_HTML_BLOCK.match(text(piece)))
            parts += [_html_text(run, after_block, is_block), piece]
            run, after_block = "", is_block
    is_last_in_block = node.type == "document" or bool(_HTML_BLOCK.match(source))
    return literals.string([*parts, _html_text(run, after_block, is_last_in_block)], node.type)


def _squeezed(run: str) -> str:
    return re.sub(r"[ \t\n]+", " ", run)


def _html_text(run: str, after_block: bool, before_block: bool) -> str:
    is_template = "{{" in run or "{%" in run  # Its strings are code, where every space counts.
    run = _SPACES_OR_STRING.sub(lambda m: m[0] if m[1] and is_template else _squeezed(m[0]), run)
    if after_block:
        run = run.removeprefix(" ")
    return run.removesuffix(" ") if before_block else run


def _html_tag(node: Node) -> Part:
    """`<br>` is `<br />`."""
    return Group("void_tag", children(node)) if _HTML_VOID.match(text(node)) else loose(node)


def _html_attribute(node: Node) -> Part:
    """A style is read as CSS, and a list of classes as words, unless a template fills them in."""
    name, value = node.children[0], node.children[-1]
    body = text(value)[1:-1]
    if value.type == "quoted_attribute_value" and not re.search(r"[{}<]", body):
        if text(name) == "style":
            return Group(node.type, [name, _embedded(value, "css", f"a{{{body}}}")])
        if text(name) == "class":
            return Group(node.type, [name, "=", literals.string([_squeezed(body).strip(" ")])])
    return loose(node)


def _html_children(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.type == "element" and _HTML_VOID.match(text(child.child(0))):
            yield from _html_children(child)  # The grammar puts the text after `<br>` inside it.
        elif child.type not in ("text", "entity"):
            yield child


def _embedded(node: Node, grammar: str | None, source: str) -> Part:
    """Code in markup by the rules of its own language, or as text if it does not parse."""
    root = grammars.parse(grammar, source.encode(errors="surrogateescape")) if grammar else None
    if not grammar or not root or root.has_error:
        return literals.string([text(node)])
    language = (
        language_for(grammar)
        if "css" in grammar
        else load_rules(Dialect(grammar, grammar, fingerprints="typescript"))
    )
    return Group("embedded", Tokens(language, {}).of([root]))


def _html_raw_text(node: Node) -> Part:
    owner = node.parent or node
    if owner.type == "interpolation":
        return _embedded(node, "tsx", f"({text(node)})")
    attributes = re.findall(r"\s(lang|type)\s*=\s*[\"']?([^\s\"'>]*)", text(owner.child(0)))
    tag = " ".join([owner.type.removesuffix("_element"), *map("=".join, attributes)])
    return _embedded(node, _EMBEDDED.get(tag), text(node))


def _vue_directive(node: Node) -> Part:
    *name, value = node.children
    if value.type != "quoted_attribute_value":
        return loose(node)
    return Group(node.type, [*name, _embedded(value, "tsx", f"({text(value)[1:-1]})")])


def _line_sensitive(node: Node) -> Part:
    """Kotlin ends a statement before a line that starts with `-` or `(`. Its grammar does not."""
    first, second, *_ = (child for child in node.children if not is_remark(child))
    is_broken = first.end_point[0] != second.start_point[0] and text(second)[:1] in "+-(["
    return Group("line_break", [loose(node)]) if is_broken else loose(node)


def _css_operation(node: Node) -> Part:
    """`a -b` is a list of two, and `a - b` a difference."""
    *_, operator, right = node.children
    before = (node.text or b"")[: operator.start_byte - node.start_byte]
    is_sign = operator.type in ("+", "-") and operator.end_byte == right.start_byte
    return _spaced(node) if is_sign and before[-1:].isspace() else loose(node)


def _unquoted(node: Node) -> Part:
    return literals.string([text(node)[1:-1]])


def _xml_content(node: Node) -> Part:
    """Line breaks between elements are layout, unless there is text beside them."""
    inner = node.children
    texts = [text(child) for child in inner if child.type == "CharData"]
    is_layout = (
        all("\n" in gap and not gap.strip(" \t\n") for gap in texts)
        and {child.type for child in inner} - {"CharData", "Comment", "PI"} == {"element"}
        and not any("xml:space" in text(owner.child(0)) for owner in _xml_elements(node))
    )
    kept = [child for child in inner if not is_remark(child)]
    if is_layout:
        return Group(node.type, [child for child in kept if child.type != "CharData"])
    return literals.string((text(c) if c.type == "CharData" else c for c in kept), node.type)


def _xml_elements(node: Node) -> Iterator[Node]:
    return (owner for owner in _ancestors(node) if owner.type == "element")


_PREPROCESSED: dict[str, Rule] = {
    **dict.fromkeys(cpp.DIRECTIVE_LINES, cpp.directive),
    **dict.fromkeys(("string_literal", "concatenated_string"), cpp.string),
    "preproc_include": _includes,
}
_CSS: dict[str, Rule] = {
    **dict.fromkeys(("declaration", "block"), _without(";")),
    **dict.fromkeys(("integer_value", "float_value"), _css_number),
    **dict.fromkeys(("color_value", "important"), _lowercase),
    "binary_expression": _css_operation,
    "binary_query": _spaced,
    "property_name": _css_property,
    "string_value": _quoted,
    "attribute_selector": _css_attribute,
}
_HTML: dict[str, Rule] = {
    **dict.fromkeys(("document", "element", "template_element"), _html_content),
    "doctype": _lowercase,
    **dict.fromkeys(("start_tag", "self_closing_tag"), _html_tag),
    "attribute": _html_attribute,
    "raw_text": _html_raw_text,
    "quoted_attribute_value": _unquoted,
    "attribute_value": lambda node: literals.string([text(node)]),
}
_RULES: dict[str, Mapping[str, Rule]] = {
    **dict.fromkeys(("arduino", "c", "cuda", "glsl", "hlsl"), _PREPROCESSED),
    "astro": _HTML,
    "bash": {
        **dict.fromkeys(("expansion", "simple_expansion", "concatenation"), exact),
        **dict.fromkeys(("command", "test_command"), _spaced),
        **dict.fromkeys(("heredoc_redirect", "heredoc_body"), _shell_heredoc),
        "command_substitution": _shell_substitution,
        "case_item": _without(";", ";;"),
        **dict.fromkeys(
            ("program", "compound_statement", "subshell", "do_group", "else_clause"),
            _without(";"),
        ),
        **dict.fromkeys(
            ("if_statement", "elif_clause", "for_statement", "while_statement"), _without(";")
        ),
    },
    "css": _CSS,
    "dockerfile": {
        **dict.fromkeys(("source_file", "json_string_array"), loose),
        "shell_command": _without("line_continuation"),
    },
    "graphql": {"comma": drop},
    "hcl": dict.fromkeys(("tuple", "object", "function_arguments"), _without(",")),
    "html": _HTML,
    "kotlin": dict.fromkeys(
        ("additive_expression", "call_expression", "indexing_expression"), _line_sensitive
    ),
    "make": {
        **dict.fromkeys(("recipe_line", "concatenation", "define_directive"), exact),
        **dict.fromkeys(("function_call", "arguments", "variable_reference"), exact),
        "include_directive": _spaced,
    },
    "properties": dict.fromkeys(("key", "value"), exact),
    "scss": _CSS,
    "svelte": _HTML,
    "toml": {
        **dict.fromkeys(("string", "quoted_key", "bare_key"), _toml_string),
        "array": _without(","),
    },
    "vue": {**_HTML, "directive_attribute": _vue_directive},
    "xml": {"content": _xml_content, "AttValue": _unquoted},
    "yaml": {
        **dict.fromkeys(
            ("plain_scalar", "single_quote_scalar", "double_quote_scalar"), _yaml_scalar
        ),
        **dict.fromkeys(("flow_sequence", "flow_mapping"), _without(",")),
        "block_scalar": _yaml_block,
        "block_mapping_pair": _without("?"),
        "document": _without("---", "..."),
    },
}
