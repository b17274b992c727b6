"""`link --review`: one requirement and its suggestions at a time."""

from msgspec.structs import replace

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import editing
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.foundation.wording import counted
from openlore_gov.interfaces.cli.console import Console
from openlore_gov.interfaces.cli.prompts import choose
from openlore_gov.interfaces.reports.links import suggestion_text

_LINES = 12
_CHOICES = "[y]es, [a]dvisory, [n]o and never again, [s]kip, [q]uit"


def go_through(console: Console, analysis: WorkTreeAnalysis, found: list[Suggestion]) -> None:
    """Each answer is saved at once."""
    settled: set[tuple[str, str]] = set()
    counts = dict.fromkeys("yan", 0)
    for number, each in enumerate(found, 1):
        owner = (each.project.root, each.owner)
        if (owner in settled and not each.adr) or not editing.existing([each]):
            continue
        console.say(
            "", f"[{number}/{len(found)}]", *suggestion_text(each), *_context(analysis, each)
        )
        answer = choose(_CHOICES, "yansq", "", "q")
        if answer == "q":
            break
        if answer != "s":
            drafts = FileEdits(analysis.snapshot)
            if answer == "n":
                editing.reject(drafts, each)
            else:
                editing.add(drafts, replace(each, advisory=each.advisory or answer == "a"))
                settled.add(owner)
            drafts.write(stage=False)
            counts[answer] += 1
    console.say(f"Added {counted(counts['y'] + counts['a'], 'link')} and rejected {counts['n']:,}.")


def _context(analysis: WorkTreeAnalysis, each: Suggestion) -> list[str]:
    found = each.project.requirement(each.spec, each.requirement) if each.requirement else None
    lines = [f'      "{found[1].statement}"'] if found else []
    for node in analysis.call_graph.inside(each.path, each.symbol)[:1] if each.symbol else ():
        last = min(node.end_line, node.line + _LINES - 1)
        lines += (
            f"{at:>8} | {analysis.lines(node.file)[at - 1]}" for at in range(node.line, last + 1)
        )
        lines += [f"         | ... to line {node.end_line}"] * (last < node.end_line)
    return lines
