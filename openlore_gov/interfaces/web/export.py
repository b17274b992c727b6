"""The page as one read-only file. It holds tracked files and what the team shares, redacted."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.decisions import privacy
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history
from openlore_gov.foundation.redaction import Redactor, redact_diff
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.web import activity, document, learnings
from openlore_gov.interfaces.web.routes import QUESTIONS_BY_WORKER, encode
from openlore_gov.learnings.guard import controls
from openlore_gov.learnings.outbox import timestamp
from openlore_gov.learnings.store import LearningStore


class _Answers:
    def __init__(self, analysis: WorkTreeAnalysis) -> None:
        self._analysis = analysis
        self._kept: dict[tuple[str, ...], Json] = {}
        self.problems: list[str] = []

    def keep(self, work: Callable[[], Any], *key: str) -> Any:
        """Store an answer, or its error, under the key that the page looks for, and return it."""
        try:
            kept = {"value": work()}
        except OpenloreError as error:
            kept = {"error": str(error)}
            self.problems.append(f"{error}.")
        self._kept[key] = kept
        return kept.get("value") or {}

    def ask(self, name: str, *names: str) -> Any:
        question = next(table[name] for table in QUESTIONS_BY_WORKER if name in table)
        return self.keep(lambda: question(self._analysis, *names), name, *names)

    def redacted(self) -> dict[str, Json]:
        redact = Redactor().redact_json
        return {
            json.dumps(redact(key), separators=(",", ":"), ensure_ascii=False): redact(
                json.loads(encode(answer))
            )
            for key, answer in self._kept.items()
        }


def export(analysis: WorkTreeAnalysis) -> tuple[str, list[str]]:
    """The HTML, and why parts of it are missing. `analysis` must have no untracked files."""
    analysis.decision_store.ledger.hide(privacy.of_other_private_branches(analysis.decision_store))
    answers = _Answers(analysis)
    answers.ask("overview")
    _code(analysis, answers)
    _specs(answers)
    _suggestions(answers)
    _decisions(analysis, answers)
    _shared_learnings(analysis, answers)
    start: dict[str, object] = {"exported": timestamp(), "answers": answers.redacted()}
    return document.build(start, is_served=False)[0], list(dict.fromkeys(answers.problems))


def _code(analysis: WorkTreeAnalysis, answers: _Answers) -> None:
    paths = answers.ask("map").get("files", [])
    for path in analysis.progress("Exporting", len(paths), iter(paths)):
        for symbol in answers.ask("file", path).get("symbols", ()):
            answers.ask("likely", path, symbol)


def _specs(answers: _Answers) -> None:
    answers.ask("drift")
    answers.ask("debt")
    answers.ask("already-false")
    for finding, *_ in answers.ask("review").get("requirements", ()):
        answers.ask("passages", finding["spec"], finding["requirement"])
    for spec in answers.ask("specs").get("specs", ()):
        for each in spec["requirements"]:
            answers.ask("requirement", spec["name"], each["name"])


def _suggestions(answers: _Answers) -> None:
    suggestions = answers.ask("suggestions")
    for path in dict.fromkeys(each["path"] for each in suggestions):
        answers.ask("source", path)
    owners = ((each["label"], each["requirement"] or "") for each in suggestions if each["spec"])
    for owner in dict.fromkeys(owners):
        answers.ask("wording", *owner)


def _decisions(analysis: WorkTreeAnalysis, answers: _Answers) -> None:
    answers.ask("undecided")
    answers.ask("undecided-commits")
    names = [each["id"] for each in answers.ask("decisions").get("waiting", ())]
    for entry in answers.ask("timeline"):
        if entry.decision:
            names.append(entry.decision)
        if entry.adr:
            answers.ask("adr", entry.adr)
            answers.ask("governed", entry.adr)
    for name in names:
        if decision := answers.ask("decision", name):
            if _is_from_unpushed_commits(analysis, name):
                decision.update(diff=[], moreLines=0)
            decision["diff"] = redact_diff(decision["diff"])


def _is_from_unpushed_commits(analysis: WorkTreeAnalysis, name: str) -> bool:
    """Whether a decision's diff would show another branch's commits that no remote has."""
    objects, decision = analysis.workspace.objects, analysis.decision_store.ledger.require(name)
    tip = objects.commit(f"refs/heads/{decision.branch}")
    if tip is None or analysis.decision_store.branch.has(decision):
        return False
    return not history.is_published(objects, tip)


def _shared_learnings(analysis: WorkTreeAnalysis, answers: _Answers) -> None:
    store = LearningStore(analysis.workspace)
    listed = answers.keep(
        lambda: learnings.rows(analysis, [*store.shared.learnings.values()]), "learnings"
    )
    for name in (each["id"] for each in listed.get("learnings", ())):
        answers.keep(
            partial(learnings.described, store, store.shared.learnings[name]), "learning", name
        )
    overrides = controls.overrides(analysis.workspace)
    answers.keep(
        lambda: activity.listed(analysis, list(overrides), {}, local_branches=False), "activity"
    )
