"""Recording a decision, and reviewing one."""

import difflib
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec.structs import replace

from openlore_gov.code.source import SourceFile
from openlore_gov.decisions.records import (
    Content,
    Decision,
    DecisionScope,
    Edited,
    Recorded,
    Reviewed,
    Taken,
)
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift.anchors import target_exists
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.redaction import MARK, redact
from openlore_gov.specs import projects, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

MAX_TITLE, MAX_TEXT, MAX_FILES = 200, 20_000, 500

_CONTRACT = "api|schema|contract|interface|protocol|auth|database|event|migration"
_HOUSEKEEPING = "refactor|rename|extract|util|helper|constant|config|logging|test"


def record(store: DecisionStore, content: Content) -> tuple[Decision, bool]:
    """The decision, and whether it is new."""
    name, known_already = identify(store, content)
    if not (known_already and store.branch.has(known_already)):
        store.append(Recorded(id=name, content=content, branch=store.branch.name))
    return store.ledger.require(name), known_already is None


def compose(
    store: DecisionStore,
    *,
    title: str,
    rationale: str,
    consequences: str = "",
    requirement: str = "",
    files: Iterable[str] = (),
    specs: Iterable[str] = (),
    scope: DecisionScope | None = None,
    supersedes: str = "",
) -> Content:
    """The files are relative to the user's folder."""
    repo = store.workspace.repo
    placed = tuple(dict.fromkeys(_placed(store, target) for target in files))
    folders = [globs.fixed_folder(targets.split(target)[0]) for target in placed]
    folder = posixpath.commonpath(folders) if folders else repo.prefix
    project = store.project(projects.nearest(store.tree, folder, store.workspace.cache))
    if unknown := [spec for spec in specs if spec not in project.spec_paths]:
        known = ", ".join(project.spec_paths) or "none"
        raise OpenloreError(f"there is no spec {unknown[0]!r}. The specs: {known}")
    domains = tuple(dict.fromkeys([*specs, *domains_of(project, placed)]))
    return checked(
        Content(
            title=title,
            rationale=rationale,
            consequences=consequences,
            requirement=requirement,
            files=placed,
            domains=domains,
            scope=scope or likely_scope(project.root, placed, domains, rationale),
            supersedes=_predecessor(store, project, supersedes) if supersedes else "",
            project=project.root,
        )
    )


def identify(store: DecisionStore, content: Content) -> tuple[str, Decision | None]:
    """An id, and the decision that has it. It comes from the content, so a repeat has it too."""
    name = content.gist[:8]
    known_already = store.ledger.get(name)
    if known_already and known_already.gist != content.gist:
        name = content.gist[:16]
        known_already = store.ledger.get(name)
    return name, known_already


def take(store: DecisionStore, decision: Decision) -> None:
    """Have a decision count on this branch too, as after branching late."""
    if not store.branch.has(decision):
        store.append(Taken(id=decision.id, branch=store.branch.name))


def warnings(store: DecisionStore, decision: Decision) -> Iterator[str]:
    """What the author of a decision should know once it is recorded."""
    if MARK in repr(decision.content):
        yield f"What looked like a secret was recorded as {MARK}."
    yield from _unknown_targets(store, decision)


def _unknown_targets(store: DecisionStore, decision: Decision) -> Iterator[str]:
    """Code may be yet to come, but a typo would keep the gate from ever asking."""
    project = store.project(decision.content.project)
    for target in decision.content.files:
        path, symbol = targets.split(target)
        if not target_exists(project, Link("", "", path, symbol, False, "", 1, target)):
            blob, folder = store.tree.blob(path), posixpath.dirname(path)
            names = SourceFile(blob, project.cache).symbols if blob else store.tree.folder(folder)
            close = difflib.get_close_matches(symbol or posixpath.basename(path), names, 1, 0.8)
            hint = f" Did you mean {close[0]}?" if close else ""
            yield f"{target} does not exist yet. The gate asks when {path} changes.{hint}"


def review(
    store: DecisionStore,
    decision: Decision,
    verdict: Literal["approved", "rejected"],
    note: str = "",
) -> Decision:
    """A review replaces all that its author could see, and so settles a conflict."""
    require_reviewable(store, decision, verdict)
    if store.actor.via == "agent" and needs_person(store, decision, verdict):
        flag = "--approve" if verdict == "approved" else "--reject"
        raise OpenloreError(
            f"{decision.id} was not {verdict}: that is for a person, and this is an agent's shell "
            f"({store.actor.agent}). Ask a person to run, in their own terminal: "
            f"openlore decisions {flag} {decision.id}"
        )
    data = Reviewed(
        id=decision.id,
        verdict=verdict,
        digest=decision.content.digest,
        note=_for_the_log(note.strip(), "the note", MAX_TEXT),
        replaces=tuple(each.event for each in decision.reviews),
    )
    store.append(data, trust=store.ledger.trust(decision.content.project))
    return store.ledger.require(decision.id)


