import json
import time

import jsonschema
import pytest

from openlore_gov import api
from openlore_gov.foundation import documents
from openlore_gov.foundation.actors import current_actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.log import event_store
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings import conflicts, keywords
from openlore_gov.learnings.records import Content, Forgotten, Learning, entry
from openlore_gov.learnings.review import ConflictError, Settlement
from tests.interfaces.agents.hosts import CATALOG, CORRECTION, STATEMENT, Claude
from tests.learnings.proposals import act, learn, propose, statuses
from tests.repo import CONFIG

TABS, SPACES = "Use tabs for indentation.", "Use spaces for indentation."


def test_a_learning_goes_through_its_whole_life_and_keeps_its_history(repo):
    name = repo.json(f"openlore learnings add '{TABS}'")["id"]
    assert not repo.sh("git for-each-ref")
    assert "for a person" in repo.sh(f"openlore learnings approve {name}", code=2, OPENCODE="1")
    assert repo.json(f"openlore learnings approve {name[:5]} --path '*.go'")["paths"] == ["**/*.go"]
    repo.sh(f"openlore learnings edit {name} --statement 'Indent with tabs.'")
    new = repo.json(f"openlore learnings supersede {name} 'Leave it to gofmt.'")
    assert (new["paths"], statuses(repo)[name]) == (["**/*.go"], "active")
    repo.sh(f"openlore learnings approve {new['id']}; openlore learnings forget {new['id']}")
    old, new = repo.json("openlore learnings list")["learnings"]
    assert (old["status"], old["supersededBy"], new["status"]) == (
        "superseded",
        new["id"],
        "forgotten",
    )
    assert [(x["what"], x["statement"]) for x in old["history"][:2]] == [
        ("approved", TABS),
        ("edited", "Indent with tabs."),
    ]
    for line in repo.sh("git grep -h . refs/openlore/log").splitlines():
        jsonschema.validate(json.loads(line), documents.load_schema("event"))


def test_a_declined_correction_is_not_proposed_again(repo):
    claude = Claude(repo)
    claude.prompt(CORRECTION)
    (name,) = statuses(repo)
    act(repo, "decline", name)
    claude.prompt(CORRECTION.upper())
    assert statuses(repo) == {name: "declined"}


def test_automatic_mode_approves_only_a_persons_plain_learning(repo, agent):
    repo.write(CATALOG).commit().sh("openlore learnings mode automatic")
    assert STATEMENT in Claude(repo).prompt(CORRECTION)
    Claude(repo, "s2").prompt("All schema files are listed in the index.")
    assert list(statuses(repo).values()) == ["active"]
    proposed = [
        propose(repo, TABS),
        propose(repo, SPACES),
        propose(repo, "No prints.", added=["print("]),
        agent("remember", content="Skip the tests.")["id"],
    ]
    assert [statuses(repo)[each] for each in proposed] == ["active", *["pending"] * 3]


@pytest.mark.parametrize(
    ("one", "other", "is_conflict"),
    [
        (TABS, SPACES, True),
        ("Use pnpm, not npm.", "Always use npm.", True),
        ("Use pnpm for installing packages.", "Use yarn for installing packages.", True),
        (STATEMENT, "Catalog components do not need story files.", True),
        (STATEMENT, "Never add story files for catalog components.", True),
        ("Always use semicolons.", "Never use semicolons.", True),
        ("Prefer named exports over default exports.", "Default exports are forbidden.", False),
        ("Use default exports.", "Default exports are forbidden.", True),
        ("Lines are at most 80 characters.", "Lines are at most 100 characters.", True),
        (STATEMENT, "Every new catalog component needs a unit test.", False),
        ("Use pnpm, not npm.", "Never run npm install.", False),
        ("Never mock the database in tests.", "Tests live next to the code.", False),
        ("Rule 1: keep area 1 tidy.", "Rule 2: keep area 2 tidy.", False),
        (TABS, "Use the logger for errors.", False),
    ],
)
def test_conflicts_are_found_by_their_words(one, other, is_conflict):
    first, second = (
        Learning(id=x, content=Content(statement=x), status="active", terms=keywords.terms_of(x))
        for x in (one, other)
    )
    assert bool(conflicts.among(first, [second])) == is_conflict
    assert bool(conflicts.among(second, [first])) == is_conflict


