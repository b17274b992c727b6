"""The library behind the `learnings` commands, called in this process."""

import contextlib

from msgspec.structs import replace

from openlore_gov import api
from openlore_gov.foundation.actors import current_actor
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.learnings import composing, review
from openlore_gov.learnings.composing import Changes
from openlore_gov.learnings.store import LearningStore


@contextlib.contextmanager
def store_of(repo, folder=""):
    with Workspace(str(repo.path / folder)) as workspace:
        yield LearningStore(workspace)


def propose(repo, statement, folder="", **changes):
    with store_of(repo, folder) as store:
        actor = current_actor(store.workspace.repo)
        return review.add(store, Changes(statement=statement, **changes), actor)[0].id


def act(repo, verb, name, *settlement, **changes):
    with store_of(repo) as store:
        learning = store.require(name)
        content = composing.changed(store.workspace.repo, learning.content, Changes(**changes))
        reviewer = review.Reviewer(store, current_actor(store.workspace.repo))
        return getattr(reviewer, verb)(replace(learning, content=content), *settlement).id


def learn(repo, statement, folder="", **changes):
    return act(repo, "approve", propose(repo, statement, folder, **changes))


def statuses(repo):
    return {each["id"]: each["status"] for each in api.learnings(str(repo.path))}
