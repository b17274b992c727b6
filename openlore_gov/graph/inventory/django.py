"""Detects Django's URL patterns and middleware, and the routers of Django REST framework."""

import re
from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.source import (
    Source,
    argument,
    argument_index,
    call_of,
    id_of,
    is_from,
    receiver,
    written,
)
from openlore_gov.graph.inventory.steps import ANY, Step, joined
from openlore_gov.graph.inventory.views import methods_of
from openlore_gov.graph.records import Entry

_PATTERNS = ("path", "re_path", "url")
_ADDED_ROUTER = re.compile(r"(?:urlpatterns *(?:\+?=|\.extend\()|[+*]) *([\w.]+)\.urls\b")
# Each action's method, whether it is on one object, and a word in the classes that provide it.
_ACTIONS = {
    "list": ("GET", False, "List"),
    "create": ("POST", False, "Create"),
    "retrieve": ("GET", True, "Retrieve"),
    "update": ("PUT", True, "Update"),
    "partial_update": ("PATCH", True, "Update"),
    "destroy": ("DELETE", True, "Destroy"),
}
_PROVIDED = {
    "ModelViewSet": "List Create Retrieve Update Destroy",
    "ReadOnlyModelViewSet": "List Retrieve",
}

Handlers = dict[str, tuple[str, str]]  # A name and a node id, by method or action.


def entries(source: Source) -> Iterator[Entry]:
    if "MIDDLEWARE" in source.module.binds:
        yield from _middleware(source)
    if source.imports("django.urls", "django.conf.urls") or "urlpatterns" in source.module.binds:
        yield from _patterns(source)
        yield from _added_routers(source)
    if source.imports("rest_framework"):
        for site in source.calls(("register",)):
            if router := _rest_router(source, receiver(call_of(site)), site.scope):
                yield from _view_set(source, router, site)


def _patterns(source: Source) -> Iterator[Entry]:
    patterns = [site for site in source.calls(_PATTERNS) if _is_pattern(source, site)]
    included = {site.expr: _included(source, site) for site in patterns}
    parents = {
        item.expr: child.key
        for child in included.values()
        if child and child.scope.file is source.file
        for item in source.items(child.expr, child.scope)
        if item.call
    }
    for site in patterns:
        call = call_of(site)
        router = parents.get(site.expr, source.path)
        path = "".join(source.paths(call, 0, "route")[:1])
        if x.last_name(call.callee) != "path":  # A regular expression, whose anchors are dropped.
            path = re.sub(r"^\^|(\$|\\Z)$", "", path)
        if child := included[site.expr]:
            if key := _key_of(source, child):
                yield Step(router, "django", path, child=key).entry("mount", call.line)
        else:
            alias = source.string(argument(call, 3, "name"), site.scope) or ""
            if alias and (namespace := source.string("app_name", source.module)):
                alias = f"{namespace}:{alias}"
            for method, (name, node) in _handlers(source, argument(call, 1, "view"), site).items():
                step = Step(
                    router, "django", path, method=method, name=name, handler_id=node, alias=alias
                )
                yield step.entry("route", call.line)


def _added_routers(source: Source) -> Iterator[Entry]:
    """A mount for each REST router that is added as in `urlpatterns += router.urls`."""
    for added in _ADDED_ROUTER.finditer(source.text):
        if router := _rest_router(source, x.attribute(*added[1].split(".")), source.module):
            line = source.text.count("\n", 0, added.start(1)) + 1
            yield Step(source.path, "django", child=router.key).entry("mount", line)


def _is_pattern(source: Source, site: Origin) -> bool:
    callee = call_of(site).callee
    if is_from(source.names(callee, site.scope), "django", *_PATTERNS):
        return True
    # In Django's own repository they are partial applications.
    return str(source.origin(callee, site.scope).scope.file.path) == "django/urls/conf.py"


def _included(source: Source, site: Origin) -> Origin | None:
    view = source.origin(argument(call_of(site), 1, "view"), site.scope)
    if not (view.call and x.last_name(view.call.callee) == "include"):
        return None
    target = source.origin(argument(view.call, 0, "arg"), view.scope)
    if x.code_of(target.expr) == x.TUPLE and len(target.expr) == 3:  # `(patterns, app_name)`
        target = source.origin(target.expr[1], target.scope)
    if x.code_of(target.expr) == x.LIST and not target.name:
        return Origin(target.expr, target.scope, site.key)
    return target


def _key_of(source: Source, child: Origin) -> str | None:
    """The router key of included patterns: their file's path, or a list's key in this file."""
    expr, scope = child.expr, child.scope
    if x.code_of(expr) == x.TEXT:
        return source.file.language.locate(expr[1], source.path, source.layout)
    if x.code_of(expr) == x.ATTRIBUTE and (router := _rest_router(source, expr[1], scope)):
        return router.key
    if x.code_of(expr) in (x.LIST, x.TUPLE):
        return child.key if scope.file is source.file else str(scope.file.path)
    modules = [each for each in source.evaluator.evaluate(expr, scope) if isinstance(each, Scope)]
    return next((each.file.path for each in modules if each.kind == "module"), None)


