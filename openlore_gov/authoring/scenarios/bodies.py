"""Asking a model for the body of a scenario's test. The code that it writes is never run."""

import ast
import re
import textwrap
import warnings

from msgspec import Struct

from openlore_gov.analysis import function_context, governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.scenarios import scenario_coverage
from openlore_gov.authoring.scenarios.scenario_coverage import UNWRITTEN, ScenarioTests
from openlore_gov.authoring.scenarios.skeletons import Body, Framework
from openlore_gov.code import grammars
from openlore_gov.foundation import llm

_TASK = """\
Write the body of one test for the scenario, against the code that is shown. Give only the \
statements inside the test function: no signature, no enclosing braces, no Markdown and no string \
that spans lines. Assert what the scenario says, even where the code does otherwise. Call only \
what exists, and use no network, and no file outside a temporary folder. If the code that is shown \
is not enough, give an empty body."""
_SCRIPT = "Import inside the body, by `await import()` with a path from the test's file."
_NATIVE = "List the headers that it needs in `includes`, as <name> or as a quoted path."
# For each framework, a hint for the model and the tree-sitter grammar. Python is parsed by `ast`.
_FRAMEWORKS: dict[Framework, tuple[str, str]] = {
    "pytest": ("It takes no fixtures, and pytest is imported. Import inside the body.", ""),
    "vitest": (f"It is async, and `expect` is in scope. {_SCRIPT}", "typescript"),
    "playwright": (
        f"It is async, with `page`, `request` and `test.expect` in scope. {_SCRIPT}",
        "typescript",
    ),
    "gtest": (_NATIVE, "cpp"),
    "catch2": (_NATIVE, "cpp"),
}
_FUNCTIONS = {"typescript": "async function test()", "cpp": "void test()"}
_HEADER = re.compile(r'<[\w./+-]+>|"[\w./+ -]+"')
_ASSERTION = re.compile(
    r"(?m)^(?!\s*(?:#|//)).*\b(?:assert|expect\b|raises\b|EXPECT_|ASSERT_|REQUIRE|CHECK)"
)
_FAULTS = {
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]": "it holds a control character",
    rf"(?i:(?:#|//)\s*openlore\s*:)|{UNWRITTEN}": "it holds a tag or a skeleton's marker",
    r"(?m)^(?:(?:async )?def test|(?:it|test|TEST\w*)\()": "it is a whole test, not a body",
}


class TestBody(Struct):
    body: str
    includes: tuple[str, ...] = ()

    @property
    def code(self) -> str:
        return textwrap.dedent(self.body.replace("\r\n", "\n")).strip("\n").rstrip()


class Writer:
    """Called with a scenario, it returns a test body. If it returns None, `notes` says why."""

    def __init__(
        self, analysis: WorkTreeAnalysis, optional_model: llm.OptionalModel, framework: Framework
    ) -> None:
        self._analysis, self._optional_model, self._framework = analysis, optional_model, framework
        self._hint, self._grammar = _FRAMEWORKS[framework]
        self._notes: list[str] = []

    @property
    def notes(self) -> list[str]:
        return [*self._optional_model.failures, *self._notes]

    def __call__(self, case: ScenarioTests, path: str) -> Body | None:
        optional_model = self._optional_model
        if not optional_model.name:
            return None
        if not (code := _linked_code(self._analysis, case)):
            self._notes.append(f"{case.name} has a skeleton: no code is linked to it.")
            return None
        material = {
            "test-file": path,
            "requirement": scenario_coverage.requirement_text(case),
            "scenario": case.text,
            "code": llm.truncated(code, optional_model.max_characters),
        }
        task = f"{_TASK} The framework is {self._framework}. {self._hint}"
        reply = optional_model.ask(task, material, TestBody, check=self._problems)
        if reply is None:
            return None
        problems = self._problems(reply) if reply.code else ["the model gave none"]
        if problems:
            self._notes.append(f"{case.name} has a skeleton in place of a body: {problems[0]}.")
            return None
        if len(material["code"]) > optional_model.max_characters:
            self._notes.append(f"For {case.name}, the model saw only a part of the linked code.")
        includes = reply.includes if self._grammar == "cpp" else ()
        return Body(
            optional_model.name,
            reply.code.split("\n"),
            [f"#include {header}" for header in includes],
        )

    def _problems(self, reply: TestBody) -> list[str]:
        if not (code := reply.code):
            return []
        problems = [problem for pattern, problem in _FAULTS.items() if re.search(pattern, code)]
        if not _parses(code, self._grammar):
            problems.append("it does not parse")
        if not _ASSERTION.search(code):
            problems.append("it asserts nothing")
        if self._grammar == "cpp" and not all(map(_HEADER.fullmatch, reply.includes)):
            problems.append("an include is neither <name> nor a quoted path")
        return problems


def _parses(code: str, grammar: str) -> bool:
    """Whether the code parses as the body of one function, without closing that function."""
    if grammar:
        root = grammars.parse(grammar, f"{_FUNCTIONS[grammar]} {{\n{code}\n}}\n".encode())
        return not root.has_error and root.child_count == 1
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(f"def test():\n{textwrap.indent(code, '    ')}\n")
            compile(tree, "test", "exec")  # Only this refuses a stray `await` or `import *`.
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _linked_code(analysis: WorkTreeAnalysis, case: ScenarioTests) -> str:
    """The linked symbols and then their whole files, so that truncation cuts the symbols last."""
    symbols: dict[str, list[str]] = {}
    files: dict[str, None] = {}
    for link in case.project.links_of(case.spec, case.requirement):
        for node in governance.linked(analysis, link):
            files[node.file] = None
            if link.symbol and not any(node.id.startswith(f"{each}.") for each in symbols):
                symbols[node.id] = function_context.body(analysis, node)[1]
        if link.path in analysis.call_graph.by_file:  # A link to a constant has no node.
            files[link.path] = None
    texts = symbols | {path: analysis.lines(path) for path in files}
    return "\n\n".join("\n".join([f"==> {name} <==", *lines]) for name, lines in texts.items())
