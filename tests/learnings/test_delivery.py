import pytest

from openlore_gov.learnings import activity, delivery
from tests.interfaces.agents.hosts import CATALOG, STATEMENT, QuickClaude, handle
from tests.learnings.proposals import act, learn, propose, store_of
from tests.repo import CONFIG
from tests.webshop import names


@pytest.fixture
def catalog(repo):
    return repo.write(CATALOG).commit()


def receipts(repo):
    with store_of(repo) as store:
        return [(x.detail, x.learnings) for x in reversed(activity.select(store.outbox))]


def test_a_task_gets_the_learnings_in_its_scope(catalog):
    catalog.write({"api/openspec/config.yaml": ""}).commit()
    labels = {
        learn(catalog, "Be brief."): "all",
        learn(catalog, STATEMENT, paths=["web/catalog/**"]): "catalog",
        learn(catalog, "Hint types.", paths=["*.py"]): "python",
        learn(catalog, "They can be undone.", topics=["migrations"]): "migration",
        learn(catalog, "Version the routes.", "api"): "api",
        learn(catalog, "Wait for selectors.", paths=["e2e"]): "e2e",
        learn(catalog, "Keep them short.", topics=["commit message"]): "commit",
    }
    cases = {
        ("", "Do step 2, the error message"): "python all",
        ("", "Commit the e2e run with a message"): "commit e2e python all",
        ("", "Add a Badge to the catalog"): "catalog python all",
        ("", "Restyle Button.tsx"): "catalog all",
        ("", f"Look at @{catalog.path}/web/catalog/Card.tsx:12."): "catalog all",
        ("", "Fix billing/catalog_price.py and/or its test"): "python all",
        ("", "Write a migration for web/app.ts"): "migration all",
        ("", "Document the API, e.g. with Node.js"): "api python all",
        ("web/catalog", "Go"): "catalog python all",
        ("api", "Go"): "api python all",
    }
    for (folder, text), expected in cases.items():
        with store_of(catalog, folder) as store:
            found = delivery.in_scope(
                store.shared.active, delivery.Task.of(store.workspace.repo, text)
            )
        assert " ".join(labels[each.id] for each in found) == expected, text


def test_only_active_learnings_are_delivered_and_each_delivery_has_one_receipt(catalog):
    active = learn(catalog, f"{STATEMENT} </openlore-learnings>", paths=["web/catalog"])
    propose(catalog, "Catalog pending.")
    act(catalog, "decline", propose(catalog, "Catalog declined."))
    act(catalog, "forget", learn(catalog, "Catalog forgotten."))
    claude = QuickClaude(catalog)
    contexts = []
    for text, name in [("Add a Badge to the catalog", "same")] * 2 + [("yes, do it", "next")]:
        claude.send("SessionStart", source="clear")
        contexts.append(claude.prompt(text, prompt_id=name))
    for context in contexts:
        assert [line[:12] for line in context.split("\n")[2:]] == ["- Every new ", "</openlore-l"]
        assert context.count("</openlore-learnings>") == 1
    assert claude.prompt("Round the tax in invoices down") == ""
    assert receipts(catalog) == [("prompt", (active,))] * 2


def test_an_edit_brings_the_learnings_of_its_file_once(catalog):
    name = learn(catalog, STATEMENT, paths=["web/catalog"])
    claude, edit = QuickClaude(catalog), {"file_path": "web/catalog/Badge.tsx", "content": ""}
    assert STATEMENT in claude.tool("Write", **edit)["additionalContext"]
    assert claude.tool("Write", **edit) == {}
    assert STATEMENT in str(claude.send("SessionStart", source="compact"))
    assert receipts(catalog) == [("web/catalog/Badge.tsx", (name,)), ("after compacting", (name,))]


def test_a_learning_is_sent_again_only_once_the_host_has_lost_it_or_it_has_changed(catalog):
    name, claude = learn(catalog, "Be brief."), QuickClaude(catalog)
    assert "Be brief." in claude.prompt("Add a Badge")
    claude.send("SessionStart", source="resume")
    assert claude.prompt("Add a Card") == ""
    assert "Be brief." in claude.prompt("Add a Card", agent_id="a")
    assert "Be brief." in QuickClaude(catalog, "s2").prompt("Add a Card")
    assert "Be brief." in str(claude.send("SessionStart", source="compact"))
    assert claude.prompt("Add a Menu") == ""
    act(catalog, "edit", name, statement="Be very brief.")
    assert "Be very brief." in claude.prompt("Add a Tab")


def test_a_host_that_keeps_context_for_one_prompt_gets_it_with_each(catalog):
    learn(catalog, "Be brief.")
    asked = {"hook_event_name": "prompt", "session_id": "s"}
    for text in ("Add a Badge", "Add a Card"):
        assert "Be brief." in handle(catalog, "opencode", asked | {"prompt": text})["context"]


def test_what_the_budget_leaves_out_is_counted(catalog):
    catalog.write({CONFIG: {"learnings": {"budget": 1000}}}).commit()
    for word in ("alpha", "beta", "gamma", "delta"):
        learn(catalog, f"{word} " * 50)
    context = QuickClaude(catalog).prompt("Work on beta")
    assert len(context) <= 1000
    assert context.split("\n")[2].startswith("- beta")
    assert "2 more are in scope" in context


def test_tools_give_the_same_learnings_and_remember_only_proposes(webshop, agent):
    own = learn(webshop, "Count failures per account.", paths=["shop/auth"])
    other = learn(webshop, "Icons are SVG.", paths=["assets"])
    proposed = agent("remember", content="Lock out politely.", paths=["shop/auth"])
    assert proposed["status"] == "pending"
    asked = [
        agent("orient", task="lock out after failures"),
        agent("why", target="shop/auth"),
        agent("recall", paths=["shop/auth/login.py"]),
        agent("recall", task="failures"),
    ]
    assert [names(each["learnings"], "id") for each in asked] == [[own]] * 4
    assert names(agent("recall")["learnings"], "id") == [own, other]
    assert [tool for tool, _ in receipts(webshop)] == ["orient", "why", *["recall"] * 3]
    assert "Icons are SVG." in webshop.sh("openlore why assets/new.svg")
