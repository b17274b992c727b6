"""Listing, fetching and pushing named refs.

The user's git settings could make a fetch or a push also act on tags, submodules or other refs.
Every command here switches that off.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property

from openlore_gov.foundation.git import history
from openlore_gov.foundation.git.repository import GitError, Output, Repository

_HEADS = "refs/heads/"
_FETCH_OPTIONS = (
    "--no-tags",
    "--no-prune",
    "--no-recurse-submodules",
    "--no-auto-gc",
    "--refmap=",
    "--quiet",
    "--no-write-fetch-head",
    "--no-filter",
)
_PUSH_OPTIONS = (
    "--quiet",
    "--no-verify",  # Otherwise a push from the pre-push hook would start that hook again.
    "--no-follow-tags",
    "--no-signed",
    "--recurse-submodules=no",
)


class Remote:
    def __init__(
        self,
        repo: Repository,
        name: str | None,
        timeout: float | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        """`name` may also be a URL. It defaults to the current branch's remote, or the first."""
        self._repo = repo
        self._timeout, self._env = timeout, env
        self.branches: set[str] = set()  # As `tips` last saw them.
        known = history.remotes(repo)
        tracked = repo.settings.get(f"branch.{history.current_branch(repo)}.remote")
        if name:
            self.name = name
        elif tracked and tracked in known:
            self.name = tracked
        elif known:
            self.name = known[0]
        else:
            raise GitError("this repository has no remote. Add one, or give a URL")

    @cached_property
    def url(self) -> str:
        return self._repo.run("ls-remote", "--get-url", "--", self.name).text

    def push_targets(self) -> list["Remote"]:
        """Return where a push goes: this remote itself, unless it has separate push URLs."""
        listed = self._repo.attempt("remote", "get-url", "--push", "--all", "--", self.name)
        if listed.code or listed.text == self.url:
            return [self]
        urls = listed.text.split("\n")
        return [Remote(self._repo, url, self._timeout, self._env) for url in urls]

    def tips(self, refs: Iterable[str]) -> dict[str, str]:
        """Return the object id of each of these refs that the remote has.

        The same request fills in `branches`, which saves a second connection.
        """
        wanted = list(refs)
        listed = self._run("reach", "ls-remote", "--", self.name, *wanted, f"{_HEADS}*").text
        rows = (line.split("\t") for line in listed.split("\n") if line)
        oids = {ref: oid for oid, ref in rows}
        self.branches = {ref.removeprefix(_HEADS) for ref in oids if ref.startswith(_HEADS)}
        return {ref: oids[ref] for ref in wanted if ref in oids}

    def fetch(self, revisions: Iterable[str], *options: str) -> None:
        """Fetch objects without moving any ref. A blobless clone gets their blobs too."""
        self._run("fetch from", "fetch", *_FETCH_OPTIONS, *options, "--", self.name, *revisions)

    def push(self, tips: Mapping[str, str], *, force: bool = False) -> Output:
        """Push a commit id to each ref. The caller checks the result for a refusal."""
        mirror = f"remote.{self.name}.mirror"
        settings = ("-c", f"{mirror}=false") if mirror in self._repo.settings else ()
        prefix = "+" if force else ""
        refspecs = [f"{prefix}{oid}:{ref}" for ref, oid in tips.items()]
        command = ("push", *_PUSH_OPTIONS, "--", self.name, *refspecs)
        return self._repo.attempt(*settings, *command, env=self._env, timeout=self._timeout)

    def _run(self, verb: str, *args: str) -> Output:
        output = self._repo.attempt(*args, env=self._env, timeout=self._timeout)
        if output.code:
            raise GitError(f"cannot {verb} {self.name}: {output.first_error}")
        return output
