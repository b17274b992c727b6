"""A local record of tool calls, kept only if `OPENLORE_TELEMETRY=1`. It is never sent anywhere."""

import contextlib
import datetime
import glob
import json
import os
import re

from openlore_gov.foundation import config, documents

FOLDER = f"{config.FOLDER}/telemetry"


def is_on() -> bool:
    return os.environ.get("OPENLORE_TELEMETRY") == "1"


def record(project: str, stream: str, event: str, /, **fields: object) -> None:
    """One write appends one whole line, so several processes can share a file."""
    if not is_on():
        return
    now = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
    line = json.dumps({"ts": now.replace("+00:00", "Z"), "event": event, **fields})
    folder = os.path.join(project, FOLDER)
    with contextlib.suppress(OSError):
        documents.write_if_changed(os.path.join(folder, ".gitignore"), b"*\n")
        with open(os.path.join(folder, f"{stream}.jsonl"), "ab", buffering=0) as file:
            file.write(f"{line}\n".encode())


def expire(folder: str, limit: str) -> None:
    """Drop the lines from before a time. One without a time stays."""
    for name in glob.glob("*.jsonl", root_dir=folder):
        lines = documents.read_if_there(path := os.path.join(folder, name)).splitlines(True)
        times = (re.search(rb'"ts": ?"([^"]*)', line) for line in lines)
        kept = (x for x, at in zip(lines, times, strict=True) if not at or at[1] >= limit.encode())
        documents.write_if_changed(path, b"".join(kept))
