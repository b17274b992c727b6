"""The run, as the `GITHUB_*` variables and the event's payload describe it."""

import base64
import os
from collections.abc import Mapping
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.github import git_settings

Oid = Annotated[str, Meta(pattern=r"^(?:[0-9a-f]{40}|[0-9a-f]{64})\Z")]


class _Repository(Struct, frozen=True):
    full_name: str = ""
    default_branch: str = ""


class _Side(Struct, frozen=True):
    sha: Oid
    ref: str
    repo: _Repository | None = None


class _PullRequest(Struct, frozen=True):
    number: int
    base: _Side
    head: _Side


class PullRequestEvent(Struct, frozen=True):
    pull_request: _PullRequest


class PushEvent(Struct, frozen=True):
    ref: str
    before: Oid
    after: Oid
    repository: _Repository
    forced: bool = False


class _Group(Struct, frozen=True):
    base_sha: Oid
    head_sha: Oid


class MergeGroupEvent(Struct, frozen=True):
    merge_group: _Group


Event = PullRequestEvent | PushEvent | MergeGroupEvent
_EVENTS: dict[str, type[Event]] = {
    "pull_request": PullRequestEvent,
    "push": PushEvent,
    "merge_group": MergeGroupEvent,
}


class Run(Struct, frozen=True):
    event: Event
    sha: str
    repository: str
    server_url: str
    api_url: str
    graphql_url: str
    token: str

    @classmethod
    def of(cls, env: Mapping[str, str]) -> "Run":
        for name in ("GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH", "GITHUB_SHA", "GITHUB_REPOSITORY"):
            if not env.get(name):
                raise OpenloreError(
                    f"{name} is not set. `ci` is for GitHub Actions; "
                    "elsewhere use: openlore drift --base REF --format junit"
                )
        name, path = env["GITHUB_EVENT_NAME"], env["GITHUB_EVENT_PATH"]
        if name not in _EVENTS:
            raise OpenloreError(
                f"the event {name} has no change to judge. Use {', '.join(_EVENTS)}"
            )
        try:
            with open(path, "rb") as file:
                event = msgspec.json.decode(documents.decode(file.read(), path), type=_EVENTS[name])
            sha = msgspec.convert(env["GITHUB_SHA"], Oid)
        except msgspec.DecodeError as error:
            raise OpenloreError(f"{path} and GITHUB_SHA are not a {name} event: {error}") from None
        api = (env.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")
        return cls(
            event,
            sha,
            env["GITHUB_REPOSITORY"],
            (env.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/"),
            api,
            env.get("GITHUB_GRAPHQL_URL") or f"{api}/graphql",
            env.get("GITHUB_TOKEN", ""),
        )

    def git_environment(self, settings: Mapping[str, str]) -> dict[str, str]:
        """Variables that give git the token, for GitHub's server only, if the checkout has none."""
        if not self.token or any(key.endswith(".extraheader") for key in settings):
            return {}
        secret = base64.b64encode(f"x-access-token:{self.token}".encode()).decode()
        key = f"http.{self.server_url}/.extraheader"
        return git_settings.added(os.environ, key, f"Authorization: Basic {secret}")
