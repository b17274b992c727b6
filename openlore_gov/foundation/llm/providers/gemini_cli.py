"""Gemini CLI, under a policy that denies every tool."""

import re
import sys
from pathlib import Path

from msgspec import Struct

from openlore_gov.foundation.llm import process
from openlore_gov.foundation.llm.errors import ModelError
from openlore_gov.foundation.llm.records import Completion, Request

# If this folder holds a policy, the CLI ignores --admin-policy, and its tools stay on.
SYSTEM_POLICIES = Path(
    {
        "darwin": "/Library/Application Support/GeminiCli/policies",
        "win32": "C:/ProgramData/gemini-cli/policies",
    }.get(sys.platform, "/etc/gemini-cli/policies")
)
_POLICY = "deny.toml"
_DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
_FLAGS = (
    *("-p", "Reply to the above.", "--output-format", "json"),
    *("--approval-mode", "default", "--admin-policy", _POLICY, "--extensions", "none"),
)


class _Tokens(Struct, frozen=True):
    input: int = 0
    candidates: int = 0


class _ModelStats(Struct, frozen=True):
    tokens: _Tokens = _Tokens()


class _Stats(Struct):
    models: dict[str, _ModelStats] = {}


class _Error(Struct):
    message: str


class _Result(Struct):
    response: str | None = None
    stats: _Stats | None = None
    error: _Error | None = None


def complete(executable: str, request: Request) -> Completion:
    if any(SYSTEM_POLICIES.glob("*.toml")):
        raise ModelError(
            f"Gemini CLI was not run: its tools cannot be switched off while {SYSTEM_POLICIES} "
            "holds a policy. Set OPENLORE_PROVIDER to another provider, such as gemini"
        )
    output = process.run(
        (executable, *_FLAGS, *(("-m", request.model) if request.model else ())),
        # The CLI searches for a file after every unescaped `@`, and can hang on source code.
        re.sub(r"(?<!\\)@", r"\\@", request.prompt),
        request.seconds,
        files={_POLICY: _DENY_ALL},
        # Without this, the CLI refuses to start in a folder that it has not seen before.
        variables={"GEMINI_CLI_TRUST_WORKSPACE": "true"},
    )
    reply = process.decoded(output, _Result) or _Result()
    if reply.error:
        raise process.failure(executable, reply.error.message)
    tokens = [stats.tokens for stats in (reply.stats or _Stats()).models.values()]
    return Completion(
        output if reply.response is None else reply.response,
        sum(counts.input for counts in tokens),
        sum(counts.candidates for counts in tokens),
    )
