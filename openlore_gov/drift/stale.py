"""Links that a change breaks."""

import posixpath
import shlex
from collections.abc import Iterable, Iterator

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
    """Findings for links whose target or requirement went away, and for new links to nothing."""
    base, head = comparison.base, comparison.head
    for link, new_place in breaks(comparison, edits):
        yield _stale(comparison, link, new_place)
    if base.version == head.version:
        return
    yield from _dropped_markers(comparison)
    yield from _reworded(comparison)
    yield from _renumbered(comparison)
    new = set(comparison.new_links)
    seen: set[tuple[str, ...]] = set()
    for link in _strictest_first(head.links):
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
        if edit.change.old is None:
            continue
        for link in comparison.base.links_to(edit.change.old.path):
            if link.key not in seen and _is_broken_by(comparison, edit, link):
                seen.add(link.key)
                yield link, destination(comparison, edit, link)


def problem(project: Project, link: Link) -> str:
    """Say what is wrong with a broken link."""
    if project.has_owner(link):
        missing = "matches no file" if globs.is_glob(link.path) else "does not exist"
        if link.path in project.symlinks.targets and project.symlinks.leads_nowhere(link.path):
            missing = "is a symbolic link to nothing that the repository holds"
        return f"{link.owner} is linked to {link.target}, which {missing}"
    if project.is_position(link.spec, link.requirement):
        return (
            f"{link.spec} has links under the number {link.requirement!r}, which an insertion "
            "would pass to another requirement. They need the requirement's name"
        )
    if link.spec in project.spec_paths:
        return f"{link.spec} has no requirement {link.requirement!r}, but it has links"
    if fault := project.why_unread(link.spec):
        return f"{link.spec} has links, but its file gives no requirement ({fault})"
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
    if not project.has_owner(link) and project.is_position(link.spec, link.requirement):
        finding = replace(finding, suggestion=FIX)
    elif link.spec not in project.spec_paths and (fault := project.why_unread(link.spec)):
        finding = replace(finding, suggestion=f"Mend {fault.path}, or remove the links")
    return replace(finding, quote="", source=link.source, source_line=link.line, at_source=True)


def destination(comparison: Comparison, edit: Edit, link: Link) -> Place | None:
    """Where a link's target has gone, if this change moved or renamed it."""
    if link.symbol and moves.vanished(edit, link.symbol):
        move = comparison.move(edit, link)
        return (move.new.file.path, move.new.name) if move else None
    if link.path == edit.change.paths[0]:
        return (edit.change.path, link.symbol) if edit.change.new else None
    # A folder or glob has moved if all its renamed files went to one new folder.
    folder = globs.fixed_folder(link.path)
    new_folders = set()
    for other in comparison.edits_from(link.path):
        paths = other.change.paths
        if len(paths) == 2:
            inner = paths[0][len(folder) :]
            if paths[1].endswith(inner):
                new_folders.add(paths[1].removesuffix(inner))
    if folder and len(new_folders) == 1:
        return new_folders.pop() + link.path[len(folder) :], ""
    return None


def _reworded(comparison: Comparison) -> Iterator[Finding]:
    """A note for each untitled requirement whose links now follow it to another name.

    That takes the history, which a squash or a shallow clone may lack.
    """
    base, head = comparison.base, comparison.head
    followed = {link.key[:2]: link for link in head.links if link.former}
    for (spec, name), link in followed.items():
        if head.format_of(spec).has_untitled and not base.has(spec, name):
            message = f"the links of {spec} › {link.former} now guard {name!r}. {FIX}"
            yield replace(broken(head, link, "stale", "info"), message=message, suggestion="")


def _renumbered(comparison: Comparison) -> Iterator[Finding]:
    """A finding for each id with links that an insertion or a removal has passed to another."""
    base, head = comparison.base, comparison.head
    in_base, in_head = ({link.key for link in side.links} for side in (base, head))
    seen: set[tuple[str, ...]] = set()
    for link in _strictest_first(head.links):
        if link.key not in in_base or link.key[:2] in seen:
            continue
        spec, name = link.spec, link.requirement
        if new_id := head.renumbered(base, spec, name):
            if replace(link, requirement=new_id).key in in_head:
                continue
            message = f"{link.owner} is now {new_id}, so its links would guard another requirement"
            suggestion = f"In {link.source}, move the links of {name} to {new_id}"
        elif old_id := base.renumbered(head, spec, name):
            if replace(link, requirement=old_id).key in in_base:
                continue
            message = f"{link.owner} is gone, so its links would guard what was {old_id}"
            suggestion = f"In {link.source}, remove the links of {name}, or move them"
        else:
            continue
        seen.add(link.key[:2])
        finding = broken(head, link, "stale", "warning")
        yield replace(finding, message=message, suggestion=suggestion)


