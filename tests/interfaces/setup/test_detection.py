import json

CONFIG = ".openlore/config.json"
FEATURE = "Feature: Cart\n  Scenario: Add\n    Given a cart\n    Then it has an item\n"
KIT = "### Functional Requirements\n\n- **FR-001**: System MUST keep the cart.\n"
KIRO = "### Requirement 1: Cart\n\n#### Acceptance Criteria\n\n1. THE system SHALL keep the cart\n"
PRD = "## Functional Requirements\n\n- FR1: A user can keep a cart\n"


def test_init_finds_specs_anywhere_but_in_fixtures_examples_and_copies(repo):
    foreign = ["examples/a/features", "tests/fixtures", "vendor/x/features", "lib/templates"]
    own = ["features", "qa/cart", "qa/pay", "api/src/test/resources/shop"]
    repo.write({f"{folder}/f{n}.feature": FEATURE for n, folder in enumerate(own + foreign)})
    repo.write(
        {
            "plans/001-cart/spec.md": KIT,
            "web/package.json": "{}",
            "web/.kiro/specs/cart/requirements.md": KIRO,
            "_bmad/bmm/prd.md": PRD,
            "product/prd.md": PRD,
            CONFIG: '{"sync": {"onPush": false}}\n',
        }
    )
    assert "not read: 1 Kiro file at web/.kiro/specs/*/" in repo.sh("openlore doctor")
    found = repo.json("openlore init")
    assert repo.read(CONFIG).startswith('{"sync": {"onPush": false}, "specs"')
    assert json.loads(repo.read(CONFIG))["specs"]["files"] == {
        "spec-kit": ["plans/*/spec.md"],
        "kiro": ["web/.kiro/specs/*/requirements.md"],
        "bmad": ["product/prd*.md"],
        "gherkin": [
            "features/**/*.feature",
            "api/src/test/resources/shop/**/*.feature",
            "qa/**/*.feature",
        ],
    }
    counts = {x["format"]: (x["specs"], x["requirements"]) for x in found["formats"]}
    assert counts == {"spec-kit": (1, 1), "kiro": (1, 1), "bmad": (1, 1), "gherkin": (4, 4)}
    assert found["problems"] == []
    assert [x["found"] for x in repo.json("openlore doctor") if "found" in x] == found["formats"]


def test_a_package_with_specs_is_a_project_where_nothing_above_it_has_any(repo):
    repo.write({"web/package.json": "{}", "web/.kiro/specs/cart/requirements.md": KIRO})
    (found,) = repo.json("openlore init")["formats"]
    assert (found["project"], found["where"]) == ("web", ["web/.kiro/specs"])


def test_what_yields_no_requirement_is_named_but_not_at_every_commit(repo):
    draft = ".kiro/specs/cart/requirements.md"
    repo.write({draft: "# To do\n", CONFIG: '{"specs": {"files": {"gherkin": ["qa/*.feature"]}}}'})
    repo.stage()
    idle = f"{CONFIG}: qa/*.feature in specs.files.gherkin matches no spec file."
    problems = repo.json("openlore init")["problems"]
    assert problems[0].startswith(f"{draft}:1: it has no requirement")
    assert problems[1:] == [idle]
    assert set(problems) <= set(repo.verdict(staged=True).notes)
    repo.commit().write({"a.py": "a = 1\n"}).stage()
    assert repo.verdict(staged=True).notes == (idle,)
    for command in ("init", "doctor", "drift --staged"):
        output = repo.sh(f"openlore {command}")
        assert "rite a requirement in .kiro/specs" in output
        assert "spec.md" not in output


def test_spec_kits_files_in_openspecs_folder_are_named(repo):
    repo.write({"specs/001-cart/spec.md": KIT, CONFIG: '{"openspecPath": "."}'})
    said = "specs/001-cart/spec.md:1: it is spec-kit's, but is read as OpenSpec's"
    (problem,) = repo.json("openlore init")["problems"]
    assert problem.startswith(said)
    assert said in repo.sh("openlore doctor")


def test_specs_in_a_submodule_that_the_config_lacks_are_named(repo):
    plans = {"001-cart/spec.md": KIT, "openspec/specs/a/spec.md": "### Requirement: A\nIt SHALL.\n"}
    repo.write({f"specs/{path}": text for path, text in plans.items()})
    repo.sh(
        "cd specs && git init -q && git add -A && git commit -qm Plans && cd .. "
        "&& git submodule -q add ./specs specs"
    )
    kit, openspec = repo.json("openlore init")["problems"]
    assert "add specs/*/spec.md to specs.files.spec-kit" in kit
    assert "set openspecPath to specs/openspec" in openspec
    repo.write({CONFIG: {"specs": {"files": {"spec-kit": ["specs/*/spec.md"]}}}})
    said = repo.sh("openlore doctor")
    assert "1 spec with 1 requirement" in said
    assert "not read" not in said
