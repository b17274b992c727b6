"""The members of TypeScript's classes and objects, from the syntax tree."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from openlore_gov.graph.inventory.source import field, written

if TYPE_CHECKING:
    from tree_sitter import Node


def decorated_members(cls: "Node") -> Iterator[tuple["Node", list["Node"]]]:
    """Each field or method, with what its decorators name or call."""
    body, before = cls.child_by_field_name("body"), []
    for each in body.named_children if body else ():
        if each.type == "decorator":  # A method's stand beside it, and a field's inside it.
            before.append(each)
        elif not each.is_extra:
            marks = [*before, *(one for one in each.children if one.type == "decorator")]
            yield each, [inner for mark in marks for inner in mark.named_children[:1]]
            before = []


def name_of(member: "Node") -> str:
    return field(member, "name") or field(member, "property")


def callee_of(node: "Node") -> str:
    return field(node, "function") or written(node)