def _strictest_first(links: Iterable[Link]) -> list[Link]:
    """Where one finding stands for all of a requirement's links, the strictest one gives it."""
    return sorted(links, key=lambda link: (link.advisory, link.lenient))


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
    """Whether a requirement has its words from a delta that is open or is being archived."""
    base, head = comparison.base, comparison.head
    deltas = [delta for *_, delta in head.deltas(link.spec)]
    for change, blob in head.archived_deltas(link.spec):
        if not base.snapshot.entry(change):
            deltas.append(head.delta(blob))
    words = head.words(link.spec, link.requirement)
    written = (delta.written.get(link.requirement) for delta in deltas)
    return any(requirement and requirement.words.digest() == words for requirement in written)


def _is_broken_by(comparison: Comparison, edit: Edit, link: Link) -> bool:
    has_left = edit.change.new is None or edit.change.path != edit.change.paths[0]
    if has_left:
        return target_exists(comparison.base, link) and not target_exists(comparison.head, link)
    return bool(link.symbol and moves.vanished(edit, link.symbol))


def _stale(comparison: Comparison, link: Link, new_place: Place | None) -> Finding:
    head = comparison.head
    kept = comparison.kept_links.get(link.key)
    new_target = ""
    if new_place:
        path, symbol = new_place
        new_target = f"{path}::{symbol}" if symbol else path
        in_place = path == link.path or (
            not link.symbol and posixpath.dirname(path) == posixpath.dirname(link.path)
        )
        what = f"was {'renamed' if in_place else 'moved'} to {new_target}"
    else:
        what = "no longer matches a file" if globs.is_glob(link.path) else "was removed"
    state = "is still linked to it" if kept else "lost its link to it"
    finding = gaps.about(
        head if head.has_owner(link) else comparison.base,
        link,
        kind="stale",
        severity="warning" if new_place or globs.is_glob(link.path) else "error",
        path=link.path,
        symbol=link.symbol,
        message=f"{link.symbol or link.path} {what}, and {link.owner} {state}",
        suggestion="",
    )
    finding = replace(finding, new_target=new_target, fingerprints={link.symbol or FILE: REMOVED})
    finding = replace(finding, suggestion=_advice(finding, kept))
    if new_place and new_place[0] == link.path and (renamed := comparison.unit(*new_place).new):
        finding = replace(finding, line=renamed.symbol.spans[0][0])
    if kept:
        return replace(finding, is_still_linked=True)
    if _is_retargeted(comparison, link, new_place):
        return replace(finding, cleared="the link was retargeted")
    return gaps.settle(comparison, finding, {link.path})


def _advice(finding: Finding, kept: Link | None) -> str:
    """What to do about a link that lost its target. `kept` is that link, if the head has it."""
    if finding.new_target:
        new_target = targets.relative(finding.project, finding.new_target)
        return FIX if kept else f"Link {new_target} in its place"
    noun = "requirement" if finding.requirement else "spec"
    ack = gaps.ack_command(finding)
    if kept:
        return (
            f"Retarget the link at {kept.source}:{kept.line}. Or remove it, "
            f"and update the {noun} or run: {ack}"
        )
    return f"Link what replaces it, or update the {noun}, or: {ack}"


def _is_retargeted(comparison: Comparison, link: Link, new_place: Place | None) -> bool:
    """Whether the link's requirement is now linked to what took the target's place."""
    head = comparison.head
    if new_place:
        path, symbol = new_place
        for other in head.links_to(path):
            if other.key[:2] == link.key[:2] and other.symbol in ("", symbol):
                return True
    # Widening a link to its own file, or to a glob, would hide that the symbol is gone.
    return any(
        other.key[:2] == link.key[:2]
        and (other.symbol or other.path != link.path)
        and (globs.is_glob(link.path) or not globs.is_glob(other.path))
        and target_exists(head, other)
        for other in comparison.new_links
    )
