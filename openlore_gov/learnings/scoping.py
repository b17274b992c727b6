"""Where a correction applies, going by its words and the repository's folders."""

import posixpath
import re

from openlore_gov.foundation import globs
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.learnings import keywords
from openlore_gov.learnings.records import Content

_SUBJECT = (
    r"(?i)^(?:every|each|all|any)(?: new)? (?!time\b)((?:[\w-]+ ){1,3}?)"
    r"(?:must|should|needs?|ha(?:s|ve)|gets?|requires?|that|we|in|under|is|are|go(?:es)?)\b"
    r"|^when(?:ever)? (?:you )?(?:writ|add|creat|edit|chang|touch|work)\w* (?:on |with |in )?"
    r"(?:an? |the )?((?:[\w-]+ ?){1,3}),"
)
_PLACE = r"(?i)\b(?:in|under|inside|within) (?:the )?[`@]?([\w.@-]*(?:/[\w.*@-]*)+)"
# A rule that says where things belong is for those that are elsewhere.
_DESTINATION = r"(?i)\b(?:put|place|keep|store|go(?:es)?|lives?|belongs?|created?|move)\b"
# These come up in any task, whether or not the prompt says so.
_UBIQUITOUS = "function method class variable change commit pr pull request feature bug test line"
_MOST_FOLDERS = 3


def scoped(statement: str, snapshot: Snapshot, project: str) -> Content:
    """Guess a statement's scope. In doubt it is the whole project, so that it is never missed."""
    named = (posixpath.join(project, path.rstrip("./")) for path in re.findall(_PLACE, statement))
    places = [
        each for each in map(posixpath.normpath, named) if snapshot.entry(globs.fixed_folder(each))
    ]
    if places and not re.search(_DESTINATION, statement):
        return Content(statement=statement, paths=tuple(places), project=project)
    subject = "".join(found.groups("")) if (found := re.search(_SUBJECT, statement)) else ""
    words = keywords.terms_of(subject)
    if not words or keywords.terms_of(subject.split()[-1]) <= keywords.terms_of(_UBIQUITOUS):
        return Content(statement=statement, project=project)
    folders: list[str] = []
    for folder in snapshot.folders():
        name = keywords.distinctive(posixpath.basename(folder))
        is_in_project = not project or globs.matches(project, folder)
        is_nested = any(globs.matches(each, folder) for each in folders)
        if name and name <= words and is_in_project and not is_nested and "openspec" not in folder:
            folders.append(folder)
    if 0 < len(folders) <= _MOST_FOLDERS:
        return Content(
            statement=statement, paths=tuple(f"{folder}/**" for folder in folders), project=project
        )
    return Content(
        statement=statement,
        topics=tuple(filter(keywords.terms_of, subject.lower().split())),
        project=project,
    )
