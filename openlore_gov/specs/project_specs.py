"""The specs of one project in one snapshot: their requirements, names and open changes."""

from collections.abc import Iterator
from functools import cached_property

from openlore_gov.foundation import config, documents, globs
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.snapshots import Blob, Snapshot
from openlore_gov.specs import (
    citations,
    formats,
    former_names,
    index,
    spec_files,
    targets,
)
from openlore_gov.specs.outline import Outline
from openlore_gov.specs.project_files import ProjectFiles
from openlore_gov.specs.records import (
    Delta,
    Requirement,
    Spec,
)
from openlore_gov.specs.words import Words


class ProjectSpecs(ProjectFiles):
    """A spec is parsed only when the index of all specs cannot answer."""

    def __init__(
        self, snapshot: Snapshot, root: str, cache: Cache, settings: config.Config | None = None
    ) -> None:
        super().__init__(snapshot, root, cache, settings)
        self._unread_deltas: dict[str, FileError] = {}
        self._versions: dict[str, list[Outline]] = {}  # By spec.

    @cached_property
    def unread_specs(self) -> dict[str, FileError]:
        """The skipped files that are where a format keeps its specs, and give no requirement."""
        unread = set(self._index.unread)
        return {x[0]: FileError(*x) for x in self._index.skipped if x[0] in unread}

    def why_unread(self, spec: str) -> FileError | None:
        """What is wrong with the file that would be a spec, if there is such a file."""
        for place in spec_files.places(self) if self.unread_specs else ():
            for name, blob, _ in spec_files.files(self, place):
                if targets.same_name(name, spec) and blob.path in self.unread_specs:
                    return self.unread_specs[blob.path]
        return None

    def note_on_skipped(self, fault: FileError) -> str:
        """An OpenSpec spec with no requirement is not left out, as it can be linked as a whole."""
        return f"{fault}." if self.is_spec(fault.path) else f"{fault}. It was left out."

    @property
    def idle_globs(self) -> list[str]:
        """A sentence for each glob of `specs.files` that matches nothing."""
        if not self.config.specs.files or self.mounts.problem:
            return []
        path = targets.place(self.root, config.PATH)
        return [
            f"{path}: {place.pattern} in specs.files.{place.format.name} matches no spec file"
            for place in spec_files.places(self)
            if place.is_configured and not spec_files.has_files(self, place)
        ]

    @property
    def version(self) -> tuple[str, ...]:
        """A value that differs whenever a spec, a links file or a change does."""
        changes = map(self.symlinks.version, self.in_every_openspec("changes"))
        return self._index.version, *changes

    @property
    def spec_paths(self) -> dict[str, str]:
        return self._index.paths

    def renamed(self, spec: str, name: str) -> str:
        """A requirement's present name. If the spec lacks this one, RENAMED deltas give it.

        This is for names that are stored. For one that a user has just typed, see `named`.
        """
        names, latest = self._index.words.get(spec, {}), name
        if name in names or not names:
            return name
        if self.format_of(spec) is not formats.OPENSPEC:
            return self._lasting_name(spec, name)
        for _, blob in self.archived_deltas(spec):
            renames = self.delta(blob).renamed
            latest = renames.get(targets.as_spelled(latest, renames), latest)
        # A change can be synced into the specs before it is archived. Open ones have no order.
        synced = {old: new for *_, delta in self.deltas(spec) for old, new in delta.renamed.items()}
        while latest not in names and (old := targets.as_spelled(latest, synced)) in synced:
            latest = synced.pop(old)
        return latest if latest in names else self._with_id(spec, latest) or name

    def _lasting_name(self, spec: str, name: str) -> str:
        """A number that is only a position is left as it is, and so makes a broken link."""
        spec_format, names = self.format_of(spec), self.requirement_names(spec)
        if spec_format.has_positional_ids:
            title = targets.as_spelled(targets.without_number(name), names)
            if title in names:
                return title
        if known := self._with_id(spec, name):
            return name if spec_format.has_positional_ids else known
        if not spec_format.has_untitled:
            return name
        if spec not in self._versions:
            path = self.spec_paths[spec]
            self._versions[spec] = former_names.versions(self, path, spec_format.name)
        return former_names.present_name(self._versions[spec], name) or name

    def named(self, spec: str, typed: str) -> str:
        """The requirement that a user means now, by any of its names. Else the text as typed."""
        names = self.requirement_names(spec)
        name = targets.as_spelled(typed, names)
        if name in names or not name.strip():
            return name
        return self._with_id(spec, name) or self.renamed(spec, name)

    def is_position(self, spec: str, name: str) -> bool:
        """Whether a name is a number that would pass to another requirement with an insertion."""
        return self.format_of(spec).has_positional_ids and bool(self._with_id(spec, name))

    def _with_id(self, spec: str, name: str) -> str | None:
        return self.ids(spec).get(targets.as_spelled(name, self.ids(spec)))

    def words(self, spec: str, requirement: str) -> str | None:
        """A digest of a requirement's words, or of the whole spec's. None if there is none."""
        if not self.has(spec, requirement):
            return None
        key = self._index.words[spec][requirement]
        return self.cache.remember(
            "words", key, str, lambda: self.words_of(spec, requirement).digest()
        )

    def words_of(self, spec: str, requirement: str) -> Words:
        """For a requirement that exists, or for the whole spec."""
        parsed = self.spec(spec)
        assert parsed
        return parsed.requirements[requirement].words if requirement else parsed.words

    def has(self, spec: str, requirement: str) -> bool:
        """Whether a spec has a requirement. With an empty name, whether the spec exists."""
        return requirement in self._index.words.get(spec, ())

    def has_same_words(self, other: "ProjectSpecs", spec: str, requirement: str) -> bool:
        """It is also true if neither has the requirement."""
        own_key, other_key = (x._index.words.get(spec, {}).get(requirement) for x in (self, other))
        if own_key == other_key or None in (own_key, other_key):
            return own_key == other_key
        return self.words(spec, requirement) == other.words(spec, requirement)

    def renumbered(self, base: "ProjectSpecs", spec: str, name: str) -> str:
        """The id that a requirement of `base` has here, if its own has passed to another one."""
        if self.format_of(spec) is formats.OPENSPEC or not citations.is_id(name):
            return ""
        if not (base.has(spec, name) and self.has(spec, name)):
            return ""
        if self.has_same_words(base, spec, name):
            return ""
        before = base.words(spec, name)
        moved = (x for x in self.requirement_names(spec) if base.words(spec, x) != before)
        return next((other for other in moved if self.words(spec, other) == before), "")

    def ids(self, spec: str) -> dict[str, str]:
        """The requirement that each of a spec's other names is for, such as Kiro's `1.2`."""
        return self._index.ids.get(spec, {})

    def is_spec(self, path: str) -> bool:
        return path in self._index.formats

    def is_history(self, spec: str, path: str = "") -> bool:
        """Whether the config marks a spec as a record of the past. `path` is for a new one."""
        if not self.config.specs.history:
            return False
        path = self.spec_paths.get(spec, path)
        names = [spec, targets.relative(self.root, path)] if path else [spec]
        patterns = (targets.place("", x.replace("\\", "/")) for x in self.config.specs.history)
        return any(globs.matches(x.lower(), name.lower()) for x in patterns for name in names)

    def format_of(self, spec: str) -> formats.Format:
        """A spec that does not exist yet will be OpenSpec's."""
        name = self._index.formats.get(self.spec_paths.get(spec, ""), formats.OPENSPEC.name)
        return formats.BY_NAME[name]

    def outline(self, blob: Blob) -> Outline:
        """Of a spec's file. Any other file is read as a delta."""
        name = self._index.formats.get(blob.path, formats.DELTA.name)
        outline = formats.read(blob, name, self.cache)
        repeated = self.repeated(blob.path)
        return outline.without(repeated) if repeated else outline

    def repeated(self, path: str) -> list[str]:
        """The requirements of a file that are left out, as another file states them too."""
        return self._index.repeated.get(path, [])

    def requirement_names(self, spec: str) -> list[str]:
        return [name for name in self._index.words.get(spec, ()) if name]

    def spec(self, spec: str) -> Spec | None:
        blob = self.snapshot.blob(self.spec_paths[spec]) if spec in self.spec_paths else None
        return self.outline(blob).spec if blob else None

    def requirement(self, spec: str, name: str) -> tuple[str, Requirement] | None:
        """A requirement and its file, which is a delta while its change is open."""
        parsed = self.spec(spec)
        if parsed and name in parsed.requirements:
            return self.spec_paths[spec], parsed.requirements[name]
        for _, path, delta in self.deltas(spec):
            if name in delta.written:
                return path, delta.written[name]
        return None

    def where_to_edit(self, spec: str, name: str = "") -> str:
        """For a spec whose format is only read: a sentence that says where an edit belongs."""
        if self.format_of(spec).is_writable:
            return ""
        path = self.spec_paths[spec]
        located = self.requirement(spec, name)
        edit = f"Edit {name} at {path}:{located[1].line}" if located else f"Make the edit in {path}"
        return f"{edit}, as openlore does not write {self.format_of(spec).title} files"

    def text(self, spec: str, name: str) -> str:
        """The text of a requirement, or of the whole spec. Empty if there is none."""
        if self.has(spec, name):
            blob = self.snapshot.blob(self.spec_paths[spec])
            assert blob
            return self.outline(blob).texts[name]
        located = self.requirement(spec, name)
        return self.delta_texts(located[0])[name] if located else ""

    def delta_texts(self, path: str) -> dict[str, str]:
        """The text of each requirement that a readable delta adds or modifies."""
        blob = self.snapshot.blob(path)
        assert blob
        return formats.read(blob, formats.DELTA.name, self.cache).texts

    def deltas(self, spec: str) -> Iterator[tuple[str, str, Delta]]:
        """The folder of each open change that has a delta for a spec, with its file and content."""
        for changes in self.in_every_openspec("changes"):
            for name in self.snapshot.folder(changes):
                folder = f"{changes}/{name}"
                blob = self.symlinks.blob(f"{folder}/specs/{spec}/spec.md")
                if blob and name != "archive":
                    yield folder, blob.path, self.delta(blob)

    def archived_deltas(self, spec: str) -> Iterator[tuple[str, Blob]]:
        """The folder of each archived change that has a delta for a spec, with that file."""
        for archive in self.in_every_openspec("changes/archive"):
            for name in sorted(self.snapshot.folder(archive)):  # Names start with their dates.
                if blob := self.symlinks.blob(f"{archive}/{name}/specs/{spec}/spec.md"):
                    yield f"{archive}/{name}", blob

    def delta(self, blob: Blob) -> Delta:
        def parse() -> Delta:
            from openlore_gov.specs.formats.openspec import parse_delta

            return parse_delta(documents.read_text(blob))

        try:
            return self.cache.remember("delta", blob.oid, Delta, parse)
        except FileError as fault:
            self._unread_deltas[fault.path] = fault
            return Delta({}, (), {})

    def spec_path(self, spec: str) -> str:
        """The spec's file, or where to write it."""
        if spec in self.spec_paths:
            return self.spec_paths[spec]
        self.require_local_specs()
        return self.in_openspec(f"specs/{spec}/spec.md")

    def specs_folder(self, spec: str) -> str:
        """The real path of the `specs` folder that has a spec."""
        return self._real_path(self._openspec_of(spec), "specs")

    def changes_folder(self, spec: str) -> str:
        """The real path of the `changes` folder beside a spec's `specs`."""
        return self._real_path(self._openspec_of(spec), "changes")

    def _openspec_of(self, spec: str) -> str:
        """The OpenSpec folder that has a spec, or else the main one."""
        for folder, folder_index in self._indexes.items():
            if spec in folder_index.paths:
                return folder
        return self.openspec

    @cached_property
    def _indexes(self) -> dict[str, index.Index]:
        places = spec_files.places(self)
        others = index.Others(
            "\0".join(spec_files.version(self, place) for place in places),
            lambda: [(x.format, *file) for x in places for file in spec_files.files(self, x)],
            links=(self._real_path(self._own_folder, "links"),),
        )
        return {
            folder: index.load(
                self.symlinks,
                self.root,
                folder,
                self.cache,
                others if folder == self.openspec else None,
            )
            for folder in self.openspec_folders
        }

    @cached_property
    def _index(self) -> index.Index:
        return index.merge(list(self._indexes.values()), self.snapshot, self.cache)
