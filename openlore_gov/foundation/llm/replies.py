"""Finding the JSON in what a model wrote."""

import json
import re
from collections.abc import Iterator
from typing import TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T", bound=Struct)

_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"^ *```\w*\s*?\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
_OPENING = re.compile(r'(?:\[\s*)?\{\s*"')


class InvalidError(Exception):
    """A reply is not the JSON that was asked for. The message is also sent to the model."""


def parse(text: str, reply: type[T]) -> T:
    text = _THOUGHTS.sub("", text).strip()
    fields = {field.encode_name for field in msgspec.structs.fields(reply)}
    faults = []
    for part in (*_FENCED.findall(text), text):
        for candidate in _candidates(part):
            try:
                value = msgspec.json.decode(candidate)
                # Where every field has a default, any object at all would pass.
                if isinstance(value, dict) and value and fields.isdisjoint(value):
                    faults.append(f"the object has none of the fields {', '.join(sorted(fields))}")
                else:
                    return msgspec.json.decode(candidate, type=reply)
            except msgspec.DecodeError as error:
                faults.append(str(error))
            except RecursionError:
                faults.append("the reply is nested too deeply")
    raise InvalidError(faults[0] if faults else "the reply holds no JSON object")


def _candidates(text: str) -> Iterator[str]:
    """Yield each piece of a text that may be the JSON reply.

    Only outermost values are yielded, so that a part of a broken reply cannot pass for the whole.
    """
    if "".join(text.split()) == "{}":
        yield text
    end = 0
    while opening := _OPENING.search(text, end):
        try:
            _, end = json.JSONDecoder().raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            end = len(text)
        yield text[opening.start() : end]
