"""Finding the files of the spec formats other than OpenSpec, without listing the whole tree."""

import re
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.foundation import globs
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs import formats, targets
from openlore_gov.specs.formats import Format
from openlore_gov.specs.project_files import ProjectFiles


class Place(Struct, frozen=True):
    """A glob of the files of one format."""

    format: Format
    pattern: str  # From the project's root.
    folder: str  # The real path of the deepest folder or file that has all of them.
    is_configured: bool


def places(project: ProjectFiles) -> list[Place]:
    """Those that exist, and those that the config names. They replace a format's usual ones.

    The configured ones come first, as a file is read in the first format that has it.
    """
    found = []
    for each in formats.OTHERS:
        configured = project.config.specs.files.get(each.name)
        for pattern in each.places if configured is None else configured:
            pattern = targets.place("", pattern.replace("\\", "/"))
            fixed = globs.fixed_folder(pattern)
            folder = project.symlinks.resolve(targets.place(project.root, fixed)) if fixed else ""
            folder = folder or project.root
            if configured or project.snapshot.entry(folder):
                found.append(Place(each, pattern, folder, configured is not None))
    return sorted(found, key=lambda place: not place.is_configured)


def version(project: ProjectFiles, place: Place) -> str:
    """A cache key for all that `files` gives."""

    def of_files() -> str:
        """A folder such as `e2e` has other files too, whose changes must not count."""
        listed = [(spec, blob.path, blob.oid, named) for spec, blob, named in files(project, place)]
        return digest(ascii((place.format.name, listed)).encode())

    content = project.symlinks.version(place.folder)
    key = f"{place.format.name}\0{place.pattern}\0{place.is_configured}\0{content}"
    return project.cache.remember("spec files", key, str, of_files)


def files(project: ProjectFiles, place: Place) -> Iterator[tuple[str, Blob, bool]]:
    """Each with the id of its spec, and whether the config names that very file."""
    fixed = globs.fixed_folder(place.pattern)
    if blob := project.snapshot.blob(place.folder):
        candidates = [(fixed, blob)]
    else:
        walked = project.symlinks.walk(place.folder)
        candidates = [(targets.place(fixed, inner), blob) for inner, blob in walked]
    for path, blob in candidates:
        named = re.search(place.format.id_pattern, path, re.IGNORECASE)
        if named and globs.matches(place.pattern.lower(), path.lower()):
            yield named[1], blob, place.is_configured and path == place.pattern


def has_files(project: ProjectFiles, place: Place) -> bool:
    key = version(project, place)
    return project.cache.remember("has spec files", key, bool, lambda: any(files(project, place)))


def hint(project: ProjectFiles) -> str:
    """For a project with no specs that is set up for another format, how to get some."""
    known = places(project)
    for place in known:
        if has_files(project, place):
            return f"write a requirement in {place.folder or '.'}: {place.format.expected}"
    for place in known:
        if place.is_configured:
            return f"write a spec that matches {place.pattern}, or correct specs.files"
    names = project.snapshot.folder(project.root)
    for each in formats.OTHERS:
        if any(name in names for name in each.tool_folders):
            return f"write a spec with {each.title}. If you have some, openlore init finds them"
    return ""
