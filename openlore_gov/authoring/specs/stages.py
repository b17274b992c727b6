"""The questions of the stages that follow the survey."""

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
    """It holds nothing of the survey, so a new survey leaves its reply good."""
    kind, ground = batch[0].kind, Grounding(analysis, (each.path for each in batch))
    shown = {(each.path, symbol) for each in batch for symbol in ("", *each.symbols)}
    routes = (
        f"{x.method} {x.path}: {x.handler_id or x.file}"
        for x in (listing.routes(analysis.index) if kind == "APIs" else ())
        if (x.file, "") in shown and (not x.handler_id or ground.target(x.handler_id) in shown)
    )
    given = {"routes": listed(routes), "code": "\n\n".join(each.text for each in batch)}
    links = (link for path in {each.path for each in batch} for link in project.links_to(path))
    names = sorted(
        {x.requirement for x in links if x.symbol and (x.path, x.symbol) in shown} - {""}
    )
    return llm.Question(
        f"{_TASKS[kind]} If there are none, give an empty list. Keep an earlier name wherever "
        f"the requirement is the same. {RULES}",
        {"earlier-names": listed(names), **given},
        replies.Requirements,
        lambda reply: ground.problems(reply.requirements),
        key=given,
    )


def architecture(
    analysis: WorkTreeAnalysis, project: Project, summary: str, domains: list[Domain], room: int
) -> llm.Question[replies.Architecture]:
    """It is asked again when domains, their dependencies or the packages change."""
    owners = {path: each.name for each in domains for path in each.files}
    pairs = {(owners.get(x.file), owners.get(x.target or "")) for x in analysis.imports}
    uses = sorted(f"{a} imports {b}" for a, b in pairs if a and b and a != b)
    declared = (
        x for x in listing.packages(analysis.index) if analysis.holds(x.file) and not x.is_dev
    )
    packages = sorted({each.name for each in declared})
    starts = (x for x in function_context.entry_points(analysis).values() if x.node.file in owners)

    def described(domain: Domain) -> str:
        nodes = analysis.call_graph.by_file
        ranked = sorted(domain.files, key=lambda x: -sum(y.fan_in for y in nodes.get(x, ())))
        return f"{domain.name}: {domain.purpose} Files: {', '.join(ranked[:5])}"

    given = {
        "project": summary,
        "domains": llm.truncated(listed(map(described, domains)), room // 2),
        "dependencies": llm.truncated(listed(uses), room // 6),
        "packages": llm.truncated(", ".join(packages), room // 12),
        "entry-points": llm.truncated(
            listed(f"{x.kind} {x.detail} in {x.node.file}" for x in starts if x.kind != "api"),
            room // 6,
        ),
        "existing-adrs": llm.truncated(listed(each.title for each in project.adrs), room // 12),
    }
    ground, key = Grounding(analysis, owners), ([each.name for each in domains], uses, packages)
    return llm.Question(
        f"{_ARCHITECTURE} {RULES}",
        given,
        replies.Architecture,
        lambda reply: ground.problems(reply.requirements),
        key,
    )


def adr(
    analysis: WorkTreeAnalysis, title: str, paths: list[str], room: int
) -> llm.Question[replies.Adr]:
    share = room // len(paths)
    code = (f"=== {x} ===\n{llm.truncated(chr(10).join(analysis.lines(x)), share)}" for x in paths)
    return llm.Question(_ADR, {"decision": title, "code": "\n\n".join(code)}, replies.Adr)


def of_domain(
    analysis: WorkTreeAnalysis, domain: Domain, room: int
) -> dict[Kind, list[list[Chunk]]]:
    found = [piece for path in domain.files for piece in source_chunks.chunks(analysis, path, room)]
    return {
        kind: source_chunks.packed(
            (x for x in found if x.kind == kind), lambda x: len(x.text), room
        )
        for kind in source_chunks.KINDS
    }
