"""The one comment of ours on a pull request."""

import os
from collections.abc import Callable
from functools import cached_property

from msgspec import Struct

from openlore_gov.foundation.cache import digest
from openlore_gov.interfaces.github.event import Run
from openlore_gov.interfaces.github.rest import ApiError, Client, with_retries

MAX_BYTES = 65_000  # GitHub's limit is 65,536 characters, and the marker needs room.


class _User(Struct, frozen=True):
    login: str


class _Comment(Struct, frozen=True):
    id: int
    html_url: str = ""
    body: str | None = None
    user: _User | None = None


class _Viewer(Struct, frozen=True):
    data: dict[str, _User] | None = None


class StickyComment:
    """Each project of a monorepo has its own."""

    def __init__(self, run: Run, number: int, project: str) -> None:
        self._run, self._client = run, Client(run.api_url, run.token)
        issues = f"{run.api_url}/repos/{run.repository}/issues"
        self._all, self._one = f"{issues}/{number}/comments", f"{issues}/comments"
        suffix = f" {digest(os.fsencode(project))[:12]}" if project else ""
        self._marker = f"<!-- openlore-drift{suffix} -->"

    def set(self, compose: Callable[[str | None], str | None]) -> str:
        """Give it the text that is composed from its present one, if any. Returns its URL."""

        def once() -> str:
            comments = self._client.pages(f"{self._all}?per_page=100", list[_Comment])
            own = next(filter(self._is_ours, comments), None)
            text = compose(own.body if own else None)
            body = f"{self._marker}\n{text}"
            if text is None or (own and (own.body or "").strip() == body.strip()):
                return own.html_url if own else ""
            method, url = ("PATCH", f"{self._one}/{own.id}") if own else ("POST", self._all)
            return self._client.call(method, url, _Comment, {"body": body}).html_url

        return with_retries(once)

    def _is_ours(self, comment: _Comment) -> bool:
        is_marked = (comment.body or "").startswith(self._marker)
        return is_marked and comment.user is not None and comment.user.login == self._login

    @cached_property
    def _login(self) -> str:
        """Only a person's token may ask REST who it is. An app's may ask GraphQL."""
        client, question = self._client, {"query": "{ viewer { login } }"}
        try:
            return client.call("GET", f"{client.root}/user", _User).login
        except ApiError as error:
            if error.wait(0) is not None:
                raise
        try:
            if data := client.call("POST", self._run.graphql_url, _Viewer, question).data:
                return data["viewer"].login.removesuffix("[bot]") + "[bot]"
        except ApiError as error:
            if error.wait(0) is not None:
                raise
        return "github-actions[bot]"
