"""Linking in bulk: pages of requirements with their candidates, and the answers to a page.

No state is kept between calls. An id names a requirement whatever has been answered since, and a
page starts after an id. A new link is pending, and does not block, until `adoption.finish`.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import Literal

from msgspec import Struct

from openlore_gov.analysis import governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import adoption, candidates, editing
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.authoring.links.suggestions import Candidate
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.judge import require_readable
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.specs import link_edits, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import NO_CODE, Link

_OFFERED = 3
_ID = re.compile(r"([0-9a-f]{8})(?:-([0-9a-f]{3}))?")
_COMMA = re.compile(r",(?![^{]*\})")  # Not one inside a glob's braces.
_FORM = "write ID=1, ID=1,3, ID=path::symbol, ID=no-code, ID=skip or ID=reopen"

Outcome = Literal["linked", "no-code", "skipped", "reopened", "error"]


class Filter(Struct, frozen=True, kw_only=True):
    domains: Sequence[str] = ()
    requirements: Sequence[str] = ()  # Each is `NAME` or `SPEC#NAME`.
    with_guessed: bool = False  # Also those whose links are all lenient or advisory.


class Item(Struct, frozen=True, kw_only=True):
    """A requirement and its own links."""

    project: Project
    spec: str
    name: str
    links: list[Link]
    position: int

    @property
    def key(self) -> str:
        return _digest(self.project.root, self.spec, self.name)[:8]

    @property
    def guesses(self) -> list[Link]:
        """Its links, if none of them is strict. A file does not tell who chose a link."""
        settled = [link for link in self.links if not link.pending]
        return [] if any(link.is_strict for link in settled) else settled


class Question(Struct, frozen=True):
    item: Item
    candidates: list[Candidate]

    @property
    def id(self) -> str:
        """Its second part changes with the candidates, so that a number never means other code."""
        return f"{self.item.key}-{_digest(*(each.target for each in self.candidates))[:3]}"


class Page(Struct, frozen=True, kw_only=True):
    questions: list[Question]
    remaining: int  # From the start of this page on.
    passed_over: int  # Before this page, and still without an answer.
    pending: int  # The links that await their replay.


class Result(Struct, frozen=True):
    id: str
    outcome: Outcome
    note: str = ""


class Answered(Struct, frozen=True):
    results: list[Result]
    files: list[str]
    page: Page


def page(analysis: WorkTreeAnalysis, chosen: Filter, after: str, limit: int) -> Page:
    """The next requirements that need an answer, in the order of the specs."""
    items = _items(analysis)
    start = _find(analysis, items, after).position + 1 if after else 0
    unanswered = [item for item in _filtered(analysis, items, chosen) if _is_open(item, chosen)]
    ahead = [item for item in unanswered if item.position >= start]
    return Page(
        questions=_questions(analysis, ahead[:limit]),
        remaining=len(ahead),
        passed_over=len(unanswered) - len(ahead),
        pending=sum(link.pending for project in analysis.projects for link in project.links),
    )


def answer(
    analysis: WorkTreeAnalysis, answers: Sequence[str], chosen: Filter, limit: int
) -> Answered:
    """Write each good answer, and return the page after the last requirement that was named.

    An answer is written whole or not at all, and a bad one does not affect the others.
    """
    items = _items(analysis)
    _filtered(analysis, items, chosen)  # A bad filter is refused before anything is written.
    edits = FileEdits(analysis.snapshot)
    results: list[Result] = []
    named: list[Item] = []
    done: set[str] = set()
    for text in answers:
        given, choice = _split(text)
        before = dict(edits.texts)
        try:
            item = _find(analysis, items, given)
            named.append(item)
            if item.key in done:
                raise OpenloreError("it was answered already. Join several choices with commas")
            results.append(Result(given, *_apply(analysis, edits, item, given, choice, chosen)))
            done.add(item.key)
        except OpenloreError as error:
            edits.texts = before
            results.append(Result(given, "error", str(error)))
    edits.write(stage=False)

    edited = WorkTreeAnalysis(analysis.workspace, analysis.progress, untracked=analysis.untracked)
    edited.scope = analysis.scope
    after = max(named, key=lambda item: item.position).key if named else ""
    try:
        return Answered(results, edits.paths, page(edited, chosen, after, limit))
    finally:
        edited.close()


def _digest(*texts: str) -> str:
    return digest(ascii(texts).encode())


def _items(analysis: WorkTreeAnalysis) -> dict[str, Item]:
    items: dict[str, Item] = {}
    for project in analysis.projects:
        require_readable(project)
        by_owner: dict[tuple[str, str], list[Link]] = {}
        for link in project.links:
            by_owner.setdefault((link.spec, link.requirement), []).append(link)
        for spec in project.spec_paths:
            for name in project.requirement_names(spec):
                links = by_owner.get((spec, name), [])
                item = Item(project=project, spec=spec, name=name, links=links, position=len(items))
                items[item.key] = item
    return items


def _find(analysis: WorkTreeAnalysis, items: dict[str, Item], given: str) -> Item:
    """The requirement with this id, or the one that `SPEC#REQUIREMENT` names."""
    key = ""
    if match := _ID.fullmatch(given.lower()):
        key = match[1]
    elif re.search("[#›]", given):
        owner = adoption.requested_owner(analysis, given, must_exist=True)
        key = _digest(owner.project.root, owner.spec, owner.requirement)[:8]
    if key not in items:
        raise OpenloreError(
            f"no requirement has the id {given!r}. Use an id from a page, or SPEC#REQUIREMENT"
        )
    return items[key]


def _filtered(analysis: WorkTreeAnalysis, items: dict[str, Item], chosen: Filter) -> list[Item]:
    """Specs that are history are left out, unless a filter names them."""
    found = list(items.values())
    if chosen.domains:
        specs = [governance.require_spec(analysis, name) for name in chosen.domains]
        found = [item for item in found if (item.project, item.spec) in specs]
    if chosen.requirements:
        keys = set()
        for name in chosen.requirements:
            namesakes = [item for item in items.values() if targets.same_name(item.name, name)]
            if not (namesakes or re.search("[#›]", name) or _ID.fullmatch(name)):
                raise OpenloreError(f"no requirement is called {name!r}")
            keys |= {item.key for item in namesakes or [_find(analysis, items, name)]}
        found = [item for item in found if item.key in keys]
    if chosen.domains or chosen.requirements:
        return found
    return [item for item in found if not item.project.is_history(item.spec)]


def _is_open(item: Item, chosen: Filter) -> bool:
    if item.links:
        return chosen.with_guessed and item.guesses == item.links
    return item.name not in item.project.without_code(item.spec)


def _questions(analysis: WorkTreeAnalysis, items: list[Item]) -> list[Question]:
    """A requirement's guessed links come first among its candidates."""
    best = candidates.by_requirement(analysis) if items else {}
    questions = []
    for item in items:
        ranked = {x.target: x for x in best.get((item.project.root, item.spec, item.name), [])}
        offered = [
            ranked.pop(link.target) if link.target in ranked else _of_link(analysis, link)
            for link in item.guesses
        ]
        rejected = item.project.rejected(item.spec)
        for each in ranked.values():
            if len(offered) >= _OFFERED:
                break
            is_rejected = (item.name, each.path, each.symbol) in rejected
            if not is_rejected and target_exists(item.project, _suggestion(item, each).link):
                offered.append(each)
        questions.append(Question(item, offered))
    return questions


