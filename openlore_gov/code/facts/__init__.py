"""The facts behind the graph. Each language is one module, one query file and one row here."""

import functools
import importlib
import posixpath
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from openlore_gov.code.facts.language import Language


class Dialect(Struct, frozen=True):
    name: str
    module: str
    grammar: str
    is_embedded: bool = False


_DIALECTS = {
    Dialect("Python", "python", "python"): ".py .pyw",
    Dialect("TypeScript", "typescript", "typescript"): ".ts .mts .cts",
    Dialect("TypeScript", "typescript", "tsx"): ".tsx",
    Dialect("JavaScript", "typescript", "javascript"): ".js .jsx .mjs .cjs",
    Dialect("Vue", "typescript", "typescript", is_embedded=True): ".vue",
    Dialect("Svelte", "typescript", "typescript", is_embedded=True): ".svelte",
    Dialect("Go", "go", "go"): ".go",
    Dialect("Rust", "rust", "rust"): ".rs",
    Dialect("Ruby", "ruby", "ruby"): ".rb .rake .ru",
    Dialect("Java", "java", "java"): ".java",
    Dialect("C++", "cpp", "cpp"): ".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .h .ipp .inl .tpp",
    Dialect("Swift", "swift", "swift"): ".swift",
    Dialect("C", "c", "c"): ".c",
    Dialect("C#", "csharp", "csharp"): ".cs",
    Dialect("Kotlin", "kotlin", "kotlin"): ".kt .kts",
    Dialect("PHP", "php", "php"): ".php",
}
_BY_SUFFIX = {suffix: key for key, suffixes in _DIALECTS.items() for suffix in suffixes.split()}


def dialect_of(path: str) -> Dialect | None:
    return _BY_SUFFIX.get(posixpath.splitext(path)[1].lower())


@functools.cache
def load(dialect: Dialect) -> "Language":
    language: Language = importlib.import_module(f"{__name__}.{dialect.module}").LANGUAGE
    return language
