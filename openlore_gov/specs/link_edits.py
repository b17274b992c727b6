"""Edits to a links file or a spec's markers that leave every other byte as it is.

Each edit of a links file is read back, and refused unless it did just what was meant.
"""

import contextlib
import functools
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple, get_args

from ruamel.yaml.nodes import Node, ScalarNode, SequenceNode

from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import targets, yaml_edits
from openlore_gov.specs.links import WHOLE_SPEC, LinksFile
from openlore_gov.specs.records import NO_CODE, Link, Mode, Reference

Kind = Literal["linked", "pending", "rejected"] | Mode
Addition = tuple[Kind, str, str]  # With a requirement, which may be empty, and a target.
_TARGET_LISTS: tuple[Kind, ...] = (*get_args(Mode), "pending")


class _Entry(NamedTuple):
    kind: Kind
    name: str
    target: tuple[str, str]

    @classmethod
    def of(cls, kind: Kind, requirement: str, target: str) -> "_Entry":
        return cls(kind, targets.name_key(requirement), _target(target))


_read = functools.lru_cache(maxsize=4)(LinksFile)  # One edit's result is the next one's start.


def add(text: str, path: str, additions: Iterable[Addition]) -> str:
    """The text with these entries. What is linked is no longer rejected."""
    wanted = {_Entry.of(*addition): addition for addition in additions}
    rejections = {entry._replace(kind="rejected") for entry in wanted if entry.kind == "linked"}
    rejections |= {entry._replace(target=_target(NO_CODE)) for entry in rejections}
    text = _without(text, path, rejections)
    known = _entries(text, path)
    lists: dict[str, list[str]] = {}
    named: dict[str, dict[str, list[str]]] = {}
    sections: dict[str, yaml_edits.Additions] = {}
    spellings: dict[str, str] = {}
    for entry, (kind, name, target) in wanted.items():
        if entry in known:
            continue
        if name or kind == "rejected":
            key = "rejected" if kind == "rejected" else "requirements"
            sections[key] = by_name = named.setdefault(key, {})
            name = spellings.setdefault(entry.name, name or WHOLE_SPEC)
            by_name.setdefault(name, []).append(target)
        else:
            key = "files" if kind == "linked" else kind
            sections[key] = items = lists.setdefault(key, [])
            items.append(target)

    def change(text: str, file: LinksFile) -> str:
        return yaml_edits.with_additions(text, path, file.root, sections)

    return _edit(text, path, change, {*known, *wanted}) if sections else text


def remove(text: str, link: Link) -> str:
    """The text without a link. With a target's last link, the entry for its mode goes too."""
    name = link.former or link.requirement
    entry, known = _Entry.of("linked", name, link.written), _entries(text, link.source)
    others = [other for other in known if other.kind == "linked" and other != entry]
    gone = {entry}
    if all(other.target != entry.target for other in others):
        gone.update(_Entry(mode, "", entry.target) for mode in _TARGET_LISTS)
    text = _without(text, link.source, gone)
    if name and entry in known and all(other.name != entry.name for other in others):
        return remove_requirement(text, link.source, name)
    return text


def set_mode(text: str, path: str, target: str, mode: Mode | None) -> str:
    """The text with a target listed under this mode alone. With None, its links are strict."""
    others = {_Entry.of(other, "", target) for other in _TARGET_LISTS if other != mode}
    text = _without(text, path, others)
    return add(text, path, [(mode, "", target)]) if mode else text


def references_to(text: str, path: str, target: str) -> list[Reference]:
    """The links to one target that a links file has."""
    references = _read(text, path).references()
    return [each for each in references if _target(each.written) == _target(target)]


def settle(text: str, path: str, modes: Mapping[str, Mode | None]) -> str:
    """The text with these pending targets in their modes. With None, a target is strict."""
    listed = {_Entry.of(kind, "", target) for kind in _TARGET_LISTS for target in modes}
    additions: list[Addition] = [(mode, "", target) for target, mode in modes.items() if mode]
    return add(_without(text, path, listed), path, additions)


def reopen(text: str, path: str, requirement: str) -> str:
    """The text without the entry which says that a requirement has no code."""
    return _without(text, path, {_Entry.of("rejected", requirement, NO_CODE)})


def retarget(text: str, path: str, moves: Mapping[str, str]) -> str:
    """The text with other targets in the place of these, under every key."""
    new = {_target(old): written for old, written in moves.items()}

    def change(text: str, file: LinksFile) -> str:
        old_targets = {node: entry.target for entry, node in _listed(file)}
        return _replace(text, {node: new[old] for node, old in old_targets.items() if old in new})

    expected = {
        entry._replace(target=_target(new[entry.target])) if entry.target in new else entry
        for entry in _entries(text, path)
    }
    return _edit(text, path, change, expected)


