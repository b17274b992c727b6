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

PATH = "shop.go"
TEMPLATE = """\
⟦//go:build linux && !386¦// +build linux,!386¦//go:build (linux)&&!386
// +build linux,!386⟧

⟦¦// Package shop sells.
⟧package ⟪shop¦store⟫

⟦import "os"
import "fmt"¦import (
    "fmt"

    "os"
)⟧
import ⟦¦yaml ⟧"gopkg.in/yaml.⟪v3¦v2⟫"

const (
    Open ⟪State¦int⟫ = iota⟪¦ + 1⟫
    ⟪¦_
    ⟫Locked⟦¦ // for an hour⟧
)

var mask⟦ = ¦=⟧⟦0xff¦0XFF¦255¦0377¦0o377⟧ ⟪&¦|¦&^⟫ ⟦1e3¦1E+3¦1_000.⟧

//go:embed ⟪a.txt¦b.txt⟫
⟦¦//nolint:all
⟧var page string

type Account struct {
    tries ⟪int¦uint⟫ `json:"⟪tries¦n⟫"`⟦¦;⟧
    ⟪*¦⟫Base
}

func (a ⟪*¦⟫Account) Lock(⟪user¦person⟫ string, n ⟪...¦[]⟫int⟦¦,⟧) ⟦error¦(error)⟧ {
    if ⟦a.tries¦(a.tries)⟧ ⟪>=¦>⟫ mask ⟪&&¦||⟫ ⟪!¦⟫ok {
        fmt.Println(⟦"a\\\\b"¦`a\\b`⟧, ⟪"a b"¦"a  b"⟫, ⟪'c'¦"c"⟫, n[⟪1:¦:1⟫]⟦¦,
        ⟧)
    }
    for ⟦ok¦; ok;⟧ {
        ⟪defer¦go⟫ yaml.Marshal([]*Point{⟦{1, 2}¦&Point{1, 2}⟧, ⟪nil¦{}⟫})
    }
    for ⟦i¦i, _⟧ ⟪:=¦=⟫ range ⟦n[1:]¦n[1:len(n)]⟧ {
        x = ⟪(a + b) * 2¦a + b * 2⟫⟦¦;⟧
    }
    return nil
}
"""


@seeded
@given(respelled(TEMPLATE))
def test_formatting_never_changes_a_fingerprint(source):
    assert fingerprints(PATH, source) == fingerprints(PATH, original(TEMPLATE))


@seeded
@given(respelled(TEMPLATE, edit=True))
def test_a_changed_name_operator_or_value_always_does(source):
    assert changed(PATH, original(TEMPLATE), source)


def body(code):
    return f"func f() {{\n{code}\n}}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("func a() {}\nfunc b() {}", "func b() {}\nfunc a() {}"),
        ("var a = 1\nvar b = 2", "var (\nb = 2\na = 1\n)\nvar ()\nconst ()"),
        ("const (\nA = 1\nB = 2\n)", "const (\nB = 2\nA = 1\n)"),
        ("func f() {}", "// f does nothing.\n//lint:ignore U1000 kept\nfunc f() () {;}"),
        ("// +build a b,c\n// +build d\n\npackage p", "//go:build (a || (b && c)) && d\npackage p"),
        ('// One.\n\nimport "C"', '// Two.\n\nimport "C"'),
        ('// int a;\nimport "C"', '/*\n  int a;\n*/\nimport "C"'),
        ("var x = [][]T{[]T{T{1}}}", "var x = [][]T{{{1}}}"),
        ("var x = map[K]*V{K{1}: &V{2}}", "var x = map[K]*V{{1}: {2}}"),
        ("var x = 012i", "var x = 12i"),
        (body("for ;; {}"), body("for {}")),
        (body("for _ = range x {}"), body("for range x {}")),
    ],
)
def test_these_mean_the_same(before, after):
    assert not changed(PATH, before + "\n", after + "\n")


