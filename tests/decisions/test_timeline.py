import time

import pytest

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.decisions import timeline
from openlore_gov.foundation.workspace import Workspace

OLD, NEW = "docs/adr/0001-files.md", "docs/adr/0002-tables.md"


def entries(repo):
    with Workspace(str(repo.path)) as workspace:
        analysis = WorkTreeAnalysis(workspace)
        return {
            each.key: each for each in timeline.entries(analysis.decision_store, analysis.projects)
        }


@pytest.mark.parametrize(
    ("old", "new", "is_superseded"),
    [
        ("## Status\n\nSuperceded by [2. Tables](0002-tables.md)", "", True),
        ("", "## Status\n\nAccepted\n\nSupersedes [1. Files](./0001-renamed.md)", True),
        ("* Status: superseded by ADR-0002", "- **Supersedes:** ADR-1", True),
        ("", "Replaces: 1", True),
        ("", "Nothing here supersedes ADR-0001.", False),
        ("", "```\nSupersedes ADR-0001\n```", False),
        ("", "Supersedes RFC-0001", False),
    ],
)
def test_either_adr_can_say_which_superseded_which(repo, old, new, is_superseded):
    found = entries(repo.write({OLD: f"# Files\n\n{old}\n", NEW: f"# Tables\n\n{new}\n"}))
    assert found[OLD].superseded_by == [NEW] * is_superseded
    assert found[NEW].supersedes == [OLD] * is_superseded


def test_an_adr_is_dated_by_its_field_or_else_its_first_commit(repo):
    repo.write({OLD: "# Files\n", NEW: "---\ndate: 2021-03-04\n---\n# Tables\n"}).stage()
    day = "2020-01-02T12:00:00Z"
    repo.sh("git commit -qm x", GIT_AUTHOR_DATE=day, GIT_COMMITTER_DATE=day)
    repo.edit(OLD, "Files", "Plain files").commit().write({"docs/adr/0003-c.md": "# Views\n"})
    assert [each.date for each in entries(repo).values()] == ["", "2021-03-04", "2020-01-02"]


def test_a_decision_joins_the_timeline_with_its_review(shop):
    old = shop.record()
    shop.sh(f"openlore decisions --approve {old}")
    new = shop.record(title="Greet at length", flags=f"--supersedes {old}")
    assert {key: x.superseded_by for key, x in entries(shop).items()} == {old: []}
    shop.sh(f"openlore decisions --approve {new}")
    assert {key: x.superseded_by for key, x in entries(shop).items()} == {old: [new], new: []}


def test_entries_have_their_local_day_and_are_ordered_within_it(repo, monkeypatch):
    for path, when in ((NEW, "2020-01-02T20:00:00Z"), (OLD, "2020-01-02T19:00:00-02:00")):
        repo.write({path: "# Files\n"}).stage().sh("git commit -qm x", GIT_AUTHOR_DATE=when)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        found = entries(repo)
    time.tzset()
    assert [(each.key, each.date, each.time) for each in found.values()] == [
        (OLD, "2020-01-03", "2020-01-02T21:00:00Z"),
        (NEW, "2020-01-03", "2020-01-02T20:00:00Z"),
    ]
