"""Searching the whole tree for specs outside their format's usual places. No gate does this."""

import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.code import roles
from openlore_gov.foundation import globs
from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import formats, location, spec_files, targets
from openlore_gov.specs.formats import Format
from openlore_gov.specs.project import Project
from openlore_gov.specs.projects import is_inside

# Templates, archives, OpenSpec's folders, BMAD's own files, and hidden folders other than Kiro's.
_NOT_IN_FORCE = (
    rf"(?i)(^|/)(templates?|archived?|examples?|{location.NAME}|_bmad|\.(?!kiro/)[^/]+)/"
)
_JVM_TESTS = r"(^|/)src/\w*[tT]est/resources/"  # Cucumber's usual place on the JVM.


class Stray(Struct, frozen=True):
    """Specs that a project does not read, and a glob that would have it read them."""

    format: Format
    pattern: str  # From the project's root.
    files: int


def strays(project: Project, inner_roots: list[str]) -> list[Stray]:
    """Test data, examples and copies are left out, and so is a format that is turned off."""
    paths = [
        targets.relative(project.root, path)
        for path in project.snapshot.listing()
        if is_inside(path, project.root) and not any(is_inside(path, x) for x in inner_roots)
    ]
    folders = {name for path in paths for name in path.split("/")[:-1]}
    found: list[Stray] = []
    for each in formats.OTHERS:
        if project.config.specs.files.get(each.name) == ():
            continue
        has_tool = not folders.isdisjoint(each.tool_folders)
        for tail in (*each.anywhere, *(each.anywhere_with_tool if has_tool else ())):
            taken = [stray.pattern for stray in found]
            named = [x for x in paths if globs.matches(f"**/{tail}", x.lower())]
            named = [x for x in named if not any(globs.matches(glob, x) for glob in taken)]
            foreign = [path for path in named if _is_foreign(project, path)]
            own = [x for x in named if x not in foreign and _is_unread_spec(project, each, x)]
            for pattern in _patterns(tail, own, foreign):
                count = sum(globs.matches(pattern.lower(), path.lower()) for path in own)
                found.append(Stray(each, pattern, count))
    return found


def in_submodules(project: Project) -> Iterator[tuple[Format, str]]:
    """The specs in submodules that are not read, each as a glob or an OpenSpec folder.

    A submodule is often another product. So one counts only if it is in a format's usual place,
    or if the project has no specs.
    """
    for real_path in project.snapshot.submodules():
        path = targets.relative(project.root, real_path)
        if not is_inside(real_path, project.root) or _is_foreign(project, f"{path}/spec.md"):
            continue
        for each in formats.OTHERS:
            patterns = [x for x in each.places if is_inside(globs.fixed_folder(x), path)]
            if not project.spec_paths:
                patterns += [f"{path}/{x}" for x in each.places]
            if patterns and project.config.specs.files.get(each.name) != ():
                yield from ((each, x) for x in _with_specs(project, each, patterns))
        if not project.spec_paths:
            folder = f"{path}/{location.NAME}"
            settings = replace(project.config, openspec_path=folder)
            if Project(project.snapshot, project.root, project.cache, settings).spec_paths:
                yield formats.OPENSPEC, folder


def _with_specs(project: Project, spec_format: Format, patterns: list[str]) -> Iterator[str]:
    """Those of the globs that would give specs, if the config had them."""
    specs = replace(project.config.specs, files={spec_format.name: tuple(patterns)})
    settings = replace(project.config, specs=specs)
    trial = Project(project.snapshot, project.root, project.cache, settings)
    for place in spec_files.places(trial):
        blobs = (blob for _, blob, _ in spec_files.files(trial, place))
        new = (x for x in blobs if trial.is_spec(x.path) and not project.is_spec(x.path))
        if place.is_configured and any(new):
            yield place.pattern


def _is_foreign(project: Project, path: str) -> bool:
    if any(globs.matches(x, path) for x in project.config.analysis.exclude_patterns):
        return True
    if roles.why_foreign(path) or roles.is_example(path) or re.search(_NOT_IN_FORCE, path):
        return True
    return roles.is_data_or_copy(re.sub(_JVM_TESTS, r"\1", path))


def _is_unread_spec(project: Project, spec_format: Format, path: str) -> bool:
    blob = project.blob(path)
    if not blob or project.is_spec(blob.path) or blob.path in project.unread_specs:
        return False
    if not re.search(spec_format.id_pattern, path, re.IGNORECASE):
        return False
    try:
        return bool(formats.read(blob, spec_format.name, project.cache).spec.requirements)
    except FileError:
        return False


def _patterns(tail: str, paths: list[str], foreign: list[str]) -> list[str]:
    """Few globs that match these files and later ones beside them, and no foreign file."""
    if not tail.startswith("**/"):
        depth = tail.count("/") + 1
        folders = {"/".join(path.split("/")[:-depth]) for path in paths}
        wide = {posixpath.join(folder, tail) for folder in folders}
    else:
        by_top: dict[str, list[str]] = {}
        for path in paths:
            by_top.setdefault(_top(path), []).append(posixpath.dirname(path))
        folders = {
            top if "features" in posixpath.basename(top) else posixpath.commonpath(inside)
            for top, inside in by_top.items()
        }
        wide = {posixpath.join(folder, tail) for folder in folders}
    # A gate would have to list the whole tree for a glob that starts with a wildcard.
    safe = [
        pattern
        for pattern in sorted(wide)
        if globs.fixed_folder(pattern) and not any(globs.matches(pattern, x) for x in foreign)
    ]
    left = [x for x in paths if not any(globs.matches(y.lower(), x.lower()) for y in safe)]
    return safe + left


def _top(path: str) -> str:
    """The first folder of a path that is named for features, or else its first folder."""
    names = path.split("/")[:-1]
    depth = next((at + 1 for at, name in enumerate(names) if "features" in name), 1)
    return "/".join(names[:depth])
