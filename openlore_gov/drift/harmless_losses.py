"""When the code has lost a name, and the clause that states it is true all the same."""

import posixpath
import re

from openlore_gov.code import roles
from openlore_gov.code.phrase_search import Loss, Phrases
from openlore_gov.foundation.git import snapshots
from openlore_gov.foundation.git.objects import Commit
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.specs import stated_names
from openlore_gov.specs.clauses import Clause
from openlore_gov.specs.project import Project
from openlore_gov.specs.stated_names import Name

# One person's settings for a tool, such as `.claude/settings.local.json`.
_PERSONAL_SETTINGS = r"(^|/)\.[^/]+/[^/]+\.local\.\w+$"
_WEBSITE = r"(^|/)(website|site|book)/"
_MODULE = r"(.+)\.(py|[cm]?[jt]sx?|rs)"
_FILE_AS_SUBJECT = r"(?i)(?:(?:given|then|and|the) )*`?([\w./-]+\.[a-z]+)\b"
_STATUS = rb"(?im)^[*_ ]*status[*_]*:.*|^#+ status\s+.*"
_PLANNED = rb"(?i)draft|backlog|ready.for.dev"


def is_outside_the_product(path: str) -> bool:
    """Whether a file that lost a name is a person's settings, or a page of a website."""
    is_page = roles.is_prose(path) and re.search(_WEBSITE, path)
    return bool(is_page or re.search(_PERSONAL_SETTINGS, path))


def is_named(path: str, name: str) -> bool:
    return f"/{path}".endswith(f"/{name}")


def clause_holds(project: Project, name: Name, clause: Clause, losses: list[Loss]) -> bool:
    """Whether a clause is true of today's files, although the own code has lost its name."""
    deleted = [loss.path for loss in losses if is_named(loss.path, name.text)]
    # A file that was never in the repository is one that the product deletes as it runs.
    if deleted and stated_names.is_disposed_of(name, clause):
        return True
    if any(_has_become_a_package(project.snapshot, path) for path in deleted):
        return True
    return _is_in_its_document(project, name, clause)


def is_work_of_story(project: Project, tip: Commit, story: str, loss: Loss) -> bool:
    """Whether the commit that lost a name delivered this story, and no other.

    The story then names what it set out to replace. In a merge of several stories, a later one
    may have removed what an earlier one needs, which is a true loss.
    """
    objects = project.snapshot.objects
    after, parent = project.snapshot, tip
    if loss.commit:
        commit = objects.commit(loss.commit)
        first_parent = objects.commit(f"{loss.commit}^")
        if not (commit and first_parent):
            return False
        after, parent = snapshots.of_commit(objects, commit), first_parent
    before = snapshots.of_commit(objects, parent)
    if _status(before, story) == _status(after, story):
        return False
    others = (path for path in project.spec_paths.values() if path != story)
    return not any(_is_delivered(before, after, path) for path in others)


def _is_delivered(before: Snapshot, after: Snapshot, story: str) -> bool:
    """Whether a story was added or has a new status, and is more than a plan."""
    if before.oid(story) == after.oid(story):
        return False
    status = _status(after, story)
    return status != _status(before, story) and not re.search(_PLANNED, b" ".join(status or []))


def _status(snapshot: Snapshot, story: str) -> list[bytes] | None:
    """A story's status lines, or None if it does not exist."""
    blob = snapshot.blob(story)
    if not blob:
        return None
    return [line.strip() for line in re.findall(_STATUS, snapshot.objects.read(blob.oid))]


def _has_become_a_package(snapshot: Snapshot, path: str) -> bool:
    """Whether a module has grown into a folder, which is imported by the same name."""
    module = re.fullmatch(_MODULE, path)
    if not module:
        return False
    entry = {"py": "__init__", "rs": "mod"}.get(module[2], "index")
    return snapshot.blob(f"{module[1]}/{entry}.{module[2]}") is not None


def _is_in_its_document(project: Project, name: Name, clause: Clause) -> bool:
    """Whether the clause's subject is a document, such as a changelog, that still has the name."""
    subject = re.match(_FILE_AS_SUBJECT, clause.text)
    if not subject or not roles.is_prose(subject[1]):
        return False
    blob = project.snapshot.blob(posixpath.join(project.root, subject[1]))
    text = project.snapshot.objects.read(blob.oid) if blob else b""
    return any(Phrases([name.text]).found_in(text))
