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
_TOOLING = re.compile(r"(^|/)(\.|setup\.py$|noxfile\.py$|[^/]*\.conf(ig)?\.[cm]?[jt]s$)|^docs?/")


def is_incidental(path: str) -> bool:
    """Whether a path counts only when a link names it exactly."""
    return any(pattern.search(path) for pattern in (_TEST, _VENDORED, _GENERATED))


def is_generated(file: SourceFile) -> bool:
    return _GENERATED_HEADER.search((file.content or b"")[:500]) is not None


def is_source(path: str) -> bool:
    """Whether a spec could be expected for this file."""
    return is_program(path) and not is_incidental(path) and not _TOOLING.search(path)