@pytest.mark.parametrize(
    ("before", "after", "symbols"),
    [
        ("const (\nA = iota\nB\nC\n)", "const (\nA = iota\nC\nB\n)", {"B", "C"}),
        ("const (\nA = 1\nB\n)", "const (\nA = 2\nB\n)", {"A", "B"}),
        ("const (\nA = 1\nB = iota\n)", "const A = 1\nconst B = iota", {"B"}),
        (body("const (\nA = 1\nB = iota\n)"), body("const A = 1\nconst B = iota"), {"f"}),
        ("const A = 1", "var A = 1", {"A"}),
        ("type A B", "type A = B", {"A"}),
        ("var x = 010", "var x = 10", {"x"}),
        ('var x = "\\n"', "var x = `\\n`", {"x"}),
        ("var x = []any{T{}}", "var x = []any{U{}}", {"x"}),
        ("var x = []*T{&T{}}", "var x = []*T{T{}}", {"x"}),
        ("var x = s[1:len(t)]", "var x = s[1:]", {"x"}),
        ("var _ I = T{}", "var _ J = T{}", {"<module>"}),
        (body("for a(); ; {}"), body("for ; ; a() {}"), {"f"}),
        (body("for _, v := range x {}"), body("for v := range x {}"), {"f"}),
        ("func init() {a()}\nfunc init() {b()}", "func init() {b()}\nfunc init() {a()}", {"init"}),
        ("func f() {}", "//go:noinline\nfunc f() {}", {"f"}),
        ("//go:generate a\nfunc f() {}", "//go:generate b\nfunc f() {}", {"<module>"}),
        ("type T struct {a int; b int}", "type T struct {b int; a int}", {"T"}),
        ("type T struct {a int; b int}", "type T struct {a int; b uint}", {"T.b"}),
        ("//go:build a && b\npackage p", "//go:build a || b\npackage p", {"<directives>"}),
        ("//go:build !(a && b)\npackage p", "//go:build !a && b\npackage p", {"<directives>"}),
        ('// int a;\nimport "C"', '// int b;\nimport "C"', {"<directives>"}),
        ('import _ "a"', 'import . "a"', {"<imports>"}),
    ],
)
def test_a_change_belongs_to_its_own_symbol(before, after, symbols):
    assert changed(PATH, before + "\n", after + "\n") == symbols


def test_the_last_line_ending_is_optional():
    assert not changed(PATH, "var a = 1", "var a = 1\n")


def test_symbols_are_named_with_dots():
    extra = "func (l *List[T]) Len() {}\ntype Store interface { Get() }\n"
    assert kinds(PATH, original(TEMPLATE) + extra) == {
        **dict.fromkeys(["<directives>", "os", "fmt", "yaml"], "import"),
        **dict.fromkeys(["Open", "Locked", "mask", "page"], "constant"),
        **dict.fromkeys(["Account", "Store"], "type"),
        **dict.fromkeys(["Account.tries", "Account.Base"], "field"),
        **dict.fromkeys(["Account.Lock", "List.Len", "Store.Get"], "method"),
        "<module>": "module",
    }


@pytest.mark.parametrize(
    ("path", "used", "name"),
    [
        ("net/http", "http", "http"),
        ("example.com/chi/v5", "chi", "chi"),
        ("example.com/core/v1", "v1", "v1"),
        ("example.com/yaml.v3", "yaml", "yaml"),
        ("example.com/go-isatty", "isatty", "isatty"),
        ("example.com/nats.go", "nats", "nats"),
        ("example.com/json-iterator/go", "jsoniter", "<imports>"),
    ],
)
def test_an_import_is_reached_whatever_its_package_is_called(path, used, name):
    source = f'import "{path}"\n' + body(f"{used}.New()")
    assert reached(PATH, source, "f") == {name}
    assert read(PATH, source).symbols[name].origins[0].module == path


def test_the_signature_is_apart_from_the_body():
    def signature(source):
        return read(PATH, source).shape("T.f").signature

    assert signature("func (a T) f(b int) int {x()}") == signature("func (c T) f(b int,) (int) {}")
    assert signature("func (a T) f() {}") != signature("func (a T) f() int {}")
    assert signature("func (a T) f() {}") != signature("func (a *T) f() {}")


USES = """
import ("os"; "fmt")
const limit = 5
func helper() int { return limit }
func Lock() {}
func save() {}
type Token struct{}
func (t Token) Spend() {}
func (t Token) Other() {}
type Account struct { tries int; name string }
func (a *Account) check() {}
func (a *Account) Lock(t Token) {
    user.save()
    a.check(a.tries, os.Args, helper())
    t.Spend()
}
"""


def test_a_symbol_reaches_what_it_uses_and_no_namesake():
    assert reached(PATH, USES, "Account.Lock") == {
        *("os", "limit", "helper", "Account.check", "Account.tries", "Token.Spend"),
    }


def test_a_method_of_what_a_helper_returns_is_used():
    source = (
        "package a\ntype pairs []int\nfunc (p pairs) has() bool { return true }\n"
        "func load() pairs { return nil }\nfunc Check() bool { p := load(); return p.has() }\n"
    )
    assert reached("a.go", source, "Check") >= {"load", "pairs.has"}
