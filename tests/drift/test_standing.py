import json

import pytest

SPEC = "specs/001-upload/spec.md"
CODE = "app/upload.py"
CONFIG = ".openlore/config.json"
FILES = {
    SPEC: """\
        # Upload

        ### Functional Requirements

        - **FR-001**: System MUST refuse an upload of more than 25 attachments.
        - **FR-002**: System MUST greet a visitor by name.
    """,
    CODE: """\
        def refuse_upload(attachments):
            return len(attachments) > 25

        def greet(visitor):
            return visitor.name
    """,
}


def linked(repo, requirement="FR-001", symbol="refuse_upload", flags=""):
    repo.sh(f"openlore link add 001-upload#{requirement} {CODE}::{symbol} {flags}")
    return repo.commit("Link")


@pytest.fixture
def kit(repo):
    return repo.write(FILES).commit("Upload")


def test_a_contradiction_blocks_only_once_its_requirement_has_a_link_that_can(kit):
    strictest = {"failOn": "info", "policy": {"contradiction": "error", "affected": "error"}}
    kit.write({CONFIG: json.dumps({"gate": strictest})})
    linked(kit, "FR-002", "greet").edit(CODE, "25", "30").stage()
    verdict = kit.verdict(staged=True, ranks=True)
    assert next((x.kind, x.severity) for x in verdict.findings) == ("contradiction", "info")
    assert not verdict.blocking
    kit.sh(f"openlore link add 001-upload#FR-001 {CODE}::refuse_upload")
    assert kit.found()[0] == "error contradiction FR-001 refuse_upload"


@pytest.mark.parametrize("pattern", ["001-*", "./specs/001-upload/"])
def test_history_is_shown_and_neither_blocks_nor_is_debt(kit, pattern):
    linked(kit).edit(CODE, "25", "30")
    kit.write({CONFIG: json.dumps({"gate": {"failOn": "info"}, "specs": {"history": [pattern]}})})
    assert kit.found() == ["error contradiction FR-001 refuse_upload"]  # The base's policy counts.
    kit.sh(f"git add -A; git commit -qm History {CONFIG}")
    issue = kit.json("openlore drift --staged")["issues"][0]
    assert issue["kind"] == "contradiction"
    assert issue["history"]
    assert issue["message"].endswith("(history)")
    assert ", history)" in kit.sh(f"openlore why {CODE}")
    kit.commit().edit(CODE, "def refuse_upload", "def check").commit()
    assert kit.json("openlore drift --all")["issues"] == []


def test_the_replay_counts_contradictions_and_init_demotes_the_link_behind_them(kit):
    for n in range(10):
        old, new = ("25", "30") if n % 2 == 0 else ("30", "25")
        kit.edit(CODE, old, new).commit(f"Allow {new}")
    kit.sh(f"openlore link add 001-upload#FR-001 {CODE}::greet")
    found = kit.json("openlore drift --replay 10")
    assert (found["blocked"], found["noisiest"][0]["blocked"]) == (5, 5)
    kit.sh("git clean -fdq")
    written = kit.json("openlore link --write")["written"]
    advisory = {x["requirement"]: x["advisory"] for x in written if x["requirement"]}
    assert advisory == {"FR-001": True, "FR-002": False}


def test_one_command_follows_a_reworded_scenario_and_a_deleted_spec(kit):
    feature = "features/greeting.feature"
    steps = "    Given a visitor called Ann\n    Then the page greets Ann by her name\n"
    kit.write({feature: f"Feature: Greeting\n  Scenario: By name\n{steps}"})
    kit.sh(f"openlore link add 'greeting#By name' {CODE}::greet")
    linked(kit).edit(feature, "By name", "Named visitor").edit(feature, "page", "home page")
    kit.sh("git rm -rq specs; git add -A; openlore link --fix")
    assert not kit.verdict(staged=True).blocking
    (links_file,) = kit.sh("git ls-files '*.yaml'").split()
    assert "Named visitor" in kit.read(links_file)
