import json
import sys
from types import SimpleNamespace

import psutil
import pytest

from openlore_gov.analysis.watch import Watch
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.interfaces.mcp.tools import budget, table
from tests.repo import LINKS, SPEC, spec
from tests.webshop import AUDIT, FILES, LOGIN, names


def found(agent, word):
    return [x["filePath"] for x in agent("search_code", query=word)["results"] if x["name"] == word]


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_the_next_answer_shows_every_kind_of_change(webshop, agent, monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    webshop.write({".gitignore": "build/\n*.log\n", "logs/a.log": ""})
    define = "echo 'def zebra(): ...' >"
    for script, expected in [
        ("true", []),
        (f"{define} shop/new.py", ["shop/new.py"]),
        ("mv shop/new.py logs/new.py", ["logs/new.py"]),
        ("rm logs/new.py; mkdir -p a/b", []),
        (f"{define} a/b/c.py", ["a/b/c.py"]),
        ("mv a build", []),
        ("git add -f build", ["build/b/c.py"]),
        ("echo > build/b/c.py", []),
        (f"git checkout -qb other; {define} z.py; git add -A; git commit -qm Z", ["z.py"]),
        ("git checkout -q main", []),
        ("git checkout -q other", ["z.py"]),
    ]:
        webshop.sh(script)
        assert found(agent, "zebra") == expected, script


@pytest.mark.parametrize(
    ("mounts", "asks_git"),
    [
        ({"/": "ext4", "{repo}-other": "nfs4"}, False),
        ({"/": "nfs4", "{repo}": "xfs"}, False),
        ({"/": "ext4", "{repo}": "nfs4"}, True),
        ({"/": "9p"}, True),
        ({"/": "overlay", "{repo}/src": "virtiofs"}, True),
    ],
)
def test_git_is_asked_where_the_kernel_may_not_see_an_edit(repo, monkeypatch, mounts, asks_git):
    disks = [
        SimpleNamespace(mountpoint=folder.format(repo=repo.path), fstype=kind)
        for folder, kind in mounts.items()
    ]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: disks)
    watch = Watch(Repository.discover(str(repo.path)))
    assert watch.has_news() == asks_git
    watch.close()


def test_a_decision_from_the_command_line_shows_in_the_next_answer(webshop, agent):
    assert agent("orient", task="cookie")["decisions"] == []
    name = webshop.record(LOGIN)
    assert names(agent("orient", task="cookie")["decisions"], "id") == [name]


def test_a_body_is_current_even_without_watching(webshop, agent_in):
    agent = agent_in(webshop.path, watches=False)
    assert found(agent, "record") == [AUDIT]
    webshop.write(
        {AUDIT: b"\xef\xbb\xbf# \xc3\xa9\r\n\r\n\r\ndef record(event):\r\n    return 2\r\n"}
    )
    body = agent("get_function_body", filePath=AUDIT, functionName="record")
    assert (body["startLine"], body["body"]) == (4, "def record(event):\n    return 2")
    again = agent("get_function_body", filePath=AUDIT, functionName=f"record::{AUDIT}")
    assert again["body"] == body["body"]


@pytest.mark.parametrize(
    ("tool", "key", "more"),
    [
        ("get_function_body", "filePath", {"functionName": "secret"}),
        ("get_function_skeleton", "filePath", {}),
        ("get_file_dependencies", "filePath", {}),
        ("get_change_coupling", "file", {}),
        ("why", "target", {}),
        ("annotate_story", "storyFilePath", {"description": "cookie"}),
    ],
)
def test_a_path_outside_the_repository_is_refused(webshop, agent, tmp_path, tool, key, more):
    outside = tmp_path / "outside.md"
    outside.write_text("def secret(): ...\n")
    webshop.sh(f"ln -s {outside} link.md && ln -s {tmp_path} linked")
    for path in ("../outside.md", str(outside), "link.md", "linked/outside.md", ".git/config"):
        assert "outside the repository" in agent(tool, **{key: path}, **more)["error"]
    assert outside.read_text() == "def secret(): ...\n"


def test_names_are_resolved_or_explained(webshop, agent):
    answer = agent("get_minimal_context", functionName="total")
    assert answer["candidates"] == ["shop/cart/cart.py::Cart.total", "shop/cart/invoice.py::total"]
    for name in (
        "Cart.total",
        "cart.TOTAL",
        answer["candidates"][0],
        "Cart.total::shop/cart/cart.py",
    ):
        assert agent("get_minimal_context", functionName=name)["function"]["className"] == "Cart"
    assert len(agent("analyze_impact", symbol="total")["matches"]) == 2
    assert "Did you mean lock_out" in agent("get_cluster", functionName="lockout")["error"]
    assert f"Did you mean {LOGIN}" in agent("get_function_skeleton", filePath="login.py")["error"]
    assert "not a commit" in agent("detect_changes", base="mian")["error"]


