"""Where a TypeScript or JavaScript import leads: relative paths, tsconfig, and workspaces."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from openlore_gov.code.facts.layout import Layout, above, join, nearest

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue")
_COMPILED = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_OUTPUT = re.compile(r"^(\./)?(dist|lib|build|out)/((esm|cjs|es|types|src)/)?")
_COMMENT_OR_TRAILING_COMMA = re.compile(
    r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=(?:\s|//[^\n]*\n)*[}\]])', re.S
)

# The reader's name for the module with the Vuex store. `/name` after it is a namespace.
VUEX_STORE = "vuex:store"
_SOURCE_FOLDER = re.compile(r"""\bsrcDir\s*:\s*['"]([^'"]*)""")

Aliases = list[tuple[str, list[str]]]  # Patterns with at most one `*`, and what they stand for.


def locate(written: str, path: str, layout: Layout) -> str | None:
    folder = posixpath.dirname(path)
    if written.startswith("."):
        return _file(join(folder, written.partition("?")[0]), layout)
    if written.startswith(VUEX_STORE):
        return _vuex_module(written.removeprefix(VUEX_STORE).lstrip("/"), path, layout)
    aliases = layout.remember(("aliases", folder), lambda: _aliases(path, layout))
    for candidate in _expand(aliases, written):
        if found := _file(candidate, layout):
            return found
    name_length = 2 if written.startswith("@") else 1  # A scoped package is `@scope/name`.
    name = "/".join(written.split("/")[:name_length])
    packages = layout.remember("workspace packages", lambda: _packages(layout))
    home = nearest(packages.get(name, ()), path)
    if home is None:
        return None
    return layout.remember(
        (home, written), lambda: _entry(home, "." + written[len(name) :], layout)
    )


def _vuex_module(namespace: str, path: str, layout: Layout) -> str | None:
    """In a project with Vuex, the store is the nearest `store` or `stores`."""
    manifests = (layout.text(join(folder, "package.json")) for folder in above(path))
    if not any('"vuex"' in text or '"nuxt"' in text for text in manifests):
        return None
    inner = [namespace, f"modules/{namespace}"] if namespace else [""]
    candidates = [join(store, each) for store in ("store", "stores", "src/store") for each in inner]
    return next(filter(None, (_first_file(each, candidates, layout) for each in above(path))), None)


def config_in(folder: str, tool: str, layout: Layout) -> str | None:
    """A tool's configuration file, such as `nuxt.config.ts`."""
    names = (join(folder, f"{tool}.config.{suffix}") for suffix in ("ts", "js", "mts", "mjs"))
    return next(filter(layout.has, names), None)


def nuxt_source_folder(config: str, layout: Layout) -> str:
    root = posixpath.dirname(config)
    if stated := _SOURCE_FOLDER.search(layout.text(config)):
        return join(root, stated[1])
    app = join(root, "app")  # Nuxt 4 prefers it. Nuxt 3 has only a few special files there.
    folders = ("pages", "components", "composables", "layouts", "utils", "stores")
    has_app = layout.has(f"{app}/app.vue") or any(
        layout.has_folder(f"{app}/{each}") for each in folders
    )
    return app if has_app else root


def source_of(folder: str, built: str, layout: Layout) -> str | None:
    """The source of a file that the manifest in this folder names."""
    return _first_file(folder, _sources(built), layout)


def _first_file(folder: str, candidates: list[str], layout: Layout) -> str | None:
    for candidate in candidates:
        if file := _file(join(folder, candidate), layout):
            return file
    return None


def _file(stem: str, layout: Layout) -> str | None:
    bare = _COMPILED.sub("", stem)
    candidates = (
        stem,
        *(bare + each for each in _SUFFIXES),
        *(join(stem, f"index{each}") for each in _SUFFIXES),
    )
    return next(filter(layout.has, candidates), None)


def is_unreadable(text: str) -> bool:
    return _parse_jsonc(text) is None


def _settings(path: str, layout: Layout) -> dict[str, Any]:
    return _parse_jsonc(layout.text(path)) or {}


