"""Turning generated requirements into a spec with links, and a generated decision into an ADR."""

import datetime
import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import Literal

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import editing
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.authoring.specs import replies, source_chunks, spec_text
from openlore_gov.authoring.specs.grounding import Grounded
from openlore_gov.authoring.specs.survey import ARCHITECTURE, Domain
from openlore_gov.decisions import adr_numbers, adr_text
from openlore_gov.decisions.records import Content
from openlore_gov.drift.anchors import target_exists
from openlore_gov.foundation import globs
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.specs import targets
from openlore_gov.specs.formats.openspec import parse_spec
from openlore_gov.specs.lines import Lines
from openlore_gov.specs.project import Project

# How a spec is written. The last three are the choices for one that a person wrote or edited.
WriteMode = Literal["write", "merge", "overwrite", "skip"]
Action = Literal[
    "created", "updated", "unchanged", "merged", "overwritten", "skipped", "empty", "failed"
]
_ACTIONS: dict[WriteMode, Action] = {
    "write": "updated",
    "merge": "merged",
    "overwrite": "overwritten",
}


class Written(Struct, frozen=True):
    domain: str
    path: str
    action: Action
    requirements: int = 0
    links: int = 0


class Writer:
    def __init__(self, analysis: WorkTreeAnalysis, project: Project, notes: list[str]) -> None:
        self._analysis, self._project, self._notes = analysis, project, notes
        self.drafts = FileEdits(analysis.snapshot)

    def has_manual_edits(self, name: str) -> bool:
        """Whether a person wrote this spec, or edited it after it was generated."""
        text = self.drafts.read(self._project.spec_path(name))
        return bool(text.strip()) and not spec_text.is_untouched(text)

    def spec(self, domain: Domain, requirements: list[Grounded], way: WriteMode) -> Written:
        path = self._project.spec_path(domain.name)
        old = self.drafts.read(path)
        before = parse_spec(Lines(old).plain)
        named: dict[str, Grounded] = {}
        for grounded in requirements:
            title = spec_text.title(grounded.requirement.name)
            if way == "merge" and _among(title, before.requirements):
                continue
            if not self._is_specified(grounded, domain.name, way):
                named[_unused_title(title, named)] = grounded
        if not named:
            return Written(domain.name, path, "unchanged" if old else "empty")
        texts = {title: grounded.requirement for title, grounded in named.items()}
        if way == "merge":
            self.drafts.edit(path, partial(spec_text.with_requirements, requirements=texts))
        else:
            old_purpose = before.purpose if way == "write" and domain.name != ARCHITECTURE else ""
            new = spec_text.render(domain.name, old_purpose or domain.purpose, texts)
            if new.split() != Lines(old).plain.split():
                self.drafts.edit(path, lambda _: new)
            self._remove_dead_links(domain.name, named)
        links = [*self._links(domain, named)]
        for link in links:
            editing.add(self.drafts, link)
        action = _ACTIONS[way] if old else "created"
        if path not in self.drafts.texts:
            action = "unchanged"
        link_count = sum(1 for link in links if link.requirement)
        return Written(domain.name, path, action, len(named), link_count)

    def has_adr(self, title: str) -> bool:
        return any(
            targets.same_name(title, adr.title)
            or _inferred_marker(title) in self.drafts.read(adr.path)
            for adr in self._project.adrs
        )

    def adr(self, title: str, paths: list[str], reply: replies.Adr) -> str:
        """Draft an ADR and return its path. It is only proposed, as no person has confirmed it."""
        project, date = self._project, datetime.date.today().isoformat()
        rationale = f"A model inferred this decision from the code.\n\n{reply.context}"
        if reply.alternatives:
            rationale += f"\n\nAlternatives:\n\n{replies.listed(reply.alternatives)}"
        content = Content(
            title=title,
            rationale=rationale,
            consequences=reply.consequences,
            requirement=reply.decision,
            files=tuple(paths),
            project=project.root,
        )
        style, path = adr_numbers.place(project, self.drafts, title, date)
        text = adr_text.render(style, path, content, date, status="proposed")
        self.drafts.edit(path, lambda old: old or f"{text}\n{_inferred_marker(title)}\n")
        return path

    def _is_specified(self, grounded: Grounded, spec: str, way: WriteMode) -> bool:
        """Whether all its symbols are already linked from requirements that a person maintains."""

        def is_maintained(name: str) -> bool:
            if name == spec:  # Its present requirements only survive a merge.
                return way == "merge"
            return self.has_manual_edits(name)

        linked = {
            (link.path, link.symbol)
            for path, _ in grounded.targets
            for link in self._project.links_to(path)
            if link.requirement and link.symbol and is_maintained(link.spec)
        }
        return linked.issuperset(grounded.targets)

    def _remove_dead_links(self, spec: str, named: dict[str, Grounded]) -> None:
        """Remove the spec's links whose requirement or whose target is gone."""
        covered = {target for each in named.values() for target in each.targets}
        for link in self._project.links:
            if link.spec != spec or link.is_marker:
                continue
            exists = target_exists(self._project, link)
            if not exists or (link.requirement and not _among(link.requirement, named)):
                editing.unlink(self.drafts, link)
                if exists and (link.path, link.symbol) not in covered:
                    self._notes.append(f"{link.owner} is gone, and so is its link to {link.target}")

    def _links(self, domain: Domain, named: dict[str, Grounded]) -> Iterator[Suggestion]:
        suggestion = partial(Suggestion, project=self._project, spec=domain.name)
        rejected = self._project.rejected(domain.name)
        for path in self._spec_wide_targets(domain):
            if ("", path, "") not in rejected:
                yield suggestion(path=path, symbol="", advisory=not globs.is_glob(path))
        for title, grounded in named.items():
            for path, symbol in grounded.targets:
                if (title, path, symbol) in rejected:
                    continue
                is_advisory = not symbol or domain.name == ARCHITECTURE
                link = suggestion(requirement=title, path=path, symbol=symbol, advisory=is_advisory)
                if target_exists(self._project, link.link):
                    yield link
                else:  # The gate cannot find this symbol, so the link goes to its file.
                    yield suggestion(requirement=title, path=path, symbol="", advisory=True)

    def _spec_wide_targets(self, domain: Domain) -> list[str]:
        """New links for the spec as a whole, which keep its files in its domain on the next run."""
        in_project = Counter(map(posixpath.dirname, source_chunks.files(self._analysis)))
        in_domain = Counter(map(posixpath.dirname, domain.files))
        paths: dict[str, None] = {}
        for path in domain.files:
            folder = posixpath.dirname(path)
            links = self._project.links_to(path)
            if not any(link.spec == domain.name and not link.requirement for link in links):
                has_whole_folder = (
                    folder != self._project.root and in_domain[folder] == in_project[folder]
                )
                paths[f"{folder}/*" if has_whole_folder else path] = None
        return list(paths)


def _inferred_marker(title: str) -> str:
    """A comment by which an inferred ADR is recognised even after its title was changed."""
    return f"<!-- openlore-inferred: {digest(title.casefold().encode(errors='replace'))[:16]} -->"


def _among(title: str, names: Iterable[str]) -> bool:
    return any(targets.same_name(title, name) for name in names)


def _unused_title(title: str, taken: Collection[str]) -> str:
    candidate, number = title, 1
    while _among(candidate, taken):
        number += 1
        candidate = f"{title} ({number})"
    return candidate
