"""A scenario's test data, and the code as it was before a story, are not stated names."""

import pytest

from openlore_gov.specs import stated_names
from openlore_gov.specs.formats import bmad, gherkin


def names(outline):
    [(title, stated)] = outline.clauses.items()
    return [each.name.text for each in stated_names.expected(title, stated)]


def doc_string(step, content):
    return f'{step}\n"""\n{content}\n"""\n'


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (doc_string('Given a file "lib/steps.py" with:', "STEP_DIRS = 1"), []),
        (doc_string('Given a file "run.sh" with:', "shop `--dry-run`"), ["--dry-run"]),
        (doc_string('Given a file "shop.toml" with:', "max_items = 1"), ["shop.toml", "max_items"]),
        (doc_string('Then "setup.py" has:', "max_items = 1"), ["setup.py", "max_items"]),
        (doc_string("When I post:", '{"max_items": "A pair of shoes"}'), ["max_items"]),
        ('When I run "serve.py" with:\n| MAX_ITEMS | 3 |', ["serve.py", "MAX_ITEMS"]),
        ('Given the items:\n| A pair of shoes |\nThen I see "A pair of shoes"', []),
        (doc_string("Then I see:", '"Your cart is empty"'), ["Your cart is empty"]),
    ],
)
def test_what_a_test_supplies_is_not_stated(steps, expected):
    assert names(gherkin.read(f"Feature: Shop\nScenario: Pay\n{steps}\n")) == expected


@pytest.mark.parametrize(
    ("criterion", "expected"),
    [
        ("Given `cart.py`, when the refactoring is applied, then `pay.py` exists", ["pay.py"]),
        ("Given `cart.py`, when it is refactored, then `cart.py` is short", ["cart.py"]),
        ("Given `max_items` is 3, when the cart is updated, then it is full", ["max_items"]),
    ],
)
def test_the_code_before_a_story_is_not_stated(criterion, expected):
    story = f"# Story 1.1: Pay\n\n## Acceptance Criteria\n\n1. {criterion}\n"
    assert names(bmad.read(story, "docs/stories/1.1.pay.md")) == expected
