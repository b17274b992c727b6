import pytest
from hypothesis import given

from openlore_gov.code.fingerprints.symbols import Origin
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

PATH = "shop.js"
TEMPLATE = """\
⟦"use strict";¦'use strict'⟧
const ⟦{ a, b }¦{b, a,}⟧ = require(⟪"./shop"¦"./store"⟫)⟦;¦⟧

⟪const¦let⟫ api = {
  ⟦retries¦"retries"⟧: ⟦.5¦0.50¦5e-1⟧,
  ⟦get¦'get'⟧(⟪id¦key⟫) { return ⟦((a, b), c)¦(a, b, c)⟧ ⟪===¦==⟫ ⟪null¦undefined⟫ }⟦¦,⟧
};

function⟪*¦⟫ Account() {⟦¦ // why⟧
  for (⟪;a;¦a;;¦;;a⟫) ⟦;¦{}⟧
  for (const x ⟪of¦in⟫ y) ⟦x++;¦{ x++ }⟧
  switch (a) { case ⟪1¦"1"⟫: b()⟦;¦;;⟧ ⟪break;¦⟫ default: c() }
}
Account.prototype.lock = function () { return ⟪new (a())()¦new a()()⟫ };
exports.open = ⟦async (a) =>¦async a =>⟧ ⟪({})¦{}⟫⟦;¦⟧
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
        ("(function () {})()", ";(function () {}())"),
        ("x = { 1: a, 1.5: b }", "x = { '1': a, '1.5': b }"),
        ("x = (a?.b)?.c", "x = a?.b?.c"),
        ("x = [a, b]", "x = [a, b,]"),
        ("x = `${ a }`", "x = `${a}`"),
        ("if (a) b; else if (c) d", "if (a) { b } else { if (c) { d } }"),
        ("do a(); while (b)", "do { a() } while (b);"),
        ("while (a = b) c", "while ((a = b)) c"),
        ("const a = { f() {}, g() {} }", "const a = { g() {}, f() {} }"),
    ],
)
def test_these_mean_the_same(before, after):
    assert not changed(PATH, before, after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("(a?.b)()", "a?.b()"),
        ("(a?.b.c)[0]", "a?.b.c[0]"),
        ("x = [a,]", "x = [a,,]"),
        ("x = { a: 'b' }", "x = { a: b }"),
        ("x = { a: 1 }", "x = { [a]: 1 }"),
        ("x = { '1.0': a }", "x = { 1.0: a }"),
        ("x = { '1e3': a }", "x = { 1e3: a }"),
        ("x = 010", "x = 10"),
        ("x = a - (b - c)", "x = a - b - c"),
        ("x = a && (b || c)", "x = a && b || c"),
        ("x = () => a", "x = () => { a }"),
        ("x = /a b/", "x = /a  b/"),
        ("x = t`\\n`", "x = t`\n`"),
        ("x = css`a:b`", "x = css`a: b;`"),
        ("f((a, b))", "f(a, b)"),
        ("(0, a.b)()", "a.b()"),
        ("if (a) b; c", "if (a) { b; c }"),
        ("if (a); b", "if (a) b"),
        ("if (a) { if (b) c } else d", "if (a) if (b) c; else d"),
        ("function f() { return a }", "function f() { return\na }"),
        ("const a = { ...b, f() {} }", "const a = { f() {}, ...b }"),
        ("const { a = 1 } = require('m')", "const { a = 2 } = require('m')"),
        ("const a = require('m')(1)", "const a = require('m')(2)"),
        ("#!/bin/node\n", "#!/bin/bun\n"),
    ],
)
def test_these_differ(before, after):
    assert changed(PATH, before, after)


@pytest.mark.parametrize(
    ("before", "after", "symbols"),
    [
        ("var a = 1, b = 2", "var a = 1, b = 3", {"b"}),
        ("var a = 1, b = 2", "let a = 1, b = 2", {"a", "b", "<module>"}),
        ("const a = { f() { 1 }, b: 1 }", "const a = { f() { 2 }, b: 1 }", {"a.f"}),
        ("function A() {}\nA.size = 1", "function A() {}\nA.size = 2", {"A"}),
        ("window.size = 1", "window.size = 2", {"<module>"}),
    ],
)
def test_a_change_belongs_to_its_own_symbol(before, after, symbols):
    assert changed(PATH, before, after) == symbols


@pytest.mark.parametrize(
    ("source", "symbols"),
    [
        ("const api = { get() {}, size: 1 }", {"api": "constant", "api.get": "method"}),
        ("exports.a = () => {}; module.exports.b = 1", {"a": "function", "b": "constant"}),
        ("A.prototype.m = function () {}", {"A.m": "method"}),
        ("module.exports = function run() {}", {"run": "function"}),
        ("module.exports = { a() {}, b }", {"default": "constant", "a": "function"}),
        ("export default () => {}", {"default": "function"}),
        ("export default { a() {} }", {"default": "constant", "default.a": "method"}),
        ("const A = class { static a = 1 }", {"A": "class", "A.a": "field"}),
    ],
)
def test_symbols_are_named_as_their_users_know_them(source, symbols):
    assert kinds(PATH, source) == symbols | {"<module>": "module"}


def test_each_require_has_its_origin():
    source = """
        const a = require("a"), { b: c } = require("./b"), d = require("d").e;
        const log = require("debug")("shop");
        require("polyfill");
    """
    symbols = read(PATH, source).symbols
    assert {name: symbol.origins for name, symbol in symbols.items() if symbol.origins} == {
        "a": (Origin("a"),),
        "c": (Origin("./b", "b"),),
        "d": (Origin("d", "e"),),
        "log": (Origin("debug"),),
        "<imports>": (Origin("polyfill"),),
    }


USES = """
const api = { get() { return this.send() }, send() {}, remove() {} };
exports.one = () => api.get();
exports.any = (verb) => api[verb]();
exports.both = () => module.exports.one();
"""


@pytest.mark.parametrize(
    ("name", "used"),
    [
        ("one", {"api.get", "api.send"}),
        ("any", {"api", "api.get", "api.send", "api.remove"}),
        ("both", {"one", "api.get", "api.send"}),
    ],
)
def test_a_symbol_reaches_the_functions_of_an_object(name, used):
    assert reached(PATH, USES, name) == used