def _parse_jsonc(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(_COMMENT_OR_TRAILING_COMMA.sub(lambda match: match[1] or "", text))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _aliases(path: str, layout: Layout) -> Aliases:
    aliases: Aliases = []
    for folder in above(path):
        for name in ("tsconfig.json", "jsconfig.json", "package.json"):
            if layout.has(file := join(folder, name)):
                aliases += layout.remember(("aliases in", file), lambda: _aliases_in(file, layout))
        # Nuxt writes its aliases into a file that is not committed.
        if config := config_in(folder, "nuxt", layout):
            source = nuxt_source_folder(config, layout)
            homes = {"~": source, "@": source, "~~": folder, "@@": folder}
            homes |= {"#shared": join(folder, "shared"), "#server": join(folder, "server")}
            aliases += [(f"{alias}/*", [join(home, "*")]) for alias, home in homes.items()]
    return aliases


def _aliases_in(file: str, layout: Layout) -> Aliases:
    folder = posixpath.dirname(file)
    if file.endswith("package.json"):
        imports = _table(_settings(file, layout), "imports")
        subpaths = [
            (key, [join(folder, each) for each in _sources(value)])
            for key, value in imports.items()
        ]
        if '"@vue/cli-service"' in layout.text(file):  # It has this alias built in.
            subpaths.append(("@/*", [join(folder, "src/*")]))
        # SvelteKit writes its alias into a file that is not committed.
        return [*subpaths, ("$lib/*", [join(folder, "src/lib/*")])]
    base: str | None = None
    tables: list[tuple[str, dict[str, Any]]] = []
    files = [file]
    for config in files:
        settings = _settings(config, layout)
        home = posixpath.dirname(config)
        options = _table(settings, "compilerOptions")
        if base is None and isinstance(options.get("baseUrl"), str):
            base = join(home, options["baseUrl"])
        tables.append((home, _table(options, "paths")))
        for other in _strings([settings.get("extends"), settings.get("references")]):
            named = (join(home, other), join(home, f"{other}.json"))
            files += [
                candidate for candidate in named if candidate not in files and layout.has(candidate)
            ]
    aliases = [
        (key, [join(home if base is None else base, target) for target in _strings(value)])
        for home, table in tables
        for key, value in table.items()
    ]
    return aliases if base is None else [*aliases, ("*", [join(base, "*")])]


def _expand(aliases: Aliases, written: str) -> Iterator[str]:
    """The paths that an import may stand for. The alias with the longest prefix comes first."""
    for pattern, targets in sorted(aliases, key=lambda alias: -len(alias[0].partition("*")[0])):
        start, star, end = pattern.partition("*")
        if written == pattern or (star and written.startswith(start) and written.endswith(end)):
            middle = written[len(start) : len(written) - len(end)]
            yield from (target.replace("*", middle) for target in targets)


def _packages(layout: Layout) -> dict[str, list[str]]:
    """The folders of the repository's packages, by package name."""
    folders: dict[str, list[str]] = {}
    for path in layout.ending("package.json"):
        name = None if "node_modules/" in path else _settings(path, layout).get("name")
        if isinstance(name, str):
            folders.setdefault(name, []).append(posixpath.dirname(path))
    return folders


def _entry(home: str, inner: str, layout: Layout) -> str | None:
    """The source file for a subpath of a workspace package, whose manifest names built files."""
    manifest = _settings(join(home, "package.json"), layout)
    exports = _table(manifest, "exports")
    if not any(key.startswith(".") for key in exports):
        exports = {".": manifest.get("exports")}
    candidates = list(_expand([(key, _sources(value)) for key, value in exports.items()], inner))
    if inner == ".":
        candidates += _sources([manifest.get(key) for key in ("source", "module", "main", "types")])
    return _first_file(home, [*candidates, join("src", inner), inner], layout)


def _sources(value: object) -> list[str]:
    """The paths in a manifest's value, each preceded by its likely source under `src/`."""
    return [path for built in _strings(value) for path in (_OUTPUT.sub("src/", built), built)]


def _strings(value: object) -> list[str]:
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [text for each in inner for text in _strings(each)]
    return [value] if isinstance(value, str) else []


def _table(settings: dict[str, Any], key: str) -> dict[str, Any]:
    value = settings.get(key)
    return value if isinstance(value, dict) else {}
