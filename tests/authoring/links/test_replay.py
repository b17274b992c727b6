import pytest

from tests.repo import LINKS, SPEC, spec
from tests.webshop import LOGIN

WORKFLOW = ".github/workflows/openlore.yml"


def churn(repo, count):
    for n in range(5, 5 + count):
        repo.edit(LOGIN, f">= {n}", f">= {n + 1}").commit(f"Allow {n + 1}")
    return repo


def test_todays_links_are_tried_on_commits_from_before_they_were_made(unlinked):
    churn(unlinked, 2).edit(LOGIN, ">= 7", ">= 3").edit(SPEC, "five", "three").commit("In step")
    unlinked.edit(LOGIN, ">= 3", ">=3").commit("Reformat")
    assert "No spec is linked" in unlinked.sh("openlore drift --replay 9")
    unlinked.sh("openlore link add auth#Lockout lock_out")
    found = unlinked.json("openlore drift --replay 9")
    assert [(x["subject"], x["blocked"]) for x in found["results"]] == [
        ("Reformat", False),
        ("In step", False),
        ("Allow 7", True),
        ("Allow 6", True),
    ]
    assert [(x["requirement"], x["blocked"], x["keptInStep"]) for x in found["noisiest"]] == [
        ("Lockout", 2, 1)
    ]
    *_, headline, _, remedy = unlinked.sh("openlore drift --replay 9").splitlines()
    assert headline == "The gate would have blocked 2 of the last 4 commits."
    results = unlinked.json(f"{remedy} -q; openlore drift --replay 9")["results"]
    left = [(x["subject"], issue["kind"]) for x in results for issue in x["issues"]]
    assert left == [("Allow 6", "contradiction")]  # The spec says five.
    assert "at most 5,000" in unlinked.sh("openlore drift --replay 5001", code=2)


def test_an_adr_counts_in_a_replay_where_the_policy_has_it_block(unlinked):
    churn(unlinked, 2)
    assert unlinked.json("openlore drift --replay 1")["blocked"] == 0
    unlinked.write({".openlore/config.json": '{"gate": {"policy": {"adr-gap": "warning"}}}'})
    assert "would have blocked 1 of the last 1 commit" in unlinked.sh("openlore drift --replay 1")


def test_a_link_that_would_have_nagged_is_written_as_advisory(unlinked):
    found = churn(unlinked, 10).json("openlore link --write")
    assert {x["requirement"]: x["advisory"] for x in found["written"]} == {
        None: True,
        "Lockout": True,
        "Cookie": False,
    }
    blocked = [x["subject"] for x in found["replay"]["results"] if x["blocked"]]
    assert (found["replay"]["commits"], blocked) == (10, ["Allow 6"])  # The spec says five.


def test_a_link_whose_code_only_grew_is_lenient_and_still_stops_a_break(unlinked):
    for n in range(10):
        unlinked.edit(LOGIN, "def lock_out(failures):", f"def lock_out(failures):\n    step_{n}()")
        unlinked.commit(f"Add step {n}")
    found = unlinked.json("openlore link --write")
    modes = {x["requirement"]: (x["lenient"], x["advisory"]) for x in found["written"]}
    assert (modes["Lockout"], modes["Cookie"]) == ((True, False), (False, False))
    assert (found["replay"]["commits"], found["replay"]["blocked"]) == (10, 0)
    assert "warning gap Lockout sign_in" in unlinked.commit().edit(LOGIN, ">=", "<").found()


def test_init_ends_with_a_gate_that_stops_a_change_and_passes_a_reformat(unlinked):
    output = unlinked.sh("openlore init --yes --action team/openlore-gov@v1; git commit -qm Guard")
    assert "Found 1 spec, 3 requirements, 1 ADR." in output
    assert "Installed the hooks" in output
    assert "uses: team/openlore-gov/actions/openlore-drift@v1" in unlinked.read(WORKFLOW)
    unlinked.sh(f"check-jsonschema --builtin-schema github-workflows {WORKFLOW}")
    unlinked.edit(LOGIN, "failures >= 5", "(failures>=5)").sh("git commit -qam Reformat")
    assert "auth › Lockout" in unlinked.edit(LOGIN, ">=5", ">=6").sh("git commit -am Six", code=1)
    assert unlinked.sh("git checkout -q .; openlore init --yes -q; git status --short") == ""


def test_init_takes_only_the_steps_that_are_agreed_to(unlinked):
    assert "openlore init --yes" in unlinked.sh("openlore init")
    assert unlinked.sh("git status --short") == "?? .openlore/\n"
    unlinked.at_terminal("openlore init", "\nn\nn\n")
    assert "lock_out" in unlinked.read(LINKS)
    unlinked.sh("openlore hooks status", code=1)


@pytest.mark.parametrize("keys", ["\n\n\n", "n\n\ny\ny\nq\n"])
def test_init_offers_the_long_review_last_and_stages_its_links_too(unlinked, keys):
    vague = spec(Greeting="The shop SHALL say hello to a customer.")
    unlinked.write({"openspec/specs/manners/spec.md": vague, "shop/hello.py": "def hello(): ...\n"})
    output = unlinked.commit().at_terminal("openlore init", keys)
    assert output.index("Installed the hooks") < output.index("Staged") < output.index("now? [y/N]")
    assert ("Added 1 link" in output) == ("y" in keys)
    assert unlinked.sh("git diff --name-only; git ls-files -o --exclude-standard") == ""


def test_init_stages_what_an_earlier_run_left_and_names_what_its_links_need(unlinked):
    unlinked.edit(LOGIN, "def lock_out", "def lock_out_now").sh(
        "openlore init; openlore link --write"
    )
    output = unlinked.sh("openlore init --yes")
    assert f"the links need these too: git add {LOGIN}\n" in output
    assert (
        unlinked.sh(f"git add {LOGIN}; git diff --name-only; git ls-files -o --exclude-standard")
        == ""
    )


def test_a_spec_that_is_newer_than_its_code_is_tried_on_that_codes_past(unlinked):
    unlinked.write({"shop/tax.py": "def vat(net):\n    return net * 0.19\n"}).commit("Add VAT")
    unlinked.edit("shop/tax.py", "0.19", "0.2").commit("Raise VAT")
    links = "requirements:\n  Rate: [shop/tax.py::vat]\n  Gone: [shop/tax.py]\n"
    written = spec(Rate="VAT SHALL be a fifth.")
    unlinked.write({"openspec/specs/tax/spec.md": written, "openspec/links/tax.yaml": links})
    found = unlinked.json("openlore drift --replay 2")["results"]
    assert [(x["subject"], len(x["issues"])) for x in found] == [("Raise VAT", 1), ("Add VAT", 0)]
