"""Rails' `config/routes.rb`, and the files that it draws."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.graph.inventory.source import Source, field, id_of, line_of, written
from openlore_gov.graph.inventory.steps import ANY, UNKNOWN, VERBS, Step, joined
from openlore_gov.graph.records import Entry

if TYPE_CHECKING:
    from tree_sitter import Node

_ROUTES = re.compile(r"(.*/|)config/routes(/.+)?\.rb")
_MAX_DEPTH = 60
# An action, its method, whether it is on one record, and the end of its path.
_ACTIONS = (
    ("index", "GET", False, ""),
    ("create", "POST", False, ""),
    ("new", "GET", False, "new"),
    ("edit", "GET", True, "edit"),
    ("show", "GET", True, ""),
    ("update", "PATCH", True, ""),
    ("update", "PUT", True, ""),
    ("destroy", "DELETE", True, ""),
)
_SINGULARS = (
    ("ies$", "y"),
    ("(ss|x|ch|sh|tus|ias)es$", r"\1"),
    ("people$", "person"),
    ("(?<!s)s$", ""),
)
_PLURALS = (("(?<![aeiou])y$", "ies"), ("(ss|x|ch|sh|tus)$", r"\1es"), ("(?<!s)$", "s"))

Options = dict[str, list[str]]


class _Within(Struct, frozen=True):
    path: str = ""
    module: str = ""
    controller: str = ""
    member: str = ""  # The paths of the enclosing resource.
    collection: str = ""
    shallow: str = ""  # The path without the enclosing resources.
    is_shallow: bool = False
    depth: int = 0


def entries(source: Source) -> Iterator[Entry]:
    if place := _ROUTES.fullmatch(source.path):
        yield from _Routes(source, place[1]).within(source.root, _Within())


class _Routes:
    def __init__(self, source: Source, home: str) -> None:
        self._source, self._home = source, home
        self._concerns: dict[str, Node | None] = {}

    def within(self, node: "Node | None", at: _Within) -> Iterator[Entry]:
        at = replace(at, depth=at.depth + 1)
        for each in node.named_children if node and at.depth < _MAX_DEPTH else ():
            if each.type == "call" and not field(each, "receiver"):
                yield from self._call(each, at)
            else:
                yield from self.within(each, at)

    def _call(self, call: "Node", at: _Within) -> Iterator[Entry]:
        name, block = field(call, "method"), call.child_by_field_name("block")
        given, options = _arguments(call)
        first = "".join(given[:1])
        if name in ("resources", "resource"):
            for each in given:
                yield from self._resource(call, each, options, at)
        elif name in (*VERBS, "match", "root"):
            yield from self._verb(call, first, options, at)
        elif name == "concern":
            self._concerns[first] = block
        elif name == "concerns":
            for each in given:
                yield from self.within(self._concerns.get(each), at)
        else:
            yield from self.within(block, _entered(name, first, options, at))

    def _resource(self, call: "Node", name: str, options: Options, at: _Within) -> Iterator[Entry]:
        is_plural, tail = field(call, "method") == "resources", _one(options, "path", name)
        module = joined(at.module, _one(options, "module"))
        controller = _one(options, "controller", name if is_plural else _inflected(name, _PLURALS))
        is_shallow = at.is_shallow or _one(options, "shallow") == "true"
        key, collection = _one(options, "param", "id"), joined(at.path, tail)
        base = joined(at.shallow, tail) if is_shallow and is_plural else collection
        member = joined(base, f":{key}" * is_plural)
        inner = replace(
            at, path=joined(base, f":{_inflected(name, _SINGULARS)}_{key}" * is_plural),
            module=module, controller=controller, member=member, collection=collection,
            is_shallow=is_shallow,
        )  # fmt: skip
        for action, method, is_on_one, end in _ACTIONS:
            is_wanted = action in options.get("only", [action]) and (is_plural or action != "index")
            if is_wanted and action not in options.get("except", ()):
                path = joined(member if is_on_one else collection, end)
                yield self._route(call, method, path, joined(module, controller), action)
        for block in (
            *map(self._concerns.get, options.get("concerns", ())),
            call.child_by_field_name("block"),
        ):
            yield from self.within(block, inner)

    def _verb(self, call: "Node", path: str, options: Options, at: _Within) -> Iterator[Entry]:
        verb, target = field(call, "method"), _one(options, "to")
        if verb == "root":
            verb, path, target = "get", "", target or path
        controller, action = _one(options, "controller", at.controller), _one(options, "action")
        if "#" in target:
            controller, _, action = target.partition("#")
        elif not (target or action) and re.fullmatch(r"/?[\w/-]+", path):
            implied, _, action = path.strip("/").replace("-", "_").rpartition("/")
            controller = implied or controller
        base = {"member": at.member, "collection": at.collection}.get(_one(options, "on"), at.path)
        controller = controller if controller[:1] == "/" else joined(at.module, controller)
        for method in options.get("via", ["all"]) if verb == "match" else [verb]:
            whole = joined(base, _one(options, "path", path))
            yield self._route(
                call, ANY if method == "all" else method.upper(), whole, controller, action
            )

    def _route(self, call: "Node", method: str, path: str, controller: str, action: str) -> Entry:
        file = self._source.evaluator.program.file(
            f"{self._home}app/controllers{controller}_controller.rb"
        )
        found = (x for x in (file.scopes if file else ()) if x.id and x.name == action)
        node = next(map(id_of, found), "")
        step = Step("rails", "rails", path, method=method, name=action, handler_id=node)
        return step.entry("route", line_of(call))


def _entered(name: str, first: str, options: Options, at: _Within) -> _Within:
    if name in ("namespace", "scope"):
        path = _one(options, "path", first)
        return replace(
            at, path=joined(at.path, path), shallow=joined(at.shallow, path),
            module=joined(at.module, _one(options, "module", first * (name == "namespace"))),
            controller=_one(options, "controller", at.controller),
            is_shallow=at.is_shallow or _one(options, "shallow") == "true",
        )  # fmt: skip
    if name in ("member", "collection"):
        return replace(at, path=getattr(at, name))
    if name == "controller":
        return replace(at, controller=first)
    return replace(at, is_shallow=at.is_shallow or name == "shallow")


def _arguments(call: "Node") -> tuple[list[str], Options]:
    listed, given, options = call.child_by_field_name("arguments"), [], {}
    for each in listed.named_children if listed else ():
        key, value = each.child_by_field_name("key"), each.child_by_field_name("value")
        if key and value and key.type == "string":  # `get "path" => "controller#action"`
            given += _words(key)
            options["to"] = _words(value)
        elif key and value:
            options[written(key).strip(":")] = _words(value)
        elif not each.is_extra:
            given += _words(each)
    return given, options


def _words(node: "Node") -> list[str]:
    items = node.named_children if node.type.endswith("array") else [node]
    return [_word(each) for each in items if not each.is_extra]


def _word(node: "Node") -> str:
    if node.type in ("string", "bare_string", "bare_symbol", "delimited_symbol"):
        parts = node.named_children
        return "".join(UNKNOWN if x.type == "interpolation" else written(x) for x in parts)
    if node.type in ("simple_symbol", "true", "false"):
        return written(node).lstrip(":")
    return "" if node.type == "nil" else UNKNOWN


def _one(options: Options, key: str, default: str = "") -> str:
    return next(iter(options.get(key, ())), default)


def _inflected(word: str, rules: tuple[tuple[str, str], ...]) -> str:
    return next((re.sub(end, new, word) for end, new in rules if re.search(end, word)), word)
