"""No answer says dead, safe, no callers or no tests where a use may be missing from the graph."""

import pytest

from openlore_gov.analysis.calls import claims
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code import languages
from openlore_gov.code.regions import Regions
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import texts

BIG = f"{'#' * 900}\n" * 5000
FILES = {
    "shop/__init__.py": "",
    "shop/tax.py": '''\
        def in_big_file(): ...
        def in_vendored(): ...
        def in_shell(): ...
        def in_template(): ...
        def in_utf16(): ...
        def in_string(): ...
        def re_exported(): ...
        def in_comment(): ...
        def in_prose(): ...
        def recursive():
            recursive()
            recursive()
        def namesake(): ...
        def mocked(): ...
        class Sink:
            def flush(self): ...
            def drain(self): ...
        def use(thing):
            """Not in_comment."""
            thing.flush()  # Nor in_comment.
            run("shop.tax:in_string")
        ''',
    "shop/api.py": """\
        from typing import Protocol
        from shop.tax import re_exported
        class Drains(Protocol):
            def drain(self): ...
        def namesake(): ...
        def start(sink: Drains):
            namesake()
            namesake()
            sink.drain()
        """,
    "shop/visitor.py": """\
        class Visitor:
            def run(self, name): getattr(self, name)()
            def leaf(self): ...
        def beside(): ...
        """,
    "shop/hooks.py": """\
        import lib
        class Base: ...
        class Ours(Base):
            def _leftover(self): ...
        class Theirs(lib.Protocol): ...
        class Derived(Theirs):
            def _on_upgrade(self): ...
        """,
    "shop/actions.py": "class Actions:\n    def refund(self): ...\n",
    "shop/cli.py": "from shop.actions import Actions\ngetattr(made, argv[1])()\n",
    "shop/loader.py": "import importlib\nimportlib.import_module(f'shop.plugins.{kind}')\n",
    "shop/plugins/csv.py": "def convert(): ...\n",
    "web/load.js": "import(`./locales/${name}.js`);\n",
    "web/locales/de.js": "export function plural() {}\n",
    "web/other.js": "export function unloaded() {}\n",
    "web/pages/home.js": "export default function Home() {}\n",
    "Order.java": "class Order { public int getGrandTotal() { return 1; } }\n",
    "big.py": BIG + "in_big_file()\n",
    "vendor/lib.py": "in_vendored()\n",
    "run.sh": "python -c 'in_shell()'\n",
    "templates/mail.txt": "\n{{ in_template() }} {{ order.grandTotal }}\n",
    "README.md": "in_prose\n",
    "tests/test_tax.py": "def test_it():\n    patch('shop.tax.mocked')\n",
}
# Each function, with a part of the reason for doubt, or None if it is plainly dead.
DOUBTS = {
    "in_big_file": "skipped as oversized (big.py:5001)",
    "in_vendored": "skipped as vendored (vendor/lib.py:1)",
    "in_shell": "does not read (run.sh:1)",
    "in_template": "does not read (templates/mail.txt:2)",
    "in_utf16": "does not read (job.ps1:1)",
    "getGrandTotal": "does not read (templates/mail.txt:2)",
    "in_string": "in a string (shop/tax.py:21)",
    "re_exported": "imported or exported (shop/api.py:2)",
    "flush": "not resolved (shop/tax.py:20)",
    "Sink.drain": "not resolved (shop/api.py:9)",
    "leaf": "computed name (shop/visitor.py:2)",
    "refund": "computed name (shop/cli.py:2)",
    "_on_upgrade": "through a base class",
    "_leftover": None,
    "convert": "computed path (shop/loader.py:2)",
    "plural": "computed path (web/load.js:1)",
    "Home": "a framework may load",
    **dict.fromkeys(["in_comment", "in_prose", "recursive", "beside", "unloaded"]),
    "shop/tax.py::namesake": None,
}


def test_a_claim_is_confirmed_only_where_nothing_hints_at_a_use(repo):
    repo.write(FILES)
    (repo.path / "job.ps1").write_bytes("in_utf16\r\n".encode("utf-16"))
    with Workspace(str(repo.path)) as workspace:
        analysis = WorkTreeAnalysis(workspace)
        for name, doubt in DOUBTS.items():
            for kind in ("dead", "safe-to-change"):
                verdict = claims.verify(analysis, kind, name).verdict
                expected = "unverifiable" if doubt else "confirmed"
                assert verdict.outcome == expected, (kind, name, verdict)
                assert (doubt or "") in verdict.reason
        assert claims.verify(analysis, "dead", "mocked").verdict.outcome == "unverifiable"
        assert claims.verify(analysis, "safe-to-change", "mocked").verdict.outcome == "confirmed"
        analysis.close()


def test_a_source_file_that_cannot_be_searched_leaves_every_claim_open(repo, monkeypatch):
    monkeypatch.setattr(texts, "MAX_BYTES", 1 << 20)
    repo.write({"a.py": "def unused(): ...\n", "big.py": BIG})
    with Workspace(str(repo.path)) as workspace:
        analysis = WorkTreeAnalysis(workspace)
        verdict = claims.verify(analysis, "dead", "unused").verdict
        analysis.close()
    assert verdict.outcome == "unverifiable"
    assert "too large to be searched (big.py:1)" in verdict.reason


@pytest.mark.parametrize(
    "suffix", ["py", "ts", "js", "go", "rs", "java", "kt", "rb", "c", "cpp", "swift", "cs", "php"]
)
def test_comments_and_strings_are_told_from_code(suffix):
    comment = "#" if suffix in ("py", "rb") else "//"
    first = "<?php" if suffix == "php" else ""
    source = f'{first}\n{comment} a note\nx = call("some text");\n'
    regions = Regions(languages.graph_dialect_of(f"a.{suffix}"), source.encode())
    assert [regions.at(at) for at in [(1, 4), (2, 5), (2, 12)]] == ["comment", "code", "string"]
