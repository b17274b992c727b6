"""Claude Code, with no tools, MCP servers, settings or saved session."""

from msgspec import Struct

from openlore_gov.foundation.llm import process
from openlore_gov.foundation.llm.records import Completion, Request

# Windows allows a whole command line 32,767 characters, and Linux one argument 128 KiB.
_LONGEST_ARGUMENT = 16_000
_SHORT_SYSTEM = "Follow the instructions at the start of the message."
_FLAGS = (
    *("-p", "--output-format", "json", "--tools", ""),
    *("--strict-mcp-config", "--mcp-config", '{"mcpServers":{}}', "--setting-sources", ""),
    *("--disable-slash-commands", "--no-chrome", "--no-session-persistence"),
)


class _Usage(Struct, frozen=True):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0


class _Result(Struct):
    result: str = ""
    is_error: bool = False
    stop_reason: str | None = None
    usage: _Usage = _Usage()


def complete(executable: str, request: Request) -> Completion:
    fits = len(request.system) <= _LONGEST_ARGUMENT
    system, prompt = (request.system, request.user) if fits else (_SHORT_SYSTEM, request.prompt)
    model = ("--model", request.model) if request.model else ()
    command = (executable, *_FLAGS, *model, "--system-prompt", system)
    output = process.run(command, prompt, request.seconds)
    reply = process.decoded(output, _Result)
    if reply is None or (reply.is_error and reply.stop_reason != "refusal"):
        raise process.failure(executable, reply.result if reply else output)
    usage = reply.usage
    return Completion(
        reply.result,
        usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
        usage.output_tokens,
        "refused" if reply.stop_reason == "refusal" else "complete",
    )
