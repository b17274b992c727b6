"""HTTP for every provider: one policy for retries and redirects, and one wording for failures."""

import email.utils
import random
import re
import time
from collections.abc import Callable, Mapping
from typing import TypeVar

import httpx2
import msgspec

from openlore_gov.foundation.llm.errors import (
    ModelError,
    SchemaRefusedError,
    is_overflow,
    overflow,
    quoted,
)
from openlore_gov.foundation.llm.records import Endpoint, Request

T = TypeVar("T")
Send = Callable[[httpx2.Client], httpx2.Response]

_RETRIES = 3
_MAX_WAIT_SECONDS = 60
_ABOUT_SCHEMA = re.compile(r"schema|grammar|response.?format|output.?(config|format)|mime", re.I)
_CONNECTION_DROPPED = (httpx2.ReadError, httpx2.WriteError, httpx2.RemoteProtocolError)


def post(
    endpoint: Endpoint,
    request: Request,
    path: str,
    headers: Mapping[str, str],
    body: object,
    shape: type[T],
) -> T:
    url = endpoint.url + path
    return exchange(
        endpoint, request, lambda client: client.post(url, headers=headers, json=body), shape
    )


def exchange(endpoint: Endpoint, request: Request, send: Send, shape: type[T]) -> T:
    """Call `send` with retries, and decode the response as `shape`. Raise ModelError on failure."""
    try:
        with httpx2.Client(
            verify=endpoint.checks_tls, timeout=request.seconds, follow_redirects=False
        ) as client:
            response = _send_with_retries(client, send)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _unreachable(endpoint, request, error) from None
    if not response.is_success:
        raise _refusal(endpoint, request, response)
    try:
        return msgspec.json.decode(response.content, type=shape)
    except (msgspec.DecodeError, UnicodeError):
        raise ModelError(
            f"{_host(endpoint)} did not answer as this provider does "
            f"({_reason(endpoint, response)}). Check {endpoint.url_variable}"
        ) from None


def _send_with_retries(client: httpx2.Client, send: Send) -> httpx2.Response:
    for attempt in range(_RETRIES):
        wait = 2**attempt * random.uniform(0.75, 1.25)
        try:
            response = send(client)
        except _CONNECTION_DROPPED:
            pass
        else:
            retry_after = _retry_after(response)
            is_transient = response.status_code in (408, 429) or response.is_server_error
            if not is_transient or (retry_after or 0) > _MAX_WAIT_SECONDS:
                return response
            wait = wait if retry_after is None else retry_after
        time.sleep(wait)
    return send(client)


def _retry_after(response: httpx2.Response) -> float | None:
    """Return the seconds that the Retry-After header asks for, as a number or as a date."""
    value = response.headers.get("retry-after", "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    try:
        return max(0.0, email.utils.parsedate_to_datetime(value).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None


def _host(endpoint: Endpoint) -> str:
    return endpoint.url.split("/")[2].rpartition("@")[2]


def _reason(endpoint: Endpoint, response: httpx2.Response) -> str:
    try:
        reason = str(response.json()["error"]["message"])
    except (ValueError, LookupError, TypeError):
        reason = response.text
    return quoted(reason, endpoint.key)


def _unreachable(endpoint: Endpoint, request: Request, error: Exception) -> ModelError:
    host, cause = _host(endpoint), quoted(str(error), endpoint.key)
    if isinstance(error, httpx2.TimeoutException):
        return ModelError(f"{host} timed out after {request.seconds:g} s. Raise --timeout")
    if "certificate" in cause.lower():
        return ModelError(
            f"the certificate of {host} is not trusted ({cause}). "
            "Set SSL_CERT_FILE to its authority, or pass --insecure"
        )
    return ModelError(
        f"the connection to {host} failed ({cause}). Check the network and {endpoint.url_variable}"
    )


def _refusal(endpoint: Endpoint, request: Request, response: httpx2.Response) -> ModelError:
    status, host, reason = response.status_code, _host(endpoint), _reason(endpoint, response)
    detail = f"HTTP {status}: {reason}"
    if 300 <= status < 400:
        target = quoted(response.headers.get("location", "another address"), endpoint.key)
        return ModelError(
            f"{host} redirects to {target}, and redirects are not followed. "
            f"If you trust it, set {endpoint.url_variable} to that server"
        )
    if status in (401, 403) or "API_KEY_INVALID" in response.text:  # Gemini says so with a 400.
        fault = "refused the key" if endpoint.key else "wants a key"
        return ModelError(f"{host} {fault} ({detail}). Check {endpoint.key_variable}")
    if status == 429:
        wait = _retry_after(response)
        when = f"in {wait:.0f} s" if wait else "later"
        return ModelError(
            f"{host} is limiting the rate of requests ({detail}). "
            f"Try again {when}, or check your quota"
        )
    if status == 413 or is_overflow(response.text):
        return overflow(detail)
    if status == 404:
        return ModelError(
            f"{host} has no such model or path ({detail}). "
            f"Check the model {request.model} and {endpoint.url_variable}"
        )
    if request.schema and _ABOUT_SCHEMA.search(response.text):
        return SchemaRefusedError(f"{host} refused the reply's schema ({detail})")
    if response.is_server_error:
        return ModelError(f"{host} keeps failing ({detail}). Try again later")
    return ModelError(
        f"{host} rejected the request ({detail}). Check the model {request.model} and your account"
    )
