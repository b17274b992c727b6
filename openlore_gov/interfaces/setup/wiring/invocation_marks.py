"""Empty files whose times show when a host last called us. An installed hook may never run."""

import glob
import os
from typing import Literal, get_args

Part = Literal["session", "prompt", "reply", "tool", "edit", "review", "mcp"]


def path(private_dir: str, host: str, part: str) -> str:
    return os.path.join(private_dir, "invoked", f"{host}.{part}")


def last_times(private_dir: str, host: str) -> dict[str, float]:
    """When each part was last invoked, in seconds since 1970."""
    files = {part: path(private_dir, host, part) for part in sorted(get_args(Part))}
    return {part: os.path.getmtime(file) for part, file in files.items() if os.path.exists(file)}


def forget(private_dir: str, host: str) -> None:
    for part in last_times(private_dir, host):
        os.unlink(path(private_dir, host, part))


def was_invoked_since(private_dir: str, parts: tuple[Part, ...], seconds: float) -> bool:
    """Whether any host has invoked one of these parts after a time."""
    marks = (
        file for part in parts for file in glob.glob(path(glob.escape(private_dir), "*", part))
    )
    return any(os.path.getmtime(file) > seconds for file in marks)
