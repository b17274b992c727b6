"""Running an agent's command-line program in a temporary folder, away from the user's files."""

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

_MAX_OUTPUT_BYTES = 50 * 2**20
# These would tie the program to the user's repository, or to the agent that started us.
_WITHHELD_VARIABLES = re.compile(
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
    """Run a program with a prompt, and return its output. `files` are written to its folder first.

    The prompt goes to stdin, because an argument holds only 128 KiB and other users can read it.
    """
    with (
        tempfile.TemporaryDirectory(prefix="openlore-", ignore_cleanup_errors=True) as folder,
        # Output goes to files: a pipe would stay open until all of the program's children end.
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        for name, text in (files or {}).items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text)
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not _WITHHELD_VARIABLES.fullmatch(name)
        }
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
                _kill_if_running(child)
        stdout.seek(0)
        stderr.seek(0)
        output, error_text = (
            stream.read(_MAX_OUTPUT_BYTES).decode(errors="replace") for stream in (stdout, stderr)
        )
    if child.returncode:
        fields = decoded(output, dict[str, object]) or {}
        last_lines = "\n".join((error_text.strip() or output).splitlines()[-5:])
        reason = fields.get("result") or fields.get("error") or last_lines
        raise failure(command[0], f"exit code {child.returncode}: {reason}")
    return output


def decoded(output: str, shape: type[T]) -> T | None:
    """Decode a program's JSON output, or return None if it does not have that shape.

    Older versions of the programs print plain text, whatever format is asked for.
    """
    try:
        return msgspec.json.decode(output, type=shape)
    except msgspec.DecodeError:
        return None


def failure(program: str, reason: str) -> ModelError:
    if is_overflow(reason):
        return overflow(quoted(reason))
    return ModelError(
        f"{os.path.basename(program)} failed ({quoted(reason)}). "
        "Run it by hand to check that it is signed in and up to date"
    )


def _kill_if_running(child: "subprocess.Popen[bytes]") -> None:
    if child.poll() is not None:
        return
    if sys.platform == "win32":
        child.kill()
    else:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
