"""Wherever a project and its specs lie, they are found, and test data is not taken for them."""

import json

import pytest

from openlore_gov.foundation.git.snapshots import Snapshot
from tests.repo import CONFIG, LINKS, LOGIN, SHOP, SPEC, spec

LOCKOUT = ["warning gap Lockout lock_out"]
OUTER = {"app.py": "x = 1\n", "openspec/specs/app/spec.md": spec(Start="It SHALL start.")}
APP_LINKS = {"openspec/links/app.yaml": "files: [app.py]"}
UNLINKED = {LOGIN: SHOP[LOGIN], SPEC: spec(Lockout="`lock_out` SHALL lock after five failures.")}


def under(folder, files=SHOP):
    return {f"{folder}/{name}": text for name, text in files.items()}


def with_specs_in(folder, files=SHOP):
    return {name.replace("openspec/", folder): text for name, text in files.items()}


def assert_guarded(repo, code=LOGIN):
    """By the staged check, the standing debt and `why`, until it is acknowledged."""
    assert repo.commit().edit(code, ">= 5", "> 5").found() == LOCKOUT
    assert repo.found(debt=True) == LOCKOUT
    assert "Lockout" in repo.sh(f"openlore why {code}::lock_out")
    repo.sh("openlore ack --reason 'From zero'")
    assert repo.found() == repo.found(debt=True) == []


@pytest.mark.parametrize(
    ("folder", "outer"),
    [
        ("packages/e2e", {}),
        ("packages/e2e", {CONFIG: {}}),
        ("packages/e2e", OUTER),
        ("test", OUTER),
        ("e2e/checkout", OUTER),
        ("vendor/shop", OUTER),
        ("test/data", {}),
    ],
)
def test_a_project_in_a_folder_with_a_tests_name_is_judged(repo, folder, outer):
    assert_guarded(repo.write(outer | under(folder)), f"{folder}/{LOGIN}")


def test_the_hooks_judge_such_a_project(repo, add_hooks, tmp_path):
    add_hooks(repo.write(under("packages/e2e")).commit())
    repo.sh(f"git init -q --bare {tmp_path}/o.git && git remote add origin {tmp_path}/o.git")
    repo.sh("git push -qu origin main")
    repo.edit(f"packages/e2e/{LOGIN}", ">= 5", "> 5")
    assert "Lockout" in repo.sh("git commit -am x", code=1)
    assert "Lockout" in repo.commit().sh("git push", code=1)


def test_roles_go_by_the_path_inside_the_project(repo):
    files = SHOP | {LINKS: "files: ['**/*.py']", "tests/test_a.py": "x = 1\n"}
    repo.write(under("e2e", files)).commit().write({"e2e/tests/test_a.py": "x = 2\n"})
    assert repo.edit(f"e2e/{LOGIN}", ">= 5", "> 5").found() == [f"info gap auth e2e/{LOGIN}"]


@pytest.mark.parametrize("folder", ["packages/e2e", "vendor/shop", "examples/shop"])
def test_link_finds_the_code_of_such_a_project(repo, folder):
    repo.write(under(folder, {LOGIN: SHOP[LOGIN]})).commit().sh("openlore analyze")
    repo.write(under(folder, UNLINKED)).commit().sh("openlore init --yes")
    assert f"{LOGIN}::lock_out" in repo.read(f"{folder}/{LINKS}")


@pytest.mark.parametrize(
    ("folder", "files"),
    [
        ("tests/fixtures/shop", SHOP | {CONFIG: {}}),
        ("pkg/testdata", SHOP),
        ("test/data/shop", SHOP),
        ("node_modules/shop", SHOP),
        ("tests/shop", UNLINKED),
        ("vendor/excluded", SHOP),
    ],
)
def test_fixtures_and_copies_stop_no_commit(repo, folder, files):
    settings = {CONFIG: {"analysis": {"excludePatterns": ["vendor/**"]}}}
    repo.write(OUTER | settings | under(folder, files)).commit()
    repo.edit(f"{folder}/{LOGIN}", ">= 5", "> 5")
    repo.write({f"{folder}/openspec/specs/broken/spec.md": b"\xff"})
    assert repo.found() == repo.found(debt=True) == []
    assert any("not judged" in note for note in repo.verdict().notes) == (LINKS in files)


