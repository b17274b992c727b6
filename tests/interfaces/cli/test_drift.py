import json

import pytest

from tests.repo import CONFIG, LINKS, LOGIN, SPEC


@pytest.fixture
def drifted(shop):
    shop.sh("git switch -qc work")
    return shop.edit(LOGIN, ">= 5", "> 5").commit()


def test_the_text_reads_like_a_compilers(drifted):
    assert drifted.sh("openlore drift", code=1) == (
        "shop/login.py:11  warning[gap]  lock_out changed, but auth › Lockout did not\n"
        '    "An account SHALL lock after five failures."   openspec/specs/auth/spec.md:16\n'
        "  - return failures >= 5\n"
        "  + return failures > 5\n"
        "  Update the requirement, or: openlore ack 4aa039 --reason '...'\n"
        "\n"
        "openlore: 1 warning to resolve in the work tree.\n"
    )


def test_the_json_has_openlores_keys(drifted):
    report = drifted.json("openlore-gov drift", code=1)
    assert report.keys() >= {"timestamp", "duration"}
    expected = {"baseRef": "main", "totalChangedFiles": 1, "specRelevantFiles": 1, "hasDrift": True}
    assert report.items() >= (expected | {"mode": "static"}).items()
    zeros = ["stale", "uncovered", "orphanedSpecs", "adrGaps", "adrOrphaned", "memoryDrifted"]
    assert report["summary"].items() >= ({"gaps": 1, "total": 1} | dict.fromkeys(zeros, 0)).items()
    (issue,) = report["issues"]
    assert issue["id"].startswith("gap:shop/login.py:auth")
    assert issue["changedLines"] == {"added": 1, "removed": 1}
    keys = ["kind", "severity", "filePath", "domain", "specPath", "requirement", "symbol", "line"]
    assert [issue[key] for key in keys] == [
        "gap",
        "warning",
        LOGIN,
        "auth",
        SPEC,
        "Lockout",
        "lock_out",
        11,
    ]


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ("--staged", 0),
        ("--base auto", 1),
        ("--base HEAD", 0),
        ("--base main --head work", 1),
        ("--base work --head main", 0),
        ("--all", 1),
        ("--all --kinds orphaned-spec", 0),
        ("--fail-on error", 0),
        ("--files README.md,shop/", 1),
        ("--files openspec", 0),
        ("--domains auth", 1),
        ("--max-files 1", 1),
    ],
)
def test_flags(drifted, flags, code):
    assert drifted.json(f"openlore drift {flags}", code=code)["hasDrift"] == bool(code)


@pytest.mark.parametrize(
    ("flags", "files", "cause"),
    [
        ("--base mian", {}, "'mian' is not a commit in this repository. Did you mean 'main'?"),
        ("--base=--all", {}, "'--all' is not a commit"),
        ("--staged --all", {}, "choose one"),
        ("--domains atuh", {}, "there is no spec 'atuh'"),
        ("--max-files 1", {"a": ""}, "2 files changed"),
        ("--config gone.json", {}, "gone.json: No such file"),
        ("", {CONFIG: '{\n"gate": {,}}'}, f"{CONFIG}:2: invalid JSON"),
        (
            "",
            {CONFIG: {"gate": {"policy": {"gap": "loud"}}}},
            f"{CONFIG}:4: gate.policy.gap: 'loud'",
        ),
        ("", {CONFIG: {"gate": {"fail_on": "info"}}}, f"{CONFIG}:3: gate: unknown key 'fail_on'"),
        ("", {LINKS: "files:\n  - a\n b: [\n"}, f"{LINKS}:3: invalid YAML"),
        ("", {LINKS: "\nfile: [a]\n"}, f"{LINKS}:2: unknown key 'file'"),
        ("", {LINKS: "files: [../a.py]\n"}, f"{LINKS}:1: ../a.py is outside the project"),
        ("", {SPEC: b"# A\n\xff"}, f"{SPEC}:2: this is not UTF-8"),
    ],
)
def test_bad_input_gives_exit_2_and_names_the_cause(drifted, flags, files, cause):
    assert cause in drifted.write(files).json(f"openlore drift {flags}", code=2)["error"]


def test_a_broken_links_file_does_not_stop_the_commit_that_mends_it(hooked):
    good = hooked.read(LINKS)
    hooked.write({LINKS: "files: ["}).commit().write({LINKS: good}).sh("git commit -am mend")


def test_a_shallow_clone_without_the_merge_base_cannot_run(drifted):
    clone = drifted.clone("shallow", "--depth 1 --no-single-branch")
    assert "git fetch --unshallow" in clone.sh("openlore drift --base origin/main", code=2)
    assert "git fetch --unshallow" in clone.sh("openlore drift --all", code=2)
    assert clone.edit(LOGIN, "True", "False").found() == ["warning gap Cookie issue_cookie"]


def test_it_says_when_nothing_is_guarded(shop):
    assert "guarded yet, because no code is linked" in shop.sh(
        f"git rm -q {LINKS} && openlore drift"
    )
    assert "guarded yet, because there are no specs" in shop.sh("rm -r openspec && openlore drift")


def test_output_goes_to_a_file_and_text_to_the_terminal(drifted):
    assert "warning[gap]" in drifted.sh("openlore drift --format json --output ../r.json", code=1)
    assert json.loads(drifted.read("../r.json"))["hasDrift"]


def test_global_options_stand_on_either_side(drifted):
    drifted.write({"../lax.json": {"gate": {"failOn": "error"}}})
    assert drifted.sh("openlore -q --config ../lax.json drift") == ""
    assert drifted.sh("openlore drift -q --config ../lax.json") == ""


def test_text_from_the_repository_cannot_drive_the_terminal(shop):
    output = shop.edit(LOGIN, ">= 5", '== "\x1b[2J"').sh("openlore drift", code=1)
    assert '== "\\x1b[2J"' in output


def test_a_warm_passing_gate_imports_nothing_heavy(shop):
    shop.edit(LOGIN, "Hello", "Hi").stage().sh("openlore drift --staged")
    shop.edit(LOGIN, "Hi", "Hey").stage()
    imported = shop.sh("openlore-gov hooks run pre-commit", PYTHONPROFILEIMPORTTIME="1")
    assert "tree_sitter" in imported
    assert not [
        name for name in ("jsonschema", "ruamel", "markdown_it", "gherkin") if name in imported
    ]


def test_text_says_the_staged_changes_and_json_keeps_its_name_for_them(shop):
    shop.write({"notes.txt": "Hello\n"})
    assert "no drift in the staged changes" in shop.sh("git add . && openlore drift --staged")
    assert shop.json("openlore drift --staged")["headRef"] == "the index"
