"""C#. Values are bound as `$name`, as a property often has the name of its type.

A generic type is bound as ``Name`1``, as in .NET, for `Name` and `Name<T>` are two types.
"""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts import records
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.layout import Layout, nearest
from openlore_gov.code.facts.reader import Reader, child, first, last, parts
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.languages.csharp.library import PRELUDE

CONSTRUCTOR = "<init>"
_INDEXER = "$this[]"
_GLOBAL_USINGS = "<using>"
_TESTS = {"Fact", "Theory", "Test", "TestCase", "TestMethod"}
_SERVICES = ("$GetService", "$GetRequiredService")
_LITERALS = {"integer": "int", "real": "double", "boolean": "bool", "character": "char"}
_NAMES = ("identifier", "generic_name", "member_access_expression", "qualified_name")
_BLOCKS = (
    *("block", "lambda_expression", "arrow_expression_clause", "switch_section", "catch_clause"),
    *("switch_expression_arm", "for_statement", "using_statement", "declaration_list"),
    *("foreach_statement", "compilation_unit"),
)


def _with_arity(name: str, count: int) -> str:
    return f"{name}`{count}" if count else name


def _array(item: Expr) -> Expr:
    return (x.INSTANCE, (x.BUILTIN, "Array`1"), item)


class CSharpReader(Reader):
    TRANSPARENT = (
        *("parenthesized_expression", "assignment_expression", "postfix_unary_expression"),
        *("conditional_access_expression", "arrow_expression_clause", "checked_expression"),
        *("nullable_type", "ref_type", "scoped_type", "switch_expression_arm"),
    )
    DEFINITIONS = ("lambda_expression", "anonymous_method_expression")

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.module.wildcards.append(x.attribute((x.ROOT,), _GLOBAL_USINGS))

    def on_using(self, node: Node) -> None:
        named = last(node)
        target = self._path(named, (x.ROOT,))
        self.imports(self.text(named).removeprefix("global::").partition("<")[0], node)
        # One space for each, as a name holds only so many alternatives in one scope.
        is_global = bool(child(node, "global"))
        home = self.detached("space", self.module) if is_global else self.scope
        if alias := self.field(node, "name"):
            for name in (alias, f"${alias}"):
                self.bind(name, target, home, private=not is_global)
        elif is_global:
            self.bind(_GLOBAL_USINGS, target, home)
        else:
            home.wildcards.append(target)

    def on_namespace(self, node: Node) -> None:
        is_block = node.type == "namespace_declaration"
        space = self.block(node.start_byte + 1, node.end_byte if is_block else len(self.source))
        space.kind, space.name = "space", self.field(node, "name")

    def on_class(self, node: Node) -> Scope:
        name, generics = self.field(node, "name"), self._generics(node)
        modifiers, key = self._modifiers(node), _with_arity(name, len(generics))
        is_abstract = node.type in ("interface_declaration", "delegate_declaration")
        traits = records.ABSTRACT * is_abstract | records.OPEN * ("partial" in modifiers)
        for each in (key, f"${key}"):
            self.bind(each, self.definition_of(node))
        listed, body = child(node, "base_list"), node.child_by_field_name("body")
        made = self.open("class", node, name, body=listed or body, traits=traits, generics=generics)
        self.sign(made, body, start=self._head(node))
        made.name = key
        made.bases = list(filter(None, map(self.type, parts(listed))))
        if not is_abstract and (primary := child(node, "parameter_list")):
            self.bind(CONSTRUCTOR, self.definition_of(primary), made, source=made)
            function = self.open("function", primary, name, traits=records.CONSTRUCTOR, parent=made)
            self._parameters(function, primary)
            for each, declared in function.parameters:
                self.bind(each, declared, made, source=made)
        return made

    def on_delegate(self, node: Node) -> None:
        made = self.on_class(node)
        function = self.detached("function", made)
        function.traits = records.ABSTRACT
        function.result = self.type(node.child_by_field_name("type"))
        self._parameters(function, node.child_by_field_name("parameters"))
        made.binds |= {n: [(x.DEFINITION, self.numbers[function])] for n in (x.CALL, "$Invoke")}

    def on_constant(self, node: Node) -> None:
        self.bind(f"${self.field(node, 'name')}", (x.INSTANCE, self.scope.name))

    def on_method(self, node: Node) -> None:
        name, modifiers = self.field(node, "name"), self._modifiers(node)
        body, listed = node.child_by_field_name("body"), node.child_by_field_name("parameters")
        is_static, generics = "static" in modifiers, self._generics(node)
        is_constructor = node.type == "constructor_declaration" and not is_static
        if "operator" in node.type:
            name = f"operator{self.field(node, 'operator')}"
        name = f"~{name}" if node.type == "destructor_declaration" else name
        marks = [a for each in parts(node) if each.type == "attribute_list" for a in parts(each)]
        traits = (
            records.CONSTRUCTOR * is_constructor
            | records.STATIC * is_static
            | records.ABSTRACT * (body is None)
            | records.UNLISTED * (body is None and "partial" in modifiers)
            | records.MAIN * (is_static and name == "Main")
            | records.TEST * any(self.field(each, "name") in _TESTS for each in marks)
        )
        key, value = CONSTRUCTOR if is_constructor else f"${name}", self.definition_of(node)
        if node.type == "local_function_statement":  # It may be called before it is declared.
            self.bind(key, value, self.enclosing("function", "module"), private=True)
        elif is_constructor or node.type == "method_declaration":
            self.bind(key, value)
            if self.scope.kind == "class" and self._is_extending(node.parent):
                self.bind(key, value, private=True)  # Called bare, it is a plain function.
        inside = child(node, "constructor_initializer") or body
        method = self.open("function", node, name, body=inside, traits=traits, generics=generics)
        self.sign(method, inside, start=self._head(node))
        method.result = self.type(
            node.child_by_field_name("returns") or node.child_by_field_name("type")
        )
        self._parameters(method, listed)
        if (receiver := first(listed)) and "this" in self._modifiers(receiver):
            self._extend(method, key, generics)
        if child(node, "explicit_interface_specifier"):
            method.required = len(method.parameters) + 1  # It is not called through its class.

    def on_property(self, node: Node) -> None:
        name = self.field(node, "name") or "this[]"
        declared = self.type(node.child_by_field_name("type"))
        accessors = node.child_by_field_name("accessors")
        body = child(node, "arrow_expression_clause") or accessors
        if body == accessors and not any(a.child_by_field_name("body") for a in parts(accessors)):
            self.bind(x.ITEM if name == x.ITEM else f"${name}", declared, declared=True)
            return
        self.bind(f"${name}", self.definition_of(node), declared=True)
        getter = self.open("function", node, name, body=body, traits=records.GETTER)
        self.sign(getter, body, start=self._head(node))
        getter.result = declared
        self._parameters(getter, node.child_by_field_name("parameters"))
        self.bind("$value", declared, getter)

    def on_lambda(self, node: Node) -> None:
        listed, body = node.child_by_field_name("parameters"), last(node)
        function, expected = self.open("function", node, body=body), self._wanted(node)
        is_bare = listed and listed.type == "implicit_parameter"
        for position, each in enumerate([listed] if listed and is_bare else parts(listed)):
            declared = self.type(each.child_by_field_name("type"))
            name = self.field(each, "name") or self.text(each)
            self.parameter(function, f"${name}", declared or (x.INPUT, expected, position))
        function.returns.append(self.value(body))

    def on_variables(self, node: Node) -> None:
        declared = self.type(node.child_by_field_name("type"))
        home = self.scope if self.scope.kind == "class" else self._block_after(node)
        for each in parts(node)[1:]:
            value = declared or (self.value(last(each)) if child(each, "=") else None)
            self._assign(each.child_by_field_name("name") or first(each), value, home)

    def on_loop(self, node: Node) -> None:
        items, body = node.child_by_field_name("right"), node.child_by_field_name("body")
        declared = self.type(node.child_by_field_name("type"))
        block = self.block((body or node).start_byte, node.end_byte)
        value = declared or x.attribute(self.value(items), x.ITEM)
        self._assign(node.child_by_field_name("left"), value, block)

    def on_pattern(self, node: Node) -> None:
        value, holder = self.type(node.child_by_field_name("type")), node.parent
        if name := node.child_by_field_name("name"):
            self._assign(name, value or self._wanted(node), self._block_after(node))
        elif node.type == "declaration_expression" and holder and "assignment" in holder.type:
            self._assign(node, self.value(holder), self._block_after(node))

    def on_call(self, node: Node) -> None:
        function = node.child_by_field_name("function")
        name = function and (function.child_by_field_name("name") or function)
        if self.text(function) != "nameof":
            callee, types = self._access(function, is_called=True), self._type_arguments(name)
            self.call(node, callee, self._arguments(node), at=name, types=types)

    def on_creation(self, node: Node) -> None:
        made = self.type(node.child_by_field_name("type")) or self._wanted(node)
        self.call(node, made and (x.CLASS_OF, made), self._arguments(node))

    def on_delegation(self, node: Node) -> None:
        of = (x.SELF,) if child(node, "this") else (x.SUPER,)
        self.call(node, x.attribute(of, CONSTRUCTOR), self._arguments(node))

    def on_attribute(self, node: Node) -> None:
        holder = node.parent and node.parent.parent
        is_definition = holder and self.facts.scopes[self._slots.get(holder.id, 0)].id
        *spaces, name = self.field(node, "name").partition("<")[0].split(".")
        callee = x.attribute(*spaces, f"{name.removesuffix('Attribute')}Attribute")
        subject = holder if is_definition else None
        self.call(node, callee, self._arguments(node), kind="decorates", subject=subject)

    def on_return(self, node: Node) -> None:
        self.returns(self.value(first(node)))

    def on_statement(self, node: Node) -> None:
        self.module.traits |= records.MAIN

    def on_member(self, node: Node) -> None:
        if not (node.parent and node.parent.type == "invocation_expression"):
            self.mention(self._access(node), node.child_by_field_name("name") or node)

    def on_read(self, node: Node) -> None:
        if self.text(node)[:1].isupper():
            self.on_mention(node)

    def on_arm(self, node: Node) -> None:
        if not child(node, "discard"):
            self.on_branch(node)

    def value_identifier(self, node: Node) -> Expr:
        return self._access(node)

    value_generic_name = value_member_binding_expression = value_identifier

    def value_member_access_expression(self, node: Node) -> Expr:
        value = self._access(node)
        path = self._path(node) if self.text(node)[:1].isupper() else None
        return (x.FIRST, value, path) if path else value

    def value_invocation_expression(self, node: Node) -> Expr:
        function = node.child_by_field_name("function")
        name = function and function.child_by_field_name("name")
        if self.text(function) == "nameof":
            return self.literal("")
        if self.text(name) == "ToString":
            return (x.INSTANCE, "string")
        if name and name.type == "generic_name" and f"${self.text(first(name))}" in _SERVICES:
            return x.either(self._type_arguments(name))
        return self.result_of(node)

    def value_this(self, node: Node) -> Expr:
        return (x.SELF,)

    def value_base(self, node: Node) -> Expr:
        return (x.SUPER,)

    def value_cast_expression(self, node: Node) -> Expr:
        return self.type(node.child_by_field_name("type") or node.child_by_field_name("right"))

    value_object_creation_expression = value_array_creation_expression = value_cast_expression
    value_as_expression = value_default_expression = value_cast_expression

    def value_implicit_array_creation_expression(self, node: Node) -> Expr:
        return _array(self.value(first(last(node))))

    def value_element_access_expression(self, node: Node) -> Expr:
        return x.attribute(self._receiver(node), _INDEXER)

    value_element_binding_expression = value_element_access_expression

    def value_await_expression(self, node: Node) -> Expr:
        return (x.UNWRAP, self.value(last(node)), "$__awaited__")

    def value_with_expression(self, node: Node) -> Expr:
        return self.value(node.child(0))

    def value_tuple_expression(self, node: Node) -> Expr:
        return (x.TUPLE, *[self.value(last(each)) for each in parts(node)])

    def value_conditional_expression(self, node: Node) -> Expr:
        return x.either([self.value(each) for each in parts(node)[1:]])

    value_switch_expression = value_conditional_expression

    def value_binary_expression(self, node: Node) -> Expr:
        operator = self.field(node, "operator")
        if operator in ("==", "!=", "<", ">", "<=", ">=", "&&", "||"):
            return (x.INSTANCE, "bool")
        values = [self.value(each) for each in parts(node)]
        return (x.FIRST, *values) if operator == "??" else next(iter(values), None)

    def value_typeof_expression(self, node: Node) -> Expr:
        return (x.INSTANCE, "Type")

    def value_string_literal(self, node: Node) -> Expr:
        return self.literal(self.text(node).lstrip("@").strip('"'))

    value_verbatim_string_literal = value_raw_string_literal = value_string_literal

    def value_interpolated_string_expression(self, node: Node) -> Expr:
        return (x.INSTANCE, "string")

    def value_integer_literal(self, node: Node) -> Expr:
        return (x.INSTANCE, _LITERALS[node.type.removesuffix("_literal")])

    value_real_literal = value_boolean_literal = value_character_literal = value_integer_literal

    def type_identifier(self, node: Node) -> Expr:
        name = node.child_by_field_name("name") or node
        given, word = self._type_arguments(name), self.text(first(name) or name)
        if word in ("Func", "Action", "Predicate") and (given or word == "Action"):
            return (x.SIGNATURE, given.pop() if word == "Func" else None, *given)
        if word in ("Expression", "Nullable") and given:
            return given[0]
        return (x.INSTANCE, self._path(node), *given)

    type_generic_name = type_qualified_name = type_alias_qualified_name = type_identifier

    def type_predefined_type(self, node: Node) -> Expr:
        return (x.INSTANCE, self.text(node))

    def type_array_type(self, node: Node) -> Expr:
        return _array(self.type(first(node)))

    def type_tuple_type(self, node: Node) -> Expr:
        return (x.TUPLE, *[self.type(first(each)) for each in parts(node)])

    def type_primary_constructor_base_type(self, node: Node) -> Expr:
        return self.type(first(node))

    def _path(self, node: Node | None, start: Expr = None) -> Expr:
        """A dotted name as that of a type or a namespace."""
        names: list[str] = []
        while node and len(names) < 16:
            if node.type == "alias_qualified_name":
                return x.attribute((x.ROOT,), self._key(last(node)), *names)
            if node.type not in _NAMES:
                break
            names.insert(0, self._key(node.child_by_field_name("name") or node))
            if node.type in ("identifier", "generic_name"):
                return x.attribute(start, *names) if start else x.attribute(*names)
            node = node.child(0)
        return None

    def _key(self, name: Node | None) -> str:
        if name and name.type == "generic_name":
            return _with_arity(self.text(first(name)), len(parts(last(name))))
        return self.text(name)

    def _access(self, node: Node | None, *, is_called: bool = False) -> Expr:
        name = node and (node.child_by_field_name("name") or node)
        if node is None or name is None or name.type not in ("identifier", "generic_name"):
            return self.value(node)
        key = f"${self.text(first(name) or name) if is_called else self._key(name)}"
        return key if name == node else x.attribute(self._receiver(node), key)

    def _receiver(self, node: Node) -> Expr:
        if "binding" not in node.type:
            return self.value(node.child(0))
        holder = node.parent
        while holder and holder.start_byte == node.start_byte:
            holder = holder.parent
        return self.value(holder and holder.child_by_field_name("condition"))

    def _wanted(self, node: Node) -> Expr:
        """The type that the place of a lambda, a `new()` or an `out var` asks for."""
        holder = node.parent
        if holder is None or holder.parent is None:
            return None
        if holder.type == "argument":
            is_called = holder.parent.type == "argument_list"
            return self.expected(holder, holder.parent) if is_called else None
        if holder.type == "assignment_expression" and holder.parent.type == "expression_statement":
            return self.value(holder.child(0))
        if holder.type in ("return_statement", "arrow_expression_clause"):
            function = self.enclosing("function")
            return function and function.result and (x.UNWRAP, function.result, "$__awaited__")
        holder = holder.parent if holder.type == "variable_declarator" else holder
        return self.type(holder.child_by_field_name("type")) if "decl" in holder.type else None

    def _block_after(self, node: Node) -> Scope:
        holder = node
        while holder.parent and holder.type not in _BLOCKS:
            holder = holder.parent
        return self.block(node.start_byte + 1, holder.end_byte)

    def _assign(self, target: Node | None, value: Expr, home: Scope) -> None:
        if target and target.type == "identifier":
            self.bind(f"${self.text(target)}", value, home, declared=True)
        elif target:
            names = parts(last(target) if target.type == "declaration_expression" else target)
            for position, each in enumerate(names):
                if each.type == "identifier":
                    self._assign(each, (x.NTH, value, position), home)

    def _extend(self, method: Scope, key: str, generics: dict[str, Expr]) -> None:
        """Make the first parameter the receiver."""
        if not method.parameters:
            return
        outer, (name, owner) = self.outer(method), method.parameters.pop(0)
        extension = self.detached("extension", outer)
        extension.traits, method.parent = records.STATIC, self.numbers[extension]
        extension.owner = generics.get(x.last_name(owner)) or owner
        self.bind(key, (x.DEFINITION, self.numbers[method]), extension)
        method.traits |= records.EXPLICIT_SELF
        method.required -= 1
        method.binds |= {each: [(x.PARAMETER, n)] for n, (each, _) in enumerate(method.parameters)}
        method.binds[name] = [owner]

    def _is_extending(self, body: Node | None) -> bool:
        return bool(body and body.parent and "static" in self._modifiers(body.parent))

    def _modifiers(self, node: Node) -> set[str]:
        return {self.text(each) for each in node.children if each.type == "modifier"}

    def _head(self, node: Node) -> Node | None:
        return next((each for each in node.children if each.type != "attribute_list"), None)

    def _type_arguments(self, name: Node | None) -> list[Expr]:
        return [self.type(each) for each in parts(child(name, "type_argument_list"))]

    def _generics(self, node: Node) -> dict[str, Expr]:
        bounds = {
            self.text(first(each)): x.either([self.type(first(one)) for one in parts(each)[1:]])
            for each in node.children
            if each.type == "type_parameter_constraints_clause"
        }
        names = [self.field(each, "name") for each in parts(child(node, "type_parameter_list"))]
        return {name: bounds.get(name) for name in names}

    def _parameters(self, function: Scope, listed: Node | None) -> None:
        for each in parts(listed):
            if each.type == "parameter":
                name, declared = self.field(each, "name"), each.child_by_field_name("type")
                is_optional = bool(child(each, "="))
                self.parameter(function, f"${name}", self.type(declared), optional=is_optional)
        if listed and child(listed, "params"):
            whole = self.type(listed.child_by_field_name("type"))
            function.traits |= records.VARIADIC
            self.parameter(
                function, "", x.either([x.attribute(whole, x.ITEM), whole]), optional=True
            )
            self.bind(f"${self.field(listed, 'name')}", whole, function, source=function)

    def _arguments(self, node: Node) -> list[Expr]:
        found = []
        for each in parts(child(node, "argument_list", "attribute_argument_list")):
            value = self.value(last(each) or each.child(0))
            label = self.field(each, "name")
            found.append((x.KEYWORD, f"${label}", value) if label else value)
        return found


def locate(written: str, path: str, layout: Layout) -> str | None:
    """By custom, a project's folder has a dotted name, and folders in it follow the namespace."""
    names = written.split(".")
    splits = range(len(names), 0, -1)
    stems = ["/".join([".".join(names[:split]), *names[split:]]) for split in splits]
    if names[0] not in ("System", "Microsoft"):
        # The folders may leave out a company's or a product's name.
        stems += ["/".join(names[1:])] * (len(names) > 1 and _is_own(names[0], layout))
    for stem in stems:
        if found := nearest(layout.ending(stem) or layout.ending(f"{stem}.cs"), path):
            return found
    return None


def _is_own(name: str, layout: Layout) -> bool:
    return any(layout.ending(f"{name}.{suffix}") for suffix in ("sln", "slnx", "csproj"))


LANGUAGE = Semantics(
    reader=CSharpReader,
    locate=locate,
    space=lambda path, package: "",
    family="dotnet",
    prelude=PRELUDE,
    list="Array`1",
    constructors=(CONSTRUCTOR,),
    string="string",
    implicit_self=True,
    nested_spaces=True,
    overloads=True,
)
