import pytest
from hypothesis import given

from tests.code.fingerprinting import (
    changed,
    fingerprints,
    kinds,
    original,
    reached,
    read,
    respelled,
    seeded,
)

PATH = "shop.cc"
TEMPLATE = """\
⟦¦// NOLINT
¦/** Docs. */
⟧⟦#include <map>
#include "a.h"¦#include "a.h"
#  include<map>⟧
#pragma pack⟦¦ ⟧(⟪1¦2⟫)
using ⟪std¦boost⟫::string;
#⟦¦  ⟧define TWICE(x)⟦ ¦ \\
    ⟧(⟦(x)+(x)¦( x ) + \\
  ( x )⟧ ⟪*¦/⟫ 2)⟦¦ // why⟧

namespace shop {
⟦const int¦int const⟧ kMask = ⟦0xff¦0xFF¦255⟧ ⟪&¦|⟫ ⟪1u¦1¦2u⟫;
enum class Role { ⟪User, Admin¦Admin, User⟫⟦¦,⟧ };

template <⟪class T¦class T, int N⟫>
class Account : ⟪public¦private⟫ Base⟦<A<T>>¦<A<T> >⟧ {
 ⟪public¦protected⟫:
  ⟪[[nodiscard]] ¦⟫int Lock(⟦const User& user¦User const &user⟧, int after = ⟪3¦4⟫)⟪ const¦⟫ {
    if (⟦user.tries¦(user.tries)⟧ ⟪>=¦>⟫ kMask) ⟦return 0;¦{ return (0); }¦{
      return 0;;
    }⟧
    else ⟦Log("a b");¦{ Log("a "
      "b"); }¦Log(R"(a b)");⟧
    for (⟪;a;¦a;;¦;;a⟫) ⟦{}¦;⟧
    int sizes[] = {⟪1¦-1⟫, ⟪'a'¦"a"¦L'a'⟫, ⟦1.5f¦1.50F⟧, ⟦1000¦1'000⟧⟦¦,⟧};
    return ⟪(a + b) * 2¦a + b * 2⟫ + user⟪.¦->⟫id;
  }⟦¦;⟧

 private:
  int tries_⟪¦ = 0⟫;
};

#if ⟦defined(A) && B¦defined( A ) && \\
    (B)⟧ ⟪>¦<⟫ 1
void Store::Save() {}
#⟦¦ ⟧endif⟦¦  // A⟧
}⟦¦  // namespace shop⟧
"""


@seeded
@given(respelled(TEMPLATE))
def test_formatting_never_changes_a_fingerprint(source):
    assert fingerprints(PATH, source) == fingerprints(PATH, original(TEMPLATE))


@seeded
@given(respelled(TEMPLATE, edit=True))
def test_a_changed_name_operator_or_value_always_does(source):
    assert changed(PATH, original(TEMPLATE), source)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("void f(int) {}\nvoid f(char) {}", "void f(char) {}\nvoid f(int) {}"),
        ("struct A { void f(); void g(); };", "struct A { void g(); void f(); };"),
        ("void f() { if (a) b; else { if (c) d; } }", "void f() { if (a) b; else if (c) d; }"),
        ("void f() { do a; while (b); }", "void f() { do { a; } while (b); }"),
        ("bool x = (a < 1) || (b == 2);", "bool x = a < 1 || b == 2;"),
        ("const unsigned long x = -1;", "unsigned long const x = - 1;"),
        ('#define A "a b"\n', '#define A "a " \\\n  "b"\n'),
    ],
)
def test_these_mean_the_same(before, after):
    assert not changed(PATH, before, after)


@pytest.mark.parametrize(
    ("before", "after", "symbols"),
    [
        ("decltype(a) x;", "decltype((a)) x;", {"x"}),
        ("decltype(auto) x = a;", "decltype(auto) x = (a);", {"x"}),
        ("decltype(auto) f() { return a; }", "decltype(auto) f() { return (a); }", {"f"}),
        ("int x = f(a, b);", "int x = f((a, b));", {"x"}),
        ("int x = max(a);", "int x = (max)(a);", {"x"}),
        ("int x = SUM * 2;", "int x = (SUM) * 2;", {"x"}),
        ("int x = TWICE(a + b);", "int x = TWICE((a + b));", {"x"}),
        ("int x = (a ? b : c) = d;", "int x = a ? b : c = d;", {"x"}),
        ("int x = (a = b) ? c : d;", "int x = a = b ? c : d;", {"x"}),
        ("int x = (a & b) == c;", "int x = a & b == c;", {"x"}),
        ("auto x = 0xFFFFFFFF;", "auto x = 4294967295;", {"x"}),
        ("int x = 010;", "int x = 10;", {"x"}),
        ('auto x = "\\x4" "1";', 'auto x = "\\x41";', {"x"}),
        ('auto x = "a";', 'auto x = L"a";', {"x"}),
        ("const int* x;", "int* const x;", {"x"}),
        ("void f() { if (a) b; c; }", "void f() { if (a) { b; c; } }", {"f"}),
        (
            "void f() { if (a) if (b) c; else d; }",
            "void f() { if (a) { if (b) c; } else d; }",
            {"f"},
        ),
        ("#define A(x) x\n", "#define A (x) x\n", {"A"}),
        ("#define A a + +b\n", "#define A a ++b\n", {"A"}),
        ('#define A "a  b"\n', '#define A "a b"\n', {"A"}),
        ("struct A { int a; int b; };", "struct A { int b; int a; };", {"A"}),
        ("struct A { void f(); };", "class A { void f(); };", {"A", "A.f"}),
        ("enum class A { B = 1, C };", "enum class A { B = 2, C };", {"A.B", "A.C"}),
        ("#ifdef A\nint x;\n#endif\n", "#ifndef A\nint x;\n#endif\n", {"x", "<module>"}),
        ("#pragma pack(1)\nstruct A {};", "struct A {};\n#pragma pack(1)\n", {"A"}),
        ('extern "C" { void f(); }', 'extern "C" {} void f();', {"f"}),
        ("using namespace a;", "using namespace b;", {"<imports>"}),
    ],
)
def test_a_change_belongs_to_its_own_symbol(before, after, symbols):
    assert changed(PATH, before, after) == symbols


