"""Detects the components of React, Vue, Svelte and Angular."""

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
        component = _definition(source, bound[0] if bound else None)
        if component and component not in seen and _has_markup(source, component):
            seen.add(component)
            declared_name = (
                component.name if component.name not in ("", "default") else _stem(source)
            )
            label = declared_name if name == "default" else name
            yield _component(label, framework, component.span[0], _props(source, component))


def _definition(source: Source, expr: Expr) -> Scope | None:
    """The function or class component that a value is, also inside `memo` and the like."""
    while type(expr) is int:
        call = source.file.calls[expr]
        is_wrapper = x.last_name(call.callee) in ("memo", "forwardRef", "observer", "component$")
        expr = argument(call, 0) if is_wrapper else None
    component = source.file.scopes[expr[1]] if x.code_of(expr) == x.DEFINITION else None
    is_class = (
        component and component.kind == "class" and component.bases and "render" in component.binds
    )
    return component if component and (component.kind == "function" or is_class) else None


def _has_markup(source: Source, component: Scope) -> bool:
    if not _MARKUP.search(source.content, *component.span[2:]):
        return False
    # Without another sign of JSX, it may be in a string.
    is_sure = source.path.endswith("x") or source.imports("react")
    return is_sure or any(descendants(source.node_of(component), *_TAGS))


def _props(source: Source, component: Scope) -> Iterator[str]:
    if component.kind == "class":
        yield from _keys(source, next(iter(component.bases[0][2:]), None), component.outer)
    elif component.parameters:
        yield from _keys(source, component.parameters[0][1], component.outer)
    if component.kind != "function":
        return
    for bound in component.binds.values():
        for expr in bound:
            if x.code_of(expr) == x.ATTRIBUTE and expr[1] == [x.PARAMETER, 0]:
                yield expr[2]


def _keys(source: Source, expr: Expr, scope: Scope) -> Iterator[str]:
    """The keys of an object, or of a type that the repository declares."""
    evaluator = source.evaluator
    for value in evaluator.evaluate(expr, scope):
        if not isinstance(value, Instance):
            continue
        for ancestor in evaluator.classes.lineage(value.of):
            if isinstance(ancestor, Instance) and ancestor.of.file.path:
                evaluator.program.enter(ancestor.of)
                yield from ancestor.of.binds


def _vue(source: Source) -> Iterator[str]:
    declarations = [
        Origin(argument(call_of(site), 0), site.scope) for site in source.calls(("defineProps",))
    ]
    if declarations:
        yield from _vue_typed_props(source)
    for options in source.module.binds.get("default", ()):
        origin = source.origin(options, source.module)
        options = argument(origin.call, 0) if origin.call else origin.expr
        declarations.append(Origin(x.attribute(options, "props"), origin.scope))
    for declaration in declarations:
        yield from source.strings(declaration.expr, declaration.scope) or _keys(
            source, declaration.expr, declaration.scope
        )


def _vue_typed_props(source: Source) -> Iterator[str]:
    """The props in the type argument of `defineProps<...>()`."""
    for call in descendants(source.root, "call_expression"):
        types = call.child_by_field_name("type_arguments")
        if types is None or callee_of(call) != "defineProps":
            continue
        for props_type in types.named_children:
            if props_type.type == "object_type":
                yield from map(name_of, props_type.named_children)
            yield from _keys(source, (x.INSTANCE, written(props_type)), source.module)


def _svelte(source: Source) -> Iterator[str]:
    for statement in source.root.named_children:
        is_prop = re.match(r"export\s+let\b", written(statement))
        declaration = statement.child_by_field_name("declaration") or statement
        for declarator in declaration.named_children:
            target = declarator.child_by_field_name("name")
            if target and is_prop:
                yield written(target)
            elif target and field(declarator, "value").startswith("$props"):
                for prop in target.named_children:
                    yield field(prop, "key") or field(prop, "left") or written(prop)


def _angular(source: Source) -> Iterator[Entry]:
    for site in source.calls(("Component",)):
        call = call_of(site)
        if call.subject and is_from(source.names(call.callee, site.scope), "@angular", "Component"):
            cls = source.file.scopes[call.subject]
            props = []
            for member, decorators in decorated_members(source.node_of(cls)):
                value = member.child_by_field_name("value")
                is_signal = value and field(value, "function") in _SIGNALS
                if is_signal or "Input" in map(callee_of, decorators):
                    props.append(name_of(member))
            yield _component(cls.name, "angular", call.line, props)
