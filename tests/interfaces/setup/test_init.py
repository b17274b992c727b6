import json
import sys

import pytest

from tests.repo import CONFIG, LINKS, LOGIN, SHOP

OPENLORES = {
    "version": "1.0.0",
    "projectType": "python",
    "openspecPath": "./openspec",
    "analysis": {"maxFiles": 100000, "includePatterns": [], "excludePatterns": []},
    "generation": {"model": "claude-sonnet-4-6", "domains": "auto"},
    "panicResponse": {"mode": "off"},
    "lastRun": None,
}


def test_init_is_repeatable_and_ignores_nothing(repo):
    assert "write a spec" in repo.sh("openlore init")
    assert repo.json("openlore init")["done"] == []
    assert repo.sh("git status --short -uall") == f"?? {CONFIG}\n"


@pytest.mark.parametrize(
    ("file", "ignored"),
    [
        (".gitignore", b"*.pyc\n\n# openlore analysis artifacts\n.openlore/\n"),
        (".gitignore", b"\xef\xbb\xbf.openlore\r\n*.pyc\r\n"),
        (".gitignore", b".open*"),
        (".git/info/exclude", b".openlore/\n"),
    ],
)
def test_init_mends_a_repository_where_openlore_hid_the_config(shop, file, ignored):
    shop.write({file: ignored, CONFIG: OPENLORES, ".openlore/analysis/graph.db": "x"})
    assert "ignored by git" in shop.sh("openlore drift")
    shop.sh("openlore doctor", code=1)
    shop.sh("openlore init && openlore doctor")
    assert shop.sh("git status --short -uall") == f"?? .gitignore\n?? {CONFIG}\n"
    assert json.loads(shop.read(CONFIG)) == OPENLORES | {"sync": {"onPush": True}}


def test_a_config_that_holds_a_key_stays_ignored(shop):
    shop.write({".gitignore": ".openlore/\n", CONFIG: {"embedding": {"apiKey": "secret"}}})
    assert "EMBED_API_KEY" in shop.sh("openlore init", code=2)
    shop.sh(f"git check-ignore {CONFIG}")


def test_force_keeps_the_old_config(shop):
    shop.write({CONFIG: "{broken"}).sh("openlore init", code=2)
    shop.sh("openlore init --force")
    assert [file.read_text() for file in (shop.path / ".openlore").glob("*.bak")] == ["{broken"]


def test_specs_may_live_elsewhere(repo):
    repo.write({name.replace("openspec/", "docs/openspec/"): text for name, text in SHOP.items()})
    repo.sh("openlore init --openspec-path docs/openspec")
    assert repo.commit().edit(LOGIN, ">= 5", "> 5").found() == ["warning gap Lockout lock_out"]
    repo.sh("openlore init --force --openspec-path ../outside", code=2)


def test_doctor_reports_each_part(hooked, tmp_path):
    assert {check["status"] for check in hooked.json("openlore doctor")} == {"ok"}
    assert "does not exist" in hooked.edit(LINKS, "lock_out", "gone").sh("openlore doctor")
    assert f"{LINKS}:1" in hooked.write({LINKS: "file: x"}).sh("openlore doctor", code=1)
    assert "not a git repository" in hooked.sh(f"cd {tmp_path} && openlore doctor", code=1)


def test_doctor_warns_when_the_hooks_run_another_installation(hooked, tmp_path):
    (tmp_path / "python").symlink_to(sys.executable)
    hooked.sh(f"git config openlore.python {tmp_path}/python")
    assert "they run another installation" in hooked.sh("openlore doctor || true")


def test_the_demo_shows_a_real_finding(repo):
    assert "issue_cookie changed, but auth › Cookie did not" in repo.sh("openlore demo kept")
    repo.sh("cd kept && openlore drift --staged", code=1)
    assert "not empty" in repo.sh("openlore demo kept", code=2)
