"""A reply's JSON Schema, in full and in the subset that providers enforce."""

import json

import msgspec
from msgspec import Struct

from openlore_gov.foundation.llm.records import Schema

_ENFORCED = ("type", "title", "description", "enum", "$ref")


class _NotStrictError(Exception):
    pass


def of(reply: type[Struct]) -> Schema:
    """Return the JSON Schema of a reply type.

    Providers want an object at the root, so the reference that msgspec puts there is inlined.
    """
    schema = msgspec.json.schema(reply)
    definitions = schema["$defs"]
    name = schema["$ref"].rpartition("/")[2]
    root: Schema = definitions[name]
    if json.dumps(schema["$ref"]) not in json.dumps(definitions):
        del definitions[name]
    return {**root, "$defs": definitions} if definitions else root


def instruction(schema: Schema) -> str:
    return (
        "Reply with one JSON object and nothing else. It must be valid under this JSON Schema:\n"
        + json.dumps(schema, separators=(",", ":"))
    )


def strict(schema: Schema) -> Schema | None:
    """Convert a schema to the subset that providers enforce, or return None if it has no such form.

    Every field becomes required, no other fields are allowed, and limits move into descriptions.
    """
    try:
        return _strict(schema)
    except _NotStrictError:
        return None


def _strict(node: Schema) -> Schema:
    if "$ref" in node:
        return {"$ref": node["$ref"]}
    is_mapping = node.get("type") == "object" and "properties" not in node
    is_untyped = not node.keys() & {"type", "enum", "anyOf"}
    if is_mapping or is_untyped or (node.get("type") == "array" and not node.get("items")):
        raise _NotStrictError
    result: Schema = {}
    limits = []
    for key, value in node.items():
        if key in ("properties", "$defs"):
            result[key] = {name: _strict(child) for name, child in value.items()}
        elif key == "anyOf":
            result[key] = [_strict(child) for child in value]
        elif key == "items":
            result[key] = _strict(value)
        elif key in _ENFORCED:
            result[key] = value
        elif key not in ("default", "required", "additionalProperties", "discriminator"):
            limits.append(f"{key}: {json.dumps(value)}")
    if limits:
        result["description"] = f"{node.get('description', '')} ({', '.join(limits)})".strip()
    if "enum" in node and all(isinstance(child, str) for child in node["enum"]):
        result["type"] = "string"
    if "properties" in node:
        result |= {"required": list(node["properties"]), "additionalProperties": False}
    return result
