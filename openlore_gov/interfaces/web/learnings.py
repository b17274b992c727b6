"""Learnings with the conversations that they came from, their review, and the two modes."""

import base64
import os
from typing import Literal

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
from openlore_gov.learnings import composing, conflicts, images, policy, proposing, review
from openlore_gov.learnings.composing import Changes
from openlore_gov.learnings.guard import controls
from openlore_gov.learnings.guard.saved_state import SavedState
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.review import Reviewer, Settlement
from openlore_gov.learnings.store import LearningStore
from openlore_gov.specs import required


def listing(analysis: WorkTreeAnalysis) -> Json:
    store = LearningStore(analysis.workspace)
    proposing.catch_up(store)
    own, team = analysis.workspace.repo.settings, store.policy.settings
    modes = {
        "learning": (store.policy.learning_mode, team.learnings.mode, policy.LEARN in own),
        "guard": (store.policy.guard_mode, team.guard.mode, policy.GUARD in own),
    }
    return rows(analysis, list(store.learnings.values())) | {
        "modes": {name: {"now": a, "team": b, "isOwn": c} for name, (a, b, c) in modes.items()},
        "override": SavedState(analysis.workspace.private_dir).override,
        "problems": store.shared.problems,
    }


def rows(analysis: WorkTreeAnalysis, learnings: list[Learning]) -> Json:
    contested = _contested(analysis, version.of_git(analysis))
    return {
        "learnings": [
            shown.brief(x)
            | {"status": x.status, "waits": x.status == "pending" or x.id in contested}
            for x in learnings
        ]
    }


def detail(analysis: WorkTreeAnalysis, name: str) -> Json:
    store = LearningStore(analysis.workspace)
    learning = store.require(name)
    turns = [
        {"capture": capture.id, "role": capture.role, "text": capture.text}
        | {"images": [replace(each, file=os.path.basename(each.file)) for each in own]}
        for capture, own in shown.evidence(store, learning)
    ]
    return described(store, learning) | {"conversation": turns}


def described(store: LearningStore, learning: Learning) -> Json:
    """Without its conversation."""
    return shown.as_json(store, learning) | {
        "seen": _seen(learning),
        "stops": shown.stops(learning.rule) if learning.rule else "",
        "conflicts": [shown.brief(each) for each in shown.conflicting(store, learning)],
        "missing": shown.missing_paths(store, learning),
    }


def image(analysis: WorkTreeAnalysis, capture: str, name: str) -> str:
    """As a data URL. Its name ends with the format that it was found to have."""
    own = (
        images.of(LearningStore(analysis.workspace).private, int(capture))
        if capture.isdecimal()
        else []
    )
    for each in own:
        if os.path.basename(each.file) == name and (data := documents.read_if_there(each.file)):
            return f"data:image/{name.rpartition('.')[2]};base64,{base64.b64encode(data).decode()}"
    raise OpenloreError("that image is no longer kept")


class Wording(Struct, kw_only=True):
    statement: str
    paths: list[str]  # From the repository's root.
    topics: list[str]


def add(analysis: WorkTreeAnalysis, actor: Actor, given: Wording) -> dict[str, str]:
    store = LearningStore(analysis.workspace)
    learning, is_new = review.add(store, _from_root(analysis.workspace.repo, given), actor)
    done = "Approved, as the mode is automatic." if learning.status == "active" else "Proposed."
    known = f"This is known already, and {learning.status}."
    return {"message": done if is_new else known, "id": learning.id}


class Act(Struct, kw_only=True):
    id: str
    seen: str
    verb: Literal["approve", "edit", "decline", "forget"]
    wording: Wording | None = None  # If it was changed.
    settlement: Literal["replace", "keep_both", "compatible"] | None = None
    against: list[str] = []  # The conflicts that the page showed.


def act(analysis: WorkTreeAnalysis, actor: Actor, given: Act) -> str:
    store, repo = LearningStore(analysis.workspace), analysis.workspace.repo
    learning, reviewer = store.require(given.id), Reviewer(store, actor)
    version.require_seen(given.seen, _seen(learning), "that learning")
    if given.verb in ("decline", "forget"):
        done = (reviewer.decline if given.verb == "decline" else reviewer.forget)(learning)
    else:
        if given.wording:
            content = composing.changed(repo, learning.content, _from_root(repo, given.wording))
            learning = replace(learning, content=content)
        # A settlement is for the conflicts that were read. With any other, they are asked about.
        unread = {x.id for x in conflicts.among(learning, store.shared.active)} - {*given.against}
        chosen = "" if unread else given.settlement
        settlement = Settlement(
            replace=chosen == "replace",
            keep_both=chosen == "keep_both",
            compatible=chosen == "compatible",
        )
        done = (reviewer.approve if given.verb == "approve" else reviewer.edit)(
            learning, settlement
        )
    verb = {"approve": "Approved", "edit": "Saved"}.get(given.verb, done.status.capitalize())
    staged = f" Commit {', '.join(reviewer.staged)}." * bool(reviewer.staged)
    is_shared = done.status not in ("pending", "declined")
    return f"{verb}.{staged}" + " To share this: `openlore sync`" * is_shared


class LearningMode(Struct, tag="learning", tag_field="of"):
    mode: config.LearningMode | None  # With None, the team's.


class GuardMode(Struct, tag="guard", tag_field="of"):
    mode: config.GuardMode | None


def set_mode(analysis: WorkTreeAnalysis, actor: Actor, given: LearningMode | GuardMode) -> str:
    if isinstance(given, GuardMode):
        guard_mode = controls.set_mode(analysis.workspace, given.mode)
        return f"In this clone, the guard's mode is {guard_mode}."
    analysis.workspace.repo.configure(policy.LEARN, given.mode)
    learning_mode = LearningStore(analysis.workspace).policy.learning_mode
    return f"In this clone, the mode of learning is {learning_mode}."


def _from_root(repo: Repository, wording: Wording) -> Changes:
    """The library takes paths from the user's folder, which a page does not have."""
    paths = [repo.path(required.pattern_of(each).lstrip("/")) for each in wording.paths]
    is_wide = not (paths or wording.topics)
    return Changes(
        statement=wording.statement, paths=paths, topics=wording.topics, everywhere=is_wide
    )


def _seen(learning: Learning) -> str:
    return digest(ascii((learning.content, learning.status)).encode())


@cached_by_files
def _contested(analysis: WorkTreeAnalysis, state: str) -> set[str]:
    return {
        each.id for each in conflicts.unsettled(LearningStore(analysis.workspace).shared.active)
    }
