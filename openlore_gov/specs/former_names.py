"""Following a requirement whose name is made from its words, after those words have changed."""

from collections.abc import Iterable

from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git import history, snapshots
from openlore_gov.specs import formats, targets
from openlore_gov.specs.outline import Outline
from openlore_gov.specs.project_files import ProjectFiles


def versions(project: ProjectFiles, path: str, format_name: str) -> list[Outline]:
    """Each readable version of a spec's file in the history, oldest first, and then its own."""
    snapshot = project.snapshot
    objects = snapshot.objects
    tip = snapshot.commit or objects.commit("HEAD")
    oids = history.commits_touching_on_any_branch(objects, tip, path) if tip else []
    earlier = [snapshots.of_commit(objects, objects.commit(oid)) for oid in reversed(oids)]
    found = []
    for each in (*earlier, snapshot):
        try:
            if blob := each.blob(path):
                found.append(formats.read(blob, format_name, project.cache))
        except FileError:
            continue
    return found


def present_name(outlines: list[Outline], name: str) -> str | None:
    """What the last of a spec's versions calls a requirement that an earlier one had."""
    for index in reversed(range(len(outlines))):
        requirements = outlines[index].spec.requirements
        if (spelled := targets.as_spelled(name, requirements)) in requirements:
            return _followed(outlines[index], spelled, outlines[index + 1 :])
    return None


def _followed(last_seen: Outline, name: str, later: Iterable[Outline]) -> str | None:
    """A version may lack the requirement, as those of other branches lie between."""
    successor: str | None = name
    for outline in later:
        successor = _successor(last_seen, name, outline)
        if successor:
            last_seen, name = outline, successor
    return successor


def _successor(old: Outline, name: str, new: Outline) -> str | None:
    """The one new requirement that has at least half of the criteria, and more than any other.

    A change of title is an ordinary rename, which `link --fix` repairs.
    """
    if name in new.spec.requirements:
        return name
    was_untitled = old.spec.requirements[name].is_untitled
    before = _criteria(old, name)
    shares = {}
    for other, requirement in new.spec.requirements.items():
        if other not in old.spec.requirements and (was_untitled or requirement.is_untitled):
            after = _criteria(new, other)
            shares[other] = len(before & after) / max(len(before), len(after), 1)
    most = max([0.5, *shares.values()])
    best = [other for other, share in shares.items() if share == most]
    if len(best) != 1:
        return None
    # It may owe more to another requirement that has gone too.
    after = _criteria(new, best[0])
    gone = old.spec.requirements.keys() - new.spec.requirements.keys() - {name}
    if any(len(_criteria(old, each) & after) >= len(before & after) for each in gone):
        return None
    return best[0]


def _criteria(outline: Outline, name: str) -> set[str]:
    """Its numbered clauses or, if it has none, all of them."""
    stated = outline.clauses[name]
    numbered = [clause for clause in stated if clause.number]
    return {targets.name_key(clause.text) for clause in numbered or stated}