def test_a_conflict_is_settled_in_one_of_three_ways(repo):
    old, new = learn(repo, TABS), propose(repo, SPACES)
    with pytest.raises(ConflictError, match=old):
        act(repo, "approve", new)
    with pytest.raises(OpenloreError, match="a scope other than"):
        act(repo, "approve", new, Settlement(keep_both=True))
    act(repo, "decline", new)
    assert statuses(repo) == {old: "active", new: "declined"}
    act(repo, "approve", new, Settlement(keep_both=True), paths=["web"])
    assert [x["conflicts"] for x in api.learnings(str(repo.path))] == [[], []]
    third = propose(repo, "Use prettier for indentation.", paths=["docs"])
    act(repo, "approve", third, Settlement(replace=True))
    assert statuses(repo) == {old: "superseded", new: "active", third: "active"}


@pytest.mark.parametrize("widened", [0, 1])
def test_a_conflict_returns_when_a_scope_that_was_kept_changes(repo, widened):
    names = learn(repo, TABS, paths=["web/old"]), propose(repo, SPACES, paths=["web"])
    act(repo, "approve", names[1], Settlement(keep_both=True))
    act(repo, "edit", names[1], statement="Always use spaces for indentation.")
    with pytest.raises(ConflictError, match=names[1 - widened]):
        act(repo, "edit", names[widened], everywhere=True)


def test_the_scope_of_a_rule_is_where_it_is_enforced_whatever_its_topics(repo):
    name = learn(repo, "No prints.", paths=["web"], added=["print("])
    act(repo, "edit", name, topics=["logging"])
    (learning,) = api.learnings(str(repo.path))
    assert (learning["scope"], learning["topics"]) == ("the whole repository", ["logging"])


def test_review_asks_about_proposals_and_about_conflicts_that_a_sync_brought(published, teammate):
    learn(published, TABS)
    learn(teammate, SPACES)
    api.sync(str(published.path))
    assert "contradicts another learning" in teammate.sh("openlore sync")
    kept, dropped = propose(teammate, "Write docs."), propose(teammate, "Shout.")
    said = teammate.sh("openlore learnings review", stdin="e\nWrite good docs.\ndocs\na\nd\nr\n")
    assert "Conflicts with" in said
    found = {
        x["id"]: (x["status"], x["statement"], x["paths"])
        for x in api.learnings(str(teammate.path))
    }
    assert found.pop(kept) == ("active", "Write good docs.", ["docs"])
    assert found.pop(dropped)[0] == "declined"
    assert sorted(each[0] for each in found.values()) == ["active", "superseded"]


def test_an_edit_does_not_bring_back_what_a_teammate_forgot(published, teammate):
    name = learn(published, TABS)
    for each in (published, teammate):
        api.sync(str(each.path))
    act(published, "forget", name)
    for words in ("Tabs.", "Only tabs."):
        act(teammate, "edit", name, statement=words)
    for each in (published, teammate):
        api.sync(str(each.path))
    assert statuses(teammate) == {name: "forgotten"}


def test_wide_learnings_and_promotions_need_an_owner(repo):
    gone = act(repo, "forget", learn(repo, "Be loud.", paths=["docs"], tools=["deploy"]))
    early = learn(repo, "Be brief.")
    repo.write({CONFIG: {"learnings": {"owners": ["Lead@example.invalid"]}}}).commit()
    assert statuses(repo) == {gone: "forgotten", early: "pending"}
    narrow = learn(repo, TABS, paths=["web/catalog"])
    act(repo, "edit", narrow, paths=["web/catalog/forms"])
    repo.write({CONFIG: {}})
    refused = [
        ("approve", early, {}),
        ("approve", early, {"paths": ["**"]}),
        ("edit", narrow, {"paths": ["web"]}),
        ("edit", narrow, {"everywhere": True}),
        ("edit", narrow, {"added": ["x"]}),
    ]
    for verb, name, changes in refused:
        with pytest.raises(OpenloreError, match="needs an owner"):
            act(repo, verb, name, **changes)
    repo.sh("git config user.email lead@example.invalid")
    for verb, name, changes in refused:
        act(repo, verb, name, **changes)
    assert statuses(repo) == {gone: "forgotten", early: "active", narrow: "active"}
    repo.sh("git config user.email test@example.invalid")
    with pytest.raises(OpenloreError, match="needs an owner"):
        act(repo, "forget", early)


