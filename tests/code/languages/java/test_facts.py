import pytest

from tests.code.edges import assert_edges, assert_survives_damage, nodes

CART = """
    package shop;
    import java.util.*;
    public class Cart {
      public List<Item> items;
      int size;
      Cart() { this(1); }  // => Cart.Cart#2
      Cart(int size) {}
      public static Cart open() { return new Cart(); }  // => Cart.Cart
      public int size() { return size; }
      public void add(Item item) {}
      public void add(String name) {}
      public void add(Item a, Item b) { add(a); }  // => Cart.add
      public interface Visitor { void visit(Item item); }
      public void each(Visitor visitor) {}
      class Inner { int twice() { return size(); } }  // => Cart.size
    }
    """


def using(code):
    head = "package app;\nimport shop.*;\nimport static shop.Cart.open;\n"
    return {
        "src/shop/Cart.java": CART,
        "src/shop/Item.java": "package shop; public class Item { public void price() {} }",
        "src/app/A.java": f"{head}class A extends Item {{ {code}\n}}",
    }


CASES = {
    "an unknown receiver": using("void f(Other o, Cart c) { o.price(); c.items.size(); }"),
    "a static import": using("void f() { var c = open(); c.size(); }  // => Cart.open, Cart.size"),
    "overloads": using(
        'void f(Cart c) { c.add("a"); c.add(this, this); }  // => Cart.add#2, Cart.add#3'
    ),
    "a loop": using("void f(Cart c) { for (var i : c.items) i.price(); }  // => Item.price"),
    "a stream": using(
        "void f(Cart c) { c.items.stream().forEach(i -> i.price()); }  // => Item.price"
    ),
    "a lambda for an interface": using(
        "void f(Cart c) { c.each(i -> i.price()); }  // => Cart.each, Item.price"
    ),
    "super": using(
        "public void price() { super.price(); }  // => Item.price, overrides:Item.price"
    ),
    "a method reference": using("void f() { run(Item::price); }  // => references:Item.price"),
    "an anonymous class": using(
        "Object o = new Cart.Visitor() { public void visit(Item i) {} };  // => overrides:Cart.Visitor.visit"
    ),
}


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_edges(files):
    assert_edges(files)


def test_complexity_counts_decision_points():
    source = "class A { void f(int a) { switch (a) { case 1: case 2: default: } } }"
    assert nodes("A.java", source) == {"A": 1, "A.f": 3}


def test_damaged_source_is_read():
    assert_survives_damage({"A.java": CART})
