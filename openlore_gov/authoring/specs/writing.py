"""From sound requirements to a spec and its links, and from a decision to an ADR."""

import datetime
import posixpath
from collections import Counter
from collections.abc import Iterator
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
from openlore_gov.specs.lines import Lines
from openlore_gov.specs.openspec import parse_spec
from openlore_gov.specs.project import Project

Way = Literal["write", "merge", "overwrite", "skip"]  # The last three are for a person's text.
Action = Literal[
    "created", "updated", "unchanged", "merged", "overwritten", "skipped", "empty", "failed"
]
_ACTIONS: dict[Way, Action] = {"write": "updated", "merge": "merged", "overwrite": "overwritten"}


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

    def is_a_persons(self, name: str) -> bool:
        text = self.drafts.read(self._project.spec_path(name))
        return bool(text.strip()) and not spec_text.is_untouched(text)

    def spec(self, domain: Domain, found: list[Grounded], way: Way) -> Written:
        path = self._project.spec_path(domain.name)
        old = self.drafts.read(path)
        before = parse_spec(Lines(old).plain)
        taken = list(before.requirements) if way == "merge" else []
        named: dict[str, Grounded] = {}
        for each in found:
            title = spec_text.title(each.requirement.name)
            is_known = any(targets.same_name(title, name) for name in taken)
            if not (is_known or self._is_specified(each, domain.name, way)):
                titles = (title, *(f"{title} ({n})" for n in range(2, len(named) + 2)))
                named[next(x for x in titles if not _among(x, named))] = each
        if not named:
            return Written(domain.name, path, "unchanged" if old else "empty")
        texts = {title: each.requirement for title, each in named.items()}
        if way == "merge":
            self.drafts.edit(path, partial(spec_text.with_requirements, requirements=texts))
        else:
            kept = before.purpose if way == "write" and domain.name != ARCHITECTURE else ""
            new = spec_text.render(domain.name, kept or domain.purpose, texts)
            if new.split() != Lines(old).plain.split():
                self.drafts.edit(path, lambda _: new)
            self._unlink(domain.name, named)
        made = [*self._links(domain, named)]
        for link in made:
            editing.add(self.drafts, link)
        action = _ACTIONS[way] if old else "created"
        if path not in self.drafts.texts:
            action = "unchanged"
        return Written(
            domain.name, path, action, len(named), sum(bool(x.requirement) for x in made)
        )

    def has_adr(self, title: str) -> bool:
        return any(
            targets.same_name(title, each.title) or _mark(title) in self.drafts.read(each.path)
            for each in self._project.adrs
        )

    def adr(self, title: str, paths: list[str], reply: replies.Adr) -> str:
        """It is proposed: nobody has said that this was decided, or why."""
        project, date = self._project, datetime.date.today().isoformat()
        others = f"\n\nAlternatives:\n\n{replies.listed(reply.alternatives)}"
        content = Content(
            title=title,
            rationale=f"A model inferred this decision from the code.\n\n{reply.context}"
            + others * bool(reply.alternatives),
            consequences=reply.consequences,
            requirement=reply.decision,
            files=tuple(paths),
            project=project.root,
        )
        style, path = adr_numbers.place(project, self.drafts, title, date)
        text = adr_text.render(style, path, content, date, status="proposed")
        self.drafts.edit(path, lambda old: old or f"{text}\n{_mark(title)}\n")
        return path

    def _is_specified(self, each: Grounded, spec: str, way: Way) -> bool:
        """Whether all its symbols belong to requirements that a person stands behind."""
        owned = {
            (link.path, link.symbol)
            for path, _ in each.targets
            for link in self._project.links_to(path)
            if link.requirement and link.symbol
            if (way == "merge" if link.spec == spec else self.is_a_persons(link.spec))
        }
        return owned.issuperset(each.targets)

    def _unlink(self, spec: str, named: dict[str, Grounded]) -> None:
        """Links of requirements that are gone, and links to code that is."""
        covered = {target for each in named.values() for target in each.targets}
        for link in (x for x in self._project.links if x.spec == spec and not x.is_marker):
            exists = target_exists(self._project, link)
            if not exists or (link.requirement and not _among(link.requirement, named)):
                editing.unlink(self.drafts, link)
                if exists and (link.path, link.symbol) not in covered:
                    self._notes.append(f"{link.owner} is gone, and so is its link to {link.target}")

    def _links(self, domain: Domain, named: dict[str, Grounded]) -> Iterator[Suggestion]:
        made = partial(Suggestion, project=self._project, spec=domain.name)
        rejected = self._project.rejected(domain.name)
        for path in (x for x in self._extent(domain) if ("", x, "") not in rejected):
            yield made(path=path, symbol="", advisory=not globs.is_glob(path))
        for title, each in named.items():
            for path, symbol in (x for x in each.targets if (title, *x) not in rejected):
                is_advisory = not symbol or domain.name == ARCHITECTURE
                link = made(requirement=title, path=path, symbol=symbol, advisory=is_advisory)
                whole = made(requirement=title, path=path, symbol="", advisory=True)
                yield (editing.existing([link]) or [whole])[0]

    def _extent(self, domain: Domain) -> list[str]:
        """Links for the spec as a whole, which keep its files with it on the next run."""
        every = Counter(map(posixpath.dirname, source_chunks.files(self._analysis)))
        own = Counter(map(posixpath.dirname, domain.files))
        found: dict[str, None] = {}
        for path in domain.files:
            folder = posixpath.dirname(path)
            links = self._project.links_to(path)
            if not any(x.spec == domain.name and not x.requirement for x in links):
                is_whole = folder != self._project.root and own[folder] == every[folder]
                found[f"{folder}/*" if is_whole else path] = None
        return list(found)


def _mark(title: str) -> str:
    """By this an inferred ADR is known again under another title."""
    return f"<!-- openlore-inferred: {digest(title.casefold().encode(errors='replace'))[:16]} -->"


def _among(title: str, named: dict[str, Grounded]) -> bool:
    return any(targets.same_name(title, each) for each in named)
