import pytest

from openlore_gov.code import languages
from openlore_gov.code.extraction import extract
from tests.code.edges import nodes

CLASS = "class A:\n{}\n    def two(self): ...\n"
CONFLICT = "<<<<<<< a\n    def one(self):\n=======\n    def one(s):\n>>>>>>> b\n        pass"


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.go", "package a\nfunc a() {\n\tif x {\n\t\ty()\n}\nfunc b() {}\n", "a b"),
        ("a.ts", "function a() {\n  x()\n\nfunction b() {\n}\n", "a b"),
        ("a.py", "def a():\n    x(1,\n\ndef b(): ...\ndef c(): ...\n", "a b c"),
        ("a.rb", "class A\n  def a\n    x\n\n  def b\n  end\nend\n", "A A.a A.b"),
        ("a.py", CLASS.format(CONFLICT), "A A.one A.two"),
        ("a.py", CLASS.format("    x = 1").replace("\n", "\r"), "A A.two"),
    ],
)
def test_a_file_in_mid_edit_keeps_its_other_functions(path, source, expected):
    assert sorted(nodes(path, source)) == expected.split()


@pytest.mark.parametrize(
    ("source", "has_errors"),
    [
        ('const fs = await original<typeof import("node:fs")>();', False),
        ('const a = <a href="/go?code=...&state=1&next=home" />;', False),
        ('const a = <a href="/go?a=1&b=2" ;', True),
    ],
)
def test_valid_code_that_the_grammar_lacks_is_no_syntax_error(source, has_errors):
    assert extract(languages.graph_dialect_of("a.tsx"), source.encode())[0].has_errors == has_errors
