"""Asking a model to match untagged tests to the scenarios that have no test."""

import itertools
from collections.abc import Iterable

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.scenarios import scenario_coverage
from openlore_gov.authoring.scenarios.scenario_coverage import ScenarioTests
from openlore_gov.foundation import llm
from openlore_gov.foundation.ranking import terms
from openlore_gov.foundation.wording import counted

_TEST_LINES = 40
_TASK = f"""\
Say which of the tests, if any, checks each scenario. A test matches only if it sets up what the \
scenario describes and asserts its outcome: the same subject is not enough. Name scenarios and \
tests by the text between ==> and <==, and leave out a scenario that has no match. Of each test \
you see at most {_TEST_LINES} lines. Give each reason in one sentence."""


class Match(Struct):
    scenario: str
    test: str
    reason: str


class Matches(Struct):
    matches: list[Match]


def match(
    analysis: WorkTreeAnalysis,
    optional_model: llm.OptionalModel,
    cases: list[ScenarioTests],
    folders: Iterable[str],
) -> list[str]:
    """Fill in the tests of `cases`, with one request for each requirement, and return notes."""
    by_owner: dict[tuple[str, str], list[ScenarioTests]] = {}
    for case in cases:
        if not case.test:
            by_owner.setdefault((case.path, case.requirement), []).append(case)
    tests = _untagged(analysis, folders) if by_owner and optional_model.name else {}
    stems = {place: terms.stems(text) for place, text in tests.items()}
    notes, narrowed = [], 0
    for group in analysis.progress("Matching", len(by_owner), iter(by_owner.values())):
        wanted = terms.stems(" ".join(f"{each.name} {each.text}" for each in group))
        closest = sorted(tests, key=lambda place: -len(wanted & stems[place]))
        sizes = itertools.accumulate(len(tests[place]) for place in closest)
        fitting = max(1, sum(size <= optional_model.max_characters for size in sizes))
        if fitting < len(tests):
            narrowed += 1
        if shown := {place: tests[place] for place in closest[:fitting]}:
            notes += _ask(optional_model, group, shown)
    if narrowed:
        notes.append(
            f"For {counted(narrowed, 'requirement')}, the model saw only the closest of "
            f"{len(tests):,} tests. Raise generation.chunkMaxChars, or use --test-dirs."
        )
    return [*optional_model.failures, *notes]


def _ask(
    optional_model: llm.OptionalModel, group: list[ScenarioTests], tests: dict[str, str]
) -> list[str]:
    # Scenarios are numbered, because two may have the same name.
    cases = {str(number): case for number, case in enumerate(group, 1)}
    material = {
        "requirement": scenario_coverage.requirement_text(group[0]),
        "scenarios": "\n\n".join(f"==> {name} <==\n{case.text}" for name, case in cases.items()),
        "tests": llm.truncated(
            "\n\n".join(tests.values()), optional_model.max_characters + 2 * len(tests)
        ),
    }

    def problems(reply: Matches) -> list[str]:
        unknown_tests = [
            f"there is no test {pair.test!r}" for pair in reply.matches if pair.test not in tests
        ]
        unknown_scenarios = (pair.scenario for pair in reply.matches if pair.scenario not in cases)
        return unknown_tests + [f"there is no scenario {name!r}" for name in unknown_scenarios]

    reply = optional_model.ask(_TASK, material, Matches, check=problems) or Matches([])
    for pair in reply.matches:
        if pair.test in tests and (case := cases.get(pair.scenario)):
            case.tests = [*case.tests, pair.test]
            case.model = optional_model.name
            case.reason = case.reason or " ".join(pair.reason.split())
    return [f"A match of the model's was dropped: {problem}." for problem in problems(reply)]


def _untagged(analysis: WorkTreeAnalysis, folders: Iterable[str]) -> dict[str, str]:
    """The first lines of each test that has no tag, by `path:line`."""
    tests = {}
    starts = sorted({(path, line) for path, line, _ in scenario_coverage.titles(analysis, folders)})
    for path, group in itertools.groupby(starts, lambda start: start[0]):
        lines, numbers = analysis.lines(path), [line for _, line in group]
        tags = [at for at, text in enumerate(lines, 1) if scenario_coverage.TAG.match(text)]
        for previous, line, following in zip(
            [0, *numbers], numbers, [*numbers[1:], len(lines) + 1], strict=False
        ):
            if not any(previous < at < line for at in tags):
                end = min(following, line + _TEST_LINES, *(at for at in tags if at > line))
                body = lines[line - 1 : end - 1]
                tests[f"{path}:{line}"] = "\n".join([f"==> {path}:{line} <==", *body]).rstrip()
    return tests
