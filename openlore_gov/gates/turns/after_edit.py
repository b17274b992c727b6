"""The requirements and ADRs that bear on the files that an agent has just edited."""

import contextlib
import os

from msgspec.structs import replace

from openlore_gov.code import roles
from openlore_gov.drift.findings import Finding
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import config, globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.redaction import redact
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.turns.memory import Memory
from openlore_gov.specs import projects, spec_files, targets
from openlore_gov.specs.project import Project

MAX_NOTES = 3  # After one edit. The others follow the next edit of that code.
_MAX_QUOTE = 400


def findings(workspace: Workspace, memory: Memory, files: list[str]) -> list[Finding]:
    """One for each requirement or ADR that the conversation has not heard of, the first few.

    `files` are absolute paths. Only they and the specs are read from the work tree.
    """
    objects, cache = workspace.objects, workspace.cache
    start, commit = memory.turn_start(objects), objects.commit("HEAD")
    if commit is None:
        return []
    base = start[1] if start and start[0] == commit.oid else snapshots.of_commit(objects, commit)
    paths: list[str] = []
    spec_folders: set[str] = set()
    for path in _inside(workspace, files):
        around = [Project(base, root, cache) for root in projects.around([base], [path], "", cache)]
        if any(_may_be_described(project, path) for project in around):
            paths.append(path)
            spec_folders.update(name for project in around for name in _spec_folders(project))
    if not paths:
        return []
    from openlore_gov.drift.judge import judge

    head = snapshots.of_work_tree(objects, within=(*paths, *filter(None, spec_folders)))
    scope = Scope(
        files=tuple(paths),
        kinds=("contradiction", "gap", "affected", "adr-gap"),
        follows_dependencies=False,
    )
    new: dict[str, Finding] = {}
    for finding in judge(base, head, cache, scope).findings:
        is_by_wording = finding.kind == "affected" or finding.is_adr_by_wording
        is_sure = not is_by_wording or finding.is_close_match or finding.was_gap
        if is_sure and subject(finding) not in memory.noted:
            new.setdefault(subject(finding), finding)
    chosen = list(new.values())[:MAX_NOTES]
    return [_with_rewording(Project(head, each.project, cache), each) for each in chosen]


def subject(finding: Finding) -> str:
    """What a note is about, whichever code led to it."""
    return finding.source if finding.kind == "adr-gap" else ascii(finding.owner)


def note(finding: Finding) -> str:
    if finding.kind == "adr-gap":
        lead = finding.message
    elif finding.kind == "contradiction":
        lead = f"This edit contradicts a requirement: {finding.message}"
    elif finding.kind == "affected":
        lead = f"{finding.path} is likely described by the requirement {finding.owner_name}"
    else:
        what = "requirement" if finding.requirement else "spec"
        lead = f"{finding.path} is linked to the {what} {finding.owner_name}"
    if finding.standing == "history":
        lead = f"{finding.path} was once described by {finding.owner_name}, which is history"
    lines = [f"openlore: {_one_line(lead)} ({finding.source}:{finding.source_line})"]
    if finding.note:
        lines[0] += f". {_one_line(finding.note)}"
    if finding.quote:
        lines.append(f"  > {_one_line(finding.quote)}")
    return "\n".join(lines)


def _spec_folders(project: Project) -> list[str]:
    """Where the agent may have edited specs and links. The whole project is too much to read."""
    places = [place.folder for place in spec_files.places(project)]
    if project.root in places:
        places = [*(x for x in places if x != project.root), *project.spec_paths.values()]
    return [*project.openspec_folders, targets.place(project.root, config.FOLDER), *places]


def _with_rewording(project: Project, finding: Finding) -> Finding:
    """Its note says if an open change rewords the requirement, as the spec is then behind."""
    for _, path, delta in project.deltas(finding.spec):
        if finding.requirement in delta.written and path != finding.source:
            return replace(finding, note=f"An open change rewords it, in {path}")
    return replace(finding, note="")


def _inside(workspace: Workspace, files: list[str]) -> list[str]:
    paths = []
    for file in files:
        with contextlib.suppress(OpenloreError, ValueError):  # It is outside the repository.
            paths.append(workspace.repo.locate(os.path.realpath(file)))
    return [path for path in dict.fromkeys(paths) if path]


def _may_be_described(project: Project, path: str) -> bool:
    """A quick test, which spares most edits of tests and documents the gate and its imports."""
    inside = targets.relative(project.root, path)
    is_code = not (roles.is_test(inside) or roles.is_documentation(inside))
    if (is_code and (project.spec_paths or project.adrs)) or project.links_to(path):
        return True
    written = (each for adr in project.adrs for each in (*adr.files, *adr.mentions))
    return any(
        globs.matches(targets.place(project.root, targets.split(each)[0]), path) for each in written
    )


def _one_line(text: str) -> str:
    text = " ".join(redact(text).split())
    return text if len(text) <= _MAX_QUOTE else f"{text[:_MAX_QUOTE]}..."
