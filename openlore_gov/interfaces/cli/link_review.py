"""`link --review`: one requirement and its suggestions at a time."""

from collections.abc import Iterator

from msgspec.structs import replace

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import editing, review
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.cli.console import Console
from openlore_gov.interfaces.cli.prompts import choose
from openlore_gov.interfaces.reports.links import suggestion_text

_LINES = 12
_CHOICES = "[y]es, [a]dvisory, [n]o and never again, [s]kip, [q]uit"


def go_through(console: Console, analysis: WorkTreeAnalysis, suggestions: list[Suggestion]) -> None:
    """Ask about each suggestion. Each answer is saved at once."""
    linked_owners: set[tuple[str, str]] = set()
    added = rejected = 0
    for number, suggestion in enumerate(suggestions, 1):
        owner = (suggestion.project.root, suggestion.owner)
        if (owner in linked_owners and not suggestion.adr) or not editing.existing([suggestion]):
            continue
        console.say("", f"[{number}/{len(suggestions)}]", *suggestion_text(suggestion))
        console.say(*_context(analysis, suggestion))
        answer = choose(_CHOICES, "yansq", "", "q")
        if answer == "q":
            break
        if answer == "n":
            review.reject(suggestion)
            rejected += 1
        elif answer in ("y", "a"):
            review.accept(replace(suggestion, advisory=suggestion.advisory or answer == "a"))
            linked_owners.add(owner)
            added += 1
    console.say(f"Added {counted(added, 'link')} and rejected {rejected:,}.")


def _context(analysis: WorkTreeAnalysis, suggestion: Suggestion) -> Iterator[str]:
    """Yield the requirement's statement and the first lines of the symbol."""
    project = suggestion.project
    if suggestion.requirement and (
        found := project.requirement(suggestion.spec, suggestion.requirement)
    ):
        yield f'      "{found[1].statement}"'
    if suggestion.symbol and (
        nodes := analysis.call_graph.inside(suggestion.path, suggestion.symbol)
    ):
        node = nodes[0]
        last = min(node.end_line, node.line + _LINES - 1)
        for number in range(node.line, last + 1):
            yield f"{number:>8} | {analysis.lines(node.file)[number - 1]}"
        if last < node.end_line:
            yield f"         | ... to line {node.end_line}"
