"""What a model is shown of this branch's decisions and change, and what it may answer."""

from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.code import languages
from openlore_gov.decisions.branch import touched
from openlore_gov.decisions.records import Decision
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.foundation import llm
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.wording import counted
from openlore_gov.specs import targets
from openlore_gov.specs.projects import is_inside

MAX_PROPOSALS = 5

_MAX_FILES, _MAX_BYTES = 200, 1_000_000
_TASK = f"""\
You get the design decisions that were recorded on a branch, and the branch's diff.
merges: where two or more drafts say the same thing, give their ids and one wording that keeps \
every reason that they give. Never merge drafts that differ or only touch one subject.
checks: for each draft, whether the diff bears it out, and why in one sentence.
missing: at most {MAX_PROPOSALS} lasting design choices that the diff plainly makes and that no \
draft or other decision covers, even a rejected one. Fixes and refactoring are none, and most \
diffs have none. Name files as the diff does. Invent no reasons.
A requirement is one sentence with SHALL, or empty."""


class _Wording(Struct, kw_only=True):
    title: str
    rationale: str
    consequences: str = ""
    requirement: str = ""


class Merge(_Wording, kw_only=True):
    ids: list[str]


class Proposal(_Wording, kw_only=True):
    files: list[str]


class Evidence(Struct, rename="camel"):
    id: str
    reason: str
    borne_out: bool


class Findings(Struct):
    merges: list[Merge] = []
    checks: list[Evidence] = []
    missing: list[Proposal] = []


class ConsolidationPrompt:
    def __init__(self, store: DecisionStore, root: str, room: int) -> None:
        decisions = [
            each for each in store.open_decisions() if is_inside(each.content.project, root)
        ]
        self.tree = store.tree.tree
        self.drafts = {
            each.id: each
            for each in decisions
            if store.ledger.status(each) == "draft" and not each.reviews
        }
        self._others = [
            f"{store.ledger.status(each)}: {each.content.title}"
            for each in decisions
            if each.id not in self.drafts
        ]
        by_people = [each for each in decisions if not each.model]
        self.patches: dict[str, str] = {}
        self._left_out: list[str] = []
        for number, change in enumerate(_changes(store, root, by_people)):
            patch = _patch(change) if number < _MAX_FILES else ""
            if 0 < len(patch) <= room:
                self.patches[change.path] = patch
                room -= len(patch)
            else:
                self._left_out.append(change.path)
        # The cache key leaves out reviews and the model's drafts, so a rerun gets the same reply.
        self._key = [store.branch.name, self.patches, [each.content.digest for each in by_people]]

    @property
    def notes(self) -> list[str]:
        if not self._left_out:
            return []
        return [
            f"The model was not shown {counted(len(self._left_out), 'changed file')}, such as "
            f"{min(self._left_out)}. Raise generation.chunkMaxChars."
        ]

    def shows_all_of(self, decision: Decision) -> bool:
        """Whether the model sees every changed file that a decision is about."""
        if decision.content.files:
            return not touched(decision, self._left_out)
        return not self._left_out

    def send_to(self, optional_model: llm.OptionalModel) -> Findings | None:
        if not self.patches and len(self.drafts) < 2:
            return Findings()
        material = {
            "drafts": "\n\n".join("\n".join(_lines(each)) for each in self.drafts.values()),
            "other-decisions": "\n".join(self._others),
            "diff": "\n".join(self.patches.values()) or "Nothing is shown.",
            "changed-but-not-shown": "\n".join(self._left_out[:_MAX_FILES]),
        }
        return optional_model.ask(_TASK, material, Findings, check=self._problems, key=self._key)

    def _problems(self, findings: Findings) -> list[str]:
        names = {name for each in findings.merges for name in each.ids}
        paths = {path for each in findings.missing for path in each.files}
        return [f"{name!r} is no draft's id" for name in sorted(names - self.drafts.keys())] + [
            f"{path!r} is no file of the diff" for path in sorted(paths - self.patches.keys())
        ]


def _changes(store: DecisionStore, root: str, decisions: list[Decision]) -> list[snapshots.Change]:
    """The files that decisions name, then the rest of the project's source."""
    named = {path for each in decisions for path in touched(each, store.changed_paths)}
    chosen = (
        change
        for change in snapshots.changes(store.start, store.tree)
        if named.intersection(change.paths)
        or (
            is_inside(change.path, root)
            and languages.is_source(targets.relative(root, change.path))
        )
    )
    return sorted(chosen, key=lambda change: named.isdisjoint(change.paths))


def _patch(change: snapshots.Change) -> str:
    """Empty for a file that is binary or very large."""
    sides = [blob.read() if blob else b"" for blob in (change.old, change.new)]
    if any(b"\0" in each or len(each) > _MAX_BYTES for each in sides):
        return ""
    before, after = (each.decode(errors="replace") for each in sides)
    diff = llm.redacted_diff(before, after, change.path)
    if change.paths[0] != change.path:
        return f"{change.paths[0]} is now {change.path}\n{diff}"
    return diff


def _lines(decision: Decision) -> Iterator[str]:
    yield f"id: {decision.id}"
    for field in ("title", "rationale", "consequences", "requirement"):
        if text := getattr(decision.content, field):
            yield f"{field}: {' '.join(text.split())}"
    yield f"files: {', '.join(decision.content.files)}"