def retarget_marker(text: str, link: Link, project: str, path: str, symbol: str) -> str:
    """A spec's text with a link pointing at another path and symbol."""
    old, new = (targets.relative(project, target) for target in (link.path, path))
    before, old_path, after = link.written.partition(old)
    if link.symbol:
        spelled = re.escape(link.symbol).replace(r"\.", r"(?:\.|::|#)")
        before, after = (re.sub(spelled, lambda _: symbol, part) for part in (before, after))
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
    alone = rf"(?<![\w./-]){re.escape(link.written)}(?![\w/-]|\.\w)"
    if old_path:
        lines[link.line - 1] = re.sub(alone, lambda _: before + new + after, lines[link.line - 1])
    return "".join(lines)


def rename_requirement(text: str, link: Link, name: str) -> str:
    """If the new name has an entry already, the targets join it."""
    old, new = map(targets.name_key, (link.requirement, name))

    def change(text: str, file: LinksFile) -> str:
        keys = {key: targets.name_key(key.value) for key, _ in file.requirements + file.rejections}
        if new in keys.values():
            return joined(text, file)
        return _replace(text, {key: name for key in keys if keys[key] == old})

    def joined(text: str, file: LinksFile) -> str:
        moved = [(entry, node) for entry, node in _listed(file) if entry.name == old]
        text = remove_requirement(text, link.source, link.requirement)
        text = _without(text, link.source, {entry for entry, _ in moved})
        return add(text, link.source, [(entry.kind, name, node.value) for entry, node in moved])

    known = _entries(text, link.source)
    expected = {entry._replace(name=new) if entry.name == old else entry for entry in known}
    return _edit(text, link.source, change, expected)


def remove_requirement(text: str, path: str, requirement: str) -> str:
    """The text without a requirement's entry, if that has its lines to itself."""
    name = targets.name_key(requirement)

    def change(text: str, file: LinksFile) -> str:
        cuts = []
        for key, value in file.requirements:
            if targets.name_key(key.value) != name:
                continue
            last: Node = key if value.value == "" else value
            if isinstance(value, SequenceNode) and not value.flow_style:
                last = value.value[-1]
            start = text.rfind("\n", 0, key.start_mark.index) + 1
            end = text.find("\n", last.end_mark.index) + 1 or len(text)
            around = text[start : key.start_mark.index] + text[last.end_mark.index : end]
            if not around.partition("#")[0].strip(": \t\r\n"):
                cuts.append((start, end, ""))
        return yaml_edits.spliced(text, cuts)

    expected = {
        entry for entry in _entries(text, path) if (entry.kind, entry.name) != ("linked", name)
    }
    return _edit(text, path, change, expected)


def _edit(
    text: str, path: str, change: Callable[[str, LinksFile], str], expected: set[_Entry]
) -> str:
    """Apply a change, and refuse it unless it gives the expected entries.

    Through a YAML alias, one edit to the text can change several entries.
    """
    edited = yaml_edits.in_own_endings(text, lambda plain: change(plain, _read(plain, path)))
    with contextlib.suppress(FileError):
        if edited == text or _entries(edited, path) == expected:
            return edited
    if anchor := re.search(r"(?<![^\s\[,])&\S", text):
        line = text.count("\n", 0, anchor.start()) + 1
        raise FileError(path, line, "an alias shares this entry with another. Edit it by hand")
    raise FileError(path, 1, "this layout cannot be edited. Write plain lists, or edit it by hand")


def _listed(file: LinksFile) -> list[tuple[_Entry, ScalarNode]]:
    return [
        *((_Entry.of("linked", name, node.value), node) for name, node in file.linked),
        *((_Entry.of("rejected", name, node.value), node) for name, node in file.rejected),
        *((_Entry.of("lenient", "", node.value), node) for node in file.lenient),
        *((_Entry.of("advisory", "", node.value), node) for node in file.advisory),
        *((_Entry.of("pending", "", node.value), node) for node in file.pending),
    ]


def _entries(text: str, path: str) -> set[_Entry]:
    return {entry for entry, _ in _listed(_read(text, path))}


def _without(text: str, path: str, gone: set[_Entry]) -> str:
    def change(text: str, file: LinksFile) -> str:
        nodes = {node for entry, node in _listed(file) if entry in gone}
        for node in sorted(nodes, key=lambda node: -node.start_mark.index):
            text = yaml_edits.remove_item(text, file.holders[node], node)
        if file.pending and nodes.issuperset(file.pending):
            text = re.sub(r"(?im)^pending:[ \t]*(?:\[\][ \t]*)?(?:\r?\n|\Z)", "", text)
        return text

    return _edit(text, path, change, _entries(text, path) - gone)


def _target(written: str) -> tuple[str, str]:
    path, symbol = targets.split(written)
    return targets.place("", path), symbol


def _replace(text: str, values: Mapping[ScalarNode, str]) -> str:
    splices = []
    for node, value in values.items():
        anchor = f"&{node.anchor} " if node.anchor else ""
        written = anchor + yaml_edits.scalar(value, node.style)
        splices.append((node.start_mark.index, node.end_mark.index, written))
    return yaml_edits.spliced(text, splices)