def test_an_include_guard_is_no_condition():
    header = "#ifndef {0}\n#define {0}\nint f();\n#endif\n"
    assert "f" not in changed(PATH, header.format("A_H"), header.format("B_H"))


def test_symbols_are_named_with_dots():
    assert kinds(PATH, original(TEMPLATE)) == {
        "<directives>": "import",
        "<imports>": "import",
        "<module>": "module",
        "string": "import",
        "TWICE": "function",
        "shop": "namespace",
        "shop.kMask": "constant",
        "shop.Role": "class",
        "shop.Role.User": "field",
        "shop.Role.Admin": "field",
        "shop.Account": "class",
        "shop.Account.Lock": "method",
        "shop.Account.tries_": "field",
        "shop.Store.Save": "method",
    }


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("template <class T> T& A<T>::get() {}", {"A.get"}),
        ("A::~A() {}\nbool A::operator ==(A) {}", {"A.~A", "A.operator=="}),
        ("A::operator bool() const {}", {"A.operator bool"}),
        ("namespace a::b { namespace { int x, *y; } }", {"a.b", "a.b.x", "a.b.y"}),
        ("typedef struct { void (*run)(); } Job;", {"Job", "Job.run"}),
        ("enum Color { kRed };", {"Color", "Color.kRed", "kRed"}),
        ("TEST(Shop, Locks) {}", {"Shop.Locks"}),
        ("class EXPORT A : public B { public: int f() { return 1; } };", {"A", "A.f"}),
        ("class EXPORT DB final { public: int f(); };", {"DB", "DB.f"}),
        ("class A { int n GUARDED_BY(m); void f() LOCKS(m); };", {"A", "A.n", "A.f"}),
        ("class A { std::set<B> all_the_items_ GUARDED_BY(m); };", {"A", "A.all_the_items_"}),
        ("class A { B* const b GUARDED_BY(m); };", {"A", "A.b"}),
        ("class A { B *the_next_batch_\n GUARDED_BY (mutex_); };", {"A", "A.the_next_batch_"}),
        ("struct A { enum { kSize = 1 }; };", {"A", "A.kSize"}),
        ("EXPORT thing_t* make_thing(void);", {"make_thing"}),
        ("BEGIN_NAMESPACE\nnamespace a { int f() {} }", {"a", "a.f"}),
    ],
)
def test_names_are_found_in_declarators_and_around_macros(source, names):
    assert kinds(PATH, source).keys() - {"<module>"} == names


def test_a_body_behind_a_macro_counts_for_its_function():
    source = "class A {{\n  std::string f() const LOCKS_EXCLUDED(m) {{ return {}; }}\n}};"
    first, second = (read(PATH, source.format(value)).shape("A.f") for value in "ab")
    assert first.fingerprint != second.fingerprint


def test_the_signature_is_apart_from_the_body():
    def signature(source):
        return read(PATH, source).shape("f").signature

    assert signature("const A f(int a) { b; }") == signature("A const f( int a ) { c; }")
    assert signature("int f(int a) {}") != signature("int f(long a) {}")
    assert signature("int f(int a) {}") != signature("long f(int a) {}")


USES = """
#define BASE 2
#define LIMIT (BASE + 1)
namespace shop {
enum Color { kRed, kBlue };
int helper() { return LIMIT; }
void Save() {}
struct Token { Token(); int size; void Spend(); void Other(); };
void Account::Check() {}
void Account::Audit() {}
void Account::Lock(User* user) {
  user->Save();
  this->Audit();
  Check(helper(), kBlue, Token().Spend());
}
}
"""


def test_a_symbol_reaches_what_it_uses_and_no_namesake():
    assert reached(PATH, USES, "shop.Account.Lock") == {
        *("BASE", "LIMIT", "shop.helper", "shop.kBlue", "shop.Account.Check", "shop.Account.Audit"),
        *("shop.Token", "shop.Token.Token", "shop.Token.size", "shop.Token.Spend"),
    }


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("  return a+1;", "\n    // Why.\n    return a + 1;", False),
        ("a+1", "a+2", True),
        ("F(x) x", "F (x) x", True),
        ("F(x) x\n", "F(x) x ", True),
    ],
)
def test_what_macros_keep_from_parsing_is_compared_by_its_tokens(old, new, counts):
    source = "API(int) EXPORT f(int a) LOCKED(m) @ {\n#define F(x) x\n  return a+1;\n}\n"
    before, after = (read("a.cc", text) for text in (source, source.replace(old, new)))
    assert before.outline.errors
    shapes = [{name: f.shape(name).fingerprint for name in f.symbols} for f in (before, after)]
    assert (shapes[0] != shapes[1]) == counts
