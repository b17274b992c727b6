from openlore_gov.code import extraction
from openlore_gov.code.resolve.resolver import Dependency, Resolver
from openlore_gov.foundation.cache import Cache, digest

FILES = {
    "shop/cart.py": "from shop.prices import Price\ndef total():\n    return Price().net()\n",
    "shop/prices.py": "class Price:\n    def net(self): ...\n",
    "shop/unrelated.py": "def other(): ...\n",
    "p/A.java": "package p;\nclass A { void f(B b) { b.g(1); } }",
    "p/B.java": "package p;\nclass B { void g() {} void g(int n) {} }",
    "vendor/lib.py": "def f(): f()\n",
    "made.py": "# @generated\ndef f(): f()\n",
    "README.md": "# Shop\n",
}
OF_CART = [
    Dependency("total", "shop/prices.py", "Price.net", "calls", 0.9, 3),
    Dependency("total", "shop/prices.py", "Price", "instantiates", 1.0, 3),
]


def resolve(path, files=FILES, cache=None):
    """A file's dependencies, and the files that were read to find them."""
    read = set()

    def content(path):
        read.add(path)
        return files[path].encode()

    blobs = {path: digest(text.encode()) for path, text in files.items()}
    return set(Resolver(blobs, content, cache or Cache()).dependencies(path)), read


def test_only_the_files_that_an_answer_needs_are_read():
    assert resolve("shop/cart.py") == (set(OF_CART), {"shop/cart.py", "shop/prices.py"})


def test_a_namespace_needs_the_files_of_its_own_language():
    expected = {Dependency("A.f", "p/B.java", "B.g#2", "calls", 0.9, 2)}
    assert resolve("p/A.java") == (expected, {"p/A.java", "p/B.java"})


def test_facts_are_kept_in_the_cache(tmp_path):
    cache = Cache(str(tmp_path))
    resolve("shop/cart.py", cache=cache)
    cache.close()
    assert resolve("shop/cart.py", cache=Cache(str(tmp_path))) == (set(OF_CART), set())


def test_files_that_the_graph_leaves_out_have_no_dependencies():
    for path in ("vendor/lib.py", "made.py", "README.md", "missing.py"):
        assert resolve(path)[0] == set()


def test_a_file_that_breaks_its_reader_has_no_dependencies(monkeypatch):
    monkeypatch.setattr(extraction, "extract", lambda *arguments: 1 / 0)
    assert resolve("shop/cart.py") == (set(), {"shop/cart.py"})


def test_a_long_chain_of_results_is_followed():
    chain = "".join(f"def f{n}(): return f{n + 1}()\n" for n in range(90))
    source = f"def use(): f0().m()\n{chain}def f90(): return A()\nclass A:\n    def m(self): ...\n"
    assert Dependency("use", "a.py", "A.m", "calls", 0.9, 1) in resolve("a.py", {"a.py": source})[0]
