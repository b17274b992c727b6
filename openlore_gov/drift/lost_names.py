"""Names that a requirement states, and that the project's own code once had and has lost."""

import re
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.code import phrase_search
from openlore_gov.code.own_code import OwnCode
from openlore_gov.drift import harmless_losses, standing
from openlore_gov.drift.built_names import ways_to_build
from openlore_gov.drift.findings import Finding
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git import history, removals
from openlore_gov.foundation.git.objects import Commit
from openlore_gov.foundation.git.removals import CommitLabel
from openlore_gov.foundation.git.repository import GitError, Repository
from openlore_gov.specs import formats, stated_names
from openlore_gov.specs.clauses import Clause
from openlore_gov.specs.project import Project
from openlore_gov.specs.projects import is_inside
from openlore_gov.specs.stated_names import Name


class Statement(Struct, frozen=True):
    """A name that a requirement in force expects to exist."""

    project: Project
    spec: str
    requirement: str
    name: Name
    clause: Clause

    @property
    def source(self) -> str:
        return self.project.spec_paths[self.spec]


class LostName(Struct, frozen=True):
    statement: Statement
    path: str  # The file that had it last.
    commit: CommitLabel | None  # None if the removal is not committed.

    @property
    def message(self) -> str:
        statement, commit = self.statement, self.commit
        cause = "an uncommitted change"
        if commit:
            cause = f'{commit.oid[:10]} ({commit.date}, "{commit.subject}")'
        name = statement.name.text
        is_the_file = harmless_losses.is_named(self.path, name)
        effect = f"removed {self.path}" if is_the_file else f"removed it from {self.path}"
        return f"{statement.spec} › {statement.requirement} states `{name}`, but {cause} {effect}"


class Report(Struct, frozen=True):
    lost: list[LostName] = []
    notes: list[str] = []  # On what could not be checked.


def find(projects: list[Project], tip: Commit | None, scope: Scope) -> Report:
    """The projects are those of one snapshot, whose history is that of `tip`."""
    statements = [each for project in projects for each in _statements(project, scope)]
    if not statements or tip is None:
        return Report()
    head, cache = projects[0].snapshot, projects[0].cache
    if note := _unread_history(head.objects.repo):
        return Report(notes=[note])
    own = _own_code(projects)
    missing = {statement.name.text for statement in statements}
    missing -= phrase_search.present(head, own, missing, cache)
    if not missing:
        return Report()
    losses: dict[str, list[phrase_search.Loss]] = {}
    try:
        for loss in phrase_search.losses(head, tip, own, missing, cache):
            if not harmless_losses.is_outside_the_product(loss.path):
                losses.setdefault(loss.phrase, []).append(loss)
    except GitError as error:
        return Report(notes=[f"Lost names were not looked for, as history cannot be read: {error}"])
    gone = {statement.name for statement in statements if statement.name.text in losses}
    gone -= _built_from_parts(gone, projects[0], own)
    lost = []
    for statement in statements:
        if statement.name not in gone:
            continue
        root = statement.project.root
        inside = [loss for loss in losses[statement.name.text] if is_inside(loss.path, root)]
        if inside and not _is_harmless(statement, inside, tip):
            last = inside[-1]
            commit = removals.label(head.objects, last.commit) if last.commit else None
            lost.append(LostName(statement, last.path, commit))
    return Report(_without_repeats(lost))


def _is_harmless(statement: Statement, losses: list[phrase_search.Loss], tip: Commit) -> bool:
    project = statement.project
    if harmless_losses.clause_holds(project, statement.name, statement.clause, losses):
        return True
    # A PRD and the epics are kept up to date, but a story's criteria are an order for one change.
    if project.format_of(statement.spec).name == "bmad" and statement.requirement.startswith("AC"):
        return harmless_losses.is_work_of_story(project, tip, statement.source, losses[-1])
    return False


def _without_repeats(lost: list[LostName]) -> list[LostName]:
    """A requirement that has lost `max_items` needs no second report for `limits.max_items`."""
    by_requirement: dict[tuple[str, str], list[LostName]] = {}
    for each in lost:
        statement = each.statement
        by_requirement.setdefault((statement.source, statement.requirement), []).append(each)
    kept = []
    for group in by_requirement.values():
        names = {each.statement.name.text for each in group}
        for each in group:
            text = each.statement.name.text
            if names.isdisjoint(set(re.split(r"[ ./]", text)) - {text}):
                kept.append(each)
    return kept


