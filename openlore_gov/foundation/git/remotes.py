"""Exchanging refs with a remote, and nothing else that the user's settings would bring along."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from openlore_gov.foundation.git import history
from openlore_gov.foundation.git.repository import GitError, Output, Repository

_HEADS = "refs/heads/"


class Remote:
    def __init__(
        self,
        repo: Repository,
        name: str | None,
        timeout: float | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        """With no name: the current branch's remote, or else the first."""
        self._repo = repo
        self._timeout, self._env = timeout, env
        self.branches: set[str] = set()  # As `tips` last saw them.
        known = history.remotes(repo)
        tracked = repo.settings.get(f"branch.{history.current_branch(repo)}.remote")
        self.name = name or (tracked if tracked in known else next(iter(known), "")) or ""
        if not self.name:
            raise GitError("this repository has no remote. Add one, or give a URL")

    @cached_property
    def url(self) -> str:
        return self._repo.run("ls-remote", "--get-url", "--", self.name).text

    def push_targets(self) -> list["Remote"]:
        """Where a push goes. That is this remote itself, unless it has other URLs for pushing."""
        listed = self._repo.attempt("remote", "get-url", "--push", "--all", "--", self.name)
        if listed.code or listed.text == self.url:
            return [self]
        urls = listed.text.split("\n")
        return [Remote(self._repo, url, self._timeout, self._env) for url in urls]

    def tips(self, refs: Iterable[str]) -> dict[str, str]:
        """This also notes its branches, which saves a connection."""
        wanted = list(refs)
        listed = self._run("reach", "ls-remote", "--", self.name, *wanted, f"{_HEADS}*").text
        found = {ref: oid for oid, ref in (line.split("\t") for line in listed.split("\n") if line)}
        self.branches = {ref.removeprefix(_HEADS) for ref in found if ref.startswith(_HEADS)}
        return {ref: found[ref] for ref in wanted if ref in found}

    def fetch(self, revisions: Iterable[str], *options: str) -> None:
        """Bring the objects, and move no ref. A blobless clone gets their blobs too."""
        alone = ("--no-tags", "--no-prune", "--no-recurse-submodules", "--no-auto-gc", "--refmap=")
        flags = (*alone, "--quiet", "--no-write-fetch-head", "--no-filter", *options)
        self._run("fetch from", "fetch", *flags, "--", self.name, *revisions)

    def push(self, tips: Mapping[str, str], *, force: bool = False) -> Output:
        """`--no-verify` also keeps a push from the pre-push hook from starting that hook again."""
        alone = ("--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")
        mirror = f"remote.{self.name}.mirror"
        settings = ("-c", f"{mirror}=false") if mirror in self._repo.settings else ()
        specs = (f"{'+' * force}{oid}:{ref}" for ref, oid in tips.items())
        push = ("push", "--quiet", *alone, "--", self.name, *specs)
        return self._repo.attempt(*settings, *push, env=self._env, timeout=self._timeout)

    def _run(self, verb: str, *args: str) -> Output:
        done = self._repo.attempt(*args, env=self._env, timeout=self._timeout)
        if done.code:
            raise GitError(f"cannot {verb} {self.name}: {done.first_error}")
        return done
