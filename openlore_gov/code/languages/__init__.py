"""The table of languages. Each has a folder here, and a row for each of its grammars.

A folder has up to two readers, which are kept apart so that work on the graph cannot alter a
stored fingerprint: `fingerprints.py` for the gate, and `facts.py` with `facts.scm` for the graph.
"""

import functools
import importlib
import posixpath
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from openlore_gov.code.facts.language import Language as FactsLanguage
    from openlore_gov.code.fingerprints.syntax import Language


class Dialect(Struct, frozen=True):
    name: str
    grammar: str
    rules: str = "other"  # The folder with its `fingerprints.py`.
    facts: str = ""  # The folder with its `facts.py`. Empty if the graph does not read it.
    container: str = ""  # The grammar of the whole file, where the code is embedded in markup.

    @property
    def has_symbols(self) -> bool:
        """Whether the gate can tell one function of a file from another."""
        return self.rules != "other"

    @property
    def is_embedded(self) -> bool:
        return bool(self.container)

    @property
    def file_grammar(self) -> str:
        return self.container or self.grammar


# With the suffixes, or whole names, of their files.
_LANGUAGES = {
    Dialect("C", "c", rules="cpp", facts="c"): ".c",
    Dialect("C#", "csharp", facts="csharp"): ".cs",
    Dialect("C++", "cpp", "cpp", "cpp"): ".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .h .ipp .inl .tpp",
    Dialect("Go", "go", "go", "go"): ".go",
    Dialect("Java", "java", "java", "java"): ".java",
    Dialect("JavaScript", "javascript", "typescript", "typescript"): ".js .jsx .mjs .cjs",
    Dialect("Kotlin", "kotlin", facts="kotlin"): ".kt .kts",
    Dialect("PHP", "php", facts="php"): ".php",
    Dialect("Python", "python", "python", "python"): ".py .pyw",
    Dialect("Python", "python", rules="python"): ".pyi",
    Dialect("Ruby", "ruby", "ruby", "ruby"): ".rb .rake .ru",
    Dialect("Ruby", "ruby", rules="ruby"): ".gemspec gemfile rakefile",
    Dialect("Rust", "rust", "rust", "rust"): ".rs",
    Dialect("Svelte", "typescript", facts="typescript", container="svelte"): ".svelte",
    Dialect("Swift", "swift", "swift", "swift"): ".swift",
    Dialect("TypeScript", "typescript", "typescript", "typescript"): ".ts .mts .cts",
    Dialect("TypeScript", "tsx", "typescript", "typescript"): ".tsx",
    Dialect("Vue", "typescript", facts="typescript", container="vue"): ".vue",
}
# Grammars for program code. A file in one of them is one symbol.
_OTHER_CODE = {
    "ada": ".adb .ads", "apex": ".trigger", "arduino": ".ino", "astro": ".astro",
    "bash": ".sh .bash", "cairo": ".cairo", "clojure": ".clj .cljs .cljc",
    "commonlisp": ".lisp", "cuda": ".cu .cuh", "d": ".d", "dart": ".dart",
    "elisp": ".el", "elixir": ".ex .exs", "elm": ".elm", "erlang": ".erl .hrl", "fennel": ".fnl",
    "fish": ".fish", "fortran": ".f90 .f95 .f03", "fsharp": ".fs .fsx", "gdscript": ".gd",
    "gleam": ".gleam", "glsl": ".glsl .vert .frag", "groovy": ".groovy", "hack": ".hack",
    "haskell": ".hs", "haxe": ".hx", "hlsl": ".hlsl", "janet": ".janet", "julia": ".jl",
    "lua": ".lua", "luau": ".luau", "nim": ".nim", "objc": ".m",
    "ocaml": ".ml", "ocaml_interface": ".mli", "odin": ".odin", "pascal": ".pas",
    "perl": ".pl .pm", "pony": ".pony", "powershell": ".ps1 .psm1",
    "purescript": ".purs", "qmljs": ".qml", "r": ".r", "racket": ".rkt", "scala": ".scala .sc",
    "scheme": ".scm", "solidity": ".sol", "tcl": ".tcl",
    "verilog": ".sv .svh", "vhdl": ".vhd .vhdl", "vim": ".vim", "wgsl": ".wgsl",
    "zig": ".zig",
}  # fmt: skip
# Grammars for schemas, configuration and markup, read in the same way.
_OTHER_DATA = {
    "bicep": ".bicep", "capnp": ".capnp", "cmake": ".cmake cmakelists.txt", "css": ".css",
    "dockerfile": "dockerfile containerfile", "gomod": "go.mod", "graphql": ".graphql .gql",
    "groovy": ".gradle jenkinsfile", "hcl": ".hcl .tf .tfvars", "heex": ".heex",
    "html": ".html .htm", "ini": ".ini", "json": ".json .jsonc", "jsonnet": ".jsonnet .libsonnet",
    "kdl": ".kdl", "make": ".mk makefile", "meson": "meson.build", "nix": ".nix",
    "prisma": ".prisma", "properties": ".properties", "proto": ".proto", "puppet": ".pp",
    "rego": ".rego", "ron": ".ron", "scss": ".scss", "smithy": ".smithy", "sparql": ".sparql",
    "sql": ".sql", "starlark": ".bzl .bazel .star", "thrift": ".thrift", "toml": ".toml",
    "twig": ".twig", "xml": ".xml .xsd", "yaml": ".yaml .yml",
}  # fmt: skip


def _by_name(table: dict[Dialect, str]) -> dict[str, Dialect]:
    return {name: dialect for dialect, names in table.items() for name in names.split()}


def _plain(grammars: dict[str, str]) -> dict[Dialect, str]:
    return {Dialect(grammar, grammar): names for grammar, names in grammars.items()}


_CODE = _by_name(_LANGUAGES | _plain(_OTHER_CODE))
_ALL = _CODE | _by_name(_plain(_OTHER_DATA))


def dialect_of(path: str) -> Dialect | None:
    name = posixpath.basename(path).lower()
    return _ALL.get(name) or _ALL.get(posixpath.splitext(name)[1])


def graph_dialect_of(path: str) -> Dialect | None:
    """None also for a file that the graph does not read."""
    dialect = _CODE.get(posixpath.splitext(path)[1].lower())
    return dialect if dialect and dialect.facts else None


def is_program(path: str) -> bool:
    return posixpath.splitext(path.lower())[1] in _CODE


def load_rules(dialect: Dialect) -> "Language":
    module = importlib.import_module(f"{__name__}.{dialect.rules}.fingerprints")
    language: Language = (
        module.LANGUAGE if dialect.has_symbols else module.language_for(dialect.file_grammar)
    )
    return language


@functools.cache
def load_facts(dialect: Dialect) -> "FactsLanguage":
    language: FactsLanguage = importlib.import_module(f"{__name__}.{dialect.facts}.facts").LANGUAGE
    return language
