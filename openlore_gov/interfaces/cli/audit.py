"""`openlore audit`: code with no spec, and requirements with no code."""

import click

from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.cli.console import Console, pass_console, reporting
from openlore_gov.interfaces.cli.tool_commands import run_tool

_LISTS = (
    ("Functions with no link", "uncoveredFunctions", "{file}:{line}  {name}, fan-in {fanIn}"),
    ("Requirements with no code", "orphanRequirements", "{domain} › {requirement}: {reason}"),
    ("Requirements marked as needing no code", "noCodeRequirements", "{domain} › {requirement}"),
    ("Specs that lag their code (see: openlore drift --all)", "staleDomains", "{name}"),
    (
        "Stated names that the code has lost",
        "lostNames",
        '{specPath}:{specLine}  {message}: "{quote}"',
    ),
)


@click.command("audit")
@click.argument("directory", required=False)
@click.option(
    "--max-uncovered", type=click.IntRange(0), default=50, help="Rows in each list.  [default: 50]"
)
@click.option(
    "--hub-threshold",
    type=click.IntRange(1),
    default=5,
    help="Callers that make a hub.  [default: 5]",
)
@reporting
@pass_console
def command(
    console: Console, directory: str | None, max_uncovered: int, hub_threshold: int
) -> None:
    """List code with no spec, requirements with no code, lagging specs, and lost names."""
    found = run_tool(
        console,
        "audit_spec_coverage",
        directory,
        maxUncovered=max_uncovered,
        hubThreshold=hub_threshold,
    )
    summary = found["summary"]
    console.say(
        f"{summary['coveredFunctions']:,} of {counted(summary['totalFunctions'], 'function')} "
        f"linked to a spec ({summary['coveragePct']}%). "
        f"Hubs with no link: {summary['hubGapCount']:,}."
    )
    for title, key, row in _LISTS:
        if found[key]:
            console.say("", f"{title}:", *(f"  {row.format_map(each)}" for each in found[key]))
            if more := found.get(f"{key}Omitted"):
                console.say(f"  ... and {more:,} more. To see them, raise --max-uncovered.")
    for note in found["notes"]:
        console.say("", f"note: {note}")
