import json

import pytest

from tests.repo import CONFIG, LINKS, LOGIN, SHOP, SPEC, spec

LOCKOUT = ["warning gap Lockout lock_out"]
ACK = "openlore ack --reason 'It counts from zero now'"


@pytest.fixture
def acked(hooked):
    hooked.sh("git switch -qc work")
    hooked.edit(LOGIN, ">= 5", "> 5").stage().sh(f"{ACK} && git commit -m x")
    return hooked


def test_the_file_says_who_and_why(acked):
    (file,) = (acked.path / "openspec/acks/auth").iterdir()
    ack = json.loads(file.read_text())
    assert (ack["format"], ack["requirement"], ack["symbol"]) == (2, "Lockout", "lock_out")
    assert (ack["author"], ack["by"]) == ("Test <test@example.invalid>", "person")
    assert "It counts from zero now" in acked.sh("openlore drift")


def test_it_survives_rebase_squash_and_reformatting(acked):
    acked.sh("git switch -q main")
    acked.edit(LOGIN, "Hello", "Hi").commit().sh("git rebase -q main work")
    assert acked.edit(LOGIN, "> 5", ">   5").commit().found(base="main") == []
    acked.sh("git switch -q main && git merge --squash work && git commit -m squashed")


@pytest.mark.parametrize("how", ["-m again", "--amend --no-edit"])
def test_it_lapses_at_the_next_edit(acked, how):
    acked.edit(LOGIN, "> 5", "> 6").stage().sh(f"git commit {how}", code=1)
    acked.sh(f"{ACK} && git commit {how} && openlore drift")
    assert len(list((acked.path / "openspec/acks/auth").iterdir())) == 2


def test_a_second_attempt_replaces_one_that_was_never_committed(shop):
    shop.edit(LOGIN, ">= 5", "> 5").stage().sh(ACK)
    shop.edit(LOGIN, "> 5", "> 4").stage().sh(ACK)
    assert shop.sh("git status --short openspec").count("\n") == 1
    assert shop.found() == []


def test_one_for_a_helper_and_one_for_the_function_both_hold(hooked):
    hooked.sh("git switch -qc work")
    for old, new in (("3600", "60 * 60"), ("True", "bool(1)")):
        hooked.edit(LOGIN, old, new).stage().sh(f"{ACK} && git commit -m x")
    assert hooked.found(base="main") == hooked.found(debt=True) == []


def test_a_target_leaves_other_gaps_open(shop):
    shop.edit(LOGIN, ">= 5", "> 5").edit(LOGIN, "True", "False").stage()
    shop.sh(f"{ACK} auth#cookie")
    assert shop.found() == LOCKOUT


def test_the_suggested_command_works_after_a_blocked_commit_all(hooked):
    output = hooked.edit(LOGIN, ">= 5", "> 5").sh("git commit -am x", code=1)
    suggested = output.split("or: ")[1].split("\n")[0]
    assert "must say why" in hooked.sh(suggested, code=2)
    hooked.sh(suggested.replace("...", "From zero") + " && git commit -am x")


def test_the_suggested_command_works_after_a_blocked_push(published):
    published.edit(LOGIN, ">= 5", "> 5").commit().sh("git push", code=1)
    assert "Nothing to acknowledge" in published.sh(ACK)
    published.sh(f"{ACK} auth#Lockout && git commit -m ack && git push")


def test_an_agent_is_marked_and_can_be_ruled_out(shop):
    grounded = "openlore ack --clause 'lock after five failures' --reason 'lock_out counts alike'"
    shop.edit(LOGIN, ">= 5", "> 5").stage().sh(grounded, CLAUDECODE="1")
    assert "by an agent (claude-code)" in shop.sh("openlore drift --staged")
    shop.write({CONFIG: {"ack": {"by": "person"}}}).commit().edit(LOGIN, "> 5", "< 5").stage()
    assert "asks for a person" in shop.sh(grounded, CLAUDECODE="1")
    assert shop.found() == LOCKOUT
    shop.sh(f"{ACK} && openlore drift --staged")


def test_an_old_one_does_not_cover_a_rewritten_requirement(acked):
    acked.edit(LOGIN, "> 5", "> 9").edit(SPEC, "five", "ten").commit().sh("git branch -M main")
    assert acked.edit(LOGIN, "> 9", "> 5").found() == LOCKOUT


def test_it_works_from_a_sibling_project(repo):
    repo.write({f"{root}/{name}": text for name, text in SHOP.items() for root in "ab"}).commit()
    repo.edit(f"a/{LOGIN}", ">= 5", "> 5").stage().sh(f"cd b && {ACK} auth#Lockout")
    assert repo.found() == []
    assert "nothing is guarded" not in repo.sh("openlore doctor")


def test_a_mistyped_target_is_an_error(shop):
    assert "Did you mean 'auth#Lockout'?" in shop.sh(f"{ACK} auth#Lokout", code=2)


def test_with_nothing_staged_the_hint_leaves_older_debt_alone(published):
    published.edit(LOGIN, "True", "False").commit().sh("git push -q --no-verify origin HEAD")
    assert "drift --all" in published.sh(ACK)
    output = published.edit(LOGIN, ">= 5", "> 4").sh(ACK)
    (gap,) = published.verdict().findings
    hint = f"  openlore ack {gap.handle} --reason '...'   # auth › Lockout"
    assert output.splitlines()[2:] == [hint]
    assert published.commit().sh(ACK) == output


