"""The size of each tool's default answer, and of a conversation, through the real MCP client.

`python -m benchmarks.answers CLONE [FOLDER]`, where CLONE is a throwaway clone of Soju06/codex-lb
at b26df4176. The answers are saved in FOLDER, if there is one.
"""

import asyncio
import json
import re
import sys
from pathlib import Path

import mcp

from benchmarks import setting
from benchmarks.measure import verdict

_CALLS = Path(__file__).parent / "cases" / "tool_calls.json"
_LIMIT = 25_000


async def _sizes(
    client: mcp.Client, clone: Path, calls: list[list], saved: Path | None
) -> list[int]:
    """The characters of each answer's first page, notes included.

    In the arguments, `{id}` stands for the first id of the latest answer that had one.
    """
    sizes, last_id = [], ""
    for number, (tool, arguments) in enumerate(calls, 1):
        if tool == "edit":  # The agent's own edit, between two calls.
            file = clone / arguments["path"]
            file.write_text(file.read_text().replace(arguments["old"], arguments["new"]))
            continue
        filled = json.loads(json.dumps(arguments).replace("{id}", last_id))
        result = await client.call_tool(tool, filled)
        texts = [each.text for each in result.content]
        if found := re.search(r'"id":"(\w+)"', "".join(texts)):
            last_id = found[1]
        sizes.append(sum(map(len, texts)))
        remarks = ["paged"] if any('"page-' in text for text in texts) else []
        if result.is_error or any(text.startswith('{"error"') for text in texts):
            remarks.append("error")
        print(f"{sizes[-1]:>8,}  {tool:<34}{', '.join(remarks)}", flush=True)
        if saved:
            saved.mkdir(parents=True, exist_ok=True)
            (saved / f"{number:02}-{tool}.txt").write_text("\n".join(texts))
    return sizes


async def measure(clone: Path, saved: Path | None) -> None:
    calls = json.loads(_CALLS.read_text())
    server = mcp.StdioServerParameters(
        command=setting.OURS, args=["mcp"], cwd=clone, env=setting.environment()
    )
    async with mcp.Client(server) as client:
        print("One task, from start to end")
        read = await _sizes(client, clone, calls["conversation"], saved and saved / "conversation")
        print(f"{sum(read):>8,}  characters in {len(read)} calls\n\nEvery tool")
        sizes = await _sizes(client, clone, calls["tools"], saved and saved / "tools")
        offered = {tool.name for tool in (await client.list_tools()).tools}
    if missing := offered - {tool for tool, _ in calls["tools"]}:
        print(f"Not called: {', '.join(sorted(missing))}")
    print(f"{sum(sizes):>8,}  characters in {len(sizes)} calls")
    longest = max(read + sizes)
    verdict(f"The longest answer (at most {_LIMIT:,})", longest, longest <= _LIMIT)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    asyncio.run(measure(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None))
