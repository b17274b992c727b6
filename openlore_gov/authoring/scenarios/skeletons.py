"""Writing a test for each scenario that has none. A test without a body fails until it gets one."""

import itertools
import json
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal

import msgspec
from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.scenarios.scenario_coverage import (
    UNWRITTEN,
    ScenarioTests,
    Tag,
    coverage,
)
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.graph.inventory import listing
from openlore_gov.specs import targets
from openlore_gov.specs.lines import Lines

Framework = Literal["vitest", "playwright", "pytest", "gtest", "catch2"]

FOLDER = "spec-tests"


class _Style(Struct, frozen=True):
    """A framework's templates. In them, `name` is an identifier and `title` is a quoted string."""

    file: str
    head: str
    opening: str
    failure: str
    closing: str
    comment: str = "//"
    indent: str = "  "
    full_opening: str = ""  # The opening of a test with a body, if that needs more in scope.
    gap: str = ""  # Put before each test, in addition to one blank line.


_STYLES: dict[Framework, _Style] = {
    # Pytest needs every test file to have a different name.
    "pytest": _Style(
        "{spec}_{name}_test.py",
        "import pytest",
        "def test_{name}():",
        "pytest.fail({title})",
        "",
        comment="#",
        indent="    ",
        gap="\n",
    ),
    "vitest": _Style(
        "{name}.spec.ts",
        'import { test } from "vitest";',
        "test({title}, () => {{",
        "throw new Error({title});",
        "});",
        full_opening="test({title}, async ({{ expect }}) => {{",
    ),
    "playwright": _Style(
        "{name}.spec.ts",
        'import { test } from "@playwright/test";',
        "test({title}, async () => {{",
        "throw new Error({title});",
        "});",
        full_opening="test({title}, async ({{ page, request }}) => {{",
    ),
    "gtest": _Style(
        "{name}_test.cpp",
        "#include <gtest/gtest.h>",
        "TEST({suite}, {pascal}) {{",
        "FAIL() << {title};",
        "}",
    ),
    "catch2": _Style(
        "{name}_test.cpp",
        "#include <catch2/catch_test_macros.hpp>",
        "TEST_CASE({title}) {{",
        "FAIL({title});",
        "}",
    ),
}


class File(Struct, frozen=True):
    """The tests that were added to one file."""

    path: str
    spec: str
    count: int
    added: str
    is_new: bool
    bodies: int  # How many of the tests a model wrote.


class Body(Struct, frozen=True):
    model: str
    lines: list[str]
    preamble: list[str]  # Lines that stand above the tag.


def likely_framework(analysis: WorkTreeAnalysis) -> Framework:
    languages = Counter(node.language for node in analysis.functions)
    packages = {
        each.name for each in listing.packages(analysis.index) if analysis.is_in_project(each.file)
    }
    main = next((name for name, _ in languages.most_common()), "")
    if main in ("C", "C++"):
        return "catch2" if analysis.snapshot.containing("<catch2/") else "gtest"
    if main in ("TypeScript", "JavaScript", "Vue", "Svelte"):
        if "@playwright/test" in packages and "vitest" not in packages:
            return "playwright"
        return "vitest"
    if main != "Python":
        raise OpenloreError(
            f"no framework suits {main or 'a project with no code'}. "
            f"Name one of {', '.join(_STYLES)}"
        )
    return "pytest"


