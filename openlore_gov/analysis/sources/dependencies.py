"""What a file imports, and what imports it."""

from collections.abc import Iterable

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.graph.index import FileImport


class Dependency(Struct, frozen=True):
    """All imports between a file and one other."""

    path: str
    names: list[str]
    is_type_only: bool


class FileDependencies(Struct, frozen=True):
    path: str
    imports: list[Dependency]
    imported_by: list[Dependency]
    external: list[str]  # The packages from outside the repository, as they are written.


def file_dependencies(analysis: WorkTreeAnalysis, file: str) -> FileDependencies:
    path = analysis.source_file(file)
    targets = (path, path.rpartition("/")[0])  # An import may lead to a folder.
    outgoing = [each for each in analysis.imports if each.file == path]
    incoming = [each for each in analysis.imports if each.target in targets]
    return FileDependencies(
        path=path,
        imports=_by_other_file((each.target, each) for each in outgoing if each.target is not None),
        imported_by=_by_other_file((each.file, each) for each in incoming),
        external=sorted({each.written for each in outgoing if each.target is None}),
    )


def _by_other_file(imports: Iterable[tuple[str, FileImport]]) -> list[Dependency]:
    groups: dict[str, list[FileImport]] = {}
    for path, file_import in imports:
        groups.setdefault(path, []).append(file_import)
    return [
        Dependency(
            path=path,
            names=sorted({name for each in group for name in each.names}),
            is_type_only=all(each.is_type_only for each in group),
        )
        for path, group in groups.items()
    ]
