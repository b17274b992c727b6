"""A tool is a function. Its signature is its schema, and its docstring its description."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any, get_type_hints

import msgspec
from msgspec import Meta, Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation import llm
from openlore_gov.foundation.actors import Actor, current_actor
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.wording import shortened
from openlore_gov.interfaces import ignored_options

Json = dict[str, Any]

CHARACTERS_PER_TOKEN = 4
MAX_QUERY = 1000
# The optional parameters that narrow an answer. A long answer names those that its tool has.
_FILTERS = (
    "requirement domain domains query filePattern files status direction maxDepth depth "
    "maxUncovered"
)
_LONGEST_CAUSE = 500  # It quotes the argument, which may be of any length.
Query = Annotated[str, Meta(min_length=1, max_length=MAX_QUERY)]
Text = Annotated[str, Meta(max_length=1000)]
Name = Annotated[
    str, Meta(min_length=1, max_length=1000, description="name, Class.name or path::name")
]
Path = Annotated[str, Meta(min_length=1, max_length=4096)]
Pattern = Annotated[str, Meta(max_length=1000, description="A glob, or part of a path")]
Count = Annotated[int, Meta(ge=1, le=100_000)]
NonNegative = Annotated[int, Meta(ge=0)]
Budget = Annotated[int, Meta(ge=0, description="Tokens, at four characters each")]


class ArgumentError(OpenloreError):
    """The arguments of a call do not fit the tool's schema."""


class Question(Exception):  # noqa: N818
    """Raised to ask the person something. The server repeats the call once they have answered."""

    def __init__(self, key: str, text: str) -> None:
        self.key, self.text = key, text


class Caller(Struct, frozen=True):
    """The client that calls a tool."""

    name: str = "unknown"
    version: str = "unknown"
    can_ask: bool = False  # Whether it can put a question to the person.
    answers: Mapping[str, bool] = {}  # The person's answers, by the digest of the question.
    llm_options: llm.Options = llm.Options()
    lacks: frozenset[str] = frozenset()  # The tools that the server's preset leaves out.

    def first_tool(self, *names: str) -> str:
        """The first of these tools that the client can call. Empty if it has none of them."""
        return next((name for name in names if name not in self.lacks), "")

    def optional_model(self, analysis: WorkTreeAnalysis) -> llm.OptionalModel:
        return llm.OptionalModel(
            analysis.workspace, analysis.root, self.llm_options, analysis.scope.config
        )

    def actor(self, analysis: WorkTreeAnalysis, *, is_person: bool = False) -> Actor:
        author = current_actor(analysis.workspace.repo).name
        return Actor(author, "client" if is_person else "agent", self.name)

    def confirms(self, text: str) -> bool:
        """Whether the person said yes to exactly this text. Raises `Question` if not yet asked."""
        key = digest(text.encode(errors="replace"))
        if key not in self.answers:
            raise Question(key, text)
        return self.answers[key]


class Tool(Struct, frozen=True, dict=True):
    function: Callable[..., Json | str]
    weight: int  # Its load on the lease.
    presets: str = ""  # Those that have it besides "full", separated by spaces.
    writes: bool = False
    needs_fresh: bool = False  # It must see the latest files, even if the server does not watch.

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @functools.cached_property
    def schema(self) -> Json:
        ((_, schema),) = msgspec.json.schema_components([self._arguments])[1].items()
        fields = {name: _offered(each) for name, each in schema["properties"].items()}
        fields.setdefault("cursor", {"type": "string"})
        fields["directory"] = {"type": "string"}
        return {"type": "object", "properties": fields, "required": schema["required"]}

    @functools.cached_property
    def filters(self) -> list[str]:
        optional = self.schema["properties"].keys() - self.schema["required"]
        return [name for name in _FILTERS.split() if name in optional]

    def parse(self, given: Json) -> Json:
        """The arguments as the function takes them. A null counts as left out."""
        given = {key: value for key, value in given.items() if value is not None}
        known = self.schema["properties"]
        unknown = given.keys() - known.keys() - {*ignored_options.PARAMETERS, "tokenBudget"}
        try:
            if unknown:
                raise msgspec.ValidationError(f"There is no parameter `{min(unknown)}`")
            msgspec.convert(given, _Shared, strict=False)
            return msgspec.structs.asdict(msgspec.convert(given, self._arguments, strict=False))
        except (msgspec.ValidationError, UnicodeError) as error:
            listed = ", ".join(_described(name, each, self.schema) for name, each in known.items())
            cause = shortened(str(error), _LONGEST_CAUSE)
            raise ArgumentError(f"{cause}. {self.name} takes: {listed}") from None

    def budget(self, given: Json) -> int:
        """The bytes to cut the answer to. 0 with no tokenBudget, or if the tool cuts for itself."""
        if "tokenBudget" in self.schema["properties"]:
            return 0
        tokens = msgspec.convert(given.get("tokenBudget") or 0, int, strict=False)
        return CHARACTERS_PER_TOKEN * tokens

    def run(self, analysis: WorkTreeAnalysis, caller: Caller, arguments: Json) -> Json | str:
        extra = {"caller": caller} if self._takes_caller else {}
        return self.function(analysis, **extra, **arguments)

    @functools.cached_property
    def _takes_caller(self) -> bool:
        return "caller" in inspect.signature(self.function).parameters

    @functools.cached_property
    def _arguments(self) -> type[Struct]:
        types = get_type_hints(self.function, include_extras=True)
        fields = [
            (name, types[name], msgspec.NODEFAULT if each.default is each.empty else each.default)
            for name, each in inspect.signature(self.function).parameters.items()
            if name not in ("analysis", "caller")
        ]
        return msgspec.defstruct(self.name, fields, rename="camel", kw_only=True)


class _Shared(Struct, rename="camel"):
    """The parameters that every tool takes."""

    token_budget: Budget = 0
    cursor: Text = ""
    directory: Annotated[str, Meta(max_length=4096, pattern=r"^[^\0]*$")] = ""


def _offered(field: Json) -> Json:
    """A parameter as clients see it.

    Gemini's API refuses a whole request over an enum that has no type or holds an empty string.
    Where a tool takes the empty string, it means the same as leaving the parameter out.
    """
    offered = {key: value for key, value in field.items() if key != "minLength"}
    if not offered.get("default"):
        offered.pop("default", None)
    if "enum" in field:
        values = offered.pop("order", field["enum"])  # msgspec sorts them.
        offered |= {"enum": [each for each in values if each], "type": "string"}
    return offered


def _described(name: str, field: Json, schema: Json) -> str:
    kind = "|".join(field.get("enum", ())) or field.get("type")
    return f"{name} ({kind}, required)" if name in schema["required"] else f"{name} ({kind})"
