"""Writing links: the confident ones at once, or one by hand."""

import re

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis import governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import editing
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.authoring.links.replay import Replay, replay
from openlore_gov.drift.judge import require_readable
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.specs import targets

REPLAYED = 200


class Adoption(Struct, frozen=True):
    written: list[Suggestion]
    noisy: int  # Of those, the ones that the replay made advisory.
    replay: Replay
    files: list[str]


def adopt(
    analysis: WorkTreeAnalysis, found: list[Suggestion], *, dry_run: bool = False
) -> Adoption:
    """Write the confident suggestions. Those that would have stopped many commits only advise."""
    chosen = editing.existing(each for each in found if each.is_confident)
    extra = [(each.project, each.link) for each in chosen if not each.adr]
    past = Replay([], [])
    if extra:
        past = replay(
            analysis.workspace,
            analysis.projects,
            analysis.scope,
            REPLAYED,
            extra=extra,
            only_source=True,
            progress=analysis.progress,
        )
    settled = {(x.source, x.target) for project in analysis.projects for x in project.links}
    noisy = set(past.too_noisy(x for _, x in extra if (x.source, x.target) not in settled))
    written = [replace(each, advisory=True) if each.link in noisy else each for each in chosen]
    drafts = FileEdits(analysis.snapshot)
    for each in sorted(written, key=_place_in_spec):
        editing.add(drafts, each)
    if not dry_run:
        drafts.write(stage=False)
    return Adoption(written, len(noisy), past.without(noisy), drafts.paths)


def _place_in_spec(each: Suggestion) -> int:
    return ["", *each.project.requirement_names(each.spec)].index(each.requirement)


def by_hand(analysis: WorkTreeAnalysis, owner: str, target: str, *, must_exist: bool) -> Suggestion:
    """`owner` is `SPEC`, `SPEC#REQUIREMENT` or an ADR. `target` is a path, a glob or a symbol."""
    made = _owner(analysis, owner, must_exist)
    project, (path, symbol) = made.project, targets.split(target)
    if not path:
        raise OpenloreError("a target needs a path, as in src/app.py::name")
    inside = targets.place(project.root, path)
    if not project.has_match(inside):
        is_name = (
            "/" not in path and not globs.is_glob(path) and analysis.call_graph.matching(target)
        )
        node = analysis.symbol(target)[0] if is_name else None
        inside, symbol = (
            (node.file, editing.linkable(analysis.call_graph, node))
            if node
            else (analysis.locate(path), symbol)
        )
    if targets.relative(project.root, inside).startswith("../") or inside.startswith("../"):
        raise OpenloreError(f"{target} is outside the project of {made.owner}")
    made = replace(made, path=inside, symbol=symbol)
    if must_exist:
        editing.require_target(made)
    return made


def _owner(analysis: WorkTreeAnalysis, owner: str, must_exist: bool) -> Suggestion:
    for project in analysis.projects:
        adrs = [x.path for x in project.adrs if owner.lower() in (x.label.lower(), x.path.lower())]
        if len(adrs) == 1:
            return Suggestion(project=project, adr=adrs[0], path="", symbol="")
    name, wanted, *_ = (*re.split("[#›]", owner, maxsplit=1), "")  # Reports write the latter.
    project, spec = governance.require_spec(analysis, name)
    require_readable(project)
    names = project.requirement_names(spec)
    names = names + [each for _, _, delta in project.deltas(spec) for each in delta.written]
    gone = (x.requirement for x in project.links if x.spec == spec and not must_exist)
    requirement = next((each for each in (*names, *gone) if targets.same_name(each, wanted)), "")
    if wanted.strip() and not requirement:
        listed = ", ".join(dict.fromkeys(names)) or "none"
        raise OpenloreError(f"{spec} has no requirement {wanted.strip()!r}. It has: {listed}")
    return Suggestion(project=project, spec=spec, requirement=requirement, path="", symbol="")
