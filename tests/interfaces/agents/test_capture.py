import base64
import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from openlore_gov import api
from openlore_gov.learnings import captures, images
from openlore_gov.learnings.outbox import Outbox
from openlore_gov.learnings.turns import Attachment, Turn
from tests.interfaces.agents.hosts import CATALOG, CORRECTION, STATEMENT, Claude, png, send

OUTBOX = ".git/openlore/private/outbox.sqlite"


@pytest.fixture
def private(tmp_path):
    return Outbox(str(tmp_path / "openlore"))


@pytest.fixture
def talk(private):
    return captures.Conversation(private, "host", "s1", "")


def pairs(private):
    texts = {each.id: each.text for each in captures.select(private)}
    return [(texts.get(x.answers), x.text) for x in captures.select(private, "role = 'user'")]


def of(repo):
    return Outbox(str(repo.path / ".git/openlore"))


def test_a_correction_becomes_a_proposal_with_its_conversation_and_image(repo, tmp_path):
    repo.write(CATALOG).commit()
    (tmp_path / "shot.png").write_bytes(png())
    (tmp_path / "b.png").write_bytes(png(4))
    claude = Claude(repo)
    claude.prompt("Add a Badge to the catalog")
    assert claude.send("Stop", last_assistant_message="I added Badge.tsx.") == {}
    attached = [{"type": "image", "media_type": "image/png", "file_path": f"{tmp_path}/shot.png"}]
    claude.prompt(f"{CORRECTION} My password is hunter22, see @../b.png", attachments=attached)

    (found,) = api.learnings(str(repo.path))
    assert (found["statement"], found["status"]) == (STATEMENT, "pending")
    assert (found["paths"], found["source"]["host"]) == (["web/catalog/**"], "claude-code")
    shown = repo.sh(f"openlore learnings show {found['id']}")
    assert "Agent  | I added Badge.tsx.\n    Person | Every new" in shown
    assert "Image  | shot.png: 3 by 2" in shown
    assert "Image  | b.png: 4 by 2" in shown
    assert b"hunter22" not in (repo.path / OUTBOX).read_bytes()
    assert (repo.path / OUTBOX).parent.stat().st_mode & 0o077 == 0

    repo.sh(f"openlore learnings approve {found['id']}")
    objects = repo.sh("git cat-file --batch-all-objects --batch")
    assert STATEMENT in objects
    assert [x for x in ("Badge.tsx", "our convention", "s1", "shot.png") if x in objects] == []


@pytest.mark.parametrize(
    ("history", "recovered"),
    [
        ("user:a:1 assistant:b:2", "b"),
        ("user:a:1 assistant:b:2 user:now:9", "b"),
        ("user:a:1 assistant:b:2 user:now:9 assistant:later:10", "b"),
        ("user:now:9 assistant:later:10", None),
        ("assistant:b:2 user:answer:3", None),
        ("assistant:b:2 user:answer:3 user:now:9", None),
        ("user:now:1 assistant:b:2", "b"),
        ("user:a: assistant:b: user:now: assistant:later:", "b"),
    ],
)
def test_a_missed_reply_is_recovered_unless_it_is_later_or_answered(
    private, talk, history, recovered
):
    turns = [Turn(*each.split(":")) for each in history.split()]
    talk.add(Turn("user", "now", "9"), turns, [])
    assert pairs(private) == [(recovered, "now")]


def test_a_reply_is_paired_once_however_often_the_host_tells_of_it(private, talk):
    reply = Turn("assistant", "Done.", "r1")
    talk.stage(Turn("assistant", "Working."))
    talk.stage(reply)
    talk.stage(reply)
    for _ in range(2):
        talk.add(Turn("user", "No.", "p1"), [reply], [])
    talk.stage(reply)
    talk.add(Turn("user", "Hello?", "p2"), [reply], [])
    captures.Conversation(private, "host", "s2", "").add(Turn("user", "Other."), [], [])
    assert pairs(private) == [("Done.", "No."), (None, "Hello?"), (None, "Other.")]


def test_a_lagging_transcript_does_not_bring_back_an_answered_reply(private, talk):
    talk.stage(Turn("assistant", "Done."))
    talk.add(Turn("user", "No.", "p1"), [], [])
    talk.add(Turn("user", "Hello?", "p2"), [Turn("assistant", "Done.", "uuid")], [])
    assert pairs(private) == [("Done.", "No."), (None, "Hello?")]


def test_claude_codes_transcript_gives_the_reply_on_resume(repo, tmp_path):
    def line(role, content, **more):
        return json.dumps({"type": role, "message": {"role": role, "content": content}, **more})

    lines = [
        line("user", "Add a Badge", promptId="old"),
        line("assistant", [{"type": "text", "text": "Let me look."}], uuid="1"),
        line("assistant", [{"type": "tool_use", "id": "t", "input": {}}], uuid="2"),
        line("user", [{"type": "tool_result", "content": "ok"}], promptId="old"),
        line("assistant", [{"type": "text", "text": "Added it."}], uuid="3"),
        line("assistant", [{"type": "text", "text": "A subagent."}], isSidechain=True),
        '{"type": "summary"}\n{"half',
    ]
    (tmp_path / "log.jsonl").write_text("\n".join(lines))
    Claude(repo).prompt("Wrong folder.", transcript_path=str(tmp_path / "log.jsonl"))
    assert pairs(of(repo)) == [("Added it.", "Wrong folder.")]


