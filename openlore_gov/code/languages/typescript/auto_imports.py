"""The names that Nuxt, unplugin-auto-import and unplugin-vue-components supply without an import.

A component is listed as `<Name>`, so that it is found only from a tag.
"""

import fnmatch
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from openlore_gov.code import grammars, roles
from openlore_gov.code.facts.layout import Layout, above, join
from openlore_gov.code.facts.reader import first, parts
from openlore_gov.code.facts.semantics import AutoImports
from openlore_gov.code.languages.typescript.markup import camel_case
from openlore_gov.code.languages.typescript.paths import (
    config_in,
    locate,
    nuxt_source_folder,
)

_SCRIPT = re.compile(r"(?<!\.d)\.[cm]?[jt]sx?$")
_COMPONENT = re.compile(r"(\.(client|server|global))*\.(vue|[jt]sx)$")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+")


def auto_imports(path: str, layout: Layout) -> tuple[AutoImports, ...]:
    """What each build configuration above a file gives it, nearest first."""

    def tables() -> tuple[AutoImports, ...]:
        return tuple(filter(None, [_configured_in(root, path, layout) for root in above(path)]))

    return layout.remember(("auto-imports", posixpath.dirname(path)), tables)


def _configured_in(root: str, path: str, layout: Layout) -> AutoImports | None:
    if nuxt := config_in(root, "nuxt", layout):
        is_server = path.startswith(join(root, "server") + "/")
        return layout.remember((nuxt, is_server), lambda: _nuxt(nuxt, is_server, layout))
    if vite := config_in(root, "vite", layout):
        return layout.remember((vite, "unplugin"), lambda: _unplugin(vite, layout))
    return None


def _nuxt(config: str, is_server: bool, layout: Layout) -> AutoImports:
    found, root = AutoImports(), posixpath.dirname(config)
    options = _options(layout.text(config), "defineNuxtConfig")
    inner = [path for path in layout.under(join(root, "layers")) if "/nuxt.config." in path]
    extended = [join(root, each) for each in _listed(options.get("extends"), str)]
    others = [config_in(folder, "nuxt", layout) for folder in extended]
    for layer in dict.fromkeys(filter(None, [config, *inner, *others])):
        home = posixpath.dirname(layer)
        for folder in ("shared/utils", "shared/types", *(["server/utils"] if is_server else [])):
            _add_scripts(found, join(home, folder), layout)
        if not is_server:
            _add_nuxt_app(found, layer, layout)
    return found


def _add_nuxt_app(found: AutoImports, config: str, layout: Layout) -> None:
    options = _options(layout.text(config), "defineNuxtConfig")
    source = nuxt_source_folder(config, layout)

    def in_source(folder: str) -> str:
        return join(source, re.sub(r"^[~@]/", "", folder))

    folders = ["composables", "utils", "stores"]
    for table, key in (("imports", "dirs"), ("pinia", "storesDirs")):
        for settings in _listed(options.get(table), dict):
            folders += _listed(settings.get(key), str)
    for folder in folders:
        _add_scripts(found, in_source(folder), layout)
    listed = options.get("components")
    if isinstance(listed, dict):
        listed = listed.get("dirs")
    entries = [{"path": each} for each in _listed(listed, str)] + _listed(listed, dict)
    for entry in entries or [{"path": "components/global"}, {"path": "components"}]:
        for path, inner, name in _components(in_source(str(entry.get("path"))), layout):
            prefixes = [] if entry.get("pathPrefix") is False else inner
            tag = _prefixed([*_listed(entry.get("prefix"), str), *prefixes], name)
            found.named.setdefault(f"<{tag}>", (path, "default"))
            found.named.setdefault(f"<Lazy{tag}>", (path, "default"))


