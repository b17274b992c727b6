"""The links that requirements, specs and ADRs could have, and a person's answers to them."""

import secrets
from collections import deque

from msgspec import Struct

from openlore_gov.analysis import governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.authoring.links import editing, queue, review
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.reports.links import suggestion_json
from openlore_gov.specs import targets

_MAX_UNDOABLE = 500
_Undoable = deque[tuple[str, list[review.FileChange]]]  # Each answer with its id.


@cached_by_files
def listing(analysis: WorkTreeAnalysis) -> list[Json]:
    return [_row(analysis, each) for each in queue.waiting(analysis)]


def _row(analysis: WorkTreeAnalysis, waiting: queue.Waiting) -> Json:
    suggestion = waiting.suggestion
    root, spec, traces = suggestion.project.root, suggestion.spec, suggestion.traces
    return suggestion_json(suggestion) | {
        "label": spec and governance.spec_label(analysis, root, spec),
        "path": suggestion.path,
        "symbol": suggestion.symbol,
        "position": waiting.position,
        "strength": waiting.strength,
        "lines": waiting.lines,
        "traces": {"phrases": traces.phrases, "words": waiting.words, "lines": traces.lines},
    }


class Judgement(Struct, kw_only=True):
    project: str
    spec: str | None
    requirement: str | None
    adr: str | None
    target: str
    advisory: bool
    lenient: bool = False
    accept: bool


def judge(analysis: WorkTreeAnalysis, actor: Actor, given: Judgement) -> dict[str, str]:
    spec, name, adr = given.spec or "", given.requirement or "", given.adr or ""
    project = next((each for each in analysis.projects if each.root == given.project), None)
    if project is None:
        raise OpenloreError(f"there is no {adr or f'{spec} › {name}'} any more")
    path, symbol = targets.split(given.target)
    suggestion = Suggestion(
        project=project,
        spec=spec,
        requirement=name,
        adr=adr,
        path=path,
        symbol=symbol,
        advisory=given.advisory,
        lenient=given.lenient,
    )
    if given.accept:
        changes = review.accept(suggestion)
        # A target that the spec links already keeps its mode, whichever was asked for.
        (written,) = editing.with_one_mode_for_each_target([suggestion])
        mode = "" if adr else f" ({written.link.mode or 'strict'})"
        done = f"Linked {given.target}{mode}."
    else:
        changes = review.reject(suggestion)
        done = f"Rejected {given.target}."
    answer_id = secrets.token_hex(8)
    _undoable(analysis).append((answer_id, changes))
    file = project.sidecar_path(adr) if adr else suggestion.link.source
    return {"message": f"{done} Commit {file}.", "id": answer_id}


class Undoing(Struct):
    id: str  # What `judge` gave the page.


def undo(analysis: WorkTreeAnalysis, actor: Actor, given: Undoing) -> str:
    changes = dict(_undoable(analysis)).get(given.id)
    if changes is None:
        raise OpenloreError("the viewer no longer knows that answer. Edit the links file by hand")
    review.undo(analysis.snapshot, changes)
    return "The answer was undone."


def _undoable(analysis: WorkTreeAnalysis) -> _Undoable:
    """They stay on the server, so that a request cannot name a file or its content."""
    answers: _Undoable = analysis.reusable.setdefault("undoable", deque(maxlen=_MAX_UNDOABLE))
    return answers
