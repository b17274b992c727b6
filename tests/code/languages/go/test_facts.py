import pytest

from tests.code.edges import assert_edges, assert_survives_damage, nodes

SHOP = """
    package shop
    type Pricer interface { Price() int }
    type Item struct{}
    type Items []*Item
    type Cart struct { Item; ByName map[string]*Item; all Items }
    type Box[T any] struct { held T }
    func (b *Box[E]) Take() E { return b.held }
    func Open() (c *Cart, err error) { return }
    func Same[T any](a T) T { return a }
    """
METHODS = """
    package shop
    func (i *Item) Price() int { return 1 }  // => overrides:Pricer.Price
    func (c Cart) sum() { for _, i := range c.all { i.Price() } }  // => Item.Price
    """


def using(code):
    head = 'package main\nimport (\n"example.test/m/v2/shop"\n"other.test/list"\n)\n'
    return {
        "go.mod": "module example.test/m/v2",
        "shop/a.go": SHOP,
        "shop/b.go": METHODS,
        "main.go": head + code,
    }


CASES = {
    "an unknown receiver": using("func f(l *list.Item) { l.Price(); list.Open() }"),
    "results and embedding": using(
        "func f() { c, _ := shop.Open(); c.Price() }  // => Open, Item.Price"
    ),
    "a map": using(
        'func f(c shop.Cart) { if i, ok := c.ByName[""]; ok { i.Price() } }  // => Item.Price'
    ),
    "an interface": using("func f(p shop.Pricer) { p.Price() }  // => Pricer.Price"),
    "generics": using(
        "func f(b shop.Box[shop.Item]) { shop.Same(b.Take()).Price() }  // => Same, Box.Take, Item.Price"
    ),
    "a type switch": using(
        "func f(a any) { switch b := a.(type) { case *shop.Item: b.Price() } }  // => Item.Price"
    ),
    "shadowing": using("func f() { shop := shop.Same(1); shop.Open() }  // => Same"),
    "a callback": using("func f() { list.Each(shop.Open) }  // => references:Open"),
}


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_edges(files):
    assert_edges(files)


def test_complexity_counts_decision_points():
    assert nodes("a.go", "package a\nfunc f(a bool) { for a && a { if a {} } }") == {"f": 4}


def test_damaged_source_is_read():
    assert_survives_damage({"a.go": SHOP + METHODS})
