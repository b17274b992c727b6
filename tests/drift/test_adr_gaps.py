import pytest

from openlore_gov.gates.hooks import in_brief
from openlore_gov.interfaces.reports.markdown import is_worth_a_comment

QUEUE = """# 1. Queue jobs in Redis

Status: Accepted

## Context

Invoices were sent from `app/colours.py`, in the request.

## Decision

Background jobs go through Redis, rather than RabbitMQ. Each is started by `enqueue_job`.
A failed job is retried with exponential backoff, up to a retry limit.

## Considered options

- Kafka: too heavy to run.

## Consequences

The work is entirely within `app/colours.py`.
"""
FILES = {
    "adr/0001-queue.md": QUEUE,
    "app/jobs.py": "import redis\n\n\ndef enqueue_job(name):\n    return redis.push(name)\n",
    "app/retry.py": "def retry_failed_job(job):\n    backoff = 2\n    return job, backoff\n",
    "app/colours.py": "def colour():\n    return 1\n",
}
BLOCKING = {".openlore/config.json": '{"gate": {"policy": {"adr-gap": "error"}}}'}
BACKOFF = ("app/retry.py", "backoff = 2", "backoff = exponential_backoff(retry_limit)")
COLOUR = ("app/colours.py", "1", "2")


@pytest.fixture
def app(repo):
    return repo.write(FILES).commit()


def linked(count, target):
    text = "---\nfiles: ['{}']\n---\n# Rule\n\n## Decision\n\nBe brief.\n"
    return {f"adr/01{number:02}-rule.md": text.format(target) for number in range(count)}


def gaps(repo):
    return [each for each in repo.verdict(ranks=True).findings if each.kind == "adr-gap"]


def test_an_adr_is_found_by_its_words_and_quotes_the_sentence_that_applies(app):
    (gap,) = gaps(app.edit(*BACKOFF))
    assert (gap.quote, gap.source_line) == (QUEUE.splitlines()[11], 12)
    assert (gap.path, gap.line) == ("app/retry.py", 2)
    assert gap in in_brief(app.verdict(ranks=True)).findings
    assert not is_worth_a_comment(app.verdict(ranks=True))


def test_wording_never_blocks(app):
    app.write(BLOCKING | {"app/events.py": ""}).commit().edit(*BACKOFF)
    assert gaps(app)
    assert not app.verdict(ranks=True).blocking
    assert not app.write({"app/events.py": "import kafka\n"}).verdict(ranks=True).blocking
    app.sh("openlore drift --fail-on info --kinds adr-gap")


def test_a_path_in_passing_governs_nothing(app):
    assert gaps(app.edit(*COLOUR)) == []
    assert "ADR-0001" not in app.sh("openlore why app/colours.py")


def test_a_comment_is_no_change(app):
    assert gaps(app.edit("app/retry.py", "= 2", "= 2  # Exponential backoff, retry limit")) == []


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("app/jobs.py", "import redis", "import sqlite3"), "removes Redis"),
        (("app/jobs.py", "enqueue_job", "run"), "removes enqueue_job"),
        (("app/colours.py", "def", "from kafka import Producer\ndef"), "brings in Kafka"),
        (("app/colours.py", "def", "import pyrabbitmq\ndef"), "brings in RabbitMQ"),
    ],
)
def test_a_reversal_comes_first_and_says_so(app, edit, words):
    app.write(linked(3, "app/retry.py")).commit().edit(*BACKOFF).edit(*edit)
    first, *rest = gaps(app)
    assert words in first.message
    assert (first.path, len(rest)) == (edit[0], 2)


def test_a_name_that_other_code_has_is_neither_removed_nor_brought_in(app):
    app.write({"app/cache.py": "import redis\nimport kafka\n"}).commit()
    app.edit("app/jobs.py", "import redis", "import kafka")
    assert not any(gap.is_reversal for gap in gaps(app))


