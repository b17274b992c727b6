import datetime
import shlex
import shutil
import subprocess
import sys

import pytest

from openlore_gov.specs import adrs
from openlore_gov.specs.formats.openspec import parse_spec
from tests.repo import LINKS, LOGIN, SPEC, spec

TODAY = datetime.date.today()
NASTY = (
    "Why.\n\n## Requirements\n```\n<!-- hidden\n\n> Source "
    "files: a.py\n\n**Implementation**: `b.py`"
)


def decide(repo, *files, **fields):
    name = repo.record(*files, **fields)
    repo.sh(f"openlore decisions --approve {name} --sync")
    return name


def only_adds(before, after):
    lines = iter(after.splitlines(keepends=True))
    return all(line in lines for line in before.splitlines(keepends=True))


@pytest.fixture
def two_specs(shop):
    other = {
        "openspec/specs/ui/spec.md": spec(A="It SHALL."),
        "openspec/links/ui.yaml": "files: [shop/**]\n",
    }
    return shop.write(other).commit()


def test_one_spec_owns_the_requirement_and_the_others_point_to_it(two_specs):
    name = decide(two_specs, f"{LOGIN}::greet", flags="--requirement 'greet in two words'")
    added = parse_spec(two_specs.read(SPEC)).requirements["Greet briefly"]
    assert added.statement == "The system SHALL greet in two words."
    assert f"> Decision pointer: {name}" in two_specs.read("openspec/specs/ui/spec.md")
    assert two_specs.commit().edit(LOGIN, "Hello", "Hi").found() == [
        "warning gap Greet briefly greet"
    ]


def test_it_is_repeatable_and_changes_no_other_byte(shop):
    texts = {path: "\ufeff" + shop.read(path).replace("\n", "\r\n") for path in (SPEC, LINKS)}
    texts[SPEC] += "\r\n## Notes\r\n\r\nKept.  \r\n"
    shop.write({path: text.encode() for path, text in texts.items()}).commit()
    name = shop.record(LOGIN, flags="--scope system")
    assert "+### Requirement: Greet" in shop.sh(
        f"openlore decisions --approve {name} && openlore decisions --sync --dry-run"
    )
    assert shop.sh("git status --short") == ""
    shop.sh("openlore decisions --sync")
    for path, text in texts.items():
        assert only_adds(text, shop.read(path))
        assert "\n" not in shop.read(path).replace("\r\n", "")
    assert shop.json(f"openlore decisions --sync --id {name}")["modifiedSpecs"] == []


@pytest.mark.skipif(not shutil.which("openspec"), reason="needs npm's @fission-ai/openspec")
def test_the_real_validator_passes_whatever_the_words(two_specs):
    flags = f"--rationale {shlex.quote(NASTY)} --consequences {shlex.quote(NASTY)}"
    first = decide(two_specs, LOGIN, title="Lockout", flags=flags)
    decide(
        two_specs, LOGIN, title="Requirement: # x #", flags=f"--requirement {shlex.quote(NASTY)}"
    )
    decide(
        two_specs, LOGIN, title="Later", flags=f"--supersedes {first} --requirement 'It must not'"
    )
    two_specs.sh("openspec validate --specs --strict", OPENSPEC_TELEMETRY="0", DO_NOT_TRACK="1")


def test_a_decisions_words_stay_words(shop):
    text = shlex.quote(NASTY + "\n\nSuperseded by nothing")
    decide(shop, LOGIN, flags=f"--rationale {text} --requirement {text} --scope system")
    written = parse_spec(shop.read(SPEC))
    assert (list(written.requirements), written.markers) == (
        ["Cookie", "Lockout", "Greet briefly"],
        (),
    )
    assert adrs.parse(shop.read("adr/0001-greet-briefly.md"), "0001-a.md").status == "accepted"


def test_a_decision_with_no_spec_still_lands_in_a_tracked_file(repo):
    name = decide(repo, "a.py", flags="--requirement 'be brief'")
    assert repo.sh("git status --short") == "A  openspec/decisions.md\n"
    assert f"**ID:** {name}" in repo.read("openspec/decisions.md")
    repo.write({"a.py": "a = 1\n"}).stage().sh("openlore decisions --gate")


def test_the_users_unstaged_edits_are_not_staged(shop):
    name = shop.edit(SPEC, "five", "six").record(LOGIN, flags="--scope system")
    told = shop.sh(f"openlore decisions --approve {name} --sync")
    assert f"unstaged edits: {SPEC}\n" in told
    assert shop.sh("git diff --name-only; git ls-files -o --exclude-standard") == f"{SPEC}\n"


