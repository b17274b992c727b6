"""Cursor's agent, in its read-only mode, with permissions that deny reading too."""

import json

from msgspec import Struct

from openlore_gov.foundation.llm import process
from openlore_gov.foundation.llm.records import Completion, Request

_FLAGS = ("-p", "--output-format", "json", "--mode=ask", "--trust")
_DENIED = ("Shell(*)", "Read(**)", "Read(/**)", "Write(**)", "WebFetch(*)", "Mcp(*:*)")
_FILES = {".cursor/cli.json": json.dumps({"permissions": {"allow": [], "deny": _DENIED}})}


class _Result(Struct):
    result: str
    is_error: bool = False


def complete(executable: str, request: Request) -> Completion:
    command = (executable, *_FLAGS, *(("--model", request.model) if request.model else ()))
    output = process.run(command, request.prompt, request.seconds, files=_FILES)
    reply = process.decoded(output, _Result) or _Result(output)
    if reply.is_error:
        raise process.failure(executable, reply.result)
    return Completion(reply.result)