@pytest.mark.parametrize(
    ("folder", "more"),
    [
        ("docs/openspec/", {}),
        ("docs/openspec/", {CONFIG: {"openspecPath": "./openspec"}}),
        ("docs/openspec/", {"docs/conf.py": "x = 1\n", "openspec/decisions.md": "# Decisions\n"}),
        ("planning/openspec/", {}),
        ("docs/arch/openspec/", {}),
        ("docs/arch/openspec/", {CONFIG: {"openspecPath": "./openspec"}}),
        ("a/b/c/d/openspec/", {"a/b/main.py": "x = 1\n"}),
        ("website/openspec/", {"website/build.py": "x = 1\n"}),
        ("website/openspec/", {f"website/{LOGIN}": "def show_form(): ...\n"}),
        ("", {CONFIG: {"openspecPath": "."}}),
        ("design/", {CONFIG: {"openspecPath": ".\\design\\"}}),
    ],
)
def test_specs_guard_code_outside_their_folder(repo, folder, more):
    assert_guarded(repo.write(with_specs_in(folder) | more))
    assert repo.sh(f"git ls-files {folder}acks")


@pytest.mark.parametrize(
    "files",
    [
        with_specs_in("docs/openspec/"),
        with_specs_in("notes/arch/openspec/"),
        with_specs_in("") | {CONFIG: {"openspecPath": "."}},
    ],
)
def test_a_packages_specs_guard_code_outside_their_folder(repo, files):
    assert_guarded(repo.write(OUTER | under("packages/api", files)), f"packages/api/{LOGIN}")


@pytest.mark.parametrize("folder", ["docs/arch", "website"])
@pytest.mark.parametrize("start", [".", "website"])
def test_init_finds_specs_whose_links_start_at_the_root(repo, folder, start):
    repo.write(with_specs_in(f"{folder}/openspec/") | {"website/build.py": "x = 1\n"}).commit()
    repo.sh(f"cd {start} && openlore init --yes")
    assert json.loads(repo.read(CONFIG))["openspecPath"] == f"./{folder}/openspec"
    assert repo.commit().found(debt=True) == []
    assert "Lockout" in repo.edit(LOGIN, ">= 5", "> 5").sh("git commit -am x", code=1)


@pytest.mark.parametrize("other", [OUTER, with_specs_in("api/openspec/", OUTER | APP_LINKS)])
def test_a_project_may_have_several_openspec_folders(repo, other):
    assert_guarded(repo.write(other | with_specs_in("website/openspec/")))
    delta = "## MODIFIED Requirements\n### Requirement: Lockout\nIt SHALL lock after seven.\n"
    repo.commit().edit(LOGIN, "> 5", "> 6")
    assert repo.write({"website/openspec/changes/seven/specs/auth/spec.md": delta}).found() == []
    repo.sh(f"openlore link add 'auth#Cookie' {LOGIN}::greet")
    assert "greet" in repo.read(f"website/{LINKS}")


def test_a_second_spec_with_the_same_id_is_reported_unless_it_is_a_copy(shop):
    shop.write(with_specs_in("site/openspec/")).commit()
    assert shop.edit(LOGIN, ">= 5", "> 5").found() == LOCKOUT
    assert shop.verdict(staged=True).notes == ()
    assert shop.edit(f"site/{SPEC}", "five", "six").found() == LOCKOUT
    (note,) = shop.verdict(staged=True).notes
    assert note == f"site/{SPEC}:1: {SPEC} has the same id, auth. It was left out."


def test_a_glob_alone_shows_where_links_start(repo):
    files = with_specs_in("site/openspec/", SHOP | {LINKS: "files: ['**/*.py']"})
    repo.write(files | {"site/app.js": "run()\n"}).commit()
    assert repo.edit(LOGIN, ">= 5", "> 5").found() == [f"info gap auth {LOGIN}"]


def test_specs_that_move_or_lose_their_code_are_followed(repo):
    repo.write(with_specs_in("docs/arch/openspec/")).commit().found()
    repo.sh("git mv docs/arch design")
    assert repo.found() == []
    assert repo.commit().edit(LOGIN, ">= 5", "> 5").found() == LOCKOUT
    repo.sh(f"git rm -qf {LOGIN}")
    assert "error stale Lockout lock_out" in repo.found()


@pytest.mark.parametrize(
    "files",
    [
        under("packages/api"),
        with_specs_in("tests/fixtures/shop/openspec/"),
        with_specs_in("site/openspec/") | {f"site/{CONFIG}": {}},
    ],
)
def test_the_specs_of_another_project_do_not_guard_the_roots_code(repo, files):
    repo.write(files | {LOGIN: SHOP[LOGIN]}).commit()
    assert repo.edit(LOGIN, ">= 5", "> 5").found() == []


