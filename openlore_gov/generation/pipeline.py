"""The six stages, from a project's code to edits that are ready to be written."""

from collections.abc import Callable

from msgspec import Struct

from openlore_gov import documents, llm
from openlore_gov.drift.judge import require_readable
from openlore_gov.errors import OpenloreError
from openlore_gov.generation import material, replies, spec_text, stages, survey
from openlore_gov.generation.grounding import Ground, Grounded
from openlore_gov.generation.interview import Interview
from openlore_gov.generation.survey import ARCHITECTURE, Domain
from openlore_gov.generation.writing import Way, Writer, Written
from openlore_gov.orient.study import Study
from openlore_gov.specs import targets
from openlore_gov.specs.project import Project

STAGES = ("survey", *material.KINDS, "architecture", "ADRs")
_LEAST_ROOM = 1000


class Wishes(Struct, frozen=True):
    domains: tuple[str, ...] = ()
    specs: bool = True
    adrs: bool = False


class Generation:
    """`way` is asked what to do with a spec that has a person's text, before anything is paid."""

    def __init__(
        self,
        study: Study,
        project: Project,
        interview: Interview,
        wishes: Wishes,
        way: Callable[[str], Way],
    ) -> None:
        require_readable(project)
        if wishes.specs:
            project.require_local_specs()
        if not material.files(study):
            inner = ", ".join(each.root for each in study.projects[1:])
            hint = f". Run it inside a project: {inner}" * bool(inner)
            raise OpenloreError(f"there is no source code here to write specs from{hint}")
        self._room = study.settings.generation.room
        if self._room < _LEAST_ROOM:
            raise OpenloreError(f"generation.chunkMaxChars must be at least {_LEAST_ROOM:,}")
        self._study, self._project, self._interview = study, project, interview
        self.notes: list[str] = []
        self._wishes, self._way, self._writer = wishes, way, Writer(study, project, self.notes)
        self.drafts = self._writer.drafts
        self.specs: list[Written] = []
        self.adrs: list[str] = []

    def run(self) -> None:
        study, project, interview = self._study, self._project, self._interview
        asked = survey.question(study, project, self._room)
        (seen,) = interview.ask("survey", [("the project", asked)])
        if interview.failures:
            raise llm.ReplyError(interview.failures[0])
        domains = survey.domains(study, project, seen)
        for name in project.spec_paths.keys() - {ARCHITECTURE, *(each.name for each in domains)}:
            if not self._writer.is_a_persons(name):
                self.notes.append(f"The code of {name} is gone. Delete its spec and its links")
        ways = self._ways(domains, is_guess=seen is None)
        results = self._domains([each for each in domains if each.name in ways])
        due = []
        if ARCHITECTURE in ways or self._wishes.adrs:
            summary = seen.summary if seen else ""
            due = [
                ("the project", stages.architecture(study, project, summary, domains, self._room))
            ]
        (whole,) = interview.ask("architecture", due) or [None]
        if ARCHITECTURE in ways:
            ground = Ground(study, material.files(study))
            found = [*ground.sift(whole.requirements, self.notes)] if whole else None
            results.append((Domain(ARCHITECTURE, whole.summary if whole else "", []), found))
        decisions = self._decisions(whole.decisions if whole and self._wishes.adrs else [])
        asked_too = [(x, stages.adr(study, x, paths, self._room)) for x, paths in decisions.items()]
        records = interview.ask("ADRs", asked_too)
        if interview.dry_run:
            return
        for domain, found in results:
            self.specs.append(self._finish(domain, found, ways[domain.name]))
        for (title, paths), record in zip(decisions.items(), records, strict=True):
            self.adrs += [self._writer.adr(title, paths, record)] if record else []

    def write(self) -> list[str]:
        """Returns the copies that were kept of what was overwritten."""
        lost = (each.path for each in self.specs if each.action == "overwritten")
        copies = [documents.keep_copy(self._study.workspace.repo.path(path)) for path in lost]
        self.drafts.write(stage=False)
        return copies

    def _ways(self, domains: list[Domain], *, is_guess: bool) -> dict[str, Way]:
        names = [*(each.name for each in domains), ARCHITECTURE]
        wanted = [survey.slug(each) for each in self._wishes.domains]
        unknown = [x for x in wanted if x not in map(survey.slug, names)]
        if unknown and not is_guess:
            raise OpenloreError(f"there is no domain {unknown[0]!r}. There are: {', '.join(names)}")
        chosen = [x for x in names if unknown or not wanted or survey.slug(x) in wanted]
        ways: dict[str, Way] = {}
        for name in chosen if self._wishes.specs else ():
            way = (
                self._way(self._project.spec_path(name))
                if self._writer.is_a_persons(name)
                else "write"
            )
            if way == "skip":
                self.specs.append(self._skipped(name))
            else:
                ways[name] = way
        return ways

    def _skipped(self, name: str) -> Written:
        return Written(name, self._project.spec_path(name), "skipped")

    def _domains(self, domains: list[Domain]) -> list[tuple[Domain, list[Grounded] | None]]:
        """A domain that lacks a reply has None: half a spec would pass for a whole one."""
        study = self._study
        batches = {each.name: stages.of_domain(study, each, self._room) for each in domains}
        found: dict[str, list[Grounded]] = {name: [] for name in batches}
        failed = set()
        for kind in material.KINDS:
            due = [(name, batch) for name in batches for batch in batches[name][kind]]
            asked = [
                (name, stages.requirements(study, self._project, batch)) for name, batch in due
            ]
            for (name, batch), reply in zip(due, self._interview.ask(kind, asked), strict=True):
                if reply is None:
                    failed.add(name)
                else:
                    ground = Ground(study, (each.path for each in batch))
                    found[name] += ground.sift(reply.requirements, self.notes)
        return [(each, None if each.name in failed else found[each.name]) for each in domains]

    def _finish(self, domain: Domain, found: list[Grounded] | None, way: Way) -> Written:
        if found is None:
            return Written(domain.name, self._project.spec_path(domain.name), "failed")
        if way == "write" and self._writer.is_a_persons(domain.name):  # Edited during the run.
            return self._skipped(domain.name)
        return self._writer.spec(domain, found, way)

    def _decisions(self, choices: list[replies.Choice]) -> dict[str, list[str]]:
        """The files of each that has no ADR yet, by title."""
        ground = Ground(self._study, material.files(self._study))
        due: dict[str, list[str]] = {}
        for each in (x for x in choices if replies.has_words(x.title)):
            title = spec_text.title(each.title)
            paths = [*dict.fromkeys(x[0] for x in map(ground.target, each.paths) if x)][:5]
            if not paths:
                self.notes.append(f"Left out the decision {title!r}: it names no real file")
            elif not (self._writer.has_adr(title) or any(targets.same_name(title, x) for x in due)):
                due[title] = paths
        return due