@pytest.mark.parametrize(("keys", "code", "files"), [("\n", 2, 0), ("y\n", 0, 2)])
def test_at_a_terminal_all_asks_first(shop, keys, code, files):
    shop.edit(LOGIN, "True", "False").commit().edit(LOGIN, ">= 5", "> 4")
    assert "2 gaps in 2 requirements" in shop.at_terminal(f"{ACK} --all", keys, code)
    assert len([*shop.path.glob("openspec/acks/auth/*")]) == files


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (f"--reason {'x' * 2001}", "over the limit of 2,000 characters"),
        ("--reason Fine --project nope", "there is no project 'nope'. The projects: ."),
        ("--reason Fine 3f9c00", "no open finding has the handle 3f9c00"),
        ("", "Missing option '--reason'"),
        ("--reason Fine --prune", "--prune takes no"),
        ("--reason Fine zzz", "Write it as SPEC or SPEC#REQUIREMENT"),
    ],
    ids=["reason", "project", "handle", "no reason", "prune", "target"],
)
def test_a_mistake_acknowledges_nothing(shop, arguments, error):
    shop.edit(LOGIN, ">= 5", "> 5").stage()
    assert error in shop.sh(f"openlore ack {arguments}", code=2)
    assert shop.sh("git status --short") == f"M  {LOGIN}\n"


def test_a_target_without_a_gap_acknowledges_nothing(shop):
    shop.edit(LOGIN, ">= 5", "> 5").stage()
    assert "Nothing to acknowledge" in shop.sh(f"{ACK} auth#Cookie")
    assert shop.sh("git status --short") == f"M  {LOGIN}\n"


def test_a_bare_ack_leaves_what_does_not_block(shop):
    shop.edit(LINKS, "requirements:", "advisory: [shop/login.py::issue_cookie]\nrequirements:")
    shop.commit().edit(LOGIN, ">= 5", "> 5").edit(LOGIN, "True", "bool(1)").stage().sh(ACK)
    assert shop.found() == ["info gap Cookie issue_cookie"]
    shop.sh(f"{ACK} auth#Cookie")
    assert shop.found() == []


def test_at_a_terminal_a_bare_ack_asks_about_each(shop):
    shop.edit(LOGIN, ">= 5", "> 5").edit(LOGIN, "True", "bool(1)").stage()
    assert "nothing was acknowledged" in shop.at_terminal(ACK, "\n\n", code=2)
    assert "+ return failures > 5" in shop.at_terminal(ACK, "y\nn\n")
    assert shop.found() == LOCKOUT


def test_a_handle_is_the_same_in_every_view_and_names_one_finding(published):
    def handles(flags):
        issues = published.json(f"openlore drift --kinds gap {flags}", code=1)["issues"]
        return {each["requirement"]: each["handle"] for each in issues}

    published.edit(LOGIN, ">= 5", "> 5").edit(LOGIN, "True", "bool(1)").stage()
    staged = handles("--staged")
    published.edit(LOGIN, "SECONDS = ", "\n\nSECONDS = ").edit(LOGIN, "> 5", "> 4").commit()
    assert handles("") == handles("--all") == staged
    (written,) = published.json(f"{ACK} {staged['Cookie'].upper()}")["acknowledged"]
    assert written["handle"] == staged["Cookie"]
    assert handles("") == {"Lockout": staged["Lockout"]}


@pytest.mark.parametrize(
    ("old", "new", "branch", "pruned"),
    [
        ("after five failures", "at the fifth failure", "main", 1),
        ("after five failures", "at the fifth failure", "work", 0),
        ("An account", "An Account", "main", 0),
        ("an hour", "an hour at most", "main", 0),
    ],
)
def test_pruning_changes_no_verdict(shop, old, new, branch, pruned):
    start = shop.sh("git rev-parse HEAD").strip()
    shop.edit(LOGIN, "return failures", "return int(failures)").stage().sh(ACK)
    shop.commit().sh(f"git switch -qC {branch}")
    shop.edit(SPEC, old, new).commit()
    assert len(shop.json("openlore ack --prune")["pruned"]) == pruned
    assert shop.sh("git status --short").count("D  openspec/acks") == pruned
    assert shop.commit().found(base=start) == shop.found(debt=True) == []


def test_an_edit_that_reaches_a_requirement_through_two_links_takes_one_answer(repo):
    code = "WAIT = 5\ndef connect():\n    return WAIT\ndef retry():\n    return -WAIT\n"
    links = "requirements:\n  Pause: [net.py::connect, net.py::retry]\n"
    repo.write({"net.py": code, SPEC: spec(Pause="The shop SHALL pause."), LINKS: links}).commit()
    output = repo.edit("net.py", "5", "8").stage().sh("openlore drift --staged", code=1)
    assert (output.count("warning[gap]"), "1 warning to resolve" in output) == (1, True)
    first, _ = repo.verdict(staged=True).findings
    assert first.handle in output
    repo.sh(f"{ACK} {first.handle}")
    assert repo.found() == []
