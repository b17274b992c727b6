"""Learnings with the conversations that they came from, their review, and the two modes."""

import base64
import os
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.foundation import config, documents
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.interfaces.mcp.tools.tool import Json
from openlore_gov.interfaces.reports import learnings as shown
from openlore_gov.interfaces.web import version
from openlore_gov.learnings import composing, conflicts, images, operations, policy, review
from openlore_gov.learnings.composing import Changes
from openlore_gov.learnings.guard import controls, starter
from openlore_gov.learnings.guard.saved_state import SavedState
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.review import Reviewer, Settlement
from openlore_gov.learnings.store import LearningStore
from openlore_gov.specs import rule_matching


def listing(analysis: WorkTreeAnalysis) -> Json:
    store = operations.open_store(analysis.workspace)
    git_config, team = analysis.workspace.repo.settings, store.policy.settings
    return rows(analysis, operations.list_learnings(store)) | {
        "modes": {
            "learning": {
                "now": store.policy.learning_mode,
                "team": team.learnings.mode,
                "isOwn": policy.LEARN in git_config,
            },
            "guard": {
                "now": store.policy.guard_mode,
                "team": team.guard.mode,
                "isOwn": policy.GUARD in git_config,
            },
        },
        "override": SavedState(analysis.workspace.private_dir).override,
        "problems": store.shared.problems,
    }


def rows(analysis: WorkTreeAnalysis, learnings: list[Learning]) -> Json:
    contested = _contested(analysis, version.of_git(analysis))
    return {
        "learnings": [
            shown.brief(each)
            | {"status": each.status, "waits": each.status == "pending" or each.id in contested}
            for each in learnings
        ]
    }


def detail(analysis: WorkTreeAnalysis, name: str) -> Json:
    store = LearningStore(analysis.workspace)
    learning = store.require(name)
    turns = [
        {"capture": capture.id, "role": capture.role, "text": capture.text}
        | {"images": [replace(each, file=os.path.basename(each.file)) for each in attached]}
        for capture, attached in shown.evidence(store, learning)
    ]
    return described(store, learning) | {"conversation": turns}


def described(store: LearningStore, learning: Learning) -> Json:
    """Return a learning without its conversation, which is private."""
    return shown.as_json(store, learning) | {
        "seen": _seen(learning),
        "stops": shown.describe_rule(learning.rule) if learning.rule else "",
        "conflicts": [shown.brief(each) for each in shown.conflicting(store, learning)],
        "missing": shown.missing_paths(store, learning),
    }


def image(analysis: WorkTreeAnalysis, capture: str, name: str) -> str:
    """Return an image as a data URL. The ending of its name is the format of its content."""
    outbox = LearningStore(analysis.workspace).outbox
    attached = images.of(outbox, int(capture)) if capture.isdecimal() else []
    for each in attached:
        if os.path.basename(each.file) == name and (data := documents.read_if_there(each.file)):
            return f"data:image/{name.rpartition('.')[2]};base64,{base64.b64encode(data).decode()}"
    raise OpenloreError("that image is no longer kept")


class Wording(Struct, kw_only=True):
    statement: str
    paths: list[str]  # From the repository's root.
    topics: list[str]


def conflicts_if_reworded(analysis: WorkTreeAnalysis, name: str, wording: str) -> list[Json]:
    """Return what a learning would conflict with. `wording` is a `Wording` as JSON, or null."""
    try:
        given = msgspec.json.decode(wording, type=Wording | None)
    except msgspec.DecodeError as error:
        raise OpenloreError(f"the wording cannot be read: {error}") from None
    store = LearningStore(analysis.workspace)
    learning = _reworded(analysis.workspace.repo, store.require(name), given)
    return [shown.brief(each) for each in conflicts.among(learning, store.shared.active)]


def add(analysis: WorkTreeAnalysis, actor: Actor, given: Wording) -> dict[str, str]:
    store = operations.open_store(analysis.workspace)
    learning, is_new = review.add(store, _from_root(analysis.workspace.repo, given), actor)
    if not is_new:
        message = f"This is known already, and {learning.status}."
    elif learning.status == "active":
        message = "Approved, as the mode is automatic."
    else:
        message = "Proposed."
    return {"message": message, "id": learning.id}


