"""A project's specs and links, read once for each version of them."""

import posixpath
from collections.abc import Callable, Iterable

from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.snapshots import Blob, Snapshot
from openlore_gov.specs import formats, targets
from openlore_gov.specs.formats import bmad_stories
from openlore_gov.specs.outline import Outline
from openlore_gov.specs.records import Fault, Link, Reference
from openlore_gov.specs.symlinks import LEADS_NOWHERE, Symlinks


class Index(Struct, frozen=True):
    """What a gate needs to know of the specs. It parses a spec only to quote it in a finding."""

    version: str  # It differs whenever one of the files does.
    paths: dict[str, str] = {}  # By spec id.
    formats: dict[str, str] = {}  # The name of each spec's format, by its path.
    ids: dict[str, dict[str, str]] = {}  # By spec id, the requirement that each other name is for.
    # The key of each `Words`, by spec id and requirement. The empty name is the spec.
    words: dict[str, dict[str, str]] = {}
    links: list[Link] = []
    faults: list[Fault] = []
    skipped: list[Fault] = []  # Files that seem to be meant as specs or links, and are neither.
    unread: list[str] = []  # The paths among those that are specs, and give no requirement.
    repeated: dict[str, list[str]] = {}  # By path, the requirements that count in another file.
    decisions: dict[str, list[str]] = {}  # The specs' paths, by the ids of the decisions in them.


class Others(Struct, frozen=True):
    """What a project has outside its OpenSpec folders."""

    version: str = ""
    # Each spec in another format: that format, the spec's id, its file, and whether the config
    # names that very file.
    specs: Callable[[], Iterable[tuple[formats.Format, str, Blob, bool]]] = list
    links: tuple[str, ...] = ()  # Folders of links files.


def load(
    symlinks: Symlinks, root: str, openspec: str, cache: Cache, others: Others | None = None
) -> Index:
    """Index an OpenSpec folder whose links start at `root`.

    A file that is a symbolic link is listed under its target's path.
    """
    specs, links = (symlinks.resolve(targets.place(openspec, name)) for name in ("specs", "links"))
    more = others or Others()
    version = "\0".join([root, more.version, *map(symlinks.version, (specs, links, *more.links))])

    def build() -> Index:
        builder = _Builder(Index(version), root, cache)
        builder.add_specs(symlinks, specs)
        for spec_format, spec, blob, is_named in more.specs():
            builder.add_other_spec(spec_format, spec, blob, is_named)
        for folder in (links, *more.links):
            builder.add_links_files(symlinks, folder)
        builder.leave_out_repeated()
        return builder.index

    return cache.remember("index", version, Index, build)


def merge(indexes: list[Index], snapshot: Snapshot, cache: Cache) -> Index:
    """One index for several OpenSpec folders. Of two specs with one id, the first counts."""
    if len(indexes) == 1:
        return indexes[0]
    merged = Index("\0".join(index.version for index in indexes))

    def digests(index: Index, spec: str) -> dict[str, str]:
        blob = snapshot.blob(index.paths[spec])
        assert blob
        parsed = formats.read(blob, index.formats[blob.path], cache).spec
        return {name: words.digest() for name, words in parsed.words_by_name.items()}

    for index in indexes:
        taken = index.paths.keys() & merged.paths.keys()
        # The links of a copy still count, as its requirements are those of the original.
        edited = (spec for spec in taken if index.words[spec] != merged.words[spec])
        left_out = {spec for spec in edited if digests(index, spec) != digests(merged, spec)}
        for spec, path in index.paths.items():
            if spec not in taken:
                merged.paths[spec] = path
                merged.words[spec] = index.words[spec]
                merged.formats[path] = index.formats[path]
            elif spec in left_out:
                merged.skipped.append((path, 1, f"{merged.paths[spec]} has the same id, {spec}"))
        known = {link.key for link in merged.links}
        merged.links.extend(
            link for link in index.links if link.spec not in left_out and link.key not in known
        )
        merged.ids.update(index.ids)
        merged.repeated.update(index.repeated)
        merged.faults.extend(index.faults)
        merged.skipped.extend(index.skipped)
        merged.unread.extend(index.unread)
        for decision, paths in index.decisions.items():
            merged.decisions.setdefault(decision, []).extend(paths)
    return merged


def _references(blob: Blob, cache: Cache) -> tuple[Reference, ...]:
    def parse() -> tuple[Reference, ...]:
        from openlore_gov.specs.links import LinksFile

        return LinksFile(documents.read_text(blob), blob.path).references()

    return cache.remember("links", blob.oid, tuple[Reference, ...], parse)


def _no_requirement(spec_format: formats.Format) -> str:
    return f"it has no requirement. {spec_format.title} has {spec_format.expected}"


