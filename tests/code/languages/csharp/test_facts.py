import pytest

from openlore_gov.code.facts.layout import Layout
from openlore_gov.code.languages.csharp import paths
from tests.code.edges import assert_edges, assert_survives_damage, nodes

CART = """
    namespace Shop;
    public partial class Cart {
      public List<Item> Items { get; } = new();
      public Item Item { get; set; }
      public Item Top => Items[0];
      public Cart() : this(1) {}  // => Cart.Cart#2
      Cart(int size) {}
      public static Cart Open() => new();  // => Cart.Cart
      public void Add(Item item) {}
      public void Add(string name) {}
      public void Each(Action<Item> visit) {}
      public void Each(Action<int, Item> visit) {}
      public async Task<Item> Load() { return Top; }  // => reads:Cart.Top
      public T Get<T>() { return default(T); }
    }
    public static class Extras {
      public static Box<T> Wrap<T>(this Box<T> box, int n) { Wrap(box); return box; }  // => Extras.Wrap#2
      public static Box<T> Wrap<T>(this Box<T> box) => box;
      public static void Shout(this string text) {}
      public static void Sum(this IEnumerable<Item> items, int a, int b) {}
      public static void Drop(this Cart cart) { Clear(); }
    }
    public class Box { public void Open() {} }
    public class Box<T>(T held) { public T Open() => held; }
    public class RouteAttribute : Attribute {}
    """


def using(code, head="using Shop;"):
    return {
        "Shop/Cart.cs": CART,
        "Shop/More.cs": "namespace Shop { partial class Cart { public void Clear() {} } }",
        "Shop/Item.cs": "namespace Shop; public class Item { public virtual void Price() {} }",
        "App/A.cs": f"{head}\nnamespace App {{ class A : Item {{ {code}\n}} }}",
    }


CASES = {
    "an unknown receiver": using("void F(Other o, dynamic d) { o.Price(); d.Clear(); }"),
    "a partial class": using(
        "void F() { var c = Cart.Open(); c.Clear(); } // => Cart.Open, Cart.Clear"
    ),
    "a property named as its type": using("void F(Cart c) { c?.Item?.Price(); }  // => Item.Price"),
    "a property that hides a class": using("Other Cart { get; } void F() { Cart.Clear(); }"),
    "a getter": using("void F(Cart c) { c.Top.Price(); }  // => reads:Cart.Top, Item.Price"),
    "overloads": using('void F(Cart c) { c.Add("a"); }  // => Cart.Add#2'),
    "overloads by a lambda": using(
        "void F(Cart c) { c.Each((n, i) => i.Price()); } // => Cart.Each#2, Item.Price"
    ),
    "a loop": using("void F(Cart c) { foreach (var i in c.Items) i.Price(); }  // => Item.Price"),
    "LINQ": using("void F(Cart[] c) { c.Select(a => a.Item).First().Price(); }  // => Item.Price"),
    "await": using(
        "async void F(Cart c) { (await c.Load()).Price(); } // => Cart.Load, Item.Price"
    ),
    "a type argument": using(
        "void F(Cart c) { c.Get<Item>().Price(); } // => Cart.Get, Item.Price"
    ),
    "out var": using(
        "void F(Dictionary<int, Cart> d) { d.TryGetValue(1, out var c); c.Clear(); } // => Cart.Clear"
    ),
    "a pattern": using("void F(object o) { if (o is Cart c) c.Clear(); }  // => Cart.Clear"),
    "a generic extension": using(
        "void F(Box<Item> b) { b.Wrap().Open().Price(); } // => Extras.Wrap#2, Box#2.Open, Item.Price"
    ),
    "extensions of library types": using(
        'void F(Cart c) { "a".Shout(); c.Items.Sum(1, 2); }  // => Extras.Shout, Extras.Sum'
    ),
    "base": using(
        "override void Price() { base.Price(); }  // => Item.Price, overrides:Item.Price"
    ),
    "a local function": using("void F() { int a = 1; G(); void G() {} }  // => A.F.G"),
    "a method group": using("void F() { Run(Price); }  // => references:Item.Price"),
    "an attribute": using('[Route("a")] void F() {}  // => decorates:RouteAttribute'),
    "a full name": using("void F() { Shop.Cart.Open(); }  // => Cart.Open", ""),
    "using static": using("void F() { Open(); }  // => Cart.Open", "using static Shop.Cart;"),
    "an alias": using("void F() { C.Open(); }  // => Cart.Open", "using C = Shop.Cart;"),
    "a global using": {
        **using("void F() { Cart.Open(); }  // => Cart.Open", ""),
        "App/Usings.cs": "global using Shop;",
    },
}


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_edges(files):
    assert_edges(files)


@pytest.mark.parametrize(
    ("written", "located"),
    [("Acme.Shop.Data", "src/Acme.Shop/Data"), ("Acme.Web", "src/Web"), ("Other.Web", None)],
)
def test_a_namespace_is_located_by_custom(written, located):
    layout = Layout(["Acme.sln", "src/Acme.Shop/Data/A.cs", "src/Web/B.cs"], bytes)
    assert paths.locate(written, "src/Web/B.cs", layout) == located


def test_complexity_counts_decision_points():
    source = "class A { int F(int a) => a switch { 1 => b ?? c, _ => 2 }; }"
    assert nodes("A.cs", source) == {"A": 1, "A.F": 3}


def test_damaged_source_is_read():
    assert_survives_damage({"A.cs": CART})
