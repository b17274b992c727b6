"""The words of a project's requirements, indexed so that code can be ranked against them."""

import contextlib
import posixpath
from collections import Counter

from msgspec import Struct

from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.foundation.ranking import terms
from openlore_gov.foundation.ranking.tfidf import TfidfIndex
from openlore_gov.specs import formats, requirement_context
from openlore_gov.specs.clauses import Clause
from openlore_gov.specs.project import Project
from openlore_gov.specs.requirement_context import Context

_LENGTH_PIVOT = 0.25


class Source(Struct, frozen=True, array_like=True):
    """A spec's own file, or a delta for it in an open change."""

    spec: str
    path: str
    oid: str
    format: str
    repeated: list[str] = []  # Its requirements that count in another file.
    plans: str = ""  # The version of its tasks, plan and design.

    @property
    def is_delta(self) -> bool:
        return self.format == formats.DELTA.name


class IndexedRequirement(Struct, frozen=True, array_like=True):
    spec: str
    name: str
    spec_number: int  # Its spec's document in `by_spec`.
    sources: list[int]  # The files that state it, as positions in `sources`. Its spec is first.


class RequirementIndex(Struct, frozen=True):
    sources: list[Source]
    requirements: list[IndexedRequirement]
    by_requirement: TfidfIndex  # Its documents are `requirements`, in that order.
    by_spec: TfidfIndex
    context: Context

    def is_only_proposed(self, requirement: IndexedRequirement) -> bool:
        return self.sources[requirement.sources[0]].is_delta

    def clauses_of(
        self, project: Project, requirement: IndexedRequirement
    ) -> list[tuple[str, Clause]]:
        """Each with the path of its file."""
        found = []
        for source in (self.sources[number] for number in requirement.sources):
            stated = clauses_in(project, source)
            found += [(source.path, clause) for clause in stated[requirement.name]]
        return found


def load(project: Project) -> RequirementIndex | None:
    """None if the project has no spec and no open change."""
    cache, sources = project.cache, sources_of(project)
    if not sources:
        return None
    # Ticking a task of an open change alters the project's version, and none of these.
    key = "\0".join(f"{x.spec}\0{x.path}\0{x.oid}{x.format}{x.repeated}{x.plans}" for x in sources)
    return cache.remember(
        f"requirement index of {project.root}",
        key,
        RequirementIndex,
        lambda: _build(project, sources),
        latest_only=True,
    )


def sources_of(project: Project) -> list[Source]:
    key = "\0".join(project.version)
    return project.cache.remember(
        "requirement sources", key, list[Source], lambda: _sources(project)
    )


def sources_stating(project: Project, spec: str, name: str) -> list[Source]:
    """The files that hold a requirement. Its spec is first, if it is in one."""
    of_spec = (source for source in sources_of(project) if source.spec == spec)
    return [source for source in of_spec if name in names_in(project, source)]


def clauses_in(project: Project, source: Source) -> dict[str, list[Clause]]:
    return formats.read(_blob(project, source), source.format, project.cache).clauses


def names_in(project: Project, source: Source) -> list[str]:
    """The requirements that a file states. The gate itself reports one that cannot be read."""
    with contextlib.suppress(FileError):
        return [name for name in clauses_in(project, source) if name not in source.repeated]
    return []


def _sources(project: Project) -> list[Source]:
    snapshot = project.snapshot
    found = [
        Source(
            spec,
            path,
            snapshot.oid(path),
            project.format_of(spec).name,
            project.repeated(path),
            requirement_context.version(project, spec),
        )
        for spec, path in project.spec_paths.items()
    ]
    for changes in project.in_every_openspec("changes"):
        for change in sorted(snapshot.folder(changes).keys() - {"archive"}):
            for inner, blob in project.symlinks.walk(f"{changes}/{change}/specs"):
                spec, name = posixpath.split(inner)
                if spec and name == "spec.md" and not blob.is_symlink:
                    found.append(Source(spec, blob.path, blob.oid, formats.DELTA.name))
    return found


def _build(project: Project, sources: list[Source]) -> RequirementIndex:
    requirements: dict[tuple[str, str], IndexedRequirement] = {}
    words: dict[tuple[str, str], Counter[int]] = {}
    spec_numbers: dict[str, int] = {}
    for number, source in enumerate(sources):
        # The gate itself reports a delta that cannot be read.
        with contextlib.suppress(FileError):
            for name, counts in _term_counts(_blob(project, source), source, project.cache).items():
                if name in source.repeated:
                    continue
                key = source.spec, name
                if key not in requirements:
                    spec_number = spec_numbers.setdefault(source.spec, len(spec_numbers))
                    requirements[key] = IndexedRequirement(*key, spec_number, [])
                    words[key] = Counter(counts)
                else:
                    words[key] |= Counter(counts)  # A delta repeats most of what it modifies.
                requirements[key].sources.append(number)
    by_spec: list[Counter[int]] = [Counter() for _ in spec_numbers]
    for (spec, _), counts in words.items():
        counts.update(terms.with_phrases([requirement_context.name_in_words(project, spec)]))
        by_spec[spec_numbers[spec]].update(counts)
    others = [spec for spec in spec_numbers if project.format_of(spec) != formats.OPENSPEC]
    numbers = {key: number for number, key in enumerate(requirements)}
    return RequirementIndex(
        sources,
        list(requirements.values()),
        TfidfIndex.build(list(words.values()), pivot=_LENGTH_PIVOT),
        TfidfIndex.build(by_spec),
        requirement_context.build(project, others, numbers),
    )


def _term_counts(blob: Blob, source: Source, cache: Cache) -> dict[str, dict[int, int]]:
    """By requirement. Its name counts twice."""

    def count() -> dict[str, dict[int, int]]:
        by_name = {}
        outline = formats.read(blob, source.format, cache)
        ids = {part.requirement for part in outline.parts if part.is_named_by_id}
        for name, stated in outline.clauses.items():
            scenarios = {clause.scenario for clause in stated}
            title = "" if name in ids else name
            texts = [title, title, *scenarios, *(clause.text for clause in stated)]
            by_name[name] = dict(terms.with_phrases(texts))
        return by_name

    key = f"{blob.oid}{source.format}:{blob.path}"
    return cache.remember("requirement terms", key, dict[str, dict[int, int]], count)


def _blob(project: Project, source: Source) -> Blob:
    blob = project.snapshot.blob(source.path)
    assert blob, "the sources were listed from this snapshot"
    return blob
