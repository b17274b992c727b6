"""Nothing that is written for others to read holds a secret. The secrets here are made up."""

import json
import re

import pytest

from openlore_gov import api
from openlore_gov.interfaces import reports
from tests.foundation.test_redaction import BEGIN, END, RANDOM
from tests.repo import LOGIN, SPEC, spec

KEY = "AKIA" + "Q" * 8 + "7EXAMPLQ"
PASSWORD = "S3cr3tPw99"


def assert_clean(text, *more):
    assert "REDACTED" in text
    assert [each for each in (KEY, PASSWORD, *more) if each in text] == []


@pytest.fixture
def leaking(shop):
    """A requirement, and a staged line of its code, that each hold one."""
    shop.edit(SPEC, "five failures", f"five failures at postgres://admin:{PASSWORD}@db").commit()
    return shop.edit(LOGIN, "failures >= 5", f"failures >= 5 or '{KEY}'").stage()


@pytest.mark.parametrize("format_", reports.FORMATS)
def test_every_format_of_a_report(leaking, format_):
    assert_clean(leaking.sh(f"openlore drift --format {format_}", code=1))


def test_the_api_and_a_replay(leaking):
    assert_clean(json.dumps(api.drift(str(leaking.path))))
    leaking.commit(f"Use {KEY}")
    for flag in ("", "--json"):
        assert_clean(leaking.sh(f"openlore drift --replay 1 {flag}"))


def test_one_line_from_the_middle_of_a_private_key(shop):
    block = f'''return """{BEGIN}\n{RANDOM}\n{RANDOM[::-1]}\n{RANDOM}\n{END}"""'''
    shop.write({LOGIN: shop.read(LOGIN).replace("return failures >= 5", block).encode()}).commit()
    output = shop.edit(LOGIN, RANDOM[::-1], RANDOM.swapcase()).sh("openlore drift", code=1)
    assert "lock_out changed" in output
    assert RANDOM[::-1] not in output
    assert RANDOM.swapcase() not in output


def test_an_acknowledgement(leaking):
    leaking.sh(f"openlore ack --reason 'Tried with {KEY}. The password is {PASSWORD}.'")
    assert_clean(leaking.sh("git diff --cached openspec/acks"))


def test_all_that_goes_into_the_log_and_the_notes(hooked):
    message = hooked.sh(
        f"openlore decisions record --title 'Key {KEY}' --rationale 'db://a:{PASSWORD}@db/x' "
        f"--consequences 'curl -u admin:{PASSWORD}' --requirement 'It SHALL send {KEY}'"
    )
    assert "looked like a secret" in message
    (name,) = hooked.statuses()
    hooked.sh(f"""
        openlore decisions --approve {name} --note 'The password is {PASSWORD}' --sync
        git commit -m x
        openlore learnings add 'Always log in with {KEY}.' --everywhere
        openlore learnings review <<END
        a
        END
    """)
    assert len(hooked.json("openlore learnings list --status active")["learnings"]) == 1
    assert_clean(hooked.sh("git cat-file --batch --batch-all-objects"))


def test_an_imported_decision(shop):
    entry = {"id": "a1b2c3d4", "title": KEY, "rationale": "r", "status": "rejected"}
    entry["reviewNote"] = f"password={PASSWORD}"
    shop.write({".openlore/decisions/pending.json": {"decisions": [entry]}})
    assert shop.statuses() == {"a1b2c3d4": "rejected"}
    assert_clean(shop.sh("git log -p refs/openlore/log"))


@pytest.mark.parametrize(
    "command",
    [
        f"learnings add 'Never commit that key.' --added {KEY}",
        f"learnings add 'Be careful.' --topic {KEY}",
        f"decisions record --title t --rationale r --file {KEY}",
    ],
)
def test_a_pattern_or_a_path_would_lose_its_meaning_so_it_is_refused(shop, command):
    assert "cannot hold a secret" in shop.sh(f"openlore {command}", code=2)


def test_an_error_and_the_graph(shop):
    assert_clean(shop.sh(f"openlore sync ../{KEY}", code=2))
    shop.write({"db.py": f"def connect(password='{PASSWORD}'):\n    pass\n"})
    assert_clean(shop.sh("openlore export --format json"))


def test_an_override(shop):
    shop.sh(f"openlore guard override --reason 'To rotate {KEY}'")
    assert_clean(shop.sh("git log -p refs/openlore/log"))


def test_the_export(leaking, tmp_path):
    leaking.write({"adr/0001-a.md": f"# A\n\n## Decision\nUse {KEY}.\n"}).commit(f"Use {KEY}")
    leaking.edit(LOGIN, "Hello", KEY).record(LOGIN)
    leaking.sh("openlore view --export ../copy.html")
    assert_clean((tmp_path / "copy.html").read_text())


def test_the_export_has_no_untracked_file_and_nothing_of_a_private_branch(published, tmp_path):
    published.sh("git switch -qc private")
    published.record(LOGIN, title="CANARY draft")
    published.edit(LOGIN, "Hello", "CANARY").commit("CANARY commit").sh("git switch -q main")
    published.write({"shop/CANARY.py": "def canary():\n    return 'CANARY'\n"})
    published.write({"openspec/specs/idea/spec.md": spec(Idea="It SHALL be a CANARY.")})
    published.write({"shop/staged.py": "def is_staged():\n    pass\n"}).sh("git add shop/staged.py")
    published.record("shop", title="Of this branch")
    published.sh("openlore analyze && openlore view --export ../copy.html")
    text = (tmp_path / "copy.html").read_text()
    assert "CANARY" not in text
    assert "is_staged" in text
    assert "Of this branch" in text
    published.sh("openlore sync && openlore view --export ../copy.html")
    assert set(re.findall(r"CANARY\W*\w*", (tmp_path / "copy.html").read_text())) == {
        "CANARY draft"
    }
