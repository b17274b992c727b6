"""`openlore orient`: where to start on a task."""

import contextlib
import sys
import time
from collections.abc import Iterator

import click
import msgspec

from openlore_gov.foundation.errors import cause_of
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.cli.tool_commands import run_tool
from openlore_gov.interfaces.mcp.tools import answers
from openlore_gov.interfaces.mcp.tools.tool import MAX_QUERY, Json

_NO_TASK = (
    "Before you read files, call the orient tool with your task, or run: openlore orient TASK"
)


@click.command("orient")
@click.argument("words", metavar="[TASK]", nargs=-1)
@click.option("--task", default="", help="The same as TASK.")
@click.option("--directory", help="The project.  [default: the current folder]")
@click.option(
    "--limit", type=click.IntRange(1, 100), default=5, help="Functions to give.  [default: 5]"
)
@click.option("--token-budget", type=click.IntRange(1), help="Cut the JSON to this many tokens.")
@click.option("--lean", is_flag=True, help="Only the code, its coupling and what governs it.")
@click.option("--metrics", is_flag=True, help="Also print the time and size, on stderr.")
@click.option(
    "--inject", is_flag=True, help="For a prompt hook: read text or a JSON `prompt` from stdin."
)
@reporting
@pass_console
def command(
    console: Console,
    /,
    words: tuple[str, ...],
    task: str,
    directory: str | None,
    limit: int,
    token_budget: int | None,
    lean: bool,
    metrics: bool,
    inject: bool,
) -> None:
    """Show where to start on a task, and what governs that code."""
    started, task = time.monotonic(), task or " ".join(words)
    if inject:
        _inject(console, task, directory)
    elif not task:  # As a hook at the start of a session runs it.
        console.say(_NO_TASK)
        console.data({"task": None, "nextSteps": [_NO_TASK]})
    else:
        answer = run_tool(
            console,
            "orient",
            directory,
            task=task,
            limit=limit,
            tokenBudget=token_budget,
            lean=lean,
        )
        console.say(*_text(answer if token_budget else answer | {"truncated": ""}))
        if metrics:
            size, seconds = len(answers.encode(answer)), time.monotonic() - started
            console.notice(f"{seconds:.2f} s, {size:,} characters, about {size // 4:,} tokens")


class _Prompt(msgspec.Struct):
    prompt: str


def _inject(console: Console, task: str, directory: str | None) -> None:
    """Exit code 2 from a prompt hook would reject the person's prompt."""
    try:
        task = task or sys.stdin.read().strip()
        with contextlib.suppress(msgspec.DecodeError):
            task = msgspec.json.decode(task, type=_Prompt).prompt
        if not task:
            return
        if len(task) > MAX_QUERY:
            console.say(f"[openlore] This is for the first {MAX_QUERY:,} characters of the prompt.")
        answer = run_tool(console, "orient", directory, task=task[:MAX_QUERY], lean=True)
        if answer["relevantFunctions"]:
            console.say(*_text(answer))
    except Exception as error:
        console.notice(f"openlore: could not run: {cause_of(error)}")


def _text(answer: Json) -> Iterator[str]:
    paths = {
        (item["filePath"], item["function"]): item.get("fromEntry") for item in answer["callPaths"]
    }
    for each in answer["relevantFunctions"]:
        name = each["expand"].rpartition("::")[0]
        facts = f"{each['riskLevel']} risk, fan-in {each['fanIn']}"
        tests = ", ".join(each["tests"])
        if "testsOmitted" in each:
            tests += f" and {each['testsOmitted']} more"
        yield f"{each['filePath']}:{each['line']}  {name or 'top level'}  ({facts})"
        details = {
            "": each.get("docstring"),
            "reached by ": paths.get((each["filePath"], each["name"])),
            "tests: ": tests,
            "see also: ": ", ".join(each.get("alsoInFile", ())),
        }
        yield from (f"    {lead}{text}" for lead, text in details.items() if text)
    listed = {(item["domain"], item["requirement"]) for item in answer["requirements"]}
    sections = {
        "Where to add code": [
            f"{item['filePath']}:{item['line']}  {item['name']}: {item['reason']}"
            for item in answer.get("insertionPoints", ())
        ],
        "Usually changed together": [
            f"{item['file']}: {', '.join(each['file'] for each in item['frequentlyChangesWith'])}"
            for item in answer["changeCoupling"]
        ],
        "Requirements": [row for item in answer["requirements"] for row in _requirement(item)],
        "Decisions": [
            f"{item['id']}  {item['status']}: {item['title']}" for item in answer["decisions"]
        ],
        "ADRs": [f"{item['path']}  {item['id']}: {item['title']}" for item in answer["adrs"]],
        "Learnings": [f"{item['id']}  {item['statement']}" for item in answer["learnings"]],
        "Specs and ADRs with these words": [
            item["title"] if item["section"] == "adr" else f"{item['domain']} › {item['title']}"
            for item in answer.get("matchingSpecs", ())
            if (item["domain"], item["title"]) not in listed
        ],
    }
    if not answer["relevantFiles"]:
        yield "No code fits these words."
    for title, rows in sections.items():
        if rows:
            yield ""
            yield f"{title}:"
            yield from (f"  {row}" for row in rows)
            if more := answer.get(f"{title.lower()}Omitted"):
                yield f"  and {more} more"
    if answer["note"]:
        yield answer["note"]
    if answer.get("truncated"):
        yield answer["truncated"]


def _requirement(item: Json) -> Iterator[str]:
    name = item["requirement"] or item["domain"]
    label = f"{item['match']}, history" if item.get("history") else item["match"]
    yield f"{item['at']}  {name} ({label}): {item['text']}"
    if "clause" in item:
        yield f"    {item['clause']}"
