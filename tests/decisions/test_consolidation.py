import asyncio
import json
import threading

import jsonschema
import pytest
from click.testing import CliRunner

from openlore_gov import api
from openlore_gov.foundation import documents
from openlore_gov.interfaces.cli import cli
from openlore_gov.interfaces.cli.console import Console
from tests.foundation.llm.server import Raw
from tests.interfaces.mcp.client import asynchronous, call, connect
from tests.repo import CONFIG, LOGIN

PROPOSAL = {"title": "Keep carts in memory", "rationale": "It is quick.", "files": ["shop/cart.py"]}


@pytest.fixture
def decisions(shop, monkeypatch):
    """The command, in this process: each new one would import the provider's library again."""
    monkeypatch.chdir(shop.path)
    shop.edit(LOGIN, '"Hello "', '"Hi "').write({"shop/cart.py": "CARTS_IN_MEMORY = {}\n"})

    def run(flags="--consolidate --use-llm", code=0):
        result = CliRunner().invoke(cli, ["decisions", *flags.split(), "--json"], obj=Console())
        assert result.exit_code == code, result.output
        return json.loads(result.stdout)

    return run


@pytest.fixture
def twins(decisions):
    """Two drafts that say the same."""
    return [
        decisions(f"record --title {title} --rationale Kind --file {LOGIN} {flags}")["id"]
        for title, flags in (("Hi", "--requirement SHALL"), ("Brief", "--scope system"))
    ]


def merging(ids, title="Greet briefly", **more):
    return {"merges": [{"ids": ids, "title": title, "rationale": "It is kind."}], **more}


def statuses(decisions):
    return {each["title"]: each["status"] for each in decisions("--list")["decisions"]}


def test_the_end_of_a_key_is_not_sent_as_a_diffs_context(shop, decisions, model_server):
    body = "".join(f"{n}{'aB3dE6gH9' * 7}\n" for n in range(9))
    key = f'KEY = """-----BEGIN RSA PRIVATE {"KEY"}-----\n{body}-----END RSA PRIVATE KEY-----"""\n'
    shop.write({"shop/keys.py": f"{key}X = 1\n"}).commit().edit("shop/keys.py", "X = 1", "X = 2")
    decisions()
    ((_, sent),) = model_server.requests
    assert "+X = 2" in sent
    assert "aB3dE6" not in sent


def test_it_merges_checks_and_proposes_once(shop, decisions, twins, model_server):
    checks = [{"id": name, "borneOut": False, "reason": "No\nsign."} for name in twins]
    first = merging(twins, checks=checks, missing=[PROPOSAL])
    model_server.replies(first, {"missing": [PROPOSAL | {"title": "Hold carts in RAM"}]})
    assert len(decisions("--consolidate --use-llm --dry-run")["missing"]) == 1
    assert len(statuses(decisions)) == 2
    result = decisions()
    (merged,), (proposed,) = result["phantom"], result["verified"]
    assert (merged["merges"], merged["check"]["reason"]) == (sorted(twins), "No sign.")
    assert (merged["scope"], merged["proposedRequirement"]) == ("system", "SHALL")
    assert merged["model"] == proposed["model"] == proposed["recordedBy"]["agent"]
    assert [statuses(decisions)[title] for title in ("Hi", "Brief")] == ["superseded"] * 2
    log = shop.sh("git rev-parse refs/openlore/log")
    assert decisions() == result | {"merged": [], "missing": []}
    ((_, user),) = model_server.requests
    assert "+CARTS_IN_MEMORY" in user
    decisions(f"--reject {proposed['id']}")
    (shop.path / ".git/openlore/models.sqlite").unlink()
    assert decisions()["missing"] == []
    assert shop.sh("git rev-parse refs/openlore/log^") == log
    assert "CARTS_IN_MEMORY" not in shop.sh("git cat-file --batch-all-objects --batch")
    for line in shop.sh("git grep -h format refs/openlore/log").splitlines():
        jsonschema.validate(json.loads(line), documents.load_schema("event"))
    shop.stage()
    assert [each["id"] for each in decisions("--gate", code=1)["decisions"]] == [merged["id"]]


