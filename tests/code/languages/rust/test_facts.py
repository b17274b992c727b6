import pytest

from openlore_gov.code.facts import records
from tests.code.edges import assert_edges, assert_survives_damage, evaluator_of, nodes

CART = """
    use std::{collections::HashMap, io, sync::{Arc, Mutex}};
    pub type Outcome<T> = io::Result<T>;
    pub trait Priced { fn price(&self) -> u8; fn twice(&self) { self.price(); } }  // => Priced.price
    #[derive(Clone, Default)]
    pub struct Item;
    pub struct Cart { pub items: Vec<Item>, pub named: HashMap<u8, Arc<Mutex<Item>>> }
    pub enum Line { One(Item), Many { cart: Box<Cart> } }
    impl Item { pub fn new() -> Self { Item } pub fn weigh(&self) {} }
    impl Priced for Item { fn price(&self) -> u8 { 1 } }  // => overrides:Priced.price
    impl Cart {
        pub async fn open() -> Outcome<Self> { todo!() }
        pub fn items(&self) -> impl Iterator<Item = &Item> { self.items.iter() }
    }
    """


def using(code):
    return {
        "Cargo.toml": '[workspace.dependencies]\nthe-shop = { path = "shop" }',
        "shop/Cargo.toml": '[package]\nname = "the-shop"',
        "shop/src/lib.rs": "pub mod cart;\npub use self::cart::*;",
        "shop/src/cart.rs": CART,
        "app/Cargo.toml": "[dependencies]\nthe-shop.workspace = true",
        "app/src/main.rs": "use the_shop::{cart::{self, Item as Thing}, *};\n" + code,
    }


CASES = {
    "an unknown receiver": using("fn f(a: other::Item) { a.weigh(); other::Item::new(); }"),
    "aliases and modules": using("fn f(cart: u8) { cart::Item::new(); Thing.weigh(); }  // => Item.new, Item.weigh"),
    "await and ?": using("async fn f() { Cart::open().await?.items(); }  // => Cart.open, Cart.items"),
    "closures": using("fn f(c: &Cart) { c.items().map(|i| i.clone()).for_each(|i| i.weigh()); }  // => Cart.items, Item.weigh"),
    "wrappers": using("fn f(c: Cart) { for (_, i) in &c.named { i.lock().unwrap().weigh(); } }  // => Item.weigh"),
    "a default method": using("fn f() { Box::new(Item::default()).twice(); }  // => Priced.twice"),
    "a bound": using("struct S<T>(T);\nimpl<T> S<T> where T: Priced { fn f(&self) { self.0.price(); } }  // => Priced.price"),
    "patterns": using("""fn f(l: Option<Line>) { match l {
        Some(Line::One(a)) => a.weigh(),  // => Item.weigh
        Some(Line::Many { cart: a }) => a.items(),  // => Cart.items
        a => a.price() } }"""),
    "shadowing": using("fn g() {}\nfn f(a: Cart, g: fn()) { let a = &a.items[0]; a.weigh(); g(); let a = 1; a.price(); }  // => Item.weigh"),
    "a block's value": using("fn f(c: Cart) { let i = if let Some(a) = c.items.first() { let b = a; b } else { return }; i.weigh(); }  // => Item.weigh"),
    "macros": using("""fn f(i: Item) {
        assert!(matches!(i.price(), 1 | 2 if true), "{}", format!("{}", i.twice()));  // => Item.price, Priced.twice
        vec![Item::new()][0].weigh();  // => Item.new, Item.weigh
        stringify!(Cart::open()); f!(g()); }"""),
    "an inherent method comes first": using("""struct S; impl S { fn price(&self) -> u8 { 1 } }
        impl Priced for S { fn price(&self) -> u8 { self.price() } }  // => S.price"""),
    "conversions": using("""struct S;
        impl From<Item> for S { fn from(i: Item) -> S { S } }
        impl From<Cart> for S { fn from(c: Cart) -> S { S } }
        impl From<S> for String { fn from(s: S) -> String { todo!() } }
        fn f(c: Cart) { S::from(c); String::from(g()); }  // => S.from#2
        fn h() { S::from(g()); }"""),
    "through its type": using("fn f(i: Item) { Item::price(&i); }  // => Item.price"),
    "Deref": using("""struct S(Item);
        impl std::ops::Deref for S { type Target = Item; fn deref(&self) -> &Item { &self.0 } }
        fn f(s: S) { s.weigh() }  // => Item.weigh"""),
    "a closure's bound": using("fn each<F: FnMut(&Item)>(f: F) {}\nfn f() { each(|i| i.weigh()) }  // => each, Item.weigh"),
    "module files": {
        "src/lib.rs": 'mod a; #[path = "other.rs"] mod c; fn top() {}',
        "src/a.rs": "mod b; fn mid() { self::b::low() }  // => low",
        "src/a/b/mod.rs": "pub fn low() { super::mid(); super::super::top(); crate::c::far() }  // => mid, top, far",
        "src/other.rs": "pub fn far() {}",
    },
    "a function named as its module": {
        "src/lib.rs": "use crate::{load::load}; mod load; mod a; mod save; pub use save::*;",
        "src/load.rs": "pub fn load() {}",
        "src/save.rs": "pub fn save() {}",
        "src/a.rs": "use super::*; fn f() { load(); crate::save() }  // => load, save",
    },
    "an inline module sees only what it uses": {
        "src/lib.rs": """fn f() { inner::g() }  // => inner.g
            mod inner { use other::*; pub fn g() { f() } }
            mod tests { use super::*; fn t() { f() } }  // => f""",
    },
}  # fmt: skip


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_edges(files):
    assert_edges(files)


def test_tests_and_main_are_marked():
    text = "fn main() {}\n#[tokio::test] fn a() {}\n#[cfg(test)] mod t { fn b() {} }\nfn c() {}"
    scopes = evaluator_of({"a.rs": text}).program.file("a.rs").scopes
    traits = {each.id: each.traits for each in scopes if each.id}
    assert traits == {"main": records.MAIN, "a": records.TEST, "t.b": records.TEST, "c": 0}


def test_complexity_counts_decision_points():
    text = "fn f(a: bool) { while a && a { match a { true => 1, false => 2 } } }"
    assert nodes("a.rs", text) == {"f": 4}


def test_damaged_source_is_read():
    assert_survives_damage({"a.rs": CART, "b.rs": CASES["patterns"]["app/src/main.rs"]})


def test_an_extractor_holds_its_type_argument():
    source = "struct A;\nimpl A { fn save(&self) {} }\nfn f(State(a): State<Arc<A>>) { a.save() }  // => A.save"
    assert_edges({"src/lib.rs": source})
