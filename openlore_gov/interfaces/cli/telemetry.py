"""`openlore telemetry`: a summary of what was recorded."""

import os
import re
import time
from collections.abc import Iterator
from typing import Any

import click

from openlore_gov.foundation import telemetry
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.reports.telemetry import Event, Reader, summary
from openlore_gov.specs import projects


@click.command("telemetry")
@click.argument("directory", required=False)
@click.option("--live", is_flag=True, help="Print new events as they come, until interrupted.")
@click.option("--agent", metavar="NAME", help="Only this client's sessions.")
@reporting
@pass_console
def command(console: Console, directory: str | None, live: bool, agent: str | None) -> None:
    """Sum up what the MCP server recorded under OPENLORE_TELEMETRY=1."""
    workspace = console.open(directory)
    tree = snapshots.of_work_tree(workspace.objects)
    root = projects.nearest(tree, workspace.repo.prefix, workspace.cache)
    folder = workspace.repo.path(os.path.join(root, telemetry.FOLDER))
    reader, sessions = Reader(folder), set[int]()

    def read() -> list[Event]:
        events = reader.read()
        sessions.update(each.session for each in events if each.agent == agent and each.session)
        return [
            event for event in events if agent in (None, event.agent) or event.session in sessions
        ]

    events = read()
    if live:
        console.notice(f"Following {folder}. Stop with Ctrl-C.")
        while True:
            time.sleep(0.2)
            for each in read():
                console.say(_row(each))
                console.line_of_data(each)
    report = summary(events)
    if events:
        console.say(*_text(report))
    else:
        console.say("No events. Start the MCP server with OPENLORE_TELEMETRY=1 to record some.")
    if reader.unreadable:
        console.notice(f"openlore: {counted(reader.unreadable, 'line')} could not be read")
    console.data({"events": len(events), "unreadableLines": reader.unreadable, **report})


def _row(event: Event) -> str:
    details = [
        event.tool or event.title,
        f"{event.ms} ms" if event.ms else "",
        event.trigger or "",
        event.outcome or "",
    ]
    if event.event == "cache_read":
        details.append("hit" if event.hit else "miss")
    return f"{event.ts.astimezone():%H:%M:%S}  {event.event:<15} {'  '.join(filter(None, details))}"


def _text(report: dict[str, Any]) -> Iterator[str]:
    for title, section in report.items():
        yield title.capitalize()
        for key, value in section.items():
            name = key if title in ("latency", "orient") else _words(key)
            yield f"  {name:<33} {_figures(value)}"


def _figures(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{_words(key)} {_figures(each)}" for key, each in value.items()) or "none"
    return "none" if value is None else f"{value:,}"


def _words(key: str) -> str:
    return re.sub(r"(?=[A-Z])|_", " ", key).lower()
