"""ADR numbers: the place of the next ADR, and mending two ADRs that were given the same."""

import posixpath
import re
from collections.abc import Iterable
from functools import partial

from openlore_gov.decisions import adr_text
from openlore_gov.drift import adr_checks
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.specs import adr_folders, adrs, targets
from openlore_gov.specs.lines import Lines
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr


def on_default_branch(project: Project) -> list[Adr]:
    """The ADRs that the default branch has gained since this branch left it, or has always had."""
    objects = project.snapshot.objects
    default = history.default_branch(objects)
    tips = history.default_tips(objects, default) if default else {}
    views = (snapshots.of_commit(objects, tip) for tip in tips.values())
    found = (adr for view in views for adr in Project(view, project.root, project.cache).adrs)
    return list({adr.path: adr for adr in found}.values())


def next_number(paths: Iterable[str], folder: str, series: str) -> int:
    names = (posixpath.basename(path) for path in paths if posixpath.dirname(path) == folder)
    return 1 + max((n or 0 for _, own, n in map(adrs.numbering, names) if own == series), default=0)


def place(
    project: Project, drafts: FileEdits, title: str, date: str, old: str | None = None
) -> tuple[adr_text.Style, str]:
    """The style and the path of a new ADR. `old` is one that it supersedes."""
    folder, style = _shelf(project, drafts, old)
    taken = [*(adr.path for adr in (*project.adrs, *on_default_branch(project))), *drafts.texts]
    number = next_number(taken, folder, adrs.numbering(style.example)[1] or "ADR")
    return style, f"{folder}/{style.name(number, title, date)}"


def _shelf(project: Project, drafts: FileEdits, old: str | None) -> tuple[str, adr_text.Style]:
    """The folder for a new ADR, and the style of the latest ADR in its largest series."""
    folders = [
        posixpath.dirname(path) for path in filter(None, [old, *(a.path for a in project.adrs)])
    ]
    folder = next(
        iter([*folders, *project.adr_folders, *adr_folders.named(project)]),
        targets.place(project.root, "adr"),
    )
    beside = [adr for adr in project.adrs if posixpath.dirname(adr.path) == folder]
    if not beside:
        return folder, adr_text.usual_style(folder, set(project.snapshot.folder(project.root)))
    series = [adr.series for adr in beside]
    latest = max(beside, key=lambda adr: (series.count(adr.series), adr.number or 0, adr.path))
    return folder, adr_text.style_of(posixpath.basename(latest.path), drafts.read(latest.path))


def renumber(project: Project, drafts: FileEdits, chosen: str | None = None) -> dict[str, str]:
    """Give the later ADR of each collision the next free number. Returns the new paths."""
    objects = project.snapshot.objects
    settled = on_default_branch(project)
    own = {adr.path: adr for adr in project.adrs}
    if chosen and (chosen not in own or own[chosen].number is None):
        raise OpenloreError(f"{chosen} is not a numbered ADR")
    # One that this branch has renamed or deleted is no rival.
    theirs = [a for a in settled if a.path not in own and not history.first_added(objects, a.path)]
    taken = [*own, *(adr.path for adr in settled)]

    def seniority(adr: Adr) -> tuple[bool, float, str]:
        added = history.first_added(objects, adr.path)
        return all(adr.path != each.path for each in settled), added or float("inf"), adr.path

    groups = adr_checks.by_number([*own.values(), *theirs]).values()
    later = [adr for group in groups if len(group) > 1 for adr in sorted(group, key=seniority)[1:]]
    moved = {}
    for adr in [own[chosen]] if chosen else [adr for adr in later if adr.path in own]:
        folder, name = posixpath.split(adr.path)
        number = next_number(taken, folder, adr.series)
        new = re.sub(r"\d+", partial(_padded, number), name, count=1)
        moved[adr.path] = posixpath.join(folder, new)
        taken.append(moved[adr.path])
        drafts.edit(adr.path, partial(_retitled, adr, number))
        for path in project.snapshot.containing(posixpath.splitext(name)[0]):
            if path.lower().endswith((".md", ".markdown", ".mdx")):
                drafts.edit(path, partial(_referring, adr, number, name, new))
        drafts.move(adr.path, moved[adr.path])
    return moved


def _padded(number: int, old: re.Match[str]) -> str:
    return f"{number:0{len(old[0])}}"


def _retitled(adr: Adr, number: int, text: str) -> str:
    lines = Lines(text)
    own = re.compile(
        rf"(?i)((?:#|id:|title:|nav_order:)\s*[\"']?(?:[a-z]+[- ]?)?)"
        rf"(0*{adr.number})(?=\s*[.:\"'\u2013\u2014-]|\s*$)"
    )
    for index, line in enumerate(lines.items):
        if found := own.match(line):
            lines.items[index] = f"{found[1]}{number:0{len(found[2])}}{line[found.end() :]}"
        if line.startswith("## "):
            break
    return str(lines)


def _referring(adr: Adr, number: int, old: str, new: str, text: str) -> str:
    """Only a reference that names the file is certain: a bare number could mean either ADR."""
    old, new = (posixpath.splitext(name)[0] for name in (old, new))
    labelled = (
        rf"(?i)(\[(?:{adr.series}[- ]?)?)(0*{adr.number})(?=\b[^\]\n"
        rf"]*\]\([^)\n]*{re.escape(old)}\.)"
    )
    text = re.sub(rf"(?<![\w-]){re.escape(old)}(?=\])", new, text)
    text = re.sub(labelled, lambda match: f"{match[1]}{number:0{len(match[2])}}", text)
    return re.sub(rf"(?<![\w-]){re.escape(old)}(?![\w-])", new, text)
