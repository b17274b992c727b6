import re

import pytest

from tests.repo import SPEC, spec

SCRIPT = {"app.ts": "export function run() {}\n"}
NATIVE = "int run() { return 0; }\n"


def depending_on(*packages):
    return {"package.json": {"devDependencies": dict.fromkeys(packages, "1")}}


@pytest.mark.parametrize(
    ("files", "framework"),
    [
        ({"app.cpp": NATIVE}, "gtest"),
        ({"app.cpp": f"#include <catch2/catch_all.hpp>\n{NATIVE}"}, "catch2"),
        (SCRIPT, "vitest"),
        (SCRIPT | depending_on("@playwright/test"), "playwright"),
        (SCRIPT | depending_on("@playwright/test", "vitest"), "vitest"),
    ],
)
def test_the_framework_follows_the_code(repo, agent, files, framework):
    repo.write({SPEC: spec(Run="It SHALL run."), **files})
    assert agent("generate_tests")["framework"] == framework


@pytest.mark.parametrize(
    ("files", "error"),
    [
        ({"app.go": "package app\n\nfunc Run() {}\n"}, "no framework suits Go. Name one of pytest"),
        ({}, "no framework suits a project with no code"),
        ({"app.py": "def run():\n    pass\n", ".gitignore": "spec-tests/\n"}, "git ignores spec-"),
    ],
)
def test_tests_that_could_not_count_are_not_written(repo, agent, files, error):
    repo.write({SPEC: spec(Run="It SHALL run."), **files})
    assert error in agent("generate_tests", dryRun=False)["error"]
    assert not (repo.path / "spec-tests").exists()


@pytest.mark.parametrize("framework", ["pytest", "gtest", "vitest"])
@pytest.mark.parametrize("name", ["Use", "A very long name " * 5], ids=["short", "long"])
def test_scenarios_with_one_name_get_tests_with_different_names(repo, agent, framework, name):
    scenarios = f"#### Scenario: {name}\n- **THEN** so\n\n" * 3
    repo.write({SPEC: f"## Requirements\n\n### Requirement: Run\nIt SHALL run.\n\n{scenarios}"})
    (file,) = agent("generate_tests", framework=framework)["files"]
    openings = re.findall(r"(?m)^(?:def |TEST\(|test\().*", file["content"])
    assert len(set(openings)) == 3
