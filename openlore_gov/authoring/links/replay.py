"""Running the gate on past commits with the current links, to find those that block too often."""

import gc
from collections import Counter
from collections.abc import Container, Iterable

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.code import languages, roles
from openlore_gov.code.symbol_names import encloses
from openlore_gov.drift.anchors import target_exists
from openlore_gov.drift.findings import KINDS, Finding
from openlore_gov.drift.judge import judge, require_readable
from openlore_gov.drift.present import Present
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import globs
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.config import Config
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.graph import workers
from openlore_gov.graph.gather import Progress, no_progress
from openlore_gov.specs import projects
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

CEILING = 0.2  # The largest tolerable share of blocked commits, among those that change source.
_LEAST_COMMITS = 10  # Fewer commits than this tell nothing about noise.
_FULL_BLAME = 840  # A commit's blame is split among its links. This divides evenly by 1 to 8.
_MAX_COMMITS = 5000
_PER_WORKER = 8  # For fewer commits, starting a worker costs more than it saves.


class Step(Struct, frozen=True):
    """The gate's verdict on one past commit."""

    commit: str
    subject: str
    is_source: bool  # Whether it changed a source file.
    blocking: tuple[Finding, ...] = ()
    kept_up: tuple[Finding, ...] = ()  # Gaps that the commit itself cleared.
    adrs: tuple[Finding, ...] = ()  # Each `adr-gap`, also those that the commit itself cleared.
    error: str = ""


class NamedAdr(Struct, frozen=True):
    """In how many commits an ADR was at stake and left as it was, and in how many it was edited."""

    path: str
    named: int
    updated: int


class Noise(Struct, frozen=True):
    """How many commits a link blocked, and how many kept its requirement in step."""

    link: Link
    blocked: int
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
        blocked = Counter(link for step in self.steps for link in self._causes(step.blocking))
        kept_up = Counter(link for step in self.steps for link in self._causes(step.kept_up))
        return [Noise(link, count, kept_up[link]) for link, count in blocked.most_common()]

    def adrs(self) -> list[NamedAdr]:
        """The most often named first."""
        found = [finding for step in self.steps for finding in step.adrs]
        named = Counter(finding.source for finding in found if not finding.cleared)
        updated = Counter(finding.source for finding in found if finding.cleared)
        paths = sorted(named.keys() | updated.keys(), key=lambda path: (-named[path], path))
        return [NamedAdr(path, named[path], updated[path]) for path in paths]

    def without(self, advisory: Iterable[Link]) -> "Replay":
        """The replay as it would be if these links were advisory."""
        silenced = set(advisory)

        def still_blocks(finding: Finding) -> bool:
            causes = self._causes([finding])
            return not causes or not causes.keys() <= silenced

        steps = [
            replace(step, blocking=tuple(filter(still_blocks, step.blocking)))
            for step in self.steps
        ]
        return Replay(steps, self.links)

    def updated(self, again: "Replay") -> "Replay":
        """The replay with the links and verdicts of another, which covers some of its commits."""
        steps = {step.commit: step for step in (*self.steps, *again.steps)}
        return Replay(list(steps.values()), again.links)

    def latest(self, count: int) -> "Replay":
        return Replay(self.steps[:count], self.links)

    @property
    def is_too_short(self) -> bool:
        return self.source_commits < _LEAST_COMMITS

    def too_noisy(
        self, among: Iterable[Link], share: float, *, with_others: bool = False
    ) -> list[Link]:
        """A small set of these links, without which they block at most this share of commits.

        The noisiest target is chosen first, with all of its links in one links file.
        `with_others` counts the commits that anything else blocks towards the share.
        """
        if self.is_too_short:
            return []
        by_target: dict[tuple[str, str], list[Link]] = {}
        for link in among:
            by_target.setdefault((link.source, link.target), []).append(link)
        # For each commit that these links block, the targets that block it.
        commits = []
        for step in self.blocked:
            causes = {(link.source, link.target) for link in self._causes(step.blocking)}
            if targets := causes & by_target.keys():
                commits.append(targets)
        noisy: list[Link] = []
        others = len(self.blocked) - len(commits) if with_others else 0
        while commits and len(commits) + others > share * self.source_commits:
            blame = Counter[tuple[str, str]]()
            for targets in commits:
                for target in sorted(targets):
                    blame[target] += _FULL_BLAME // len(targets) + 1
            worst = blame.most_common(1)[0][0]
            noisy += by_target[worst]
            commits = [targets - {worst} for targets in commits if targets != {worst}]
        return noisy

    def _causes(self, findings: Iterable[Finding]) -> dict[Link, None]:
        """The blocking links that gave rise to these findings, as an ordered set."""
        by_spec: dict[str, list[Finding]] = {}
        for finding in findings:
            by_spec.setdefault(finding.spec, []).append(finding)
        if not by_spec:
            return {}
        return dict.fromkeys(
            link
            for link in self.links
            for finding in by_spec.get(link.spec, ())
            if _is_cause(link, finding)
        )


