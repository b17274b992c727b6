import pytest

from openlore_gov.code.facts.layout import Layout
from openlore_gov.code.languages.php import paths
from tests.code.edges import assert_edges, assert_survives_damage, nodes

CART = r"""<?php
    namespace Shop;
    use Shop\Cart\Item;
    trait Counts { function count() {} }
    class Cart {
      use Counts;
      /** @var Item[] */
      public array $items;
      public $spare;
      function __construct(public ?Item $best = null) { $this->spare = new Item(); }
      static function open(): static { return new static(); }  // => Cart.__construct
      /** @return array<int, Item> */
      function all() {}
      /**
       * @template T
       * @param class-string<T> $name
       * @return T
       */
      function make(string $name) {}
      function __invoke() { self::open(); }  // => Cart.open
    }
    function total() {}
    """


def using(code):
    head = r"<?php namespace App; use Shop\{Cart, Cart\Item as I}; use function Shop\total;"
    return {
        "src/Cart.php": CART,
        "src/Cart/Item.php": r"<?php namespace Shop\Cart; class Item { function price() {} }",
        "src/all.php": "<?php function everywhere() {}",
        "app/A.php": f"{head}\nclass A extends I {{ {code}\n}}",
    }


CASES = {
    "an unknown receiver": "function f($o, Other $p) { $o->price(); $p->count(); price(); }",
    "a trait": "function f() { Cart::open()->count(); }  // => Cart.open, Counts.count",
    "functions": "function f() { total(); everywhere(); }  // => total, everywhere",
    "a promoted property": "function f(Cart $c) { $c->best?->price(); }  // => Item.price",
    "an assigned property": "function f(Cart $c) { $c->spare->price(); }  // => Item.price",
    "a loop": "function f(Cart $c) { foreach ($c->items as $k => $i) $i->price(); } // => Item.price",
    "@return": "function f(Cart $c) { $c->all()[0]->price(); }  // => Cart.all, Item.price",
    "@param": "/** @param Cart|null $c */ function f($c) { $c->count(); }  // => Counts.count",
    "@var": "function f() { /** @var Cart $c */ $c = g(); $c->count(); }  // => Counts.count",
    "@template": "function f(Cart $c) { $c->make(I::class)->price(); } // => Cart.make, Item.price",
    "parent": "function price() { parent::price(); }  // => Item.price, overrides:Item.price",
    "a closure": "function f(Cart $c) { g(fn() => $c->count()); }  // => Counts.count",
    "__invoke": "function f(Cart $c) { $c(); }  // => invokes:Cart.__invoke",
    "instanceof": "function f($a) { if ($a instanceof I) { $a->price(); } }  // => Item.price",
    "an array callable": "function f() { g([$this, 'price']); }  // => references:Item.price",
    "a first-class callable": "function f() { $g = total(...); }  // => references:total",
    "an attribute": "#[I('a')] function f() {}  // => decorates:Item",
}


@pytest.mark.parametrize("code", CASES.values(), ids=CASES)
def test_edges(code):
    assert_edges(using(code))


@pytest.mark.parametrize(
    ("manifest", "written", "located"),
    [
        (rb'{"autoload": {"psr-4": {"Shop\\": "src/"}}}', r"Shop\Cart\Item", "src/Cart/Item.php"),
        (rb'{"autoload": {"psr-4": {"Shop\\": "src/"}}}', r"Other\Item", None),
        (b"[1", r"Cart\Item", "src/Cart/Item.php"),
        (b"[]", "../src/Cart/Item.php", "src/Cart/Item.php"),
    ],
)
def test_an_import_is_located(manifest, written, located):
    layout = Layout(["composer.json", "src/Cart/Item.php"], lambda path: manifest)
    assert paths.locate(written, "app/A.php", layout) == located


def test_complexity_counts_decision_points():
    source = "<?php function f($a) { if ($a && $b) {} elseif ($c) {} else {} }"
    assert nodes("a.php", source) == {"f": 4}


def test_damaged_source_is_read():
    assert_survives_damage({"a.php": CART})
