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
    """The comment that each run updates in place. Each project of a monorepo has one."""

    def __init__(self, run: Run, number: int, project: str) -> None:
        self._run, self._client = run, Client(run.api_url, run.token)
        issues = f"{run.api_url}/repos/{run.repository}/issues"
        self._list_url, self._item_url = f"{issues}/{number}/comments", f"{issues}/comments"
        suffix = f" {digest(os.fsencode(project))[:12]}" if project else ""
        self._marker = f"<!-- openlore-drift{suffix} -->"

    def set(self, compose: Callable[[str | None], str | None]) -> str:
        """Create or update the comment, and return its URL.

        `compose` gets the present text, or None if there is no comment. It returns the new text,
        or None to leave things as they are.
        """

        def attempt() -> str:
            comments = self._client.pages(f"{self._list_url}?per_page=100", list[_Comment])
            existing = next(filter(self._is_ours, comments), None)
            text = compose(existing.body if existing else None)
            body = f"{self._marker}\n{text}"
            if text is None or (existing and (existing.body or "").strip() == body.strip()):
                return existing.html_url if existing else ""
            method, url = (
                ("PATCH", f"{self._item_url}/{existing.id}")
                if existing
                else ("POST", self._list_url)
            )
            return self._client.call(method, url, _Comment, {"body": body}).html_url

        return with_retries(attempt)

    def _is_ours(self, comment: _Comment) -> bool:
        is_marked = (comment.body or "").startswith(self._marker)
        return is_marked and comment.user is not None and comment.user.login == self._login

    @cached_property
    def _login(self) -> str:
        """The token's user. REST tells only a person's token, so an app's asks GraphQL."""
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
