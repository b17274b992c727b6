"""What passes between a model and its provider."""

from typing import Any, Literal

from msgspec import Struct

Schema = dict[str, Any]
Ending = Literal["complete", "truncated", "refused"]


class Options(Struct, frozen=True):
    """Settings from command-line flags. Unlike a tracked config, they are always trusted."""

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
        """The system and user prompts as one text, for a provider that takes only one."""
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
        """Leave out the key, so that no traceback shows it."""
        return f"Endpoint({self.key_variable})"
