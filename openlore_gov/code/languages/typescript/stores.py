"""What the functions of Vue, Svelte, React and the store libraries return, as they are not read."""

from tree_sitter import Node

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.reader import first, parts
from openlore_gov.code.languages.typescript.paths import VUEX_STORE
from openlore_gov.code.languages.typescript.type_expressions import AWAITED, builtin
from openlore_gov.code.languages.typescript.values import Values

# A framework may import the functions of these by itself.
_AUTO_IMPORTED = ("vue", "pinia", "#imports", "#app")
_PACKAGES = (*_AUTO_IMPORTED, "vuex", "zustand", "@reduxjs/toolkit", "react")
_SAME_MEMBERS = {
    *("reactive", "shallowReactive", "readonly", "markRaw", "toRefs", "storeToRefs"),
    *("defineComponent", "defineNuxtComponent", "$state", "$state.raw", "$derived"),
    *("zustand persist", "zustand devtools", "zustand immer", "zustand subscribeWithSelector"),
    "zustand useShallow",
}
_ZUSTAND = ("zustand create", "zustand createStore", "zustand createWithEqualityFn")
_VUEX = ("vuex createStore", "vuex Store")
# The part of a Vuex store in which each function looks a name up.
_VUEX_PARTS = {
    "dispatch": "actions",
    "commit": "mutations",
    "vuex mapActions": "actions",
    "vuex mapMutations": "mutations",
    "vuex mapGetters": "getters",
}
# The names under which a file exports its Vuex store's options, and each of their modules.
_ROOT, _MODULES = "vuex root", "vuex modules"
_COMPONENT = ("defineComponent", "defineNuxtComponent")


