"""The ways in which asking a model fails."""

import re

from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.redaction import MARK, redact

_QUOTED = 300
_OVERFLOW = re.compile(
    r"(prompt|input) is too long|context[ _](length|size|window|limit)"
    r"|exceeds the maximum number of tokens",
    re.IGNORECASE,
)


class ModelError(OpenloreError):
    """Unless it is a `ReplyError`, the next request would fail in the same way."""


class NoModelError(ModelError):
    """No provider is set up. The message says what to set."""


class ReplyError(ModelError):
    """One request got no usable reply. Others may."""


class SchemaRefusedError(ModelError):
    """The server does not enforce schemas, or not this one."""


def quoted(text: str, key: str = "") -> str:
    """A provider's own words, fit for a message. Servers do repeat the key that they refuse."""
    words = " ".join(redact(text.replace(key, MARK) if len(key) > 3 else text).split())
    return words[:_QUOTED].rstrip(".") or "no reason given"


def is_overflow(text: str) -> bool:
    """Providers share no code for a prompt that does not fit."""
    return bool(_OVERFLOW.search(text))


def overflow(detail: str) -> ReplyError:
    return ReplyError(
        f"the prompt is too long for the model's context ({detail}). "
        "Lower generation.chunkMaxChars, or choose a larger model"
    )
