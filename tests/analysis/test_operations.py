"""The operations behind the tools, called without the MCP layer."""

import contextlib

import pytest

from openlore_gov.analysis.calls import call_paths
from openlore_gov.analysis.codebase import import_rules
from openlore_gov.analysis.diffs.blast_radius import blast_radius
from openlore_gov.analysis.refactoring.candidates import leaf_functions
from openlore_gov.analysis.sources.minimal_context import minimal_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.workspace import Workspace
from tests.webshop import AUDIT, LOGIN


@pytest.fixture
def analyse(webshop):
    with contextlib.ExitStack() as stack:

        def start():
            workspace = stack.enter_context(Workspace(str(webshop.path)))
            return stack.enter_context(contextlib.closing(WorkTreeAnalysis(workspace)))

        yield start


def symbols(nodes):
    return [node.symbol for node in nodes]


def test_removing_a_function_that_is_still_called_is_critical(webshop, analyse):
    webshop.edit(AUDIT, "def write_row", "def put_row")
    analysis = analyse()
    radius = blast_radius(analysis, "HEAD", depth=2)
    assert radius.removed == [f"{AUDIT}::write_row"]
    assert (symbols(radius.stale_callers), radius.risk_level) == (["record"], "critical")
    assert radius.tests.files == ["tests/test_login.py"]
    assert analysis.shown == []  # Only a tool shows anything to an agent.


def test_a_missing_path_says_whether_a_longer_or_a_reverse_one_exists(analyse):
    analysis = analyse()
    too_far = call_paths.shortest_paths(analysis, "login_view", "write_row", depth=2, limit=5)
    assert (too_far.paths, too_far.hops_beyond_depth) == ([], 4)
    backwards = call_paths.surest_path(analysis, "write_row", "login_view")
    assert (backwards.best, backwards.exists_in_reverse) == (None, True)
    assert not call_paths.surest_path(analysis, "write_row", "_forgotten").exists_in_reverse


def test_an_import_is_named_by_path_or_module_and_need_not_exist(analyse):
    analysis = analyse()
    for imported, target, exists, is_broken in [
        ("shop/web/app.py", "shop/web/app.py", True, True),
        ("shop.web.app", "shop/web/app.py", True, True),
        ("auth/login", LOGIN, True, False),
        ("shop/web/new.py", "shop/web/new.py", False, True),
        ("flask", None, False, False),
    ]:
        check = import_rules.check_import(analysis, AUDIT, imported)
        assert (check.target, check.target_exists, bool(check.broken)) == (
            target,
            exists,
            is_broken,
        )


def test_leaves_are_sorted_before_they_are_cut_and_all_are_counted(analyse):
    analysis = analyse()
    for order, first in [
        ("fanIn", ["cart_sum", "write_row"]),
        ("name", ["_forgotten", "cart_sum"]),
        ("file", ["_forgotten", "cart_sum"]),
    ]:
        leaves = leaf_functions(analysis, "shop/", order, limit=2)
        assert (symbols(leaf.node for leaf in leaves.items), leaves.total) == (first, 5)


def test_only_a_long_class_has_an_outline(webshop, analyse):
    methods = "".join(f"    def step{n}(self):\n        return {n}\n\n" for n in range(60))
    webshop.write({"shop/long.py": f"class Long:\n{methods}"})
    analysis = analyse()
    outline = minimal_context(analysis, "Long", "", limit=5).outline
    assert symbols(outline) == ["Long", *(f"Long.step{n}" for n in range(60))]
    assert minimal_context(analysis, "Cart", "", limit=5).outline == []
