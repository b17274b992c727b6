"""Tracks the byte ranges in which `instanceof` gives a name or a path a narrower type."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import Reader, first, last


class Narrowing(Reader):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._ranges: dict[str, list[tuple[int, int, Expr]]] = {}  # By the subject's text.

    def on_instanceof(self, node: Node) -> None:
        subject = first(node)
        instance = (x.INSTANCE, self.value(last(node)))
        test, holder = self._whole_test(node, "&&")
        if holder and holder.child_by_field_name("condition") == test:
            guarded = holder.child_by_field_name("consequence") or holder
            self.narrow(subject, guarded.end_byte, instance)
        elif holder and holder.type == "unary_expression":
            test, holder = self._whole_test(holder, "||")
            end = test.end_byte
            if holder and holder.type == "if_statement" and _exits_early(holder) and holder.parent:
                end = holder.parent.end_byte
            self.narrow(subject, end, instance)
        else:
            self.narrow(subject, test.end_byte, instance)

    def narrow(self, subject: Node | None, end: int, instance: Expr) -> None:
        if subject and instance is not None:
            if self.scope is self.module:
                self.affects()
            self.narrow_text(self.text(subject), subject.end_byte, end, instance)

    def narrow_text(self, subject: str, start: int, end: int, instance: Expr) -> None:
        self._ranges.setdefault(subject, []).append((start, end, instance))

    def widen(self, assigned: Node, end: int) -> None:
        """End the narrowing of whatever is assigned to."""
        if ranges := self._ranges.get(self.text(assigned)):
            ranges[:] = [(start, min(until, end), instance) for start, until, instance in ranges]

    def narrowed(self, node: Node) -> Expr:
        if not self._ranges or node.end_byte - node.start_byte > 80:
            return None
        ranges = reversed(self._ranges.get(self.text(node), ()))
        for start, end, instance in ranges:
            if start <= node.start_byte < end:
                return instance
        return None

    def _whole_test(self, node: Node, operator: str) -> tuple[Node, Node | None]:
        """The largest chain of this operator around a node, and the chain's parent."""
        while (parent := node.parent) and (
            parent.type == "parenthesized_expression" or self.field(parent, "operator") == operator
        ):
            node = parent
        return node, parent


def _exits_early(statement: Node) -> bool:
    body = statement.child_by_field_name("consequence")
    final = last(body) if body and body.type == "statement_block" else body
    return final is not None and final.type.startswith(("return", "throw", "continue", "break"))
