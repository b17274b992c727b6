import pytest

from openlore_gov.code.languages.c import preprocessor
from tests.code.edges import assert_edges, assert_survives_damage, nodes

HEADER = """
    #pragma once
    namespace shop {
    struct Item { virtual int price() const = 0; void reset() {} };
    class SHOP_API Cart {
     public:
      explicit Cart(Item* item);
      void add(Item* item, int count = 1) LOCKS_EXCLUDED(mutex_);
      void add(const char* name);
      std::vector<std::unique_ptr<Item>> items GUARDED_BY(mutex_);
      std::map<int, Item*> by_id;
    };
    template <class T> struct Box { T* operator->() { return 0; } };
    }
    """
SOURCE = """
    namespace shop {
    namespace { void hidden() {} }
    Cart::Cart(Item* item) { add(item); }  // => Cart.add
    void Cart::add(Item* item, int count) { hidden(); }  // => hidden
    void Cart::add(const char* name) {}
    }
    """


def using(code):
    return {"cart.h": HEADER, "cart.cc": SOURCE, "app.cc": f"using namespace shop;\n{code}\n"}


CASES = {
    "an unknown receiver": using("void f(Other o) { o.price(); hidden(); }"),
    "overloads": using('void f(Cart& c) { c.add("a"); }  // => Cart.add#2'),
    "a constructor": using("void f(Item* i) { Cart c(i); c.add(i); }  // => Cart.Cart, Cart.add"),
    "make_unique": using(
        "void f(Item* i) { std::make_unique<Cart>(i)->add(i); }  // => Cart.Cart, Cart.add"
    ),
    "a loop": using("void f(Cart c) { for (auto& i : c.items) i->price(); }  // => Item.price"),
    "a smart pointer's own member": using("void f(Cart c) { c.items[0].reset(); }"),
    "an iterator": using("void f(Cart c) { c.by_id.find(1)->second->price(); }  // => Item.price"),
    "an arrow operator": using("void f(Box<Item> b) { b->price(); }  // => Item.price"),
    "a lambda": using("auto f = [](shop::Item& i) { i.price(); };  // => Item.price"),
    "an override": using(
        "struct B : Item { int price() const { reset(); } };  // => Item.reset, overrides:Item.price"
    ),
    "a fixture's members": using(
        "struct T { Item* i; };\nTEST_F(T, Works) { i->price(); }  // => Item.price"
    ),
}


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_edges(files):
    assert_edges(files)


def test_qts_keywords_and_default_arguments_in_braces_are_no_syntax_errors():
    source = """
        class Log : public QObject {
            Q_OBJECT
            Q_PROPERTY(int size READ size)
        public:
            int size(const Map &fields = {}, List<int> at = {1, 2}) const { return 1; }
        signals:
            void grew(int size);
        private slots:
            void add() { emit grew(size()); }  // => Log.size
        };
        """
    assert not preprocessor.parse("cpp", source.encode()).has_error
    assert_edges({"log.cc": source})


def test_complexity_counts_decision_points():
    source = "TEST(A, B) { for (auto a : b) try {} catch (...) {} }"
    assert nodes("a.cc", source) == {"A.B": 3}


def test_damaged_source_is_read():
    assert_survives_damage({"a.cc": HEADER + SOURCE})
