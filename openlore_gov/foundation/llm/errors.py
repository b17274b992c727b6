"""The ways in which asking a model fails."""

import re

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.redaction import MARK, redact

_MAX_QUOTED_CHARACTERS = 300
_OVERFLOW = re.compile(
    r"(prompt|input) is too long|context[ _](length|size|window|limit)"
    r"|exceeds the maximum number of tokens",
    re.IGNORECASE,
)


class ModelError(OpenloreError):
    """A request to a model failed. Unless this is a `ReplyError`, the next would fail too."""


class NoModelError(ModelError):
    """No provider is set up. The message says what to set."""


class ReplyError(ModelError):
    """One request got no usable reply, but other requests may succeed."""


class SchemaRefusedError(ModelError):
    """The server does not enforce schemas, or not this one."""


def quoted(text: str, key: str = "") -> str:
    """Shorten and redact a provider's error text, for use in a message.

    `key` is removed too, because some servers repeat the key that they refuse.
    """
    words = " ".join(redact(text.replace(key, MARK) if len(key) > 3 else text).split())
    return words[:_MAX_QUOTED_CHARACTERS].rstrip(".") or "no reason given"


def is_overflow(text: str) -> bool:
    """Whether an error says that the prompt is too long. Providers share no code for that."""
    return bool(_OVERFLOW.search(text))


def overflow(detail: str) -> ReplyError:
    return ReplyError(
        f"the prompt is too long for the model's context ({detail}). "
        "Lower generation.chunkMaxChars, or choose a larger model"
    )
