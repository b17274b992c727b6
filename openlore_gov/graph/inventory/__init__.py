"""Routes, middleware, schemas, components, environment variables and packages.

Each file gives entries of its own, and `listing` puts them together. A detector is a module with
a function `entries`, and a row in a table here.
"""

import contextlib
import functools
import importlib
import re
from typing import Any

from openlore_gov.code.facts.memo import TooDeepError
from openlore_gov.code.resolve.evaluator import Evaluator
from openlore_gov.code.resolve.program import File
from openlore_gov.graph.inventory.source import Source
from openlore_gov.graph.records import Entry

# By the end of a path, in lower case.
_DOCUMENTS = {
    "manifests": r"package\.json|composer\.json|pyproject\.toml|cargo\.toml|go\.mod|gemfile"
    r"|pom\.xml|build\.gradle(?:\.kts)?|package\.swift|[^/]+\.csproj"
    r"|(?:[^/]*[-_.])?requirements(?:[-_.][^/]*|/[^/]+)?\.txt",
    "env_files": r"[^/]*\.env(?:\.[^/]+)?[-._](?:example|sample|template|dist|defaults)"
    r"|env\.(?:example|sample|template)|\.?(?:example|sample|template)\.env",
    "prisma": r"[^/]+\.prisma",
    "sql": r"[^/]+\.sql",
}
_DOCUMENT = re.compile("|".join(f"(?P<{name}>{paths})" for name, paths in _DOCUMENTS.items()))
# By the module that reads a language's facts. All have `environment`.
_DETECTORS = {
    "python": ("flask_fastapi", "django", "python_models"),
    "typescript": ("express", "nestjs", "nextjs", "typescript_models", "components"),
    "go": ("go_http", "gorm"),
    "java": ("spring", "jpa"),
    "kotlin": ("spring",),
    "ruby": ("rails",),
    "rust": ("axum",),
}


def is_document(path: str) -> bool:
    return bool(_kind_of(path))


def of_document(path: str, text: str) -> list[Entry]:
    kind = _kind_of(path)
    clean = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return list(_detector(kind)(path, clean)) if kind else []


def of_code(file: File, evaluator: Evaluator) -> list[Entry]:
    source = Source(file, evaluator)
    # Some manifests are programs.
    found = of_document(file.path, source.text) if is_document(file.path) else []
    for name in ("environment", *_DETECTORS.get(file.dialect.facts, ())):
        with contextlib.suppress(TooDeepError):
            found += _detector(name)(source)
    return found


def _kind_of(path: str) -> str:
    folder, _, name = path.lower().rpartition("/")
    match = _DOCUMENT.fullmatch(name)
    if not match and folder.endswith("requirements"):
        match = _DOCUMENT.fullmatch(f"{folder.rpartition('/')[2]}/{name}")
    return (match and match.lastgroup) or ""


@functools.cache
def _detector(name: str) -> Any:
    return importlib.import_module(f"{__name__}.{name}").entries
