"""Edits to a links file or a spec's markers that leave every other byte as it is."""

import contextlib
import re
from collections import Counter

from ruamel.yaml.nodes import ScalarNode, SequenceNode

from openlore_gov.errors import FileError
from openlore_gov.specs import targets, yaml_edits
from openlore_gov.specs.links import LinksFile
from openlore_gov.specs.records import Link


def retarget(text: str, link: Link, project: str, path: str, symbol: str) -> str:
    """The text with a link pointing at another path and symbol."""
    old, new = (targets.relative(project, each) for each in (link.path, path))
    if link.is_marker:
        return _retarget_marker(text, link, old, new, symbol)
    file = LinksFile(text, link.source)
    # `advisory` repeats a target, and must follow it.
    nodes = [node for _, node in file.linked] + file.advisory + [node for _, node in file.rejected]
    same = [node for node in nodes if _target(node.value) == (old, link.symbol)]
    return _replace(text, same, f"{new}::{symbol}" if symbol else new)


def add(text: str, path: str, requirement: str, target: str, *, section: str = "files") -> str:
    """The text with one more target for a requirement, or with no requirement under `section`."""
    keys = ["requirements", requirement] if requirement else [section]
    return yaml_edits.add_item(
        text, path, keys, target, lambda item: _target(item) == _target(target)
    )


def remove(text: str, link: Link) -> str:
    """The text without a link. A target's last link takes its place in `advisory` along."""
    name, target = link.former or link.requirement, _target(link.written)
    file = LinksFile(text, link.source)
    same = [(each, node) for each, node in file.linked if _target(node.value) == target]
    gone = [node for each, node in same if targets.same_name(each, name)]
    if len(gone) == len(same):
        gone += [node for node in file.advisory if _target(node.value) == target]
    text = _without(text, file, gone)
    if gone and name and sum(targets.same_name(each, name) for each, _ in file.linked) == 1:
        return remove_requirement(text, link.source, name)
    return text


def demand_only(before: str, after: str, path: str, requirement: str, target: str) -> None:
    """Through an alias, one edit to the text can change several entries."""

    def others(text: str) -> Counter[tuple[str, str, str]]:
        file = LinksFile(text, path)
        lists = {"linked": file.linked, "rejected": file.rejected}
        entries = [(kind, name, x.value) for kind, each in lists.items() for name, x in each]
        entries += [("advisory", requirement, each.value) for each in file.advisory]
        return Counter(
            each
            for each in entries
            if not (targets.same_name(each[1], requirement) and _target(each[2]) == _target(target))
        )

    if anchor := re.search(r"(?<![^\s\[,])&\S", before):
        expected = others(before)
        with contextlib.suppress(FileError):
            if others(after) == expected:
                return
        line = before.count("\n", 0, anchor.start()) + 1
        raise FileError(path, line, "an alias shares this entry with another. Edit it by hand")


def unreject(text: str, path: str, requirement: str, target: str) -> str:
    if "rejected" not in text.lower():  # Parsing is most of what adding a link costs.
        return text
    file = LinksFile(text, path)
    own = (node for name, node in file.rejected if targets.same_name(name, requirement))
    return _without(text, file, [node for node in own if _target(node.value) == _target(target)])


def promote(text: str, path: str, target: str) -> str:
    """The text without a target's place in `advisory`."""
    file = LinksFile(text, path)
    return _without(text, file, [x for x in file.advisory if _target(x.value) == _target(target)])


def _without(text: str, file: LinksFile, nodes: list[ScalarNode]) -> str:
    for node in sorted(nodes, key=lambda node: -node.start_mark.index):
        holder = next(
            x for x in file.lists if x is node or (isinstance(x, SequenceNode) and node in x.value)
        )
        text = yaml_edits.remove_item(text, holder, node)
    return text


def rename_requirement(text: str, link: Link, name: str) -> str:
    file = LinksFile(text, link.source)
    keys = [key for key, _ in file.requirements + file.rejections]
    if any(targets.same_name(key.value, name) for key in keys):
        return text
    return _replace(text, [k for k in keys if targets.same_name(k.value, link.requirement)], name)


def remove_requirement(text: str, path: str, requirement: str) -> str:
    """The text without a requirement's entry, if that has its lines to itself."""
    for key, value in LinksFile(text, path).requirements:
        is_block = isinstance(value, SequenceNode) and not value.flow_style
        last = value.value[-1] if is_block else value if value.value != "" else key
        start = text.rfind("\n", 0, key.start_mark.index) + 1
        end = text.find("\n", last.end_mark.index) + 1 or len(text)
        around = text[start : key.start_mark.index] + text[last.end_mark.index : end]
        if targets.same_name(key.value, requirement) and not around.partition("#")[0].strip(
            ": \t\r\n"
        ):
            return text[:start] + text[end:]
    return text


def _target(written: str) -> tuple[str, str]:
    path, symbol = targets.split(written)
    return targets.place("", path), symbol


def _replace(text: str, nodes: list[ScalarNode], value: str) -> str:
    for node in sorted(set(nodes), key=lambda node: -node.start_mark.index):
        start, end = node.start_mark.index, node.end_mark.index
        anchor = f"&{node.anchor} " if node.anchor else ""
        text = text[:start] + anchor + yaml_edits.scalar(value, node.style) + text[end:]
    return text


def _retarget_marker(text: str, link: Link, old: str, new: str, symbol: str) -> str:
    before, found, after = link.written.partition(old)
    if link.symbol:
        spelled = re.escape(link.symbol).replace(r"\.", r"(?:\.|::|#)")
        before, after = (re.sub(spelled, lambda _: symbol, part) for part in (before, after))
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
    alone = rf"(?<![\w./-]){re.escape(link.written)}(?![\w/-]|\.\w)"
    if found:
        lines[link.line - 1] = re.sub(alone, lambda _: before + new + after, lines[link.line - 1])
    return "".join(lines)
