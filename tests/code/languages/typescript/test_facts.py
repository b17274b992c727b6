import pytest

from tests.code.edges import assert_edges, assert_survives_damage, nodes

SHOP = """
    export interface Priced { price(): number }
    export class Item implements Priced {
      price() { return 1 }  // => overrides:Priced.price
      pop() {}
    }
    export default class Cart<T = Item> {
      items: Item[] = [];
      constructor(private readonly spare: Item) {}
      get first(): Item | undefined { return this.spare }
      async load() { return this.spare }
      add = (): this => this;
      held!: T;
    }
    export const api = { get: () => new Item(), put() { this.get() } };  // => api.get
    export function over(a: string): Item;
    export function over(a: any) { return a }
    export type Options = { item: Item };
    """


def using(code, name="use.ts"):
    return {
        "shop.ts": SHOP,
        name: f"import Cart, {{ Item, api, over, type Options }} from './shop.js'\n{code}",
    }


def importing(written, files):
    return {"app/a.ts": f"import {{ f }} from '{written}'\nf()  // => lib/src/f.ts::f", **files}


F = {"lib/src/f.ts": "export const f = () => {}"}
CASES = {
    "an unknown receiver": using("function f(a: any, b: string[]) { a.pop(); b.pop() }"),
    "new": using(
        "const f = () => new Cart().add().first?.pop()  // => Cart.constructor, Cart.add, Item.pop"
    ),
    "a parameter property": using("function f(c: Cart) { c.spare.pop() }  // => Item.pop"),
    "await": using(
        "async function f(c: Cart) { (await c.load()).pop() }  // => Cart.load, Item.pop"
    ),
    "a callback's parameter": using(
        "function f(c: Cart) { c.items.map(i => i).forEach(i => i.pop()) }  // => Item.pop"
    ),
    "a generic": using(
        "function f(c: Cart<Map<string, Item>>) { c.held.get('').pop() }  // => Item.pop"
    ),
    "destructuring": using("function f({ item }: Options) { item.pop() }  // => Item.pop"),
    "an object": using("function f() { api.get().pop() }  // => api.get, Item.pop"),
    "instanceof": using(
        "function f(a) { if (a.b instanceof Item) a.b.pop(); else a.b.price() }  // => Item.pop"
    ),
    "a guard": using("function f(a) { if (!(a instanceof Item)) return; a.pop() }  // => Item.pop"),
    "this and labels": using(
        "function f(this: { a: [one: Item] }) { this.a[0].pop() }  // => Item.pop"
    ),
    "an overload": using("function f() { over('') }  // => over"),
    "blocks": using("function f() { { const over = 1; over() } for (const api of []) api.get() }"),
    "super": using(
        "class B extends Cart { constructor() { super(); super.load() } }  // => Cart.constructor, Cart.load"
    ),
    "JSX": using(
        "const A = () => <p onClick={over}/>\nconst B = () => <A/>  // => renders:A", "use.tsx"
    ),
    "Vue": {
        "shop.ts": SHOP,
        "A.vue": "<p>over()</p>\n<script setup lang='ts'>\nimport {api} from './shop'\napi.put()  // => api.put\n</script>",
    },
    "re-exports": importing(
        "../lib",
        {**F, "lib/index.ts": "export * from './b'", "lib/b.ts": "export { f } from './src/f'"},
    ),
    "tsconfig": importing(
        "@/f",
        {
            **F,
            "app/tsconfig.json": '{"extends": "../base", // why\n}',
            "base.json": '\ufeff{"compilerOptions": {"paths": {"@/*": ["lib/src/*",]}}}',
        },
    ),
    "a workspace": importing(
        "@shop/lib",
        {**F, "lib/package.json": '{"name": "@shop/lib", "exports": {"import": "./dist/f.js"}}'},
    ),
    "CommonJS": {
        "a.js": "function A() {}\nA.prototype.run = function () { this.stop() }  // => A.stop\n"
        "A.prototype.stop = function () {}\nmodule.exports = A",
        "b.js": "exports.b = () => {}",
        "c.js": "function c() {}\nmodule.exports = { c }",
        "d.js": "const A = require('./a'), { c } = require('./c')\n"
        "new A().run(require('./b').b(c()))  // => A, A.run, b, c",
    },
    "a namespace": {
        "a.ts": "namespace N { export function f() { g() }  // => N.g\n function g() {} }\nN.f()  // => N.f"
    },
}


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_edges(files):
    assert_edges(files)


def test_complexity_counts_decision_points_in_callbacks_too():
    assert nodes("a.ts", "function f(a) { if (a ?? 1) a.map(b => b ? 1 : 2) }") == {"f": 4}


def test_damaged_source_is_read():
    assert_survives_damage({"a.ts": SHOP})
