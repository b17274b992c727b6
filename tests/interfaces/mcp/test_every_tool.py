from tests.interfaces.mcp.client import asynchronous, both_protocols, call, connect, person
from tests.repo import LINKS
from tests.webshop import AUDIT, CART, LOGIN, names


@both_protocols
@asynchronous
async def test_every_tool_does_its_job(webshop, mode):
    async with connect(webshop, mode=mode, elicitation_callback=person("accept")) as client:
        called = set()

        async def ask(tool, **arguments):
            called.add(tool)
            return await call(client, tool, **arguments)

        for part in (_searching, _reading, _following, _surveying, _specs, _changing, _deciding):
            await part(ask, webshop)
        proposed = await ask("remember", content="Carts are small.", paths=[CART])
        assert (await ask("recall"))["learnings"] == []
        webshop.sh(f"openlore learnings approve {proposed['id']}")
        assert names((await ask("recall", paths=[CART]))["learnings"], "id") == [proposed["id"]]
        assert called == {each.name for each in (await client.list_tools()).tools}
        offered = {each.name: each for each in (await client.list_tools()).tools}
        answers = offered["answer_review"].input_schema["properties"]["answer"]["enum"]
        assert answers == ["code-is-wrong", "requirement-changes", "holds", "person-decides"]
        assert len(called) == 71
        assert client.protocol_version == ("2025-11-25" if mode == "legacy" else "2026-07-28")


async def _searching(ask, repo):
    found = await ask("orient", task="lock an account out", directory=str(repo.path))
    first = found["relevantFunctions"][0]
    assert (first["expand"], first["line"]) == (f"lock_out::{LOGIN}", 23)
    assert first["tests"] == ["tests/test_login.py::test_locked"]
    assert found["callPaths"][0]["fromEntry"] == "POST /login → login_view → sign_in → lock_out"
    assert found["requirements"][0]["text"] == "An account SHALL lock after five failures."
    assert names(found["adrs"], "title") == ["Keep storage below the web"]
    found = await ask("search_code", query="cookies", language="python")
    assert names(found["results"][0]["callers"]) == ["sign_in"]
    found = await ask("search_specs", query="failures")
    assert [(x["title"], x["linkedFiles"]) for x in found["results"]] == [
        ("Requirement: Lockout", [LOGIN])
    ]
    found = await ask("search_unified", query="cookie", limit=2)
    assert {(x["type"], x["mappingBoost"]) for x in found["results"]} == {
        ("code", 0.2),
        ("spec", 0.2),
    }
    best = (await ask("suggest_insertion_points", description="checkout"))["candidates"][0]
    assert (best["name"], best["role"], best["line"]) == ("checkout_view", "entry_point", 21)


async def _reading(ask, repo):
    assert await ask("get_signatures", filePattern="audit") == (
        f"=== {AUDIT} [Python] ===\n1: def record(event)\n7: def write_row(label, event, durable)"
    )
    skeleton = (await ask("get_function_skeleton", filePath=LOGIN))["skeleton"]
    assert "def sign_in(name, failures):\n    if lock_out(failures):" in skeleton
    found = await ask("get_function_body", filePath="shop/web/app.py", functionName="trace")
    assert found["body"] == '@app.before_request\ndef trace():\n    record("request")'
    assert repo.read("shop/web/app.py")[found["startIndex"] : found["endIndex"]] == found["body"]
    found = await ask("get_minimal_context", functionName="issue_cookie")
    assert [names(found[x]) for x in ("callers", "callees", "testedBy")] == [
        ["sign_in"],
        ["record"],
        ["test_locked"],
    ]
    assert names(found["requirements"], "requirement") == ["Cookie"]
    found = await ask("get_file_dependencies", filePath=CART)
    assert found["imports"] == [
        {"filePath": AUDIT, "importedNames": ["record"], "isTypeOnly": False}
    ]
    assert names(found["importedBy"], "filePath") == ["shop/web/app.py"]