class Review(Struct, kw_only=True):
    id: str
    seen: str
    verb: Literal["approve", "edit", "decline", "forget"]
    wording: Wording | None = None  # If it was changed.
    settlement: Literal["replace", "keep_both", "compatible"] | None = None
    against: list[str] = []  # The conflicts that the page showed.


def review_learning(analysis: WorkTreeAnalysis, actor: Actor, given: Review) -> str:
    store, repo = LearningStore(analysis.workspace), analysis.workspace.repo
    learning, reviewer = store.require(given.id), Reviewer(store, actor)
    version.require_seen(given.seen, _seen(learning), "that learning")
    if given.verb == "decline":
        result = reviewer.decline(learning)
        message = "Declined."
    elif given.verb == "forget":
        result = reviewer.forget(learning)
        message = f"{result.status.capitalize()}."
    else:
        learning = _reworded(repo, learning, given.wording)
        settlement = _settlement(store, learning, given)
        if given.verb == "approve":
            result = reviewer.approve(learning, settlement)
            message = "Approved."
        else:
            result = reviewer.edit(learning, settlement)
            message = "Saved."
    if reviewer.staged:
        message += f" Commit {', '.join(reviewer.staged)}."
    if reviewer.needs_hooks:
        message += " For it to hold at commit, run `openlore hooks install`."
    if result.status not in ("pending", "declined"):
        message += " To share this: `openlore sync`"
    return message


def _settlement(store: LearningStore, learning: Learning, given: Review) -> Settlement:
    """The person's choice holds only if the page showed every conflict. If not, they are asked."""
    others = conflicts.among(learning, store.shared.active)
    if any(each.id not in given.against for each in others):
        return Settlement()
    if given.settlement == "replace" and not (others or learning.replaces):
        raise OpenloreError("this no longer conflicts with anything, so nothing was replaced")
    return Settlement(
        replace=given.settlement == "replace",
        keep_both=given.settlement == "keep_both",
        compatible=given.settlement == "compatible",
    )


class LearningMode(Struct, tag="learning", tag_field="of"):
    mode: config.LearningMode | None  # With None, the team's.


class GuardMode(Struct, tag="guard", tag_field="of"):
    mode: config.GuardMode | None


def set_mode(analysis: WorkTreeAnalysis, actor: Actor, given: LearningMode | GuardMode) -> str:
    if isinstance(given, GuardMode):
        guard_mode = controls.set_mode(analysis.workspace, given.mode)
        said = f"In this clone, the guard's mode is {guard_mode}."
        if guard_mode == "enforce" and starter.missing(LearningStore(analysis.workspace)):
            said += " For starter rules against destroying work, run `openlore guard starter`."
        return said
    learning_mode = operations.set_mode(analysis.workspace, given.mode)
    return f"In this clone, the mode of learning is {learning_mode}."


def _reworded(repo: Repository, learning: Learning, wording: Wording | None) -> Learning:
    if wording is None:
        return learning
    content = composing.changed(repo, learning.content, _from_root(repo, wording))
    return replace(learning, content=content)


def _from_root(repo: Repository, wording: Wording) -> Changes:
    """Make the paths absolute, as `Changes` would otherwise read them from the user's folder."""
    paths = [repo.path(rule_matching.pattern_of(each).lstrip("/")) for each in wording.paths]
    is_wide = not (paths or wording.topics)
    return Changes(
        statement=wording.statement, paths=paths, topics=wording.topics, everywhere=is_wide
    )


def _seen(learning: Learning) -> str:
    return digest(ascii((learning.content, learning.status)).encode())


@cached_by_files
def _contested(analysis: WorkTreeAnalysis, git_version: str) -> set[str]:
    """Return the ids of the active learnings in a conflict. `git_version` is for the cache key."""
    return {
        each.id for each in conflicts.unsettled(LearningStore(analysis.workspace).shared.active)
    }
