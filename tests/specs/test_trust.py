import json

import pytest

from openlore_gov.foundation.log import events
from tests.foundation.log.test_event_store import plant, stored
from tests.repo import CONFIG, LOGIN


@pytest.fixture
def guarded(hooked):
    """Reviews need the key `../lead`, and a decision awaits one."""
    hooked.sh("for key in lead other; do ssh-keygen -q -t ed25519 -N '' -f ../$key; done")
    signers = "lead@example.invalid " + hooked.read("../lead.pub")
    hooked.write({"signers": signers, CONFIG: {"trust": {"allowedSigners": "signers"}}}).commit()
    return hooked, hooked.edit(LOGIN, "Hello", "Hi").record(LOGIN)


def approve(repo, name, key, code=0):
    setting = f"git config user.signingKey {repo.path.parent / key}"
    return repo.sh(f"{setting} && openlore decisions --approve {name}", code=code)


def test_only_an_allowed_key_can_review(guarded):
    repo, name = guarded
    assert "user.signingKey" in repo.sh(f"openlore decisions --reject {name}", code=2)
    assert "not among the allowed signers" in approve(repo, name, "other", code=2)
    approve(repo, name, "lead")
    (review,) = repo.json("openlore decisions")["decisions"][0]["reviews"]
    assert review["signer"] == "lead@example.invalid"
    repo.sh("openlore decisions --sync && git commit -am x && git fsck")


@pytest.mark.parametrize("flags", ["--sync --approve", "--reject"])
def test_a_change_cannot_lift_the_need_for_a_signature(guarded, flags):
    repo, name = guarded
    repo.write({CONFIG: {}}).sh(f"openlore decisions {flags} {name}")
    assert "does not count" in repo.sh("git commit -am x", code=1)


def test_a_change_cannot_add_its_own_signer(guarded):
    repo, name = guarded
    approve(repo.write({"signers": "me " + repo.read("../other.pub")}), name, "other")
    assert "does not count" in repo.sh("openlore decisions --sync && git commit -am x", code=1)


def test_a_signature_serves_no_other_event(guarded):
    repo, name = guarded
    other = repo.record(LOGIN, title="Another")
    approve(repo, name, "lead")
    signed = next(event for event in stored(repo) if "signature" in event)
    forged = signed | {"data": signed["data"] | {"id": other, "verdict": "rejected"}}
    content = json.dumps(forged).encode()
    plant(repo, {events.path_of(content): content})
    assert repo.statuses() == {name: "approved", other: "verified"}
