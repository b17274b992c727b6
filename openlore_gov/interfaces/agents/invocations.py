"""Proof that a host has really called us. A hook that is installed may still never run."""

import contextlib
import os
from typing import Literal, get_args

Part = Literal["session", "prompt", "reply", "tool", "mcp"]


def note(private_dir: str, host: str, part: Part) -> None:
    with contextlib.suppress(OSError):
        os.makedirs(os.path.join(private_dir, "invoked"), exist_ok=True)
        with open(_file(private_dir, host, part), "wb"):
            pass


def of(private_dir: str, host: str) -> dict[str, float]:
    """When each part was last invoked, in seconds since 1970."""
    files = {part: _file(private_dir, host, part) for part in sorted(get_args(Part))}
    return {part: os.path.getmtime(file) for part, file in files.items() if os.path.exists(file)}


def forget(private_dir: str, host: str) -> None:
    for part in of(private_dir, host):
        os.unlink(_file(private_dir, host, part))


def _file(private_dir: str, host: str, part: str) -> str:
    return os.path.join(private_dir, "invoked", f"{host}.{part}")
