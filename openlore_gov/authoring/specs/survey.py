"""The first stage of spec generation: dividing a project's files into one domain per spec."""

import posixpath
import re
from collections import Counter

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.specs import replies, source_chunks
from openlore_gov.foundation import llm
from openlore_gov.specs import targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.targets import ancestors

ARCHITECTURE = "architecture"

_TASK = """\
You are starting the behavioural specs of a software project. Sum the project up in two or three \
sentences. Then divide its code into domains: capabilities as a user or a caller knows them, such \
as auth or checkout, and not technical layers. A small project has two to five, and a large one up \
to thirty. Give each a purpose of one or two sentences, and its paths from the listing. A folder \
stands for all that is below it. Put every listed path in one domain. Where an existing spec is \
about the same thing, use its name."""
_NAMES = 6  # How many symbols the listing shows for each file or folder.


class Domain(Struct):
    name: str
    purpose: str
    files: list[str]


def question(
    analysis: WorkTreeAnalysis, project: Project, room: int
) -> llm.Question[replies.Survey]:
    """Ask for the domains. The cache key is the project's layout and its README."""
    areas, readme = _areas(analysis, room * 3 // 4), _readme(analysis, room // 4)
    known_paths = {
        place for path in source_chunks.files(analysis) for place in (path, *ancestors(path))
    }

    def check(reply: replies.Survey) -> list[str]:
        paths = (path for domain in reply.domains for path in domain.paths)
        problems = [
            f"{path!r} is not in the listing"
            for path in paths
            if _clean_path(path) not in known_paths
        ]
        if not reply.domains:
            problems.append("there is no domain")
        return problems

    specs = llm.truncated(", ".join(project.spec_paths), room // 4)
    material = {"readme": readme, "listing": "\n".join(areas.values()), "existing-specs": specs}
    return llm.Question(_TASK, material, replies.Survey, check, key=(readme, *areas))


def domains(
    analysis: WorkTreeAnalysis, project: Project, reply: replies.Survey | None
) -> list[Domain]:
    """Assign every source file to a domain. If the model names a path twice, the first counts."""
    purposes: dict[str, str] = {}
    owners: dict[str, str] = {}
    if reply:
        for proposed in reply.domains:
            if name := _spec_name(project, proposed.name):
                purposes.setdefault(name, proposed.purpose)
                for path in proposed.paths:
                    owners.setdefault(_clean_path(path), name)
    by_name: dict[str, Domain] = {}
    for path in source_chunks.files(analysis):
        name = _domain_of(project, path, owners)
        by_name.setdefault(name, Domain(name, purposes.get(name, ""), [])).files.append(path)
    return sorted(by_name.values(), key=lambda domain: domain.name)


def _domain_of(project: Project, path: str, owners: dict[str, str]) -> str:
    """A file stays with the spec that links to it. Otherwise the model decides, or its folder."""
    spec_wide = [
        link
        for link in project.links_to(path)
        if link.spec != ARCHITECTURE and not link.requirement
    ]
    if spec_wide:
        return max(spec_wide, key=lambda link: len(link.path)).spec
    for place in (path, *ancestors(path)):
        if place in owners:
            return owners[place]
    return _spec_name(project, posixpath.basename(posixpath.dirname(path))) or "main"


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:60].rstrip("-")


def _spec_name(project: Project, text: str) -> str:
    name = next((spec for spec in project.spec_paths if targets.same_name(spec, text)), slug(text))
    return f"{name}-code" if name == ARCHITECTURE else name


def _clean_path(text: str) -> str:
    return re.sub(r"^\./|/?\*+$|/$|^\.$", "", text.strip())


def _areas(analysis: WorkTreeAnalysis, room: int) -> dict[str, str]:
    """The listing for the model: a line per file, or if that is too long, per folder.

    Folders are listed to the greatest depth that fits.
    """
    paths = source_chunks.files(analysis)
    depth = 1 + max(path.count("/") for path in paths)
    areas = paths
    # The size is estimated from paths alone, so that an edit to a file never changes the depth.
    while depth and sum(len(area) + 100 for area in set(areas)) > room:
        areas = ["/".join(path.split("/")[:-1][:depth]) + "/" for path in paths]
        depth -= 1
    weights: dict[str, Counter[str]] = {}
    for area, path in zip(areas, paths, strict=True):
        names = weights.setdefault(area.lstrip("/") or "./", Counter())
        for node in analysis.call_graph.by_file.get(path, [])[1:]:
            names[node.symbol.partition(".")[0]] += 1 + node.fan_in
    return {
        area: f"{area}  ({', '.join(name for name, _ in names.most_common(_NAMES))[:96]})"
        for area, names in weights.items()
    }


def _readme(analysis: WorkTreeAnalysis, room: int) -> str:
    names = (
        name
        for name in analysis.snapshot.folder(analysis.root)
        if name.lower().startswith("readme")
    )
    path = posixpath.join(analysis.root, min(names, key=len, default="README"))
    return llm.truncated("\n".join(analysis.lines(path)), min(room, 4000))
