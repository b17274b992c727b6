import os
import shutil

import pytest

from openlore_gov.specs.formats.openspec import parse_spec
from tests.authoring.specs.author import answer, answering, requirement
from tests.foundation.llm.server import Raw
from tests.repo import CONFIG, LINKS, SHOP, SPEC
from tests.webshop import CART, LOGIN

CART_SPEC = "openspec/specs/cart-orders/spec.md"


def actions(result):
    return {each["domain"]: each["action"] for each in result["specs"]}


def requirements(repo, path=SPEC):
    return list(parse_spec(repo.read(path)).requirements)


def validate(repo):
    if not shutil.which("openspec"):
        pytest.skip("OpenSpec's validator is not installed")
    output = repo.sh("openspec validate --specs --strict", OPENSPEC_TELEMETRY="0")
    assert "0 failed" in output


def test_six_stages_end_in_valid_specs_that_guard_the_code(bare, model_server):
    model_server.reply = answer
    output = bare.sh("openlore run --adr")
    assert "[3/6] services     3 of 3 (0 kept), 300 tokens in, 30 out" in output
    assert "8 requests to anthropic/claude-sonnet-4-6: 800 tokens in, 80 out." in output
    assert requirements(bare) == [
        *("sign_in", "issue_cookie", "lock_out", "_forgotten", "trace"),
        *("login_view", "checkout_view"),
    ]
    assert requirements(bare, CART_SPEC)[0] == "Order"
    assert requirements(bare, "openspec/specs/ui/spec.md") == ["Badge"]
    steps = "- **GIVEN** a shop\n- **WHEN** it is used\n- **THEN** it works\n- **AND** ends\n"
    assert steps in bare.read(SPEC)
    assert any("POST /login: shop/web/app.py::login_view" in x for _, x in model_server.requests)
    adr = bare.read("adr/0001-serve-with-flask.md")
    assert "status: proposed" in adr
    assert "The shop SHALL use Flask." in adr
    assert "Left out the decision 'Queue with Kafka': it names no real file" in output
    assert bare.commit().found(debt=True) == []
    found = bare.edit(LOGIN, ">= 5", ">= 6").found()
    assert found == ["warning gap lock_out lock_out", "info gap login_view lock_out"]
    validate(bare)


def test_a_rerun_pays_only_for_what_changed(bare, model):
    bare.json("openlore generate --adr")
    model.requests.clear()
    again = bare.commit().json("openlore generate --adr")
    assert (set(actions(again).values()), again["files"], model.requests) == ({"unchanged"}, [], [])
    bare.edit(LINKS, "requirements:\n", "# Mine\nrequirements:\n").edit(
        LOGIN, "_forgotten", "spare"
    )
    bare.write({SPEC: b"\xef\xbb\xbf" + bare.read(SPEC).replace("\n", "\r\n").encode()})
    assert actions(bare.json("openlore generate"))["auth"] == "updated"
    assert len(model.requests) == 1
    assert "spare" in requirements(bare)
    assert "# Mine" in bare.read(LINKS)
    assert "_forgotten" not in bare.read(LINKS)
    assert bare.json("openlore generate --force")["stages"][2]["cached"] == 0


def test_a_new_survey_moves_no_file_to_another_spec(bare, model):
    bare.json("openlore generate")
    other = {"summary": "", "domains": [{"name": "all", "purpose": "", "paths": ["shop"]}]}
    model.reply = lambda *asked: other if asked[2]["title"] == "Survey" else answer(*asked)
    result = bare.write({"shop/auth/reset.py": "def reset():\n    pass\n"}).json(
        "openlore generate"
    )
    assert "all" not in actions(result)
    assert "reset" in requirements(bare)


def test_an_invented_symbol_goes_back_to_the_model_and_is_never_written(bare, model):
    reply = [
        requirement("Lockout", "lock_out()", f"{LOGIN}::ban"),
        requirement("Magic", "shop/magic.py::cast"),
        requirement("Weak", "login.py::sign_in", statement="It signs in."),
    ]
    model.reply = answering("def lock_out", {"requirements": reply})
    assert bare.json("openlore generate --domains auth")["notes"] == [
        f"Left out a link of 'Lockout': '{LOGIN}::ban' is not in the code",
        "Left out 'Magic': 'shop/magic.py::cast' is not in the code",
        "Left out 'Weak': its statement has no SHALL or MUST",
    ]
    assert sum("::ban' is not in the code" in user for _, user in model.requests) == 2
    assert f"  Lockout:\n    - {LOGIN}::lock_out\n  login_view:" in bare.read(LINKS)
    assert os.listdir(bare.path / "openspec/specs") == ["auth"]


