"""The twins have the same words, so only a format's own evidence can tell them apart."""

import pytest

from openlore_gov import api
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import suggestions
from openlore_gov.foundation.workspace import Workspace

TWIN = "def {}(basket):\n    return basket.total > 10\n"
TWINS = {"shop/a.py": TWIN.format("first"), "shop/b.py": TWIN.format("second_one")}
SENTENCE = "The basket total MUST be over ten."
SPEC_KIT = f"# Feature\n\n### Functional Requirements\n\n- **FR-001**: {SENTENCE}\n"
ONE, TWO = "specs/001-cart", "specs/002-gift"
BOTH = {f"{ONE}/spec.md": SPEC_KIT, f"{TWO}/spec.md": SPEC_KIT}
KIRO = f"### Requirement 1: Total\n\n#### Acceptance Criteria\n\n1. {SENTENCE}\n"
STORY = f"# Story 1.2: Cart\n\n## Acceptance Criteria\n\n1. {SENTENCE}\n\n### File List\n\n"
TEST = "from shop.b import second_one\n\n{}\ndef test_it(x):\n    second_one(x)\n"


def suggested(repo):
    with Workspace(str(repo.path)) as workspace:
        return [x for x in suggestions.suggest(WorkTreeAnalysis(workspace)) if x.requirement]


@pytest.mark.parametrize(
    ("files", "spec", "reason"),
    [
        (
            {**BOTH, "shop/b.py": f"# Spec 002, FR-001\n{TWINS['shop/b.py']}"},
            "002-gift",
            "line 1 cites the requirement",
        ),
        (
            {
                **BOTH,
                f"{TWO}/tasks.md": "- [x] T001 Test in tests/test_b.py\n",
                "tests/test_b.py": TEST.format("# FR-001: the basket total"),
            },
            "002-gift",
            "the test at tests/test_b.py:3 cites the requirement and calls it",
        ),
        (
            {
                ".kiro/specs/cart/requirements.md": KIRO,
                ".kiro/specs/cart/tasks.md": "- [x] 1. Add `second_one`\n  - _Requirements: 1.1_\n",
            },
            "cart",
            "tasks.md:1 cites the requirement and names `second_one`",
        ),
        (
            {"_bmad-output/implementation-artifacts/1-2-cart.md": f"{STORY}- shop/b.py\n"},
            "1-2-cart",
            "1-2-cart.md:9 names the file",
        ),
        (
            {
                "features/cart.feature": "Feature: Cart\n Scenario: Total\n  Given a basket of 3\n",
                "features/steps/cart.py": TEST.format("@given('a basket of {count}')"),
            },
            "cart",
            "its step defined at features/steps/cart.py:3 calls it",
        ),
    ],
)
def test_a_format_s_own_evidence_decides_between_twins(repo, files, spec, reason):
    best = suggested(repo.write({**TWINS, **files}))[0]
    assert (best.spec, best.written) == (spec, "shop/b.py::second_one")
    assert reason in best.evidence
    assert best.is_adopted


def test_an_id_that_could_be_of_either_spec_is_no_evidence(repo):
    found = suggested(repo.write({**TWINS, **BOTH, "shop/b.py": f"# FR-001\n{TWINS['shop/b.py']}"}))
    assert found
    assert not any("cites" in reason for each in found for reason in each.evidence)


def test_the_commit_that_added_a_spec_points_at_its_code(repo):
    repo.write({"shop/a.py": TWINS["shop/a.py"]}).commit()
    repo.write({**TWINS, f"{ONE}/spec.md": SPEC_KIT}).commit()
    best = suggested(repo)[0]
    assert best.path == "shop/b.py"
    assert any("with the spec or its tasks" in reason for reason in best.evidence)


@pytest.mark.parametrize(
    "files",
    [
        {f"{TWO}/tasks.md": "- [x] T001 Write shop/b.py\n"},
        {"shop/b.py": f"# Spec 002, FR-001\n{TWINS['shop/b.py']}"},
    ],
)
def test_the_gate_ranks_like_requirements_by_their_tasks_and_by_cited_ids(repo, files):
    before = {**TWINS, **BOTH, **files}
    repo.write(before).commit()
    repo.write({"shop/b.py": before["shop/b.py"].replace(">", "<")}).sh("git add -A")
    issues = api.drift(str(repo.path), staged=True)["issues"]
    assert issues[0]["domain"] == "002-gift"


def test_an_id_s_digits_and_a_spec_s_own_sketches_lead_to_no_link(repo):
    sketch = {f"{ONE}/contracts/cart.py": TWINS["shop/a.py"]}
    other = {"shop/c.py": 'def code():\n    return "001"\n'}
    assert suggested(repo.write({f"{ONE}/spec.md": SPEC_KIT, **sketch, **other})) == []