def _is_cause(link: Link, finding: Finding) -> bool:
    if link.advisory:
        return False
    if finding.standing == "linked":  # Any link of the requirement lets its wording block.
        return link.spec == finding.spec and link.requirement in (finding.requirement, "")
    if finding.kind not in ("gap", "stale"):
        return False
    if (link.spec, link.requirement) != (finding.spec, finding.requirement):
        return False
    path, symbol = _linked_code(finding)
    if not globs.matches(link.path, path):
        return False
    if not (link.symbol and symbol):
        return True
    return symbol.endswith(link.symbol) or encloses(symbol, link.symbol)


def _linked_code(finding: Finding) -> tuple[str, str]:
    """The path and the symbol that a finding's link leads to."""
    if not finding.linked:
        return finding.path, finding.symbol
    path, _, symbol = finding.linked.partition("::")
    return path, symbol


def replay(
    workspace: Workspace,
    current: list[Project],
    scope: Scope,
    count: int,
    *,
    extra: Iterable[tuple[Project, Link]] = (),
    only_source: bool = False,
    with_adrs: bool = False,
    only_commits: Container[str] | None = None,
    with_dependencies: int = 0,
    progress: Progress = no_progress,
) -> Replay:
    """Judge the last `count` commits of HEAD by the links and policy of the `current` projects.

    A merged branch counts as one commit. `extra` adds links that are not written yet.
    Unless `with_adrs`, `adr-gap` is looked for only where it blocks. Whatever the scope says,
    dependencies in other files are followed in the last `with_dependencies` commits.
    """
    if count > _MAX_COMMITS:
        raise OpenloreError(f"a replay covers at most {_MAX_COMMITS:,} commits")
    objects = workspace.objects
    links = {each.root: [*filter(each.has_owner, each.links)] for each in current}
    for project in current:
        require_readable(project)
    for project, link in extra:
        links[project.root].append(link)
    for root, found in links.items():  # An extra link takes the place of a pending one.
        settled = {link.key for link in found if not link.pending}
        links[root] = [link for link in found if not (link.pending and link.key in settled)]
    scope = replace(scope, links=links, config=current[0].config, decisions="ignore", survey=False)
    if scope.is_rough:
        present = {
            each.root: Present(each, links[each.root], with_dependencies=with_dependencies > 0)
            for each in current
        }
        scope = replace(scope, present=present)
    settings = {project.root: project.config for project in current}
    adrs_block = any(scope.adr_gaps_block(project.config) for project in current)
    if not (scope.kinds or with_adrs or adrs_block):
        scope = replace(scope, kinds=tuple(kind for kind in KINDS if kind != "adr-gap"))

    def is_source(paths: list[str]) -> bool:
        in_project = (path for path in paths if projects.is_inside(path, current[0].root))
        return any(
            languages.is_source(roles.inside_project(path, links.keys())) for path in in_project
        )

    past = history.mainline(objects, count * (5 if only_source else 1))
    in_full = {commit.oid for commit in past[:with_dependencies]}
    if only_source:
        past = [commit for commit in past if is_source(commit.paths)]
    chosen = {x.oid: x for x in past[:count] if only_commits is None or x.oid in only_commits}

    def judged(oid: str) -> Step:
        step = Step(oid, chosen[oid].subject, is_source(chosen[oid].paths))
        base = snapshots.of_commit(objects, objects.commit(f"{oid}^"))
        head = snapshots.of_commit(objects, objects.commit(oid))
        try:
            follows = scope.follows_dependencies or oid in in_full
            own_scope = replace(scope, ranks=False, follows_dependencies=follows)
            verdict = judge(base, head, workspace.cache, own_scope)
            cleared = (x for x in verdict.cleared if x.kind == "gap" and not x.is_harmless)
            blocking = (
                finding
                for finding in verdict.blocking
                if not _predates_requirement(finding, base, workspace.cache, settings)
            )
            adrs = (x for x in (*verdict.findings, *verdict.cleared) if x.kind == "adr-gap")
            step = replace(step, blocking=tuple(blocking), kept_up=tuple(cleared), adrs=tuple(adrs))
        except OpenloreError as error:
            step = replace(step, error=str(error))
        workspace.cache.close()
        gc.collect(0)  # Workers collect nothing by themselves, and a verdict leaves syntax trees.
        return step

    workspace.cache.close()  # A connection must not cross a fork.
    results = workers.parallel_map(judged, list(chosen), objects, least_per_worker=_PER_WORKER)
    steps = progress("Replaying", len(chosen), results)
    return Replay(list(steps), [link for each in links.values() for link in each])


def _predates_requirement(
    finding: Finding, base: Snapshot, cache: Cache, settings: dict[str, Config]
) -> bool:
    """Whether neither the requirement nor its code existed at `base`, so nothing could drift."""
    if finding.kind != "gap":
        return False
    project = Project(base, finding.project, cache, settings.get(finding.project))
    link = Link(finding.spec, finding.requirement, *_linked_code(finding), False, "", 0, "")
    return not (project.has_owner(link) or target_exists(project, link))
