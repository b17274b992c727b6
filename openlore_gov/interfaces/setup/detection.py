"""What `init` and `doctor` say of a project's specs: formats, places and problems."""

import posixpath

from msgspec import Struct

from openlore_gov.drift.judge import open_projects
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import config
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.wording import counted, first_few
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.setup.wiring import jsonc
from openlore_gov.specs import discovery, formats, spec_files, targets
from openlore_gov.specs.discovery import Stray
from openlore_gov.specs.project import Project
from openlore_gov.specs.projects import is_inside

_MAX_PLACES = 4  # In a line of text.


class Detected(Struct, frozen=True):
    """The specs that one project has in one format."""

    format: str
    project: str
    specs: int
    requirements: int
    history: int  # How many of the specs are marked as history.
    where: list[str]  # Folders and files, from the repository's root.

    @property
    def in_words(self) -> str:
        where = first_few(self.where, _MAX_PLACES, "more place")
        history = f" ({self.history:,} marked as history)" if self.history else ""
        return (
            f"{counted(self.specs, 'spec')}{history} with "
            f"{counted(self.requirements, 'requirement')}, "
            f"in {where} ({formats.BY_NAME[self.format].title})"
        )


def detect(project: Project) -> list[Detected]:
    by_format: dict[str, list[str]] = {}
    for spec in project.spec_paths:
        by_format.setdefault(project.format_of(spec).name, []).append(spec)
    return [
        Detected(
            format=name,
            project=project.root,
            specs=len(specs),
            requirements=sum(len(project.requirement_names(spec)) for spec in specs),
            history=sum(map(project.is_history, specs)),
            where=_where(project, name, specs),
        )
        for name, specs in by_format.items()
    ]


def _where(project: Project, format_name: str, specs: list[str]) -> list[str]:
    if format_name == formats.OPENSPEC.name:
        return sorted(set(map(project.specs_folder, specs)))
    paths = [project.spec_paths[spec] for spec in specs]
    folders = {x.folder for x in spec_files.places(project) if x.format.name == format_name}
    holding = ([folder for folder in folders if is_inside(path, folder)] for path in paths)
    return sorted({max(each, key=len) or "." for each in holding if each})


def strays(project: Project, every: list[Project]) -> list[Stray]:
    inner = [x.root for x in every if x is not project and is_inside(x.root, project.root)]
    return discovery.strays(project, inner)


def stray_in_words(project: Project, stray: Stray) -> str:
    files = counted(stray.files, f"{stray.format.title} file")
    return f"{files} at {targets.place(project.root, stray.pattern)}"


def stray_fix(project: Project, stray: Stray) -> str:
    if stray.format.name not in project.config.specs.files:
        return "Run: openlore init"
    return (
        f"Add {stray.pattern} to specs.files.{stray.format.name} or to analysis.excludePatterns, "
        f"in {targets.place(project.root, config.PATH)}"
    )


def projects_here(workspace: Workspace) -> list[Project]:
    tree = snapshots.of_work_tree(workspace.objects)
    return open_projects(tree, workspace.cache, Scope(folder=workspace.repo.prefix))


def name_strays_in_config(workspace: Workspace) -> list[str]:
    """Set `specs.files` for each format that has strays, unless the user has set it."""
    done: list[str] = []
    # Once a project has specs, the packages in it cease to be projects, and theirs are strays.
    while True:
        every = projects_here(workspace)
        edits = FileEdits(every[0].snapshot)
        for project in every:
            done += _name_strays(project, every, edits)
        if not edits.paths:
            return done
        edits.write(stage=False)


def _name_strays(project: Project, every: list[Project], edits: FileEdits) -> list[str]:
    if project.faults:
        return []
    path, done = posixpath.join(project.root, config.PATH), []
    text = edits.read(path)
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    document = jsonc.Document(text.removeprefix(bom))
    found = strays(project, every)
    for each in dict.fromkeys(stray.format for stray in found):
        if document.get(("specs", "files", each.name)) is not None:
            continue
        places = (place for place in spec_files.places(project) if place.format == each)
        usual = [place.pattern for place in places if spec_files.has_files(project, place)]
        own = [stray for stray in found if stray.format == each]
        document.put(("specs", "files", each.name), [*usual, *(stray.pattern for stray in own)])
        listed = first_few([stray_in_words(project, stray) for stray in own], 3, "more place")
        done.append(f"Set specs.files.{each.name} in {path}, to also read {listed}")
    if done:
        edits.edit(path, lambda _: bom + document.text)
    return done


def problems(project: Project, every: list[Project]) -> list[str]:
    """The files and globs that were meant to give requirements, and give none."""
    unread = map(project.note_on_skipped, project.unread_specs.values())
    return [*unread, *_problems_of_places(project, every)]


def problems_in_short(every: list[Project]) -> list[str]:
    """As `problems`, for all projects, with one of the unread files standing for the rest."""
    unread = [x.note_on_skipped(fault) for x in every for fault in x.unread_specs.values()]
    lines = unread[:1]
    if more := len(unread[1:]):
        files = counted(more, "more file")
        lines.append(f"No requirement was read from {files}. To see why, add --verbose.")
    return lines + [each for project in every for each in _problems_of_places(project, every)]


def _problems_of_places(project: Project, every: list[Project]) -> list[str]:
    not_named = [
        f"Not read: {stray_in_words(project, stray)}. {stray_fix(project, stray)}"
        for stray in strays(project, every)
    ]
    not_named += [f"Not read: {what}. {fix}" for what, fix in unread_submodules(project)]
    return [*(f"{each}." for each in project.idle_globs), *not_named]


def unread_submodules(project: Project) -> list[tuple[str, str]]:
    """The specs in submodules that the config does not name, each with how to have them read."""
    path = targets.place(project.root, config.PATH)
    found = []
    for spec_format, place in discovery.in_submodules(project):
        what = f"{spec_format.title} specs in a submodule, at {targets.place(project.root, place)}"
        if spec_format == formats.OPENSPEC:
            fix = f"set openspecPath to {place}"
        else:
            fix = f"add {place} to specs.files.{spec_format.name}"
        found.append((what, f"If they are this project's, {fix} in {path}"))
    return found
