"""Building the packet: each requirement's closest clauses beside the lines that changed.

Each requirement first gets the least that lets a reader judge it. The room that is left then goes
to more changes, the uses of a changed constant, more clauses and more context, in turns.
"""

from collections.abc import Callable, Iterable, Iterator

from openlore_gov.drift.affected import MAX_LISTED
from openlore_gov.drift.findings import Finding, Verdict
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.review import excerpts, passages, text
from openlore_gov.gates.review.excerpts import Changes, Place
from openlore_gov.gates.review.records import Excerpt, Item, Packet
from openlore_gov.specs.project import Project

MAX_CHARACTERS = 6000

KINDS = ("contradiction", "gap", "affected")
_MAX_ITEMS = 12  # More cannot fit, so their text is not even read.
_CONTEXTS = (2, 5, 9, 14)  # Lines on each side of a change.
_LEAST_PASSAGES = 2
_MAX_PLAIN_LINES = 16


def questions(findings: Iterable[Finding]) -> list[Item]:
    """The requirements that these findings are about, in their order, and with no text yet.

    A helper may be shared by dozens. Where its change does not block, only the closest are asked.
    """
    by_owner: dict[tuple[str, str, str], list[Finding]] = {}
    for finding in findings:
        is_remote = bool(finding.cause) and finding.advisory and len(by_owner) >= MAX_LISTED
        if finding.kind in KINDS and finding.requirement and not is_remote:
            by_owner.setdefault(finding.owner, []).append(finding)
    return [Item(findings=tuple(each)) for each in by_owner.values()]


def build(
    workspace: Workspace,
    verdict: Verdict,
    asked: list[Item] | None = None,
    limit: int = MAX_CHARACTERS,
) -> Packet:
    """A packet whose text is at most `limit` long. `asked` defaults to all that is not cleared.

    The verdict must come from this workspace, as a tree that is not committed lasts only that long.
    """
    asked = questions(verdict.findings) if asked is None else asked
    drafts: list[_Draft] = []

    def packet() -> Packet:
        return Packet(tuple(draft.item() for draft in drafts), tuple(asked[len(drafts) :]))

    def fits() -> bool:
        return len(text.render(packet())) <= limit

    for draft in _drafts(workspace, verdict, asked[:_MAX_ITEMS]):
        drafts.append(draft)
        if not fits():
            drafts[-1].passage_count = 1
        if not fits() and len(drafts) == 1:
            drafts[-1].place_count = 0
        if not fits():
            drafts.pop()
            break
    _grow_while(drafts, fits)
    return packet()


def of_one(workspace: Workspace, verdict: Verdict, asked: Item, limit: int) -> Item:
    """One item with its least text, however long that is, and more as far as `limit` allows.

    It is for a screen, on which many lines of context would push the change out of sight.
    """
    (draft,) = _drafts(workspace, verdict, [asked])
    draft.context_levels = 2
    _grow_while([draft], lambda: len(text.render(Packet((draft.item(),), ()))) <= limit)
    return draft.item()


def in_brief(
    workspace: Workspace, verdict: Verdict, asked: list[Item], max_lines: Callable[[Item], int]
) -> tuple[Item, ...]:
    """Every item with its least text, and then the further changes that fit in its `max_lines`."""
    items = []
    for draft in _drafts(workspace, verdict, asked):
        item = draft.item()
        while item.excerpts_left_out:
            draft.place_count += 1
            grown = draft.item()
            if sum(len(each.lines) for each in grown.excerpts) > max_lines(item):
                break
            item = grown
        items.append(item)
    return tuple(items)


def _drafts(workspace: Workspace, verdict: Verdict, asked: list[Item]) -> Iterator["_Draft"]:
    head = Snapshot(workspace.objects, verdict.tree, verdict.head)
    base = Snapshot(workspace.objects, verdict.base_tree or verdict.tree, verdict.base)
    changes = Changes(base, head, [x for item in asked for x in item.findings], workspace.cache)
    roots = {item.finding.project for item in asked}
    projects = {root: Project(head, root, workspace.cache) for root in roots}
    contexts: dict[Place, int] = {}
    for item in asked:
        yield _Draft(item, projects[item.finding.project], changes, contexts)


