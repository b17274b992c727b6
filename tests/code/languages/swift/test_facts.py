import pytest

from tests.code.edges import assert_edges, assert_survives_damage, nodes

CART = """
    protocol Priced { func price() }
    extension Priced { func twice() { price() } }  // => Priced.price
    struct Item: Priced {
      func price() {}  // => overrides:Priced.price
      static func free() -> Item { Item() }
    }
    enum Event { case added(Item) }
    class Cart {
      var items: [Item] = []
      var top: Item? { items.first }
      init(size: Int) {}
      convenience init() { self.init(size: 1) }  // => Cart.init
      func add(_ item: Item, count: Int = 1) {}
      func add(named name: String) {}
      func each(limit: Int = 0, visit: (Item) -> Void) {}
    }
    extension String { func shout() {} }
    """


def using(body):
    return {"Cart.swift": CART, "App.swift": f"func f(c: Cart, e: Event, o: Other) {{\n{body}\n}}"}


CASES = {
    "an unknown receiver": using("o.price()"),
    "labels": using('c.add(named: "a")  // => Cart.add#2'),
    "labels that fit nothing": using('"a".shout(times: 2)'),
    "an extension of a library's type": using('"a".shout()  // => String.shout'),
    "an initialiser": using("Cart().add(.free())  // => Cart.init#2, Cart.add, Item.free"),
    "guard let": using(
        "guard let i = c.top else { return }  // => reads:Cart.top\ni.twice()  // => Priced.twice"
    ),
    "if let": using("if let i = c.items.last { i.price() }  // => Item.price"),
    "a trailing closure": using("c.each { $0.price() }  // => Cart.each, Item.price"),
    "a loop": using("for i in c.items.filter({ _ in true }) { i.price() }  // => Item.price"),
    "a payload": using("switch e { case .added(let i): i.price() }  // => Item.price"),
    "an operand": using("let n = 1 + c.items[0].price()  // => Item.price"),
}


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_edges(files):
    assert_edges(files)


def test_complexity_counts_decision_points():
    assert nodes("a.swift", "func f() { guard a && b else { return } }") == {"f": 3}


def test_damaged_source_is_read():
    assert_survives_damage({"a.swift": CART})
