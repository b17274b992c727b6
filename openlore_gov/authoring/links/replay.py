"""What today's links would have said of earlier commits, and which of them would have nagged."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.code import languages, roles
from openlore_gov.code.symbol_names import encloses
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.findings import KINDS, Finding
from openlore_gov.drift.judge import judge, require_readable
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import globs
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import workers
from openlore_gov.graph.gather import Progress, no_progress
from openlore_gov.specs import projects
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

CEILING = 0.2  # The share of commits to source files that a gate may stop and still be kept.
_AIM = 0.1  # Lower, as links are chosen on the past and judged on the future.
_LEAST_COMMITS = 10  # Fewer tell nothing about noise.
_MAX_COMMITS = 5000


class Step(Struct, frozen=True):
    commit: str
    subject: str
    is_source: bool  # Whether it changed a source file.
    blocking: tuple[Finding, ...] = ()
    kept_up: tuple[Finding, ...] = ()  # Its code changed, and so did its requirement.
    error: str = ""


class Noise(Struct, frozen=True):
    link: Link
    blocked: int  # Commits.
    kept_up: int


class Replay(Struct, frozen=True):
    steps: list[Step]  # Newest first.
    links: list[Link]

    @property
    def source_commits(self) -> int:
        return sum(step.is_source for step in self.steps)

    @property
    def blocked(self) -> list[Step]:
        return [step for step in self.steps if step.blocking]

    def noisiest(self) -> list[Noise]:
        blocked, kept_up = (
            Counter(link for step in self.steps for link in self._behind(getattr(step, field)))
            for field in ("blocking", "kept_up")
        )
        return [Noise(link, count, kept_up[link]) for link, count in blocked.most_common()]

    def without(self, quiet: Iterable[Link]) -> "Replay":
        """As it would be, were these advisory."""
        silenced = set(quiet)

        def still_blocks(finding: Finding) -> bool:
            behind = self._behind([finding])
            return not behind or not behind.keys() <= silenced

        steps = [replace(x, blocking=(*filter(still_blocks, x.blocking),)) for x in self.steps]
        return Replay(steps, self.links)

    def too_noisy(self, among: Iterable[Link]) -> list[Link]:
        """Few of these, such that the rest stay under the ceiling. A target goes as a whole."""
        groups: dict[tuple[str, str], list[Link]] = {}
        for link in among:
            groups.setdefault((link.source, link.target), []).append(link)
        causes = [
            {(x.source, x.target) for x in self._behind(step.blocking)} for step in self.blocked
        ]
        causes = [each for each in causes if each and each <= groups.keys()]
        quiet: list[Link] = []
        while self.source_commits >= _LEAST_COMMITS and len(causes) > _AIM * self.source_commits:
            blame = Counter[tuple[str, str]]()
            for each in causes:
                for key in sorted(each):
                    blame[key] += 840 // len(each) + 1  # More where it alone is to blame.
            worst = blame.most_common(1)[0][0]
            quiet += groups[worst]
            causes = [rest for each in causes if (rest := each - {worst})]
        return quiet

    def _behind(self, findings: Iterable[Finding]) -> dict[Link, None]:
        return {
            link: None
            for each in findings
            if each.kind in ("gap", "stale")
            for link in self.links
            if (link.spec, link.requirement) == (each.spec, each.requirement) and not link.advisory
            if globs.matches(link.path, each.path)
            if not link.symbol
            or each.symbol.endswith(link.symbol)
            or encloses(each.symbol, link.symbol)
            or not each.symbol
        }


def replay(
    workspace: Workspace,
    found: list[Project],
    scope: Scope,
    count: int,
    *,
    extra: Iterable[tuple[Project, Link]] = (),
    only_source: bool = False,
    progress: Progress = no_progress,
) -> Replay:
    """Over HEAD's last commits, a merged branch counting as one. `found` gives links and policy."""
    if count > _MAX_COMMITS:
        raise OpenloreError(f"a replay covers at most {_MAX_COMMITS:,} commits")
    objects = workspace.objects
    links = {each.root: [*filter(each.has_owner, each.links)] for each in found}
    for project in found:
        require_readable(project)
    for project, link in extra:
        links[project.root].append(link)
    scope = replace(scope, links=links, config=found[0].config, decisions="ignore", survey=False)
    if not (scope.kinds or _adr_gaps_block(found, scope)):
        scope = replace(scope, kinds=tuple(kind for kind in KINDS if kind != "adr-gap"))

    def is_source(paths: list[str]) -> bool:
        own = (path for path in paths if projects.is_inside(path, found[0].root))
        return any(languages.is_source(roles.inside_project(path, links.keys())) for path in own)

    past = history.mainline(objects, count * (5 if only_source else 1))
    chosen = {x.oid: x for x in [x for x in past if not only_source or is_source(x.paths)][:count]}

    def judged(oid: str) -> Step:
        step = Step(oid, chosen[oid].subject, is_source(chosen[oid].paths))
        base, head = (snapshots.of_commit(objects, objects.commit(x)) for x in (f"{oid}^", oid))
        try:
            verdict = judge(base, head, workspace.cache, scope)
            cleared = (each for each in verdict.cleared if each.kind == "gap")
            blocking = (x for x in verdict.blocking if not _is_birth(x, base, workspace.cache))
            step = replace(step, blocking=(*blocking,), kept_up=(*cleared,))
        except OpenloreError as error:
            step = replace(step, error=str(error))
        workspace.cache.close()
        return step

    workspace.cache.close()  # A connection must not cross a fork.
    steps = progress("Replaying", len(chosen), workers.parallel_map(judged, list(chosen), objects))
    return Replay(list(steps), [link for each in links.values() for link in each])


def _adr_gaps_block(found: list[Project], scope: Scope) -> bool:
    fail_on = scope.fail_on or found[0].config.gate.fail_on
    levels = (each.config.gate.policy.get("adr-gap") for each in found)
    return fail_on == "info" or any(level in ("warning", "error") for level in levels)


def _is_birth(finding: Finding, base: Snapshot, cache: Cache) -> bool:
    """Code that is written before its requirement drifts from nothing."""
    if finding.kind != "gap":
        return False
    project = Project(base, finding.project, cache)
    link = Link(finding.spec, finding.requirement, finding.path, finding.symbol, False, "", 0, "")
    return not (project.has_owner(link) or target_exists(project, link))
