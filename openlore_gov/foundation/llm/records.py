"""What passes between a model and its provider."""

from typing import Any, Literal

from msgspec import Struct

Schema = dict[str, Any]
Ending = Literal["complete", "truncated", "refused"]


class Options(Struct, frozen=True):
    """From command-line flags, and so the user's own."""

    model: str = ""
    api_base: str = ""
    insecure: bool = False
    timeout_ms: int = 0


class Usage(Struct):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Request(Struct, frozen=True):
    model: str
    system: str
    user: str
    schema: Schema | None  # For the provider to enforce.
    max_tokens: int
    seconds: float

    @property
    def prompt(self) -> str:
        """For a provider that takes one text."""
        return f"{self.system}\n\n---\n\n{self.user}"


class Completion(Struct, frozen=True):
    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    ending: Ending = "complete"


class Endpoint(Struct, frozen=True):
    url: str
    key: str
    key_variable: str
    url_variable: str
    checks_tls: bool

    def __repr__(self) -> str:
        """Without the key, which a traceback would show."""
        return f"Endpoint({self.key_variable})"
