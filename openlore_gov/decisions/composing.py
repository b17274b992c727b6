"""Turning what a person or an agent typed into a decision's content, and checking it."""

import difflib
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.code.source import SourceFile
from openlore_gov.decisions.records import Content, Decision, DecisionScope
from openlore_gov.decisions.store import DecisionStore
from openlore_gov.drift.anchors import target_exists
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.redaction import MARK, redact
from openlore_gov.specs import projects, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link

MAX_TITLE, MAX_TEXT, MAX_FILES = 200, 20_000, 500

_CONTRACT = "api|schema|contract|interface|protocol|auth|database|event|migration"
_HOUSEKEEPING = "refactor|rename|extract|util|helper|constant|config|logging|test"


class Draft(Struct, frozen=True, kw_only=True):
    """A decision as its author gave it."""

    title: str
    rationale: str
    consequences: str = ""
    requirement: str = ""
    files: Sequence[str] = ()  # Relative to the user's folder.
    specs: Sequence[str] = ()
    scope: DecisionScope | None = None
    supersedes: str = ""


def compose(store: DecisionStore, draft: Draft) -> Content:
    """Work out what the draft leaves open: its project, its specs and its scope."""
    files = tuple(dict.fromkeys(_from_repository_root(store, target) for target in draft.files))
    folders = [globs.fixed_folder(targets.split(target)[0]) for target in files]
    folder = posixpath.commonpath(folders) if folders else store.workspace.repo.prefix
    project = store.project(projects.nearest(store.tree, folder, store.workspace.cache))
    if unknown := [spec for spec in draft.specs if spec not in project.spec_paths]:
        known = ", ".join(project.spec_paths) or "none"
        raise OpenloreError(f"there is no spec {unknown[0]!r}. The specs: {known}")
    domains = tuple(dict.fromkeys([*draft.specs, *domains_of(project, files)]))
    return validated(
        Content(
            title=draft.title,
            rationale=draft.rationale,
            consequences=draft.consequences,
            requirement=draft.requirement,
            files=files,
            domains=domains,
            scope=draft.scope or _likely_scope(project.root, files, domains, draft.rationale),
            supersedes=_predecessor(store, project, draft.supersedes) if draft.supersedes else "",
            project=project.root,
        )
    )


def identify(store: DecisionStore, content: Content) -> tuple[str, Decision | None]:
    """Return the id for this content, and the decision that has that id already, if any.

    The id is a hash of the content, so an exact repeat gets the same one.
    """
    name = content.gist[:8]
    existing = store.ledger.get(name)
    if existing and existing.gist != content.gist:
        name = content.gist[:16]
        existing = store.ledger.get(name)
    return name, existing


def warnings(store: DecisionStore, decision: Decision) -> Iterator[str]:
    """What the author of a decision should know once it is recorded."""
    if MARK in repr(decision.content):
        yield f"What looked like a secret was recorded as {MARK}."
    yield from _unknown_targets(store, decision)


def _unknown_targets(store: DecisionStore, decision: Decision) -> Iterator[str]:
    """Warn of missing files and symbols. They may be yet to come, but the gate misses a typo."""
    project = store.project(decision.content.project)
    for target in decision.content.files:
        path, symbol = targets.split(target)
        if not target_exists(project, Link("", "", path, symbol, False, "", 1, target)):
            blob, folder = store.tree.blob(path), posixpath.dirname(path)
            names = SourceFile(blob, project.cache).symbols if blob else store.tree.folder(folder)
            close = difflib.get_close_matches(symbol or posixpath.basename(path), names, 1, 0.8)
            hint = f" Did you mean {close[0]}?" if close else ""
            yield f"{target} does not exist yet. The gate asks when {path} changes.{hint}"


def validated(content: Content) -> Content:
    """Return the content trimmed and without secrets, or refuse it."""
    if not (content.title.strip() and content.rationale.strip()):
        raise OpenloreError("a decision needs a title and a rationale")
    if len(content.files) > MAX_FILES:
        raise OpenloreError(f"a decision names at most {MAX_FILES} files. Name a folder or a glob")
    if redact(named := "\n".join(content.files + content.domains)) != named:
        raise OpenloreError("a decision is shared for good, so its files cannot hold a secret")
    return replace(
        content,
        title=for_the_log(" ".join(content.title.split()), "the title", MAX_TITLE),
        rationale=for_the_log(content.rationale.strip(), "the rationale", MAX_TEXT),
        consequences=for_the_log(content.consequences.strip(), "the consequences", MAX_TEXT),
        requirement=for_the_log(content.requirement.strip(), "the requirement", MAX_TEXT),
    )


def domains_of(project: Project, files: Iterable[str]) -> list[str]:
    """The specs that are linked to these files, or else named like them. The closest is first."""
    weights: Counter[str] = Counter()
    for path, symbol in map(targets.split, files):
        paths = [blob.path for blob in project.matching(path)] or [path]
        links = {link for each in paths for link in project.links_to(each)}
        for spec in sorted({link.spec for link in links}):
            spec_links = [link for link in links if link.spec == spec]
            if symbol and any(link.symbol == symbol for link in spec_links):
                weights[spec] += 4
            elif any(link.path == path for link in spec_links):
                weights[spec] += 3
            else:  # It is linked through a glob or a folder.
                weights[spec] += 2
        if not links:
            names = posixpath.splitext(targets.relative(project.root, path).lower())[0].split("/")
            weights.update(
                spec for spec in project.spec_paths if spec.split("/")[-1].lower() in names
            )
    return [spec for spec, _ in weights.most_common() if spec in project.spec_paths]


def _likely_scope(
    root: str, files: Iterable[str], domains: tuple[str, ...], rationale: str
) -> DecisionScope:
    """The rule of the npm tool openlore, except that two files in one folder are one area."""
    paths = (targets.relative(root, targets.split(target)[0]) for target in files)
    areas = {tuple(path.split("/")[:-1][:2]) for path in paths}

    def mentions(words: str) -> bool:
        return re.search(rf"\b(?:{words})", rationale, re.IGNORECASE) is not None

    is_contract = len(domains) > 1 and mentions(_CONTRACT) and not mentions(_HOUSEKEEPING)
    return "cross-domain" if len(areas) > 1 or is_contract else "component"


def _from_repository_root(store: DecisionStore, target: str) -> str:
    path, symbol = targets.split(target)
    if not path:
        raise OpenloreError(f"{target!r} names no file")
    located = store.workspace.repo.locate(path) or "**"
    return f"{located}::{symbol}" if symbol else located


def _predecessor(store: DecisionStore, project: Project, name: str) -> str:
    """Return how to refer to what is superseded: by a decision's id, or an ADR's label or path."""
    adrs = [adr for adr in project.adrs if name.lower() in (adr.label.lower(), adr.path.lower())]
    if len(adrs) > 1:
        raise OpenloreError(
            f"{name} could be {' or '.join(adr.path for adr in adrs)}. Give its path"
        )
    if not adrs:
        return store.ledger.require(name).id
    (named,) = adrs
    for decision_id in named.decisions:
        if decision := store.ledger.get(decision_id):
            return decision.id
    is_label_unique = sum(adr.label == named.label for adr in project.adrs) == 1
    return named.label if is_label_unique else named.path


def for_the_log(text: str, what: str, limit: int) -> str:
    """Redact the text and check its length. The log is shared, and nothing can leave it."""
    if len(text) <= limit:
        text = redact(text)
    if len(text) > limit:
        raise OpenloreError(f"{what} is over the limit of {limit:,} characters")
    return text
