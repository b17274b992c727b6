import shutil

import pytest

from openlore_gov.code import grammars
from tests.repo import SPEC
from tests.webshop import LOGIN

ODD = '''\
# Spec

## Requirements

### Requirement: 2 "odd" {names}
It SHALL.

#### Scenario: Ends */ with \\
- **WHEN** a `quote` " and """ end with \\

#### Scenario: ends with
- **THEN** the name is taken

#### Scenario: By hand
<!-- openlore-test: skip reason="no robot" -->
'''


def test_skeletons_fail_and_count_only_once_they_are_written(webshop):
    assert "Wrote 1 test to spec-tests/auth/auth_cookie_test.py" in webshop.sh(
        "openlore test --generate"
    )
    assert "2 failed" in webshop.sh("pytest -q -p no:cacheprovider spec-tests", code=1)
    assert "unwritten at spec-tests/" in webshop.sh("openlore test --min-coverage 60", code=1)
    path = "spec-tests/auth/auth_cookie_test.py"
    webshop.edit(path, 'pytest.fail("This test is still to be written")', "assert pytest")
    assert "2 of 3 scenarios covered" in webshop.sh("openlore test --min-coverage 60")
    written = webshop.read(path)
    assert "No scenario lacks" in webshop.sh("openlore test --generate")
    webshop.edit(
        SPEC, "#### Scenario: Use", "#### Scenario: Expiry\n- **THEN** gone\n#### Scenario: Use"
    )
    webshop.sh("openlore test --generate")
    assert webshop.read(path).startswith(written)
    assert "def test_expiry" in webshop.read(path)


@pytest.mark.parametrize(
    ("framework", "grammar"),
    [
        ("pytest", "python"),
        ("vitest", "typescript"),
        ("playwright", "typescript"),
        ("gtest", "cpp"),
    ],
)
def test_a_scenarios_words_stay_text_in_its_skeleton(repo, agent, framework, grammar):
    repo.write({SPEC: b"\xef\xbb\xbf" + ODD.replace("\n", "\r\n").encode()})
    (file,) = agent("generate_tests", framework=framework, dryRun=False)["files"]
    assert not grammars.parse(grammar, repo.read(file["path"]).encode()).has_error
    found = agent("get_test_coverage")
    assert ["skeleton" in each for each in found["uncovered"]] == [True, True]
    assert (found["skippedScenarios"], found["problems"]) == (1, [])


def test_bad_tags_are_named_and_discovery_goes_by_words(webshop, agent):
    tags = '// openlore: {"domain": "auth"\n'
    tags += '// openlore: {"domain":"a","requirement":"b","scenario":"c"}\n'
    webshop.write({"tests/tags.js": tags, "tests/cookie.test.js": "it('is in use', () => {})\n"})
    found = agent("get_test_coverage", discover=True)
    assert [each.split(": ")[:2] for each in found["problems"]] == [
        ["tests/tags.js:1", "the tag cannot be read"],
        ["tests/tags.js:2", "there is no scenario a › b › c"],
    ]
    assert [(x["requirement"], x["discoveredBy"]) for x in found["covered"]] == [
        ("Cookie", "name"),
        ("Lockout", "tag"),
    ]


def test_a_story_keeps_its_bytes_and_gets_one_section(webshop):
    story = b"\xef\xbb\xbf# Story\r\n\r\nText.\r\n"
    webshop.write({"s.md": story}).sh("openlore annotate s.md cookie")
    webshop.write({"s.md": webshop.read("s.md").encode() + b"After.\r\n"})
    webshop.sh("openlore annotate s.md 'lock out'")
    text = webshop.read("s.md")
    assert text.startswith(story.decode())
    assert text.endswith("After.\r\n")
    assert (text.count("Risk Context"), text.count("\n")) == (1, text.count("\r\n"))
    assert "::lock_out" in text
    assert "not a Markdown file" in webshop.sh(f"openlore annotate {LOGIN} cookie", code=2)


def test_a_proposal_is_never_overwritten_and_its_slug_is_no_path(webshop):
    webshop.sh("openlore propose longer 'Lock out\n## Impact\n<script>'")
    text = webshop.read("openspec/changes/longer/proposal.md")
    assert text.count("\n## Impact") == 1
    assert "exists" in webshop.sh("openlore propose longer other", code=2)
    assert "a slug is" in webshop.sh("openlore propose ../x other", code=2)
    if shutil.which("openspec"):
        assert "longer" in webshop.sh("openspec list", OPENSPEC_TELEMETRY="0")


def test_audit_names_a_spec_that_lags_its_code(webshop):
    webshop.edit(LOGIN, ">= 5", ">= 6").commit()
    text = webshop.sh("openlore audit --max-uncovered 1")
    assert "shop/store/audit.py:1  record, fan-in 5\n  ... and " in text
    assert text.endswith("openlore drift --all):\n  auth\n")


def test_a_tag_with_no_live_test_covers_nothing(webshop, agent):
    tag = '# openlore: {"domain": "auth", "requirement": "Cookie", "scenario": "Use"}'
    webshop.write({"tests/test_a.py": f"TEXT = '''\n{tag}\n'''\n{tag}\n# def test_a(): ...\n"})
    found = agent("get_test_coverage")
    assert found["coveredScenarios"] == 1
    assert found["problems"] == ["tests/test_a.py:4: the test below the tag is commented out"]
