"""Links that a change breaks."""

import posixpath
import shlex
from collections.abc import Iterator

from msgspec.structs import replace

from openlore_gov.code.fingerprints.symbols import FILE
from openlore_gov.drift import gaps, moves
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import REMOVED, Edit
from openlore_gov.drift.findings import Finding, Kind
from openlore_gov.foundation import globs
from openlore_gov.foundation.config import Severity
from openlore_gov.specs import targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

FIX = "Run: openlore link --fix"

Place = tuple[str, str]  # A path, and a symbol or none.


def stale_links(comparison: Comparison, edits: list[Edit]) -> Iterator[Finding]:
    base, head = comparison.base, comparison.head
    for link, found in breaks(comparison, edits):
        yield _stale(comparison, link, found)
    if base.version == head.version:
        return
    yield from _dropped_markers(comparison)
    new = set(comparison.new_links)
    seen: set[tuple[str, ...]] = set()
    for link in head.links:
        if head.has_owner(link):
            if link in new and not target_exists(head, link):
                # Generated markers and globs may run ahead of the code. A typo must not.
                is_lenient = link.is_marker or globs.is_glob(link.path)
                yield broken(head, link, "stale", "info" if is_lenient else "warning")
        elif (link in new or base.has_owner(link)) and link.key[:2] not in seen:
            seen.add(link.key[:2])
            yield broken(head, link, "stale", "warning")


def breaks(comparison: Comparison, edits: list[Edit]) -> Iterator[tuple[Link, Place | None]]:
    """The base's links that lose their target, each with the place it has now, if it has one."""
    seen: set[tuple[str, ...]] = set()
    for edit in edits:
        for link in comparison.base.links_to(edit.change.old.path) if edit.change.old else ():
            if link.key not in seen and _is_broken_by(comparison, edit, link):
                seen.add(link.key)
                yield link, destination(comparison, edit, link)


def problem(project: Project, link: Link) -> str:
    if project.has_owner(link):
        missing = "matches no file" if globs.is_glob(link.path) else "does not exist"
        if link.path in project.symlinks.targets and project.symlinks.leads_nowhere(link.path):
            missing = "is a symbolic link to nothing that the repository holds"
        return f"{link.owner} is linked to {link.target}, which {missing}"
    if link.spec in project.spec_paths:
        return f"{link.spec} has no requirement {link.requirement!r}, but it has links"
    return f"there is no spec {link.spec!r}, but it has links"


def broken(project: Project, link: Link, kind: Kind, severity: Severity) -> Finding:
    """A link whose requirement or target is not there, reported where the link is written."""
    finding = gaps.about(
        project,
        link,
        kind=kind,
        severity=severity,
        path=link.path,
        symbol=link.symbol,
        message=problem(project, link),
        suggestion="Correct the link or, if it was moved or renamed, run: openlore link --fix",
    )
    return replace(finding, quote="", source=link.source, source_line=link.line, at_source=True)


def destination(comparison: Comparison, edit: Edit, link: Link) -> Place | None:
    if link.symbol and moves.vanished(edit, link.symbol):
        move = comparison.move(edit, link)
        return (move.new.file.path, move.new.name) if move else None
    if link.path == edit.change.paths[0]:
        return (edit.change.path, link.symbol) if edit.change.new else None
    folder = globs.fixed_folder(link.path)
    homes = {
        other.change.path.removesuffix(inner)
        for other in comparison.edits
        if len(other.change.paths) == 2 and globs.matches(link.path, other.change.paths[0])
        if other.change.path.endswith(inner := other.change.paths[0][len(folder) :])
    }
    return (homes.pop() + link.path[len(folder) :], "") if len(homes) == 1 and folder else None


