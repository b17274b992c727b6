"""Inventories of routes, middleware, schemas, components, environment variables and packages.

Each file yields its own entries, and `listing` combines them. To add a detector, write a module
with a function `entries`, and add it to one of the tables here.
"""

import contextlib
import functools
import importlib
import re
from typing import Any

from openlore_gov.code import roles
from openlore_gov.code.facts.memo import TooDeepError
from openlore_gov.code.resolve.evaluator import Evaluator
from openlore_gov.code.resolve.program import File
from openlore_gov.graph.inventory.source import Source
from openlore_gov.graph.records import Entry

# The detectors for files that are neither code nor manifests, with a pattern for their names.
_DOCUMENTS = {
    "env_files": r"[^/]*\.env(?:\.[^/]+)?[-._](?:example|sample|template|dist|defaults)"
    r"|env\.(?:example|sample|template)|\.?(?:example|sample|template)\.env",
    "prisma": r"[^/]+\.prisma",
    "sql": r"[^/]+\.sql",
}
_DOCUMENT = re.compile("|".join(f"(?P<{name}>{paths})" for name, paths in _DOCUMENTS.items()))
# The detectors for code, by language folder. Those in `_FOR_ALL` run for every language.
_FOR_ALL = ("environment", "settings_libraries", "requests")
_DETECTORS = {
    "python": ("flask_fastapi", "django", "python_models", "pydantic_settings"),
    "typescript": ("express", "nestjs", "nextjs", "typescript_models", "components"),
    "go": ("go_http", "gorm"),
    "java": ("spring", "jpa"),
    "kotlin": ("spring",),
    "ruby": ("rails",),
    "rust": ("axum",),
}


def is_document(path: str) -> bool:
    return bool(_document_detector(path))


def of_document(path: str, text: str) -> list[Entry]:
    detector = _document_detector(path)
    clean = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return list(_detector(detector)(path, clean)) if detector else []


def of_code(file: File, evaluator: Evaluator) -> list[Entry]:
    source = Source(file, evaluator)
    # Some manifests are programs.
    entries = of_document(file.path, source.text) if is_document(file.path) else []
    for name in (*_FOR_ALL, *_DETECTORS.get(file.dialect.facts, ())):
        with contextlib.suppress(TooDeepError):
            entries += _detector(name)(source)
    return entries


def _document_detector(path: str) -> str:
    if roles.is_manifest(path):
        return "manifests"
    match = _DOCUMENT.fullmatch(path.lower().rpartition("/")[2])
    return (match and match.lastgroup) or ""


@functools.cache
def _detector(name: str) -> Any:
    return importlib.import_module(f"{__name__}.{name}").entries
