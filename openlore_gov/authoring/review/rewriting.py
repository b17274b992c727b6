"""Writing a requirement's new wording, and the record that an agent did so."""

import datetime
import difflib

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.authoring.links import grounds
from openlore_gov.authoring.review import blocks, destination, questions
from openlore_gov.authoring.review.destination import Destination
from openlore_gov.decisions import prose
from openlore_gov.decisions.spec_text import require_closed_fences
from openlore_gov.drift.contradictions import quantities
from openlore_gov.drift.findings import Finding, is_handle
from openlore_gov.drift.judge import judge, open_projects, require_readable
from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.actors import Actor
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.redaction import redact
from openlore_gov.foundation.wording import shortened
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs import acks, rewrites, targets
from openlore_gov.specs.formats import openspec, openspec_delta
from openlore_gov.specs.lines import Lines
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Rewrite
from openlore_gov.specs.words import Words

MAX_WORDING, MAX_REQUEST = 10_000, 600  # OpenSpec allows a proposal's Why 1,000 characters.

_NO_GROUNDS = """ask asked asks because commit fix gate implementation make match matches me my need
    needed needs new pass per request requested said spec specs they told update updated user
    wanted wants behavior behaviour drift reflect"""


class Wording(Struct, frozen=True, kw_only=True):
    old: str = ""  # Empty to add a clause, a scenario or a requirement.
    new: str
    request: str = ""  # What in the user's request calls for it. An agent must say.
    change: str = ""  # The name of the change to write into.


class Updated(Struct, frozen=True, kw_only=True):
    spec: str
    requirement: str
    file: str
    destination: Destination
    staged: list[str]
    unstaged: list[str]  # They have other edits that are not staged.
    is_by_agent: bool
    still_open: list[Finding]
    with_old_number: list[str]  # Clauses that still have a number which was replaced.


def update(
    workspace: Workspace, scope: Scope, actor: Actor, target: str, wording: Wording
) -> Updated:
    """`target` is a handle or `SPEC#REQUIREMENT`. Nothing is written unless all of it can be."""
    wording = _checked(wording, actor)
    tree = snapshots.of_work_tree(workspace.objects)
    project, spec, name = _resolve(workspace, scope, tree, target, wording)
    require_readable(project)
    if where := project.where_to_edit(spec, name):
        raise OpenloreError(f"nothing was written. {where}")
    project.require_local_specs()
    place = destination.choose(project, spec, name, wording.change)
    edits = FileEdits(tree)
    if place.change:
        file, words = _plan_delta(edits, project, spec, name, wording, place.change)
    else:
        file, words = _plan_spec(edits, project, spec, name, wording)
    if actor.via == "agent":
        record = _record(spec, name, wording, actor, words)
        # It is written first, so that no failure leaves the edit without its mark.
        mark = {rewrites.file_of(project, record): acks.serialise(record).decode()}
        edits.texts = mark | edits.texts
    unstaged = edits.unstageable()
    staged = [path for path in edits.paths if path not in unstaged]
    edits.write(stage=False)
    if staged:
        workspace.repo.stage(staged)
    return Updated(
        spec=spec,
        requirement=name,
        file=file,
        destination=place,
        staged=staged,
        unstaged=unstaged,
        is_by_agent=actor.via == "agent",
        still_open=_still_open(workspace, scope, (project.root, spec, name)),
        with_old_number=_with_old_number(edits.texts[file], name, wording, bool(place.change)),
    )


def _checked(wording: Wording, actor: Actor) -> Wording:
    old, new = (Lines(text).plain.strip() for text in (wording.old, wording.new))
    request = " ".join(wording.request.split())
    if not (old or new):
        raise OpenloreError("give the new wording")
    if max(len(old), len(new)) > MAX_WORDING:
        raise OpenloreError(f"the wording is over the limit of {MAX_WORDING:,} characters")
    if len(request) > MAX_REQUEST:
        raise OpenloreError(f"the request is over the limit of {MAX_REQUEST:,} characters")
    if actor.via == "agent" and not grounds.is_specific(request, _NO_GROUNDS.split()):
        raise OpenloreError(
            "say what in the user's request calls for this behaviour, in their words, as the "
            "request (--request). If they asked for no such thing, the code is wrong: fix it, or "
            "ask them"
        )
    return replace(wording, old=old, new=new, request=redact(request))


