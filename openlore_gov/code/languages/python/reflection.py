"""Imports and attributes that Python code names in a string literal."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import Reader, last, parts


class Reflection(Reader):
    def plain_text(self, node: Node | None) -> str:
        """The text of a string literal. Empty for anything else, or if a part is computed."""
        content = node.child(1) if node and node.type == "string" else None
        is_plain = node and node.child_count == 3 and content and content.type == "string_content"
        return self.text(content) if is_plain else ""

    def named_attribute(self, call: Node) -> Expr:
        """`a.b` for `getattr(a, "b")`."""
        arguments = parts(call.child(1))
        name = self.plain_text(arguments[1]) if len(arguments) > 1 else ""
        return x.attribute(self.value(arguments[0]), name) if name else None

    def imported_name(self, call: Node) -> str:
        """The module of a call of `import_module`, as an import statement would have it."""
        arguments = [
            last(each) if each.type == "keyword_argument" else each for each in parts(call.child(1))
        ]
        name = self.plain_text(arguments[0]) if arguments else ""
        if not name.startswith("."):
            return name
        package = arguments[1] if len(arguments) > 1 else None
        if self.text(package) in ("__package__", "__name__"):
            return name
        base = self.plain_text(package)
        return base + name if base and not name.startswith("..") else ""
