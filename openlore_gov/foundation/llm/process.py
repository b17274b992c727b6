"""Running an agent's command-line program where it finds nothing to read."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from openlore_gov.foundation.llm.errors import ModelError, is_overflow, overflow, quoted

T = TypeVar("T")

_LARGEST_OUTPUT = 50 * 2**20
# These would tie the program to the user's repository, or to the agent that started us.
_INHERITED = re.compile(
    r"GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX)|OLDPWD|CLAUDECODE"
    r"|CLAUDE_(PROJECT_DIR|CODE_(ENTRYPOINT|SSE_PORT|IDE_PORT))"
)
# Agents attach the file that `@path` names, with or without tools.
_OUTSIDE_MENTION = re.compile(r"""(?<![\w\\])@(?=["'~/]|\S{0,500}\.\.)""")


def run(
    command: Sequence[str],
    prompt: str,
    seconds: float,
    *,
    files: Mapping[str, str] | None = None,
    variables: Mapping[str, str] | None = None,
) -> str:
    """The prompt goes to stdin: an argument holds only 128 KiB, and other users can read it."""
    with (
        tempfile.TemporaryDirectory(prefix="openlore-", ignore_cleanup_errors=True) as folder,
        # Files, as a pipe stays open for as long as anything that the program started.
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        for name, text in (files or {}).items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text)
        inherited = {name: x for name, x in os.environ.items() if not _INHERITED.fullmatch(name)}
        try:
            child = subprocess.Popen(
                command,
                cwd=folder,
                env={**inherited, "PWD": folder, **(variables or {})},
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        except OSError as error:
            raise failure(command[0], str(error)) from None
        with child:
            try:
                child.communicate(_OUTSIDE_MENTION.sub(r"\\@", prompt).encode(), seconds)
            except subprocess.TimeoutExpired:
                raise ModelError(
                    f"{os.path.basename(command[0])} timed out after {seconds:g} s. Raise --timeout"
                ) from None
            finally:
                _end(child)
        stdout.seek(0)
        stderr.seek(0)
        output, error_text = (
            each.read(_LARGEST_OUTPUT).decode(errors="replace") for each in (stdout, stderr)
        )
    if child.returncode:
        fields = decoded(output, dict[str, object]) or {}
        last_lines = "\n".join((error_text.strip() or output).splitlines()[-5:])
        said = fields.get("result") or fields.get("error") or last_lines
        raise failure(command[0], f"exit code {child.returncode}: {said}")
    return output


def decoded(output: str, shape: type[T]) -> T | None:
    """None for plain text, which older versions print whatever format is asked for."""
    try:
        return msgspec.json.decode(output, type=shape)
    except msgspec.DecodeError:
        return None


def failure(program: str, said: str) -> ModelError:
    if is_overflow(said):
        return overflow(quoted(said))
    return ModelError(
        f"{os.path.basename(program)} failed ({quoted(said)}). "
        "Run it by hand to check that it is signed in and up to date"
    )


def _end(child: "subprocess.Popen[bytes]") -> None:
    if child.poll() is not None:
        return
    if sys.platform == "win32":
        child.kill()
    else:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
