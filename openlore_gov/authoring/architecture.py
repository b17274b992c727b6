"""The two answers to a change that seems to alter the architecture: an ADR, or "no decision"."""

import datetime
import posixpath
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.authoring.links.ack import checked_reason
from openlore_gov.decisions import adr_drafts, prose
from openlore_gov.decisions.adr_drafts import AdrDraft
from openlore_gov.drift.architecture import noticing
from openlore_gov.drift.findings import Sign
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation import documents
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.redaction import redact
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.architecture import ArchitectureChange
from openlore_gov.gates.check import start_of
from openlore_gov.specs import acks, projects, targets
from openlore_gov.specs.adr_headings import Role
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Acknowledgement

_MAX_LISTED = 20


class Drafted(Struct, frozen=True):
    adr: AdrDraft
    signs: list[Sign]


class NoDecision(Struct, frozen=True):
    file: str
    signs: list[Sign]
    counts: bool  # False if an agent said it and the config asks for a person.


def draft_adr(
    workspace: Workspace,
    scope: Scope,
    title: str = "",
    *,
    context: str = "",
    decision: str = "",
    consequences: str = "",
    base: str | None = None,
    commit: str = "",
    dry_run: bool = False,
) -> Drafted:
    """Write a proposed ADR whose context lists what this branch does to the architecture.

    With a `commit`, it lists what that commit did.
    """
    tree = snapshots.of_work_tree(workspace.objects)
    if commit:
        signs = _signs_of_commit(workspace, scope, commit)
        context = f"{context}\n\nThe change is the commit {commit[:10]}.".strip()
    else:
        signs = _evidence(workspace, scope, tree, base, or_last_commit=not title.strip())
    if not title.strip() and all(sign.kind == "missing-adr" for sign in signs):
        raise OpenloreError("this change shows nothing to name an ADR after. Give a title")
    texts: dict[Role, str] = {
        "context": redact(f"{context}\n\n{_listed(signs)}".strip()),
        "decision": redact(decision.strip()),
        "consequences": redact(consequences.strip()),
    }
    title = redact(" ".join(title.split())) or noticing.as_title(signs[0])
    folder = posixpath.dirname(signs[0].path) if signs else scope.folder
    edits = FileEdits(tree)
    today = datetime.date.today().isoformat()
    adr = adr_drafts.draft(_keeper(workspace, tree, folder, scope), edits, title, today, texts)
    if not dry_run:
        edits.write(stage=False)
    return Drafted(adr, signs)


def say_no_decision(
    workspace: Workspace,
    scope: Scope,
    reason: str,
    actor: Actor,
    base: str | None = None,
    *,
    commit: str = "",
) -> NoDecision:
    """Write and stage an acknowledgement of the signs that the commit and its branch show.

    With a `commit`, it is of the signs of that earlier commit alone.
    """
    if not reason.strip(". \t\n\u2026"):
        raise OpenloreError("the reason must say why this change needs no decision")
    tree = snapshots.of_work_tree(workspace.objects)
    if commit:
        signs = _signs_of_commit(workspace, scope, commit)
    else:
        signs = _evidence(workspace, scope, tree, base, or_last_commit=True)
    if not signs:
        raise OpenloreError("nothing in this change asks for a decision")
    root = projects.nearest(tree, posixpath.dirname(signs[0].path), workspace.cache)
    project = Project(tree, root, workspace.cache)
    ack = Acknowledgement(
        format=acks.FORMAT,
        spec=acks.ARCHITECTURE,
        requirement="",
        path=targets.relative(root, signs[0].path),
        symbol="",
        reason=checked_reason(reason),
        author=actor.name,
        by="agent" if actor.via == "agent" else "person",
        agent=actor.agent,
        date=datetime.datetime.now(datetime.UTC).date().isoformat(),
        words="",
        fingerprints=dict.fromkeys(sorted(sign.key for sign in signs), "seen"),
    )
    file = f"{acks.folder(project.record_folder, ack.spec)}/{acks.file_name(ack)}"
    documents.write_atomically(workspace.repo.path(file), acks.serialise(ack))
    workspace.repo.stage([file])
    return NoDecision(file, signs, ack.by == "person" or project.config.ack.by == "anyone")


def _evidence(
    workspace: Workspace, scope: Scope, tree: Snapshot, base: str | None, *, or_last_commit: bool
) -> list[Sign]:
    """The signs that a hook, `drift` or the pull request may have shown."""
    objects = workspace.objects
    tip = objects.commit("HEAD")
    if tip is None:
        return []
    last_commit, index = snapshots.of_commit(objects, tip), snapshots.of_index(objects)
    if base:
        start = start_of(objects, tip, base)
    else:
        start = snapshots.of_commit(objects, history.known_start(objects, tip))

    def signs(*spans: tuple[Snapshot, Snapshot]) -> Iterator[Sign]:
        for before, after in {(one.tree, two.tree): (one, two) for one, two in spans}.values():
            yield from _signs_between(workspace, scope, before, after)

    found = list(signs((last_commit, index), (start, index), (start, tree)))
    # A hook only informs, so on the default branch the commit has been made by now.
    if not found and or_last_commit and (parent := objects.commit("HEAD^")):
        found = list(signs((snapshots.of_commit(objects, parent), last_commit)))
    return noticing.in_order(found)


def _signs_of_commit(workspace: Workspace, scope: Scope, name: str) -> list[Sign]:
    objects = workspace.objects
    commit = history.require_commit(objects, name)
    before = snapshots.of_commit(objects, objects.commit(f"{commit.oid}^"))
    after = snapshots.of_commit(objects, commit)
    return noticing.in_order(_signs_between(workspace, scope, before, after))


def _signs_between(
    workspace: Workspace, scope: Scope, before: Snapshot, after: Snapshot
) -> list[Sign]:
    change = ArchitectureChange(workspace, before, after, scope)
    return [sign for sign, _ in change.signs(["off", "ask", "require"])]


def _keeper(workspace: Workspace, tree: Snapshot, folder: str, scope: Scope) -> Project:
    """The innermost project around a folder that keeps ADRs, or else the innermost."""
    roots = projects.around([tree], [posixpath.join(folder, "any")], "", workspace.cache)
    top = projects.nearest(tree, scope.folder, workspace.cache)
    around = [
        Project(tree, root, workspace.cache, scope.config if root == top else None)
        for root in sorted(roots, key=len, reverse=True)
    ]
    return next((project for project in around if project.adr_folders), around[0])


def _listed(signs: list[Sign]) -> str:
    if not signs:
        return ""
    items = [
        f"- {noticing.phrase(sign.kind, [prose.code(sign.name)])}, in {prose.code(sign.path)}"
        for sign in signs[:_MAX_LISTED]
    ]
    if signs[_MAX_LISTED:]:
        items.append(f"- and {len(signs) - _MAX_LISTED:,} more")
    return "This change:\n\n" + "\n".join(items)
