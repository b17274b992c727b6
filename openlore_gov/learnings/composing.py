"""From what a person or an agent typed to a learning's content."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.foundation.redaction import redact
from openlore_gov.learnings.keywords import terms_of
from openlore_gov.learnings.records import MAX_STATEMENT, Content
from openlore_gov.specs import rule_matching
from openlore_gov.specs.rule_matching import Matcher, Tool

MAX_ITEMS = 20


class Changes(Struct, frozen=True, kw_only=True):
    """What is left out stays as it is. Paths are as the user gave them from their folder."""

    statement: str | None = None
    paths: Sequence[str] = ()
    topics: Sequence[str] = ()
    everywhere: bool = False
    required: bool | None = None
    tools: Sequence[Tool] = ()
    commands: Sequence[str] = ()
    added: Sequence[str] = ()
    regex: Sequence[str] = ()
    exempt: Sequence[str] = ()


def changed(repo: Repository, content: Content, changes: Changes) -> Content:
    if changes.statement is not None:
        content = replace(content, statement=statement_of(changes.statement))
    if changes.everywhere and (changes.paths or changes.topics):
        raise OpenloreError("--everywhere takes no --path or --topic")
    if changes.everywhere or changes.paths or changes.topics:
        topics = _validated_items(" ".join(each.split()) for each in changes.topics)
        if vague := [each for each in topics if not terms_of(each)]:
            raise OpenloreError(f"the topic {vague[0]!r} has no word that tells tasks apart")
        paths = _from_repository_root(repo, content.project, changes.paths)
        is_inside = all(globs.matches(content.project, path) for path in paths)
        project = content.project if is_inside else ""
        content = replace(content, paths=paths, topics=topics, project=project)
    parts = {
        "tools": _validated_items(changes.tools),
        "commands": _validated_items(changes.commands),
        "added": _validated_items(changes.added),
        "regex": _validated_items(changes.regex),
        "exempt": _from_repository_root(repo, content.project, changes.exempt),
    }
    given = {name: items for name, items in parts.items() if items}
    if changes.required is False:
        if given:
            raise OpenloreError("an advisory learning has no matcher")
        return replace(content, required=None)
    if changes.required or given:
        content = replace(content, required=replace(content.required or Matcher(), **given))
    if content.required and (problem := content.required.problem(content.paths)):
        raise OpenloreError(problem)
    return content


def statement_of(text: str) -> str:
    """Return the text as one redacted line, or refuse it."""
    if len(text := " ".join(text.split())) > MAX_STATEMENT:
        raise OpenloreError(f"a statement is limited to {MAX_STATEMENT} characters")
    if not re.search(r"\w", text):
        raise OpenloreError("a learning needs a statement")
    _require_printable(text)
    return redact(text)[:MAX_STATEMENT]


def _from_repository_root(
    repo: Repository, project: str, written: Sequence[str]
) -> tuple[str, ...]:
    """Return the paths from the repository's root. A folder stands for all that is below it."""
    located = (repo.locate(rule_matching.pattern_of(each)) for each in written)
    return _validated_items(each or posixpath.join(project, "**") for each in located)


def _validated_items(given: Iterable[str]) -> tuple[str, ...]:
    items = tuple(dict.fromkeys(given))
    if len(items) > MAX_ITEMS or any(len(each) > MAX_STATEMENT for each in items):
        raise OpenloreError(
            f"a scope or a matcher has at most {MAX_ITEMS} items of {MAX_STATEMENT} characters"
        )
    _require_printable("".join(items))
    if any(redact(each) != each for each in items):
        raise OpenloreError("a scope or a matcher is shared for good, so it cannot hold a secret")
    return items


def _require_printable(text: str) -> None:
    """What a reviewer cannot see must not reach an agent."""
    for character in text:
        if not character.isprintable() and character not in "\u200c\u200d":
            raise OpenloreError(f"a learning cannot hold the invisible character {character!a}")