async def _following(ask, repo):
    found = await ask("get_subgraph", functionName="lock_out", direction="both", maxDepth=1)
    assert {(x["caller"], x["callee"]) for x in found["edges"]} == {
        ("sign_in", "lock_out"),
        ("lock_out", "record"),
    }
    assert "n0 --> n1" in await ask("get_subgraph", functionName="record", format="mermaid")
    found = await ask(
        "trace_execution_path", entryFunction="checkout_view", targetFunction="record"
    )
    assert names(found["paths"], "chain") == [
        "checkout_view → checkout → record",
        "checkout_view → checkout → total → record",
    ]
    found = await ask("find_path", **{"from": "login_view", "to": AUDIT})
    assert found["path"]["hops"] == 3
    found = await ask("analyze_impact", symbol="record", depth=1)
    assert found["blastRadius"] == {"total": 6, "upstream": 5, "downstream": 1}
    assert (found["riskScore"], found["recommendedStrategy"]["approach"]) == (
        51,
        "introduce façade",
    )
    found = await ask("verify_claim", kind="calls", subject="sign_in", object="lock_out")
    assert (found["verdict"], found["reason"]) == ("confirmed", f"sign_in calls it at {LOGIN}:13.")


async def _surveying(ask, repo):
    found = await ask("analyze_codebase", force=True)
    assert (found["cached"], found["projectType"], found["domains"]) == (False, "python", ["auth"])
    assert "record" in repo.read(".openlore/analysis/CODEBASE.md")
    assert names((await ask("get_architecture_overview"))["criticalHubs"]) == ["record"]
    assert "POST /login" in names((await ask("get_call_graph"))["entryPoints"], "entry")
    area = await ask("get_cluster", functionName="lock_out")
    assert "sign_in → lock_out" in area["internalCallGraph"]
    assert area["communityId"] in names((await ask("get_map"))["regions"], "communityId")
    assert await ask("get_map", communityId=area["communityId"]) == area
    assert names((await ask("get_landmarks", label="hub"))["landmarks"]) == ["record"]
    found = await ask("check_architecture", **{"from": AUDIT, "to": "shop/web/app.py"})
    assert (found["allowed"], "may not import shop/web/**" in found["reason"]) == (False, True)
    (group,) = (await ask("get_duplicate_report"))["cloneGroups"]
    assert names(group["instances"]) == ["cart_sum", "invoice_sum"]
    assert names((await ask("get_low_risk_refactor_candidates", limit=1))["candidates"]) == [
        "cart_sum"
    ]
    assert names((await ask("get_leaf_functions", filePattern="shop/store/**"))["leaves"]) == [
        "write_row"
    ]
    (hub,) = (await ask("get_critical_hubs"))["hubs"]
    assert (hub["name"], hub["criticality"]) == ("record", 16.5)
    (god,) = (await ask("get_god_functions", filePath=LOGIN, fanOutThreshold=2))["godFunctions"]
    assert god["directCallees"] == ["lock_out", "issue_cookie"]
    dead = (await ask("find_dead_code"))["candidateDead"][0]
    assert (dead["name"], dead["confidence"]) == ("_forgotten", "high")
    assert names((await ask("get_route_inventory"))["routes"], "path") == ["/checkout", "/login"]
    assert names((await ask("get_middleware_inventory"))["entries"]) == ["trace"]
    assert names((await ask("get_schema_inventory"))["schemas"], "table") == ["orders"]
    assert names((await ask("get_ui_components"))["components"], "props") == [["label"]]
    assert names((await ask("get_env_vars"))["envVars"]) == ["COOKIE_KEY"]
    assert (await ask("get_external_packages"))["packages"][0]["name"] == "flask"
    repo.write({"shop/ring.py": "def ping():\n    pong()\n\n\ndef pong():\n    ping()\n"}).commit()
    found = await ask("get_refactor_report")
    assert [(x["function"], x["issues"]) for x in found["priorities"]] == [
        ("ping", ["in_cycle"]),
        ("pong", ["in_cycle"]),
    ]


