"""Adopting links: all confident suggestions, the pending links, or one that a user names."""

import re
from functools import partial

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
from openlore_gov.specs import formats, link_edits, targets
from openlore_gov.specs.records import Link, Mode

REPLAYED = 200  # How many past commits new links are tried on.
# The shares of those that the strict links, and all new links together, may block. Both are well
# below the ceiling, because links that suit past commits do worse on future ones.
_STRICT_SHARE, _SHARE = 0.05, 0.1
# With links outside OpenSpec, the share of the latest commits that all findings together may block.
_RECENT, _RECENT_SHARE = 100, 0.07


class Adoption(Struct, frozen=True):
    written: list[Suggestion]
    noisy: int  # How many of the written links the replay made lenient.
    replay: Replay
    files: list[str]


def adopt(
    analysis: WorkTreeAnalysis, suggestions: list[Suggestion], *, dry_run: bool = False
) -> Adoption:
    """Write the sure and the probable suggestions, each as strict as the replay allows."""
    adopted = (
        replace(suggestion, lenient=True) if suggestion.is_probable else suggestion
        for suggestion in suggestions
        if suggestion.is_adopted
    )
    chosen = editing.with_one_mode_for_each_target(editing.existing(adopted))
    known = {(link.source, link.target) for project in analysis.projects for link in project.links}
    written, made_lenient, past = _softened(analysis, chosen, known)
    edits = FileEdits(analysis.snapshot)
    editing.add(edits, *sorted(written, key=_place_in_spec))
    if not dry_run:
        edits.write(stage=False)
    return Adoption(written, made_lenient, past, edits.paths)


def finish(analysis: WorkTreeAnalysis) -> Adoption:
    """Replay the pending links, and make each as strict as the replay allows."""
    for project in analysis.projects:
        require_readable(project)
    pending = [(x, link) for x in analysis.projects for link in x.links if link.pending]
    chosen = [
        Suggestion(
            project=project,
            spec=link.spec,
            requirement=link.requirement,
            path=link.path,
            symbol=link.symbol,
            lenient=editing.is_wide(analysis.call_graph, link.path, link.symbol),
        )
        for project, link in pending
        if project.has_owner(link)
    ]
    written, made_lenient, past = _softened(analysis, chosen, set())
    settled = {(each.link.source, each.link.target): each.link.mode for each in written}
    modes: dict[str, dict[str, Mode | None]] = {}
    for _, link in pending:
        mode = settled.get((link.source, link.target), "advisory")
        modes.setdefault(link.source, {})[link.written] = mode
    edits = FileEdits(analysis.snapshot)
    for path, by_target in modes.items():
        edits.edit(path, partial(link_edits.settle, path=path, modes=by_target))
    edits.write(stage=False)
    return Adoption(written, made_lenient, past, edits.paths)


def _softened(
    analysis: WorkTreeAnalysis, chosen: list[Suggestion], known: set[tuple[str, str]]
) -> tuple[list[Suggestion], int, Replay]:
    """The links in the modes that the replay allows, how many it made lenient, and the replay.

    `known` has the links files and targets whose modes are to stay.
    """

    def to_new_targets(suggestions: list[Suggestion]) -> list[Link]:
        links = (suggestion.link for suggestion in suggestions if not suggestion.adr)
        return [link for link in links if (link.source, link.target) not in known]

    past = _replayed(analysis, chosen)
    strict = [link for link in to_new_targets(chosen) if link.is_strict]
    noisy = set(past.too_noisy(strict, _STRICT_SHARE))
    # Code that a feature's spec describes is busiest soon after, so recent commits count apart.
    left = [link for link in to_new_targets(_outside_openspec(chosen)) if link.is_strict]
    recent = past.without(noisy).latest(_RECENT)
    noisy.update(recent.too_noisy([link for link in left if link not in noisy], _STRICT_SHARE))
    if noisy:
        chosen = [replace(each, lenient=True) if each.link in noisy else each for each in chosen]
        past = past.updated(_replayed(analysis, chosen, {step.commit for step in past.blocked}))
    still_noisy = set(past.too_noisy(to_new_targets(chosen), _SHARE))
    left = [link for link in to_new_targets(_outside_openspec(chosen)) if link not in still_noisy]
    recent = past.without(still_noisy).latest(_RECENT)
    still_noisy.update(recent.too_noisy(left, _RECENT_SHARE, with_others=True))
    written = [
        replace(each, advisory=True, lenient=False) if each.link in still_noisy else each
        for each in chosen
    ]
    made_lenient = {link.key for link in noisy} - {link.key for link in still_noisy}
    return written, len(made_lenient), past.without(still_noisy)


