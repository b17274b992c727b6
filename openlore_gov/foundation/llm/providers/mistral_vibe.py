"""Mistral Vibe, with a list of enabled tools that matches none."""

from msgspec import Struct

from openlore_gov.foundation.llm import process
from openlore_gov.foundation.llm.records import Completion, Request

# With no text after it, -p reads stdin. An empty list of tools would enable them all.
_FLAGS = ("-p", "--output", "json", "--enabled-tools", "re:^$")


class _Part(Struct):
    text: str = ""


class _Message(Struct):
    role: str = ""
    content: str | list[_Part] | None = None


class _Result(Struct):
    result: str


def complete(executable: str, request: Request) -> Completion:
    # Not --agent: a profile has tool settings of its own, and a tracked config could name one.
    variables = {"VIBE_ACTIVE_MODEL": request.model} if request.model else {}
    command = (executable, *_FLAGS)
    output = process.run(command, request.prompt, request.seconds, variables=variables)
    messages = process.decoded(output, list[_Message])
    if messages is None:
        reply = process.decoded(output, _Result)
        return Completion(reply.result if reply else output)
    for message in reversed(messages):
        if message.role == "assistant" and message.content:
            if isinstance(message.content, str):
                return Completion(message.content)
            return Completion("".join(part.text for part in message.content))
    return Completion("")