def _resolve(
    workspace: Workspace, scope: Scope, tree: Snapshot, target: str, wording: Wording
) -> tuple[Project, str, str]:
    projects = open_projects(tree, workspace.cache, scope)
    if is_handle(target):
        first, *others = (x.finding for x in questions.find(workspace, scope, target).items)
        if others or not first.requirement:
            owners = "; ".join(each.owner_name for each in (first, *others))
            raise OpenloreError(f"{target} is about {owners}. Name one as SPEC#REQUIREMENT")
        own = (each for each in projects if each.root == first.project)
        project = next(own, None) or Project(tree, first.project, workspace.cache)
        return project, first.spec, first.requirement
    spec, _, name = (" ".join(part.split()) for part in target.partition("#"))
    if not name:
        raise OpenloreError("name the requirement as SPEC#REQUIREMENT, or by a finding's handle")
    having = [
        each
        for each in projects
        if targets.as_spelled(spec, each.spec_paths) in each.spec_paths or any(each.deltas(spec))
    ]
    if not having:
        known = ", ".join(sorted({x for each in projects for x in each.spec_paths})) or "none"
        raise OpenloreError(f"there is no spec {spec!r}. The specs: {known}")
    if len(having) > 1 and having[0] is not projects[0]:
        roots = ", ".join(each.root for each in having)
        raise OpenloreError(f"several projects have that spec. Use the directory of one: {roots}")
    project = having[0]
    spec = targets.as_spelled(spec, project.spec_paths)
    proposed = (each for *_, delta in project.deltas(spec) for each in delta.written)
    names = [*project.requirement_names(spec), *proposed]
    name = targets.as_spelled(project.named(spec, name) if project.ids(spec) else name, names)
    if wording.old and name not in names:
        close = difflib.get_close_matches(name, names, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else "To add it, leave out the old words."
        raise OpenloreError(f"{spec} has no requirement {name!r}. {hint}")
    return project, spec, name


def _plan_spec(
    edits: FileEdits, project: Project, spec: str, name: str, wording: Wording
) -> tuple[str, str]:
    """Returns the file, and the digest of the requirement's new words."""
    path = project.spec_paths[spec]
    text = edits.read(path)
    require_closed_fences(text, path)
    if not project.has(spec, name):
        text = blocks.with_block(text, "Requirements", blocks.new_block(name, wording.new))
    else:
        text = blocks.edited(text, name, wording.old, wording.new, is_delta=False)
    edits.texts[path] = text
    return path, _written_words(openspec.parse_spec(Lines(text).plain).words_by_name, name)


def _plan_delta(
    edits: FileEdits, project: Project, spec: str, name: str, wording: Wording, change: str
) -> tuple[str, str]:
    """Returns the file, and the digest of the requirement's new words."""
    path = project.symlinks.resolve(f"{change}/specs/{spec}/spec.md")
    text = edits.read(path)
    require_closed_fences(text, path)
    delta = openspec.parse_delta(Lines(text).plain)
    is_in_spec = project.has(spec, name)
    spec_text = edits.read(project.spec_paths[spec]) if spec in project.spec_paths else ""
    new_name = delta.renamed.get(name, name)
    if name in delta.removed:
        raise OpenloreError(f"{path} removes {name}. Take that out first")
    if new_name not in delta.written and is_in_spec:
        block = blocks.copy_of(spec_text, name, new_name)
        text = blocks.with_block(text, "MODIFIED Requirements", block)
    if new_name in delta.written or is_in_spec:
        text = blocks.edited(text, new_name, wording.old, wording.new, is_delta=True)
    elif located := project.requirement(spec, name):
        raise OpenloreError(f"{name} is being added by {located[0]}. Name that change, or none")
    else:
        text = blocks.with_block(text, "ADDED Requirements", blocks.new_block(name, wording.new))
    if is_in_spec:
        kept = blocks.scenarios(text, new_name, is_delta=True)
        if lost := blocks.scenarios(spec_text, name, is_delta=False) - kept:
            raise OpenloreError(f"OpenSpec archives no delta that drops or renames {min(lost)!r}")
    newline = blocks.newline_of(spec_text)
    if not project.snapshot.entry(f"{change}/specs"):  # It is new, or a failure left a part of it.
        for file, content in _new_change(change, f"{spec} › {name}", wording.request).items():
            if not edits.read(file):
                edits.texts[file] = content.replace("\n", newline)
    edits.texts[path] = text if edits.read(path) else text.replace("\n", newline)
    written = openspec.parse_delta(Lines(text).plain).written
    return path, _written_words({key: each.words for key, each in written.items()}, new_name)


def _written_words(by_name: dict[str, Words], name: str) -> str:
    if name not in by_name:
        raise OpenloreError(f"{name!r} cannot be the heading of a requirement")
    return by_name[name].digest()


def _new_change(folder: str, owner: str, request: str) -> dict[str, str]:
    owner = prose.paragraphs(owner)
    why = "The behaviour that this change describes differs from what the spec says today."
    if request:
        why += f"\n\nThe request: {shortened(prose.paragraphs(request), 900)}"
    return {
        f"{folder}/proposal.md": f"## Why\n\n{why}\n\n## What Changes\n\n- {owner}\n",
        f"{folder}/tasks.md": f"## 1. Implementation\n\n- [ ] 1.1 Make the code meet {owner}\n",
    }


def _record(spec: str, name: str, wording: Wording, actor: Actor, words: str) -> Rewrite:
    return Rewrite(
        format=rewrites.FORMAT,
        spec=spec,
        requirement=name,
        request=wording.request,
        old=redact(wording.old),
        new=redact(wording.new),
        agent=actor.agent,
        author=actor.name,
        date=datetime.datetime.now(datetime.UTC).date().isoformat(),
        words=words,
    )


def _with_old_number(text: str, name: str, wording: Wording, is_delta: bool) -> list[str]:
    """A scenario often repeats the number of its requirement, and no gate would tell."""

    def amounts(words: str) -> set[float]:
        return {each.amount for each in quantities.find(words)}

    replaced = amounts(wording.old) - amounts(wording.new)
    read = openspec_delta.read if is_delta else openspec.read
    stated = read(Lines(text).plain).clauses.get(name, [])
    return [redact(clause.in_context) for clause in stated if amounts(clause.text) & replaced]


def _still_open(workspace: Workspace, scope: Scope, owner: tuple[str, str, str]) -> list[Finding]:
    """A contradiction stays while another clause has the old value."""
    objects = workspace.objects
    base = snapshots.of_commit(objects, objects.commit("HEAD"))
    head = snapshots.of_work_tree(objects)
    verdict = judge(base, head, workspace.cache, replace(scope, folder="", ranks=False))
    return [finding for finding in verdict.blocking if finding.owner == owner]
