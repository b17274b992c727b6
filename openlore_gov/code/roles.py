"""Files that are not the product's own code: tests, generated and vendored files."""

import re

from openlore_gov.code.languages import is_program
from openlore_gov.code.source import SourceFile

_TEST = re.compile(
    r"(^|/)(tests?|__tests__|__mocks__|testdata|e2e)/|^spec/"
    r"|(^|/)(test_[^/]*|conftest\.py|tests\.py)$|[._](test|spec)\.[^/]+$"
    r"|[a-z0-9]Tests?\.(java|kt|swift|cs|php)$|(^|/)Tests/"
)
_VENDORED = re.compile(r"(^|/)(vendor|_vendor|node_modules|third[_-]party|Pods|site-packages)/")
_GENERATED = re.compile(
    r"(^|/)(generated|__generated__|dist)/"
    r"|(\.d\.[cm]?ts|\.generated\.\w+|\.min\.\w+|\.map|\.pb\.\w+|_pb2(_grpc)?\.pyi?|\.snap)$"
    r"|(\.lock|-lock\.(json|yaml)|(^|/)go\.sum)$"
)
_GENERATED_HEADER = re.compile(rb"Code generated .* DO NOT EDIT|@generated\b")
_EXAMPLE = re.compile(
    r"^((?!src/)[^/]+/){0,2}_?(examples?|samples?|demos?|bench(es|marks?)?)/", re.I
)
_TOOLING = re.compile(r"(^|/)(\.|setup\.py$|noxfile\.py$|[^/]*\.conf(ig)?\.[cm]?[jt]s$)|^docs?/")


def is_incidental(path: str) -> bool:
    """Whether a path counts only when a link names it exactly."""
    return any(pattern.search(path) for pattern in (_TEST, _VENDORED, _GENERATED))


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


def is_example(path: str) -> bool:
    return _EXAMPLE.search(path) is not None


def is_tooling(path: str) -> bool:
    return _TOOLING.search(path) is not None or path.startswith(("scripts/", "tools/"))


def why_foreign(path: str) -> str:
    """Why nobody here is thought to have written a file, if its path says so."""
    if _VENDORED.search(path):
        return "vendored"
    return "minified" if ".min." in path else "generated" if _GENERATED.search(path) else ""


def has_generated_header(content: bytes) -> bool:
    return _GENERATED_HEADER.search(content[:500]) is not None


def is_generated(file: SourceFile) -> bool:
    return has_generated_header(file.content or b"")


def is_source(path: str) -> bool:
    """Whether a spec could be expected for this file."""
    return is_program(path) and not is_incidental(path) and not _TOOLING.search(path)
