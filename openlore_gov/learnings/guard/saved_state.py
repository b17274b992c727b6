"""What the guard goes by when it cannot check: the mode that it last saw, and an override.

These are plain files, since the OpenCode plugin and the hooks' shell lines read them too.
"""

import contextlib
import os
from typing import Literal

import msgspec
from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.config import GuardMode
from openlore_gov.learnings.outbox import timestamp

MAX_OVERRIDE_MINUTES = 240
_ADVICE = "Ask the person to run `openlore doctor` in their own terminal, or in an emergency"


class _State(Struct):
    mode: GuardMode


class Override(Struct, frozen=True):
    until: str
    reason: str


class Ruling(Struct, frozen=True):
    decision: Literal["allow", "warn", "block"] = "allow"
    message: str = ""


class SavedState:
    def __init__(self, private_dir: str) -> None:
        self._state = os.path.join(private_dir, "guard.json")
        self._override = os.path.join(private_dir, "guard-override.json")

    @property
    def mode(self) -> GuardMode:
        """The saved mode.

        A missing file means a new installation, so off. A corrupt one may have said enforce.
        """
        try:
            with open(self._state, "rb") as file:
                return msgspec.json.decode(file.read(), type=_State).mode
        except (FileNotFoundError, NotADirectoryError):
            return "off"
        except (OSError, ValueError, msgspec.DecodeError):
            return "enforce"

    def save(self, mode: GuardMode) -> None:
        documents.write_if_changed(self._state, msgspec.json.encode(_State(mode)))

    @property
    def override(self) -> Override | None:
        with contextlib.suppress(OSError, ValueError, msgspec.DecodeError):
            override = msgspec.json.decode(documents.read_if_there(self._override), type=Override)
            if timestamp() < override.until <= timestamp(60 * MAX_OVERRIDE_MINUTES):
                return override
        return None

    def set_override(self, override: Override) -> None:
        documents.write_atomically(self._override, msgspec.json.encode(override))

    def unverified(self, cause: str, mode: GuardMode | None = None) -> Ruling:
        """The ruling on a call that could not be checked."""
        mode, cause = mode or self.mode, cause.rstrip(".")
        if mode == "enforce" and not self.override:
            return Ruling(
                "block",
                f"openlore guard: blocked, as the policy cannot be verified: {cause}.\n"
                f"{_ADVICE}: openlore guard override --reason '...'",
            )
        if mode == "off":
            return Ruling()
        return Ruling("warn", f"openlore guard could not run: {cause}.")
