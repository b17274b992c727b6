"""Finding a repository and running git in it."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping
from functools import cached_property
from typing import IO

from msgspec import Struct

from openlore_gov.foundation.errors import OpenloreError

MINIMUM_VERSION = (2, 39)
# Git hands these to a hook. They are right for the hook's own repository and no other.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(OpenloreError):
    pass


class Output(Struct, frozen=True):
    """The exit code and output of one git command."""

    code: int
    stdout: bytes
    stderr: bytes

    @property
    def text(self) -> str:
        return os.fsdecode(self.stdout).removesuffix("\n")

    @property
    def fields(self) -> list[str]:
        """The NUL-terminated fields that a command prints with `-z`."""
        return os.fsdecode(self.stdout).split("\0")[:-1]

    @property
    def error_text(self) -> str:
        """Git's error message, or else the name of the signal that killed it."""
        message = self.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        if not message and self.code < 0:
            return signal.strsignal(-self.code) or ""
        return message

    @property
    def first_error(self) -> str:
        return self.error_text.split("\n")[0].removeprefix("error: ").rstrip(". ")


class Repository(Struct, frozen=True, dict=True):
    root: str
    git_dir: str
    common_dir: str  # What all worktrees share.
    index_file: str  # During `git commit -a` or `git commit PATH`, the index being committed.
    objects_dir: str
    prefix: str  # The folder the user is in, relative to the root.

    @classmethod
    def discover(cls, folder: str | None = None) -> "Repository":
        """The repository at a folder, or else the one that git itself would use."""
        if folder is not None and not os.path.isdir(folder):
            raise GitError(f"{folder} is not a folder")
        query = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir"]
        query += ["--git-common-dir", "--git-path", "index", "--git-path", "objects"]
        environment = os.environ if folder is None else _neutral_environment()
        output = _run([*query, "--show-prefix"], folder, environment)
        if output.code:
            raise GitError(output.error_text)
        paths = output.text.split("\n", 5)
        if not os.path.isdir(paths[0]):
            raise GitError("git 2.39 or later is needed, in a folder with no newline in its path")
        return cls(*paths[:5], prefix=paths[5].removesuffix("/"))  # type: ignore[misc]

    def path(self, relative: str) -> str:
        return os.path.join(self.root, relative)

    def locate(self, given: str) -> str:
        """Convert a path that is relative to the user's folder into one relative to the root."""
        file = os.path.join(self.root, self.prefix, given)
        for candidate in (file, os.path.realpath(file)):
            inside = os.path.relpath(candidate, self.root).replace(os.sep, "/")
            if inside.split("/")[0] != "..":
                return "" if inside == "." else inside
        raise OpenloreError(f"{given} is outside the repository")

    def locate_prefix(self, given: str) -> str:
        """Like `locate`, but keep a trailing slash."""
        inside = self.locate(given)
        if inside and given.endswith("/"):
            return f"{inside}/"
        return inside

    def attempt(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> Output:
        """Run git, and leave it to the caller to check the exit code."""
        return _run(list(args), self.root, self._environment(env), stdin, timeout)

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> Output:
        """Run git, and raise GitError if it fails."""
        output = self.attempt(*args, stdin=stdin, env=env)
        if output.code:
            command = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
            raise GitError(f"git {command} failed: {output.error_text}")
        return output

    def start_batch(self, *args: str, env: Mapping[str, str]) -> "BatchProcess":
        return BatchProcess(["git", *args], self.root, self._environment(env))

    @cached_property
    def settings(self) -> dict[str, str]:
        """Git's config, read once. Section and key names are in lower case."""
        entries = self.run("config", "--list", "-z").fields
        return {name: value for name, _, value in (entry.partition("\n") for entry in entries)}

    def configure(self, name: str, value: str | None) -> None:
        """Set one of this repository's own settings, or with None remove it."""
        if value is not None:
            self.run("config", "--local", "--replace-all", name, value)
        elif name.lower() in map(str.lower, self.settings):
            self.attempt("config", "--local", "--unset-all", name)
        self.forget_settings()

    def forget_settings(self) -> None:
        self.__dict__.pop("settings", None)

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores a path. A tracked file is never ignored."""
        output = self.attempt("check-ignore", "-q", "--", path, env={"GIT_LITERAL_PATHSPECS": "0"})
        return output.code == 0

    def files_named(self, names: list[str]) -> list[str]:
        """The tracked files with one of these names, in any folder."""
        patterns = (f":(glob)**/{name}" for name in names)
        listed = self.run("ls-files", "-z", "--", *patterns, env={"GIT_LITERAL_PATHSPECS": "0"})
        return listed.fields

    def untracked(self, paths: list[str]) -> list[str]:
        """Those of these files that git neither tracks nor ignores."""
        return self.run("ls-files", "-z", "--others", "--exclude-standard", "--", *paths).fields

    def stage(self, paths: list[str]) -> None:
        """Stage files that we wrote or removed, even if they are ignored."""
        names = b"".join(os.fsencode(path) + b"\0" for path in paths)
        self.run("update-index", "--add", "--remove", "-z", "--stdin", stdin=names)

    def _environment(self, extra: Mapping[str, str] | None) -> dict[str, str]:
        return {
            **_neutral_environment(),
            "GIT_DIR": self.git_dir,
            "GIT_WORK_TREE": self.root,
            "GIT_INDEX_FILE": self.index_file,
            "GIT_LITERAL_PATHSPECS": "1",
            **(extra or {}),
        }


class BatchProcess:
    """A git process that answers one request after another."""

    def __init__(self, command: list[str], folder: str, env: Mapping[str, str]) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )

    def ask(self, request: str) -> IO[bytes]:
        """Send one line, and return the stream from which to read the answer."""
        assert self._process.stdin
        assert self._process.stdout
        with contextlib.suppress(BrokenPipeError):  # It has ended, so its answer is empty.
            self._process.stdin.write(os.fsencode(request) + b"\n")
            self._process.stdin.flush()
        return self._process.stdout

    def close(self) -> None:
        self._process.communicate()


def installed_version() -> tuple[int, ...]:
    number = _run(["version"], None, os.environ).text.split()[2]
    return tuple(int(part) for part in number.split(".")[:3] if part.isdigit())


def create(folder: str) -> Repository:
    created = _run(["init", "--quiet", "-b", "main"], folder, _neutral_environment())
    if created.code:
        raise GitError(created.error_text)
    return Repository.discover(folder)


def _neutral_environment() -> dict[str, str]:
    """Return the environment without the variables that tie git to one repository."""
    return {key: value for key, value in os.environ.items() if key not in _LOCATION_VARIABLES}


def _run(
    args: list[str],
    folder: str | None,
    env: Mapping[str, str],
    stdin: bytes = b"",
    timeout: float | None = None,
) -> Output:
    try:
        done = subprocess.run(
            ["git", *args], cwd=folder, env=env, input=stdin, capture_output=True, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        raise GitError(f"git gave no answer in {timeout} seconds") from None
    except FileNotFoundError:
        raise GitError("git is not installed, or not on the PATH") from None
    return Output(done.returncode, done.stdout, done.stderr)
