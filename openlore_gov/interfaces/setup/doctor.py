"""`doctor`: whether the gates can run here, and whether they guard anything."""

import os
import posixpath
import shlex
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift import adr_checks, adr_duplicates, stale
from openlore_gov.drift.debt import broken_links
from openlore_gov.drift.judge import open_projects
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import config
from openlore_gov.foundation.errors import FileError, OpenloreError
from openlore_gov.foundation.git import history, repository, snapshots
from openlore_gov.foundation.log import event_store
from openlore_gov.foundation.wording import counted
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.setup import detection, hooks
from openlore_gov.interfaces.setup.leftovers import leftovers
from openlore_gov.interfaces.setup.wiring import connections, health
from openlore_gov.interfaces.setup.wiring.hosts import HOSTS
from openlore_gov.learnings.guard.status import GuardStatus, current_status
from openlore_gov.specs import adr_problems, spec_files
from openlore_gov.specs.discovery import Stray
from openlore_gov.specs.project import Project


class Check(Struct, frozen=True, omit_defaults=True):
    name: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    fix: str = ""
    found: detection.Detected | None = None


def examine(config_file: str | None = None) -> list[Check]:
    checks: list[Check] = []
    try:
        checks.append(_git())
        with Workspace() as workspace:
            for check in _repository(workspace, config_file):
                checks.append(check)
    except OpenloreError as error:
        checks.append(Check("Repository", "fail", str(error)))
    return checks


def _git() -> Check:
    version, needed = repository.installed_version(), repository.MINIMUM_VERSION
    detail, wanted = (".".join(map(str, each)) for each in (version, needed))
    if version < needed:
        return Check("Git", "fail", detail, f"Install git {wanted} or later.")
    return Check("Git", "ok", detail)


def _repository(workspace: Workspace, config_file: str | None) -> Iterator[Check]:
    repo = workspace.repo
    yield _history(workspace)
    has_folder = os.path.isdir(workspace.private_dir)
    if os.access(workspace.private_dir if has_folder else repo.common_dir, os.W_OK):
        yield Check("Cache", "ok", workspace.private_dir)
    else:
        yield Check(
            "Cache",
            "warn",
            f"{workspace.private_dir} is read-only, so gates are slower and no prompt is captured",
        )
    for root in config.folders_on_disk(repo):
        if repo.is_ignored(path := posixpath.join(root, config.PATH)):
            yield Check(
                "Config", "fail", f"git ignores {path}, so no gate sees it", "Run: openlore init"
            )
    for root in dict.fromkeys(["", *config.folders_on_disk(repo)]):
        for leftover in leftovers(repo, root):
            yield Check("npm tool", "warn", leftover.detail, leftover.fix)
    scope = Scope(folder=repo.prefix, config=config.from_file(config_file) if config_file else None)
    projects = open_projects(snapshots.of_work_tree(workspace.objects), workspace.cache, scope)
    # The root of a monorepo needs no specs of its own.
    strays = {each: detection.strays(each, projects) for each in projects}
    with_specs = [
        each
        for each in projects
        if each.spec_paths or each.faults or each.links or each.unread_specs or strays[each]
    ]
    for project in with_specs or projects:
        where = f" in {project.root}" if project.root else ""
        for check in _project(project, strays[project]):
            yield replace(check, name=check.name + where)
        yield from _untracked(project)
    ledger = DecisionStore(workspace).ledger
    detail = counted(sum(1 for _ in ledger), "decision")
    if history.remotes(repo) and not event_store.snapshot(workspace):
        detail += ". Git does not fetch your teammates': run openlore sync"
    yield Check("Log", "ok", detail)
    yield from (Check("Log", "warn", problem) for problem in ledger.problems)
    for status in hooks.statuses(repo):
        level: Literal["ok", "warn", "fail"] = "fail" if status.is_broken else "warn"
        yield Check(f"Hook {status.name}", "ok" if status.is_active else level, status.detail)
    if python := hooks.other_interpreter(repo):
        detail = f"they run another installation of openlore-gov, through {python}"
        fix = "To use this one, run: openlore hooks install. For agents, also: openlore connect"
        yield Check("Hooks", "warn", detail, fix)
    agents = health.survey(workspace, connections.find_site(workspace))
    yield from of_agents(agents)
    yield from of_reviews(workspace, agents)
    yield from of_guard(current_status(workspace))


def of_guard(guard: GuardStatus) -> Iterator[Check]:
    counts = f"{guard.active} active, {guard.pending} pending, {counted(guard.captures, 'capture')}"
    level: Literal["ok", "warn"] = "warn" if guard.problems else "ok"  # The counts may be too low.
    yield Check("Learnings", level, f"mode {guard.learning_mode or 'unknown'}; {counts}")
    yield Check("Guard", level, f"mode {guard.guard_mode}; {counted(guard.rules, 'rule')}")
    if guard.override_until:
        yield Check("Guard", "warn", f"overridden until {guard.override_until}")
    yield from (Check("Guard", "fail", problem) for problem in guard.problems)