def test_a_folder_that_is_no_repository_is_an_error_and_the_session_goes_on(webshop, agent):
    assert "not a git repository" in agent("get_map", directory="../home")["error"]
    assert agent("list_spec_domains")["domains"] == ["auth"]


def test_a_repository_with_nothing_in_it_answers(agent):
    assert agent("orient", task="anything")["relevantFiles"] == []
    for tool in (
        "get_map",
        "get_landmarks",
        "detect_changes",
        "blast_radius",
        "select_tests",
        "audit_spec_coverage",
        "get_test_coverage",
        "analyze_codebase",
        "get_change_coupling",
        "get_refactor_report",
    ):
        assert "error" not in agent(tool), tool


def test_a_project_of_a_monorepo_is_served_alone(repo, agent):
    repo.write({f"{root}/{path}": text for root in "ab" for path, text in FILES.items()}).commit()
    answer = agent("orient", task="lock out", directory="b")
    assert {path[:2] for path in answer["relevantFiles"]} == {"b/"}
    assert answer["requirements"][0]["at"].startswith("b/openspec/")
    assert (
        agent("get_function_body", directory="b", filePath=LOGIN, functionName="lock_out")[
            "filePath"
        ]
        == f"b/{LOGIN}"
    )
    assert agent("list_spec_domains")["domains"] == ["a:auth", "b:auth"]
    assert agent("orient", task="lock_out")["specDomains"] == ["a:auth", "b:auth"]
    assert list(agent("get_test_coverage")["byDomain"]) == ["a:auth", "b:auth"]
    assert "a, b" in agent("generate_change_proposal", slug="x", description="lock")["error"]
    assert agent("get_spec", domain="a:auth")["specFile"] == f"a/{SPEC}"


def test_a_broken_links_file_costs_orient_only_a_note(webshop, agent):
    webshop.write({LINKS: "requirements: [", SPEC: spec(Cookie="It SHALL.")})
    answer = agent("orient", task="cookie")
    assert answer["relevantFiles"][0] == LOGIN
    assert LINKS in answer["note"]


@pytest.mark.parametrize(
    "answer", [{"a": {"rows": ["é" * 50] * 500}}, {"rows": [{"body": "é" * 9000}]}]
)
def test_an_answer_that_is_cut_stays_json_and_says_so(answer):
    text = budget.within(answer, 2000, "Ask for less.")
    assert 900 < len(text.encode()) <= 2000
    assert json.loads(text)["truncated"].endswith("Ask for less.")
    assert "[truncated" in budget.within("x" * 3000, 2000, "")


def test_any_tool_keeps_to_a_token_budget(webshop, agent):
    for tool in ("get_signatures", "get_mapping"):
        agent(tool, tokenBudget=150)
        assert len(agent.text.encode()) <= 600
        assert "Raise tokenBudget" in agent.text


def test_a_file_name_may_hold_the_separator(webshop, agent):
    webshop.write({"a b/ü [id]::x.py": "def zebra(): ...\n"})
    name = agent("orient", task="zebra")["relevantFunctions"][0]["expand"]
    assert agent("analyze_impact", symbol=name)["file"] == "a b/ü [id]::x.py"


@pytest.mark.parametrize("target", ["shop.web.app", "shop/web/app", "shop/web/new.py"])
def test_an_import_is_judged_however_it_is_named(webshop, agent, target):
    assert not agent("check_architecture", **{"from": AUDIT, "to": target})["allowed"]


def test_every_schema_keeps_to_what_geminis_api_takes():
    keywords = {"type", "description", "default", "enum", "items", "properties", "required"}
    keywords |= {"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"}
    waiting = [tool.schema for tool in table.of_preset().values()]
    while waiting:
        schema = waiting.pop()
        assert schema.keys() <= keywords
        assert schema["type"] in ("object", "array", "string", "integer", "number", "boolean")
        if "enum" in schema:
            assert schema["type"] == "string"
            assert all(each and isinstance(each, str) for each in schema["enum"])
        if schema["type"] == "array":
            waiting.append(schema["items"])
        if schema["type"] == "object":
            assert schema["properties"]
            assert set(schema["required"]) <= schema["properties"].keys()
            waiting += schema["properties"].values()


@pytest.mark.parametrize(
    ("name", "required", "choice"),
    [
        ("record_decision", {"title": "a", "rationale": "b"}, "scope"),
        ("list_decisions", {}, "status"),
        ("check_spec_drift", {}, "failOn"),
        ("get_landmarks", {}, "label"),
    ],
)
def test_an_empty_choice_counts_as_left_out(name, required, choice):
    tool = table.of_preset()[name]
    assert tool.parse(required | {choice: ""}) == tool.parse(required)
