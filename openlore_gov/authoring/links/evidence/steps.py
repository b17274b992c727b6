"""The product's code that the steps of a Gherkin scenario run."""

import functools
import math
import re
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links.evidence import step_patterns
from openlore_gov.authoring.links.evidence.pointers import (
    Pointer,
    called_between,
    divided,
    in_product,
    node_at,
)
from openlore_gov.authoring.links.evidence.step_patterns import Definition
from openlore_gov.graph.records import Node
from openlore_gov.specs import parts
from openlore_gov.specs.project import Project
from openlore_gov.specs.projects import is_inside

_WEIGHT = 5  # For code that only one scenario reaches.
_LEAST_WEIGHT = 1
_BLOCK_LINES = 40
_ENGLISH_KEYWORDS = ("Given", "When", "Then", "And", "But", "*")


class _Step(Struct, frozen=True):
    place: str
    pattern: re.Pattern[str]
    called: list[Node]


def pointers(analysis: WorkTreeAnalysis, project: Project, specs: list[str]) -> Iterator[Pointer]:
    """The more scenarios reach some code, the less that says of any of them."""
    scenarios = [
        (spec, part)
        for spec in specs
        if project.format_of(spec).name == "gherkin"
        for part in parts.of(project, project.spec_paths[spec])
        if part.requirement
    ]
    steps = list(_steps(analysis, project)) if scenarios else []

    @functools.cache
    def matching(line: str) -> list[_Step]:
        texts = _without_keyword(line)
        return [step for step in steps if any(map(step.pattern.search, texts))]

    reached: dict[Node, dict[tuple[str, str], _Step]] = {}
    for spec, part in scenarios:
        # A doc string may hold a further feature, which the scenario runs.
        inner = (x for x in part.text.split("\n") if x.lstrip().startswith(_ENGLISH_KEYWORDS))
        for line in (*(step for each in part.scenarios for step in each.steps), *inner):
            for step in matching(line):
                for node in step.called:
                    reached.setdefault(node, {}).setdefault((spec, part.requirement), step)
    for node, users in reached.items():
        rarity = 1 - math.log(len(users)) / math.log(len(scenarios) + 1)
        for (spec, name), step in users.items():
            if (weight := divided(_WEIGHT * rarity, len(step.called))) >= _LEAST_WEIGHT:
                yield Pointer(
                    spec=spec,
                    requirement=name,
                    kind="step",
                    path=node.file,
                    node=node.key,
                    weight=weight,
                    reason=f"its step defined at {step.place} calls it",
                )


def _without_keyword(line: str) -> list[str]:
    """The ways to read a step. In other languages a keyword has up to three words."""
    words = re.sub(r"<[^<>]+>", "1", line.strip().partition("\n")[0]).split(" ")
    lengths = [1] if words[0] in _ENGLISH_KEYWORDS else range(4)
    return [" ".join(words[length:]) for length in lengths]


def _steps(analysis: WorkTreeAnalysis, project: Project) -> Iterator[_Step]:
    for path in analysis.call_graph.by_file:
        if not is_inside(path, project.root):
            continue
        text = "\n".join(analysis.lines(path))
        found = list(step_patterns.definitions(text, is_python=path.endswith(".py")))
        ends = [*(each.line - 1 for each in found[1:]), len(analysis.lines(path))]
        for each, end in zip(found, ends, strict=False):
            if called := _called(analysis, path, each, min(end, each.line + _BLOCK_LINES)):
                yield _Step(f"{path}:{each.line}", each.pattern, called)


def _called(analysis: WorkTreeAnalysis, path: str, step: Definition, end: int) -> list[Node]:
    graph, lines = analysis.call_graph, analysis.lines(path)
    if step.handler:
        handlers = graph.matching(step.handler, path) or graph.matching(step.handler)
        return in_product(graph, handlers if len(handlers) == 1 else [])
    if step.is_decorator:
        node = node_at(graph.by_file[path], lines, step.line)
        return called_between(graph, path, node.line, node.end_line) if node else []
    called = called_between(graph, path, step.line, end)
    # A block runs in Cucumber's world, whose methods the graph cannot resolve.
    for name in re.findall(r"\b\w+(?:_|[a-z][A-Z])\w+", "\n".join(lines[step.line : end])):
        namesakes = [node for node in graph.matching(name) if node.name == name]
        if len(namesakes) == 1 and namesakes[0].is_function:
            called += in_product(graph, namesakes)
    return list(dict.fromkeys(called))