def of_reviews(workspace: Workspace, healths: list[health.Health]) -> Iterator[Check]:
    if not any(host.has_hooks and x.installed for host, x in zip(HOSTS, healths, strict=True)):
        return
    try:
        wanted = config.nearest_on_disk(workspace.repo, workspace.cache).agents
    except FileError as error:
        yield Check("Reviews", "warn", f"there are none, as the config cannot be read: {error}")
        return
    edits, turns = ("on" if each else "off" for each in (wanted.review_edits, wanted.review_turns))
    yield Check("Reviews", "ok", f"{edits} after an edit; {turns} at the end of a turn")


def of_agents(healths: list[health.Health]) -> Iterator[Check]:
    if not any(agent.installed for agent in healths):
        yield Check("Agents", "ok", "none is connected")
    for host, agent in zip(HOSTS, healths, strict=True):
        name = f"Agent {host.name}"
        if agent.installed and not agent.invoked and host.to_start:
            yield Check(name, "warn", agent.summary, host.to_start)
        elif agent.installed:
            yield Check(name, "ok", agent.summary)
        for problem in agent.problems:
            yield Check(name, "fail" if problem.is_fatal else "warn", problem.detail, problem.fix)


def _history(workspace: Workspace) -> Check:
    if history.is_shallow(workspace.repo):
        detail = "the clone is shallow, so a branch may not reach its merge base"
        return Check("History", "warn", detail, "Run: git fetch --unshallow")
    if default := history.default_branch(workspace.objects):
        return Check("History", "ok", f"the default branch is {default}")
    fix = "Run: git config openlore.defaultBranch NAME"
    return Check("History", "warn", "the default branch is not known", fix)


def _untracked(project: Project) -> Iterator[Check]:
    paths = {posixpath.join(project.root, config.PATH), *(link.source for link in project.links)}
    for path in project.snapshot.objects.repo.untracked(sorted(paths)):
        detail = f"{path} is not tracked, so no gate sees it"
        yield Check("Files", "warn", detail, f"Run: git add {shlex.quote(path)}")


def _project(project: Project, strays: list[Stray]) -> Iterator[Check]:
    yield from (Check("Files", "fail", str(fault)) for fault in project.faults)
    if not project.faults:
        yield Check("Config", "ok", config.PATH if project.blob(config.PATH) else "the defaults")
    if project.unreachable_notice and project.relies_on_mounts:
        return  # It is among the faults, and links would only seem broken.
    for stray in strays:
        detail = f"not read: {detection.stray_in_words(project, stray)}"
        yield Check("Specs", "warn", detail, detection.stray_fix(project, stray))
    in_submodules = detection.unread_submodules(project)
    yield from (Check("Specs", "warn", f"not read: {what}", fix) for what, fix in in_submodules)
    yield from (Check("Specs", "warn", each) for each in project.idle_globs)
    if project.spec_paths:
        yield from (Check("Specs", "ok", x.in_words, found=x) for x in detection.detect(project))
    elif project.unreachable_notice:
        yield Check("Specs", "warn", project.unreachable_notice)
    elif any(adr.is_in_force for adr in project.adrs):
        yield Check("Specs", "ok", "there are none, so changes are checked against the ADRs")
    elif not (strays or in_submodules):
        fix = f"Write one as {project.in_openspec('specs')}/<name>/spec.md"
        if hint := spec_files.hint(project):
            fix = hint[0].upper() + hint[1:]
        has_rules = project.rules or any(each.has_rules for each in project.import_rules)
        what = "only the rules hold" if has_rules else "nothing is guarded yet"
        yield Check("Specs", "warn", f"there are none, so {what}", fix)
    broken = [link for link in broken_links(project) if not project.is_history(link.spec)]
    for link in broken:
        detail = f"{link.source}:{link.line}: {stale.problem(project, link)}"
        yield Check("Links", "warn", detail, "Run: openlore link --fix")
    if project.links and not broken:
        specs = {link.spec for link in project.links} & project.spec_paths.keys()
        yield Check(
            "Links", "ok", f"{counted(len(project.links), 'link')}, in {len(specs)} of the specs"
        )
    elif project.spec_paths and not project.links:
        fix = "Run: openlore link --write"
        yield Check("Links", "warn", "there are none, so nothing is guarded yet", fix)
    folders = ", ".join(project.adr_folders)
    yield Check("ADRs", "ok", f"{len(project.adrs)} in {folders}" if folders else "there are none")
    for finding in (*adr_duplicates.duplicates(project), *adr_checks.orphans(project)):
        yield Check("ADRs", "warn", f"{finding.path}: {finding.message}", finding.suggestion)
    yield from (Check("ADRs", "warn", problem) for problem in adr_problems.each(project))
    yield from (Check("Files", "warn", str(fault)) for fault in project.skipped.values())
