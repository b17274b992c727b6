import pytest

from tests.code.edges import assert_edges, assert_survives_damage, nodes

SHOP = """
    import typing as t
    from contextlib import contextmanager

    T = t.TypeVar("T")

    class Item:
        def price(self): ...
        def pop(self): ...

    class Box(t.Generic[T]):
        def __init__(self, held: T): self.held = held
        def take(self) -> T: ...

    class Cart:
        items: list[Item]
        def __init__(self): self.spare = Item()
        def add(self): return self
        @property
        def first(self) -> "Item | None": ...
        @classmethod
        def make(cls): return cls()  # => Cart.__init__
        def __enter__(self) -> t.Self: ...

    @contextmanager
    def borrowed():
        yield Item()
    """


def using(code):
    return {
        "src/shop/__init__.py": "",
        "src/shop/cart.py": SHOP,
        "tests/use.py": f"from shop.cart import *\n{code}",
    }


CASES = {
    "an unknown receiver": using("def f(options, d: dict): options.pop(); d.pop(); {}.pop()"),
    "a constructor": using(
        "def f(): Cart().add()  # => Cart.__init__, Cart.add, instantiates:Cart"
    ),
    "an annotation": using("def f(c: 'Optional[Cart]'): c.add()  # => Cart.add"),
    "an alias": using("D = t.Annotated[Cart, 1]\ndef f(c: D): c.add()  # => Cart.add"),
    "a field": using("def f(c: Cart): c.spare.price()  # => Item.price"),
    "a getter": using("def f(c: Cart): c.first.price()  # => Item.price, reads:Cart.first"),
    "a list": using("def f(c: Cart): [i.price() for i in sorted(c.items)]  # => Item.price"),
    "a list's own method": using("def f(c: Cart): c.items.pop().price()  # => Item.price"),
    "a dict": using("def f(d: dict[str, Item]):\n for _, i in d.items(): i.pop()  # => Item.pop"),
    "a generic": using("def f(): Box(Item()).take().pop()  # => Box.__init__, Box.take, Item.pop"),
    "with": using("def f(c: Cart):\n with c as d: d.add()  # => Cart.add"),
    "a context manager": using("def f():\n with borrowed() as i: i.pop()  # => borrowed, Item.pop"),
    "isinstance": using("def f(a):\n if isinstance(a, Item): a.pop()  # => Item.pop"),
    "only in that branch": using("def f(a):\n if isinstance(a, Item): pass\n else: a.pop()"),
    "what is appended": using(
        "def f():\n a = []\n a.append(Item())\n a[0].price()  # => Item.price"
    ),
    "a default": using("def f(g=borrowed): g()  # => invokes:borrowed"),
    "a subclass keeps its type": using(
        "class Big(Cart):\n def more(self): ...\n"
        "def f(): Big.make().add().more()  # => Cart.make, Cart.add, Big.more"
    ),
    "what callers pass": using("def f(i): i.pop()  # => Item.pop\ndef g(): f(i=Item())  # => f"),
    "a shadowed name": using("def f(borrowed): borrowed()"),
    "callbacks and decorators": using(
        "def wrap(f): ...\n@wrap  # => decorates:wrap\ndef f(): map(borrowed)  # => references:borrowed"
    ),
    "the order of bases": {
        "a.py": """
        class A:
            def run(self): ...
        class B(A): ...  # => inherits:A
        class C(A):
            def run(self):  # => overrides:A.run
                super().run()  # => A.run
        class D(B, C):
            def _go(self): self.run()  # => C.run
        """
    },
    "imports": {
        "app/__init__.py": "from .inner.tools import _cut as cut\nfrom . import other",
        "app/inner/tools.py": "def _cut(): ...\ndef loads(): ...",
        "app/json.py": "def loads(): ...",
        "app/other.py": """
        import json, app.inner.tools as tools
        from app import cut, other
        def f(): cut()  # => _cut
        def g(): tools.loads()  # => app/inner/tools.py::loads
        def h(): json.loads()
        def i(): other.f()  # => f
        """,
    },
    "nested functions and cycles": {
        "a.py": """
        class A(B): ...
        class B(A): ...
        def outer():
            def inner(): return outer()  # => outer
            x = x.next
            return lambda: inner().y(A().z())  # => outer.inner
        """
    },
    "a syntax error": {"a.py": "def a(): ...\ndef b(): x = = 1\ndef c(): a()  # => a"},
}


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_edges(files):
    assert_edges(files)


def test_complexity_counts_decision_points():
    source = "def f(a):\n if a and a.b: pass\n elif a: [x for x in a if x]\n def g(): return 1 if a else 2"
    assert nodes("a.py", source) == {"f": 6, "f.g": 2}


def test_damaged_source_is_read():
    assert_survives_damage({"a.py": SHOP})