def test_a_models_words_stay_words(bare, model):
    texts = ["## Purpose\n```", "a `<!--` b", "> Implementation: `x::shop/web/app.py`", "*: [#"]
    found = [requirement(text, "lock_out", statement=f"{text} must hold") for text in texts * 2]
    for each in found:
        each["scenarios"][0] |= {"name": "Use\n### Requirement: X", "when": texts[0]}
    found[3]["name"] = found[7]["name"] = "*: [#x"
    seen = {"summary": "", "domains": [{"name": "../Auth", "purpose": "TODO", "paths": ["."]}]}
    rest = answering("def lock_out", {"requirements": found})
    model.reply = lambda *asked: seen if asked[2]["title"] == "Survey" else rest(*asked)
    written = bare.json("openlore generate")["specs"][0]
    parsed = parse_spec(bare.read(SPEC))
    assert (len(parsed.requirements), parsed.markers) == (written["requirements"], ())
    assert bare.read(LINKS).count("::lock_out") == 8
    assert bare.commit().found(debt=True) == []
    validate(bare)


def test_a_persons_text_is_skipped_merged_or_copied(webshop, model):
    mine = webshop.read(SPEC).replace("\n", "\r\n")
    webshop.write({SPEC: mine.encode()})
    assert actions(webshop.json("openlore generate --yes --force"))["auth"] == "skipped"
    assert not any("def lock_out" in user for _, user in model.requests)
    assert webshop.read(SPEC) == mine
    assert actions(webshop.json("openlore generate --merge"))["auth"] == "merged"
    merged = webshop.read(SPEC)
    assert merged.startswith(mine)
    assert "\n" not in merged.replace("\r\n", "")
    assert requirements(webshop)[:5] == ["Cookie", "Lockout", "Reset", "sign_in", "_forgotten"]
    assert actions(webshop.json("openlore generate --merge"))["auth"] == "unchanged"
    (copy,) = webshop.json("openlore generate --overwrite")["copies"]
    assert webshop.read(copy) == merged
    assert "Cookie" not in webshop.read(LINKS)


def test_an_edit_makes_a_generated_spec_a_persons_even_during_the_run(bare, model):
    bare.json("openlore generate")

    def editing(*asked):
        bare.write({SPEC: bare.read(SPEC).replace("SHALL do trace", "SHALL log").encode()})
        return answer(*asked)

    model.reply = editing
    assert actions(bare.json("openlore generate --force --jobs 1"))["auth"] == "skipped"
    assert "SHALL log" in bare.read(SPEC)


def test_at_a_terminal_it_asks_before_it_sends_or_replaces(webshop, model):
    assert "Tokens in" in webshop.at_terminal("openlore generate", "n\n")
    assert model.requests == []
    assert f"Merged      {SPEC}" in webshop.at_terminal("openlore generate", "y\nx\nm\n")


@pytest.mark.parametrize(
    ("reply", "message"),
    [(401, "wants a key"), (429, "limiting the rate"), (Raw(200, "<"), "did not")],
)
def test_a_provider_that_fails_leaves_nothing_and_the_next_run_resumes(bare, model, reply, message):
    model.reply = answering("def checkout_view", reply)
    error = bare.json("openlore generate", code=2)["error"]
    assert message in error
    assert "Nothing was written" in error
    assert bare.sh("git status --short") == ""
    model.reply = answer
    stages = bare.json("openlore generate")["stages"]
    assert [each["name"] for each in stages if each["answered"]] == ["APIs", "architecture"]


def test_a_reply_that_is_no_use_costs_only_its_own_spec(bare, model):
    model.reply = answering("def checkout_view", '{"requirements": [{"na')
    result = bare.json("openlore generate", code=2)
    assert "APIs of auth: openai-compat/small gave no valid JSON" in result["failures"][0]
    assert [actions(result)[x] for x in ("auth", "cart-orders")] == ["failed", "created"]
    assert not (bare.path / SPEC).exists()
    assert not (bare.path / LINKS).exists()


@pytest.mark.parametrize(("ending", "message"), [("truncated",) * 2, ("refused",) * 2])
def test_no_survey_no_specs(bare, model, ending, message):
    model.ending = ending
    assert message in bare.json("openlore generate", code=2)["error"]
    assert bare.sh("git status --short") == ""


