"""The members of TypeScript's classes and objects, from the syntax tree."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from openlore_gov.graph.inventory.source import field, written

if TYPE_CHECKING:
    from tree_sitter import Node


def decorated_members(cls: "Node") -> Iterator[tuple["Node", list["Node"]]]:
    """Each field or method, with the expressions of its decorators."""
    body = cls.child_by_field_name("body")
    if body is None:
        return
    decorators = []
    for member in body.named_children:
        # A method's decorators are its siblings, and a field's are its children.
        if member.type == "decorator":
            decorators.append(member)
        elif not member.is_extra:
            decorators += [child for child in member.children if child.type == "decorator"]
            yield member, [each.named_children[0] for each in decorators if each.named_children]
            decorators = []


def name_of(member: "Node") -> str:
    return field(member, "name") or field(member, "property")


def callee_of(node: "Node") -> str:
    return field(node, "function") or written(node)