def test_a_rejected_merge_gives_the_drafts_back_for_good(shop, decisions, twins, model_server):
    model_server.replies(merging(twins), merging(twins, "In other words"))
    decisions(f"--reject {decisions()['merged'][0]['id']}")
    shop.edit(LOGIN, "Hi", "Hey")
    assert decisions()["merged"] == []
    expected = {"Hi": "verified", "Brief": "verified", "Greet briefly": "rejected"}
    assert (statuses(decisions), len(model_server.requests)) == (expected, 2)


def test_a_review_in_another_clone_outlasts_a_merge(shop, decisions, twins, model_server):
    other = shop.clone("other")
    api.sync(str(other.path))
    other.sh(f"openlore decisions --approve {twins[0]}")
    model_server.replies(merging(twins))
    decisions()
    api.sync(str(other.path))
    expected = {"Hi": "approved", "Brief": "superseded", "Greet briefly": "verified"}
    assert statuses(decisions) == expected


def test_a_draft_that_is_reviewed_while_the_model_thinks_is_not_merged(
    shop, decisions, twins, model_server
):
    approve = f"openlore decisions --approve {twins[0]}"
    model_server.reply = lambda *request: shop.sh(approve) and merging(twins)
    assert "has since been reviewed" in decisions()["notes"][0]
    assert statuses(decisions) == {"Hi": "approved", "Brief": "verified"}


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (merging(["nothing", "none"]), "two or more drafts"),
        ({"missing": [PROPOSAL | {"files": ["../outside"]}]}, "files of the change"),
        ({"missing": [PROPOSAL | {"title": " "}]}, "needs a title"),
        (401, "refused the key"),
    ],
)
def test_a_bad_reply_records_nothing_and_says_why(decisions, model_server, reply, why):
    model_server.replies(reply)
    result = decisions()
    assert why in (result["modelError"] or result["notes"][0])
    assert statuses(decisions) == {}


def test_a_draft_is_no_phantom_for_a_file_that_was_left_out(shop, decisions, twins, model_server):
    shop.write({CONFIG: {"generation": {"chunkMaxChars": 120}}})
    model_server.replies({"checks": [{"id": twins[0], "borneOut": False, "reason": "No sign."}]})
    result = decisions()
    assert (result["phantom"], len(result["verified"])) == ([], 2)
    assert f"not shown 1 changed file, such as {LOGIN}" in result["notes"][0]


def test_no_model_is_asked_unless_the_user_says_so(decisions, twins, agent, model_server):
    assert len(decisions("--consolidate")["verified"]) == 2
    assert "consolidation" not in agent("record_decision", title="Hey", rationale="Kind")
    assert not model_server.requests


@asynchronous
async def test_in_the_background_runs_take_turns_and_a_failure_shows_later(
    shop, agent, model_server
):
    shop.write({CONFIG: {"decisions": {"consolidate": True}}}).edit(LOGIN, "Hello", "Hi")
    arrived, released, early = threading.Event(), threading.Event(), []

    def held(*request):
        early.append(not released.is_set())
        arrived.set()
        return 401 if released.wait(60) else Raw(0)

    async def record(title):
        return await call(client, "record_decision", title=title, rationale="Kind")

    async def settled():
        while (found := await call(client, "list_decisions"))["consolidation"]["running"]:
            await asyncio.sleep(0.05)
        return found

    model_server.reply = held
    async with connect(shop) as client:
        ids = [(await record("Hi"))["id"]]
        assert await asyncio.to_thread(arrived.wait, 60)
        ids.append((await record("Brief"))["id"])
        assert (await call(client, "list_decisions"))["consolidation"] == {"running": True}
        released.set()
        assert "refused the key" in (await settled())["consolidation"]["lastError"]
        assert early == [True, False]
        model_server.replies(merging(ids))
        assert "refused the key" in (await record("Hi"))["consolidation"]["lastError"]
        found = await settled()
        assert found["decisions"][0]["merges"] == sorted(ids)
        assert found["consolidation"] == {"running": False}
        arrived.clear()
        released.clear()
        model_server.reply = lambda *request: held() and Raw(0)
        await record("Hey")
        assert await asyncio.to_thread(arrived.wait, 60)
    released.set()
    assert "was stopped" in agent("list_decisions")["consolidation"]["lastError"]