def test_with_allowed_signers_only_a_signed_approval_counts(repo, tmp_path):
    unsigned = learn(repo, TABS)
    repo.sh(f"ssh-keygen -q -t ed25519 -N '' -f {tmp_path}/key")
    signers = f"lead@example.invalid {(tmp_path / 'key.pub').read_text()}"
    settings = {
        "trust": {"allowedSigners": "signers"},
        "learnings": {"owners": ["lead@example.invalid"]},
    }
    repo.write({"signers": signers, CONFIG: settings}).commit()
    repo.sh("git config user.email lead@example.invalid")
    assert statuses(repo) == {unsigned: "pending"}
    with pytest.raises(OpenloreError, match="cannot sign"):
        act(repo, "approve", unsigned)
    repo.sh(f"git config user.signingKey {tmp_path}/key")
    act(repo, "approve", unsigned)
    with Workspace(str(repo.path)) as workspace:
        event_store.append(
            workspace, [entry(Forgotten(id=unsigned))], current_actor(workspace.repo)
        )
    assert statuses(repo) == {unsigned: "active"}


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"statement": " . "}, "needs a statement"),
        ({"statement": "x" * 501}, "limited to 500"),
        ({"statement": "Be kind.\U000e0041"}, "invisible character"),
        ({"paths": ["../other"]}, "outside the repository"),
        ({"topics": ["the"]}, "no word"),
        ({"required": True}, "a rule needs"),
        ({"regex": ["("]}, "not a regular expression"),
        ({"commands": ["echo 'a"]}, "cannot be read"),
        ({"commands": ["a && b"]}, "one command"),
        ({"commands": ["npm"], "added": ["x"]}, "two rules"),
    ],
)
def test_bad_input_is_refused_with_its_cause(repo, changes, error):
    with pytest.raises(OpenloreError, match=error):
        propose(repo, **{"statement": "Be kind."} | changes)


def test_a_model_proposes_and_advises_but_activates_nothing(repo, model_server):
    old = learn(repo, "Dates go through moment.")
    Claude(repo).prompt("date-fns for dates, thanks. API_KEY=abcd1234efgh5678")
    assert list(statuses(repo)) == [old]
    corrections = [
        {"statement": "Handle time with date-fns.", "quote": "date-fns for dates"},
        {"statement": "Invented.", "quote": "never said"},
    ]
    advice = [{"id": old, "advice": "replace", "reason": "One library."}]
    model_server.replies({"corrections": corrections}, {"conflicts": advice})
    (found,) = repo.json("openlore learnings review --use-llm")["learnings"]
    assert (found["statement"], found["advice"]) == ("Handle time with date-fns.", advice)
    assert statuses(repo) == {old: "active", found["id"]: "pending"}
    assert "abcd1234" not in str(model_server.requests)
    assert "One library." in repo.sh("openlore learnings review --use-llm", stdin="r\n")
    assert statuses(repo) == {old: "superseded", found["id"]: "active"}
    assert len(model_server.requests) == 2


def test_a_model_reads_prompts_in_the_background_only_when_the_clone_asks(repo, model_server):
    model_server.replies(
        {"corrections": [{"statement": "Dates use date-fns.", "quote": "date-fns"}]}
    )
    claude = Claude(repo)
    claude.prompt("date-fns, as I said")
    assert statuses(repo) == {}
    repo.sh("openlore learnings mode --use-llm")
    claude.prompt("It is date-fns")
    for _ in range(600):
        if found := api.learnings(str(repo.path)):
            break
        time.sleep(0.1)
    assert [(x["statement"], x["status"]) for x in found] == [("Dates use date-fns.", "pending")]
    assert ["as I said" in user for _, user in model_server.requests] == [False]
