"""What the parts of the evaluator may ask of the whole.

Evaluation is recursive: to find a member of a class, its bases must be evaluated, and a base may be
any expression. Each part imports the parts below it (`names` and `calls`, then `arguments`, then
`classes`), and makes those recursive steps through this interface.
"""

from typing import Protocol

from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.memo import Memo
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.resolve.program import Program
from openlore_gov.code.resolve.values import Passed, Values


class Evaluation(Protocol):
    program: Program
    memo: Memo

    def evaluate(self, expr: Expr, scope: Scope) -> Values:
        """All that an expression may stand for."""

    def evaluate_all(self, exprs: list[Expr], scope: Scope) -> Values:
        """All that any of several expressions may stand for."""

    def bound(self, scope: Scope, name: str) -> Values:
        """The values of a name that this very scope binds."""

    def parameter(self, function: Scope, position: int) -> Values:
        """A parameter's declared type, or a placeholder for what callers pass."""

    def passed(self, parameter: Passed) -> Values:
        """What the calls in a function's own file pass for a parameter that has no type."""

    def attribute(self, values: Values, name: str, scope: Scope) -> Values:
        """The value of a member, which for a getter is its result."""

    def result_of(self, callees: Values, scope: Scope) -> Values:
        """What a call with no arguments returns."""

    def collection(self, name: str, items: Values, scope: Scope) -> Values:
        """An instance of a built-in collection that holds these items."""
