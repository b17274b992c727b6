"""A test for each scenario that has none. Without a body, it fails until somebody writes one."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Literal

import msgspec
from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.scenarios.scenario_coverage import UNWRITTEN, Case, Tag, coverage
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.graph.inventory import listing
from openlore_gov.specs import targets
from openlore_gov.specs.lines import Lines

Framework = Literal["vitest", "playwright", "pytest", "gtest", "catch2"]

FOLDER = "spec-tests"


class _Style(Struct, frozen=True):
    """Templates. `name` is an identifier, and `title` a quoted string."""

    file: str
    head: str
    opening: str
    failure: str
    closing: str
    comment: str = "//"
    indent: str = "  "
    full_opening: str = ""  # For a test with a body, if that needs more in scope.


_STYLES: dict[Framework, _Style] = {
    # Pytest needs every test file's name to be its own.
    "pytest": _Style(
        "{spec}_{name}_test.py",
        "import pytest",
        "def test_{name}():",
        "pytest.fail({title})",
        "",
        "#",
        "    ",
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
    path: str
    spec: str
    count: int
    added: str
    is_new: bool
    bodies: int  # The tests that a model wrote.


class Body(Struct, frozen=True):
    model: str
    lines: list[str]
    preamble: list[str]  # Lines that stand above the tag.


def likely_framework(analysis: WorkTreeAnalysis) -> Framework:
    languages = Counter(node.language for node in analysis.functions)
    packages = {each.name for each in listing.packages(analysis.index) if analysis.holds(each.file)}
    main = next((name for name, _ in languages.most_common()), "")
    if main in ("C", "C++"):
        return "catch2" if analysis.snapshot.containing("<catch2/") else "gtest"
    if main in ("TypeScript", "JavaScript", "Vue", "Svelte"):
        return (
            "playwright"
            if "@playwright/test" in packages and "vitest" not in packages
            else "vitest"
        )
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
    writer: Callable[[Case, str], Body | None] | None = None,
) -> list[File]:
    """One file for each requirement. One that exists is added to, and never changed."""
    style, drafts = _STYLES[framework], FileEdits(analysis.snapshot)
    by_path: dict[str, list[Case]] = {}
    for case in coverage(analysis, domains).cases:
        if not (case.test or case.skeleton or case.is_skipped):
            name = style.file.format(spec=_snake(case.spec), name=_snake(case.requirement))
            by_path.setdefault(
                posixpath.join(case.project.root, FOLDER, case.spec, name), []
            ).append(case)
    if not dry_run and (ignored := next(filter(analysis.workspace.repo.is_ignored, by_path), None)):
        raise OpenloreError(f"git ignores {ignored}, so its tests would never count")
    # A model takes its time, so the files are read after it is done.
    wanted = [(case, path) for path, cases in by_path.items() for case in cases] if writer else []
    steps = analysis.progress("Writing", len(wanted), iter(wanted))
    bodies = {(path, case.scenario.line): writer(case, path) for case, path in steps if writer}
    files = []
    for path, cases in by_path.items():
        before = drafts.read(path)
        lines, gap = Lines(before), "\n" * (framework == "pytest")
        blocks = [] if before else [style.head]
        for case in cases:
            body, earlier = bodies.get((path, case.scenario.line)), "\n".join([before, *blocks])
            if preamble := [x for x in body.preamble if x not in earlier] if body else []:
                blocks.append("\n".join(preamble))
            blocks.append(gap + _test(style, case, earlier, body))
        lines.add_block(len(lines.items), added := "\n\n".join(blocks))
        drafts.texts[path] = str(lines)
        written = sum(bool(bodies.get((path, case.scenario.line))) for case in cases)
        files.append(File(path, cases[0].spec, len(cases), added + "\n", not before, written))
    if not dry_run:
        drafts.write(stage=False)
    return files


def _test(style: _Style, case: Case, earlier: str, body: Body | None) -> str:
    scenario = case.scenario
    for number in range(1, len(earlier) + 2):
        suffix = f" {number}" if number > 1 else ""
        # The number is added after `_snake` has shortened the name, or it could be cut off.
        name = _snake(scenario.name) + suffix.replace(" ", "_")
        plain, full = (
            template.format(
                name=name,
                pascal=_pascal(name),
                suite=_pascal(_snake(f"{case.spec} {case.requirement}")),
                title=_quoted(f"{case.spec}: {case.requirement}: {scenario.name}{suffix}"),
            )
            for template in (style.opening, style.full_opening or style.opening)
        )
        if plain not in earlier and full not in earlier:
            break
    tag = Tag(
        case.spec, case.requirement, scenario.name, targets.relative(case.project.root, case.path)
    )
    remarks = [*scenario.steps, *([f"Written by a model ({body.model})."] if body else [])]
    # In C++, a comment that ends with a backslash would swallow the next line.
    inside = [f"{style.comment} {' '.join(each.split())}".rstrip("\\ ") for each in remarks]
    inside += body.lines if body else [style.failure.format(title=_quoted(UNWRITTEN))]
    lines = [f"{style.comment} openlore: {_quoted(msgspec.to_builtins(tag))}"]
    lines += [full if body else plain, *(line and style.indent + line for line in inside)]
    return "\n".join([*lines, style.closing]).rstrip()


def _quoted(value: object) -> str:
    """As JSON, without the characters that JavaScript takes for the end of a line."""
    return (
        json.dumps(value, ensure_ascii=False)
        .replace("\u2028", "\\u2028")
        .replace("\u2029", "\\u2029")
    )


def _snake(text: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    kept = "".join(each for each in "_".join(words).lower() if f"_{each}".isidentifier())
    return kept[:60].strip("_") or "unnamed"


def _pascal(snake: str) -> str:
    return "Case" * snake[0].isdigit() + snake.title().replace("_", "")
