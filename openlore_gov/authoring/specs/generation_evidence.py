"""The evidence from which an agent writes a spec itself, with no model of ours."""

import re
from typing import Literal

from msgspec import Struct

from openlore_gov.analysis import function_context
from openlore_gov.analysis.searching import Search
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.specs import source_chunks, survey
from openlore_gov.authoring.specs.covering import CoveringSpec, covering_specs
from openlore_gov.authoring.specs.source_chunks import Chunk
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.graph.inventory import listing
from openlore_gov.graph.inventory.listing import EnvVar, Route, Schema
from openlore_gov.graph.records import Node
from openlore_gov.specs.formats import Format

ChosenBy = Literal["links", "path", "name", "words"]

_MAX_FILES_BY_WORDS = 8
_MAX_AREAS_NAMED = 20


class GenerationEvidence(Struct, frozen=True, kw_only=True):
    spec: str
    spec_path: str
    spec_format: Format
    existing_requirements: list[str]
    covered_by: list[CoveringSpec]  # Other specs than this one.
    files: list[str]
    files_chosen_by: ChosenBy
    routes: list[Route]
    models: list[Schema]
    variables: list[EnvVar]
    tests: dict[str, list[Node]]  # By the file that they test.
    code: list[Chunk]


def generation_evidence(
    analysis: WorkTreeAnalysis, domain: str, chunk_size: int
) -> GenerationEvidence:
    """`domain` is a spec, a folder, a file or a topic. `chunk_size` is in characters."""
    project, index = analysis.projects[0], analysis.index
    paths, chosen_by = _choose_files(analysis, domain)
    spec = next((name for name in project.spec_paths if name.casefold() == domain.casefold()), "")
    if not spec:
        spec = survey.slug(_without_extension(domain.rstrip("/").rpartition("/")[2]))
    tests = {path: _tests_of(analysis, path) for path in paths}
    return GenerationEvidence(
        spec=spec,
        spec_path=project.spec_path(spec),
        spec_format=project.format_of(spec),
        existing_requirements=project.requirement_names(spec) if spec in project.spec_paths else [],
        covered_by=[each for each in covering_specs(analysis, paths) if each.spec != spec],
        files=paths,
        files_chosen_by=chosen_by,
        routes=[route for route in listing.routes(index) if route.file in paths],
        models=[model for model in listing.schemas(index) if model.file in paths],
        variables=[
            each for each in listing.env_vars(index) if not set(each.files).isdisjoint(paths)
        ],
        tests={path: nodes for path, nodes in tests.items() if nodes},
        code=[
            chunk for path in paths for chunk in source_chunks.chunks(analysis, path, chunk_size)
        ],
    )


def _choose_files(analysis: WorkTreeAnalysis, domain: str) -> tuple[list[str], ChosenBy]:
    """The files that are linked to the spec, or else in the folder, or named so, or about it."""
    project = analysis.projects[0]
    files = source_chunks.files(analysis)
    slug = survey.slug(domain)
    folder = analysis.locate(domain)

    def is_linked(path: str) -> bool:
        return any(link.spec.casefold() == domain.casefold() for link in project.links_to(path))

    def is_named_so(path: str) -> bool:
        return slug in map(survey.slug, _without_extension(path).split("/"))

    if linked := [path for path in files if is_linked(path)]:
        return linked, "links"
    if inside := [path for path in files if not folder or f"{path}/".startswith(f"{folder}/")]:
        return inside, "path"
    if named := [path for path in files if is_named_so(path)]:
        return named, "name"
    best = [hits[0].node.file for hits in Search(analysis, domain).files(_MAX_FILES_BY_WORDS)]
    if matching := [path for path in best if path in files]:
        return matching, "words"
    areas = function_context.areas(analysis)[:_MAX_AREAS_NAMED]
    names = ", ".join(area.name for area in areas) or "none"
    raise OpenloreError(f"no code fits {domain!r}. Name a folder or a file. The areas: {names}")


def _tests_of(analysis: WorkTreeAnalysis, path: str) -> list[Node]:
    tests: list[Node] = []
    for node in analysis.call_graph.by_file.get(path, ()):
        if node.is_function:
            tests += function_context.nearest_tests(analysis, node)
    return list(dict.fromkeys(tests))


def _without_extension(path: str) -> str:
    return re.sub(r"\.\w+$", "", path)
