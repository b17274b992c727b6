"""OpenAI's Chat Completions API.

OpenAI's SDK is not used, because it sends headers from OPENAI_* variables to any server.
"""

from typing import Annotated

from msgspec import Meta, Struct

from openlore_gov.foundation.llm import transport
from openlore_gov.foundation.llm.records import Completion, Ending, Endpoint, Request

_ENDINGS: dict[str | None, Ending] = {
    "length": "truncated",
    "model_length": "truncated",
    "content_filter": "refused",
}


class _Part(Struct):
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Reply(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    usage: _Usage | None = None


def complete(
    endpoint: Endpoint, request: Request, limit: str = "max_completion_tokens"
) -> Completion:
    body: dict[str, object] = {
        "model": request.model,
        "messages": [
            {"role": "system", "content": request.system},
            {"role": "user", "content": request.user},
        ],
        limit: request.max_tokens,
    }
    if request.schema:
        body["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": request.schema},
        }
    headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    reply = transport.post(endpoint, request, "/chat/completions", headers, body, _Reply)
    choice, usage = reply.choices[0], reply.usage or _Usage()
    content = choice.message.refusal or choice.message.content or ""
    return Completion(
        content if isinstance(content, str) else "".join(part.text for part in content),
        usage.prompt_tokens or 0,
        usage.completion_tokens or 0,
        "refused" if choice.message.refusal else _ENDINGS.get(choice.finish_reason, "complete"),
    )
