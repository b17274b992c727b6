"""A local record of tool calls, kept only if `OPENLORE_TELEMETRY=1`. It is never sent anywhere."""

import contextlib
import datetime
import json
import os

from openlore_gov import config, documents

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