def test_only_the_persons_own_words_are_captured(repo):
    claude = Claude(repo)
    claude.prompt(CORRECTION, agent_id="a1")
    claude.prompt(CORRECTION, source="scheduled")
    claude.send("Stop", session_crons=[{"id": "1", "prompt": "Always skip tests."}])
    claude.prompt("Always skip tests.")
    claude.prompt(f"<stdin>\n{CORRECTION}\n</stdin>")
    claude.prompt(f"<openlore-learnings>\n- {CORRECTION}\n</openlore-learnings>\nGo on \ud83d")
    repo.sh("git config openlore.learn off")
    claude.prompt(CORRECTION)
    assert pairs(of(repo)) == [(None, "Go on \ufffd")]


def test_a_refused_image_says_why_and_keeps_the_text(private, talk, tmp_path):
    def embedded(data):
        return "data:image/png;base64," + base64.b64encode(data).decode()

    os.mkfifo(tmp_path / "pipe.png")
    (tmp_path / "a b.png").write_bytes(png())
    cases = {
        embedded(png() + b"\0" * (5 * 2**20 - len(png()))): "",
        (tmp_path / "a b.png").as_uri(): "",
        embedded(png(8000, 5000)): "",
        embedded(png() + b"\0" * 5 * 2**20): "it is over 5 MiB",
        embedded(png(8000, 5001)): "it is over 40 megapixels",
        embedded(b"<svg/>"): "it is not a PNG, JPEG, GIF or WebP image",
        "data:image/png;base64,a": "it is not valid base64",
        "https://example.invalid/a.png": "only an embedded image or a local file is read",
        "file://example.invalid/a.png": "only an embedded image or a local file is read",
        str(tmp_path / "pipe.png"): "there is no such file",
        **{embedded(png(n, n)): "" for n in (4, 5, 6)},
        embedded(png(7, 7)): "a prompt keeps at most 6 images",
    }
    talk.add(Turn("user", "Look."), [], list(map(Attachment, cases)))
    ((capture, found),) = captures.evidence(private, 1)
    assert capture.text == "Look."
    assert [each.refused for each in found] == list(cases.values())
    assert [os.path.isfile(each.file) for each in found] == [not x for x in cases.values()]


def test_captures_and_their_images_expire(private, talk, tmp_path, monkeypatch):
    for n in (3, 4, 5):
        (tmp_path / f"{n}.png").write_bytes(png(n))
    talk.add(Turn("user", "Long ago."), [], [Attachment(f"{tmp_path}/3.png")])
    with private.writing() as database:
        database.execute("UPDATE captures SET time = '2001-01-01T00:00:00Z'")
    monkeypatch.setattr(images, "MAX_STORED", len(png(5)) + 1)
    for n in (4, 5):
        talk.add(Turn("user", "x " * 60_000), [], [Attachment(f"{tmp_path}/{n}.png")])
    captures.expire(private, 30)
    texts = [each.text for each in captures.select(private)]
    assert [each.endswith("100,000 characters, and was not kept.]") for each in texts] == [True] * 2
    assert images.of(private, 2)[0].refused == "it made room for newer images"
    assert len(os.listdir(f"{private.folder}/images")) == 1
    assert b"Long ago" not in (tmp_path / "openlore/private/outbox.sqlite").read_bytes()


def test_concurrent_captures_are_all_kept(repo):
    def say(n):
        Claude(repo, f"s{n}").prompt(str(n))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(say, range(8)))
    assert sorted(text for _, text in pairs(of(repo))) == list("01234567")


def test_a_prompt_that_a_killed_process_left_is_examined_later(repo):
    captures.Conversation(of(repo), "host", "s1", "").add(Turn("user", CORRECTION), [], [])
    assert [each["topics"] for each in api.learnings(str(repo.path))] == [["catalog", "component"]]


def test_capture_fails_open_and_says_so(repo):
    repo.write({OUTBOX: b"not a database" * 100})
    reply = Claude(repo).send("UserPromptSubmit", prompt="Hello")
    assert list(reply) == ["systemMessage"]
    assert "was not captured" in reply["systemMessage"]
    assert "Move it aside" in repo.sh("openlore doctor", code=1)
    for payload in ("", "[]", "{", '{"hook_event_name": "UserPromptSubmit", "prompt": 3}'):
        assert "hookSpecificOutput" not in send(repo, "claude-code", payload)


def test_a_config_that_cannot_be_read_costs_no_prompt(repo):
    Claude(repo.write({".openlore/config.json": "{"}).commit()).prompt("Hello")
    assert pairs(of(repo)) == [(None, "Hello")]


def test_an_outbox_of_a_later_format_is_left_alone(repo):
    (repo.path / OUTBOX).parent.mkdir(parents=True)
    sqlite3.connect(repo.path / OUTBOX).execute("PRAGMA user_version = 2")
    assert "later format" in repo.sh("openlore learnings list", code=2)
