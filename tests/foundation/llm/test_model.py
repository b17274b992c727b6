from typing import Annotated, Literal

import jsonschema
import pytest
from msgspec import Meta, Struct

from openlore_gov.foundation import llm
from openlore_gov.foundation.llm import replies, schemas
from tests.foundation.llm.asking import YES, Verdict, ask, connect
from tests.foundation.llm.server import KEY, Raw


class Step(Struct, rename="camel"):
    kind: Literal["given", "then"] = "given"
    line_number: Annotated[int, Meta(ge=1)] | None = None
    steps: list["Step"] = []


class Counts(Struct):
    counts: dict[str, int]


@pytest.mark.parametrize(
    "text",
    [
        '{"holds": true}',
        'Sure:\n```json\n{"holds": true, "reasons": []}\n```\nAnything else?',
        'Given {x} and {"a": 1}, I say {"holds": true}.',
        '<think>Maybe {"holds": false}</think>\n{\n "holds": true\n}',
        'Not {"holds": ...} but\n```\n{"holds": true}\n```',
    ],
)
def test_json_is_found_in_fences_and_prose(text):
    assert replies.parse(text, Verdict) == Verdict(True)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "no JSON object"),
        ('{"steps": [{"kind": "then"}, {"ki', "truncated"),
        ('[{"kind": "then"}]', "Expected `object`"),
        ('{"answer": {"kind": "then"}}', "none of the fields kind, lineNumber, steps"),
        ('{"lineNumber": 0}', ">= 1"),
        pytest.param('{"steps":[' * 50_000, "too deeply", id="deep"),
    ],
)
def test_a_piece_or_a_stranger_is_no_reply(text, fault):
    with pytest.raises(replies.InvalidError, match=fault):
        replies.parse(text, Step)


def test_the_enforced_schema_is_strict_and_keeps_limits_in_words():
    schema = schemas.strict(schemas.of(Step))
    for each in (schema, schema["$defs"]["Step"]):
        assert each["required"] == ["kind", "lineNumber", "steps"]
        assert each["additionalProperties"] is False
    number = schema["properties"]["lineNumber"]["anyOf"][0]
    assert number == {"type": "integer", "description": "(minimum: 1)"}
    leaf = {"kind": "then", "lineNumber": None, "steps": []}
    jsonschema.validate({**leaf, "steps": [leaf]}, schema)


def test_a_schema_that_cannot_be_strict_goes_in_the_prompt(model_server):
    model_server.replies({"counts": {"a": 1}})
    assert connect().ask("Count.", "a", Counts) == Counts({"a": 1})
    assert "output_config" not in model_server.received[0][2]
    assert '"counts"' in model_server.requests[0][0]


def test_the_model_is_told_what_was_wrong(model_server):
    model_server.replies({"holds": "yes"}, YES, {"holds": True, "reasons": ["it does"]})
    model = connect()
    reply = model.ask("Judge.", "Code.", Verdict, check=lambda x: [] if x.reasons else ["Say why"])
    assert (reply.reasons, model.usage) == (("it does",), llm.Usage(3, 300, 30))
    first, second, third = (user for _, user in model_server.requests)
    assert first == "Code."
    assert "Expected `bool`, got `str` - at `$.holds`" in second
    assert "- Say why" in third


@pytest.mark.parametrize("later", [YES, "No.", Raw(400, "prompt is too long")])
def test_the_last_valid_reply_is_returned_with_its_problems(model_server, later):
    model_server.replies(YES, later)
    assert connect().ask("Judge.", "Code.", Verdict, check=lambda x: ["Wrong"]) == Verdict(True)
    assert len(model_server.requests) <= 3


def test_invalid_json_fails_after_three_tries(model_server):
    model_server.replies("I would say so.")
    with pytest.raises(llm.ReplyError, match="no valid JSON in 3 tries"):
        ask()
    assert len(model_server.requests) == 3


def test_secrets_and_broken_text_are_not_sent(model_server):
    model_server.replies(YES)
    connect().ask(f"Mind {KEY}.", 'password = "hunter2"  # caf\udce9\0', Verdict)
    assert model_server.requests == [("Mind [REDACTED].", 'password = "[REDACTED]"  # caf?')]
