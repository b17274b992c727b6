import pytest

from openlore_gov.analysis.live_repository import LiveRepository
from openlore_gov.authoring.links import suggestions as finding
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.web import suggestions
from tests.repo import LINKS, LOGIN

ADR = "docs/adr/0001-greet.md"


class Session:
    """The viewer's worker, in this process. It counts how often suggestions are worked out."""

    def __init__(self, repo, monkeypatch):
        self.live, self.searches = LiveRepository(str(repo.path), watches=False), 0
        suggest = finding.suggest

        def counted(analysis):
            self.searches += 1
            return suggest(analysis)

        monkeypatch.setattr(finding, "suggest", counted)

    @property
    def analysis(self):
        self.live.is_behind = True
        self.live.catch_up()
        return self.live.analysis

    def open(self):
        rows = suggestions.listing(self.analysis)
        return {(each["requirement"] or each["adr"], each["symbol"]): each for each in rows}

    def judge(self, row, accept):
        names = ("project", "spec", "requirement", "adr", "target", "advisory")
        given = suggestions.Judgement(**{name: row[name] for name in names}, accept=accept)
        return suggestions.judge(self.analysis, None, given)["id"]

    def undo(self, answer):
        suggestions.undo(self.analysis, None, suggestions.Undoing(answer))


@pytest.fixture
def session(shop, monkeypatch):
    shop.sh(f"git rm -q {LINKS}")
    shop.write({ADR: "# 1. Greet\n\n## Status\n\nAccepted\n\n## Decision\n\nUse `greet()`.\n"})
    session = Session(shop.commit(), monkeypatch)
    yield session
    session.live.close()


def test_answers_and_their_undoing_never_work_the_suggestions_out_again(shop, session):
    before = session.open()
    cookie, lockout, adr = ("Cookie", "issue_cookie"), ("Lockout", "lock_out"), (ADR, "greet")
    assert ["failures"] in before[lockout]["traces"]["words"]
    assert before[adr]["traces"]["phrases"] == ("greet",)
    answers = [session.judge(before[key], key != lockout) for key in (cookie, lockout, adr)]
    assert not {cookie, lockout, adr} & session.open().keys()
    assert all(owner not in ("Cookie", None) for owner, _ in session.open())

    with pytest.raises(OpenloreError, match="has changed since that answer"):
        session.undo(answers[0])
    for answer in reversed(answers):
        session.undo(answer)
    assert not shop.sh("git status --short")
    assert (session.open(), session.searches) == (before, 1)


def test_they_are_worked_out_again_when_the_code_changes_or_a_link_is_removed(shop, session):
    shop.write({LINKS: f"requirements:\n  Cookie: [{LOGIN}::issue_cookie]\n"})
    assert ("Cookie", "issue_cookie") not in session.open()
    shop.write({LINKS: "requirements: {}\n"})
    assert ("Cookie", "issue_cookie") in session.open()
    shop.edit(LOGIN, "issue_cookie", "make_cookie")
    assert ("Cookie", "make_cookie") in session.open()
