"""One project in one snapshot: its specs, with their links, acknowledgements, ADRs and rules."""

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
    formats,
    location,
    required,
    rule_matching,
    targets,
)
from openlore_gov.specs.adr_folders import AdrFiles, NotAdr
from openlore_gov.specs.mounts import STORE_VARIABLE
from openlore_gov.specs.project_specs import ProjectSpecs
from openlore_gov.specs.records import (
    NO_CODE,
    Acknowledgement,
    Adr,
    Link,
    Sidecar,
)
from openlore_gov.specs.symlinks import LEADS_NOWHERE
from openlore_gov.specs.targets import ancestors


class Project(ProjectSpecs):
    """What a project's specs, links, ADRs and rules say. Each is read lazily.

    A file that cannot be read counts as absent and is listed in `faults`. The caller decides what
    that means: the snapshot being judged must have none, while a fault in the base must not stop
    the commit that mends it.
    """

    def __init__(
        self, snapshot: Snapshot, root: str, cache: Cache, settings: config.Config | None = None
    ) -> None:
        super().__init__(snapshot, root, cache, settings)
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
    def _adr_files(self) -> AdrFiles:
        files = adr_folders.read(self, self.adr_folders)
        return adr_sidecars.merged(self, self.adr_folders, files)
