"""Anthropic's Messages API, through its SDK."""

import anthropic
import httpx2
from anthropic.types import OutputConfigParam
from msgspec import Struct

from openlore_gov.foundation.llm import transport
from openlore_gov.foundation.llm.records import Completion, Ending, Endpoint, Request

_ENDINGS: dict[str | None, Ending] = {
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "refusal": "refused",
}


class _Block(Struct):
    type: str
    text: str = ""


class _Usage(Struct, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0


class _Message(Struct):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage = _Usage()


def complete(endpoint: Endpoint, request: Request) -> Completion:
    output: OutputConfigParam | anthropic.Omit = anthropic.omit
    if request.schema:
        output = {"format": {"type": "json_schema", "schema": request.schema}}

    def send(http: httpx2.Client) -> httpx2.Response:
        """The SDK's errors are unwrapped, so that all providers retry and fail alike."""
        client = anthropic.Anthropic(
            api_key=endpoint.key,
            base_url=endpoint.url.removesuffix("/v1"),
            http_client=http,
            max_retries=0,
        )
        try:
            response = client.messages.with_raw_response.create(
                model=request.model,
                system=request.system or anthropic.omit,
                messages=[{"role": "user", "content": request.user}],
                output_config=output,
                max_tokens=request.max_tokens,
                timeout=request.seconds,
            ).http_response
        except anthropic.APIStatusError as error:
            return error.response
        except anthropic.APIConnectionError as error:
            cause = error.__cause__
            if isinstance(cause, httpx2.HTTPError):
                raise cause from None
            raise httpx2.ConnectError(str(cause or error)) from None
        response.read()
        return response

    message = transport.exchange(endpoint, request, send, _Message)
    return Completion(
        "".join(block.text for block in message.content if block.type == "text"),
        message.usage.input_tokens,
        message.usage.output_tokens,
        _ENDINGS.get(message.stop_reason, "complete"),
    )
