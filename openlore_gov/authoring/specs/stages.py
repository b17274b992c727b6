"""The prompts of the stages after the survey: requirements, architecture and ADRs."""

from openlore_gov.analysis import function_context
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.specs import replies, source_chunks
from openlore_gov.authoring.specs.grounding import Grounding
from openlore_gov.authoring.specs.replies import listed
from openlore_gov.authoring.specs.source_chunks import Chunk, Kind
from openlore_gov.authoring.specs.survey import Domain
from openlore_gov.foundation import llm
from openlore_gov.graph.inventory import listing
from openlore_gov.specs.project import Project

RULES = """\
A requirement has a short name in plain words, and a statement of one or two sentences with SHALL \
or MUST in capitals, as in RFC 2119. It says what can be observed, with the code's real limits, \
values and errors, and not how the code is arranged. It has one to four scenarios, each with \
given, when and then. Its code is the one to three narrowest symbols that do it. State only what \
the material shows: never guess, and never invent a symbol."""
_TASKS: dict[Kind, str] = {
    "entities": "Write the requirements on the data in this code: what each entity holds, its "
    "constraints and its relations. Pass over types that only carry options or results.",
    "services": "Write the requirements for the behaviour of this code: its operations, rules and "
    "failures. Pass over trivial helpers.",
    "APIs": "Write the requirements for the routes and commands in this code: what each takes, who "
    "may use it, what it returns and how it fails.",
}
_ARCHITECTURE = """\
Sum up this project's architecture in three to five sentences. Write one to six requirements that \
hold across its domains, such as the way that dependencies run or where data is kept. Here the \
code of a requirement is one or more of the listed files. Then list up to five architectural \
decisions that the material shows and no existing ADR has, each with the files that show it best."""
_ADR = """\
Write an architecture decision record for this decision, as the code shows it: the context, the \
decision as one sentence with SHALL, the usual alternatives, and the consequences. Nobody has told \
you the authors' reasons, so do not state any as fact."""


def requirements(
    analysis: WorkTreeAnalysis, project: Project, batch: list[Chunk]
) -> llm.Question[replies.Requirements]:
    """Ask for the requirements of a batch of code.

    The question uses nothing from the survey, so its cached reply outlives a new survey.
    """
    kind, grounding = batch[0].kind, Grounding(analysis, (chunk.path for chunk in batch))
    shown = {(chunk.path, symbol) for chunk in batch for symbol in ("", *chunk.symbols)}
    routes = []
    if kind == "APIs":
        routes = [
            f"{route.method} {route.path}: {route.handler_id or route.file}"
            for route in listing.routes(analysis.index)
            if (route.file, "") in shown
            and (not route.handler_id or grounding.target(route.handler_id) in shown)
        ]
    material = {"routes": listed(routes), "code": "\n\n".join(chunk.text for chunk in batch)}
    links = (link for path in {chunk.path for chunk in batch} for link in project.links_to(path))
    names = sorted(
        {link.requirement for link in links if link.symbol and (link.path, link.symbol) in shown}
        - {""}
    )
    return llm.Question(
        f"{_TASKS[kind]} If there are none, give an empty list. Keep an earlier name wherever "
        f"the requirement is the same. {RULES}",
        {"earlier-names": listed(names), **material},
        replies.Requirements,
        lambda reply: grounding.problems(reply.requirements),
        key=material,
    )


def architecture(
    analysis: WorkTreeAnalysis, project: Project, summary: str, domains: list[Domain], room: int
) -> llm.Question[replies.Architecture]:
    """Ask for the architecture. Its cache key is the domains, their imports and the packages."""
    owners = {path: each.name for each in domains for path in each.files}
    pairs = {(owners.get(each.file), owners.get(each.target or "")) for each in analysis.imports}
    uses = sorted(
        f"{user} imports {used}" for user, used in pairs if user and used and user != used
    )
    packages = sorted(
        {
            package.name
            for package in listing.packages(analysis.index)
            if analysis.is_in_project(package.file) and not package.is_dev
        }
    )
    entry_points = [
        f"{entry.kind} {entry.detail} in {entry.node.file}"
        for entry in function_context.entry_points(analysis).values()
        if entry.node.file in owners and entry.kind != "api"
    ]

    def described(domain: Domain) -> str:
        nodes = analysis.call_graph.by_file
        ranked = sorted(
            domain.files, key=lambda path: -sum(node.fan_in for node in nodes.get(path, ()))
        )
        return f"{domain.name}: {domain.purpose} Files: {', '.join(ranked[:5])}"

    material = {
        "project": summary,
        "domains": llm.truncated(listed(map(described, domains)), room // 2),
        "dependencies": llm.truncated(listed(uses), room // 6),
        "packages": llm.truncated(", ".join(packages), room // 12),
        "entry-points": llm.truncated(listed(entry_points), room // 6),
        "existing-adrs": llm.truncated(listed(each.title for each in project.adrs), room // 12),
    }
    grounding, key = Grounding(analysis, owners), ([each.name for each in domains], uses, packages)
    return llm.Question(
        f"{_ARCHITECTURE} {RULES}",
        material,
        replies.Architecture,
        lambda reply: grounding.problems(reply.requirements),
        key,
    )


def adr(
    analysis: WorkTreeAnalysis, title: str, paths: list[str], room: int
) -> llm.Question[replies.Adr]:
    share = room // len(paths)
    code = [
        f"=== {path} ===\n" + llm.truncated("\n".join(analysis.lines(path)), share)
        for path in paths
    ]
    return llm.Question(_ADR, {"decision": title, "code": "\n\n".join(code)}, replies.Adr)


def of_domain(
    analysis: WorkTreeAnalysis, domain: Domain, room: int
) -> dict[Kind, list[list[Chunk]]]:
    """A domain's code for each stage, in batches that each fit one request."""
    chunks = [
        chunk for path in domain.files for chunk in source_chunks.chunks(analysis, path, room)
    ]
    return {
        kind: source_chunks.packed(
            (chunk for chunk in chunks if chunk.kind == kind), lambda chunk: len(chunk.text), room
        )
        for kind in source_chunks.KINDS
    }
