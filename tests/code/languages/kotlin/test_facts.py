import pytest

from tests.code.edges import assert_edges, assert_survives_damage, nodes

CART = """
    package shop
    open class Item {
      open fun price() {}
    }
    annotation class Route(val path: String)
    class Cart(val items: List<Item>, val best: Item? = null) {
      constructor(size: Int) : this(listOf(Item()))  // => Cart.Cart
      val top: Item
        get() = items[0]
      val spare by lazy { Item() }
      fun add(item: Item) {}
      fun add(name: String) {}
      fun each(from: Int = 0, visit: (Item) -> Unit) {}
      infix fun merge(other: Cart) {}
      companion object {
        fun open() = Cart(1)  // => Cart.Cart#2
      }
    }
    object Till {
      fun ring() {}
    }
    fun Cart.fill() { add("a") }  // => Cart.add#2
    fun String.shout() {}
    fun build(block: Cart.() -> Unit) {}
    """
JAVA = """
    package shop;
    public class Shelf {
      public Item getItem() { return null; }
      void f(Cart c) { c.getBest().price(); Till.INSTANCE.ring(); }  // => Item.price, Till.ring
    }
    """


def using(code):
    return {
        "shop/Cart.kt": CART,
        "shop/Shelf.java": JAVA,
        "app/A.kt": f"package app\nimport shop.*\nimport shop.Till as T\n{code}\n",
    }


CASES = {
    "an unknown receiver": "fun f(o: Other) { o.price(); o.fill(); o.each { it.price() } }",
    "a companion": 'fun f() { Cart.open().add("a") }  // => Cart.Companion.open, Cart.add#2',
    "an object by an alias": "fun f() { T.ring() }  // => Till.ring",
    "a nullable property": "fun f(c: Cart?) { c?.best!!.price() }  // => Item.price",
    "a getter": "fun f(c: Cart) { c.top.price() }  // => reads:Cart.top, Item.price",
    "a lazy property": "fun f(c: Cart) { c.spare.price() }  // => Item.price",
    "extensions": 'fun f(c: Cart) { c.fill(); "a".shout() }  // => Cart.fill, String.shout',
    "a trailing lambda": "fun f(c: Cart) { c.each { it.price() } }  // => Cart.each, Item.price",
    "one after arguments": "fun f(c: Cart) { c.each(1) { it.price() } } // => Cart.each, Item.price",
    "a lambda with a receiver": "fun f() { build { fill() } }  // => build, Cart.fill",
    "let": "fun f(c: Cart) { c.let { it.top }.price() }  // => Item.price",
    "apply": "fun f(c: Cart) { c.apply { add(top) }.fill() }  // => Cart.add, Cart.fill",
    "with": "fun f(c: Cart) { with(c) { this.fill() } }  // => Cart.fill",
    "a loop": "fun f(c: Cart) { for (i in c.items) i.price() }  // => Item.price",
    "a collection": "fun f(c: Set<Cart>) { c.map { it.top }.first().price() }  // => Item.price",
    "a smart cast": "fun f(a: Any) { if (a is Item) a.price() else a.fill() }  // => Item.price",
    "one in when": "fun f(a: Any) { when (a) { is Item -> a.price() } }  // => Item.price",
    "an infix call": "fun f(c: Cart) { c merge c }  // => Cart.merge",
    "a Java getter": "fun f(s: Shelf) { s.item.price() }  // => Item.price",
    "super": "class B : Item() {\noverride fun price() { super.price() } // => Item.price, overrides:Item.price\n}",
    "a reference": "fun f() { g(Item::price) }  // => references:Item.price",
    "an annotation": '@Route("/a")  // => decorates:Route\nfun f() {}',
}


@pytest.mark.parametrize("code", CASES.values(), ids=CASES)
def test_edges(code):
    assert_edges(using(code))


def test_complexity_counts_decision_points():
    source = "fun f(a: Int) = when (a) {\n1, 2 -> b ?: c\nelse -> d\n}"
    assert nodes("A.kt", source) == {"f": 3}


def test_damaged_source_is_read():
    assert_survives_damage({"A.kt": CART})


def test_code_that_the_grammar_misreads_keeps_its_edges_and_lines():
    source = """
        class Tap { companion object { fun make(): Tap = Tap() } }
        class Sink
        @Inject
        constructor(val tap: Tap) { fun fill() { Tap.make() } }  // => Tap.Companion.make
        fun use(sink: Sink) {
            sink.fill()  // => Sink.fill
        }
        @Deprecated("old")
        fun old() { use(x) }  // => use
        """
    assert_edges({"a.kt": source})


def test_bodies_that_close_with_no_space_are_read():
    source = """
        class A {class In {class Box {fun c() = "}${1}"}}; fun a() = In.Box().c()}  // => A.In.Box.c
        sealed class S { object X : S(); data class Y(val a: Int) : S() }
        fun use() {listOf(1).map {A().a()}}  // => A.a
        """
    assert_edges({"a.kt": source})