def findings(
    projects: list[Project], tip: Commit | None, scope: Scope
) -> tuple[list[Finding], list[str]]:
    """The lost names as findings, weighed by the policy, and notes on what was not checked."""
    if not scope.has_kind("contradiction"):
        return [], []
    checked = [each for each in projects if each.config.gate.policy.get("contradiction") != "off"]
    report = find(checked, tip, scope)
    found: list[Finding] = []
    for lost in report.lost:
        if scope.has_path(lost.path):
            project = lost.statement.project
            marked = standing.marked([_finding(lost)], project, project)
            found += scope.weigh(marked, project.config)
    return found, report.notes


def why_unchecked(projects: list[Project]) -> str:
    """Why no lost name can be reported, or "" if one can."""
    if all(each.config.gate.policy.get("contradiction") == "off" for each in projects):
        return "Lost names were not looked for, as the policy turns contradictions off."
    return _unread_history(projects[0].snapshot.objects.repo)


def _finding(lost: LostName) -> Finding:
    statement = lost.statement
    project, name = statement.project, statement.name.text
    return Finding(
        id=f"contradiction:{statement.spec}:{statement.requirement}:{name}",
        kind="contradiction",
        severity="info",
        advisory=project.config.gate.policy.get("contradiction") not in ("warning", "error"),
        message=lost.message,
        suggestion="Update the requirement, or restore the code",
        path=lost.path,
        project=project.root,
        spec=statement.spec,
        requirement=statement.requirement,
        quote=statement.clause.quoted,
        source=statement.source,
        source_line=statement.clause.line,
        at_source=True,
    )


def _statements(project: Project, scope: Scope) -> Iterator[Statement]:
    for spec, path in project.spec_paths.items():
        if not scope.has_spec(spec) or project.is_history(spec):
            continue
        by_requirement = _names_in(project, path, project.format_of(spec))
        for _, delta_path, delta in project.deltas(spec):
            rewritten = _names_in(project, delta_path, formats.DELTA)
            for title, stated in by_requirement.items():
                new_title = delta.renamed.get(title, title)
                if new_title in rewritten:
                    kept = {each.name for each in rewritten[new_title]}
                    by_requirement[title] = [each for each in stated if each.name in kept]
                elif title in delta.removed:
                    by_requirement[title] = []
        for title, stated in by_requirement.items():
            yield from (Statement(project, spec, title, each.name, each.clause) for each in stated)


def _names_in(
    project: Project, path: str, spec_format: formats.Format
) -> dict[str, list[stated_names.StatedName]]:
    blob = project.snapshot.blob(path)
    try:
        stated = stated_names.read(blob, spec_format.name, project.cache) if blob else {}
        return {name: x for name, x in stated.items() if name not in project.repeated(path)}
    except FileError:
        return {}  # The project's own notes name a file that cannot be read.


def _unread_history(repo: Repository) -> str:
    """A note, if this clone lacks history. Git would fetch what a partial clone lacks, unasked."""
    if history.is_shallow(repo):
        kind, remedy = "shallow", "Fetch it with: git fetch --unshallow"
    elif removals.is_partial(repo):
        kind, remedy = "partial", "Use a clone made without --filter."
    else:
        return ""
    return f"History was not read, as this clone is {kind}, so lost names are not listed. {remedy}"


def _own_code(projects: list[Project]) -> OwnCode:
    folders: list[str] = []
    for project in projects:
        folders += project.adr_folders
        for name in ("specs", "changes", "links"):
            folders += project.in_every_openspec(name)
    roots = tuple(project.root for project in projects)
    return OwnCode(roots, tuple(f"{folder}/" for folder in folders))


def _built_from_parts(names: set[Name], project: Project, own: OwnCode) -> set[Name]:
    if not names:
        return set()
    ways = {name: ways_to_build(name) for name in names}
    parts = {part for each in ways.values() for way in each for part in way}
    found = phrase_search.present(project.snapshot, own, parts, project.cache)
    return {name for name in names if any(found.issuperset(way) for way in ways[name] if way)}
