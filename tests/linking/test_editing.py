import shutil

import pytest

from tests.repo import LINKS, SPEC
from tests.webshop import LOGIN

LOCK, COOKIE = f"{LOGIN}::lock_out", f"{LOGIN}::issue_cookie"


def offered(repo):
    return [(x["requirement"], x["target"]) for x in repo.json("openlore link")["suggestions"]]


def test_write_adds_to_a_users_file_and_changes_none_of_it(unlinked):
    mine = f"\ufeff# Ours\r\nrequirements:\r\n  cookie: ['{LOGIN}::sign_in']   # On purpose\r\n"
    unlinked.write({LINKS: mine.encode()})
    assert unlinked.json("openlore link --write --dry-run")["files"] == [LINKS]
    assert unlinked.read(LINKS) == mine
    unlinked.json("openlore link --write")
    assert unlinked.read(LINKS) == f"{mine}  Lockout:\r\n    - {LOCK}\r\n"
    assert unlinked.json("openlore link --write")["files"] == []


def test_a_review_saves_each_answer_and_a_no_lasts(unlinked):
    first, second = [each for each in offered(unlinked) if each[0]][:2]
    told = unlinked.sh(
        "openlore link --review", stdin="s\n" * offered(unlinked).index(first) + "?\nn\n"
    )
    assert "Added 0 links and rejected 1." in told
    assert " | def " in told
    assert first not in offered(unlinked)
    unlinked.sh("openlore link --write")
    links = unlinked.json("openlore why " + first[1])["requirements"]
    assert first[0] not in [each["requirement"] for each in links]
    assert second not in offered(unlinked)


def test_a_review_adds_links_that_block_or_only_advise(unlinked):
    unlinked.sh("openlore link --review", stdin="a\n" * 20)
    assert "info gap Lockout lock_out" in unlinked.commit().edit(LOGIN, ">= 5", ">= 6").found()


def test_add_and_remove_by_hand(unlinked):
    unlinked.sh("openlore link add 'AUTH › lockout' lock_out")
    assert "Already linked" in unlinked.sh(f"cd shop; openlore link add auth#Lockout {LOCK[5:]}")
    assert unlinked.read(LINKS) == f"requirements:\n  Lockout:\n    - {LOCK}\n"
    assert unlinked.json(f"openlore link remove auth#Lockout {LOCK}")["removed"]
    assert ("Lockout", LOCK) not in offered(unlinked)
    unlinked.sh(f"openlore link add auth#Lockout {LOCK}; openlore link add auth 'shop/web/**'")
    assert unlinked.read(LINKS).count(LOCK) == 1
    assert "warning gap Lockout lock_out" in unlinked.commit().edit(LOGIN, ">= 5", ">= 6").found()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (f"add auth#Nope {LOCK}", "It has: Cookie, Lockout, Reset"),
        (f"add auth {LOGIN}::nope", "does not exist"),
        ("add auth ../other.py", "outside"),
        ("add auth total", "Cart.total"),
        ("remove auth#Cookie shop/nope.py", "does not exist"),
    ],
)
def test_a_mistake_writes_nothing(unlinked, arguments, said):
    assert said in unlinked.sh(f"openlore link {arguments}", code=2)
    assert unlinked.sh("git status --short") == ""


@pytest.mark.skipif(not shutil.which("openspec"), reason="OpenSpec is not installed")
def test_links_and_rejections_follow_a_rename_through_openspecs_archive(webshop):
    webshop.sh(f"openlore link remove auth#Cookie {COOKIE}")
    delta = "## RENAMED Requirements\n" + "".join(
        f"- FROM: `### Requirement: {old}`\n- TO: `### Requirement: {new}`\n"
        for old, new in (("Lockout", "Locking"), ("Cookie", "Session"))
    )
    webshop.write({"openspec/changes/names/specs/auth/spec.md": delta}).commit()
    webshop.sh("openspec archive names --yes", OPENSPEC_TELEMETRY="0")
    assert "Locking" in webshop.read(SPEC)
    assert webshop.found() == []
    assert "warning gap Locking lock_out" in webshop.commit().edit(LOGIN, ">= 5", ">= 6").found()
    assert ("Session", COOKIE) not in offered(webshop)
    webshop.sh("openlore link --fix")
    assert f"Locking: [{LOCK}]" in webshop.read(LINKS)
