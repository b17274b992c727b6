"""Learnings, their evidence and the activity log, as text and as JSON."""

import os
from collections.abc import Iterator
from typing import Any

import msgspec

from openlore_gov.foundation import globs
from openlore_gov.learnings import captures, conflicts
from openlore_gov.learnings.activity import Entry
from openlore_gov.learnings.captures import Capture
from openlore_gov.learnings.images import Image
from openlore_gov.learnings.records import Learning
from openlore_gov.learnings.store import LearningStore
from openlore_gov.specs.rule_matching import Rule

_EXCERPT_LINES = 12


def brief(learning: Learning) -> dict[str, Any]:
    """The fields of a learning that an agent is given."""
    content = learning.content
    about = {"id": learning.id, "statement": content.statement, "scope": content.scope}
    return about | {"required": bool(content.required)}


def as_json(store: LearningStore, learning: Learning) -> dict[str, Any]:
    content = learning.content
    return brief(learning) | {
        "status": learning.status,
        "paths": list(content.paths),
        "topics": list(content.topics),
        "project": content.project,
        "matcher": msgspec.to_builtins(content.required),
        "source": msgspec.to_builtins(learning.source),
        "supersedes": list(learning.replaces),
        "supersededBy": learning.successor or None,
        "conflicts": [each.id for each in conflicting(store, learning)],
        "history": [
            {
                "what": step.what,
                "time": step.time,
                "by": step.actor.name,
                "statement": step.statement,
            }
            for step in learning.history
        ],
        "note": learning.note or None,
    }


def conflicting(store: LearningStore, learning: Learning) -> list[Learning]:
    is_open = learning.status in ("pending", "active")
    return conflicts.among(learning, store.shared.active) if is_open else []


def row(learning: Learning) -> str:
    content = learning.content
    about = f"required; {content.scope}" if content.required else content.scope
    return f"{learning.id}  {learning.status:<10}  {content.statement}  ({about})"


def in_full(store: LearningStore, learning: Learning, *, whole: bool = False) -> Iterator[str]:
    yield f"{learning.id}  {learning.status}"
    yield f'  "{learning.content.statement}"'
    yield f"  Scope: {learning.content.scope}"
    yield from (f"  {line}" for line in remarks(store, learning))
    for step in learning.history:
        line = f"  {step.time}  {step.what} by {step.actor.name}"
        if step.statement != learning.content.statement:
            line += f': "{step.statement}"'
        yield line
    if source := learning.source:
        origins = {"prompt": f"a prompt to {source.host}", "agent": f"an agent ({source.host})"}
        model = f", read by {source.model}" if source.model else ""
        yield f"  Source: {origins.get(source.kind, 'added by hand')}{model}, {source.time}"
        turns = evidence(store, learning)
        if source.capture and not turns:
            yield "    The conversation is no longer kept."
        for capture, images in turns:
            yield from (f"    {line}" for line in turn(capture, images, whole=whole))


def remarks(store: LearningStore, learning: Learning) -> Iterator[str]:
    """What a reviewer should know about a learning besides its statement."""
    if learning.status in ("pending", "active"):
        if learning.rule:
            yield f"It stops {describe_rule(learning.rule)}."
        if learning.rule and learning.content.topics:
            yield "Its topics say when agents are told of it, and not where it is enforced."
        for path in missing_paths(store, learning):
            yield f"There is no {path} here yet. Is it spelled right?"
        yield from (f"Conflicts with {row(each)}" for each in conflicting(store, learning))
    yield from (f"Supersedes {name}" for name in learning.replaces)
    if learning.successor:
        yield f"Superseded by {learning.successor}"
    if learning.note:
        yield learning.note


def missing_paths(store: LearningStore, learning: Learning) -> list[str]:
    repo, paths = store.workspace.repo, learning.content.paths
    return [each for each in paths if not os.path.exists(repo.path(globs.fixed_folder(each)))]


def evidence(store: LearningStore, learning: Learning) -> list[tuple[Capture, list[Image]]]:
    return captures.evidence(store.outbox, learning.source.capture) if learning.source else []


def describe_rule(rule: Rule) -> str:
    """Describe in words what a rule stops."""
    matcher = rule.matcher
    nouns = {
        "edit": "an edit",
        "commit": "a commit",
        "deploy": "a deployment",
        "hard-reset": "a hard reset",
        "force-push": "a forced push without a lease",
        "discard-edits": "discarding uncommitted edits",
        "clean-untracked": "cleaning away untracked files",
        "delete-tracked": "deleting tracked files",
        "drop-stash": "dropping a stash",
        "delete-branch": "deleting a branch whose commits are on no other",
    }
    kinds = [nouns.get(each, f"a {each} command") for each in matcher.tools]
    texts = [f"`{text}`" for text in matcher.added] + [f"/{regex}/" for regex in matcher.regex]
    parts = {
        "": kinds or ["a command" if matcher.commands else "a change"],
        "like ": [f"`{each}`" for each in matcher.commands],
        "that adds ": texts,
        "in ": rule.paths,
        "but not in ": matcher.exempt,
    }
    return " ".join(lead + " or ".join(items) for lead, items in parts.items() if items)


def turn(capture: Capture, images: list[Image], *, whole: bool) -> Iterator[str]:
    """One turn of a conversation.

    Unless `whole` is set, a long prompt is cut to its start, and a long reply to its end, which
    is the part that the person answered.
    """
    lines = capture.text.split("\n")
    if not whole and (more := len(lines) - _EXCERPT_LINES) > 0:
        cut = [f"... {more:,} more lines, which --verbose shows"]
        lines = lines[:_EXCERPT_LINES] + cut if capture.role == "user" else cut + lines[more:]
    speaker = "Person" if capture.role == "user" else "Agent"
    yield from (f"{speaker if at == 0 else '':<6} | {line}" for at, line in enumerate(lines))
    for image in images:
        if image.refused:
            yield f"Image  | {image.name}: not kept, as {image.refused}"
        else:
            yield f"Image  | {image.name}: {image.width} by {image.height}, {image.file}"


def turn_json(capture: Capture, images: list[Image]) -> dict[str, Any]:
    return {**msgspec.to_builtins(capture), "images": msgspec.to_builtins(images)}


def entry(logged: Entry) -> str:
    """One line of the activity log."""
    names = ", ".join(logged.learnings)
    if logged.omitted:
        names += f" and {logged.omitted:,} left out"
    parts = [logged.host or logged.actor, names, logged.detail]
    if logged.action and logged.kind == "block":
        parts.append(f"(openlore guard allow {logged.action})")
    return f"{logged.time}  {logged.kind:<8}  {'  '.join(filter(None, parts))}"
