"""The official client, talking to a real server."""

import asyncio
import functools
import json
import os

import mcp
import pytest

both_protocols = pytest.mark.parametrize("mode", ["legacy", "auto"])


def asynchronous(test):
    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(test(**fixtures))

    return run


def connect(repo, *flags, env=None, **options):
    server = mcp.StdioServerParameters(
        command="openlore-gov", args=["mcp", *flags], cwd=repo.path, env=os.environ | (env or {})
    )
    identity = mcp.types.Implementation(name="test-client", version="1.2")
    return mcp.Client(server, client_info=identity, **options)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    (text,) = (each.text for each in result.content if not each.text.startswith("EPISTEMIC"))
    return json.loads(text) if text.startswith("{") else text


def person(action, confirm=True, seen=None):
    async def answer(context, params):
        if seen is not None:
            seen.append(params.message)
        content = {"confirm": confirm} if action == "accept" else None
        return mcp.types.ElicitResult(action=action, content=content)

    return answer
