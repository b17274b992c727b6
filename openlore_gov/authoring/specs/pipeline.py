"""The six stages, from a project's code to edits that are ready to be written."""

from collections.abc import Callable

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.specs import replies, source_chunks, spec_text, stages, survey
from openlore_gov.authoring.specs.grounding import Grounded, Grounding
from openlore_gov.authoring.specs.stage_runner import StageRunner
from openlore_gov.authoring.specs.survey import ARCHITECTURE, Domain
from openlore_gov.authoring.specs.writing import Way, Writer, Written
from openlore_gov.drift.judge import require_readable
from openlore_gov.foundation import documents, llm
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.specs import targets
from openlore_gov.specs.project import Project

STAGES = ("survey", *source_chunks.KINDS, "architecture", "ADRs")
_LEAST_ROOM = 1000


class GenerationOptions(Struct, frozen=True):
    domains: tuple[str, ...] = ()
    specs: bool = True
    adrs: bool = False


class Generation:
    """`way` is asked what to do with a spec that has a person's text, before anything is paid."""

    def __init__(
        self,
        analysis: WorkTreeAnalysis,
        project: Project,
        runner: StageRunner,
        options: GenerationOptions,
        way: Callable[[str], Way],
    ) -> None:
        require_readable(project)
        if options.specs:
            project.require_local_specs()
        if not source_chunks.files(analysis):
            inner = ", ".join(each.root for each in analysis.projects[1:])
            hint = f". Run it inside a project: {inner}" * bool(inner)
            raise OpenloreError(f"there is no source code here to write specs from{hint}")
        self._room = analysis.settings.generation.room
        if self._room < _LEAST_ROOM:
            raise OpenloreError(f"generation.chunkMaxChars must be at least {_LEAST_ROOM:,}")
        self._analysis, self._project, self._runner = analysis, project, runner
        self.notes: list[str] = []
        self._options, self._way, self._writer = options, way, Writer(analysis, project, self.notes)
        self.drafts = self._writer.drafts
        self.specs: list[Written] = []
        self.adrs: list[str] = []

    def run(self) -> None:
        analysis, project, runner = self._analysis, self._project, self._runner
        asked = survey.question(analysis, project, self._room)
        (seen,) = runner.ask("survey", [("the project", asked)])
        if runner.failures:
            raise llm.ReplyError(runner.failures[0])
        domains = survey.domains(analysis, project, seen)
        for name in project.spec_paths.keys() - {ARCHITECTURE, *(each.name for each in domains)}:
            if not self._writer.is_a_persons(name):
                self.notes.append(f"The code of {name} is gone. Delete its spec and its links")
        ways = self._ways(domains, is_guess=seen is None)
        results = self._domains([each for each in domains if each.name in ways])
        due = []
        if ARCHITECTURE in ways or self._options.adrs:
            summary = seen.summary if seen else ""
            due = [
                (
                    "the project",
                    stages.architecture(analysis, project, summary, domains, self._room),
                )
            ]
        (whole,) = runner.ask("architecture", due) or [None]
        if ARCHITECTURE in ways:
            ground = Grounding(analysis, source_chunks.files(analysis))
            found = [*ground.sift(whole.requirements, self.notes)] if whole else None
            results.append((Domain(ARCHITECTURE, whole.summary if whole else "", []), found))
        decisions = self._decisions(whole.decisions if whole and self._options.adrs else [])
        asked_too = [
            (x, stages.adr(analysis, x, paths, self._room)) for x, paths in decisions.items()
        ]
        records = runner.ask("ADRs", asked_too)
        if runner.dry_run:
            return
        for domain, found in results:
            self.specs.append(self._finish(domain, found, ways[domain.name]))
        for (title, paths), record in zip(decisions.items(), records, strict=True):
            self.adrs += [self._writer.adr(title, paths, record)] if record else []

    def write(self) -> list[str]:
        """Returns the copies that were kept of what was overwritten."""
        lost = (each.path for each in self.specs if each.action == "overwritten")
        copies = [documents.keep_copy(self._analysis.workspace.repo.path(path)) for path in lost]
        self.drafts.write(stage=False)
        return copies

    def _ways(self, domains: list[Domain], *, is_guess: bool) -> dict[str, Way]:
        names = [*(each.name for each in domains), ARCHITECTURE]
        wanted = [survey.slug(each) for each in self._options.domains]
        unknown = [x for x in wanted if x not in map(survey.slug, names)]
        if unknown and not is_guess:
            raise OpenloreError(f"there is no domain {unknown[0]!r}. There are: {', '.join(names)}")
        chosen = [x for x in names if unknown or not wanted or survey.slug(x) in wanted]
        ways: dict[str, Way] = {}
        for name in chosen if self._options.specs else ():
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
        analysis = self._analysis
        batches = {each.name: stages.of_domain(analysis, each, self._room) for each in domains}
        found: dict[str, list[Grounded]] = {name: [] for name in batches}
        failed = set()
        for kind in source_chunks.KINDS:
            due = [(name, batch) for name in batches for batch in batches[name][kind]]
            asked = [
                (name, stages.requirements(analysis, self._project, batch)) for name, batch in due
            ]
            for (name, batch), reply in zip(due, self._runner.ask(kind, asked), strict=True):
                if reply is None:
                    failed.add(name)
                else:
                    ground = Grounding(analysis, (each.path for each in batch))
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
        ground = Grounding(self._analysis, source_chunks.files(self._analysis))
        due: dict[str, list[str]] = {}
        for each in (x for x in choices if replies.has_words(x.title)):
            title = spec_text.title(each.title)
            paths = [*dict.fromkeys(x[0] for x in map(ground.target, each.paths) if x)][:5]
            if not paths:
                self.notes.append(f"Left out the decision {title!r}: it names no real file")
            elif not (self._writer.has_adr(title) or any(targets.same_name(title, x) for x in due)):
                due[title] = paths
        return due
