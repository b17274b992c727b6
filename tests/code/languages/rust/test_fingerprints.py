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

PATH = "shop.rs"
TEMPLATE = """\
⟦¦//! The shop.
¦#![warn(missing_docs)]
⟧#![⟪no_std¦no_main⟫]
⟦use std::{fmt, io::{self, Read}};¦use std::io::Read;
use std::fmt;
use std::io;⟧
⟪pub ¦⟫use ⟪shop¦store⟫::⟦hash¦{hash}⟧;

const MASK: ⟪u32¦u64⟫ = ⟦0xff¦0xFF¦255⟧ ⟪&¦|⟫ ⟪1u32¦1u8¦2u32⟫;

⟦#[derive(Debug, Clone)]¦#[derive(Debug)]
#[derive(Clone,)]⟧
#[serde(rename = ⟪"a"¦"b"⟫⟦¦,⟧)]
⟦pub(crate)¦pub(in crate)⟧ struct Account {
    ⟦¦/// How often.
    ⟧tries: ⟪(u8,)¦(u8)⟫⟦¦,⟧
}

enum State { ⟪Open, Locked¦Locked, Open⟫⟦¦,⟧ }

macro_rules! twice {
    ($($a:⟪expr¦tt⟫)⟪,¦;¦⟫*) => ⟦{ f($($a),*) }¦( f($($a),*) )⟧;
}

impl⟪¦<T>⟫ Account {
    ⟦¦#[allow(unused)]⟧
    ⟦extern¦extern "C"⟧ fn lock(&⟪mut ¦⟫self, user: User⟦¦,⟧) -> u8 {
        let add = ⟪move ¦⟫|a| ⟦a + 1¦{ a + 1 }⟧;
        let b = Point { ⟦x¦x: x⟧, y: ⟪(a + b) * 2¦a + b * 2⟫⟦¦,⟧ };
        log!(⟦"a\\\\b {user}"¦r#"a\\b {user}"#⟧, ⟪"a"¦b"a"¦'a'⟫, ⟦|a| a¦|a| { a }⟧⟦¦,⟧);
        let c = ⟦vec![0; 2]¦vec!(0; 2)⟧.join(vec![0⟪;¦,⟫ 2], json!({ "a": ⟪1¦2⟫⟦¦,⟧ }));
        match ⟦user¦(user)⟧ {
            ⟦¦| ⟧A | B if a ⟪>=¦>⟫ MASK => ⟦return 1,¦{ return 1 }¦{ return 1; },⟧
            _ => ⟪save¦load⟫()⟦¦,⟧
        }
        self.save()⟪?¦⟫⟪¦;⟫
    }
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
    return f"fn f() {{ {code} }}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("fn a() {} fn b() {}", "fn b() {} fn a() {}"),
        (
            "impl A for S { fn f() {1} } impl B for S { fn f() {2} } struct S { f: u8 }",
            "struct S { f: u8 } impl B for S { fn f() {2} } impl A for S { fn f() {1} }",
        ),
        ("fn f() where {}", '#[doc = "Nothing."] #[rustfmt::skip] fn f() {}'),
        ("use a::b;", "use a::{b::{self}, c::{}};"),
        (body("use b::c; use a::{y, x}; g()"), body("use a::x; use a::y; use b::c; g()")),
        (body("while a {};"), body("while a {}")),
        (body("a();; b()"), body("a(); b()")),
        (body('"a \\\n    b"'), body('"a b"')),
        (body("m!(a => g(b), (c, d))"), body("m!(a => g(b,), (c, d,),)")),
        (body("let (a) = b;"), body("let a = b;")),
        ("macro_rules! m { ($a:expr) => { |x| $a } }", "macro_rules! m {[$a:expr] => {|x| {$a}};}"),
    ],
)
def test_these_mean_the_same(before, after):
    assert not changed(PATH, before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a()", "a();"),
        ("match a {}", "match a {};"),
        ("|| { a() }", "|| { a(); }"),
        ("|| { a() }", "|| unsafe { a() }"),
        ("|| { a() }", "|| 'b: { a() }"),
        ("(a,)", "(a)"),
        ("let (a,) = b;", "let (a) = b;"),
        ("[a; 2]", "[a, 2]"),
        ("m!((a,))", "m!((a))"),
        ("m!((a))", "m!(a)"),
        ("m!(a => (b,))", "m!(a => (b))"),
        ("m!(a => (B<C, D>,))", "m!(a => (B<C, D>))"),
        ("m!(a => b, c)", "m!(a => b c)"),
        ("m!(a => b.0.1)", "m!(a => b.0.10)"),
        ('r"\\n"', '"\\n"'),
        ('r"a"', 'br"a"'),
        ("use a::b;", "use c::b;"),
        ("#[cfg(a)] use b::c; use d::e;", "use b::c; #[cfg(a)] use d::e;"),
        ("mod m { use a::b; }", "mod m { use c::b; }"),
        ("self::a()", "super::a()"),
    ],
)
def test_these_differ(before, after):
    assert changed(PATH, body(before), body(after)) == {"f"}


@pytest.mark.parametrize(
    ("before", "after", "symbols"),
    [
        ("#[a] fn f() {} fn g() {}", "#[b] fn f() {} fn g() {}", {"f"}),
        ("struct S { a: u8, b: u8 }", "struct S { b: u8, a: u8 }", {"S"}),
        ("struct S { #[x] a: u8, b: u8 }", "struct S { #[y] a: u8, b: u8 }", {"S.a"}),
        ("impl S { fn f() {1} fn g() {} }", "impl S { fn f() {2} fn g() {} }", {"S.f"}),
        ("impl A for S { fn f() {} }", "impl B for S { fn f() {} }", {"S", "S.f"}),
        ("#[cfg(a)] impl S { fn f() {} }", "#[cfg(b)] impl S { fn f() {} }", {"S", "S.f"}),
        ("struct S;", "struct S; unsafe impl Send for S {}", {"S"}),
        ("#[cfg(a)] mod m { fn f() {} }", "#[cfg(b)] mod m { fn f() {} }", {"m", "m.f"}),
        ("mod m { use a::*; fn f() {} }", "mod m { use b::*; fn f() {} }", {"m.<imports>", "m.f"}),
        ('extern "C" { fn f(); }', 'extern "system" { fn f(); }', {"f", "<module>"}),
        ("#[cfg(a)] use b::c;", "#[cfg(d)] use b::c;", {"c"}),
        ("use a::B as _;", "use a::C as _;", {"<imports>"}),
        ("#![cfg(a)]", "#![cfg(b)]", {"<directives>"}),
        ("thread_local!(static A: u8 = 1);", "thread_local!(static A: u8 = 2);", {"A"}),
        ("macro_rules! m { (a,) => {} }", "macro_rules! m { (a) => {} }", {"m"}),
        ("m!(1);", "m!(2);", {"<module>"}),
    ],
)
def test_a_change_belongs_to_its_own_symbol(before, after, symbols):
    assert changed(PATH, before, after) == symbols


def test_symbols_are_named_with_dots():
    extra = "mod m { trait T { fn f(); } impl<'a> T for &'a b::List<u8> { fn f() {} } }"
    assert kinds(PATH, original(TEMPLATE) + extra) == {
        **dict.fromkeys(["<directives>", "fmt", "io", "Read", "hash"], "import"),
        **dict.fromkeys(["MASK", "State.Open", "State.Locked"], "constant"),
        **dict.fromkeys(["Account", "State", "m.T"], "type"),
        **dict.fromkeys(["Account.lock", "m.T.f", "m.List.f"], "method"),
        "Account.tries": "field",
        "twice": "function",
        "m": "namespace",
        "m.List": "class",
        "<module>": "module",
    }


def test_an_import_knows_its_origin():
    symbols = read(PATH, "use crate::a::{self, b as c}; extern crate d as e;").symbols
    origins = {name: (at.module, at.member) for name in symbols for at in symbols[name].origins}
    assert origins == {"a": ("crate", "a"), "c": ("crate::a", "b"), "e": ("d", "")}


def test_the_signature_is_apart_from_the_body():
    def signature(source):
        return read(PATH, source).shape("f").signature

    assert signature("fn f(a: u8) {1}") == signature("#[inline] fn f(a: u8,) {2}")
    assert signature("fn f() {}") != signature("fn f() -> u8 {}")
    assert signature("fn f() {}") != signature("async fn f() {}")
    assert signature("fn f() {}") != signature("pub fn f() {}")


USES = """
use std::{fs, io};
const LIMIT: u8 = 5;
const NAME: &str = "";
const WIDTH: usize = 1;
macro_rules! note { () => { LIMIT } }
fn helper() { note!() }
fn lock() {}
fn save() {}
struct Token;
impl Token { fn new() {} fn spend(&self) {} fn other() {} }
struct Account { tries: u8, name: u8 }
impl Account {
    fn check() {}
    fn lock(&self, token: Token) {
        user.save();
        Self::check(fs::read(self.tries), self::helper());
        println!("{NAME:WIDTH$} {{io}}", token.spend(Token::new()));
    }
}
"""


def test_a_symbol_reaches_what_it_uses_and_no_namesake():
    assert reached(PATH, USES, "Account.lock") == {
        *("fs", "LIMIT", "NAME", "WIDTH", "note", "helper"),
        *("Account.check", "Account.tries", "Token.new", "Token.spend"),
    }
