from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.web import code
from tests.repo import LINKS, LOGIN


def test_a_symbol_is_coloured_by_its_narrowest_link(shop):
    cookie = f"{LOGIN}::issue_cookie"
    links = f"requirements:\n  Cookie: [{cookie}]\n  Lockout: [{LOGIN}]\nadvisory: [{cookie}]\n"
    shop.write({LINKS: links, "shop/clock.py": "def now():\n    return 0\n"})
    with Workspace(str(shop.path)) as workspace:
        levels = {row[1]: row[-1] for row in code.whole(WorkTreeAnalysis(workspace))["symbols"]}
    found = [levels[name] for name in ("issue_cookie", "lock_out", "now")]
    assert found == [code.WIDELY, code.EXACTLY, code.UNLINKED]
