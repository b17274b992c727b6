"""The Gemini API's generateContent."""

import urllib.parse

from msgspec import Struct

from openlore_gov.foundation.llm import transport
from openlore_gov.foundation.llm.records import Completion, Endpoint, Request


class _Part(Struct, frozen=True):
    text: str = ""
    thought: bool = False


class _Content(Struct, frozen=True):
    parts: tuple[_Part, ...] = ()


class _Candidate(Struct, frozen=True, rename="camel"):
    content: _Content = _Content()
    finish_reason: str = "STOP"


class _Feedback(Struct, frozen=True, rename="camel"):
    block_reason: str = ""


class _Usage(Struct, frozen=True, rename="camel"):
    prompt_token_count: int = 0
    candidates_token_count: int = 0
    thoughts_token_count: int = 0


class _Reply(Struct, rename="camel"):
    candidates: tuple[_Candidate, ...] = ()
    prompt_feedback: _Feedback = _Feedback()
    usage_metadata: _Usage = _Usage()


def complete(endpoint: Endpoint, request: Request) -> Completion:
    settings: dict[str, object] = {"maxOutputTokens": request.max_tokens}
    if request.schema:
        settings |= {"responseMimeType": "application/json", "responseJsonSchema": request.schema}
    body = {
        "systemInstruction": {"parts": [{"text": request.system}]},
        "contents": [{"role": "user", "parts": [{"text": request.user}]}],
        "generationConfig": settings,
    }
    model = urllib.parse.quote(request.model.removeprefix("models/"), safe="")
    path, headers = f"/models/{model}:generateContent", {"x-goog-api-key": endpoint.key}
    reply = transport.post(endpoint, request, path, headers, body, _Reply)
    usage = reply.usage_metadata
    tokens = usage.prompt_token_count, usage.candidates_token_count + usage.thoughts_token_count
    if not reply.candidates:
        return Completion(reply.prompt_feedback.block_reason, *tokens, "refused")
    candidate = reply.candidates[0]
    if candidate.finish_reason == "MAX_TOKENS":
        return Completion("", *tokens, "truncated")
    if candidate.finish_reason != "STOP":
        return Completion(candidate.finish_reason, *tokens, "refused")
    return Completion(
        "".join(part.text for part in candidate.content.parts if not part.thought), *tokens
    )