def generate(
    analysis: WorkTreeAnalysis,
    domains: Iterable[str],
    framework: Framework,
    *,
    dry_run: bool,
    writer: Callable[[ScenarioTests, str], Body | None] | None = None,
) -> list[File]:
    """Write the missing tests, in one file per requirement. An existing file is only added to."""
    style, edits = _STYLES[framework], FileEdits(analysis.snapshot)
    by_path: dict[str, list[ScenarioTests]] = {}
    for case in coverage(analysis, domains).cases:
        if not (case.test or case.skeleton or case.is_skipped):
            name = style.file.format(spec=_snake(case.spec), name=_snake(case.requirement))
            path = posixpath.join(case.project.root, FOLDER, case.spec.lstrip("."), name)
            by_path.setdefault(path, []).append(case)
    if not dry_run:
        for path in by_path:
            if analysis.workspace.repo.is_ignored(path):
                raise OpenloreError(f"git ignores {path}, so its tests would never count")
    # A model is slow, so the files are only read once it has finished.
    bodies: dict[str, dict[int, Body]] = {path: {} for path in by_path}
    if writer:
        wanted = [(case, path) for path, cases in by_path.items() for case in cases]
        for case, path in analysis.progress("Writing", len(wanted), iter(wanted)):
            if body := writer(case, path):
                bodies[path][case.scenario.line] = body
    files = [_append(edits, path, style, cases, bodies[path]) for path, cases in by_path.items()]
    if not dry_run:
        edits.write(stage=False)
    return files


def _append(
    edits: FileEdits, path: str, style: _Style, cases: list[ScenarioTests], bodies: dict[int, Body]
) -> File:
    """Add a test for each case to a file. `bodies` is keyed by the line of the scenario."""
    before = edits.read(path)
    blocks = [] if before else [style.head]
    for case in cases:
        body = bodies.get(case.scenario.line)
        earlier = "\n".join([before, *blocks])
        if body and (preamble := [line for line in body.preamble if line not in earlier]):
            blocks.append("\n".join(preamble))
        blocks.append(style.gap + _test(style, case, earlier, body))
    added = "\n\n".join(blocks)
    lines = Lines(before)
    lines.add_block(len(lines.items), added)
    edits.texts[path] = str(lines)
    return File(path, cases[0].spec, len(cases), added + "\n", not before, len(bodies))


def _test(style: _Style, case: ScenarioTests, earlier: str, body: Body | None) -> str:
    """The text of one test with its tag. `earlier` is the text above it in the file."""
    scenario = case.scenario
    spec_path = targets.relative(case.project.root, case.path)
    tag = Tag(case.spec, case.requirement, scenario.name, spec_path)
    remarks = list(scenario.steps)
    plain_opening, full_opening = _unused_openings(style, case, earlier)
    if body:
        remarks.append(f"Written by a model ({body.model}).")
        opening, statements = full_opening, body.lines
    else:
        opening, statements = plain_opening, [style.failure.format(title=_quoted(UNWRITTEN))]
    # In C++, a comment that ends with a backslash would swallow the next line.
    comments = [f"{style.comment} {' '.join(remark.split())}".rstrip("\\ ") for remark in remarks]
    indented = [style.indent + line if line else "" for line in (*comments, *statements)]
    tag_line = f"{style.comment} openlore: {_quoted(msgspec.to_builtins(tag))}"
    return "\n".join([tag_line, opening, *indented, style.closing]).rstrip()


def _unused_openings(style: _Style, case: ScenarioTests, earlier: str) -> tuple[str, str]:
    """A test's first line, without and with a body. It is numbered if its name is taken."""
    for number in itertools.count(1):
        name = _snake(case.scenario.name)
        title = f"{case.spec}: {case.requirement}: {case.scenario.name}"
        if number > 1:  # This comes after `_snake`, which could cut the number off.
            name += f"_{number}"
            title += f" {number}"
        plain, full = (
            template.format(
                name=name,
                pascal=_pascal(name),
                suite=_pascal(_snake(f"{case.spec} {case.requirement}")),
                title=_quoted(title),
            )
            for template in (style.opening, style.full_opening or style.opening)
        )
        if plain not in earlier and full not in earlier:
            break
    return plain, full


def _quoted(value: object) -> str:
    """As JSON, without the characters that JavaScript takes for the end of a line."""
    return (
        json.dumps(value, ensure_ascii=False)
        .replace("\u2028", "\\u2028")
        .replace("\u2029", "\\u2029")
    )


def _snake(text: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    kept = "".join(
        character for character in "_".join(words).lower() if f"_{character}".isidentifier()
    )
    return kept[:60].strip("_") or "unnamed"


def _pascal(snake: str) -> str:
    name = snake.title().replace("_", "")
    return f"Case{name}" if snake[0].isdigit() else name
