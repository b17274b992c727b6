"""Reading Gherkin's feature files, with its makers' parser. A scenario is a requirement."""

import re
from collections.abc import Iterator
from typing import Any

from gherkin.errors import CompositeParserException, ParserException
from gherkin.parser import Parser
from gherkin.token import Token
from gherkin.token_matcher import TokenMatcher
from msgspec import Struct

from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import FileError
from openlore_gov.specs.clauses import Clause
from openlore_gov.specs.formats import names
from openlore_gov.specs.outline import Outline, Part, Scenario
from openlore_gov.specs.records import Requirement, Spec
from openlore_gov.specs.words import Words

_Node = dict[str, Any]  # Of the parser's syntax tree.

_ID_TAG = re.compile(r"@(?:\w+[:=])?([A-Z][A-Z0-9]*(?:[-_][A-Z]+)*[-_]?\d+(?:[-.]\d+)*[a-z]?)")
_PLACEHOLDER = re.compile(r"<([^<>]+)>")
_POSITION = re.compile(r"^\(\d+:\d+\): ")


class _Placed(Struct, frozen=True):
    """A scenario, with what it inherits."""

    node: _Node
    rule: str
    background: list[_Node]  # Steps.


class _Matcher(TokenMatcher):
    """behave also takes three single quotes around a doc string."""

    def match_DocStringSeparator(self, token: Token) -> bool:  # noqa: N802
        if super().match_DocStringSeparator(token):
            return True
        is_inside = self._active_doc_string_separator is not None
        return not is_inside and self._match_DocStringSeparator(token, "'''", True)


def read(text: str, path: str = "") -> Outline:
    feature = _parse(text, path)
    if not feature:
        return Outline(Spec("", Words(digest(b"")), {}, (), ()), {}, {"": text}, [])
    scenarios = list(_scenarios(feature, "", []))
    tags = [_ids(each.node) for each in scenarios]
    ids = names.unshared(tags)
    requirements, stated, texts = {}, {}, {"": text}
    parts = list(_descriptions(feature))
    for each, name, own_ids in zip(scenarios, _names(scenarios), ids, strict=True):
        node, line = each.node, _line(each.node)
        stated[name] = list(_clauses(each))
        texts[name] = "".join(f"{written}\n" for written in _written(each))
        steps = tuple(_step(step) for step in node["steps"])
        statement = " ".join(steps) or name
        words = Words(_digest(texts[name]))
        is_untitled = name != node["name"]
        requirements[name] = Requirement(name, line, statement, words, own_ids, is_untitled)
        scenario = Scenario(name, line, (*map(_step, each.background), *steps), {})
        parts.append(Part("requirements", name, line, texts[name].strip(), name, (scenario,)))
    purpose = " ".join(feature["description"].strip().split("\n\n")[0].split()) or feature["name"]
    words = Words(_digest("".join(part.title + part.text for part in parts)))
    parts.sort(key=lambda part: part.line)
    return Outline(Spec(purpose, words, requirements, (), ()), stated, texts, parts)


def _parse(text: str, path: str) -> _Node:
    try:
        document: Any = Parser().parse(text, _Matcher())
    except (CompositeParserException, ParserException) as error:
        first = error.errors[0] if isinstance(error, CompositeParserException) else error
        reason = re.sub(r"#(?=[A-Z])", "", _POSITION.sub("", str(first)))
        line = first.location["line"]
        raise FileError(path, line, f"Gherkin's parser rejects it: {reason}") from None
    return dict(document.get("feature", {}))


def _scenarios(parent: _Node, rule: str, background: list[_Node]) -> Iterator[_Placed]:
    for child in parent["children"]:
        if "background" in child:
            background = [*background, *child["background"]["steps"]]
        elif "rule" in child:
            yield from _scenarios(child["rule"], child["rule"]["name"], background)
        else:
            yield _Placed(child["scenario"], rule, background)


def _descriptions(feature: _Node) -> Iterator[Part]:
    """Of the feature and of its rules."""
    for node in (feature, *(child["rule"] for child in feature["children"] if "rule" in child)):
        text = "\n".join(line.strip() for line in node["description"].strip().split("\n"))
        yield Part("purpose", node["name"], _line(node), text or node["name"])


def _names(scenarios: list[_Placed]) -> list[str]:
    """Each one's title, or else its outcome."""
    titles = [each.node["name"] or names.shortened(_outcome(each.node)) for each in scenarios]
    return names.distinct(titles, [[each.rule, *_written(each)] for each in scenarios])


def _outcome(scenario: _Node) -> str:
    steps = scenario["steps"]
    outcomes = [step for step in steps if step["keywordType"] == "Outcome"] or steps
    return str(outcomes[0]["text"] if outcomes else scenario["keyword"])


def _ids(scenario: _Node) -> list[str]:
    """The tags that look like ids, such as `@FR-001`, with and without the `@`."""
    tags = (_ID_TAG.fullmatch(tag["name"]) for tag in scenario["tags"])
    return [name for tag in tags if tag for name in (tag[1], tag[0])]


def _written(scenario: _Placed) -> Iterator[str]:
    """Its lines after those of its backgrounds, without layout, comments and tags."""
    yield from (line.strip() for line in scenario.node["description"].splitlines())
    for step in (*scenario.background, *scenario.node["steps"]):
        yield _step(step)
        yield from (text for _, text in _argument(step))
    for examples in scenario.node["examples"]:
        if "tableHeader" in examples:
            yield f"{examples['keyword']}:"
            yield from map(_row, (examples["tableHeader"], *examples["tableBody"]))


def _clauses(scenario: _Placed) -> Iterator[Clause]:
    """A step with placeholders is followed by what each example makes of it."""
    node = scenario.node
    title = node["name"] or node["keyword"]
    if description := " ".join(node["description"].split()):
        yield Clause(_line(node) + 1, description)
    examples = list(_examples(node))
    is_condition = False
    for step in (*scenario.background, *node["steps"]):
        if step["keywordType"] != "Conjunction":
            is_condition = step["keywordType"] in ("Context", "Action")
        for line, text in ((_line(step), _step(step)), *_argument(step)):
            if not text.strip():
                continue
            is_argument = line != _line(step)
            yield Clause(line, text.strip(), title, is_condition, is_argument=is_argument)
            seen = {text}
            for row_line, values in examples:
                if (filled := _filled(text, values)) not in seen:
                    seen.add(filled)
                    yield Clause(
                        row_line, filled.strip(), title, is_condition, is_argument=is_argument
                    )


def _examples(scenario: _Node) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its values by placeholder."""
    for table in scenario["examples"]:
        for row in table["tableBody"]:
            yield _line(row), dict(zip(_cells(table["tableHeader"]), _cells(row), strict=True))


def _filled(text: str, values: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)


def _argument(step: _Node) -> Iterator[tuple[int, str]]:
    """The lines of a step's table or doc string, with their numbers."""
    if table := step.get("dataTable"):
        yield from ((_line(row), _row(row)) for row in table["rows"])
    if doc_string := step.get("docString"):
        yield from enumerate(doc_string["content"].split("\n"), _line(doc_string) + 1)


def _step(step: _Node) -> str:
    return f"{step['keyword']}{step['text']}"


def _row(row: _Node) -> str:
    return f"| {' | '.join(_cells(row))} |"


def _cells(row: _Node) -> list[str]:
    return [cell["value"] for cell in row["cells"]]


def _line(node: _Node) -> int:
    return int(node["location"]["line"])


def _digest(text: str) -> str:
    return digest("".join(text.split()).encode())
