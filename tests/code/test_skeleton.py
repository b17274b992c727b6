import pytest

from openlore_gov.code import excerpts, languages
from openlore_gov.code.skeleton import skeleton


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.py", 'def f(a):\n  """Doc."""\n  if a:\n    log.info("x")\n  return "# kept"  # gone\n', 'def f(a):\n  if a:\n    ...\n  return "# kept"'),
        ("a.py", 'q = """kept"""\nx = log.info("kept")\n', 'q = """kept"""\nx = log.info("kept")'),
        ("a.py", 'log.info(delete())\nlog.info("f(x)")\n', 'log.info(delete())'),
        ("a.ts", "/** Doc. */\nfunction f() {\n  console.log(\n1);\n  g();\n}\n", "function f() {\n  g();\n}"),
        ("a.go", 'package a\n// F.\nfunc F() {\n\tlog.Printf("x")\n\tlog.Fatal("y")\n}\n', 'package a\nfunc F() {\n\tlog.Fatal("y")\n}'),
        ("a.rs", '/// F.\nfn f() {\n    debug!("x");\n    g();\n}\n', "fn f() {\n    g();\n}"),
    ],
)  # fmt: skip
def test_a_skeleton_keeps_all_that_runs_but_logging(path, source, expected):
    assert "\n".join(skeleton(languages.graph_dialect_of(path), source.encode())) == expected


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ('def f(\n  a,\n):\n  """Add\n  up.\n\n  More."""', 1),
        ("/**\n * Add\n * up.\n * @param a\n */\n@Deco(\n  1)\nf(a) {}", 8),
        ("x()\n/// Add up.\n#[inline]\nfn f() {}", 4),
    ],
)
def test_a_summary_is_the_first_paragraph_of_the_docs(source, line):
    lines = source.split("\n")
    assert excerpts.summary(lines, line, len(lines)) == "Add up."


def test_an_empty_statement_is_kept():
    source = b"void f() {\n  while (g()) ;\n  ; // Nothing.\n}\n"
    lines = skeleton(languages.graph_dialect_of("a.c"), source)
    assert lines == ["void f() {", "  while (g()) ;", "  ;", "}"]
