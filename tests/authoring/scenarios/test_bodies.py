import pytest

from openlore_gov.authoring.scenarios.scenario_coverage import UNWRITTEN
from openlore_gov.code import grammars
from tests.repo import CONFIG, LINKS, LOGIN

LOCKS = "from shop.login import lock_out\n\nassert lock_out(5)\nassert not lock_out(4)"
SCRIPT = 'const { lockOut } = await import("../../shop");\nexpect(lockOut(5)).toBe(true);'
NATIVE = {"body": "EXPECT_TRUE(lock_out(5));", "includes": ['"shop/login.h"']}


@pytest.fixture
def lockout(shop):
    links = f"requirements:\n  Lockout: [{LOGIN}::lock_out]\n"
    return shop.write({LINKS: links, "shop/clock.py": "from time import time as now\n"})


def test_a_models_test_runs_and_counts_and_is_the_one_that_a_dry_run_showed(
    lockout, agent, model_server
):
    model_server.replies({"body": "assert ("}, {"body": LOCKS})
    shown = agent("generate_tests", useLlm=True)["files"][1]
    text = lockout.sh("openlore test --generate --use-llm")
    assert "auth_lockout_test.py (1 by a model, 0 skeletons)" in text
    assert "auth › Cookie › Use has a skeleton: no code is linked to it" in text
    assert lockout.read(shown["path"]) == shown["content"]
    assert "# Written by a model (anthropic/" in shown["content"]
    assert "1 failed, 1 passed" in lockout.sh("python -m pytest -q spec-tests", code=1)
    assert agent("get_test_coverage")["taggedScenarios"] == 1
    first, second = (user for _, user in model_server.requests)
    assert all(x in first for x in ("five failures", "WHEN used", "return failures >= 5"))
    assert "it does not parse" in second


@pytest.mark.parametrize(
    ("framework", "grammar", "reply", "line"),
    [
        ("vitest", "typescript", {"body": SCRIPT}, "async ({ expect }) => {"),
        ("gtest", "cpp", NATIVE, '#include "shop/login.h"\n\n// openlore: {'),
    ],
)
def test_a_body_gets_what_it_needs(lockout, agent, model_server, framework, grammar, reply, line):
    model_server.replies(reply)
    content = agent("generate_tests", useLlm=True, framework=framework)["files"][1]["content"]
    assert line in content
    assert UNWRITTEN not in content
    assert not grammars.parse(grammar, content.encode()).has_error


@pytest.mark.parametrize(
    ("framework", "reply", "why"),
    [
        ("pytest", {"body": "assert await x"}, "does not parse"),
        ("pytest", {"body": "pass\n# assert x"}, "asserts nothing"),
        ("pytest", {"body": "def test_it():\n    assert x"}, "a whole test"),
        ("pytest", {"body": '# openlore: {"domain": "auth"}\nassert x'}, "holds a tag"),
        ("pytest", {"body": "assert x\rimport os"}, "control character"),
        ("pytest", {"body": ""}, "gave none"),
        ("pytest", 401, "refused the key"),
        ("vitest", {"body": "expect(1);\n}\nfunction other() {"}, "does not parse"),
        ("gtest", NATIVE | {"includes": ["<a>\nint b;"]}, "an include is"),
    ],
)
def test_a_bad_body_or_a_failure_leaves_the_skeleton(
    lockout, agent, model_server, framework, reply, why
):
    model_server.replies(reply)
    made = agent("generate_tests", useLlm=True, framework=framework)
    plain = agent("generate_tests", framework=framework)
    assert made["files"] == [each | {"writtenByModel": 0} for each in plain["files"]]
    assert why in "".join(made["notes"])


def test_without_a_model_the_skeletons_are_written(lockout, agent):
    made = agent("generate_tests", useLlm=True)
    assert [each["writtenByModel"] for each in made["files"]] == [0, 0]
    assert all(UNWRITTEN in each["content"] for each in made["files"])
    assert "ANTHROPIC_API_KEY" in "".join(made["notes"])


def test_a_note_says_when_the_model_saw_only_part_of_the_code(lockout, agent, model_server):
    padding = "# A comment.\n" * 200
    lockout.write({LOGIN: lockout.read(LOGIN) + padding})
    lockout.write({CONFIG: {"generation": {"chunkMaxChars": 1000}}})
    model_server.replies({"body": LOCKS})
    notes = agent("generate_tests", useLlm=True)["notes"]
    assert "For auth › Lockout › Use, the model saw only a part of the linked code." in notes
