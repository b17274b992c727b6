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

PATH = "Shop.swift"
TEMPLATE = '''\
// swift-tools-version:⟦¦ ⟧⟪5.9¦6.0⟫
⟦¦// swiftlint:disable all
¦/** Docs. */
⟧⟦import Foundation
import Shop¦import Shop; import Foundation⟧
⟪@testable ¦⟫import Stock

let mask⟦: ¦ : ⟧Int = ⟦0xff¦0xFF¦255⟧ ⟪&¦|⟫ ⟦10000¦10_000⟧
let note = ⟦"""
    Dear \\(name),
      bye
    """¦"""
Dear \\( name ),
  b\\
ye
"""¦"Dear \\(name),\\n  bye"¦#"Dear \\#(name),\\#n  bye"#⟧ + ⟪"a b"¦"a  b"¦"a \\(b)"⟫

enum Role { case ⟪user, admin¦admin, user⟫ }

⟦public final¦final public⟧ class Account: ⟪Base¦Record⟫ {
    ⟪var¦let⟫ tries = [⟪1¦1.0¦2⟫, 2⟦¦,⟧]
    var isLocked: Bool { ⟪true¦false⟫ }

    ⟪@objc¦@MainActor⟫⟦ ¦
    ⟧func lock(⟪_¦for⟫ user: User, after: Int = ⟪3¦4⟫) ⟪throws¦async throws¦⟫ {⟦¦ // why⟧
        if ⟦user.isAdmin¦(user.isAdmin)⟧ { return }⟦ ¦
        ⟧else { ⟪try¦try?¦try!⟫ save(⟪force¦fresh⟫: ⟦true¦(true)⟧) }
        let total = ⟪(a + b).size¦a + b.size⟫ ⟪>=¦>⟫ user⟪?¦!¦⟫.limit⟦¦;⟧
        keys.forEach⟦¦()⟧ { ⟦key¦(key)⟧ in drop(key ⟪as?¦as!⟫ Key) }
    }
}

#if ⟪os(iOS)¦os(macOS)¦!os(iOS)⟫
extension Account⟪¦ where T: Equatable⟫ {
    init⟪¦?⟫(id: Int) {}
}
#endif
'''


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
        ("func f(a: A) {}\nfunc f(b: B) {}", "func f(b: B) {}\nfunc f(a: A) {}"),
        ("class A { func f() {}\nfunc g() {} }", "class A { func g() {}\nfunc f() {} }"),
        ("func f() { return (a + b) }", "func f() { return a + b }"),
        ("func f() { if (a is B.Type) {} }", "func f() { if a is B.Type {} }"),
        ("func f() { a.b().c() }", "func f() {\n  a\n    .b()\n    .c()\n}"),
        ("func f() {}", "func f() {\n  // Nothing.\n}"),
        ("func f() { return try a.b().c() }", "func f() { return (try a.b().c()) }"),
        ("func f() { return try a.b { c } }", "func f() { return (try a.b { c }) }"),
        ("switch a { case .b(let c, _): d }", "switch a { case let .b(c, _): d }"),
        ("switch a { case A.b(c: var d): e }", "switch a { case var A.b(c: d): e }"),
        ("switch a { case (let b, let c): d }", "switch a { case let (b, c): d }"),
        ("if case .a(let b) = c, let d = e {}", "if case let .a(b) = c, let d = e {}"),
        ("func f() -> A { return a + b }", "func f() -> A { a + b }"),
        ("var x: A { return a.map { return b } }", "var x: A { a.map { b } }"),
        ("let x = [a: 1]", "let x = [\n  a: 1,\n]"),
        ('let x = "\\\\d"', 'let x = #"\\d"#'),
        ('let x = "\\u{e9}"', 'let x = "é"'),
    ],
)
def test_these_mean_the_same(before, after):
    assert not changed(PATH, before, after)


