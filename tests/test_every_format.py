"""What works for a requirement of OpenSpec works for one of any other format.

One repository has a spec of each, so that every operation runs once for all of them.
"""

import json
import shutil

import pytest

from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.turns import after_edit
from openlore_gov.gates.turns.memory import Memory
from tests.authoring.specs.author import answer
from tests.methods import BMAD_STORY, GHERKIN, GSD, KIRO, METHODS, SCRIPT, SPEC_KIT, run
from tests.repo import Repo

OWNERS = {(each.spec, each.name) for each in METHODS}


def owners(findings, kind):
    return {(x.spec, x.requirement) for x in findings if x.kind == kind and not x.cleared}


def edit_code(repo, old, new):
    for each in METHODS:
        repo.edit(each.code, old, new)
    return repo


def require_unchanged_specs(repo):
    files = " ".join(path for each in METHODS for path in (each.path, *each.planning))
    assert repo.sh(f"git diff $(git rev-list --max-parents=0 HEAD) -- {files}") == ""


@pytest.fixture
def team(tmp_path, tmp_path_factory, monkeypatch):
    """Each requirement is linked to its function. The working directory is the repository."""
    model = tmp_path_factory.getbasetemp() / "every-format"
    if not model.exists():
        repo = Repo.create(model)
        monkeypatch.chdir(model)
        for each in METHODS:
            repo.write(each.files)
            run("link", "add", f"{each.spec}#{each.name}", f"{each.code}::{each.symbol}")
        repo.commit()
    monkeypatch.chdir(shutil.copytree(model, tmp_path / "repo"))
    return Repo(tmp_path / "repo")


def test_a_stated_value_is_guarded_and_each_report_says_where_it_stands(team):
    for each in METHODS:
        team.edit(each.code, f"= {each.number}", "= 99")
    assert owners(team.verdict().findings, "contradiction") == OWNERS
    for form in ("text", "json", "markdown", "junit", "sarif"):
        report = run("drift", "--format", form, code=1).replace("\\", "")
        assert [x.path for x in METHODS if x.path not in report] == [], form
        assert "delta" not in report
    for each in METHODS:
        team.edit(each.path, f" {each.number} ", " 99 ")
    assert not team.verdict().blocking


def test_a_gap_stands_until_it_is_answered_and_its_answer_is_pruned(team):
    edit_code(team, "return None", "return False")
    team.edit(GSD.path, "[ ]", "[x]").edit(BMAD_STORY.path, "review", "done")
    gaps = team.verdict().blocking
    assert owners(gaps, "gap") == OWNERS
    assert [gap.quote for gap in gaps if "excess_" not in gap.quote] == []
    assert owners(team.commit().verdict(debt=True).findings, "gap") == OWNERS
    run("ack", "--all", "--reason", "False is as empty as None.")
    assert not team.commit().verdict(debt=True).blocking
    for each in METHODS:
        team.edit(each.path, f" {each.number} ", f" {each.number} paid ")
    team.commit()
    run("ack", "--prune")
    assert team.sh("git ls-files '*/acks/*'") == ""


def test_a_lost_name_is_listed_though_a_plan_still_has_it(team):
    edit_code(team, "excess_", "surplus_")
    team.write({"_bmad/notes.py": "".join(f'"excess_{x.noun}"\n' for x in METHODS)}).commit()
    lost = json.loads(run("audit", "--json"))["lostNames"]
    assert {(x["specPath"], x["specLine"]) for x in lost} == {(x.path, x.line) for x in METHODS}


def test_planning_files_give_no_findings(team):
    for each in METHODS:
        for path in each.planning:
            if path.endswith((".md", ".py")):
                team.write({path: team.read(path).replace("20", "21").replace("12", "13") + "\n"})
    new = ("web/_bmad/new.py", "specs/001-albums/contracts/new.py", "features/steps/new.py")
    team.write(dict.fromkeys(new, f"import redis\n{SCRIPT}"))
    assert team.verdict(ranks=True).findings == ()


