"""Reading and editing `.openlore/rules.yaml`."""

import contextlib
import re

import msgspec
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from openlore_gov.foundation.documents import compose_yaml, decode
from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import merge_conflicts, targets, yaml_edits
from openlore_gov.specs.rule_matching import FILE, TOOLS, Matcher, Rule, pattern_of

FORMAT = "1"
_LISTS = ("paths", "except", "tools", "commands", "added", "regex")
_NEW_FILE = f"""\
# Required learnings. They hold for agents, at commit and on pull requests.
format: {FORMAT}
rules:
"""


def parse(text: str, project: str) -> list[Rule]:
    path = targets.place(project, FILE)
    if len(merge_conflicts.sides(text)) > 1:
        line = text.count("\n", 0, text.index("<<<<<<<")) + 1
        raise FileError(path, line, "a merge conflict. Run: openlore guard rules --write")
    rules: dict[str, Rule] = {}
    for node in _items(_top(text, path).get("rules")):
        rule = _rule(node, project, path)
        if rules.setdefault(rule.id, rule) is not rule:
            raise FileError(path, rule.line, f"there are two rules with the id {rule.id}")
    return list(rules.values())


def edited(data: bytes, project: str, wanted: dict[str, Rule | None]) -> bytes:
    """The file with these rules, by id, added, replaced or removed. The rest stays as it is."""
    decode(data, targets.place(project, FILE))  # It refuses what is not UTF-8 text.
    text = yaml_edits.in_own_endings(data.decode(), lambda text: _edited(text, project, wanted))
    return text.encode()


def _edited(text: str, project: str, wanted: dict[str, Rule | None]) -> str:
    path = targets.place(project, FILE)
    text, *theirs = merge_conflicts.sides(text)
    before = {rule.id: rule for rule in parse(decode(text.encode(), path), project)}
    for side in theirs:  # A conflict is settled by keeping the rules of both sides.
        wanted = {rule.id: rule for rule in parse(side, project) if rule.id not in before} | wanted
    changes = {
        name: new for name, new in wanted.items() if _no_line(before.get(name)) != _no_line(new)
    }
    if not changes:
        return text
    text = text if text.strip() else _NEW_FILE
    holder = _top(text, path).get("rules")
    if holder is None:
        text = yaml_edits.with_lines(text, len(text), ["rules:"])
    elif not _items(holder):  # It may be spelled `[]` or `null`.
        start, end = holder.start_mark.index, holder.end_mark.index
        text = text[:start].rstrip(" ") + text[end:] if end > start else text
    new = [_lines(rule) for rule in changes.values() if rule]
    gone = [index for index, name in enumerate(before) if name in changes]
    text = yaml_edits.with_blocks(text, path, "rules", gone, new)
    # The edit is read back, and refused unless it did just what was meant.
    expected = {name: _no_line(rule) for name, rule in (before | changes).items() if rule}
    with contextlib.suppress(FileError):
        if {rule.id: _no_line(rule) for rule in parse(text, project)} == expected:
            return text
    raise FileError(path, 1, "this layout cannot be edited. Write `rules` as a plain block list")


def _no_line(rule: Rule | None) -> Rule | None:
    """The rule without its line number, for comparing."""
    return msgspec.structs.replace(rule, line=0) if rule else None


def _lines(rule: Rule) -> list[str]:
    def placed(patterns: tuple[str, ...]) -> list[str]:
        return [targets.relative(rule.project, pattern) for pattern in patterns]

    lists = msgspec.to_builtins(rule.matcher)
    lists |= {"paths": placed(rule.paths), "except": placed(rule.matcher.exempt)}
    return [
        f'id: "{rule.id}"',
        f"statement: {yaml_edits.scalar(rule.statement)}",
        *(
            f"{key}: [{', '.join(map(yaml_edits.scalar, lists[key]))}]"
            for key in _LISTS
            if lists.get(key)
        ),
    ]


def _top(text: str, path: str) -> dict[str, Node]:
    """The file's top-level keys and their values."""
    try:
        root = compose_yaml(text, path)
    except FileError as fault:
        hint = ". A glob that starts with * needs quotes" if "alias" in fault.problem else ""
        raise FileError(path, fault.line, fault.problem + hint) from None
    given = _fields(root, ("format", "rules"), path) if _items(root) and root else {}
    if "format" in given and given["format"].value != FORMAT:
        raise FileError(path, _line(given["format"]), "a later format. Upgrade openlore-gov")
    return given


def _rule(node: Node, project: str, path: str) -> Rule:
    given = _fields(node, ("id", "statement", *_LISTS), path)
    texts = {
        key: tuple(_text(item, key, path) for item in _items(value)) for key, value in given.items()
    }
    if len(texts.get("id", ())) != 1 or not re.fullmatch(r"\w[\w.-]{0,63}", texts["id"][0]):
        raise FileError(path, _line(node), "a rule needs an `id` of letters, digits and dashes")
    if len(texts.get("statement", ())) != 1:
        raise FileError(path, _line(node), "a rule needs a `statement`")
    for key in ("paths", "except"):
        patterns = map(pattern_of, texts.get(key, ()))
        texts[key] = tuple(targets.place(project, pattern) for pattern in patterns)
    texts["tools"] = tuple(tool.lower() for tool in texts.get("tools", ()))
    if not set(texts["tools"]) <= set(TOOLS):
        raise FileError(path, _line(given["tools"]), f"the tools are {', '.join(TOOLS)}")
    matcher = msgspec.convert(texts, Matcher)
    if problem := matcher.problem(texts["paths"]):
        raise FileError(path, _line(node), problem)
    statement = " ".join(texts["statement"][0].split())
    return Rule(texts["id"][0], statement, texts["paths"], matcher, project, _line(node))


def _fields(node: Node, keys: tuple[str, ...], path: str) -> dict[str, Node]:
    if not isinstance(node, MappingNode):
        raise FileError(path, _line(node), f"expected the keys {', '.join(keys)}")
    given: dict[str, Node] = {}
    for key, value in node.value:
        name = str(key.value).strip().lower()
        if name not in keys:
            problem = f"unknown key {key.value!r}; the keys are {', '.join(keys)}"
            raise FileError(path, _line(key), problem)
        if name in given:
            raise FileError(path, _line(key), f"`{name}` is given twice")
        given[name] = value
    return given


def _items(node: Node | None) -> list[Node]:
    if node is None or str(node.tag).endswith(":null"):
        return []
    return list(node.value) if isinstance(node, SequenceNode) else [node]


def _text(node: Node, key: str, path: str) -> str:
    if not (isinstance(node, ScalarNode) and node.value.strip()):
        raise FileError(path, _line(node), f"`{key}` takes text")
    return str(node.value)


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1