@pytest.mark.parametrize(
    ("before", "after", "symbols"),
    [
        ("let x = -(a + b)", "let x = -a + b", {"x"}),
        ("let x = a != (b && c)", "let x = a != b && c", {"x"}),
        ("let x = (!a).b", "let x = !a.b", {"x"}),
        ("let x = (a?.b).c", "let x = a?.b.c", {"x"}),
        ("let x = a?.b.c", "let x = a.b?.c", {"x"}),
        ("let x = f(a, b)", "let x = f((a, b))", {"x"}),
        ("let x = (try? a()).b", "let x = try? a().b", {"x"}),
        ("func f() { a(b) }", "func f() { a; (b) }", {"f"}),
        ("if case .a(let b, c) = d {}", "if case let .a(b, c) = d {}", {"<module>"}),
        ("if case .a(b?) = c {}", "if case let .a(b?) = c {}", {"<module>"}),
        ("if case var .a(b) = c {}", "if case let .a(b) = c {}", {"<module>"}),
        ("var (a, b) = c", "let (a, b) = c", {"a", "b"}),
        ("func f() { if a { return b() }; c() }", "func f() { if a { b() }; c() }", {"f"}),
        ("func f() { throw a }", "func f() { a }", {"f"}),
        ("let x = (a: 1)", "let x = 1", {"x"}),
        ('let x = "\\(a) \\(b)"', 'let x = "\\(a)\\(b)"', {"x"}),
        ('let x = "\\(a)// b"', 'let x = "\\(a)// c"', {"x"}),
        ('let x = "\\n"', 'let x = #"\\n"#', {"x"}),
        ('let x = """\n  a\n  """', 'let x = """\n  a\n """', {"x"}),
        ("@A @B var x = 1", "@B @A var x = 1", {"x"}),
        ("struct A { let a: B\nlet b: B }", "struct A { let b: B\nlet a: B }", {"A"}),
        ("extension A { func f() {} }", "private extension A { func f() {} }", {"A", "A.f"}),
        ("extension A { func f() {} }", "extension A: B { func f() {} }", {"A"}),
        ("#if A\n#else\nlet x = 1\n#endif", "#if B\n#else\nlet x = 1\n#endif", {"x", "<module>"}),
        ("import struct A.B", "import struct C.B", {"B"}),
        ('#error("a")\n', '#error("b")\n', {"<module>"}),
    ],
)
def test_a_change_belongs_to_its_own_symbol(before, after, symbols):
    assert changed(PATH, before, after) == symbols


def test_symbols_are_named_with_dots():
    more = "protocol P { func `do`() }\nextension A.B { subscript(i: I) -> I { i } }"
    assert kinds(PATH, original(TEMPLATE) + more) == {
        "<directives>": "import",
        "<imports>": "import",
        "<module>": "module",
        "mask": "constant",
        "note": "constant",
        "Role": "class",
        "Role.user": "field",
        "Role.admin": "field",
        "Account": "class",
        "Account.tries": "field",
        "Account.isLocked": "method",
        "Account.lock": "method",
        "Account.init": "method",
        "P": "type",
        "P.do": "method",
        "A.B": "class",
        "A.B.subscript": "method",
    }


def test_members_keep_their_type_and_condition_where_the_grammar_fails_on_if():
    source = "class A {{\n#if {}\n  func a() {{}}\n#endif\n  func b() {{}}\n}}\nfunc c() {{}}\n"
    first, second = (read(PATH, source.format(flag)) for flag in "XY")
    assert first.symbols.keys() == {"A", "A.a", "A.b", "c", "<module>"}
    assert first.shape("A.a").fingerprint != second.shape("A.a").fingerprint
    assert first.shape("A.b").fingerprint == second.shape("A.b").fingerprint


def test_the_signature_is_apart_from_the_body():
    def signature(source):
        return read(PATH, source).shape("f").signature

    assert signature("func f(a: A) { b }") == signature("func f( a : A ) { c }")
    assert signature("func f(a: A) {}") != signature("func f(_ a: A) {}")
    assert signature("func f(a: A) {}") != signature("func f(a: A) async {}")


USES = """
let limit = 5
let timeout = 3
func helper() -> Int { limit }
struct Token {
    let size = 4
    init() {}
    func spend() {}
    func other() {}
}
class Account {
    func check() {}
    func save() {}
}
extension Account {
    func audit() {}
    func lock(user: User) {
        user.save(timeout: helper())
        check(Token().spend()) { [weak self] in self?.audit() }
    }
}
"""


def test_a_symbol_reaches_what_it_uses_and_no_namesake():
    assert reached(PATH, USES, "Account.lock") == {
        *("limit", "helper", "Account.check", "Account.audit"),
        *("Token", "Token.size", "Token.init", "Token.spend"),
    }
