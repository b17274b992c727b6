"""Finding the tests of each scenario, by their tags or by their names."""

import re
from collections.abc import Callable, Iterable, Iterator

import msgspec
from msgspec import Struct
from tree_sitter import Node

from openlore_gov.analysis import governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.code import languages, roles
from openlore_gov.code.extraction import syntax
from openlore_gov.drift.judge import require_readable
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.ranking import terms
from openlore_gov.graph import reach
from openlore_gov.specs import parts
from openlore_gov.specs.outline import Scenario
from openlore_gov.specs.project import Project
from openlore_gov.specs.projects import is_inside

UNWRITTEN = "This test is still to be written"
TAG = re.compile(r"\s*(?:#|//)\s*openlore\s*:\s*(\{.*)", re.IGNORECASE)

_COMMENTED_OUT = re.compile(r"\s*(?:#|//)\s*(?:(?:async )?def |func |(?:it|test|TEST\w*)\()")
_TITLE = re.compile(r"""\b(?:it|test|scenario)(?:\s*\(\s*|\s+)(["'`])(.+?)\1""")


class Tag(Struct, frozen=True, rename="camel"):
    """The JSON in the `openlore:` comment above a test, which names its scenario."""

    domain: str
    requirement: str
    scenario: str
    spec_file: str = ""


class ScenarioTests(Struct):
    """A scenario, with the tests that were found for it."""

    project: Project
    spec: str
    label: str  # A name for the spec that is unique across projects.
    path: str
    requirement: str
    scenario: Scenario
    tests: list[str] = []  # Each is `path:line`, and so is `skeleton`.
    is_tagged: bool = False
    skeleton: str = ""
    model: str = ""  # The model that matched the tests. `reason` is its explanation.
    reason: str = ""

    @property
    def name(self) -> str:
        return f"{self.label} › {self.requirement} › {self.scenario.name}"

    @property
    def text(self) -> str:
        return "\n".join([self.scenario.name, *self.scenario.steps])

    @property
    def test(self) -> str:
        return self.tests[0] if self.tests else ""

    @property
    def is_skipped(self) -> bool:
        return "skip" in self.scenario.options


class Coverage(Struct, frozen=True):
    cases: list[ScenarioTests]
    problems: list[str]


def coverage(
    analysis: WorkTreeAnalysis,
    domains: Iterable[str] = (),
    folders: Iterable[str] = (),
    *,
    discover: bool = False,
) -> Coverage:
    """Every scenario with its tests. A skeleton counts as a test once its failing line is gone."""
    chosen = [governance.require_spec(analysis, name) for name in domains]
    is_searched = _folder_filter(analysis, folders)
    cases, problems = list(_cases(analysis)), list[str]()
    by_name: dict[tuple[str, ...], list[ScenarioTests]] = {}
    for case in cases:
        by_name.setdefault(_key(case.spec, case.requirement, case.scenario.name), []).append(case)
    for path in filter(is_searched, analysis.snapshot.containing("openlore", any_case=True)):
        for line, tag, is_written in _tags(analysis, path, problems):
            named = by_name.get(_key(tag.domain, tag.requirement, tag.scenario), [])
            if not named:
                names = " › ".join((tag.domain, tag.requirement, tag.scenario))
                problems.append(f"{path}:{line}: there is no scenario {names}")
            in_project = [case for case in named if is_inside(path, case.project.root)]
            for case in in_project or named:
                if is_written:
                    case.tests, case.is_tagged = [*case.tests, f"{path}:{line}"], True
                else:
                    case.skeleton = f"{path}:{line}"
    cases = [case for case in cases if not chosen or (case.project, case.spec) in chosen]
    if discover:
        _discover(cases, titles(analysis, folders))
    return Coverage(cases, problems)


def requirement_text(case: ScenarioTests) -> str:
    found = case.project.requirement(case.spec, case.requirement)
    return f"{case.requirement}\n{found[1].statement if found else ''}"