def test_links_follow_a_spec_that_moved(team):
    team.sh("\n".join(f"git mv {each.moved[0]} {each.moved[1]}" for each in METHODS))
    team.commit().commit()
    run("link", "--fix")
    edit_code(team.commit(), "return None", "return False")
    assert owners(team.verdict().blocking, "gap") == {(x.moved[2], x.name) for x in METHODS}


def test_questions_are_answered_from_every_format(team, agent_in):
    agent, digest = agent_in(team.path), run("digest")
    for each in METHODS:
        assert f"{each.path}:" in run("why", each.code)
        best = agent("orient", task=f"allow more {each.noun}")["requirements"][0]
        assert (best["domain"], best["requirement"]) == (each.spec, each.name)
        assert agent("search_specs", query=each.noun)["results"][0]["domain"] == each.spec
        assert agent("get_spec", domain=each.spec)["specFile"] == each.path
        one = agent("get_spec", domain=each.spec, requirement=each.name)
        assert (one["requirement"], each.noun in one["content"]) == (each.name, True)
        assert digest.count(f"excess_{each.noun}") == 1
        items = agent("prepare_spec_repair", domain=each.spec)["evidence"]
        assert "form" not in {item["kind"] for item in items}
    assert agent("prepare_spec_generation", domain=KIRO.spec)["template"] == ""
    coverage = agent("get_test_coverage")
    assert "User Story 1 - Fill an album" in {x["requirement"] for x in coverage["uncovered"]}
    (covered,) = coverage["covered"]
    assert covered["testFile"].startswith(GHERKIN.path)


def test_an_agent_is_shown_the_wording_that_is_in_the_work_tree(team):
    edit_code(team, "return None", "return False")
    review = run("review", code=0)
    assert [x.noun for x in METHODS if f"excess_{x.noun}" not in review] == []
    for each in METHODS:
        team.edit(each.code, f"= {each.number}", "= 99")
        team.edit(each.path, f" {each.number} ", " 99 ")
    with Workspace(str(team.path)) as workspace:
        files = [str(team.path / each.code) for each in METHODS]
        found = after_edit.findings(workspace, Memory(workspace.repo, "codex", "one"), files)
    assert owners(found, "contradiction") == set()


def test_no_command_writes_to_a_file_of_these_formats(team, model_server):
    edit_code(team, "return None", "return False")
    for each in METHODS:
        target = f"{each.spec}#{each.name}"
        refusal = run("review", "update", target, "--old", str(each.number), "--new", "9", code=2)
        assert f"Edit {each.name} at {each.path}:" in refusal
    step = run("review", "answer", f"{KIRO.spec}#{KIRO.name}", "requirement-changes")
    assert f"at {KIRO.path}:" in step
    team.commit()

    files = [word for each in METHODS for word in ("--file", each.code)]
    told = ("--title", "Say no", "--rationale", "It is clear.", "--requirement", "refuse")
    recorded = run("decisions", "record", *told, *files, "--scope", "component", "--json")
    name = json.loads(recorded)["id"]
    run("decisions", "--approve", name)
    assert "as openlore does not write" in team.sh("openlore decisions --sync")
    assert not team.verdict(staged=True).blocking
    assert team.commit().statuses() == {name: "synced"}

    assert f"{SPEC_KIT.path}:{SPEC_KIT.line}" in run("propose", "more", "allow more photos")
    run("link", "--write")
    run("test", "--generate")

    def same_domains(system, user, schema):
        if schema["title"] != "Survey":
            return answer(system, user, schema)
        domains = [{"name": x.spec, "purpose": "Any.", "paths": [x.code]} for x in METHODS]
        return {"summary": "Many things.", "domains": domains}

    model_server.reply = same_domains
    notes = json.loads(run("generate", "--yes", "--overwrite", "--json"))["notes"]
    assert [x.path for x in METHODS if x.path not in " ".join(notes)] == []
    require_unchanged_specs(team)


def test_annotating_a_story_is_no_edit_of_it(team):
    edit_code(team, "return None", "return False")
    before = [finding.id for finding in team.verdict().blocking]
    run("annotate", BMAD_STORY.path, "allow more books")
    assert "## Risk Context" in (team.path / BMAD_STORY.path).read_text()
    assert [finding.id for finding in team.verdict().blocking] == before != []
