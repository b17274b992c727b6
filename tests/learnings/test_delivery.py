import pytest

from openlore_gov.learnings import activity, delivery
from tests.interfaces.agents.hosts import CATALOG, STATEMENT, Claude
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
    claude = Claude(catalog)
    contexts = [claude.prompt("Add a Badge to the catalog", prompt_id="same") for _ in range(2)]
    contexts.append(claude.prompt("yes, do it"))
    for context in contexts:
        assert [line[:12] for line in context.split("\n")[2:]] == ["- Every new ", "</openlore-l"]
        assert context.count("</openlore-learnings>") == 1
    assert claude.prompt("Round the tax in invoices down") == ""
    assert receipts(catalog) == [("prompt", (active,))] * 2


def test_an_edit_brings_the_learnings_of_its_file_once(catalog):
    name = learn(catalog, STATEMENT, paths=["web/catalog"])
    claude, edit = Claude(catalog), {"file_path": "web/catalog/Badge.tsx", "content": ""}
    assert STATEMENT in claude.tool("Write", **edit)["additionalContext"]
    assert claude.tool("Write", **edit) == {}
    assert STATEMENT in str(claude.send("SessionStart", source="compact"))
    assert receipts(catalog) == [("web/catalog/Badge.tsx", (name,)), ("after compacting", (name,))]


def test_what_the_budget_leaves_out_is_counted(catalog):
    catalog.write({CONFIG: {"learnings": {"budget": 1000}}}).commit()
    for word in ("alpha", "beta", "gamma", "delta"):
        learn(catalog, f"{word} " * 50)
    context = Claude(catalog).prompt("Work on beta")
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
