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
_NOT_JSON = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=(?:\s|//[^\n]*\n)*[}\]])', re.S)

Aliases = list[tuple[str, list[str]]]  # Patterns with at most one `*`, and what they stand for.


def locate(written: str, path: str, layout: Layout) -> str | None:
    folder = posixpath.dirname(path)
    if written.startswith("."):
        return _file(join(folder, written.partition("?")[0]), layout)
    aliases = layout.remember(("aliases", folder), lambda: _aliases(path, layout))
    for candidate in _expand(aliases, written):
        if found := _file(candidate, layout):
            return found
    name = "/".join(written.split("/")[: 1 + written.startswith("@")])
    packages = layout.remember("workspace packages", lambda: _packages(layout))
    home = nearest(packages.get(name, ()), path)
    if home is None:
        return None
    return layout.remember(
        (home, written), lambda: _entry(home, "." + written[len(name) :], layout)
    )


def source_of(folder: str, built: str, layout: Layout) -> str | None:
    """The source of a file that the manifest in this folder names."""
    return next(filter(None, (_file(join(folder, x), layout) for x in _sources(built))), None)


def _file(stem: str, layout: Layout) -> str | None:
    bare = _COMPILED.sub("", stem)
    candidates = (
        stem,
        *(bare + each for each in _SUFFIXES),
        *(join(stem, f"index{each}") for each in _SUFFIXES),
    )
    return next(filter(layout.has, candidates), None)


def is_unreadable(text: str) -> bool:
    return _parsed(text) is None


def _settings(path: str, layout: Layout) -> dict[str, Any]:
    return _parsed(layout.text(path)) or {}


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(_NOT_JSON.sub(lambda match: match[1] or "", text))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _aliases(path: str, layout: Layout) -> Aliases:
    found: Aliases = []
    for folder in above(path):
        for name in ("tsconfig.json", "jsconfig.json", "package.json"):
            if layout.has(file := join(folder, name)):
                found += layout.remember(("aliases in", file), lambda: _aliases_in(file, layout))
    return found


def _aliases_in(file: str, layout: Layout) -> Aliases:
    folder = posixpath.dirname(file)
    if file.endswith("package.json"):
        imports = _table(_settings(file, layout), "imports")
        own = [
            (key, [join(folder, each) for each in _sources(value)])
            for key, value in imports.items()
        ]
        # SvelteKit writes its alias into a file that is not committed.
        return [*own, ("$lib/*", [join(folder, "src/lib/*")])]
    base: str | None = None
    tables: list[tuple[str, dict[str, Any]]] = []
    files = [file]
    for each in files:
        settings, home = _settings(each, layout), posixpath.dirname(each)
        options = _table(settings, "compilerOptions")
        if base is None and isinstance(options.get("baseUrl"), str):
            base = join(home, options["baseUrl"])
        tables.append((home, _table(options, "paths")))
        for other in _strings([settings.get("extends"), settings.get("references")]):
            named = (join(home, other), join(home, f"{other}.json"))
            files += [one for one in named if one not in files and layout.has(one)]
    found = [
        (key, [join(home if base is None else base, target) for target in _strings(value)])
        for home, table in tables
        for key, value in table.items()
    ]
    return found if base is None else [*found, ("*", [join(base, "*")])]


def _expand(aliases: Aliases, written: str) -> Iterator[str]:
    """The longest fixed start comes first."""
    for pattern, targets in sorted(aliases, key=lambda alias: -len(alias[0].partition("*")[0])):
        start, star, end = pattern.partition("*")
        if written == pattern or (star and written.startswith(start) and written.endswith(end)):
            middle = written[len(start) : len(written) - len(end)]
            yield from (target.replace("*", middle) for target in targets)


def _packages(layout: Layout) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in layout.ending("package.json"):
        name = None if "node_modules/" in path else _settings(path, layout).get("name")
        if isinstance(name, str):
            found.setdefault(name, []).append(posixpath.dirname(path))
    return found


def _entry(home: str, inner: str, layout: Layout) -> str | None:
    """A manifest names what is built, so its source is looked for."""
    manifest = _settings(join(home, "package.json"), layout)
    exports = _table(manifest, "exports")
    if not any(key.startswith(".") for key in exports):
        exports = {".": manifest.get("exports")}
    candidates = list(_expand([(key, _sources(value)) for key, value in exports.items()], inner))
    if inner == ".":
        candidates += _sources([manifest.get(key) for key in ("source", "module", "main", "types")])
    found = (_file(join(home, each), layout) for each in (*candidates, join("src", inner), inner))
    return next(filter(None, found), None)


def _sources(value: object) -> list[str]:
    return [one for each in _strings(value) for one in (_OUTPUT.sub("src/", each), each)]


def _strings(value: object) -> list[str]:
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [text for each in inner for text in _strings(each)]
    return [value] if isinstance(value, str) else []


def _table(settings: dict[str, Any], key: str) -> dict[str, Any]:
    value = settings.get(key)
    return value if isinstance(value, dict) else {}