def _outside_openspec(suggestions: list[Suggestion]) -> list[Suggestion]:
    return [each for each in suggestions if each.project.format_of(each.spec) != formats.OPENSPEC]


def _replayed(
    analysis: WorkTreeAnalysis, suggestions: list[Suggestion], commits: set[str] | None = None
) -> Replay:
    """Dependencies in other files seldom block and take long to find, so they are left out.

    Other formats give so many strict links that theirs do block. Those count in recent commits.
    """
    is_dense = any(each.link.is_strict for each in _outside_openspec(suggestions))
    extra = [(each.project, each.link) for each in suggestions if not each.adr]
    if not extra:
        return Replay([], [])
    return replay(
        analysis.workspace,
        analysis.projects,
        replace(analysis.scope, is_rough=True, follows_dependencies=False),
        REPLAYED,
        extra=extra,
        only_source=True,
        only_commits=commits,
        with_dependencies=_RECENT if is_dense else 0,
        progress=analysis.progress,
    )


def _place_in_spec(suggestion: Suggestion) -> int:
    return ["", *suggestion.project.requirement_names(suggestion.spec)].index(
        suggestion.requirement
    )


def requested_link(
    analysis: WorkTreeAnalysis, owner: str, target: str, *, must_exist: bool
) -> Suggestion:
    """The link that a user asks for, with both ends looked up.

    `owner` is `SPEC`, `SPEC#REQUIREMENT` or an ADR. `target` is a path, a glob or a symbol.
    """
    suggestion = requested_owner(analysis, owner, must_exist=must_exist)
    return with_target(analysis, suggestion, target, must_exist=must_exist)


def with_target(
    analysis: WorkTreeAnalysis, suggestion: Suggestion, target: str, *, must_exist: bool
) -> Suggestion:
    project, (path, symbol) = suggestion.project, targets.split(target)
    if not path:
        raise OpenloreError("a target needs a path, as in src/app.py::name")
    repo_path = targets.place(project.root, path)
    if not project.has_match(repo_path):
        is_name = (
            "/" not in path and not globs.is_glob(path) and analysis.call_graph.matching(target)
        )
        if is_name:
            node = analysis.symbol(target)[0]
            repo_path, symbol = node.file, editing.linkable_symbol(analysis.call_graph, node)
        else:
            repo_path = analysis.locate(path)
    if targets.relative(project.root, repo_path).startswith("../") or repo_path.startswith("../"):
        raise OpenloreError(f"{target} is outside the project of {suggestion.owner}")
    suggestion = replace(suggestion, path=repo_path, symbol=symbol)
    if must_exist:
        editing.require_target(suggestion)
    return suggestion


def requested_owner(analysis: WorkTreeAnalysis, owner: str, *, must_exist: bool) -> Suggestion:
    """A suggestion for the spec, requirement or ADR that `owner` names, with no target yet."""
    for project in analysis.projects:
        adrs = [
            adr.path
            for adr in project.adrs
            if owner.lower() in (adr.label.lower(), adr.path.lower())
        ]
        if len(adrs) == 1:
            return Suggestion(project=project, adr=adrs[0], path="", symbol="")
    name, *rest = re.split("[#›]", owner, maxsplit=1)  # Reports separate the two with ›.
    wanted = rest[0] if rest else ""
    project, spec = governance.require_spec(analysis, name, or_proposed=True)
    require_readable(project)
    names = project.requirement_names(spec)
    names = names + [each for _, _, delta in project.deltas(spec) for each in delta.written]
    accepted = list(names)
    if not must_exist:  # The links of a deleted requirement can still be removed.
        accepted += [link.requirement for link in project.links if link.spec == spec]
    if not any(targets.same_name(each, wanted) for each in accepted):
        wanted = project.named(spec, wanted)
    requirement = next((each for each in accepted if targets.same_name(each, wanted)), "")
    if wanted.strip() and not requirement:
        listed = ", ".join(dict.fromkeys(names)) or "none"
        raise OpenloreError(f"{spec} has no requirement {wanted.strip()!r}. It has: {listed}")
    return Suggestion(project=project, spec=spec, requirement=requirement, path="", symbol="")
