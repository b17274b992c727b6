import pytest

from openlore_gov.foundation.actors import Actor
from openlore_gov.learnings import asking, captures, complaints, detection, proposing, review
from openlore_gov.learnings.composing import Changes
from openlore_gov.learnings.turns import Turn
from tests.interfaces.agents.hosts import QuickClaude
from tests.learnings.proposals import statuses, store_of


def test_a_prompt_that_may_be_a_correction_is_told_from_a_task():
    cases = {
        "use bun not npm": True,
        "bun, not npm": True,
        "use pnpm": True,
        "no, we have formatCurrency for that": True,
        "Looks good.\r\nDon\u2019t add comments.": True,
        "why are you editing the generated client?": True,
        "不要用 npm": True,
        "Add a Badge to the catalog": False,
        "yes, go on": False,
        "No problem, go on": False,
        "the save button is not working": False,
        "Explain this:\n```\n// Never call this twice.\n```": False,
    }
    assert {prompt: asking.may_correct(prompt) for prompt in cases} == cases


def test_the_agent_is_asked_in_one_line_and_only_for_a_persons_prompt(repo):
    claude = QuickClaude(repo)
    line = claude.prompt("use bun not npm")
    assert ("`remember`" in line, "learnings add" in line, "\n" in line) == (True, True, False)
    assert claude.prompt("use bun not npm", agent_id="a") == ""
    repo.sh("git config openlore.learn automatic")
    line = claude.prompt("use bun not npm")
    assert ("`remember`" in line, "learnings add" in line) == (True, False)
    assert statuses(repo) == {}
    repo.sh("git config openlore.learn off")
    assert claude.prompt("use bun not npm") == ""


def test_the_agents_wording_replaces_the_patterns_and_shows_its_prompt(repo):
    prompt = "Always use bun. Never commit to the main branch."
    with store_of(repo.commit()) as store:
        for session, text in enumerate((prompt, "no, use the logger")):
            captures.Conversation(store.outbox, "host", str(session), "").add(
                Turn("user", text), [], []
            )
        proposing.examine(store)
        worded = Changes(statement="That's wrong, use bun to install packages.")
        learning, _ = review.add(store, worded, Actor("A <a@example.com>", "agent", "host"))
        store.refresh()
        assert [each.content.statement for each in store.with_status("pending")] == [
            "Never commit to the main branch.",
            "Use bun to install packages.",
        ]
        assert [x.text for x, _ in captures.evidence(store.outbox, learning.source.capture)] == [
            prompt
        ]


@pytest.mark.parametrize(
    ("said", "rule"),
    [
        ("no, that's wrong again, use bun", "Use bun."),
        ("Ugh. You used npm again! Use bun, not npm.", "Use bun, not npm."),
        ("I already told you to run tsc first", "Run tsc first."),
        ("I told you not to edit dist/", "Do not edit dist/."),
        ("Use bun - how many times do I have to say it?", "Use bun."),
        ("That\u2019s not what I asked\u2014keep tests in tests/", "Keep tests in tests/."),
        ("You edited dist again. Never do that.", None),
        ("No, ...", None),
        ("No inline styles, no exceptions.", None),
        ("You must never push to main again. Open a PR.", None),
        ("You got to use bun, not npm.", None),
        ("You seed the database first, and tests follow.", None),
        ("This is not how we name files, use kebab-case.", None),
        ("Wrong input gets a 400, not a 500.", None),
        ("Stop the server first, then migrate.", None),
    ],
)
def test_a_statement_drops_its_complaint_and_nothing_else(said, rule):
    assert complaints.dropped(said) == (rule or said)


def test_patterns_propose_only_what_is_said_outright():
    cases = {
        "no, that's wrong again, always use bun": ["Always use bun."],
        "You keep using npm, from now on use bun!": ["Use bun."],
        "How many times do I have to tell you to never use var?": ["Never use var."],
        "Each rule should be a distinct file in the rules folder.": [],
    }
    assert {prompt: detection.outright(prompt) for prompt in cases} == cases
