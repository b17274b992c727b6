"""`openlore why`: what governs a folder, file or symbol."""

import click

from openlore_gov.analysis.why import why
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.interfaces.cli.console import Console, complete_path, pass_console, reporting
from openlore_gov.interfaces.reports import decisions, learnings


@click.command("why")
@click.argument("target", metavar="PATH[::SYMBOL]", shell_complete=complete_path)
@reporting
@pass_console
def command(console: Console, target: str) -> None:
    """Show the requirements, ADRs, decisions and learnings that govern a folder, file or symbol.

    For a file or a symbol, it also names the likely requirements: not linked, but their words fit.
    """
    store = DecisionStore(console.open())
    reasons = why(store, target)
    for each in reasons.requirements:
        mode = f", {each.link.mode}" if each.link.mode else ""
        label = f"linked to {each.link.target}{mode}"
        if each.is_history:
            label += ", history"
        console.say(f"{each.path}:{each.line}  {each.link.owner} ({label})")
        if each.text:
            console.say(f'    "{each.text}"')
    for fit in reasons.likely:
        label = "likely, history" if fit.is_history else "likely"
        console.say(f"{fit.path}:{fit.line}  {fit.spec} › {fit.name} ({label})")
        if fit.clause:
            console.say(f'    "{fit.clause}"')
    for adr in reasons.adrs:
        console.say(f"{adr.path}:{adr.decision_line}  {adr.label}: {adr.title}")
        if adr.decision:
            console.say(f'    "{adr.decision}"')
    for decision in reasons.decisions:
        console.say(f"decision {decisions.row(store, decision)}")
        console.say(f'    "{" ".join(decision.content.rationale.split())}"')
    console.say(*(f"learning {learnings.row(each)}" for each in reasons.learnings))
    has_requirements = reasons.requirements or reasons.likely
    if not (has_requirements or reasons.adrs or reasons.decisions or reasons.learnings):
        console.say(f"No requirement, ADR, decision or learning governs {target}.")
    console.data(decisions.reasons_json(store, reasons))
