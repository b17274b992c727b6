"""Which scenarios have a test."""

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
from openlore_gov.specs.parts import Scenario
from openlore_gov.specs.project import Project
from openlore_gov.specs.projects import is_inside

UNWRITTEN = "This test is still to be written"
TAG = re.compile(r"\s*(?:#|//)\s*openlore\s*:\s*(\{.*)", re.IGNORECASE)

_COMMENTED_OUT = re.compile(r"\s*(?:#|//)\s*(?:(?:async )?def |func |(?:it|test|TEST\w*)\()")
_TITLE = re.compile(r"""\b(?:it|test|scenario)(?:\s*\(\s*|\s+)(["'`])(.+?)\1""")


class Tag(Struct, frozen=True, rename="camel"):
    domain: str
    requirement: str
    scenario: str
    spec_file: str = ""


class Case(Struct):
    project: Project
    spec: str
    label: str  # The spec among those of all projects.
    path: str
    requirement: str
    scenario: Scenario
    tests: list[str] = []  # Each is a path and a line, as is `skeleton`.
    is_tagged: bool = False
    skeleton: str = ""
    model: str = ""  # The one that matched the tests, and why.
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
    cases: list[Case]
    problems: list[str]


def coverage(
    analysis: WorkTreeAnalysis,
    domains: Iterable[str] = (),
    folders: Iterable[str] = (),
    *,
    discover: bool = False,
) -> Coverage:
    """A skeleton counts once its failing line is gone."""
    chosen = [governance.require_spec(analysis, name) for name in domains]
    is_searched = _searching(analysis, folders)
    cases, problems = list(_cases(analysis)), list[str]()
    by_name: dict[tuple[str, ...], list[Case]] = {}
    for each in cases:
        by_name.setdefault(_key(each.spec, each.requirement, each.scenario.name), []).append(each)
    for path in filter(is_searched, analysis.snapshot.containing("openlore", any_case=True)):
        for line, tag, is_written in _tags(analysis, path, problems):
            named = by_name.get(_key(tag.domain, tag.requirement, tag.scenario), [])
            if not named:
                names = " › ".join((tag.domain, tag.requirement, tag.scenario))
                problems.append(f"{path}:{line}: there is no scenario {names}")
            for each in [x for x in named if is_inside(path, x.project.root)] or named:
                if is_written:
                    each.tests, each.is_tagged = [*each.tests, f"{path}:{line}"], True
                else:
                    each.skeleton = f"{path}:{line}"
    cases = [each for each in cases if not chosen or (each.project, each.spec) in chosen]
    if discover:
        _discover(cases, titles(analysis, folders))
    return Coverage(cases, problems)


def requirement_text(case: Case) -> str:
    found = case.project.requirement(case.spec, case.requirement)
    return f"{case.requirement}\n{found[1].statement if found else ''}"


def _searching(analysis: WorkTreeAnalysis, folders: Iterable[str]) -> Callable[[str], bool]:
    places = [analysis.locate(folder) for folder in folders] or [analysis.root]
    if not any(map(analysis.snapshot.entry, places)):
        raise OpenloreError(f"there is no folder {' or '.join(places)}")
    return lambda path: any(is_inside(path, place) for place in places)


def _cases(analysis: WorkTreeAnalysis) -> Iterator[Case]:
    for project in analysis.projects:
        require_readable(project)
        for spec, path in project.spec_paths.items():
            label = governance.spec_label(analysis, project.root, spec)
            for part in parts.of(project, path):
                yield from (
                    Case(project, spec, label, path, part.requirement, x) for x in part.scenarios
                )


def _key(*names: str) -> tuple[str, ...]:
    return tuple("".join(name.casefold().split()) for name in names)


def _tags(
    analysis: WorkTreeAnalysis, path: str, problems: list[str]
) -> Iterator[tuple[int, Tag, bool]]:
    if path.lower().endswith((".md", ".mdx", ".rst", ".txt")):
        return
    lines = analysis.lines(path)
    found = [(at, match[1]) for at, line in enumerate(lines) if (match := TAG.match(line))]
    if found and (dialect := languages.graph_dialect_of(path)):
        root = syntax(dialect, analysis.content(path))[1]
        found = [(at, text) for at, text in found if _is_comment(root, at, lines[at])]
    for (at, text), (end, _) in zip(found, [*found[1:], (len(lines), "")], strict=False):
        try:
            tag = msgspec.json.decode(text, type=Tag)
        except msgspec.DecodeError as error:
            problems.append(f"{path}:{at + 1}: the tag cannot be read: {error}")
        else:
            if _COMMENTED_OUT.match(next((x for x in lines[at:] if not TAG.match(x)), "")):
                problems.append(f"{path}:{at + 1}: the test below the tag is commented out")
                continue
            yield at + 1, tag, not any(UNWRITTEN in line for line in lines[at:end])


def _is_comment(root: Node, row: int, line: str) -> bool:
    point = (row, len(line) - len(line.lstrip()))
    node = root.named_descendant_for_point_range(point, point)
    return node is not None and "comment" in node.type


def titles(analysis: WorkTreeAnalysis, folders: Iterable[str]) -> Iterator[tuple[str, int, str]]:
    """The path, line and name of each test."""
    is_searched = _searching(analysis, folders)
    for path, nodes in analysis.call_graph.by_file.items():
        if not is_searched(path):
            continue
        is_test = roles.is_test(analysis.inside_project(path)) and languages.graph_dialect_of(path)
        lines = analysis.lines(path) if is_test else []
        if not any(UNWRITTEN in line for line in lines):
            named = (x for x in nodes if x.symbol and x.role == "test" and reach.is_test(x))
            yield from ((path, node.line, node.symbol) for node in named)
            yield from (
                (path, at, x[2]) for at, line in enumerate(lines, 1) if (x := _TITLE.search(line))
            )


def _discover(cases: list[Case], named: Iterable[tuple[str, int, str]]) -> None:
    """A test's name has every word of the scenario's, and it or its path a word of the owner's."""
    tests = [
        (f"{path}:{line}", terms.stems(title), terms.stems(path)) for path, line, title in named
    ]
    for each in (each for each in cases if not each.test):
        own, owner = terms.stems(each.scenario.name), terms.stems(f"{each.spec} {each.requirement}")
        fitting = (x for x, title, path in tests if own and own <= title and owner & (title | path))
        each.tests = list(fitting)
