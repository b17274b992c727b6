"""What a change does to the requirements. An edit counts only if it says something new."""

from functools import cached_property

from openlore_gov.drift.edits import Edit
from openlore_gov.specs import targets, wording
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Delta
from openlore_gov.specs.words import Words


class SpecEdits:
    """In each method, an empty `name` stands for the spec as a whole."""

    def __init__(self, base: Project, head: Project, edits: list[Edit]) -> None:
        self._base = base
        self._head = head
        self._edits = edits

    def answer(self, spec: str, name: str) -> str:
        """How this change dealt with a requirement. Empty if it did not."""
        base, head = self._base, self._head
        noun = "requirement" if name else "spec"
        was_there = base.has(spec, name)
        if was_there and not head.has(spec, name):
            return "" if self._is_out_of_sight(spec) else f"the {noun} was removed"
        if not (head.has_same_words(base, spec, name) or head.renumbered(base, spec, name)):
            text = head.text(spec, name)
            if was_there and not wording.says_the_same(base.text(spec, name), text):
                return f"the {noun} was updated"
            if not was_there and not self.has_left(text, head.words_of(spec, name)):
                return f"the {noun} was added"
        for change, path, delta in self._deltas_in_hand(spec):
            names = _names_for(delta, name) if name else delta.names
            if any(self._says_something(spec, path, delta, each) for each in names):
                return f"the change {change} has a delta for it"
        return ""

    def why_no_answer(self, spec: str, name: str) -> str:
        """For a requirement that has no `answer`: what looks like one, if anything does."""
        base, head = self._base, self._head
        if new_id := head.renumbered(base, spec, name):
            return f"{name} is now {new_id}. Renumbering clears nothing."
        if (
            base.has(spec, name)
            and head.has(spec, name)
            and not head.has_same_words(base, spec, name)
        ):
            return "A change of spelling, letter case or punctuation clears nothing."
        for change, _, delta in self._deltas_in_hand(spec):
            if _names_for(delta, name) if name else delta.names:
                return f"The change {change} has a delta for it, which says nothing new."
        return ""

    def has_left(self, text: str, words: Words) -> bool:
        """Whether the base has this wording under a name that the head lacks."""
        base = self._base
        if any(base.words(spec, name) == words.digest() for spec, name in self._gone):
            return True
        return any(wording.says_the_same(base.text(*each), text) for each in self._gone)

    def _deltas_in_hand(self, spec: str) -> list[tuple[str, str, Delta]]:
        """The name, file and delta of each open change that this change works on."""
        base, head = self._base.snapshot, self._head.snapshot
        return [
            (folder.rpartition("/")[2], path, delta)
            for folder, path, delta in self._head.deltas(spec)
            if base.oid(folder) != head.oid(folder) or base.oid(path) != head.oid(path)
        ]

    def _says_something(self, spec: str, path: str, delta: Delta, name: str) -> bool:
        """Whether a delta does more to a requirement than to rename or repeat it."""
        head = self._head
        known = head.requirement_names(spec)

        def in_spec(names: list[str]) -> list[str]:
            spelled = (targets.as_spelled(each, known) for each in names)
            return [head.text(spec, each) for each in spelled if each in known]

        written = head.delta_texts(path)
        if name in delta.written:
            # Removing a requirement and adding its text under another name is a rename too.
            old = in_spec([*_names_for(delta, name), *delta.removed])
            is_repeated = any(wording.says_the_same(text, written[name]) for text in old)
            return bool(delta.written[name].statement) and not is_repeated
        if name in delta.removed:
            new = [written[each] for each in delta.written if each not in known]
            return not any(wording.says_the_same(x, text) for x in in_spec([name]) for text in new)
        return False

    def _is_out_of_sight(self, spec: str) -> bool:
        """Whether a spec's file is still there, but no longer where a project looks for specs."""
        base, head = self._base, self._head
        old_path = base.spec_paths[spec]
        if head.snapshot.blob(old_path):
            return old_path not in head.spec_paths.values()
        renames = (edit.change for edit in self._edits if len(edit.change.paths) == 2)
        new_path = next((change.path for change in renames if change.paths[0] == old_path), None)
        if new_path is None:
            return False
        # A project that has moved as a whole is compared under its new root.
        has_moved = f"/{new_path}".endswith("/" + targets.relative(base.root, old_path))
        return not has_moved and new_path not in head.spec_paths.values()

    @cached_property
    def _gone(self) -> list[tuple[str, str]]:
        """The requirements and specs that the head lacks."""
        return [
            (spec, name)
            for spec in self._base.spec_paths
            for name in ("", *self._base.requirement_names(spec))
            if not self._head.has(spec, name)
        ]


def _names_for(delta: Delta, requirement: str) -> set[str]:
    """The names under which a delta speaks of a requirement, before and after it renames it."""
    aliases = {requirement}
    for old_and_new in delta.renamed.items():
        if any(targets.same_name(requirement, name) for name in old_and_new):
            aliases.update(old_and_new)
    return {name for name in delta.names if any(targets.same_name(name, x) for x in aliases)}
