"""The components of React, Vue, Svelte and Angular."""

import re
from collections.abc import Iterable, Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.resolve.values import Instance
from openlore_gov.graph.inventory.members import callee_of, decorated_members, name_of
from openlore_gov.graph.inventory.origins import Origin
from openlore_gov.graph.inventory.source import (
    Source,
    argument,
    call_of,
    descendants,
    field,
    is_from,
    written,
)
from openlore_gov.graph.records import Entry

_TAGS = ("jsx_element", "jsx_self_closing_element")
_MARKUP = re.compile(rb"/>|</[\w.]*>")
_OTHER_JSX = {"solid-js": "solid", "preact": "preact", "vue": "vue", "@builder.io/qwik": "qwik"}
_SIGNALS = ("input", "input.required", "model", "model.required")


def entries(source: Source) -> Iterator[Entry]:
    dialect = source.file.dialect
    if dialect.is_embedded:
        props = _vue(source) if dialect.name == "Vue" else _svelte(source)
        yield _component(_stem(source), dialect.name.lower(), 1, props)
    elif dialect.grammar != "typescript":
        yield from _react(source)
    if source.imports("@angular/core"):
        yield from _angular(source)


def _component(name: str, framework: str, line: int, props: Iterable[str]) -> Entry:
    listed = [each for each in dict.fromkeys(props) if re.fullmatch(r"(?!__)[\w$-]+", each)]
    return Entry("component", line, {"name": name, "framework": framework, "props": listed})


def _stem(source: Source) -> str:
    *folders, name = source.path.rpartition(".")[0].split("/")
    return folders[-1] if name == "index" and folders else name


def _react(source: Source) -> Iterator[Entry]:
    framework = next((name for start, name in _OTHER_JSX.items() if source.imports(start)), "react")
    module = source.module
    named = {name: bound for name, bound in module.private.items() if re.match("[A-Z]", name)}
    named |= {
        name: bound
        for name, bound in module.binds.items()
        if name not in named and re.match("[A-Z]|default$", name)
    }
    seen = set()
    for name, bound in named.items():
        made = _definition(source, bound[0] if bound else None)
        if made and made not in seen and _has_markup(source, made):
            seen.add(made)
            own = made.name if made.name not in ("", "default") else _stem(source)
            label = own if name == "default" else name
            yield _component(label, framework, made.span[0], _props(source, made))


def _definition(source: Source, expr: Expr) -> Scope | None:
    """Also inside wrappers, as in `memo(forwardRef(() => ...))`."""
    while type(expr) is int:
        call = source.file.calls[expr]
        is_wrapper = x.last_name(call.callee) in ("memo", "forwardRef", "observer", "component$")
        expr = argument(call, 0) if is_wrapper else None
    made = source.file.scopes[expr[1]] if x.code_of(expr) == x.DEFINITION else None
    is_class = made and made.kind == "class" and made.bases and "render" in made.binds
    return made if made and (made.kind == "function" or is_class) else None


def _has_markup(source: Source, made: Scope) -> bool:
    if not _MARKUP.search(source.content, *made.span[2:]):
        return False
    # Without another sign of JSX, it may be in a string.
    is_sure = source.path.endswith("x") or source.imports("react")
    return is_sure or any(descendants(source.node_of(made), *_TAGS))


def _props(source: Source, made: Scope) -> Iterator[str]:
    if made.kind == "class":
        yield from _keys(source, next(iter(made.bases[0][2:]), None), made.outer)
    elif made.parameters:
        yield from _keys(source, made.parameters[0][1], made.outer)
    for bound in made.binds.values() if made.kind == "function" else ():
        for expr in bound:
            if x.code_of(expr) == x.ATTRIBUTE and expr[1] == [x.PARAMETER, 0]:
                yield expr[2]


def _keys(source: Source, expr: Expr, scope: Scope) -> Iterator[str]:
    """Those of an object, or of a type that the repository declares."""
    evaluator = source.evaluator
    for value in evaluator.evaluate(expr, scope):
        for kind in evaluator.classes.lineage(value.of) if isinstance(value, Instance) else ():
            if isinstance(kind, Instance) and kind.of.file.path:
                evaluator.program.enter(kind.of)
                yield from kind.of.binds


def _vue(source: Source) -> Iterator[str]:
    given = [Origin(argument(call_of(at), 0), at.scope) for at in source.calls(("defineProps",))]
    for call in descendants(source.root, "call_expression") if given else ():
        types = call.child_by_field_name("type_arguments")
        for each in types.named_children if types and callee_of(call) == "defineProps" else ():
            yield from (name_of(one) for one in each.named_children if each.type == "object_type")
            yield from _keys(source, (x.INSTANCE, written(each)), source.module)
    for options in source.module.binds.get("default", ()):
        made = source.origin(options, source.module)
        options = argument(made.call, 0) if made.call else made.expr
        given.append(Origin(x.attribute(options, "props"), made.scope))
    for one in given:
        yield from source.strings(one.expr, one.scope) or _keys(source, one.expr, one.scope)


def _svelte(source: Source) -> Iterator[str]:
    for statement in source.root.named_children:
        is_prop = re.match(r"export\s+let\b", written(statement))
        declaration = statement.child_by_field_name("declaration") or statement
        for each in declaration.named_children:
            target = each.child_by_field_name("name")
            if target and is_prop:
                yield written(target)
            elif target and field(each, "value").startswith("$props"):
                for one in target.named_children:
                    yield field(one, "key") or field(one, "left") or written(one)


def _angular(source: Source) -> Iterator[Entry]:
    for at in source.calls(("Component",)):
        call = call_of(at)
        if call.subject and is_from(source.names(call.callee, at.scope), "@angular", "Component"):
            cls = source.file.scopes[call.subject]
            props = [
                name_of(member)
                for member, marks in decorated_members(source.node_of(cls))
                if "Input" in map(callee_of, marks)
                or (
                    (value := member.child_by_field_name("value"))
                    and field(value, "function") in _SIGNALS
                )
            ]
            yield _component(cls.name, "angular", call.line, props)
