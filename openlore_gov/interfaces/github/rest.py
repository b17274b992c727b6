"""GitHub's REST API: one request, and how long to wait before another."""

import http.client
import json
import re
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from email.message import Message
from typing import Any, TypeVar

import msgspec

from openlore_gov import __version__
from openlore_gov.foundation.errors import OpenloreError

T = TypeVar("T")
ATTEMPTS, RETRY_SECONDS, _TIMEOUT_SECONDS = 4, 130, 30


class ApiError(OpenloreError):
    def __init__(self, status: int, message: str, headers: Message | None = None) -> None:
        """The status is 0 where there was no usable answer."""
        super().__init__(f"GitHub answered {status}: {message}" if status else message)
        self.status, self._headers = status, headers or Message()
        self._is_limit = status == 429 or (status == 403 and "rate limit" in message.lower())

    def wait(self, attempt: int) -> float | None:
        """The seconds until another try, as GitHub's docs ask. None if it would not help."""
        after, reset = (self._headers.get(key, "") for key in ("retry-after", "x-ratelimit-reset"))
        is_transient = not self.status or self.status >= 500
        if not (is_transient or self.status in (403, 429)):
            return None
        if after.isdecimal():
            return int(after)
        if self._headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
            return max(1, int(reset) - time.time())
        if self._is_limit:
            return 60
        return 2**attempt if is_transient else None


def with_retries(job: Callable[[], T]) -> T:
    """The whole job is repeated, since a request that failed may yet have had its effect."""
    deadline = time.monotonic() + RETRY_SECONDS
    for attempt in range(ATTEMPTS - 1):
        try:
            return job()
        except ApiError as error:
            seconds = error.wait(attempt)
            if seconds is None or time.monotonic() + seconds > deadline:
                raise
            time.sleep(seconds)
    return job()


class Client:
    def __init__(self, root: str, token: str) -> None:
        self.root, self._token = root, token

    def call(self, method: str, url: str, type_: type[T], body: Any = None) -> T:
        return self._request(method, url, type_, body)[0]

    def pages(self, url: str, type_: type[list[T]]) -> Iterator[T]:
        seen = set()
        while url.startswith(f"{self.root}/") and url not in seen:
            seen.add(url)
            items, headers = self._request("GET", url, type_, None)
            yield from items
            following = re.search(r'<([^>]+)>;\s*rel="next"', headers.get("link", ""))
            if following is None:
                return
            url = following[1]
        raise OpenloreError(f"the next page is said to be at {url}, which was not followed")

    def _request(self, method: str, url: str, type_: type[T], body: Any) -> tuple[T, Message]:
        headers = {
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
            "User-Agent": f"openlore-gov/{__version__}",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(url, data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as answer:
                return msgspec.json.decode(answer.read(), type=type_), answer.headers
        except urllib.error.HTTPError as error:
            raise ApiError(error.code, _error_message(error), error.headers) from None
        except (OSError, http.client.HTTPException, msgspec.DecodeError) as error:
            raise ApiError(0, f"no usable answer from {self.root}: {error}") from None


def _error_message(error: urllib.error.HTTPError) -> str:
    try:
        return str(json.load(error)["message"])
    except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError):
        return str(error.reason)
