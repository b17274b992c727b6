"""Running the six stages of spec generation, from a project's code to edits that can be written."""

from collections.abc import Callable

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.specs import replies, source_chunks, spec_text, stages, survey
from openlore_gov.authoring.specs.grounding import Grounded, Grounding
from openlore_gov.authoring.specs.stage_runner import StageRunner
from openlore_gov.authoring.specs.survey import ARCHITECTURE, Domain
from openlore_gov.authoring.specs.writing import WriteMode, Writer, Written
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
    """One run of `generate`.

    `way` is asked what to do with each spec that a person wrote or edited, before any request for
    that spec is paid for.
    """

    def __init__(
        self,
        analysis: WorkTreeAnalysis,
        project: Project,
        runner: StageRunner,
        options: GenerationOptions,
        way: Callable[[str], WriteMode],
    ) -> None:
        require_readable(project)
        if options.specs:
            project.require_local_specs()
        if not source_chunks.files(analysis):
            inner = ", ".join(each.root for each in analysis.projects[1:])
            hint = f". Run it inside a project: {inner}" if inner else ""
            raise OpenloreError(f"there is no source code here to write specs from{hint}")
        self._room = analysis.settings.generation.max_characters
        if self._room < _LEAST_ROOM:
            raise OpenloreError(f"generation.chunkMaxChars must be at least {_LEAST_ROOM:,}")
        self._analysis, self._project, self._runner = analysis, project, runner
        self.notes: list[str] = []
        self._options, self._way, self._writer = options, way, Writer(analysis, project, self.notes)
        self.drafts = self._writer.drafts
        self.specs: list[Written] = []
        self.adrs: list[str] = []

    def run(self) -> None:
        """Ask the model and prepare the edits. Nothing is written before `write` is called."""
        analysis, project, runner = self._analysis, self._project, self._runner
        question = survey.question(analysis, project, self._room)
        (overview,) = runner.ask("survey", [("the project", question)])
        if runner.failures:
            raise llm.ReplyError(runner.failures[0])
        domains = survey.domains(analysis, project, overview)
        for name in project.spec_paths.keys() - {ARCHITECTURE, *(each.name for each in domains)}:
            if not self._writer.has_manual_edits(name):
                self.notes.append(f"The code of {name} is gone. Delete its spec and its links")
        ways = self._choose_ways(domains, is_guess=overview is None)
        results = self._domain_requirements([each for each in domains if each.name in ways])

        questions = []
        if ARCHITECTURE in ways or self._options.adrs:
            summary = overview.summary if overview else ""
            questions.append(
                (
                    "the project",
                    stages.architecture(analysis, project, summary, domains, self._room),
                )
            )
        answers = runner.ask("architecture", questions)
        architecture = answers[0] if answers else None
        if ARCHITECTURE in ways:
            results.append(self._architecture_requirements(architecture))

        decisions = {}
        if architecture and self._options.adrs:
            decisions = self._new_decisions(architecture.decisions)
        adr_questions = [
            (title, stages.adr(analysis, title, paths, self._room))
            for title, paths in decisions.items()
        ]
        records = runner.ask("ADRs", adr_questions)
        if runner.dry_run:
            return
        for domain, requirements in results:
            self.specs.append(self._finish(domain, requirements, ways[domain.name]))
        for (title, paths), record in zip(decisions.items(), records, strict=True):
            if record:
                self.adrs.append(self._writer.adr(title, paths, record))

    def write(self) -> list[str]:
        """Write the edits, and return the paths of the backups of overwritten specs."""
        overwritten = (spec.path for spec in self.specs if spec.action == "overwritten")
        copies = [
            documents.back_up(self._analysis.workspace.repo.path(path)) for path in overwritten
        ]
        self.drafts.write(stage=False)
        return copies

    def _choose_ways(self, domains: list[Domain], *, is_guess: bool) -> dict[str, WriteMode]:
        """How each spec is to be written, by name. Skipped specs are left out.

        `is_guess` means that a dry run has no survey, so the real domain names are unknown.
        """
        names = [*(domain.name for domain in domains), ARCHITECTURE]
        wanted = [survey.slug(name) for name in self._options.domains]
        unknown = [slug for slug in wanted if slug not in map(survey.slug, names)]
        if unknown and not is_guess:
            raise OpenloreError(f"there is no domain {unknown[0]!r}. There are: {', '.join(names)}")
        if not self._options.specs:
            return {}
        if wanted and not unknown:
            names = [name for name in names if survey.slug(name) in wanted]
        ways: dict[str, WriteMode] = {}
        for name in names:
            way: WriteMode = "write"
            if where := self._project.where_to_edit(name):
                self.notes.append(f"Left out {name}. {where}")
                continue
            if self._writer.has_manual_edits(name):
                way = self._way(self._project.spec_path(name))
            if way == "skip":
                self.specs.append(self._skipped(name))
            else:
                ways[name] = way
        return ways

    def _skipped(self, name: str) -> Written:
        return Written(name, self._project.spec_path(name), "skipped")

    def _domain_requirements(
        self, domains: list[Domain]
    ) -> list[tuple[Domain, list[Grounded] | None]]:
        """Each domain with its requirements.

        A domain gets None if any reply is missing, as half a spec would pass for a whole one.
        """
        analysis = self._analysis
        batches = {each.name: stages.of_domain(analysis, each, self._room) for each in domains}
        by_domain: dict[str, list[Grounded]] = {name: [] for name in batches}
        failed = set()
        for kind in source_chunks.KINDS:
            requests = [(name, batch) for name in batches for batch in batches[name][kind]]
            questions = [
                (name, stages.requirements(analysis, self._project, batch))
                for name, batch in requests
            ]
            for (name, batch), reply in zip(
                requests, self._runner.ask(kind, questions), strict=True
            ):
                if reply is None:
                    failed.add(name)
                else:
                    grounding = Grounding(analysis, (each.path for each in batch))
                    by_domain[name] += grounding.sift(reply.requirements, self.notes)
        return [(each, None if each.name in failed else by_domain[each.name]) for each in domains]

    def _architecture_requirements(
        self, reply: replies.Architecture | None
    ) -> tuple[Domain, list[Grounded] | None]:
        if reply is None:
            return Domain(ARCHITECTURE, "", []), None
        grounding = Grounding(self._analysis, source_chunks.files(self._analysis))
        requirements = list(grounding.sift(reply.requirements, self.notes))
        return Domain(ARCHITECTURE, reply.summary, []), requirements

    def _finish(
        self, domain: Domain, requirements: list[Grounded] | None, way: WriteMode
    ) -> Written:
        if requirements is None:
            return Written(domain.name, self._project.spec_path(domain.name), "failed")
        # A person may have edited the spec during the run.
        if way == "write" and self._writer.has_manual_edits(domain.name):
            return self._skipped(domain.name)
        return self._writer.spec(domain, requirements, way)

    def _new_decisions(self, choices: list[replies.Choice]) -> dict[str, list[str]]:
        """The decisions that have no ADR yet: the files of each, by its title."""
        grounding = Grounding(self._analysis, source_chunks.files(self._analysis))
        decisions: dict[str, list[str]] = {}
        for choice in choices:
            if not replies.has_words(choice.title):
                continue
            title = spec_text.title(choice.title)
            existing = filter(None, map(grounding.target, choice.paths))
            paths = list(dict.fromkeys(path for path, _ in existing))[:5]
            is_repeat = any(targets.same_name(title, other) for other in decisions)
            if not paths:
                self.notes.append(f"Left out the decision {title!r}: it names no real file")
            elif not (self._writer.has_adr(title) or is_repeat):
                decisions[title] = paths
        return decisions