def test_a_warm_gate_lists_no_whole_tree(repo, monkeypatch):
    repo.write(with_specs_in("docs/arch/openspec/") | under("packages/api")).commit()
    repo.edit(LOGIN, "Hello", "Hi").found()
    monkeypatch.delattr(Snapshot, "folders")
    monkeypatch.delattr(Snapshot, "symlinks")
    repo.commit().write({"shop/empty.py": ""})
    assert repo.edit(LOGIN, ">= 5", "> 5").found() == LOCKOUT


def test_docs_with_code_of_its_own_stays_a_project(repo):
    assert_guarded(repo.write(under("docs")), f"docs/{LOGIN}")
    assert repo.verdict(base="HEAD").cleared[0].project == "docs"


@pytest.mark.parametrize(
    ("folder", "command", "configured"),
    [
        ("docs/openspec/", "openlore init --yes", "./docs/openspec"),
        ("docs/openspec/", "cd docs && openlore init --yes", "./docs/openspec"),
        ("docs/openspec/", "openlore link --write", None),
        ("", "openlore init --yes --openspec-path .", "."),
    ],
)
def test_links_are_found_for_specs_in_another_folder(repo, folder, command, configured):
    repo.write(with_specs_in(folder, UNLINKED)).commit().sh(command)
    assert f"{LOGIN}::lock_out" in repo.read(f"{folder}links/auth.yaml")
    assert not (repo.path / "openspec").exists()
    if configured:
        assert json.loads(repo.read(CONFIG))["openspecPath"] == configured
    assert repo.commit().edit(LOGIN, ">= 5", "> 5").found() == LOCKOUT


def test_globs_deltas_and_repairs_work_with_specs_at_the_root(repo):
    links = "files: [shop/**]\nrequirements: {Lockout: [shop/login.py::lock_out]}\n"
    repo.write(with_specs_in("", SHOP | {LINKS: links}) | {CONFIG: {"openspecPath": "."}}).commit()
    assert repo.edit(LOGIN, "Hello", "Hi").found() == [f"info gap auth {LOGIN}"]
    delta = "## MODIFIED Requirements\n### Requirement: Lockout\nIt SHALL lock after six.\n"
    repo.commit().edit(LOGIN, ">= 5", "> 5").write({"changes/six/specs/auth/spec.md": delta})
    assert repo.found() == []
    repo.commit().sh("git rm -rq changes && git mv specs/auth specs/login && openlore link --fix")
    assert repo.read("links/login.yaml") == links


@pytest.mark.parametrize("name", ["config.yaml", "config.yml"])
def test_nothing_is_written_that_would_hide_an_openspec_store(repo, agent, name):
    repo.write({f"openspec/{name}": "schema: spec-driven\nstore: team-plans\n", LOGIN: SHOP[LOGIN]})
    assert "store 'team-plans'" in repo.commit().sh("openlore init --yes")
    assert "store 'team-plans'" in repo.sh("openlore drift")
    assert "store 'team-plans'" in repo.sh("openlore propose lock 'Lock accounts'", code=2)
    assert "store 'team-plans'" in agent("prepare_spec_generation", domain=LOGIN)["error"]
    assert [each.name for each in (repo.path / "openspec").iterdir()] == [name]


def test_local_specs_win_over_a_store(shop):
    shop.write({"openspec/config.yaml": "store: team-plans\n"})
    assert "store" not in shop.sh("openlore propose lock 'Lock accounts' && openlore drift")


def test_an_agents_tools_see_such_projects(repo, agent):
    repo.write(under("packages/e2e", with_specs_in("docs/openspec/"))).commit()
    repo.edit(f"packages/e2e/{LOGIN}", ">= 5", "> 5")
    (issue,) = [x for x in agent("check_spec_drift")["issues"] if x["kind"] == "gap"]
    assert (issue["project"], issue["requirement"]) == ("packages/e2e", "Lockout")
    assert agent("orient", task="lock out")["relevantFiles"] == [f"packages/e2e/{LOGIN}"]


def test_a_config_makes_a_project_among_tests_count(repo):
    repo.write(OUTER | under("tests/shop", UNLINKED | {CONFIG: {}})).commit()
    assert repo.write({"tests/shop/new.py": "x = 1\n"}).verdict(domains=["auth"]).specs == 2
