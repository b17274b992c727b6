"""Python's class-based views."""

from collections.abc import Iterable

from openlore_gov.code.facts.records import Scope
from openlore_gov.code.resolve.values import function_in
from openlore_gov.graph.inventory.source import Source, id_of
from openlore_gov.graph.inventory.steps import VERBS


def methods_of(
    view: Scope, source: Source, names: Iterable[str] = VERBS
) -> dict[str, tuple[str, str]]:
    """The name and node id of each of these methods that the repository gives the class."""
    found = {}
    for name in names if view.kind == "class" else ():
        for method in filter(
            None, map(function_in, source.evaluator.classes.find(view, name) or ())
        ):
            found[name] = method.name, id_of(method)
    return found
