"""One project in two snapshots."""

from functools import cached_property

from openlore_gov.code import roles
from openlore_gov.code.languages import dialect_of
from openlore_gov.drift import moves
from openlore_gov.drift.edits import Edit, Version
from openlore_gov.drift.findings import IDLE_DELTA
from openlore_gov.drift.moves import Move
from openlore_gov.foundation import config, globs
from openlore_gov.foundation.git import snapshots
from openlore_gov.specs import targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link


class Comparison:
    def __init__(self, base: Project, head: Project, edits: list[Edit]) -> None:
        self.base = base
        self.head = head
        self.edits = edits
        self._moves: dict[tuple[str, str], Move | None] = {}

    @classmethod
    def of(cls, base: Project, head: Project, *within: str) -> "Comparison":
        changes = snapshots.changes(base.snapshot, head.snapshot, within=within)
        return cls(base, head, [Edit(change, head.cache) for change in changes])

    def links(self, edit: Edit) -> tuple[list[Link], list[Link]]:
        """The links that count for a file in the base and in the head."""
        old_path, new_path = edit.change.paths[0], edit.change.path
        before, after = self.base.links_to(old_path), self.head.links_to(new_path)
        is_loose = any(link.path not in (old_path, new_path) for link in before + after)
        if is_loose and self.is_incidental(edit):
            before = [x for x in before if x.path == old_path or self.aims_at_incidental(x.path)]
            after = [x for x in after if x.path == new_path or self.aims_at_incidental(x.path)]
        return before, after

    def aims_at_incidental(self, pattern: str) -> bool:
        """Whether a glob or folder itself says tests, vendored or generated, as `e2e/**` does."""
        written = targets.relative(self.head.root, pattern)
        return roles.is_incidental(written) or roles.is_incidental(f"{written}/")

    def is_incidental(self, edit: Edit) -> bool:
        """Whether a file counts only when a link names it, or aims at such files."""
        if any(blob and blob.is_submodule for blob in (edit.change.old, edit.change.new)):
            return True
        if not all(map(self._is_incidental_path, edit.change.paths)):
            has_grammar = dialect_of(edit.change.path) is not None
            files = [file for file in (edit.old, edit.new) if file] if has_grammar else []
            return bool(files) and all(file.is_generated for file in files)
        return True

    def move(self, edit: Edit, link: Link) -> Move | None:
        """Where the symbol of a base link went, if this change took it from its file."""
        key = (link.path, link.symbol)
        if key not in self._moves:
            if not (
                gone := moves.vanished(edit, link.symbol) or moves.displaced(edit, link.symbol)
            ):
                return None
            likely = {edit.change.path, *(new.path for new in self.new_links)}
            edits = sorted(self.edits, key=lambda other: other.change.path not in likely)
            old = Version(edit.old, gone[0]) if edit.old and len(gone) == 1 else None
            self._moves[key] = moves.find(old, edits) if old else None
        return self._moves[key]

    def may_hide_a_move(self) -> bool:
        """Whether a file came or went, or a linked symbol was sought, among too few edits."""
        return bool(self._moves) or not all(x.change.old and x.change.new for x in self.edits)

    def destinations(self) -> set[str]:
        """The files that linked symbols were found to have moved to."""
        return {move.new.file.path for move in self._moves.values() if move}

    @cached_property
    def new_links(self) -> list[Link]:
        before = {link.key for link in self.base.links}
        return [link for link in self.head.links if link.key not in before]

    @cached_property
    def kept_links(self) -> dict[tuple[str, str, str, str], Link]:
        return {link.key: link for link in self.head.real_links}

    def spec_change(self, spec: str, requirement: str) -> str:
        """How this change dealt with a requirement, or a whole spec. Empty if it did not."""
        noun = "requirement" if requirement else "spec"
        before, after = (side.words(spec, requirement) for side in (self.base, self.head))
        if before and not after and self._is_out_of_sight(spec):
            return ""
        if before != after and (before or after not in self._words_that_left):
            return f"the {noun} was {'removed' if not after else 'updated' if before else 'added'}"
        for folder, path, delta in self.head.deltas(spec):
            names_it = any(targets.same_name(requirement, name) for name in delta.names)
            is_touched = any(
                self.base.snapshot.oid(x) != self.head.snapshot.oid(x) for x in (folder, path)
            )
            if is_touched and (names_it or (delta.names and not requirement)):
                written = delta.written.get(requirement)
                is_idle = written and (written.words == after or not written.statement)
                change = folder.rpartition("/")[2]
                return f"the change {change} has a delta for it{IDLE_DELTA * bool(is_idle)}"
        return ""

    def _is_out_of_sight(self, spec: str) -> bool:
        """Whether a spec's file is still there, but no longer where a project looks for specs."""
        was = self.base.spec_paths[spec]
        renamed = (edit.change.path for edit in self.edits if edit.change.paths[:-1] == [was])
        now = was if self.head.snapshot.blob(was) else next(renamed, "")
        # A project that has moved as a whole is compared under its new root.
        has_moved = now != was and f"/{now}".endswith("/" + targets.relative(self.base.root, was))
        return bool(now) and not has_moved and now not in self.head.spec_paths.values()

    @cached_property
    def _words_that_left(self) -> set[str | None]:
        """A requirement or spec that only has a new name says nothing new."""
        return {
            self.base.words(spec, name)
            for spec in self.base.spec_paths
            for name in ("", *self.base.requirement_names(spec))
            if self.head.words(spec, name) is None
        }

    def _is_incidental_path(self, path: str) -> bool:
        if path in self._spec_files:
            return True
        root = self.head.root
        excluded = (
            targets.place(root, glob) for glob in self.base.config.analysis.exclude_patterns
        )
        return roles.is_incidental(targets.relative(root, path)) or any(
            globs.matches(pattern, path) for pattern in (*self._own_files, *excluded)
        )

    @cached_property
    def _spec_files(self) -> set[str]:
        """Through a symbolic link, these can be anywhere."""
        return {*self.head.spec_paths.values(), *(link.source for link in self.head.links)}

    @cached_property
    def _own_files(self) -> list[str]:
        """Specs, links and the like. The OpenSpec folder may be the project's root."""
        head = self.head
        own = [targets.place(head.root, config.FOLDER), *head.adr_folders, head.loose_decisions]
        own += [head.in_openspec(name) for name in ("specs", "changes", "links", "acks")]
        own += [folder for folder in head.openspec_folders if folder != (head.root or ".")]
        return own
