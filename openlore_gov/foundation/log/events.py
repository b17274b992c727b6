"""One event, as bytes and as a record. docs/storage.md describes the format."""

import datetime
import hashlib
import json
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError

FORMAT = 1
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"  # In UTC, so that times sort as text.
MAX_BYTES = 256 * 1024
MAX_CLOCK = 2**53 - 1  # The largest integer that every JSON reader keeps exactly.


class Event(Struct, frozen=True, array_like=True):
    id: str  # A digest of every field but the signature. The signature signs this id.
    kind: str
    clock: int
    time: str
    actor: Actor
    clone: str
    data: bytes  # JSON, which the package that owns this kind of event decodes.
    signature: str

    @property
    def order(self) -> tuple[int, str]:
        return self.clock, self.id


class _Stored(Struct, frozen=True):
    """The fields of an event's file that this release validates."""

    kind: str
    clock: Annotated[int, Meta(ge=1, le=MAX_CLOCK)]
    time: str
    actor: Actor
    data: dict[str, Any]
    clone: str = ""
    signature: str = ""


class LaterFormatError(Exception):
    """The event is in a format that only a later release can read."""


def compose(kind: str, data: Struct, clock: int, actor: Actor, clone: str) -> dict[str, Any]:
    """Return the fields of a new event.

    An event can never be removed from the log, so data that readers would reject is refused here.
    """
    fields = msgspec.to_builtins(data)
    try:
        msgspec.convert(fields, type(data))
    except msgspec.ValidationError as error:
        raise OpenloreError(f"this {kind} event is not valid: {error}") from None
    return {
        "format": FORMAT,
        "kind": kind,
        "clock": min(clock, MAX_CLOCK),
        "time": datetime.datetime.now(datetime.UTC).strftime(TIME_FORMAT),
        "actor": msgspec.to_builtins(actor),
        "clone": clone,
        "data": fields,
    }


def identify(fields: dict[str, Any]) -> str:
    """Return the event's id: a digest of all its fields except the signature."""
    signed = {key: value for key, value in fields.items() if key != "signature"}
    return hashlib.sha256(serialise(signed)).hexdigest()


def serialise(fields: dict[str, Any]) -> bytes:
    """Return the fields as canonical JSON, so that equal events have equal bytes."""
    text = json.dumps(fields, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    try:
        return text.encode() + b"\n"
    except UnicodeEncodeError as error:
        near = text[max(0, error.start - 20) : error.end]
        raise OpenloreError(f"the log holds UTF-8 only, and this is not: {near!a}") from None


def path_of(content: bytes) -> str:
    """Return an event's path in the log, which is derived from the digest of its bytes."""
    name = hashlib.sha256(content).hexdigest()
    return f"{name[:2]}/{name[2:]}.json"


def parse(content: bytes) -> Event:
    """Decode an event. Raise ValueError if it is malformed, and LaterFormatError if too new."""
    try:
        fields = msgspec.json.decode(content, type=dict[str, Any])
        version = fields.get("format")
        if type(version) is not int or version < 1:
            raise ValueError("it has no format number")
        if version > FORMAT:
            raise LaterFormatError
        stored = msgspec.convert(fields, _Stored)
        data = msgspec.json.encode(stored.data)
        event_id = identify(fields)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None
    return Event(
        event_id,
        stored.kind,
        stored.clock,
        stored.time,
        stored.actor,
        stored.clone,
        data,
        stored.signature,
    )
