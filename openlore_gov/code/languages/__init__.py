"""Which grammar reads a file, and which module knows its symbols."""

import importlib
import posixpath
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from openlore_gov.code.syntax import Language


class Dialect(Struct, frozen=True):
    module: str
    grammar: str

    @property
    def has_symbols(self) -> bool:
        return self.module != "other"


_WITH_SYMBOLS = {
    Dialect("python", "python"): ".py .pyi .pyw",
    Dialect("typescript", "typescript"): ".ts .mts .cts",
    Dialect("typescript", "tsx"): ".tsx",
    Dialect("typescript", "javascript"): ".js .jsx .mjs .cjs",
    Dialect("go", "go"): ".go",
    Dialect("rust", "rust"): ".rs",
    Dialect("ruby", "ruby"): ".rb .rake .gemspec .ru gemfile rakefile",
    Dialect("java", "java"): ".java",
    Dialect("cpp", "cpp"): ".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .h .ipp .inl .tpp",
    Dialect("cpp", "c"): ".c",
    Dialect("swift", "swift"): ".swift",
}
# Grammars for program code. A file in one of them is one symbol.
_OTHER_CODE = {
    "ada": ".adb .ads", "apex": ".trigger", "arduino": ".ino", "astro": ".astro",
    "bash": ".sh .bash", "cairo": ".cairo", "clojure": ".clj .cljs .cljc",
    "commonlisp": ".lisp", "csharp": ".cs", "cuda": ".cu .cuh", "d": ".d", "dart": ".dart",
    "elisp": ".el", "elixir": ".ex .exs", "elm": ".elm", "erlang": ".erl .hrl", "fennel": ".fnl",
    "fish": ".fish", "fortran": ".f90 .f95 .f03", "fsharp": ".fs .fsx", "gdscript": ".gd",
    "gleam": ".gleam", "glsl": ".glsl .vert .frag", "groovy": ".groovy", "hack": ".hack",
    "haskell": ".hs", "haxe": ".hx", "hlsl": ".hlsl", "janet": ".janet", "julia": ".jl",
    "kotlin": ".kt .kts", "lua": ".lua", "luau": ".luau", "nim": ".nim", "objc": ".m",
    "ocaml": ".ml", "ocaml_interface": ".mli", "odin": ".odin", "pascal": ".pas",
    "perl": ".pl .pm", "php": ".php", "pony": ".pony", "powershell": ".ps1 .psm1",
    "purescript": ".purs", "qmljs": ".qml", "r": ".r", "racket": ".rkt", "scala": ".scala .sc",
    "scheme": ".scm", "solidity": ".sol", "svelte": ".svelte", "tcl": ".tcl",
    "verilog": ".sv .svh", "vhdl": ".vhd .vhdl", "vim": ".vim", "vue": ".vue", "wgsl": ".wgsl",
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


_CODE = _by_name(_WITH_SYMBOLS | {Dialect("other", key): _OTHER_CODE[key] for key in _OTHER_CODE})
_ALL = _CODE | _by_name({Dialect("other", key): _OTHER_DATA[key] for key in _OTHER_DATA})


def dialect_of(path: str) -> Dialect | None:
    name = posixpath.basename(path).lower()
    return _ALL.get(name) or _ALL.get(posixpath.splitext(name)[1])


def is_program(path: str) -> bool:
    return posixpath.splitext(path.lower())[1] in _CODE


def load(dialect: Dialect) -> "Language":
    module = importlib.import_module(f"{__name__}.{dialect.module}")
    language: Language = (
        module.LANGUAGE if dialect.has_symbols else module.language_for(dialect.grammar)
    )
    return language
