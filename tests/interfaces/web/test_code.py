from openlore_gov.analysis.enforcement import Level
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.web import code, specs
from tests.repo import CONFIG, LINKS, LOGIN, SPEC, spec


def ask(repo, question, *names):
    with Workspace(str(repo.path)) as workspace:
        return question(WorkTreeAnalysis(workspace), *names)


def test_a_symbol_is_coloured_by_its_narrowest_link(shop):
    cookie = f"{LOGIN}::issue_cookie"
    links = f"requirements:\n  Cookie: [{cookie}]\n  Lockout: [{LOGIN}]\nadvisory: [{cookie}]\n"
    shop.write({LINKS: links, "shop/clock.py": "def now():\n    return 0\n"})
    levels = {row[1]: row[-1] for row in ask(shop, code.whole)["symbols"]}
    found = [levels[name] for name in ("issue_cookie", "lock_out", "now")]
    assert found == [Level.ADVISES, Level.CAN_BLOCK, Level.UNLINKED]


def test_what_linked_code_uses_is_coloured_as_the_gate_treats_it(shop):
    clock = "def now():\n    return 10\n\n\ndef unused():\n    return 20\n"
    shop.write({"shop/clock.py": clock, "shop/a.ts": "export interface Cart { add(): void }\n"})
    shop.edit(
        LOGIN, "failures >= 5", "over(failures)\n\n\ndef over(n):\n    return n >= 5"
    ).commit()
    rows = {row[1]: row for row in ask(shop, code.whole)["symbols"]}
    edits = {
        "over": (LOGIN, ">= 5"),
        "now": ("shop/clock.py", "10"),
        "unused": ("shop/clock.py", "20"),
    }
    for name, (path, text) in edits.items():
        shop.edit(path, text, f"{text}7").stage()
        blocks = bool(shop.verdict(staged=True).blocking)
        assert blocks == (rows[name][-1] == Level.CAN_BLOCK) == (name != "unused")
        shop.edit(path, f"{text}7", text)
    assert rows["Cart"][2] == "interface"
    assert ask(shop, code.search, "issuing the cookies")[0]["symbol"] == "issue_cookie"


def test_a_requirement_can_block_only_if_its_link_and_the_policy_let_it(shop):
    def levels():
        return [each["level"] for each in ask(shop, specs.listing)["specs"][0]["requirements"]]

    shop.write({SPEC: spec(Cookie="It SHALL last.", Lockout="It SHALL lock.", Other="It SHALL.")})
    shop.write({LINKS: f"{shop.read(LINKS)}advisory: [{LOGIN}::lock_out]\n"})
    assert levels() == [Level.CAN_BLOCK, Level.ADVISES, Level.UNLINKED]
    shop.write({CONFIG: '{"gate": {"policy": {"gap": "info"}}}'})
    assert levels() == [Level.ADVISES, Level.ADVISES, Level.UNLINKED]