def _components(folder: str, layout: Layout) -> Iterator[tuple[str, list[str], str]]:
    """Each component's file, the folders between this one and it, and its own name."""
    for path in filter(_COMPONENT.search, layout.under(folder)):
        *inner, name = _COMPONENT.sub("", path[len(folder) + 1 :]).split("/")
        if name == "index" and inner:
            name = inner.pop()
        yield path, inner, name


def _prefixed(folders: list[str], name: str) -> str:
    """`base/foo/Button` is `BaseFooButton`, and so is `base/foo/FooButton`."""
    before = [word for folder in folders for word in _WORD.findall(folder)]
    words = _WORD.findall(name)
    for start in range(len(before)):
        repeated = [word.lower() for word in before[start:]]
        if repeated == [word.lower() for word in words[: len(repeated)]]:
            before = before[:start]
            break
    return "".join(word[0].upper() + word[1:] for word in (*before, *words))


def _unplugin(config: str, layout: Layout) -> AutoImports | None:
    text, root, found = layout.text(config), posixpath.dirname(config), AutoImports()
    if (options := _plugin_options(text, "unplugin-auto-import")) is not None:
        for folder in _listed(options.get("dirs"), str):
            _add_scripts(found, join(root, folder), layout)
        for table in _listed(options.get("imports"), dict):
            for written, names in table.items():
                if path := locate(written, config, layout):
                    found.named.update((name, (path, name)) for name in _listed(names, str))
    if (options := _plugin_options(text, "unplugin-vue-components")) is not None:
        for written in _listed(options.get("dirs"), str) or ["src/components"]:
            for path, inner, name in _components(join(root, written.partition("*")[0]), layout):
                tag = _prefixed(inner if options.get("directoryAsNamespace") else [], name)
                found.named.setdefault(f"<{tag}>", (path, "default"))
    return found if found.modules or found.named else None


def _add_scripts(found: AutoImports, pattern: str, layout: Layout) -> None:
    """Add the scripts directly in a folder, or those that a glob matches."""
    folder, star, rest = pattern.partition("*")
    folder = folder.rstrip("/")
    is_deep = rest.startswith("*")
    glob = (star + rest).replace("**/", "").partition(".{")[0] or "*"
    for path in layout.under(folder):
        inner = _SCRIPT.sub("", path[len(folder) + 1 :])
        if not _SCRIPT.search(path) or roles.is_test(path):
            continue
        is_at_depth = is_deep or inner.count("/") == glob.count("/")
        if is_at_depth and fnmatch.fnmatchcase(inner, _SCRIPT.sub("", glob)):
            found.modules.append(path)
            name = posixpath.basename(inner.removesuffix("/index"))
            found.named.setdefault(camel_case(name), (path, "default"))


def _plugin_options(text: str, package: str) -> dict[str, Any] | None:
    """None if the configuration does not import the plugin."""
    imported = re.search(rf"\bimport\s+(\w+)\s+from\s+['\"]{package}/", text)
    return _options(text, imported[1]) if imported else None


def _options(text: str, function: str) -> dict[str, Any]:
    """The literal part of the object that is passed to a function."""
    waiting = [grammars.parse("typescript", text.encode())]
    for node in waiting:
        if node.type == "call_expression" and _text(node.child(0)) == function:
            options = _literal(first(node.child_by_field_name("arguments")))
            return options if isinstance(options, dict) else {}
        waiting += node.named_children
    return {}


def _literal(node: Node | None, depth: int = 6) -> Any:
    if node is None or not depth:
        return None
    if node.type == "object":
        return {
            _text(pair.child(0)).strip("'\""): _literal(
                pair.child_by_field_name("value"), depth - 1
            )
            for pair in parts(node)
            if pair.type == "pair"
        }
    if node.type == "array":
        return [_literal(item, depth - 1) for item in parts(node)]
    if node.type == "string":
        return _text(node)[1:-1]
    return {"true": True, "false": False}.get(node.type)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _listed(value: Any, kind: type) -> list[Any]:
    """The values of one kind in a setting that may be a list or a single value."""
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, kind)]