def test_a_dry_run_needs_no_key_and_a_real_one_names_what_it_needs(bare):
    estimate = bare.json("openlore generate --dry-run")
    assert (estimate["model"], estimate["stages"][0]["requests"]) == (None, 1)
    assert estimate["inputTokens"] > len(bare.read(LOGIN)) / 4
    assert "ANTHROPIC_API_KEY" in bare.sh("openlore generate", code=2)
    assert bare.sh("openlore run --dry-run -q; git status --short") == ""


def test_a_preview_and_another_folder(bare, model):
    assert "+### Requirement: lock_out" in bare.sh("openlore generate --preview")
    assert bare.sh("git status --short") == ""
    result = bare.json("openlore generate --domains Auth --output-dir trial")
    assert result["files"] == ["trial/specs/auth/spec.md", "trial/links/auth.yaml"]
    assert result["inputTokens"] == 0
    assert "There are: auth, cart-orders" in bare.sh("openlore generate --domains nope", code=2)
    assert bare.json("openlore generate --adr-only")["files"] == ["adr/0001-serve-with-flask.md"]


def test_large_code_is_sent_whole_in_small_parts_and_without_secrets(bare, model):
    secret, long = "ghp_" + "a1B2" * 9, "".join(f"<{n}>" for n in range(900))
    functions = "".join(f"def f{n}(x):\n    y = x + {n}\n    return y\n\n" for n in range(150))
    code = f'KEY = "{secret}"\nTEXT = "{long}"\n\n{functions}'
    folders = {f"shop/cart/{n}/deep/a.py": "def a():\n    pass\n" for n in range(40)}
    bare.write({CART: code, CONFIG: {"generation": {"chunkMaxChars": 2000}}, **folders})
    bare.json("openlore generate")
    sent = [user for _, user in model.requests]
    assert max(map(len, sent)) < 2600
    assert all(f"def f{n}(x):\n    y = x + {n}\n    return y" in "".join(sent) for n in range(150))
    assert "<899>" in "".join(sent)
    assert secret[:20] not in "".join(sent)
    assert len(requirements(bare, CART_SPEC)) > 190


def test_a_rerun_keeps_names_and_says_what_is_lost(bare, model):
    bare.json("openlore generate --adr")
    bare.edit("adr/0001-serve-with-flask.md", "# Serve with Flask", "# HTTP").sh("rm -r ui")
    model.reply = answering("def lock_out", {"requirements": [requirement("Entry", "sign_in")]})
    result = bare.json("openlore generate --adr --force")
    assert any("<earlier-names>\n- _forgotten\n- issue_cookie" in x for _, x in model.requests)
    assert f"auth › lock_out is gone, and so is its link to {LOGIN}::lock_out" in result["notes"]
    assert "The code of ui is gone. Delete its spec and its links" in result["notes"]
    assert result["adrs"] == []


def test_no_spec_is_written_where_it_would_hide_an_openspec_store(bare, model):
    bare.write({"openspec/config.yaml": "store: team-plans\n"})
    assert "store 'team-plans'" in bare.sh("openlore generate", code=2)
    assert (model.requests, (bare.path / "openspec/specs").exists()) == ([], False)


def test_a_requirement_needs_a_name_a_scenario_and_one_to_five_links(bare, model):
    symbols = ["sign_in", "issue_cookie", "lock_out", "_forgotten", "sign_in()", "lock_out()"]
    reply = [
        requirement("Wide", *symbols),
        requirement("Nowhere"),
        requirement("...", "lock_out"),
        requirement("Bare", "lock_out") | {"scenarios": []},
    ]
    model.reply = answering("def lock_out", {"requirements": reply})
    assert bare.json("openlore generate --domains auth")["notes"] == [
        "Left out a link of 'Wide': it names more than 5 places",
        "Left out 'Nowhere': it names no code",
        "Left out '...': it has no name",
        "Left out 'Bare': it has no scenario with a name, given, when and then",
    ]
    assert requirements(bare) == ["Wide", "login_view", "checkout_view"]


@pytest.mark.parametrize(
    ("files", "error"),
    [
        ({"README.md": "# Empty\n"}, "there is no source code here to write specs from"),
        ({f"a/{name}": text for name, text in SHOP.items()}, "Run it inside a project: a"),
        (SHOP | {CONFIG: {"generation": {"chunkMaxChars": 999}}}, "must be at least 1,000"),
    ],
)
def test_nothing_is_sent_when_there_can_be_no_spec(repo, model, files, error):
    assert error in repo.write(files).commit().sh("openlore generate --yes", code=2)
    assert (model.requests, repo.sh("git status --short")) == ([], "")
