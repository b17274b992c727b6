import pytest

from openlore_gov.code.facts.layout import Layout
from openlore_gov.code.facts.records import MAIN
from openlore_gov.code.languages.c.facts import locate
from tests.code.edges import assert_edges, assert_survives_damage, evaluator_of, nodes

HEADER = """
    #ifndef CART_H
    #define CART_H
    #ifdef __cplusplus
    extern "C" {
    #endif
    typedef struct cart cart;
    SHOP_API int add(cart *c, int n);
    static inline int twice(cart *c) { return add(c, 2); }  // => add
    #define ADD_ONE(c) add(c, 1)  // => add
    #ifdef __cplusplus
    }
    #endif
    #endif
    """
SOURCE = """
    #include "cart.h"
    struct cart { int (*add)(int); };
    static int grow(void);
    int add(cart *c, int n) { return grow(); }  // => grow
    int grow(void) { return 0; }
    """


def using(code):
    return {"cart.h": HEADER, "cart.c": SOURCE, "app.c": f'#include "cart.h"\n{code}\n'}


CASES = {
    "a definition, not its prototype": using("void f() { add(0, 1); }  // => cart.c::add"),
    "another file's static function": using("void f() { grow(); }"),
    "a header's function and macro": using(
        "void f() { twice(0); ADD_ONE(0); }  // => twice, ADD_ONE"
    ),
    "a pointer in a field": using("void f(cart *c) { c->add(1); }"),
    "a parameter hides a function": using("void f(int (*add)(int)) { add(1); }"),
    "a table of functions": using("struct cart c = { .add = add };  // => references:add"),
    "a macro's parameter": using("#define APPLY(add) add(1)"),
    "branches that each open a brace": using(
        "#if A\nvoid f(int a) {\n#else\nvoid f() {\n#endif\nadd(0, 1); }  // => add"
    ),
    "disabled code": using("#if 0\nvoid f() { add(0, 1); }\n#endif"),
}


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_edges(files):
    assert_edges(files)


@pytest.mark.parametrize(
    ("written", "found"),
    [("time.h", "src/time.h"), ("<time.h>", None), ("<shop/cart.h>", "include/shop/cart.h")],
)
def test_includes_are_located(written, found):
    layout = Layout({"src/time.h", "include/shop/cart.h"}, lambda path: b"")
    assert locate(written, "src/a.c", layout) == found


@pytest.mark.parametrize(
    ("path", "defined", "starts"),
    [("a.c", "app_main setup", "app_main"), ("a.cpp", "setup loop blink", "setup loop")],
)
def test_firmware_has_entry_points(path, defined, starts):
    source = "".join(f"\nvoid {name}() {{}}" for name in defined.split())
    scopes = evaluator_of({path: source}).program.file(path).scopes
    assert [each.name for each in scopes if each.traits & MAIN] == starts.split()


def test_complexity_counts_decision_points():
    assert nodes("a.c", "int g(); int f(int a) { if (a && g()) return 1; }") == {"f": 3}


def test_damaged_source_is_read():
    assert_survives_damage({"a.c": HEADER + SOURCE})
