"""What an agent's hooks cost with 1,000 learnings and in reviews, and what `kill -9` loses."""

import contextlib
import itertools
import json
import random
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks import gate, setting
from benchmarks.measure import Job, compare, verdict
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.log import event_store
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings import captures, records, review
from openlore_gov.learnings.store import LearningStore
from openlore_gov.specs.rule_matching import Matcher

LEARNINGS = 1000
WRITERS, PROMPTS = 8, 50
HOOK = [setting.OURS, "agent", "claude-code"]
_numbers = itertools.count()


def approvals(folder: Path) -> Iterator[records.Data]:
    """A tenth are for everywhere, a tenth for a topic, and a fifth are required."""
    files = sorted(path.relative_to(folder) for path in folder.glob("django/**/*.py"))
    for number in range(LEARNINGS):
        file, kind = files[number * 7 % len(files)], number % 10
        matchers = {
            2: Matcher(added=(f"old_{number}(",)),
            3: Matcher(commands=(f"tool{number} run --force",)),
        }
        content = records.Content(
            statement=f"Convention {number}: code near {file.stem} keeps its helpers private.",
            paths=() if kind in (0, 1, 3) else (f"{file.parent}/**",),
            topics=(f"subject{number}",) if kind == 1 else (),
            required=matchers.get(kind),
        )
        yield records.Approved(id=content.gist[:10], content=content)


def payload(folder: Path, event: str, **fields: object) -> bytes:
    number = next(_numbers)
    # A conversation is sent a learning once, so each prompt starts its own.
    session = f"p{number}" if event == "UserPromptSubmit" else f"s{number // 10}"
    names = {"session_id": session, "prompt_id": f"{number}", "tool_use_id": f"{number}"}
    return json.dumps({"hook_event_name": event, "cwd": str(folder), **names, **fields}).encode()


def speed() -> None:
    plain, folder = gate.governed("agents-none"), gate.governed("agents")
    with Workspace(str(folder)) as workspace:
        actor = Actor("Benchmark <benchmark@example.invalid>", "script")
        event_store.append(workspace, map(records.entry, approvals(folder)), actor)
        store = LearningStore(workspace)
        review.write_rules(store, store.shared.active)
    setting.commit(folder)
    setting.run(plain, setting.OURS, "hooks", "install")
    setting.run(folder, setting.OURS, "guard", "mode", "enforce")

    def call(name: str, event: str, expect: str, **fields: object) -> Job:
        return Job(name, HOOK, folder, settle, expect, lambda: payload(folder, event, **fields))

    def settle(run: int) -> None:
        time.sleep(0.2)  # What a hook does after its answer must not slow the next one.

    def stage(run: int) -> None:
        settle(run)
        editing(run)

    editing = gate.editing(plain)
    prompt = "Make check_password in django/contrib/auth/hashers.py reject empty passwords"
    edit = {"file_path": gate.EDITED, "old_string": "import math", "new_string": "import math, os"}
    jobs = [
        Job(
            "the commit hook, no learnings",
            [".git/hooks/pre-commit"],
            plain,
            stage,
            "check_password changed",
        ),
        call("the prompt hook", "UserPromptSubmit", "Convention", prompt=prompt),
        call("the guard, an edit", "PreToolUse", "", tool_name="Edit", tool_input=edit),
        *(
            call(
                f"the guard, {name}",
                "PreToolUse",
                expect,
                tool_name="Bash",
                tool_input={"command": line},
            )
            for name, line, expect in (
                ("a command", "cd django && pytest -q | tail", ""),
                ("a block", "cd django && A=1 git commit -n -m x", "keep-hooks"),
            )
        ),
    ]
    compare(jobs, runs=41)
    for job in jobs[1:]:
        ratio = job.seconds / jobs[0].seconds
        verdict(f"{job.name} / the commit hook (at most 1)", ratio, ratio <= 1)


def reviews() -> None:
    """Each run is a new conversation, with an edit that no cache has seen and something to say."""
    gated, folder = (gate.governed(name, unlinked=300) for name in ("reviews-gate", "reviews"))
    setting.run(gated, setting.OURS, "hooks", "install")
    stage, edit = gate.editing(gated), gate.editing(folder)
    session = ""
    edit(0)  # With a cold cache, a hook could miss its deadline.
    subprocess.run(
        [setting.OURS, "drift"], cwd=folder, env=setting.environment(), capture_output=True
    )

    def begin_turn(run: int) -> None:
        nonlocal session
        session = f"review{next(_numbers)}"
        setting.run(folder, "git", "reset", "-q", "--hard")
        given = payload(folder, "UserPromptSubmit", prompt="Go on", session_id=session)
        subprocess.run(HOOK, cwd=folder, env=setting.environment(), input=given, check=True)
        edit(run)
        time.sleep(0.2)

    def call(name: str, event: str, expect: str, **fields: object) -> Job:
        def given() -> bytes:
            return payload(folder, event, session_id=session, **fields)

        return Job(name, HOOK, folder, begin_turn, expect, given)

    written = {"file_path": gate.EDITED, "content": ""}
    commit = Job(
        "the commit hook", [".git/hooks/pre-commit"], gated, stage, "check_password changed"
    )
    after = call("the edit hook", "PostToolUse", "is linked", tool_name="Write", tool_input=written)
    end = call("the turn's end", "Stop", "answer_review")
    compare([commit, after, end], runs=21)
    for job, most in ((after, 1), (end, 2)):
        ratio = job.seconds / commit.seconds
        verdict(f"{job.name} / the commit hook (at most {most})", ratio, ratio <= most)


def durability() -> None:
    """A capture is confirmed once its hook has ended without a complaint."""
    folder = gate.governed("captures")

    def write(writer: int) -> Iterator[tuple[str, bool]]:
        chance, lasted = random.Random(writer), 1.0
        for number in range(PROMPTS):
            text, started = f"Prompt {writer}.{number}", time.monotonic()
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            process = psutil.Popen(HOOK, cwd=folder, env=setting.environment(), **pipes)
            given = payload(folder, "UserPromptSubmit", prompt=text)
            try:
                is_doomed = chance.random() < 0.5
                lifetime = chance.uniform(0.6, 1) * lasted
                said = process.communicate(given, lifetime if is_doomed and lifetime else None)
                lasted = time.monotonic() - started
                yield text, (process.returncode, *said) == (0, b"", b"")
            except subprocess.TimeoutExpired:
                with contextlib.suppress(psutil.Error):
                    for each in (*process.children(recursive=True), process):
                        each.kill()
                process.communicate()
                yield text, False

    with ThreadPoolExecutor(WRITERS) as pool:
        sent = dict(itertools.chain(*pool.map(lambda n: list(write(n)), range(WRITERS))))
    with Workspace(str(folder)) as workspace:
        private = LearningStore(workspace).outbox
        kept = {each.text for each in captures.select(private)}
        is_whole = private.rows("PRAGMA integrity_check") == [("ok",)]
    confirmed = {text for text, is_confirmed in sent.items() if is_confirmed}
    print(f"{len(sent)} prompts: {len(confirmed)} confirmed, and {len(kept)} kept")
    lost = len(confirmed - kept)
    verdict("Confirmed captures lost (none)", lost, is_whole and not lost)


if __name__ == "__main__":
    speed()
    reviews()
    durability()