def _of_link(analysis: WorkTreeAnalysis, link: Link) -> Candidate:
    if not link.symbol:
        return Candidate(link.path, "", 1, len(analysis.lines(link.path)))
    if link.path not in analysis.call_graph.by_file:
        return Candidate(link.path, link.symbol, 0, 0)
    return Candidate.of(link.path, link.symbol, analysis.call_graph.inside(link.path, link.symbol))


def _suggestion(item: Item, candidate: Candidate) -> Suggestion:
    return Suggestion(
        project=item.project,
        spec=item.spec,
        requirement=item.name,
        path=candidate.path,
        symbol=candidate.symbol,
    )


def _split(text: str) -> tuple[str, str]:
    """An answer's id and its choice. A requirement's name may hold `=`, and so may a symbol."""
    given, _, choice = text.partition("=")
    if "=" in text and not _ID.fullmatch(given.strip().lower()):
        given, _, choice = text.rpartition("=")
    return given.strip(), choice.strip()


def _apply(
    analysis: WorkTreeAnalysis,
    edits: FileEdits,
    item: Item,
    given: str,
    choice: str,
    chosen: Filter,
) -> tuple[Outcome, str]:
    """An answer replaces the pending links, and the guesses if the filter asks for those."""
    word = re.sub("[ _]", "-", choice.lower())
    if word == "skip":
        return "skipped", ""
    path = item.project.links_path(item.spec)
    wanted = [] if word in ("no-code", "reopen") else _targets(analysis, item, given, choice)
    keys = {each.link.key for each in wanted}
    notes, kept = [], []
    for link in item.links:
        is_guess = chosen.with_guessed and link in item.guesses and word != "reopen"
        if link.key in keys or link.is_marker or not (link.pending or is_guess):
            kept.append(link)
            continue
        editing.unlink(edits, link)
        notes.append(f"{'rejected' if is_guess else 'removed'} {link.target}")
        if is_guess:
            editing.reject(edits, _suggestion(item, Candidate(link.path, link.symbol, 0, 0)))
    if wanted:
        notes += filter(None, (_link(edits, each) for each in wanted))
        return "linked", "; ".join(notes)
    if kept:
        raise OpenloreError(f"it is linked to {kept[0].target}. Remove that link first")
    if word == "no-code":
        mark: link_edits.Addition = ("rejected", item.name, NO_CODE)
        edits.edit(path, partial(link_edits.add, path=path, additions=[mark]))
        return "no-code", "; ".join(notes)
    for name in item.project.without_code(item.spec).get(item.name, ()):
        edits.edit(path, partial(link_edits.reopen, path=path, requirement=name))
    return "reopened", "; ".join(notes)


