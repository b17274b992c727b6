"""Detects the routes in Rails' `config/routes.rb`, and in the files that it draws."""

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


class _Context(Struct, frozen=True):
    """What the enclosing blocks contribute to a route."""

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
        yield from _Routes(source, place[1]).within(source.root, _Context())


class _Routes:
    def __init__(self, source: Source, root: str) -> None:
        self._source, self._root = source, root
        self._concerns: dict[str, Node | None] = {}

    def within(self, node: "Node | None", context: _Context) -> Iterator[Entry]:
        context = replace(context, depth=context.depth + 1)
        if node is None or context.depth >= _MAX_DEPTH:
            return
        for child in node.named_children:
            if child.type == "call" and not field(child, "receiver"):
                yield from self._call(child, context)
            else:
                yield from self.within(child, context)

    def _call(self, call: "Node", context: _Context) -> Iterator[Entry]:
        name = field(call, "method")
        block = call.child_by_field_name("block")
        names, options = _arguments(call)
        first = names[0] if names else ""
        if name in ("resources", "resource"):
            for item in names:
                yield from self._resource(call, item, options, context)
        elif name in (*VERBS, "match", "root"):
            yield from self._verb(call, first, options, context)
        elif name == "concern":
            self._concerns[first] = block
        elif name == "concerns":
            for item in names:
                yield from self.within(self._concerns.get(item), context)
        else:
            yield from self.within(block, _inner_context(name, first, options, context))

    def _resource(
        self, call: "Node", name: str, options: Options, context: _Context
    ) -> Iterator[Entry]:
        is_plural = field(call, "method") == "resources"
        tail = _option(options, "path", name)
        module = joined(context.module, _option(options, "module"))
        controller = _option(
            options, "controller", name if is_plural else _inflected(name, _PLURALS)
        )
        is_shallow = context.is_shallow or _option(options, "shallow") == "true"
        key = _option(options, "param", "id")
        collection = joined(context.path, tail)
        base = joined(context.shallow, tail) if is_shallow and is_plural else collection
        member = nested = base
        if is_plural:
            member = joined(base, f":{key}")
            nested = joined(base, f":{_inflected(name, _SINGULARS)}_{key}")
        inner = replace(
            context, path=nested, module=module, controller=controller, member=member,
            collection=collection, is_shallow=is_shallow,
        )  # fmt: skip
        for action, method, is_on_member, end in _ACTIONS:
            is_wanted = action in options.get("only", [action]) and (is_plural or action != "index")
            if is_wanted and action not in options.get("except", ()):
                path = joined(member if is_on_member else collection, end)
                yield self._route(call, method, path, joined(module, controller), action)
        for block in (
            *map(self._concerns.get, options.get("concerns", ())),
            call.child_by_field_name("block"),
        ):
            yield from self.within(block, inner)

    def _verb(
        self, call: "Node", path: str, options: Options, context: _Context
    ) -> Iterator[Entry]:
        verb, target = field(call, "method"), _option(options, "to")
        name = _option(options, "as", "root" if verb == "root" else "")
        alias = f"{_helper_name(context.path)}_{name}".strip("_") if name else ""
        if verb == "root":
            verb, path, target = "get", "", target or path
        controller = _option(options, "controller", context.controller)
        action = _option(options, "action")
        if "#" in target:
            controller, _, action = target.partition("#")
        elif not (target or action) and re.fullmatch(r"/?[\w/-]+", path):
            implied, _, action = path.strip("/").replace("-", "_").rpartition("/")
            controller = implied or controller
        base = {"member": context.member, "collection": context.collection}.get(
            _option(options, "on"), context.path
        )
        if not controller.startswith("/"):
            controller = joined(context.module, controller)
        methods = options.get("via", ["all"]) if verb == "match" else [verb]
        for method in methods:
            whole = joined(base, _option(options, "path", path))
            yield self._route(
                call, ANY if method == "all" else method.upper(), whole, controller, action, alias
            )

    def _route(
        self, call: "Node", method: str, path: str, controller: str, action: str, alias: str = ""
    ) -> Entry:
        file = self._source.evaluator.program.file(
            f"{self._root}app/controllers{controller}_controller.rb"
        )
        scopes = file.scopes if file else []
        node = next((id_of(scope) for scope in scopes if scope.id and scope.name == action), "")
        step = Step(
            "rails",
            "rails",
            path,
            method=method,
            name=action,
            handler_id=node,
            alias=alias or _helper_name(path),
        )
        return step.entry("route", line_of(call))


def _helper_name(path: str) -> str:
    """The words of a route's URL helper, in the path's order: `book_edit` for `/books/:id/edit`."""
    segments = path.strip("/").replace("-", "_").split("/")
    words = []
    for segment, following in zip(segments, [*segments[1:], ""], strict=True):
        if segment.isidentifier():
            is_one = following.startswith(":") or following == "new"
            words.append(_inflected(segment, _SINGULARS) if is_one else segment)
    return "_".join(words)


def _inner_context(name: str, first: str, options: Options, context: _Context) -> _Context:
    if name in ("namespace", "scope"):
        path = _option(options, "path", first)
        module = _option(options, "module", first if name == "namespace" else "")
        return replace(
            context, path=joined(context.path, path), shallow=joined(context.shallow, path),
            module=joined(context.module, module),
            controller=_option(options, "controller", context.controller),
            is_shallow=context.is_shallow or _option(options, "shallow") == "true",
        )  # fmt: skip
    if name in ("member", "collection"):
        return replace(context, path=getattr(context, name))
    if name == "controller":
        return replace(context, controller=first)
    return replace(context, is_shallow=context.is_shallow or name == "shallow")


def _arguments(call: "Node") -> tuple[list[str], Options]:
    argument_list = call.child_by_field_name("arguments")
    positional = []
    options = {}
    if argument_list is None:
        return [], {}
    for argument in argument_list.named_children:
        key = argument.child_by_field_name("key")
        value = argument.child_by_field_name("value")
        if key and value and key.type == "string":  # `get "path" => "controller#action"`
            positional += _words(key)
            options["to"] = _words(value)
        elif key and value:
            options[written(key).strip(":")] = _words(value)
        elif not argument.is_extra:
            positional += _words(argument)
    return positional, options


def _words(node: "Node") -> list[str]:
    items = node.named_children if node.type.endswith("array") else [node]
    return [_word(each) for each in items if not each.is_extra]


def _word(node: "Node") -> str:
    if node.type in ("string", "bare_string", "bare_symbol", "delimited_symbol"):
        parts = node.named_children
        return "".join(UNKNOWN if part.type == "interpolation" else written(part) for part in parts)
    if node.type in ("simple_symbol", "true", "false"):
        return written(node).lstrip(":")
    return "" if node.type == "nil" else UNKNOWN


def _option(options: Options, key: str, default: str = "") -> str:
    return next(iter(options.get(key, ())), default)


def _inflected(word: str, rules: tuple[tuple[str, str], ...]) -> str:
    return next((re.sub(end, new, word) for end, new in rules if re.search(end, word)), word)
