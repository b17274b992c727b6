"""The page as one read-only file. It holds tracked files and what the team shares, redacted."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from openlore_gov.decisions import privacy
from openlore_gov.errors import OpenloreError
from openlore_gov.git import history
from openlore_gov.guard import controls
from openlore_gov.learnings.desk import Desk
from openlore_gov.learnings.private import stamp
from openlore_gov.orient.study import Study
from openlore_gov.redaction import Redactor, redact_diff
from openlore_gov.tools.tool import Json
from openlore_gov.web import activity, document, learnings
from openlore_gov.web.questions import LANES, encode


class _Answers:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._kept: dict[tuple[str, ...], Json] = {}
        self.problems: list[str] = []

    def keep(self, work: Callable[[], Any], *key: str) -> Any:
        """Under the key that the page looks for. What fails is shown where it would have been."""
        try:
            kept = {"value": work()}
        except OpenloreError as error:
            kept = {"error": str(error)}
            self.problems.append(f"{error}.")
        self._kept[key] = kept
        return kept.get("value") or {}

    def ask(self, name: str, *names: str) -> Any:
        question = next(table[name] for table in LANES if name in table)
        return self.keep(lambda: question(self._study, *names), name, *names)

    def redacted(self) -> dict[str, Json]:
        redact = Redactor().redact_json
        return {
            json.dumps(redact(key), separators=(",", ":"), ensure_ascii=False): redact(
                json.loads(encode(answer))
            )
            for key, answer in self._kept.items()
        }


def export(study: Study) -> tuple[str, list[str]]:
    """The HTML, and why parts of it are missing. The study must have no untracked files."""
    study.desk.ledger.hide(privacy.of_other_private_branches(study.desk))
    answers = _Answers(study)
    answers.ask("overview")
    _code(study, answers)
    _specs(answers)
    _decisions(study, answers)
    _shared_learnings(study, answers)
    start: dict[str, object] = {"exported": stamp(), "answers": answers.redacted()}
    return document.build(start, is_served=False)[0], list(dict.fromkeys(answers.problems))


def _code(study: Study, answers: _Answers) -> None:
    paths = answers.ask("map").get("files", [])
    paths = dict.fromkeys([*paths, *(each["path"] for each in answers.ask("suggestions"))])
    for path in study.progress("Exporting", len(paths), iter(paths)):
        answers.ask("file", path)


def _specs(answers: _Answers) -> None:
    answers.ask("drift")
    answers.ask("debt")
    for spec in answers.ask("specs").get("specs", ()):
        for each in spec["requirements"]:
            answers.ask("requirement", spec["name"], each["name"])


def _decisions(study: Study, answers: _Answers) -> None:
    names = [each["id"] for each in answers.ask("decisions").get("waiting", ())]
    for entry in answers.ask("timeline"):
        names += filter(None, [entry.decision])
        if entry.adr:
            answers.ask("adr", entry.adr)
    for name in names:
        if decision := answers.ask("decision", name):
            if _is_from_unpushed_commits(study, name):
                decision.update(diff=[], moreLines=0)
            decision["diff"] = redact_diff(decision["diff"])


def _is_from_unpushed_commits(study: Study, name: str) -> bool:
    """Whether a decision's diff would show another branch's commits that no remote has."""
    objects, decision = study.workspace.objects, study.desk.ledger.require(name)
    tip = objects.commit(f"refs/heads/{decision.branch}")
    if tip is None or study.desk.branch.has(decision):
        return False
    return not history.is_published(objects, tip)


def _shared_learnings(study: Study, answers: _Answers) -> None:
    desk = Desk(study.workspace)
    listed = answers.keep(
        lambda: learnings.rows(study, [*desk.book.learnings.values()]), "learnings"
    )
    for name in (each["id"] for each in listed.get("learnings", ())):
        answers.keep(
            partial(learnings.described, desk, desk.book.learnings[name]), "learning", name
        )
    overrides = controls.overrides(study.workspace)
    answers.keep(
        lambda: activity.listed(study, list(overrides), {}, local_branches=False), "activity"
    )
