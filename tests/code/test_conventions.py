import pytest

from openlore_gov.code import languages
from openlore_gov.code.conventions import Conventions, Definition


def test_every_row_names_folders_that_exist():
    for dialect in languages._LANGUAGES:
        assert bool(languages.load_rules(dialect).declarations) == dialect.has_symbols
        if dialect.facts:
            assert languages.load_facts(dialect).reader
            assert isinstance(languages.load_conventions(dialect), Conventions)


@pytest.mark.parametrize(
    ("path", "name", "line", "is_method", "expected"),
    [
        ("a.ts", "f", "function f() {", False, True),
        ("a.ts", "f", "export function f() {", False, False),
        ("a.js", "m", "  m() {", True, False),
        ("a.vue", "f", "function f() {", False, False),
        ("a.go", "f", "func f() {", False, True),
        ("a.go", "F", "func F() {", False, False),
        ("a.rs", "f", "fn f() {", False, True),
        ("a.rs", "f", "pub(crate) fn f() {", False, False),
        ("a.rs", "m", "    fn m(&self) {", True, False),
        ("a.c", "f", "static int f(void) {", False, True),
        ("a.c", "f", "int f(void) {", False, False),
    ],
)
def test_which_functions_are_private(path, name, line, is_method, expected):
    function = Definition(name, line, is_method, languages.dialect_of(path).is_embedded)
    assert languages.conventions_of(path).is_private(function) is expected
