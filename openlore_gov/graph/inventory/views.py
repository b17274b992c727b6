"""Finds the handler methods of Python's class-based views."""

from collections.abc import Iterable

from openlore_gov.code.facts.records import Scope
from openlore_gov.code.resolve.values import function_in
from openlore_gov.graph.inventory.source import Source, id_of
from openlore_gov.graph.inventory.steps import VERBS


def methods_of(
    view: Scope, source: Source, names: Iterable[str] = VERBS
) -> dict[str, tuple[str, str]]:
    """The name and node id of each of these methods that the class has in this repository."""
    if view.kind != "class":
        return {}
    handlers = {}
    for name in names:
        for member in source.evaluator.classes.find(view, name) or ():
            if method := function_in(member):
                handlers[name] = method.name, id_of(method)
    return handlers
