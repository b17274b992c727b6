"""Comparing one project's links, specs and files between a base and a head snapshot."""

from functools import cached_property

from openlore_gov.code import roles
from openlore_gov.code.languages import dialect_of
from openlore_gov.drift import moves
from openlore_gov.drift.edits import Edit, Unit, Version
from openlore_gov.drift.moves import Move
from openlore_gov.drift.spec_edits import SpecEdits
from openlore_gov.foundation import config, globs
from openlore_gov.foundation.git import snapshots
from openlore_gov.specs import targets
from openlore_gov.specs.ack_files import AckFiles
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link


class Comparison:
    """`edits` has the changed files of the whole repository, as linked code may move anywhere."""

    def __init__(self, base: Project, head: Project, edits: list[Edit]) -> None:
        self.base = base
        self.head = head
        self.edits = edits
        self.spec_edits = SpecEdits(base, head, edits)
        self.ack_files = AckFiles(base.snapshot, head)
        self._moves: dict[tuple[str, str], Move | None] = {}

    @classmethod
    def of(cls, base: Project, head: Project, *within: str) -> "Comparison":
        changes = snapshots.changes(base.snapshot, head.snapshot, within=within)
        return cls(base, head, [Edit(change, head.cache) for change in changes])

    def links(self, edit: Edit) -> tuple[list[Link], list[Link]]:
        """The links that count for a file in the base and in the head."""
        old_path, new_path = edit.change.paths[0], edit.change.path
        before, after = self.base.links_to(old_path), self.head.links_to(new_path)
        has_pattern = any(link.path not in (old_path, new_path) for link in before + after)
        if has_pattern and self.is_incidental(edit):
            return self._aimed(before, old_path), self._aimed(after, new_path)
        return before, after

    def edits_from(self, pattern: str) -> list[Edit]:
        """The edits whose old path matches a path, a folder or a glob."""
        below = self._edits_by_folder.get(globs.fixed_folder(pattern), ())
        return [edit for edit in below if globs.matches(pattern, edit.change.paths[0])]

    def unit(self, path: str, name: str) -> Unit:
        """A symbol on both sides, changed or not. `name` is `path::name` for another file's."""
        other_path, _, symbol = name.rpartition("::")
        if other_path and any(side.snapshot.blob(other_path) for side in (self.base, self.head)):
            path, name = other_path, symbol
        if path not in self._edits_by_path:
            change = snapshots.Change(self.base.snapshot.blob(path), self.head.snapshot.blob(path))
            self._edits_by_path[path] = Edit(change, self.head.cache)
        return self._edits_by_path[path].unit(name)

    def aims_at_incidental(self, pattern: str) -> bool:
        """Whether a glob or folder itself says tests, vendored or generated, as `e2e/**` does."""
        written = targets.relative(self.head.root, pattern)
        return roles.is_incidental(written) or roles.is_incidental(f"{written}/")

    def is_incidental(self, edit: Edit) -> bool:
        """Whether a file counts only when a link names it, or aims at such files."""
        if any(blob and blob.is_submodule for blob in (edit.change.old, edit.change.new)):
            return True
        if all(map(self._is_incidental_path, edit.change.paths)):
            return True
        if dialect_of(edit.change.path) is None:
            return False
        return all(file.is_generated for file in (edit.old, edit.new) if file)

    def is_excluded(self, path: str) -> bool:
        """Whether a file is one of the specs, plans, ADRs and so on, or the config omits it."""
        if path in self._spec_files or roles.is_planning(targets.relative(self.head.root, path)):
            return True
        patterns = self.base.config.analysis.exclude_patterns
        excluded = (targets.place(self.head.root, glob) for glob in patterns)
        return any(globs.matches(pattern, path) for pattern in (*self._governance_paths, *excluded))

    def may_have_behaviour(self, path: str) -> bool:
        """Documentation, data, others' code and the specs themselves implement no requirement."""
        inside = targets.relative(self.head.root, path)
        if roles.is_documentation(inside) or roles.is_data_or_copy(inside):
            return False
        return not (roles.why_foreign(inside) or self.is_excluded(path))

    def is_product(self, path: str) -> bool:
        """Whether a file is the project's own code or configuration, and no test or example."""
        inside = targets.relative(self.head.root, path)
        if roles.is_incidental(inside) or roles.is_example(inside) or roles.is_prose(inside):
            return False
        return not (roles.is_documentation(inside) or self.is_excluded(path))

    def move(self, edit: Edit, link: Link) -> Move | None:
        """Where the symbol of a base link went, if this change took it from its file."""
        key = (link.path, link.symbol)
        if key not in self._moves:
            gone = moves.vanished(edit, link.symbol) or moves.displaced(edit, link.symbol)
            if not gone:
                return None
            self._moves[key] = None
            if edit.old and len(gone) == 1:
                likely = {edit.change.path, *(new.path for new in self.new_links)}
                edits = sorted(self.edits, key=lambda other: other.change.path not in likely)
                self._moves[key] = moves.find(Version(edit.old, gone[0]), edits)
        return self._moves[key]

    def may_hide_a_move(self) -> bool:
        """Whether a comparison of only some folders may have missed where something moved.

        That is so if a file was added or deleted, or if a linked symbol had to be looked for.
        """
        return bool(self._moves) or not all(
            edit.change.old and edit.change.new for edit in self.edits
        )

    def destinations(self) -> set[str]:
        """The files that linked symbols were found to have moved to."""
        return {move.new.file.path for move in self._moves.values() if move}

    @cached_property
    def new_links(self) -> list[Link]:
        before = {link.key for link in self.base.links}
        return [link for link in self.head.links if link.key not in before]

    @cached_property
    def kept_links(self) -> dict[tuple[str, str, str, str], Link]:
        """The head's links, by key."""
        return {link.key: link for link in self.head.real_links}

    def spec_change(self, spec: str, requirement: str) -> str:
        """How this change dealt with a requirement, or a whole spec. Empty if it did not."""
        return self.spec_edits.answer(spec, requirement)

    def _aimed(self, links: list[Link], path: str) -> list[Link]:
        """The links that count for a test, or a vendored or generated file."""
        return [link for link in links if link.path == path or self.aims_at_incidental(link.path)]

    def _is_incidental_path(self, path: str) -> bool:
        return self.is_excluded(path) or roles.is_incidental(targets.relative(self.head.root, path))

    @cached_property
    def _edits_by_path(self) -> dict[str, Edit]:
        return {edit.change.path: edit for edit in self.edits}

    @cached_property
    def _edits_by_folder(self) -> dict[str, list[Edit]]:
        """Each edit under its old path, and under every folder above that."""
        by_folder: dict[str, list[Edit]] = {}
        for edit in self.edits:
            path = edit.change.paths[0]
            for folder in (path, *targets.ancestors(path)):
                by_folder.setdefault(folder, []).append(edit)
        return by_folder

    @cached_property
    def _spec_files(self) -> set[str]:
        """The real paths of specs and links files, which a symbolic link may put anywhere."""
        return {*self.head.spec_paths.values(), *(link.source for link in self.head.links)}

    @cached_property
    def _governance_paths(self) -> list[str]:
        """The paths of the config, specs, links, ADRs and so on.

        The OpenSpec folder's parts are listed one by one, as it may be the project's root.
        """
        head = self.head
        paths = [targets.place(head.root, config.FOLDER), *head.adr_folders, head.loose_decisions]
        paths += map(head.in_openspec, ("specs", "changes", "links", "acks", "rewrites"))
        paths += [folder for folder in head.openspec_folders if folder != (head.root or ".")]
        return paths