async def _specs(ask, repo):
    assert (await ask("list_spec_domains"))["domains"] == ["auth"]
    assert (await ask("get_spec", domain="Auth"))["content"] == repo.read(
        "openspec/specs/auth/spec.md"
    )
    assert names((await ask("get_decisions", query="storage"))["decisions"], "status") == [
        "accepted"
    ]
    assert names((await ask("why", target="lock_out"))["requirements"], "requirement") == [
        "Lockout"
    ]
    found = await ask("get_mapping", domain="auth")
    assert [names(x["functions"]) for x in found["mappings"]] == [
        ["issue_cookie"],
        ["lock_out"],
        [],
    ]
    found = await ask("audit_spec_coverage")
    assert (names(found["hubGaps"]), names(found["orphanRequirements"], "requirement")) == (
        ["record"],
        ["Reset"],
    )
    assert (await ask("prepare_spec_generation", domain="cart"))["files"][0] == CART
    assert (await ask("prepare_spec_repair", domain="auth"))["findings"] == 0
    repo.write({"shop/auth/reset.py": "def reset_password(mail):\n    return mail\n"})
    best = (await ask("suggest_links", domains=["auth"], limit=1))["suggestions"][0]
    assert (best["requirement"], best["target"]) == ("Reset", "shop/auth/reset.py::reset_password")
    link = {"owner": "auth#Reset", "target": best["target"]}
    await ask("add_link", **link)
    assert f"Reset:\n    - {best['target']}\n" in repo.read(LINKS)
    assert (await ask("remove_link", **link))["removed"]
    assert names((await ask("list_unlinked"))["requirements"]) == ["Reset"]
    found = await ask("answer_links", answers=["auth#Reset=reset_password"])
    assert (found["remaining"], (await ask("finish_links"))["strict"]) == (0, 1)
    await ask("remove_link", **link)
    repo.commit()
    found = await ask("get_test_coverage", minCoverage=50)
    assert (found["coveragePercent"], found["belowThreshold"]) == (33.3, True)
    found = await ask("generate_tests")
    assert (found["framework"], len(found["files"]), repo.sh("git status --short")) == (
        "pytest",
        2,
        "",
    )
    found = await ask("generate_change_proposal", description="Lock out for longer", slug="longer")
    assert "auth › Lockout (linked)" in repo.read(found["proposalPath"])
    found = await ask("annotate_story", storyFilePath="stories/remember.md", description="cookie")
    assert found["domainsAffected"] == ["auth"]
    assert f"`{LOGIN}::issue_cookie`" in repo.read("stories/remember.md")
    repo.commit()


async def _changing(ask, repo):
    repo.edit(LOGIN, "lock_out(failures):\n    record", "lock_out(failures, limit):\n    record")
    (changed,) = (await ask("detect_changes"))["changedFunctions"]
    assert (changed["name"], changed["changeType"]) == ("lock_out", "signature")
    (test,) = (await ask("select_tests"))["selectedTests"]
    assert test["viaPath"] == ["test_locked", "sign_in", "lock_out"]
    (changed,) = (await ask("structural_diff"))["signatureChanged"]
    assert changed["before"] == "def lock_out(failures)"
    assert (await ask("blast_radius"))[
        "headline"
    ] == "1 changed function, 2 callers, 1 test, 1 finding"
    assert (await ask("check_spec_drift"))["hasDrift"]
    assert "+ def lock_out(failures, limit):" in await ask("review_changes")
    answered = await ask("answer_review", target="auth#Lockout", answer="person-decides")
    assert answered["acknowledged"] == []
    grounds = {"clause": "lock after five failures", "reason": "The limit is unused yet."}
    (made,) = (await ask("acknowledge_drift", target="auth#Lockout", **grounds))["acknowledged"]
    assert (made["by"], made["agent"]) == ("agent", "test-client")
    assert not (await ask("check_spec_drift"))["hasDrift"]
    repo.edit(AUDIT, '"audit"', '"trail"').commit()
    found = await ask("get_change_coupling", file=LOGIN)
    assert found["frequentlyChangesWith"] == [{"file": AUDIT, "support": 2, "confidence": 1}]
    wording = {"new": "It SHALL be secure.", "request": "Send cookies over HTTPS only"}
    updated = await ask("update_requirement", target="auth#Cookie", **wording)
    assert "It SHALL be secure." in repo.read(updated["file"])
    repo.commit()


async def _deciding(ask, repo):
    kept, dropped = [
        (
            await ask(
                "record_decision", title=title, rationale="It is safer.", affectedFiles=[LOGIN]
            )
        )["id"]
        for title in ("Sign cookies", "Drop cookies")
    ]
    assert (await ask("approve_decision", id=kept))["status"] == "approved"
    assert (await ask("reject_decision", id=dropped, note="No."))["status"] == "rejected"
    assert names((await ask("list_decisions", status="approved"))["decisions"], "id") == [kept]
    assert "Sign cookies" in repo.read((await ask("sync_decisions"))["modifiedSpecs"][0])
    assert repo.statuses() == {kept: "synced", dropped: "rejected"}
    drafted = await ask("draft_adr", title="Queue mail", decision="We queue it.")
    assert "We queue it." in repo.read(drafted["file"])
