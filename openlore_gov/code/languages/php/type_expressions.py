"""PHP's types, both declared and in docblocks, and the full names of its classes."""

import re

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import Reader, parts

PRELUDE = """<?php
/** @template T */
class Items { /** @var T */ public $__item__; }
"""
_COLLECTIONS = {"array", "list", "iterable", "non-empty-array", "non-empty-list"}
_COLLECTIONS |= {"Traversable", "Iterator", "IteratorAggregate", "Generator"}
_SCALARS = {"string", "int", "float", "bool", "void"}
_UNINFORMATIVE = {"null", "false", "true", "mixed", "object", "callable", "resource", "never"}
_TAG = re.compile(r"@(?:psalm-|phpstan-)?([\w-]+)[ \t]+([^\n]*)")
_NAMED = re.compile(r"\??([$\w\\-]+)(?:<(.*)>)?")


def _split(text: str, separators: str) -> list[str]:
    """Split a docblock's type at the separators that are outside brackets."""
    pieces, depth = [""], 0
    for letter in text:
        if letter in "<({":
            depth += 1
        elif letter in ">)}":
            depth -= 1
        if letter in separators and not depth:
            pieces.append("")
        else:
            pieces[-1] += letter
    return [piece.strip() for piece in pieces if piece.strip()]


def from_root(name: str, suffix: str = "") -> Expr:
    # The namespace is one step, as a class may have the name of a part of it.
    space, _, last_name = name.replace("\\", ".").strip(".").rpartition(".")
    return x.attribute((x.ROOT,), *filter(None, [space, last_name + suffix]))


def array(item: Expr) -> Expr:
    return (x.LIST, "Items", item)


class PhpTypes(Reader):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._space = ""  # The current namespace.
        self._aliases: dict[str, str] = {}  # The full names that `use` has imported into it.
        self._templates: set[str] = set()  # The type parameters that docblocks have declared.

    def type_name(self, node: Node) -> Expr:
        return self._named_type(self.text(node), [])

    type_qualified_name = type_relative_name = type_primitive_type = type_name

    def type_union_type(self, node: Node) -> Expr:
        return x.either([self.type(each) for each in parts(node)])

    type_intersection_type = type_type_list = type_disjunctive_normal_form_type = type_union_type

    def _named_type(self, name: str, type_arguments: list[Expr]) -> Expr:
        if name in ("self", "static", "$this"):
            return (x.SELF,)
        if name in _SCALARS:
            return (x.BUILTIN, name)
        if name == "class-string":
            return (x.CLASS_OF, type_arguments[0]) if type_arguments else None
        if name.lstrip("\\") in _COLLECTIONS and (type_arguments or name.islower()):
            return array(type_arguments[:2][-1]) if type_arguments else None
        if name in self._templates:
            return (x.INSTANCE, name)
        if name in _UNINFORMATIVE:
            return None
        return (x.INSTANCE, from_root(self._qualified_name(name)), *type_arguments)

    def _qualified_name(self, name: str) -> str:
        start, mark, rest = name.partition("\\")
        if not start:
            return name
        prefix = self._space if start == "namespace" else self._aliases.get(start)
        return f"{self._space}\\{name}" if prefix is None else f"{prefix}{mark}{rest}"

    def _declared_type(self, node: Node | None, written: str) -> Expr:
        """The declared type, which PHP checks, unless the docblock's type is more specific."""
        declared = self.type(node)
        documented = self._documented(written)
        says_more = "<" in written or "[" in written or written in ("static", "$this")
        return (documented or declared) if says_more else (declared or documented)

    def _documented(self, written: str, depth: int = 0) -> Expr:
        """The type that a docblock spells."""
        if depth >= 5:
            return None
        types = []
        for alternative in _split(written, "|&"):
            if alternative.endswith("[]"):
                types.append(array(self._documented(alternative[:-2].strip("()"), depth + 1)))
            elif named := _NAMED.fullmatch(alternative):
                type_arguments = [
                    self._documented(argument, depth + 1)
                    for argument in _split(named[2] or "", ",")
                ]
                types.append(self._named_type(named[1], type_arguments))
        return x.either(types)

    def _generics(self, tags: list[tuple[str, list[str]]]) -> dict[str, Expr]:
        """The type parameters from `@template T` and `@template T of Bound`."""
        templates = [words for tag, words in tags if tag in ("template", "template-covariant")]
        self._templates.update(words[0] for words in templates)
        generics = {}
        for name, *rest in templates:
            has_bound = len(rest) > 1 and rest[0] == "of"
            generics[name] = self._documented(rest[1]) if has_bound else None
        return generics

    def _tags(self, node: Node) -> list[tuple[str, list[str]]]:
        before = node.prev_named_sibling
        return self._tags_in(before) if before and before.type == "comment" else []

    def _tags_in(self, comment: Node) -> list[tuple[str, list[str]]]:
        tags = _TAG.findall(self.text(comment).removesuffix("*/"))
        return [(tag, words) for tag, rest in tags if (words := _split(rest, " \t"))]