def test_a_write_back_that_was_killed_is_finished_by_the_next(shop):
    killer = (
        "import os, sys; from openlore_gov.interfaces import cli; replace = "
        "os.replace; left = [int(sys.argv.pop())]\n"
        "def dying(*paths):\n left[0] -= 1\n if left[0] < 0: "
        "os.kill(os.getpid(), 9)\n replace(*paths)\n"
        "os.replace = dying; cli.main()"
    )
    name = shop.record(LOGIN, flags="--scope system")
    shop.sh(f"openlore decisions --approve {name}")
    for writes in "011":
        done = subprocess.run(
            [sys.executable, "-c", killer, "decisions", "--sync", writes], cwd=shop.path
        )
        assert (done.returncode, shop.statuses()) == (-9, {name: "approved"})
    shop.sh("openlore decisions --sync")
    assert shop.read(SPEC).count(name) == 2
    assert shop.stage().sh("git status --short").split()[1::2] == [
        "adr/0001-greet-briefly.md",
        LINKS,
        SPEC,
    ]


@pytest.mark.parametrize(
    ("old", "text", "new", "start"),
    [
        (
            "adr/0007-a.md",
            "---\nstatus: accepted\n---\n# A\n",
            "adr/0008-",
            "---\nstatus: accepted\n",
        ),
        ("docs/decisions/0007-a.md", "# A\n\n## Context\n", "docs/decisions/0008-", "---\n"),
        (
            "docs/adr/007-a.md",
            "# A\n\n* Status: accepted\n",
            "docs/adr/008-",
            "# Greet briefly\n\n* Status",
        ),
        (
            "doc/adr/0007-a.md",
            "# 7. A\r\n\r\n## Status\r\n\r\nAccepted\r\n",
            "doc/adr/0008-",
            "# 8. Greet",
        ),
        (
            "docs/adr/20200101-a.md",
            "# A\n\n- Status: accepted\n",
            f"docs/adr/{TODAY:%Y%m%d}-",
            "# Greet briefly\n\n- S",
        ),
        (
            ".archgate/adrs/ARCH-007-a.md",
            "---\nid: ARCH-007\n---\n# A\n",
            ".archgate/adrs/ARCH-008-",
            "---\nid: ARCH-008\n",
        ),
        (
            "openspec/decisions/adr-0007-a.md",
            "# ADR-0007: A\n## Status\naccepted\n",
            "openspec/decisions/adr-0008-",
            "# ADR-0008: Greet",
        ),
    ],
)
def test_an_adr_is_written_in_the_repositorys_dialect(shop, old, text, new, start):
    shop.write({old: text.encode()}).commit()
    decide(shop, LOGIN, flags=f"--supersedes {old}")
    assert shop.read(f"{new}greet-briefly.md").startswith(start)
    assert adrs.parse(shop.read(old).replace("\r", ""), "0007-a.md").status == "superseded"
    assert "greet-briefly.md)" in shop.read(old)
    assert [adr["path"] for adr in shop.json(f"openlore why {LOGIN}")["adrs"]] == [
        f"{new}greet-briefly.md"
    ]


def test_superseding_retires_the_old_requirement_and_adr(hooked):
    old = decide(hooked, LOGIN, flags="--scope system")
    hooked.sh("git commit -m x")
    new = decide(hooked, LOGIN, title="Do not greet", flags="--supersedes ADR-0001")
    assert hooked.statuses() == {old: "superseded", new: "synced"}
    assert list(parse_spec(hooked.read(SPEC)).requirements) == ["Cookie", "Lockout", "Do not greet"]
    assert f"**Status:** Superseded by {new}" in hooked.read(SPEC)
    hooked.sh("git commit -m y && openlore drift --all")


@pytest.mark.parametrize("merge", ["true", "! git merge --no-edit main"])
def test_renumber_settles_a_collision_between_branches(hooked, merge):
    hooked.write({"doc/adr/0001-a.md": "# 1. A\n\n## Status\n\nAccepted\n"}).commit()
    hooked.sh("git switch -qc work")
    decide(hooked, flags="--supersedes ADR-0001")
    hooked.commit().sh("git switch -q main")
    hooked.write({"doc/adr/0002-z.md": "# 2. Z\n"}).commit().sh(f"git switch -q work && {merge}")
    assert "0003-greet-briefly.md" in hooked.sh("openlore adr renumber && git commit -m x")
    assert hooked.read("doc/adr/0003-greet-briefly.md").startswith("# 3. Greet briefly\n")
    assert "[ADR-0003](0003-greet-briefly.md)" in hooked.read("doc/adr/0001-a.md")
    assert "No two" in hooked.sh("git merge --no-edit main && openlore adr renumber")
