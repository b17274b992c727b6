import pytest

from tests.webshop import names

CODE = """\
import lib

def main(thing):
    _helper()
    thing.flush()
def _helper(): _inner()
def _inner(): ...
def _unused(): _only_for_unused()
def _only_for_unused(): ...
def public(): ...
@lib.register(
    "x",
)
def registered(): ...
class Buffer:
    def flush(self): ...
class Handler(lib.Base):
    def on_event(self): ...
main(None)
"""


def test_dead_code_is_sure_only_where_nothing_hints_at_a_use(repo, agent):
    repo.write({"app.py": CODE})
    assert {x["name"]: x["confidence"] for x in agent("find_dead_code")["candidateDead"]} == {
        **dict.fromkeys(["_unused", "_only_for_unused"], "high"),
        "public": "medium",
        **dict.fromkeys(["registered", "flush", "on_event"], "low"),
    }
    assert names(agent("find_dead_code", ifDeleted="_helper")["becomesDeadIfDeleted"]) == ["_inner"]


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("calls main _inner", "refuted"),
        ("calls main flush", "unverifiable"),
        ("reaches main _inner", "confirmed"),
        ("reaches _inner main", "refuted"),
        ("impacts _inner main", "confirmed"),
        ("dead _unused", "confirmed"),
        ("dead _inner", "refuted"),
        ("dead flush", "unverifiable"),
        ("safe-to-change _helper", "refuted"),
        ("safe-to-change _unused", "confirmed"),
        ("safe-to-change registered", "unverifiable"),
    ],
)
def test_a_claim_is_settled_only_where_the_graph_can_tell(repo, agent, claim, verdict):
    repo.write({"app.py": CODE})
    arguments = dict(zip(("kind", "subject", "object"), claim.split(), strict=False))
    assert agent("verify_claim", **arguments)["verdict"] == verdict


def test_a_decision_is_current_from_its_approval_until_it_is_superseded(shop, agent):
    name = shop.record()

    def verdict():
        return agent("verify_claim", kind="decision-current", subject=name)["verdict"]

    assert verdict() == "unverifiable"
    shop.sh(f"openlore decisions --approve {name}")
    assert verdict() == "confirmed"
    shop.record(title="Later", flags=f"--supersedes {name}")
    assert verdict() == "refuted"


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.js": "function _h() {}\nfunction setup(s) {\n  s.onopen = () => _h();\n}\nsetup(ws);\n"
        },
        {"a.py": "class A:\n    def _on_add(self): ...\ngetattr(A(), '_on_' + k)()\n"},
        {
            "a.rb": 'class A\n  def do_it; end\n  def method_missing(x)\n send("do_#{x}")\n end\nend\n'
        },
        {"a.js": "use({\n  all: function _all() {},\n});\nuse(function _b() {});\n"},
        {"A.java": "class A { private void readObject(Stream in) {} }"},
        {"a.php": "<?php class A { private function __clone() {} }"},
        {"a.js": "function doClick() {}\n", "a.html": "<a onclick='doClick()'>"},
    ],
)
def test_what_is_called_without_an_edge_is_not_called_dead(repo, agent, files):
    repo.write(files)
    found = agent("find_dead_code")
    assert found["stats"]["analyzed"]
    assert found["byConfidence"]["high"] == found["byConfidence"]["medium"] == 0


def test_an_answer_with_no_callers_or_tests_says_where_to_look(repo, agent):
    repo.write(
        {
            "a.py": "def job(): return 1\ndef old(): job()\ndef task(): return 1\ndef plain(): ...\n",
            "jobs.yml": "run: a.job\nthen: a.task\n",
        }
    ).commit()
    repo.edit("a.py", "task(): return 1", "task(): return f(2)")
    reason = "task is written in a file that the graph does not read"
    place = [{"file": "jobs.yml", "line": 2, "reason": reason}]
    context = agent("get_minimal_context", functionName="task")
    assert context["possibleCallers"] == place
    assert context["possibleTests"][0]["file"] == "jobs.yml"
    assert (
        not {"possibleCallers", "possibleTests"}
        & agent("get_minimal_context", functionName="plain").keys()
    )
    impact = agent("analyze_impact", symbol="task")
    assert impact["possibleCallers"] == place
    assert impact["recommendedStrategy"]["approach"] != "refactor freely"
    assert agent("get_subgraph", functionName="task", direction="upstream")["possibleCallers"]
    assert agent("select_tests")["possibleTests"][0]["line"] == 2
    assert agent("blast_radius")["impact"]["possibleCallers"] == place
    said = agent("detect_changes")["changedFunctions"][0]["reason"]
    assert "no caller is seen, but" in said
    assert "no test is seen to reach it" in said
    deletion = agent("find_dead_code", ifDeleted="old")
    assert (deletion["becomesDeadIfDeleted"], names(deletion["mayStillBeUsed"])) == ([], ["job"])
    assert f"jobs.yml:2  {reason}" in repo.sh("openlore graph callers task")