def _folder_filter(analysis: WorkTreeAnalysis, folders: Iterable[str]) -> Callable[[str], bool]:
    places = [analysis.locate(folder) for folder in folders] or [analysis.root]
    if not any(map(analysis.snapshot.entry, places)):
        raise OpenloreError(f"there is no folder {' or '.join(places)}")
    return lambda path: any(is_inside(path, place) for place in places)


def _cases(analysis: WorkTreeAnalysis) -> Iterator[ScenarioTests]:
    for project in analysis.projects:
        require_readable(project)
        for spec, path in project.spec_paths.items():
            label = governance.spec_label(analysis, project.root, spec)
            for part in parts.of(project, path):
                # In spec-kit, scenarios belong to a story. Its priority is no part of its name.
                owner = part.requirement or re.sub(r"\s*\(Priority.*", "", part.title)
                for scenario in part.scenarios:
                    case = ScenarioTests(project, spec, label, path, owner, scenario)
                    if project.format_of(spec).is_executable:
                        case.tests, case.is_tagged = [f"{path}:{scenario.line}"], True
                    yield case


def _key(*names: str) -> tuple[str, ...]:
    return tuple("".join(name.casefold().split()) for name in names)


def _tags(
    analysis: WorkTreeAnalysis, path: str, problems: list[str]
) -> Iterator[tuple[int, Tag, bool]]:
    """The line of each tag in a file, the tag, and whether its test has been written."""
    if path.lower().endswith((".md", ".mdx", ".rst", ".txt")):
        return
    lines = analysis.lines(path)
    tag_lines = [(at, match[1]) for at, line in enumerate(lines) if (match := TAG.match(line))]
    if tag_lines and (dialect := languages.graph_dialect_of(path)):
        root = syntax(dialect, analysis.content(path))[1]
        tag_lines = [(at, text) for at, text in tag_lines if _is_comment(root, at, lines[at])]
    for (at, text), (end, _) in zip(tag_lines, [*tag_lines[1:], (len(lines), "")], strict=False):
        try:
            tag = msgspec.json.decode(text, type=Tag)
        except msgspec.DecodeError as error:
            problems.append(f"{path}:{at + 1}: the tag cannot be read: {error}")
        else:
            below = next((line for line in lines[at:] if not TAG.match(line)), "")
            if _COMMENTED_OUT.match(below):
                problems.append(f"{path}:{at + 1}: the test below the tag is commented out")
                continue
            yield at + 1, tag, not any(UNWRITTEN in line for line in lines[at:end])


def _is_comment(root: Node, row: int, line: str) -> bool:
    point = (row, len(line) - len(line.lstrip()))
    node = root.named_descendant_for_point_range(point, point)
    return node is not None and "comment" in node.type


def titles(analysis: WorkTreeAnalysis, folders: Iterable[str]) -> Iterator[tuple[str, int, str]]:
    """The path, line and name of each test."""
    is_searched = _folder_filter(analysis, folders)
    for path, nodes in analysis.call_graph.by_file.items():
        if not is_searched(path):
            continue
        is_test = roles.is_test(analysis.inside_project(path)) and languages.graph_dialect_of(path)
        lines = analysis.lines(path) if is_test else []
        if not any(UNWRITTEN in line for line in lines):
            for node in nodes:
                if node.symbol and node.role == "test" and reach.is_test(node):
                    yield path, node.line, node.symbol
            for number, line in enumerate(lines, 1):
                if match := _TITLE.search(line):
                    yield path, number, match[2]


def _discover(cases: list[ScenarioTests], named: Iterable[tuple[str, int, str]]) -> None:
    """Match tests by name to the scenarios that have none.

    The test's name must have every word of the scenario's name. Its name or its path must also
    have a word of the spec's or the requirement's name.
    """
    tests = [
        (f"{path}:{line}", terms.stems(title), terms.stems(path)) for path, line, title in named
    ]
    for case in cases:
        scenario_words = terms.stems(case.scenario.name)
        if case.test or not scenario_words:
            continue
        owner_words = terms.stems(f"{case.spec} {case.requirement}")
        case.tests = [
            place
            for place, title_words, path_words in tests
            if scenario_words <= title_words and owner_words & (title_words | path_words)
        ]
