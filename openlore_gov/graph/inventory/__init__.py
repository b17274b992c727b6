"""Routes, middleware, schemas, components, environment variables and packages."""

from openlore_gov.graph.records import Entry
from openlore_gov.graph.resolve.evaluator import Evaluator
from openlore_gov.graph.resolve.program import File


def is_document(path: str) -> bool:
    return False


def of_document(path: str, text: str) -> list[Entry]:
    return []


def of_code(file: File, evaluator: Evaluator) -> list[Entry]:
    return []