def _handlers(source: Source, expr: Expr, site: Origin) -> Handlers:
    view = Origin(expr, site.scope)
    while (call := view.call) and call.arguments and x.last_name(call.callee) != "as_view":
        view = Origin(argument(call, 0), site.scope)  # As in `login_required(view)`.
    given = receiver(call) if call and x.last_name(call.callee) == "as_view" else view.expr
    cls = source.definition(given, site.scope)
    if cls is None or cls.kind != "class":
        return {ANY: source.label(expr if x.code_of(given) == x.TEXT else given, site.scope)}
    handlers = {verb.upper(): handler for verb, handler in methods_of(cls, source).items()}
    for action, handler in _actions(source, cls, "APIView").items():
        handlers.setdefault(_ACTIONS[action][0], handler)
    # Django's generic views answer methods of their own.
    is_generic = any(
        name.startswith("django.") and name.endswith("View") and not name.endswith(".View")
        for name in source.ancestors(cls)
    )
    return handlers if handlers and not is_generic else {ANY: (cls.name, id_of(cls))}


def _actions(source: Source, cls: Scope, *suffixes: str) -> Handlers:
    """The actions that a class inherits from the REST framework, with any overrides."""
    bases = [name for name in source.ancestors(cls) if name.startswith("rest_framework.")]
    base_names = [name.rpartition(".")[2] for name in bases if name.endswith(suffixes)]
    provided = " ".join(_PROVIDED.get(base, base) for base in base_names)
    overrides = methods_of(cls, source, _ACTIONS)
    return {
        action: overrides.get(action, (cls.name, id_of(cls)))
        for action, (_, _, word) in _ACTIONS.items()
        if word in provided
    }


def _rest_router(source: Source, expr: Expr, scope: Scope) -> Origin | None:
    origin = source.origin(expr, scope)
    names = source.names(origin.expr, origin.scope) if origin.call else []
    return origin if is_from(names, "rest_framework", "DefaultRouter()", "SimpleRouter()") else None


def _view_set(source: Source, router: Origin, site: Origin) -> Iterator[Entry]:
    call = call_of(site)
    cls = source.definition(argument(call, 1, "viewset"), site.scope)
    if cls is None or cls.kind != "class":
        return
    prefix = "".join(source.paths(call, 0, "prefix")[:1])
    lookup = source.string(x.attribute(argument(call, 1, "viewset"), "lookup_field"), site.scope)
    text = source.layout.text(router.scope.file.path).split("\n")[call_of(router).line - 1 :]
    end = "" if re.match(r"[^)]*trailing_slash *= *False", "".join(text[:5])) else "/"
    actions = _actions(source, cls, "Mixin", "ViewSet") | methods_of(cls, source, _ACTIONS)
    basename = source.string(argument(call, 2, "basename"), site.scope) or _model_name(source, cls)
    for action, (name, node) in actions.items():
        method, is_detail, _ = _ACTIONS[action]
        path = joined(prefix, f"<{lookup or 'pk'}>" if is_detail else "", end)
        alias = f"{basename}-{'detail' if is_detail else 'list'}"
        step = Step(
            router.key, "django", path, method=method, name=name, handler_id=node, alias=alias
        )
        yield step.entry("route", call.line)
    for method, tail, is_detail, url_name, function in _extra_actions(source, cls):
        path = joined(prefix, f"<{lookup or 'pk'}>" if is_detail else "", tail, end)
        yield Step(
            router.key, "django", path, method=method, name=function.name,
            handler_id=id_of(function), alias=f"{basename}-{url_name}",
        ).entry("route", call.line)  # fmt: skip


def _extra_actions(source: Source, cls: Scope) -> Iterator[tuple[str, str, bool, str, Scope]]:
    """Each `@action`: its HTTP method, path, whether it is on one object, name and function."""
    seen = set()
    for ancestor in source.evaluator.classes.lineage(cls):
        if not (isinstance(ancestor, v.Instance) and ancestor.of.file.path):
            continue
        home = Source(ancestor.of.file, source.evaluator)
        for site in home.calls(("action",)):
            call = call_of(site)
            function = home.file.scopes[call.subject]
            if function.outer is not ancestor.of or function.name in seen:
                continue
            seen.add(function.name)
            detail = argument_index(call, 1, "detail")
            is_detail = detail is not None and "True" in written(home.argument_node(call, detail))
            tail = "".join(home.paths(call, 2, "url_path")[:1]) or function.name
            name = "".join(home.paths(call, 3, "url_name")[:1]) or function.name.replace("_", "-")
            for method in home.strings(argument(call, 0, "methods"), site.scope) or ["get"]:
                yield method.upper(), tail, is_detail, name, function


def _model_name(source: Source, cls: Scope) -> str:
    """The model of a view set's `queryset`, after which its routes are named by default."""
    lines = source.layout.text(cls.file.path).split("\n")[cls.span[0] : cls.span[1]]
    model = re.search(r"queryset *= *\(?\s*(?:\w+\.)*?(\w+)\.objects", "\n".join(lines))
    return model[1].lower() if model else ""


def _middleware(source: Source) -> Iterator[Entry]:
    module, text = source.module, source.text
    position = text.find("MIDDLEWARE")
    for order, dotted in enumerate(source.strings("MIDDLEWARE", module)):
        position = max(position, text.find(dotted, position))
        package, _, name = dotted.rpartition(".")
        node = source.label((x.ATTRIBUTE, (x.IMPORT, package), name), module)[1] if package else ""
        step = Step(f"{source.path} settings", "django", order=order, name=name, handler_id=node)
        yield step.entry("middleware", text.count("\n", 0, position) + 1)
