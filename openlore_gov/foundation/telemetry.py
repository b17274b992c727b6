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
    """Append an event, if telemetry is on.

    The whole line is appended in one write, so several processes can share a file.
    """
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
    """Delete the lines that are older than `limit`, an ISO time. Lines with no time are kept."""
    for name in glob.glob("*.jsonl", root_dir=folder):
        path = os.path.join(folder, name)
        kept = []
        for line in documents.read_if_there(path).splitlines(keepends=True):
            timestamp = re.search(rb'"ts": ?"([^"]*)', line)
            if not timestamp or timestamp[1] >= limit.encode():
                kept.append(line)
        documents.write_if_changed(path, b"".join(kept))
