"""`why`: the requirements, ADRs, decisions and learnings that govern a path or a symbol."""

import posixpath
import re

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.code.fingerprints.symbols import FILE
from openlore_gov.code.source import SourceFile
from openlore_gov.code.symbol_names import encloses
from openlore_gov.decisions import written
from openlore_gov.decisions.records import Decision
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift import adr_checks
from openlore_gov.drift.anchors import anchors, members
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.judge import require_readable
from openlore_gov.drift.ownership import Ownership, competing
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.learnings import delivery, shared
from openlore_gov.learnings.policy import Policy
from openlore_gov.learnings.records import Learning
from openlore_gov.specs import projects, targets
from openlore_gov.specs.likely import Fit, Matcher
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr, Link


class Requirement(Struct, frozen=True):
    link: Link
    text: str
    path: str
    line: int
    project: str
    is_history: bool = False


class Reasons(Struct, frozen=True):
    path: str
    symbol: str
    requirements: list[Requirement] = []
    adrs: list[Adr] = []
    decisions: list[Decision] = []
    learnings: list[Learning] = []
    likely: list[Fit] = []  # Requirements that are not linked to it, but whose words fit.


def why(store: DecisionStore, target: str) -> Reasons:
    """What governs `path`, `path::symbol` or `path:line`.

    A glob or a decision can govern a file to come.
    """
    locate = store.workspace.repo.locate
    given, symbol = targets.split(target)
    place = re.fullmatch(r"(.+):(\d{1,9})", target)
    blob = store.tree.blob(locate(place[1])) if place else None
    if place and blob:
        file = SourceFile(blob, store.workspace.cache)
        return explain(store, blob.path, _innermost_symbol(file, int(place[2])))
    return explain(store, locate(given), symbol)


def _innermost_symbol(file: SourceFile, line: int) -> str:
    """Empty if the line is in none that has a name."""
    around = [name for name in file.symbols_at(line) if not name.startswith("<")]
    return max(around, key=len, default="")


def explain(store: DecisionStore, path: str, symbol: str) -> Reasons:
    """As `why`, for a path from the repository's root."""
    real_path = store.tree.follow(path)
    if store.tree.entry(real_path):
        path = real_path
    reasons = reasons_for(store, path, symbol)
    if active := shared.read(Policy(store.workspace)).active:
        paths = [path, *(each.path for each in store.tree.walk(path))]
        reasons = replace(reasons, learnings=delivery.governing(active, paths))
    is_named = (
        reasons.requirements
        or reasons.adrs
        or reasons.decisions
        or any(learning.content.paths for learning in reasons.learnings)
    )
    if not (store.tree.entry(path) or is_named):
        raise OpenloreError(f"there is no file {path}, and nothing names it")
    return replace(reasons, likely=_likely(store, reasons))


def _likely(store: DecisionStore, reasons: Reasons) -> list[Fit]:
    """As in the gate, a file is compared with the requirements of its innermost project."""
    path, cache = reasons.path, store.workspace.cache
    blob = store.tree.blob(path)
    if blob is None or blob.mode:
        return []
    project = store.project(max(projects.around([store.tree], [path], "", cache), key=len))
    is_compared = Comparison(project, project, []).may_have_behaviour(path)
    matcher = Matcher.of(project) if is_compared else None
    if matcher is None:
        return []
    file = SourceFile(blob, cache)
    names = _symbols(file, path, reasons.symbol) if reasons.symbol else [FILE]
    symbol = "" if FILE in names else anchors(file, reasons.symbol)[0]
    spans = [span for name in names if name in file.symbols for span in file.symbols[name].spans]
    linked = {
        (each.link.spec, each.link.requirement)
        for each in reasons.requirements
        if each.project == project.root
    }
    match = matcher.match_code(path, file.lines, symbol, spans)
    return matcher.likely_for_code(match, path, symbol, linked)


