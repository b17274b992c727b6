"""Exchanging refs with a remote, and nothing else that the user's settings would bring along."""

from collections.abc import Iterable, Mapping

from openlore_gov.git import history
from openlore_gov.git.repository import GitError, Output, Repository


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
        known = history.remotes(repo)
        tracked = repo.settings.get(f"branch.{history.current_branch(repo)}.remote")
        self.name = name or (tracked if tracked in known else next(iter(known), "")) or ""
        if not self.name:
            raise GitError("this repository has no remote. Add one, or give a URL")

    def tips(self, refs: Iterable[str]) -> dict[str, str]:
        wanted = list(refs)
        listed = self._run("reach", "ls-remote", "--refs", "--", self.name, *wanted).text
        found = (line.split("\t") for line in listed.split("\n") if line)
        return {ref: oid for oid, ref in found if ref in wanted}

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
            raise GitError(f"cannot {verb} {self.name}: {done.first_complaint}")
        return done