# Adds its argument to one amount in a draft. It returns False if the amount has no room for that.
_Step = Callable[[int], bool]


def _grow_while(drafts: list["_Draft"], fits: Callable[[], bool]) -> None:
    growing = [step for draft in drafts for step in draft.ways_to_grow()]
    while growing:
        growing = [step for step in growing if _grows(step, fits)]


def _grows(step: _Step, fits: Callable[[], bool]) -> bool:
    if not step(1):
        return False
    if fits():
        return True
    step(-1)
    return False


class _Draft:
    """An item, with how much of it is shown so far. `contexts` is shared by all drafts."""

    def __init__(
        self, item: Item, project: Project, changes: Changes, contexts: dict[Place, int]
    ) -> None:
        self._findings, self._changes, self._contexts = item.findings, changes, contexts
        self._in_order = passages.of(project, item.finding)
        self._proposals = passages.proposed(project, item.finding, self._in_order)
        stated = "\n".join([item.finding.requirement, *(each.text for each in self._in_order)])
        places = (place for each in item.findings for place in changes.places_of(each, stated))
        self._places = list(dict.fromkeys(places))
        changed = [line[1:] for line in item.finding.diff]
        around = [changes.excerpt(place, _CONTEXTS[1]) for place in self._places[:1]]
        lines = [line for each in around for line in (each.header, *each.lines)]
        self._passages = passages.closest_first(self._in_order, item.finding, changed, lines)
        self._uses = changes.uses_of(self._places[0], stated) if self._places else []
        self.passage_count, self.place_count, self.use_count = _LEAST_PASSAGES, 1, 0
        self.context_levels = len(_CONTEXTS)  # How many of them it may grow through.

    def item(self) -> Item:
        chosen, places = self._passages[: self.passage_count], self._places[: self.place_count]
        proposals = self._proposals[: self.passage_count]
        unseen = len(self._passages) - len(chosen) + len(self._proposals) - len(proposals)
        shown = [
            self._changes.excerpt(place, _CONTEXTS[self._contexts.get(place, 0)])
            for place in places
        ]
        if not self._places and self._findings[0].diff and self.place_count:
            shown = [excerpts.without_context(self._findings[0], _MAX_PLAIN_LINES)]
        return Item(
            findings=self._findings,
            passages=tuple(each for each in self._in_order if each in chosen),
            proposals=tuple(proposals),
            excerpts=tuple(sorted(shown, key=lambda each: (each.path, each.line))),
            uses=tuple(use for use in self._uses[: self.use_count] if not _is_among(use, shown)),
            passages_left_out=unseen,
            excerpts_left_out=len(self._places) - len(places),
        )

    def ways_to_grow(self) -> Iterator[_Step]:
        yield self._show_places
        yield self._show_uses
        yield self._show_passages
        if self._places:
            yield self._show_context

    def _show_places(self, more: int) -> bool:
        self.place_count += more
        return self.place_count <= len(self._places)

    def _show_uses(self, more: int) -> bool:
        self.use_count += more
        return self.use_count <= len(self._uses)

    def _show_passages(self, more: int) -> bool:
        self.passage_count += more
        return self.passage_count <= max(len(self._passages), len(self._proposals))

    def _show_context(self, more: int) -> bool:
        level = self._contexts.get(self._places[0], 0) + more
        if level < self.context_levels:
            self._contexts[self._places[0]] = level
        return level < self.context_levels


def _is_among(use: Excerpt, shown: list[Excerpt]) -> bool:
    """Whether the context of a change already has all its lines."""
    lines = {line.strip() for each in shown if each.path == use.path for line in each.lines}
    return lines.issuperset(line.strip() for line in use.lines)
