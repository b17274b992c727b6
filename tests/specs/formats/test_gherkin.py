import re

import pytest

from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import formats
from openlore_gov.specs.formats import gherkin

FEATURE = '''\
Feature: Sign in
  Background:
    Given an account

  @FR-001 @wip @JIRA-7
  Scenario Outline: Lockout
    When <count> attempts fail
    Then the account is <state>
    Examples:
      | count | state  |
      | 5     | locked |

  Rule: Admins
    Background:
      Given an admin

    @JIRA-7
    Example: Greeting
      Then the page says
        """
        Scenario: Hello
        """

  Rule: Guests
    Example: Greeting
      Then the menu has
        | Help |

    Scenario:
      When they leave
      Then the cart is emptied
'''


def test_each_scenario_is_a_requirement():
    requirements = gherkin.read(FEATURE).spec.requirements.values()
    assert [(each.name, each.line, each.ids) for each in requirements] == [
        ("Lockout", 6, ("FR-001", "@FR-001")),
        ("Greeting (Admins)", 18, ()),
        ("Greeting (Guests)", 25, ()),
        ("the cart is emptied", 29, ()),
    ]


def test_clauses_have_backgrounds_examples_tables_and_doc_strings():
    stated = gherkin.read(FEATURE).clauses
    assert [(each.line, each.text, each.is_condition) for each in stated["Lockout"]] == [
        (3, "Given an account", True),
        (7, "When <count> attempts fail", True),
        (11, "When 5 attempts fail", True),
        (8, "Then the account is <state>", False),
        (11, "Then the account is locked", False),
    ]
    assert [each.line for each in stated["Greeting (Admins)"]] == [3, 15, 19, 21]
    assert [each.text for each in stated["Greeting (Guests)"]][1:] == [
        "Then the menu has",
        "| Help |",
    ]


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("| 5     |", "| 6 |", ["Lockout", ""]),
        ("an admin", "a root", ["Greeting (Admins)", ""]),
        ("| 5     |", "|5|", []),
        ("@wip", "@slow\n# A comment\n", []),
        ('"""', "'''", []),
    ],
)
def test_what_changes_the_words(old, new, changed):
    before = gherkin.read(FEATURE).spec.words_by_name
    after = gherkin.read(FEATURE.replace(old, new)).spec.words_by_name
    assert [name for name in before if before[name] != after[name]] == changed


def test_another_language():
    text = "# language: fr\nFonctionnalité: A\nScénario: B\nQuand il part\nAlors c'est fini\n"
    assert [each.is_condition for each in gherkin.read(text).clauses["B"]] == [True, False]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Feature: A\nScenario: B\nGiven c\nWhne d\n", "a.feature:4: .* got 'Whne d'"),
        ("# language: zz\nFeature: A\n", "a.feature:1: .*Language not supported: zz"),
        ("Feature: A\nScenario: B\nGiven c\n|a|\n|a|b|\n", "a.feature:5: .*cell count"),
    ],
)
def test_a_rejected_file_is_named_with_line_and_reason(text, problem):
    with pytest.raises(FileError, match=problem):
        gherkin.read(text, "a.feature")


@pytest.mark.parametrize(
    "folder", ["features", "tests/features", "src/test/resources", "cypress/e2e", "app/features"]
)
def test_the_specs_id_is_the_path_below_its_folder(folder):
    found = re.search(formats.BY_NAME["gherkin"].id_pattern, f"{folder}/auth/sign.in.feature")
    assert found[1] == "auth/sign.in"


def test_a_file_as_people_save_it_reads_like_a_clean_one(repo):
    clean = "Feature: A\n  Scenario: Café\n    Then it opens\n"
    saved = "\ufeff" + clean.replace("é", "e\u0301").replace(" ", "\xa0").replace("\n", "\r\n")
    links = "requirements:\n  Café: [cafe.py]\n"
    files = {"features/a.feature": clean, "openspec/links/a.yaml": links, "cafe.py": "OPEN = 1\n"}
    repo.write(files).commit().write(
        {"features/a.feature": saved.encode(), "cafe.py": "OPEN = 0\n"}
    )
    assert repo.found() == ["warning gap Café OPEN"]
