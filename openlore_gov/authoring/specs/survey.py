"""The first stage: which specs there should be, and the files of each."""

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
_NAMES = 6


class Domain(Struct):
    name: str
    purpose: str
    files: list[str]


def question(
    analysis: WorkTreeAnalysis, project: Project, room: int
) -> llm.Question[replies.Survey]:
    """It is asked again only when the layout or the README changes."""
    areas, readme = _areas(analysis, room * 3 // 4), _readme(analysis, room // 4)
    real = {x for path in source_chunks.files(analysis) for x in (path, *ancestors(path))}

    def check(reply: replies.Survey) -> list[str]:
        paths = (path for each in reply.domains for path in each.paths)
        problems = [f"{path!r} is not in the listing" for path in paths if _path(path) not in real]
        return problems + ["there is no domain"] * (not reply.domains)

    specs = llm.truncated(", ".join(project.spec_paths), room // 4)
    given = {"readme": readme, "listing": "\n".join(areas.values()), "existing-specs": specs}
    return llm.Question(_TASK, given, replies.Survey, check, key=(readme, *areas))


def domains(
    analysis: WorkTreeAnalysis, project: Project, reply: replies.Survey | None
) -> list[Domain]:
    """A file stays with the spec that has it. One that the model passed over goes by its folder."""
    named = [(_name(project, each.name), each) for each in (reply.domains if reply else ())]
    purposes = {name: each.purpose for name, each in reversed(named)}
    owners = {_path(path): name for name, each in reversed(named) if name for path in each.paths}
    found: dict[str, Domain] = {}
    for path in source_chunks.files(analysis):
        links = [x for x in project.links_to(path) if x.spec != ARCHITECTURE]
        whole = sorted((x for x in links if not x.requirement), key=lambda x: -len(x.path))
        places = sorted((path, *ancestors(path)), key=len, reverse=True)
        names = [
            *(each.spec for each in whole),
            *(owners[each] for each in places if each in owners),
            _name(project, posixpath.basename(posixpath.dirname(path))) or "main",
        ]
        domain = found.setdefault(names[0], Domain(names[0], purposes.get(names[0], ""), []))
        domain.files.append(path)
    return sorted(found.values(), key=lambda each: each.name)


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:60].rstrip("-")


def _name(project: Project, text: str) -> str:
    name = next((x for x in project.spec_paths if targets.same_name(x, text)), slug(text))
    return f"{name}-code" if name == ARCHITECTURE else name


def _path(text: str) -> str:
    return re.sub(r"^\./|/?\*+$|/$|^\.$", "", text.strip())


def _areas(analysis: WorkTreeAnalysis, room: int) -> dict[str, str]:
    """A line for each file, or else for each folder, as deep as fits."""
    paths = source_chunks.files(analysis)
    depth = 1 + max(path.count("/") for path in paths)
    choices = [
        paths,
        *(["/".join(x.split("/")[:-1][:n]) + "/" for x in paths] for n in range(depth, 0, -1)),
    ]
    # Only paths count here, so that an edit to a file never changes the choice.
    areas = next((x for x in choices if sum(len(y) + 100 for y in set(x)) <= room), choices[-1])
    weights: dict[str, Counter[str]] = {}
    for area, path in zip(areas, paths, strict=True):
        names = weights.setdefault(area.lstrip("/") or "./", Counter())
        for node in analysis.call_graph.by_file.get(path, [])[1:]:
            names[node.symbol.partition(".")[0]] += 1 + node.fan_in
    return {
        area: f"{area}  ({', '.join(x for x, _ in names.most_common(_NAMES))[:96]})"
        for area, names in weights.items()
    }


def _readme(analysis: WorkTreeAnalysis, room: int) -> str:
    names = (x for x in analysis.snapshot.folder(analysis.root) if x.lower().startswith("readme"))
    path = posixpath.join(analysis.root, min(names, key=len, default="README"))
    return llm.truncated("\n".join(analysis.lines(path)), min(room, 4000))