def needs_person(store: DecisionStore, decision: Decision, verdict: str) -> bool:
    """An agent may reject a draft. To give or overturn an approval, it needs the config's leave.

    Only the committed config counts, so that an agent cannot allow itself with an edit.
    """
    earlier = [each.data.verdict for each in store.ledger.reviews(decision)]
    if "approved" not in (verdict, *earlier):
        return False
    objects = store.workspace.objects
    head = snapshots.of_commit(objects, objects.commit("HEAD"))
    project = Project(head, decision.content.project, store.workspace.cache)
    return not project.config.decisions.agent_approval


def require_reviewable(store: DecisionStore, decision: Decision, verdict: str) -> None:
    if verdict == "approved" and (successor := store.ledger.successor(decision)):
        raise OpenloreError(f"{decision.id} is superseded by {successor.id}. Review that one")


def edit(store: DecisionStore, decision: Decision, content: Content) -> Decision:
    """An approval is for the words that were read, so an edit needs a new one."""
    if decision.written_at:
        raise OpenloreError(f"{decision.id} is written back. Record a decision that supersedes it")
    if (content := checked(content)) != decision.content:
        store.append(Edited(id=decision.id, content=content))
    return store.ledger.require(decision.id)


def checked(content: Content) -> Content:
    if not (content.title.strip() and content.rationale.strip()):
        raise OpenloreError("a decision needs a title and a rationale")
    if len(content.files) > MAX_FILES:
        raise OpenloreError(f"a decision names at most {MAX_FILES} files. Name a folder or a glob")
    if redact(named := "\n".join(content.files + content.domains)) != named:
        raise OpenloreError("a decision is shared for good, so its files cannot hold a secret")
    return replace(
        content,
        title=_for_the_log(" ".join(content.title.split()), "the title", MAX_TITLE),
        rationale=_for_the_log(content.rationale.strip(), "the rationale", MAX_TEXT),
        consequences=_for_the_log(content.consequences.strip(), "the consequences", MAX_TEXT),
        requirement=_for_the_log(content.requirement.strip(), "the requirement", MAX_TEXT),
    )


def domains_of(project: Project, files: Iterable[str]) -> list[str]:
    """The specs that are linked to these files, or else named like them. The closest is first."""
    weights: Counter[str] = Counter()
    for path, symbol in map(targets.split, files):
        paths = [blob.path for blob in project.matching(path)] or [path]
        links = {link for each in paths for link in project.links_to(each)}
        for spec in sorted({link.spec for link in links}):
            own = [link for link in links if link.spec == spec]
            is_named = any(symbol and link.symbol == symbol for link in own)
            weights[spec] += 4 if is_named else 3 if any(x.path == path for x in own) else 2
        names = posixpath.splitext(targets.relative(project.root, path).lower())[0].split("/")
        weights.update(
            s for s in project.spec_paths if not links and s.split("/")[-1].lower() in names
        )
    return [spec for spec, _ in weights.most_common() if spec in project.spec_paths]


def likely_scope(
    root: str, files: Iterable[str], domains: tuple[str, ...], rationale: str
) -> DecisionScope:
    """The rule of the npm tool openlore, except that two files in one folder are one area."""
    paths = (targets.relative(root, targets.split(target)[0]) for target in files)
    areas = {tuple(path.split("/")[:-1][:2]) for path in paths}
    says = {
        words: re.search(rf"\b(?:{words})", rationale, re.IGNORECASE)
        for words in (_CONTRACT, _HOUSEKEEPING)
    }
    is_contract = len(domains) > 1 and says[_CONTRACT] and not says[_HOUSEKEEPING]
    return "cross-domain" if len(areas) > 1 or is_contract else "component"


def _placed(store: DecisionStore, target: str) -> str:
    path, symbol = targets.split(target)
    if not path:
        raise OpenloreError(f"{target!r} names no file")
    return "::".join(filter(None, [store.workspace.repo.locate(path) or "**", symbol]))


def _predecessor(store: DecisionStore, project: Project, name: str) -> str:
    adrs = [adr for adr in project.adrs if name.lower() in (adr.label.lower(), adr.path.lower())]
    if len(adrs) > 1:
        raise OpenloreError(
            f"{name} could be {' or '.join(adr.path for adr in adrs)}. Give its path"
        )
    if adrs:
        is_unique = sum(adr.label == adrs[0].label for adr in project.adrs) == 1
        logged = next(filter(None, map(store.ledger.get, adrs[0].decisions)), None)
        return logged.id if logged else adrs[0].label if is_unique else adrs[0].path
    return store.ledger.require(name).id


def _for_the_log(text: str, what: str, limit: int) -> str:
    """The log is shared and forgets nothing, so secrets go before it gets the text."""
    if len(text) <= limit:
        text = redact(text)
    if len(text) > limit:
        raise OpenloreError(f"{what} is over the limit of {limit:,} characters")
    return text
