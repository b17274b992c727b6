"""`why`: the requirements, ADRs, decisions and learnings that govern a path or a symbol."""

import posixpath

from msgspec import Struct

from openlore_gov.code.fingerprints.symbols import FILE
from openlore_gov.code.source import SourceFile
from openlore_gov.code.symbol_names import encloses
from openlore_gov.decisions import written
from openlore_gov.decisions.records import Decision
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift import adr_checks
from openlore_gov.drift.anchors import anchors, members
from openlore_gov.drift.judge import require_readable
from openlore_gov.drift.ownership import Ownership
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.learnings import delivery, shared
from openlore_gov.learnings.policy import Policy
from openlore_gov.learnings.records import Learning
from openlore_gov.specs import projects, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr, Link


class Requirement(Struct, frozen=True):
    link: Link
    text: str
    path: str
    line: int
    project: str


class Reasons(Struct):
    path: str
    symbol: str
    requirements: list[Requirement] = []
    adrs: list[Adr] = []
    decisions: list[Decision] = []
    learnings: list[Learning] = []


def why(store: DecisionStore, target: str) -> Reasons:
    """A file that does not exist yet can have reasons too, through a glob or a decision."""
    given, symbol = targets.split(target)
    return explain(store, store.workspace.repo.locate(given), symbol)


def explain(store: DecisionStore, path: str, symbol: str) -> Reasons:
    if store.tree.entry(real := store.tree.follow(path)):
        path = real
    reasons = reasons_for(store, path, symbol)
    if active := shared.read(Policy(store.workspace)).active:
        paths = [path, *(each.path for each in store.tree.walk(path))]
        reasons.learnings = delivery.governing(active, paths)
    is_named = any(each.content.paths for each in reasons.learnings)
    is_named |= bool(reasons.requirements or reasons.adrs or reasons.decisions)
    if not (store.tree.entry(path) or is_named):
        raise OpenloreError(f"there is no file {path}, and nothing names it")
    return reasons


def reasons_for(
    store: DecisionStore,
    path: str,
    symbol: str,
    *,
    strict: bool = True,
    whole: Reasons | None = None,
) -> Reasons:
    """Unless `strict`, a spec or a links file that cannot be read counts as absent.

    `whole` are the reasons of the symbol's file, if known. No other ADR needs a look.
    """
    possible = {adr.path for adr in whole.adrs} if whole else None
    blob, cache = store.tree.blob(path), store.workspace.cache
    file = SourceFile(blob, cache) if blob and symbol else None
    names = _symbols(file, path, symbol) if symbol else []
    paths = [each.path for each in store.tree.walk(path)] or [path]

    def covers(written: str) -> bool:
        pattern, named = targets.split(written)
        if not any(globs.matches(pattern, each) for each in paths):
            return False
        own = anchors(file, named) if file and named else [FILE]
        return FILE in own or any(encloses(anchor, name) for anchor in own for name in names)

    reasons = Reasons(path, symbol)
    symlinks = store.project("").symlinks
    places = [posixpath.join(path, "_"), *paths]
    places += [alias for each in paths for alias in symlinks.aliases(each)]
    for root in projects.around([store.tree], places, "", cache):
        project = store.project(root)
        if strict:
            require_readable(project)
        links = list(dict.fromkeys(link for each in paths for link in project.links_to(each)))
        if file:
            ownership = Ownership(links, path, file)
            links = list(dict.fromkeys(link for n in names for link, _ in ownership.owners(n)))
        reasons.requirements += (_requirement(project, link) for link in links)
        reasons.adrs += (
            adr
            for adr in project.adrs
            if (possible is None or adr.path in possible)
            and adr.is_in_force
            and (
                any(covers(targets.place(root, each)) for each in (*adr.files, *adr.mentions))
                or any(adr_checks.in_domain(x.spec, name) for x in links for name in adr.domains)
            )
        )
    reasons.decisions = [
        decision
        for decision in store.ledger.touching(paths)
        if any(map(covers, decision.content.files)) and _stands(store, decision)
    ]
    return reasons


def _stands(store: DecisionStore, decision: Decision) -> bool:
    """What these files hold stands until they hold its successor, which may not be merged yet."""
    if successor := store.ledger.successor(decision):
        project = store.project(decision.content.project)
        return written.is_in(project, decision) and not written.is_in(project, successor)
    return store.ledger.status(decision) != "rejected"


def _symbols(file: SourceFile | None, path: str, symbol: str) -> list[str]:
    if file is None:
        raise OpenloreError(f"there is no file {path}")
    if found := anchors(file, symbol):
        return [name for anchor in found for name in members(file, anchor)] or found
    import difflib

    close = difflib.get_close_matches(symbol, file.symbols, n=3, cutoff=0.5)
    raise OpenloreError(
        f"{path} has no symbol {symbol!r}" + f". Did you mean {' or '.join(close)}?" * bool(close)
    )


def _requirement(project: Project, link: Link) -> Requirement:
    if found := project.requirement(link.spec, link.requirement):
        return Requirement(link, found[1].statement, found[0], found[1].line, project.root)
    spec = project.spec(link.spec)
    return Requirement(
        link, spec.purpose if spec else "", project.spec_paths.get(link.spec, ""), 1, project.root
    )
