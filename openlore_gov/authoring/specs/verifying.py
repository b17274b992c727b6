"""A model's second opinion on whether requirements are true of the code that they link to."""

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
    score: float  # The share that holds, of the requirements that could be judged.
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
    room = analysis.settings.generation.room
    due = [
        (path, group)
        for path in chosen
        for group in source_chunks.packed(claims[path], lambda each: len(each.text), room // 3)
    ]
    asked = [(path, _question(analysis, path, group, room)) for path, group in due]
    results = {path: Result(path, [], []) for path in chosen}
    answers = runner.ask("verification", asked)
    if runner.failures:
        raise llm.ReplyError(runner.failures[0])
    for (path, group), (_, question), reply in zip(due, asked, answers, strict=True):
        assert reply
        results[path].requirements.extend(_checks(group, reply, question.material["code"]))
        results[path].missing.extend(reply.missing * (len(group) == len(claims[path])))
    verdicts = [each.verdict for result in results.values() for each in result.requirements]
    held, judged = verdicts.count("holds"), len(verdicts) - verdicts.count("unclear")
    score = held / (judged or 1)
    verdict: Verdict = "ready" if held == judged >= len(verdicts) / 2 else "needs-review"
    verdict = "regenerate" if judged and score < threshold else verdict
    return Report(verdict, round(score, 3), threshold, len(claims), list(results.values()))


def _claims(analysis: WorkTreeAnalysis, domains: tuple[str, ...]) -> dict[str, list[_Claim]]:
    chosen = [governance.require_spec(analysis, name) for name in domains]
    found: dict[str, list[_Claim]] = {}
    for each in governance.mappings(analysis):
        if each.requirement and (not chosen or (each.project, each.spec) in chosen):
            written = parts.of(each.project, each.project.spec_paths[each.spec])
            text = next((x.text for x in written if x.requirement == each.requirement), "")
            nodes = [x for link in each.links for x in governance.linked(analysis, link)]
            for path in dict.fromkeys(node.file for node in nodes):
                own = [node for node in nodes if node.file == path]
                found.setdefault(path, []).append(_Claim(each.spec, each.requirement, text, own))
    return found


def _question(
    analysis: WorkTreeAnalysis, path: str, claims: list[_Claim], room: int
) -> llm.Question[Judgements]:
    code = "\n".join(analysis.lines(path))
    if len(code) > room:  # Then only what is linked.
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
            if not _is_founded(each, code)
        ]

    given = {"requirements": "\n\n".join(listed), "file": path, "code": code}
    return llm.Question(_TASK, given, Judgements, check)


def _checks(claims: list[_Claim], reply: Judgements, code: str) -> list[Check]:
    sound = {each.number: each for each in reply.requirements if _is_founded(each, code)}
    nothing = _Judgement(0, "unclear", "The model gave no verdict that the code bears out.", "")
    return [
        Check(claim.domain, claim.requirement, each.verdict, each.reason, each.quote.strip())
        for number, claim in enumerate(claims, 1)
        for each in [sound.get(number, nothing)]
    ]


def _is_founded(each: _Judgement, code: str) -> bool:
    quote = "".join(each.quote.split())
    return each.verdict != "contradicted" or (bool(quote) and quote in "".join(code.split()))
