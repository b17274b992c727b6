"""The shapes of the model's replies in each stage of spec generation, and checks on them."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec import Meta, Struct

_Code = Annotated[list[str], Meta(description="Each as path::Symbol, or a path")]


class Domain(Struct):
    name: Annotated[str, Meta(description="In kebab-case")]
    purpose: str
    paths: list[str]


class Survey(Struct):
    summary: str
    domains: list[Domain]


class Scenario(Struct):
    name: str
    given: str
    when: str
    then: list[str]

    @property
    def is_complete(self) -> bool:
        return all(map(has_words, [self.name, self.given, self.when, "".join(self.then)]))


class Requirement(Struct):
    name: str
    statement: str
    scenarios: list[Scenario]
    code: _Code

    def faults(self) -> Iterator[str]:
        if not has_words(self.name):
            yield "it has no name"
        if not re.search(r"(?i)\b(shall|must)\b", self.statement):
            yield "its statement has no SHALL or MUST"
        if not any(each.is_complete for each in self.scenarios):
            yield "it has no scenario with a name, given, when and then"


class Requirements(Struct):
    requirements: list[Requirement]


class Choice(Struct):
    title: str
    paths: list[str]


class Architecture(Struct):
    summary: str
    requirements: list[Requirement]
    decisions: list[Choice]


class Adr(Struct):
    context: str
    decision: str
    alternatives: list[str]
    consequences: str


def has_words(text: str) -> bool:
    return bool(re.search(r"[^\W_]", text))


def listed(items: Iterable[str]) -> str:
    return "\n".join(f"- {each}" for each in items)