def test_a_glob_over_all_the_source_needs_words_unless_it_blocks(app):
    assert gaps(app.write(linked(1, "app/**")).commit().edit(*COLOUR)) == []
    assert (
        app.write(BLOCKING).commit().edit("app/colours.py", "2", "3").verdict(ranks=True).blocking
    )


def test_three_are_listed_unless_more_block(app):
    listed = gaps(app.write(linked(5, "app/colours.py")).commit().edit(*COLOUR))
    assert [gap.note for gap in listed if gap.note] == [
        "The changed files are under 2 more ADRs: ADR-0103, ADR-0104"
    ]
    assert len(listed) == 3
    app.write(BLOCKING).commit().edit("app/colours.py", "2", "3")
    assert len(app.verdict(ranks=True).blocking) == 5


def test_a_manifest_that_many_adrs_list_gives_one_finding(app):
    app.write(linked(5, "package.json") | {"package.json": '{"version": "1"}'}).commit()
    assert len(gaps(app.edit("package.json", "1", "2"))) == 1


def test_a_replay_counts_the_adrs_at_stake(app):
    app.edit(*BACKOFF).commit().edit("app/retry.py", "retry_limit", "retry_limit + failed_jobs")
    found = (
        app.edit("adr/0001-queue.md", "a retry", "its retry")
        .commit()
        .json("openlore drift --replay 2")
    )
    assert found["adrs"] == [{"path": "adr/0001-queue.md", "named": 1, "updated": 1}]
    assert [len(each["adrGaps"]) for each in found["results"]] == [0, 1]


@pytest.mark.parametrize(
    ("choice", "elsewhere", "before", "after", "words"),
    [
        ("Postgres rather than MongoDB", "", "", "import pymongo", "brings in MongoDB"),
        ("Postgres rather than Mongo", "", "", "import mongoose", "brings in Mongo"),
        ("Postgres rather than MongoDB", "import mongoose", "", "import pymongo", None),
        ("Postgres", "", "import psycopg", "", "removes Postgres"),
        ("Postgres", "", "import psycopg", "import asyncpg", None),
        ("Postgres", "URL = 'postgresql+psycopg://db'", "import psycopg", "", None),
        ("`psycopg`", "", "import psycopg", "import asyncpg", "removes psycopg"),
        ("`mongodb` rather than `mongoose`", "", "", "import pymongo", None),
        ("Valkey rather than Redis", "", "", "import valkey", None),
    ],
)
def test_a_store_is_known_by_its_drivers(repo, choice, elsewhere, before, after, words):
    adr = f"# 1. Storage\n\n## Decision\n\nWe use {choice}.\n"
    repo.write({"adr/0001-storage.md": adr, "app/other.py": f"{elsewhere}\n"})
    repo.write({"app/db.py": f"{before}\nX = 1\n"}).commit()
    repo.write({"app/db.py": f"{after}\nX = 1\n"})
    reversals = [gap.message for gap in gaps(repo) if gap.is_reversal]
    assert [words in message for message in reversals] == ([True] if words else [])


def test_code_that_cites_an_adr_names_it_with_no_word_in_common(app):
    (gap,) = gaps(app.edit("app/colours.py", "1", "2  # ADR-0001"))
    assert (gap.source, gap.advisory) == ("adr/0001-queue.md", True)


@pytest.mark.parametrize(("status", "count"), [("Proposed", 1), ("Rejected", 0)])
def test_a_proposal_is_named_only_where_the_change_cites_it(app, status, count):
    text = f"# 2. Paint\n\nStatus: {status}\n\n## Decision\n\nReturn a colour.\n"
    app.write({"adr/0002-paint.md": text, **BLOCKING}).commit()
    assert not gaps(app.edit(*COLOUR))
    found = gaps(app.edit("app/colours.py", "2", "2  # ADR-0002"))
    expected = ("app/colours.py cites the proposed ADR-0002: Paint", "info")
    assert [(gap.message, gap.severity) for gap in found] == [expected] * count
