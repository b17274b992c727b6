"""Errors that users see. Each ends a command with exit code 2."""


class OpenloreError(Exception):
    """The command could not run. The message names the cause and, where known, the remedy."""


class FileError(OpenloreError):
    """One of the user's files is invalid at a certain line."""

    def __init__(self, path: str, line: int, problem: str) -> None:
        super().__init__(f"{path}:{line}: {problem}")
        self.path = path
        self.line = line
        self.problem = problem


def cause_of(error: Exception) -> str:
    """Return the message that the user sees for any exception."""
    if isinstance(error, OpenloreError):
        return str(error)
    if isinstance(error, OSError):
        return ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return f"a database in the git folder cannot be written: {error}. Is the disk full?"
    return f"internal error: {error!r}. Please report it, with the output of --verbose"