def _targets(analysis: WorkTreeAnalysis, item: Item, given: str, choice: str) -> list[Suggestion]:
    owner = _suggestion(item, Candidate("", "", 0, 0))
    found = []
    for each in filter(None, map(str.strip, _COMMA.split(choice))):
        if not re.fullmatch("[0-9]{1,9}", each):
            found.append(adoption.with_target(analysis, owner, each, must_exist=True))
            if not item.project.has_match(found[-1].path):
                raise OpenloreError(f"no file matches {each}")
            continue
        (question,) = _questions(analysis, [item])
        if given.lower() != question.id:
            raise OpenloreError(
                "a number needs the id of the present candidates, which may have changed. "
                "Name the target, or get the page again"
            )
        if not 1 <= int(each) <= len(question.candidates):
            raise OpenloreError(f"there is no candidate {each}. It has {len(question.candidates)}")
        found.append(_suggestion(item, question.candidates[int(each) - 1]))
    if not found:
        raise OpenloreError(f"the answer has no choice: {_FORM}")
    return found


def _link(edits: FileEdits, suggestion: Suggestion) -> str:
    """Add a link, and return a note if it is not going to block.

    A target has one mode in a spec. One that has a mode keeps it, except that a lenient or advisory
    link of this requirement alone gets another replay.
    """
    link = suggestion.link
    if any(each.is_marker and each.key == link.key for each in suggestion.project.links):
        return f"the spec itself links {link.target}"
    # An earlier answer of the same call may have changed the file.
    known = link_edits.references_to(edits.read(link.source), link.source, link.written)
    is_own = all(
        (each.advisory or each.lenient) and targets.same_name(each.requirement, link.requirement)
        for each in known
    )
    additions: list[link_edits.Addition] = [("linked", link.requirement, link.written)]
    note = ""
    if is_own:
        editing.set_mode(edits, link, None)
        additions.append(("pending", "", link.written))
    elif any(each.advisory and not each.pending for each in known):
        note = f"{link.target} is advisory in this spec, so it does not block"
    edits.edit(link.source, partial(link_edits.add, path=link.source, additions=additions))
    return note
