"""Asking a model whether requirements are true of the code that they link to."""

import random
from typing import Annotated, Literal

from msgspec import Meta, Struct

from openlore_gov.analysis import function_context, governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.specs import source_chunks
from openlore_gov.authoring.specs.stage_runner import StageRunner
from openlore_gov.foundation import llm
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph.records import Node
from openlore_gov.specs import parts

Verdict = Literal["ready", "needs-review", "regenerate"]

_TASK = """\
Judge each numbered requirement against the code. It `holds` if the code does what it says. It is \
`contradicted` if the code does something else: then copy the line that shows it into `quote`, \
exactly. It is `unclear` if that depends on code that is not shown. Give a short reason. Then list \
under `missing` any important behaviour of this code that a user or a caller would rely on and no \
requirement states."""


class _Judgement(Struct):
    number: int
    verdict: Literal["holds", "contradicted", "unclear"]
    reason: str
    quote: Annotated[str, Meta(description="Empty unless it is contradicted")]


class Judgements(Struct):
    requirements: list[_Judgement]
    missing: list[str]


class Check(Struct, frozen=True):
    domain: str
    requirement: str
    verdict: str
    reason: str
    quote: str


class Result(Struct, frozen=True):
    file: str
    requirements: list[Check]
    missing: list[str]


class Report(Struct, frozen=True, rename="camel"):
    verdict: Verdict
    score: float  # Of the requirements that could be judged, the share that holds.
    threshold: float
    linked_files: int
    results: list[Result]


class _Claim(Struct, frozen=True):
    domain: str
    requirement: str
    text: str
    functions: list[Node]


def verify(
    analysis: WorkTreeAnalysis,
    runner: StageRunner,
    *,
    samples: int,
    threshold: float,
    files: tuple[str, ...],
    domains: tuple[str, ...],
) -> Report:
    claims = _claims(analysis, domains)
    named = [analysis.file(each).path for each in files]
    if unlinked := [path for path in named if path not in claims]:
        raise OpenloreError(f"no requirement is linked to {unlinked[0]}. Run: openlore link")
    if not claims:
        raise OpenloreError("no requirement is linked to code. Run: openlore link")
    # The same files each time, so that a rerun is free and two scores can be compared.
    chosen = named or sorted(claims, key=lambda path: random.Random(path).random())[:samples]
    room = analysis.settings.generation.max_characters
    batches = [
        (path, group)
        for path in chosen
        for group in source_chunks.packed(claims[path], lambda each: len(each.text), room // 3)
    ]
    questions = [(path, _question(analysis, path, group, room)) for path, group in batches]
    results = {path: Result(path, [], []) for path in chosen}
    answers = runner.ask("verification", questions)
    if runner.failures:
        raise llm.ReplyError(runner.failures[0])
    for (path, group), (_, question), reply in zip(batches, questions, answers, strict=True):
        assert reply
        results[path].requirements.extend(_checks(group, reply, question.material["code"]))
        # The model can only tell what is missing if it saw all of the file's requirements.
        if len(group) == len(claims[path]):
            results[path].missing.extend(reply.missing)
    verdicts = [each.verdict for result in results.values() for each in result.requirements]
    held, judged = verdicts.count("holds"), len(verdicts) - verdicts.count("unclear")
    score = held / (judged or 1)
    verdict: Verdict
    if judged and score < threshold:
        verdict = "regenerate"
    elif held == judged and judged >= len(verdicts) / 2:
        verdict = "ready"
    else:
        verdict = "needs-review"
    return Report(verdict, round(score, 3), threshold, len(claims), list(results.values()))


def _claims(analysis: WorkTreeAnalysis, domains: tuple[str, ...]) -> dict[str, list[_Claim]]:
    """For each linked file, the requirements that link to it."""
    chosen = [governance.require_spec(analysis, name) for name in domains]
    by_path: dict[str, list[_Claim]] = {}
    for mapping in governance.mappings(analysis):
        if mapping.requirement and (not chosen or (mapping.project, mapping.spec) in chosen):
            spec_parts = parts.of(mapping.project, mapping.project.spec_paths[mapping.spec])
            text = next(
                (part.text for part in spec_parts if part.requirement == mapping.requirement), ""
            )
            nodes = [node for link in mapping.links for node in governance.linked(analysis, link)]
            for path in dict.fromkeys(node.file for node in nodes):
                in_file = [node for node in nodes if node.file == path]
                by_path.setdefault(path, []).append(
                    _Claim(mapping.spec, mapping.requirement, text, in_file)
                )
    return by_path


def _question(
    analysis: WorkTreeAnalysis, path: str, claims: list[_Claim], room: int
) -> llm.Question[Judgements]:
    code = "\n".join(analysis.lines(path))
    if len(code) > room:  # The file is too large, so only the linked functions are sent.
        spans = (
            function_context.body(analysis, node) for each in claims for node in each.functions
        )
        lines = {at: line for first, body in spans for at, line in enumerate(body, first)}
        code = "\n".join(lines[at] for at in sorted(lines))
    code = llm.truncated(code, room)
    listed = (f"{n}. {each.requirement}\n{each.text}" for n, each in enumerate(claims, 1))

    def check(reply: Judgements) -> list[str]:
        absent = set(range(1, len(claims) + 1)) - {each.number for each in reply.requirements}
        return [f"requirement {n} is not judged" for n in sorted(absent)] + [
            f"the quote for requirement {each.number} is not in the code"
            for each in reply.requirements
            if not _is_supported(each, code)
        ]

    material = {"requirements": "\n\n".join(listed), "file": path, "code": code}
    return llm.Question(_TASK, material, Judgements, check)


def _checks(claims: list[_Claim], reply: Judgements, code: str) -> list[Check]:
    supported = {each.number: each for each in reply.requirements if _is_supported(each, code)}
    unclear = _Judgement(0, "unclear", "The model gave no verdict that the code bears out.", "")
    checks = []
    for number, claim in enumerate(claims, 1):
        judgement = supported.get(number, unclear)
        quote = judgement.quote.strip()
        checks.append(
            Check(claim.domain, claim.requirement, judgement.verdict, judgement.reason, quote)
        )
    return checks


def _is_supported(judgement: _Judgement, code: str) -> bool:
    """A verdict of `contradicted` only counts if its quote really is in the code."""
    quote = "".join(judgement.quote.split())
    return judgement.verdict != "contradicted" or (bool(quote) and quote in "".join(code.split()))
