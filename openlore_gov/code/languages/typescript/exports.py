"""What a TypeScript or JavaScript module imports and exports."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import child, first, last, parts
from openlore_gov.code.languages.typescript.type_expressions import Types, builtin

WHOLE = "module.exports"  # The binding for a value that CommonJS exports as the whole module.


class Exports(Types):
    """Binds a module's own names as private, and only its exports as public."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.origins: dict[str, tuple[str, str]] = {}  # The module and export of each import.

    def on_import(self, node: Node) -> None:
        clause = child(node, "import_clause", "import_require_clause")
        source = child(node, "string") or child(clause, "string")
        pairs: list[tuple[str, str]] = []  # The local name, and the exported name.
        for binding in parts(clause):
            if binding.type == "identifier":
                pairs.append((self.text(binding), "default"))
            elif binding.type == "namespace_import":
                pairs.append((self.text(last(binding)), "*"))
            elif binding.type == "named_imports":
                pairs += [
                    (self.text(last(specifier)), self._name(first(specifier)))
                    for specifier in parts(binding)
                ]
        names = [name for _, name in pairs]
        module = self.imports(self._name(source), node, names, type_only=bool(child(node, "type")))
        for alias, name in pairs:
            self.origins[alias] = (module[1], name)
            if module[1] == "#components":  # Nuxt's names for what it would import by itself.
                self.bind(alias, f"<{name}>", private=True)
            elif module[1] != "#imports" or alias != name:
                self.bind(alias, self._imported(module, name), private=True)

    def on_export(self, node: Node) -> None:
        clause = child(node, "export_clause")
        source = node.child_by_field_name("source")
        pairs = [(self._name(last(each)), self._name(first(each))) for each in parts(clause)]
        if source:
            names = [name for _, name in pairs]
            type_only = bool(child(node, "type"))
            module = self.imports(self._name(source), node, names, type_only=type_only)
            for alias, name in pairs:
                self.bind(alias, self._imported(module, name))
            if whole := child(node, "namespace_export"):
                self.bind(self._name(last(whole)), module)
            elif clause is None:
                self.scope.wildcards.append(module)
                self.affects()
            return
        for alias, name in pairs:
            self.bind(alias, name)
        declaration = node.child_by_field_name("declaration")
        if child(node, "default"):
            name = self.field(declaration, "name") if declaration else ""
            self.bind("default", name or self.value(node.child_by_field_name("value")))
        elif child(node, "="):
            self.export_whole(self.value(last(node)))
        elif declaration:
            for name in self._declared_names(declaration):
                if name not in self.scope.binds:  # Overloads export it several times.
                    self.bind(name, name)

    def export_whole(self, value: Expr) -> None:
        self.bind(WHOLE, value, self.module)
        if self.scope is self.module:
            self.module.wildcards.append(value)
            self.affects()

    def required(self, node: Node) -> Expr:
        """The module, if this is `require("...")` or `import("...")`."""
        name = self.field(node, "function")
        argument = first(node.child_by_field_name("arguments"))
        if name not in ("require", "import") or argument is None or argument.type != "string":
            return None
        module = (x.IMPORT, self._name(argument))
        return (x.UNWRAP, module, WHOLE) if name == "require" else builtin("Promise", module)

    def _imported(self, module: Expr, name: str) -> Expr:
        if name == "default":  # An external package's default export is named after the package.
            return (x.UNWRAP, (x.UNWRAP, module, "default"), WHOLE)
        return module if name == "*" else (x.ATTRIBUTE, module, name)

    def _declared_names(self, declaration: Node) -> list[str]:
        if declaration.type == "ambient_declaration":
            declaration = first(declaration) or declaration
        if declaration.type not in ("lexical_declaration", "variable_declaration"):
            return [self.field(declaration, "name")]
        names = []
        pending = [first(declarator) for declarator in parts(declaration)]
        for node in pending:
            if node is None:
                continue
            if node.type in ("identifier", "shorthand_property_identifier_pattern"):
                names.append(self.text(node))
            elif node.type == "pair_pattern":
                pending += parts(node)[1:]  # The key binds no name.
            else:
                pending += parts(node)
        return names

    def _name(self, node: Node | None) -> str:
        return self.text(node).strip("'\"")
