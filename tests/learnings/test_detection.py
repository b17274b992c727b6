import pytest

from benchmarks import detection as measured
from openlore_gov.foundation.redaction import redact
from openlore_gov.learnings import asking, detection, scoping
from tests.interfaces.agents.hosts import CATALOG, CORRECTION, STATEMENT
from tests.learnings.proposals import store_of


@pytest.mark.parametrize(
    ("prompt", "statements"),
    [
        (CORRECTION, [STATEMENT]),
        ("no, we use pnpm here, not npm", ["We use pnpm here, not npm."]),
        ("Fix the test.\r\n\r\nFrom now on, run tsc first.", ["Run tsc first."]),
        ("Use fixtures, not setUp. Remember that for next time.", ["Use fixtures, not setUp."]),
        ("General rule: no inline styles. Tailwind only.", ["No inline styles. Tailwind only."]),
        ("From now on write TODO: name in comments.", ["Write TODO: name in comments."]),
        ("From now on:\n- use tabs\n- write tests first", ["Use tabs.", "Write tests first."]),
        (
            "Our conventions:\n1. Always use tabs\n2. Never use var",
            ["Always use tabs.", "Never use var."],
        ),
        ("From now on, do it like that.", []),
        ("Add a story file for the Badge component.", []),
        ("Never restart the container while I debug.", []),
        ("Do we always wrap these in a transaction?", []),
        ("Always show prices with two decimals on the receipt screen.", []),
        ("What is this?\n```\nAlways use strict mode.\n```\n> Never edit this file.", []),
        ("Never mind.", []),
    ],
)
def test_a_durable_correction_is_found_in_the_persons_words(prompt, statements):
    assert detection.statements(prompt) == statements


def test_on_the_held_out_prompts_proposals_are_right_and_most_corrections_are_asked_about():
    right, found, durable = measured.score("held_out", detection.outright)
    assert right >= 0.9 * found
    assert right >= 0.3 * durable
    assert measured.score("held_out", asking.may_correct)[0] >= 0.8 * durable


def test_a_scope_is_a_folder_or_a_topic_and_in_doubt_everything(repo):
    cases = {
        STATEMENT: "web/catalog/**",
        "Never use floats in billing/.": "billing",
        "Always put tax rules in billing/.": "the whole repository",
        "When writing migrations, add a rollback.": "work on migrations",
        "All public functions need docstrings.": "the whole repository",
    }
    with store_of(repo.write(CATALOG).commit()) as store:
        assert {x: scoping.scoped(x, store.policy.head, "").scope for x in cases} == cases


@pytest.mark.parametrize(
    "text",
    [
        "the password is *.",
        "Password for staging is: *",
        "use the API key * please",
        "run mysql --password=* app",
        "mysql -u root -p* app",
        "Cookie: session=*",
        "curl -u admin:* localhost",
    ],
)
def test_a_secret_in_a_sentence_is_redacted(text):
    assert redact(text.replace("*", "Tr0ub4dor3xyz")) == text.replace("*", "[REDACTED]")


def test_talk_about_secrets_is_left():
    text = "The password is hashed, the token is base64 and docker run -u 1000:1000 works."
    assert redact(text) == text
