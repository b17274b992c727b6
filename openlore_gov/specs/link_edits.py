"""Edits to a links file or a spec's markers that leave every other byte as it is."""

import re

from ruamel.yaml.nodes import ScalarNode, SequenceNode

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
    nodes = [node for _, node in file.linked] + file.advisory
    same = [node for node in nodes if _target(node.value) == (old, link.symbol)]
    return _replace(text, same, f"{new}::{symbol}" if symbol else new)


def add(text: str, path: str, requirement: str, target: str, *, section: str = "files") -> str:
    """The text with one more target for a requirement, or with no requirement under `section`."""
    keys = ["requirements", requirement] if requirement else [section]
    return yaml_edits.add_item(
        text, path, keys, target, lambda item: _target(item) == _target(target)
    )


def rename_requirement(text: str, link: Link, name: str) -> str:
    keys = [key for key, _ in LinksFile(text, link.source).requirements]
    if any(targets.same_name(key.value, name) for key in keys):
        return text
    return _replace(text, [k for k in keys if targets.same_name(k.value, link.requirement)], name)


def remove_requirement(text: str, path: str, requirement: str) -> str:
    """The text without a requirement's entry, if that has its lines to itself."""
    for key, value in LinksFile(text, path).requirements:
        is_block = isinstance(value, SequenceNode) and not value.flow_style
        last = value.value[-1] if is_block else value
        start = text.rfind("\n", 0, key.start_mark.index) + 1
        end = text.find("\n", last.end_mark.index) + 1 or len(text)
        around = text[start : key.start_mark.index] + text[last.end_mark.index : end]
        if targets.same_name(key.value, requirement) and not around.partition("#")[0].strip():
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
