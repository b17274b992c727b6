"""Links and names of Kiro's requirements, through renumbering and rewording."""

import pytest

from openlore_gov.specs import former_names
from openlore_gov.specs.formats import kiro

SPEC, LINKS = ".kiro/specs/auth/requirements.md", "openspec/links/auth.yaml"
LOCK = ("lock out guessers", "refuse a guesser", "tell the owner")
GREET = ("greet people", "say hello")
AUDIT = ("keep a trail", "log each visit")


def spec(*requirements):
    return "".join(
        f"### Requirement {number}\n\n**User Story:** As a user, I want to {wish}, so that X\n\n"
        + "".join(f"{n}. THE system SHALL {each}\n" for n, each in enumerate(criteria, 1))
        for number, (wish, *criteria) in enumerate(requirements, 1)
    )


@pytest.fixture
def auth(repo):
    files = {
        SPEC: spec(GREET, LOCK),
        LINKS: "requirements:\n  Lock out guessers: [auth.py::lock]\n",
        "auth.py": "def lock(n):\n    return n > 4\n\n\ndef greet():\n    return 'hello'\n",
    }
    return repo.write(files).commit()


@pytest.mark.parametrize(
    ("later", "name"),
    [
        ([[AUDIT, ("stop guessers", *LOCK[1:])]], "Stop guessers"),
        ([[("stop", LOCK[1], "ring")], [("halt", "wait", "ring")]], "Halt"),
        ([[GREET, AUDIT]], None),
        ([[("stop", *LOCK[1:]), ("halt", *LOCK[1:])]], None),
    ],
)
def test_a_reworded_requirement_is_known_by_its_criteria(later, name):
    outlines = [kiro.read(spec(*each)) for each in ([GREET, LOCK], *later)]
    assert former_names.present_name(outlines, "Lock out guessers") == name


def test_renumbering_gives_no_finding_and_numbers_name_requirements(auth):
    assert auth.write({SPEC: spec(LOCK, GREET)}).found() == []
    auth.edit("auth.py", "n > 4", "n > 9")
    assert auth.found() == ["warning gap Lock out guessers lock"]
    auth.sh("openlore ack 'auth#1.2' --reason 'It still refuses'")
    assert not auth.stage().verdict(staged=True).blocking
    auth.sh("openlore link add 'auth#requirement 2' auth.py::greet")
    assert "Greet people:" in auth.read(LINKS)


def test_links_follow_a_reworded_story(auth):
    auth.write({SPEC: spec(("stop guessers", *LOCK[1:]), GREET)})
    assert auth.found() == ["info stale Stop guessers lock"]
    auth.commit().edit("auth.py", "n > 4", "n > 9")
    assert auth.found() == ["warning gap Stop guessers lock"]
    auth.sh("openlore link --fix")
    assert auth.read(LINKS) == "requirements:\n  Stop guessers: [auth.py::lock]\n"


def test_a_key_that_is_a_number_is_broken_until_it_gets_the_name_it_had(auth):
    auth.write({LINKS: "requirements:\n  2.1: [auth.py::lock]\n  2.2: [auth.py::greet]\n"})
    assert auth.found() == ["warning stale 2.1 lock", "warning stale 2.2 greet"]
    auth.commit().write({SPEC: spec(AUDIT, GREET, LOCK)}).commit()
    auth.sh("openlore link --fix")
    assert auth.read(LINKS) == (
        "requirements:\n  Lock out guessers: [auth.py::lock, auth.py::greet]\n"
    )