class Stores(Values):
    def value_call_expression(self, node: Node) -> Expr:
        result = super().value_call_expression(node)
        modelled = self._returned_by(node)
        # The repository's own function of that name comes first.
        return result if modelled is None else (x.FIRST, result, modelled)

    def library_function(self, call: Node | None) -> str:
        """What a call calls, such as `ref` or `zustand create`. Empty for other packages."""
        function = call.child(0) if call and call.type == "call_expression" else None
        if call and call.type == "new_expression":
            function = call.child_by_field_name("constructor")
        if function and function.type == "call_expression":  # As in `create<State>()(...)`.
            function = function.child(0)
        if function is None or function.end_byte - function.start_byte > 30:
            return ""
        name, _, member = self.text(function).partition(".")
        if name not in self.origins:
            return self.text(function)
        module, exported = self.origins[name]
        package = next((each for each in _PACKAGES if f"{module}/".startswith(f"{each}/")), "")
        name = member or (name if exported == "default" else exported)
        if package in _AUTO_IMPORTED:
            return name
        return f"{package} {name}" if package else ""

    def passed_to(self, node: Node | None) -> str:
        """The library function that this is an argument of."""
        arguments = node.parent if node else None
        is_argument = arguments and arguments.type == "arguments"
        return self.library_function(arguments.parent) if arguments and is_argument else ""

    def _returned_by(self, call: Node) -> Expr:
        name = self.library_function(call)
        arguments = parts(call.child_by_field_name("arguments")) if name else []
        declared = first(call.child_by_field_name("type_arguments"))
        if declared and name in ("ref", "shallowRef", "computed", "useTemplateRef"):
            return builtin("$Ref", self.type(declared))
        if declared and name == "react createContext":
            return builtin("$Key", self.type(declared))
        if declared and name in ("$state", "$state.raw"):
            return self.type(declared)
        if not arguments:
            return None
        if name in _SAME_MEMBERS:
            return self.value(arguments[0])
        match name:
            case "ref" | "shallowRef":
                return builtin("$Ref", self.value(arguments[0]))
            case "defineAsyncComponent":
                loader = self.value(arguments[0])
                loaded = (x.RESULT, (x.UNWRAP, loader, "loader"))
                return (x.UNWRAP, (x.UNWRAP, loaded, AWAITED), "default")
            case "computed":
                return builtin("$Ref", (x.RESULT, self.value(arguments[0])))
            case "$derived.by":
                return (x.RESULT, self.value(arguments[0]))
            case "defineStore":
                definition = self.value(arguments[min(1, len(arguments) - 1)])
                return (x.SIGNATURE, (x.ANY, (x.RESULT, definition), _pinia_members(definition)))
            case "zustand combine":
                return self.value(arguments[-1])
            case _ if name in _ZUSTAND:
                return builtin("$Store", (x.RESULT, self.value(arguments[0])))
            case "@reduxjs/toolkit createSlice":
                options = self.value(arguments[0])
                reducers = x.attribute(options, "reducers")
                actions = (x.ANY, reducers, (x.RESULT, reducers))
                return builtin("$Slice", actions, x.attribute(options, "selectors"))
            case "@reduxjs/toolkit createAsyncThunk" if len(arguments) > 1:
                return self.value(arguments[1])
            case "mapActions" | "mapState" | "mapGetters":
                return self._mapped(arguments, store=(x.RESULT, self.value(arguments[0])))
            case _ if name.startswith("vuex map") and name in _VUEX_PARTS:
                return self._mapped(arguments, part=_VUEX_PARTS[name])
        return None

    def _mapped(self, arguments: list[Node], *, store: Expr = None, part: str = "") -> Expr:
        """The object of `mapActions` and its kind, for a Pinia store or a part of Vuex's."""
        namespace = self._string(arguments[0])
        mapped = self.detached("object", self.scope)
        for item in parts(arguments[-1]):
            is_renamed = item.type == "pair"
            key = self._string(item.child_by_field_name("value") if is_renamed else item)
            name = self.text(item.child(0)).strip("'\"") if is_renamed else key
            if key:
                path = f"{namespace}/{key}".strip("/")
                mapped.binds[name] = [_in_vuex(part, path) if part else x.attribute(store, key)]
        return (x.DEFINITION, self.numbers[mapped])

    def _string(self, node: Node | None) -> str:
        return self.text(node)[1:-1] if node and node.type == "string" else ""

    def options_kind(self, node: Node | None) -> str:
        """`store` or `component`, if this is the object of options that defines one."""
        if node is None or node.type != "object" or node.parent is None:
            return ""
        function = self.passed_to(node)
        if function == "defineStore":
            return "store"
        is_exported = node.parent.type == "export_statement" and self.markup_start is not None
        return "component" if is_exported or function in (*_COMPONENT, "Vue.extend") else ""

    def note_options(self, node: Node) -> None:
        """In the options of a store or a component, `this` has the members of all their parts."""
        if kind := self.options_kind(node):
            options = self.definition_of(node)
            members = _pinia_members(options) if kind == "store" else component_members(options)
            self.narrow_text("this", node.start_byte, node.end_byte, (x.ANY, (x.SELF,), members))

    def is_computed(self, function: Node) -> bool:
        """Whether a function is a Pinia getter or a computed property, which runs when read."""
        holder = function.parent
        holder = holder.parent if holder and holder.type == "pair" else holder
        pair = holder.parent if holder and holder.type == "object" else None
        if pair is None or self.field(pair, "key") not in ("getters", "computed"):
            return False
        return bool(self.options_kind(pair.parent))

    def zustand_getter(self, function: Node) -> Expr:
        """The type of `get`, if this is the function `(set, get) => ...` that makes a store."""
        name = self.passed_to(function)
        is_creator = name.startswith("zustand ") and name != "zustand useShallow"
        return (x.SIGNATURE, (x.RESULT, self.definition_of(function))) if is_creator else None

    def note_exports(self, call: Node, name: str) -> None:
        """Other files reach what a component exposes, and a Vuex store, without an export."""
        if name == "defineExpose":
            self.module.wildcards.append(self.value(first(call.child_by_field_name("arguments"))))
            self.affects()
        elif name in ("createStore", "Store") and self.library_function(call) in _VUEX:
            self._export_vuex_store(first(call.child_by_field_name("arguments")))

    def _export_vuex_store(self, options: Node | None) -> None:
        self.bind(_ROOT, self.value(options), self.module)
        for pair in parts(options):
            if self.field(pair, "key") == "modules":
                for module in parts(pair.child_by_field_name("value")):
                    value = self.value(module.child_by_field_name("value")) or self.text(module)
                    self.bind(_MODULES, value, self.module)

    def dispatched(self, call: Node, callee: Expr) -> Expr:
        """The Vuex action or mutation that `dispatch` or `commit` names."""
        part = _VUEX_PARTS.get(x.last_name(callee))
        arguments = parts(call.child_by_field_name("arguments")) if part else []
        if not (part and arguments):
            return None
        # A constant as the name is looked up as it is written in a computed key.
        written = self.text(arguments[0])
        constants = [f"[{written}]", f"[{written.rpartition('.')[2]}]"]
        paths = [name] if (name := self._string(arguments[0])) else constants
        is_on_store = not isinstance(callee, str) and x.last_name(callee[1]).endswith("tore")
        own: list[Expr] = []
        if not is_on_store:
            actions = self._actions_around(call)
            if actions is None:
                return None
            if "root" not in self.text(arguments[-1]) or len(arguments) < 3:
                siblings = actions.parent if actions.type == "pair" else None
                table = x.attribute(self.definition_of(siblings), part) if siblings else part
                own = [x.attribute(table, path) for path in paths]
        return (x.FIRST, *own, *[_in_vuex(part, path) for path in paths])

    def _actions_around(self, node: Node) -> Node | None:
        """The property or variable called `actions` that a node lies in."""
        holder = node.parent
        while holder and not (
            holder.type in ("pair", "variable_declarator")
            and self.text(holder.child(0)) == "actions"
        ):
            holder = holder.parent
        return holder


def _pinia_members(options: Expr) -> Expr:
    state = (x.RESULT, x.attribute(options, "state"))
    return (x.ANY, x.attribute(options, "actions"), x.attribute(options, "getters"), state)


def component_members(options: Expr) -> Expr:
    """The objects whose members are those of a Vue component that is written as options."""
    tables = [x.attribute(options, name) for name in ("methods", "computed")]
    returned = [(x.RESULT, x.attribute(options, name)) for name in ("setup", "data")]
    return (x.ANY, *tables, *returned)


def _in_vuex(part: str, path: str) -> Expr:
    """What a path such as `cart/add` names in the actions, mutations or getters of the store."""
    *namespaces, name = path.split("/")
    module = x.attribute((x.IMPORT, VUEX_STORE), _ROOT)
    for namespace in namespaces:
        module = x.attribute(module, "modules", namespace)
    # Nuxt 2 and `require.context` make a module of each file in the store's folder.
    by_file = (x.UNWRAP, (x.IMPORT, "/".join([VUEX_STORE, *namespaces])), "default")
    owners = [module, by_file]
    if not namespaces:
        owners.append(x.attribute((x.IMPORT, VUEX_STORE), _MODULES))
    return (x.FIRST, *[x.attribute(owner, part, name) for owner in owners])