class _Builder:
    def __init__(self, index: Index, root: str, cache: Cache) -> None:
        self.index, self._root, self._cache = index, root, cache
        self._of_bmad: dict[str, Outline] = {}  # By spec id.

    def add_specs(self, symlinks: Symlinks, folder: str) -> None:
        for inner, blob in symlinks.walk(folder):
            spec, name = posixpath.split(inner)
            if "/." in f"/{inner}":  # A hidden file or folder.
                continue
            if blob.is_symlink:
                self.index.skipped.append((blob.path, 1, LEADS_NOWHERE))
            elif spec and name.lower() == "spec.md":
                try:
                    self._add_spec(formats.OPENSPEC, spec, blob)
                    if not any(self.index.words[spec]):
                        self.index.skipped.append((blob.path, 1, self._why_empty(folder, blob)))
                        self.index.unread.append(blob.path)
                except FileError as fault:
                    self.index.faults.append((fault.path, fault.line, fault.problem))

    def _why_empty(self, folder: str, blob: Blob) -> str:
        """For a file in OpenSpec's `specs` folder, which may be spec-kit's folder too."""
        is_shared = folder == targets.place(self._root, "specs")
        if is_shared and formats.read(blob, "spec-kit", self._cache).spec.requirements:
            return (
                "it is spec-kit's, but is read as OpenSpec's because openspecPath is \".\", and so "
                "has no requirement. Remove that key, and move any links/ and acks/ into .openlore/"
            )
        return _no_requirement(formats.OPENSPEC)

    def add_other_spec(
        self, spec_format: formats.Format, spec: str, blob: Blob, is_named: bool
    ) -> None:
        """A file that cannot be read is only named. A link to its requirements is then broken."""
        if blob.path in self.index.formats:
            return
        try:
            if blob.is_symlink:
                raise FileError(blob.path, 1, LEADS_NOWHERE)
            outline = formats.read(blob, spec_format.name, self._cache)
            if not (outline.is_spec or is_named):
                return
            if not outline.spec.requirements:
                raise FileError(blob.path, 1, _no_requirement(spec_format))
        except FileError as fault:
            self.index.skipped.append((fault.path, fault.line, fault.problem))
            self.index.unread.append(fault.path)
            return
        if spec in self.index.paths:
            spec = posixpath.splitext(targets.relative(self._root, blob.path))[0].lstrip(".")
        self._add_spec(spec_format, spec, blob)
        if spec_format.name == "bmad":
            self._of_bmad[spec] = outline

    def leave_out_repeated(self) -> None:
        """A story of an epic gives way to its own file. One with links stays, so none breaks."""
        linked = {(link.spec, link.requirement) for link in self.index.links}
        for spec, names in bmad_stories.with_own_files(self._of_bmad).items():
            for name in sorted(names):
                if (spec, name) not in linked:
                    del self.index.words[spec][name]
                    self.index.repeated.setdefault(self.index.paths[spec], []).append(name)

    def add_links_files(self, symlinks: Symlinks, folder: str) -> None:
        misnamed: dict[str, str] = {}
        for inner, blob in symlinks.walk(folder):
            spec, extension = posixpath.splitext(inner)
            if blob.is_symlink:
                self.index.faults.append((blob.path, 1, LEADS_NOWHERE))
            elif extension.lower() in (".yaml", ".yml"):
                try:
                    self._add_links(spec, blob.path, _references(blob, self._cache))
                except FileError as fault:
                    self.index.faults.append((fault.path, fault.line, fault.problem))
            else:
                misnamed[spec.removesuffix(".yaml").removesuffix(".yml")] = blob.path
        linked = {link.spec for link in self.index.links}
        for spec, path in misnamed.items():
            if spec in self.index.paths and spec not in linked:
                problem = f"the links of {spec} are read from {folder}/{spec}.yaml"
                self.index.skipped.append((path, 1, problem))

    def _add_spec(self, spec_format: formats.Format, spec: str, blob: Blob) -> None:
        parsed = formats.read(blob, spec_format.name, self._cache).spec
        self.index.formats[blob.path] = spec_format.name
        if ids := {x: each.name for each in parsed.requirements.values() for x in each.ids}:
            self.index.ids[spec] = ids
        self.index.paths[spec] = blob.path
        self.index.words[spec] = {name: words.key for name, words in parsed.words_by_name.items()}
        for decision in parsed.decisions:
            self.index.decisions.setdefault(decision, []).append(blob.path)
        self._add_links(spec, blob.path, parsed.markers)

    def _add_links(self, spec: str, source: str, references: tuple[Reference, ...]) -> None:
        index = self.index
        spec = targets.as_spelled(spec, index.words)
        for item in references:
            name = targets.as_spelled(item.requirement, index.words.get(spec, {}))
            path = targets.place(self._root, item.path)
            link = Link(
                spec,
                name,
                path,
                item.symbol,
                item.advisory,
                source,
                item.line,
                item.written,
                lenient=item.lenient,
                pending=item.pending,
            )
            if targets.relative(self._root, path).startswith("../") or path.startswith("../"):
                problem = f"{item.written} is outside the project. Paths start at its root"
                index.faults.append((source, item.line, problem))
            index.links.append(link)