def reasons_for(
    store: DecisionStore,
    path: str,
    symbol: str,
    *,
    strict: bool = True,
    of_file: Reasons | None = None,
) -> Reasons:
    """The requirements, ADRs and decisions that govern a path or a symbol in it.

    Unless `strict`, a spec or a links file that cannot be read counts as absent. `of_file` are the
    reasons of the symbol's file, if they are known: only their ADRs can govern the symbol.
    """
    possible_adrs = {adr.path for adr in of_file.adrs} if of_file else None
    blob, cache = store.tree.blob(path), store.workspace.cache
    file = SourceFile(blob, cache) if blob and symbol else None
    names = _symbols(file, path, symbol) if symbol else []
    paths = [entry.path for entry in store.tree.walk(path)] or [path]

    def covers(target: str) -> bool:
        pattern, target_symbol = targets.split(target)
        if not any(globs.matches(pattern, each) for each in paths):
            return False
        covered = anchors(file, target_symbol) if file and target_symbol else [FILE]
        return FILE in covered or any(encloses(outer, name) for outer in covered for name in names)

    def governs(adr: Adr, root: str, links: list[Link]) -> bool:
        if not adr.is_in_force:
            return False
        if any(covers(targets.place(root, target)) for target in (*adr.files, *adr.mentions)):
            return True
        return any(adr_checks.in_domain(link.spec, name) for link in links for name in adr.domains)

    symlinks = store.project("").symlinks
    # The made-up file "_" finds a project whose root is the path itself.
    places = [posixpath.join(path, "_"), *paths]
    places += [alias for each in paths for alias in symlinks.aliases(each)]
    requirements: list[Requirement] = []
    adrs: list[Adr] = []
    for root in projects.around([store.tree], places, "", cache):
        project = store.project(root)
        if strict:
            require_readable(project)
        links = list(dict.fromkeys(link for each in paths for link in project.links_to(each)))
        if file:
            groups = [Ownership(group, path, file) for group in competing(links)]
            owners = (owner for group in groups for name in names for owner in group.owners(name))
            links = list(dict.fromkeys(link for link, _ in owners))
        requirements += (_requirement(project, link) for link in links)
        for adr in project.adrs:
            if (possible_adrs is None or adr.path in possible_adrs) and governs(adr, root, links):
                adrs.append(adr)
    decisions = [
        decision
        for decision in store.ledger.touching(paths)
        if any(map(covers, decision.content.files)) and _is_in_force(store, decision)
    ]
    return Reasons(path, symbol, requirements, adrs, decisions)


def _is_in_force(store: DecisionStore, decision: Decision) -> bool:
    """A superseded decision counts while the specs hold it but not its successor.

    The successor may be on a branch that is not merged yet.
    """
    if successor := store.ledger.successor(decision):
        project = store.project(decision.content.project)
        return written.is_in(project, decision) and not written.is_in(project, successor)
    return store.ledger.status(decision) != "rejected"


def _symbols(file: SourceFile | None, path: str, symbol: str) -> list[str]:
    if file is None:
        raise OpenloreError(f"there is no file {path}")
    if found := anchors(file, symbol):
        return [name for anchor in found for name in members(file, anchor)] or found
    import difflib  # Only an error needs it, so it stays out of start-up.

    message = f"{path} has no symbol {symbol!r}"
    if close := difflib.get_close_matches(symbol, file.symbols, n=3, cutoff=0.5):
        message += f". Did you mean {' or '.join(close)}?"
    raise OpenloreError(message)


def _requirement(project: Project, link: Link) -> Requirement:
    """For a link from a whole spec, the spec's purpose stands in for the requirement."""
    root, is_history = project.root, project.is_history(link.spec)
    if located := project.requirement(link.spec, link.requirement):
        path, requirement = located
        return Requirement(link, requirement.statement, path, requirement.line, root, is_history)
    spec = project.spec(link.spec)
    path = project.spec_paths.get(link.spec, "")
    return Requirement(link, spec.purpose if spec else "", path, 1, root, is_history)
