"""One project in one snapshot: its config, specs, links, open changes and ADRs."""

import os
import posixpath
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from openlore_gov.foundation import config, documents, globs
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.borrowing import GITMODULES
from openlore_gov.foundation.git.snapshots import Blob, Snapshot
from openlore_gov.specs import (
    acks,
    adr_folders,
    adr_sidecars,
    citations,
    formats,
    former_names,
    index,
    location,
    required,
    rule_matching,
    spec_files,
    targets,
)
from openlore_gov.specs.adr_folders import AdrFiles, NotAdr
from openlore_gov.specs.mounts import STORE_VARIABLE
from openlore_gov.specs.outline import Outline
from openlore_gov.specs.project_files import ProjectFiles
from openlore_gov.specs.records import (
    NO_CODE,
    Acknowledgement,
    Adr,
    Delta,
    Link,
    Requirement,
    Sidecar,
    Spec,
)
from openlore_gov.specs.symlinks import LEADS_NOWHERE
from openlore_gov.specs.targets import ancestors
from openlore_gov.specs.words import Words


class Project(ProjectFiles):
    """What a project's specs, links, ADRs and rules say. Each is read lazily.

    A file that cannot be read counts as absent and is listed in `faults`. The caller decides what
    that means: the snapshot being judged must have none, while a fault in the base must not stop
    the commit that mends it.
    """

    def __init__(
        self, snapshot: Snapshot, root: str, cache: Cache, settings: config.Config | None = None
    ) -> None:
        super().__init__(snapshot, root, cache, settings)
        self._unread_deltas: dict[str, FileError] = {}
        self._versions: dict[str, list[Outline]] = {}  # By spec.
        self._read_rejections: dict[str, list[tuple[str, str, str]]] = {}  # By spec.

    @property
    def faults(self) -> list[FileError]:
        listed = [*self._index.faults, *self._adr_files.faults]
        of_rules = [*self._rules[1], *self._own_import_rules[1]]
        if self.mounts.problem and self.relies_on_mounts:
            where = self.openspec if self.mounts.is_store else GITMODULES
            listed.insert(0, (where, 1, self.mounts.problem))
        return [*self._config_faults, *of_rules, *(FileError(*fault) for fault in listed)]

    @property
    def relies_on_mounts(self) -> bool:
        """Whether the gate was set up to use the specs of another repository.

        A submodule's always count. A store's do once its path is given, or its specs are linked.
        """
        if not self.mounts.is_store or self.config.specs.store or os.environ.get(STORE_VARIABLE):
            return True
        if self.mounts.problem:
            ours = (x for x in self._index.links if x.source.startswith(f"{self._own_folder}/"))
            return any(link.spec not in self.spec_paths for link in ours)
        linked = (self.spec_paths.get(link.spec, "") for link in self._index.links)
        return any(map(self.is_mounted, linked))

    @property
    def skipped(self) -> dict[str, FileError]:
        """The files that are left out with a note and do not stop a gate, by path."""
        listed = [*self._index.skipped, *self._adr_files.skipped]
        configured = targets.place(self.root, self.config.openspec_path)
        for path in (configured, *(f"{self.openspec}/{name}" for name in ("specs", "links"))):
            path = posixpath.normpath(path)
            if self.snapshot.blob(path) and self.symlinks.leads_nowhere(path):
                listed.append((path, 1, LEADS_NOWHERE))
        return {fault[0]: FileError(*fault) for fault in listed} | self._unread_deltas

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
    def rules(self) -> list[rule_matching.Rule]:
        return self._rules[0]

    @cached_property
    def _rules(self) -> tuple[list[rule_matching.Rule], list[FileError]]:
        try:
            blob = self.document(rule_matching.FILE)
            text = documents.read_text(blob) if blob else ""
            return required.read(text, self.root, self.cache), []
        except FileError as fault:
            return [], [fault]

    @property
    def version(self) -> tuple[str, ...]:
        """A value that differs whenever a spec, a links file or a change does."""
        changes = map(self.symlinks.version, self.in_every_openspec("changes"))
        return self._index.version, *changes

    @property
    def spec_paths(self) -> dict[str, str]:
        return self._index.paths

    @cached_property
    def links(self) -> list[Link]:
        """All links. Where a change has renamed a requirement, its links have the new name."""
        links = []
        for link in self._index.links:
            name = self.renamed(link.spec, link.requirement)
            if name == link.requirement:
                links.append(link)
            else:
                links.append(replace(link, requirement=name, former=link.requirement))
        return links

    @cached_property
    def real_links(self) -> list[Link]:
        """`links`, and a further link for each symbolic link that one leads through, and its end.

        So a link guards the real file, and also notices when a symbolic link is pointed elsewhere.
        """
        links: list[Link] = []
        for link in self.links:
            for path in dict.fromkeys([link.path, *self.symlinks.trail(link.path)]):
                links.append(link if path == link.path else replace(link, path=path))
        return links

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

    def has_same_words(self, other: "Project", spec: str, requirement: str) -> bool:
        """It is also true if neither has the requirement."""
        own_key, other_key = (x._index.words.get(spec, {}).get(requirement) for x in (self, other))
        if own_key == other_key or None in (own_key, other_key):
            return own_key == other_key
        return self.words(spec, requirement) == other.words(spec, requirement)

    def renumbered(self, base: "Project", spec: str, name: str) -> str:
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

    def has_owner(self, link: Link) -> bool:
        """Whether the link's requirement exists, or an open change is about to add it."""
        return self.has(link.spec, link.requirement) or any(
            not link.requirement or link.requirement in (*delta.written, *delta.renamed.values())
            for _, _, delta in self.deltas(link.spec)
        )

    def links_to(self, path: str) -> list[Link]:
        """The links that match a file and whose requirement exists."""
        links = list(self._links_matching(path))
        for alias in self.symlinks.aliases(path):  # A glob or a folder may hold a symbolic link.
            for link in self._links_matching(alias):
                if link not in links and self.symlinks.resolve(link.path) == link.path:
                    links.append(link)
        return [link for link in links if self.has_owner(link)]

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

    def acknowledgements(self, spec: str) -> Iterator[tuple[Blob, Acknowledgement]]:
        for folder in self.record_folders:
            for blob in self.snapshot.walk(acks.folder(folder, spec)):
                if not blob.path.endswith(".json"):
                    continue
                ack = acks.read(blob, self.cache)
                if ack.spec == spec:
                    yield blob, self._under_present_name(ack)

    def acknowledgements_in(self, blob: Blob) -> list[Acknowledgement]:
        """One for each requirement of a file."""
        stored = acks.for_each_requirement(acks.read(blob, self.cache))
        return [self._under_present_name(ack) for ack in stored]

    def _under_present_name(self, ack: Acknowledgement) -> Acknowledgement:
        """A translated heading's label was once part of the name, which is now one of its ids."""
        is_known = self.has(ack.spec, ack.requirement)
        if is_known or self.format_of(ack.spec) is not formats.OPENSPEC:
            return ack
        return replace(ack, requirement=self.ids(ack.spec).get(ack.requirement, ack.requirement))

    @cached_property
    def adr_folders(self) -> list[str]:
        return adr_folders.folders(self)

    @property
    def adrs(self) -> list[Adr]:
        return self._adr_files.adrs

    @property
    def import_rules(self) -> list[Adr]:
        """All that may have rules on imports: the ADRs, and the project's own file of rules."""
        return [*self.adrs, *self._own_import_rules[0]]

    @cached_property
    def _own_import_rules(self) -> tuple[list[Adr], list[FileError]]:
        try:
            rules = adr_sidecars.project_rules(self)
        except FileError as fault:
            return [], [fault]
        return [rules] if rules else [], []

    def sidecar_path(self, adr_path: str) -> str:
        """The file for an ADR's links and rules, whether or not it exists."""
        adr = next(adr for adr in self.adrs if adr.path == adr_path)
        return adr_sidecars.path_for(adr, self.adr_folders)

    def sidecar(self, path: str) -> Sidecar:
        """What a sidecar says. It is empty if there is no such file."""
        blob = self.symlinks.blob(path)
        return adr_sidecars.load(self, blob) if blob else Sidecar()

    @property
    def not_adrs(self) -> list[NotAdr]:
        return self._adr_files.not_adrs

    @property
    def loose_decisions(self) -> str:
        """The file for decisions that have neither a spec nor an ADR."""
        usual = targets.place(self.root, f"{location.NAME}/decisions.md")
        beside_specs = self.in_openspec("decisions.md")
        if self.snapshot.blob(usual) and not self.snapshot.blob(beside_specs):
            return usual
        return beside_specs

    @cached_property
    def decisions(self) -> dict[str, list[str]]:
        """The files that hold each decision that has been written back."""
        files = {name: list(paths) for name, paths in self._index.decisions.items()}
        holders = [(adr.path, adr.decisions) for adr in self.adrs]
        if loose := self.symlinks.blob(self.loose_decisions):
            outline = formats.read(loose, formats.OPENSPEC.name, self.cache)
            holders.append((loose.path, outline.spec.decisions))
        for path, names in holders:
            for name in names:
                files.setdefault(name, []).append(path)
        return files

    def links_of(self, spec: str, requirement: str) -> list[Link]:
        """A requirement's own links or, if it has none, those of its spec as a whole."""
        of_spec = [link for link in self.links if link.spec == spec]
        own = [link for link in of_spec if link.requirement == requirement]
        return own or [link for link in of_spec if not link.requirement]

    def spec_path(self, spec: str) -> str:
        """The spec's file, or where to write it."""
        if spec in self.spec_paths:
            return self.spec_paths[spec]
        self.require_local_specs()
        return self.in_openspec(f"specs/{spec}/spec.md")

    def links_path(self, spec: str) -> str:
        """The spec's links file, whether or not it exists."""
        openspec = self._openspec_of(spec)
        is_local = self.format_of(spec) is formats.OPENSPEC and self.can_write_specs
        home = openspec if is_local else self.record_folder
        paths = [
            self._real_path(folder, f"links/{spec}{extension}")
            for folder in (home, self._own_folder, openspec)
            for extension in (".yml", ".yaml")
        ]
        return next(filter(self._unmounted.blob, paths), paths[1])

    def specs_folder(self, spec: str) -> str:
        """The real path of the `specs` folder that has a spec."""
        return self._real_path(self._openspec_of(spec), "specs")

    def changes_folder(self, spec: str) -> str:
        """The real path of the `changes` folder beside a spec's `specs`."""
        return self._real_path(self._openspec_of(spec), "changes")

    def rejected(self, spec: str) -> set[tuple[str, str, str]]:
        """The targets that are not to be linked, each as a requirement, a path and a symbol."""
        rejected = set()
        for requirement, _, target in self._rejections(spec):
            path, symbol = targets.split(target)
            rejected.add((requirement, targets.place(self.root, path), symbol))
        return rejected

    def without_code(self, spec: str) -> dict[str, list[str]]:
        """The requirements that are marked as having no code, each with its names in the file."""
        marked: dict[str, list[str]] = {}
        for requirement, written, target in self._rejections(spec):
            if target == NO_CODE:
                marked.setdefault(requirement, []).append(written)
        return marked

    def _rejections(self, spec: str) -> list[tuple[str, str, str]]:
        """Each as the requirement's present name, its name in the links file, and the target."""
        if spec in self._read_rejections:
            return self._read_rejections[spec]
        blob = self.snapshot.blob(self.links_path(spec))

        def parse() -> list[tuple[str, str]]:
            from openlore_gov.specs.links import LinksFile

            assert blob
            file = LinksFile(documents.read_text(blob), blob.path)
            return [(name, node.value) for name, node in file.rejected]

        kind = list[tuple[str, str]]
        written = self.cache.remember("rejected", blob.oid, kind, parse) if blob else []
        names = self.requirement_names(spec)
        self._read_rejections[spec] = [
            (targets.as_spelled(self.renamed(spec, name), names), name, target)
            for name, target in written
        ]
        return self._read_rejections[spec]

    def _openspec_of(self, spec: str) -> str:
        """The OpenSpec folder that has a spec, or else the main one."""
        for folder, folder_index in self._indexes.items():
            if spec in folder_index.paths:
                return folder
        return self.openspec

    def _links_matching(self, path: str) -> Iterator[Link]:
        for folder in (path, *ancestors(path)):
            for link in self._links_by_folder.get(folder, ()):
                if globs.matches(link.path, path):
                    yield link

    @cached_property
    def _links_by_folder(self) -> dict[str, list[Link]]:
        by_folder: dict[str, list[Link]] = {}
        for link in self.real_links:
            by_folder.setdefault(globs.fixed_folder(link.path), []).append(link)
        return by_folder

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

    @cached_property
    def _adr_files(self) -> AdrFiles:
        files = adr_folders.read(self, self.adr_folders)
        return adr_sidecars.merged(self, self.adr_folders, files)