def _dropped_markers(comparison: Comparison) -> Iterator[Finding]:
    """OpenSpec replaces a modified requirement whole, and so drops the markers that it had."""
    head = comparison.head
    relinked = {link.key[:2] for link in comparison.new_links}
    for link in comparison.base.links:
        if not (link.is_marker and link.requirement) or link.key in comparison.kept_links:
            continue
        if link.key[:2] in relinked or not (head.has_owner(link) and target_exists(head, link)):
            continue
        if _was_replaced(comparison, link) and link.key[1:] not in head.rejected(link.spec):
            owner = f"{link.spec}#{link.requirement}"
            named = shlex.join([owner, targets.relative(head.root, link.target)])
            where = f" in {head.root}" if head.root else ""
            yield gaps.about(
                head,
                link,
                kind="stale",
                severity="warning",
                path=link.path,
                symbol=link.symbol,
                message=f"{link.owner} lost its link to {link.target}: the delta that replaced "
                "it does not repeat the marker",
                suggestion=f"Run{where}: openlore link add {named}. "
                "To let it go, run that with `link remove`",
            )


def _was_replaced(comparison: Comparison, link: Link) -> bool:
    """Whether a delta that is open, or that this change archives, gave it the words it has."""
    base, head = comparison.base, comparison.head
    deltas = [delta for *_, delta in head.deltas(link.spec)]
    for change, blob in head.archived_deltas(link.spec):
        if not base.snapshot.entry(change):
            deltas.append(head.delta(blob))
    written = (delta.written.get(link.requirement) for delta in deltas)
    return any(each and each.words == head.words(*link.key[:2]) for each in written)


def _is_broken_by(comparison: Comparison, edit: Edit, link: Link) -> bool:
    has_left = edit.change.new is None or edit.change.path != edit.change.paths[0]
    if has_left:
        return target_exists(comparison.base, link) and not target_exists(comparison.head, link)
    return bool(link.symbol and moves.vanished(edit, link.symbol))


def _stale(comparison: Comparison, link: Link, found: Place | None) -> Finding:
    head = comparison.head
    kept = comparison.kept_links.get(link.key)
    new_target = "::".join(filter(None, found or ()))
    noun = "requirement" if link.requirement else "spec"
    if found:
        in_place = found[0] == link.path or (
            not link.symbol and posixpath.dirname(found[0]) == posixpath.dirname(link.path)
        )
        what = f"was {'renamed' if in_place else 'moved'} to {new_target}"
        suggestion = FIX if kept else f"Link {targets.relative(head.root, new_target)} in its place"
    else:
        what = "no longer matches a file" if globs.is_glob(link.path) else "was removed"
        suggestion = f"Link what replaces it, or update the {noun}, or: {gaps.ack(head, link)}"
        if kept:
            suggestion = (
                f"Retarget the link at {kept.source}:{kept.line}. Or remove it, "
                f"and update the {noun} or run: {gaps.ack(head, link)}"
            )
    state = "is still linked to it" if kept else "lost its link to it"
    finding = gaps.about(
        head if head.has_owner(link) else comparison.base,
        link,
        kind="stale",
        severity="warning" if found or globs.is_glob(link.path) else "error",
        path=link.path,
        symbol=link.symbol,
        message=f"{link.symbol or link.path} {what}, and {link.owner} {state}",
        suggestion=suggestion,
    )
    finding = replace(finding, new_target=new_target, fingerprints={link.symbol or FILE: REMOVED})
    if kept:
        return replace(finding, is_still_linked=True)
    if _is_retargeted(comparison, link, found):
        return replace(finding, cleared="the link was retargeted")
    return gaps.settle(comparison, finding, {link.path})


def _is_retargeted(comparison: Comparison, link: Link, found: Place | None) -> bool:
    head = comparison.head
    if found and any(
        other.key[:2] == link.key[:2] and other.symbol in ("", found[1])
        for other in head.links_to(found[0])
    ):
        return True
    # Widening a link to its own file, or to a glob, would hide that the symbol is gone.
    return any(
        other.key[:2] == link.key[:2]
        and (other.symbol or other.path != link.path)
        and (globs.is_glob(link.path) or not globs.is_glob(other.path))
        and target_exists(head, other)
        for other in comparison.new_links
    )
