"""The GitHub workflow that `init` offers."""

import importlib.metadata
import json
import os
import re

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.repository import Repository

PATH = ".github/workflows/openlore.yml"

_SOURCE = re.compile(r"([\w.-]+/[\w.-]+)@([\w./-]+)")
_TEXT = """\
name: Drift
on: [pull_request, merge_group]
permissions: {{ contents: read, pull-requests: write }}
# A pull request's runs take turns, as they share a comment. Other runs never cancel each other.
concurrency: drift-${{{{ github.event.pull_request.number || github.run_id }}}}
jobs:
  drift:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: {}/actions/openlore-drift@{}
"""


def is_missing(repo: Repository) -> bool:
    folder = repo.path(os.path.dirname(PATH))
    names = os.listdir(folder) if os.path.isdir(folder) else []
    files = (os.path.join(folder, name) for name in names if name.endswith((".yml", ".yaml")))
    is_there = any(b"openlore-drift" in documents.read_if_there(file) for file in files)
    return not (is_there or os.path.lexists(repo.path(PATH)))


def is_on_github(repo: Repository) -> bool:
    urls = (value for key, value in repo.settings.items() if key.endswith(".url"))
    return os.path.isdir(repo.path(".github")) or any("github" in url for url in urls)


def source(given: str | None) -> tuple[str, str] | None:
    """The action's repository and ref: as given, or those that this program was installed from."""
    if given is None:
        origin = json.loads(
            importlib.metadata.distribution("openlore-gov").read_text("direct_url.json") or "{}"
        )
        place = re.search(r"github\.com[/:](.+?)(?:\.git)?/?$", origin.get("url", ""))
        commit = origin.get("vcs_info", {}).get("commit_id")
        return (place[1], commit) if place and commit else None
    if not (named := _SOURCE.fullmatch(given)):
        raise OpenloreError("--action is the repository that holds openlore-gov, as OWNER/NAME@REF")
    return named[1], named[2]


def write(repo: Repository, action: tuple[str, str]) -> None:
    documents.write_atomically(repo.path(PATH), _TEXT.format(*action).encode())
