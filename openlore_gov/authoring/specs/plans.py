"""Writing a briefing down, as an OpenSpec change proposal or as a section of a story."""

import os
import re

from openlore_gov.analysis import function_context
from openlore_gov.analysis.briefing import Briefing
from openlore_gov.analysis.governance import spec_label
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.decisions import prose
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.graph import risk
from openlore_gov.specs import formats
from openlore_gov.specs.lines import Lines

_SLUG = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_BEGIN, _END = formats.ANNOTATION


def propose(
    analysis: WorkTreeAnalysis, briefing: Briefing, description: str, slug: str, story: str = ""
) -> str:
    """Write a new change proposal, and return its path."""
    if not _SLUG.fullmatch(slug) or len(slug) > 100:
        raise OpenloreError(
            "a slug is up to 100 lower-case letters, digits and hyphens, such as add-login"
        )
    if slug == "archive":
        raise OpenloreError("OpenSpec keeps finished changes under archive. Choose another slug")
    top, *inner = analysis.projects
    if inner and not analysis.snapshot.entry(analysis.snapshot.follow(top.openspec)):
        roots = ", ".join(each.root for each in inner)
        raise OpenloreError(f"a change belongs to one project. Use the directory of one: {roots}")
    top.require_local_specs()
    path, edits = top.in_openspec(f"changes/{slug}/proposal.md"), FileEdits(analysis.snapshot)
    if edits.read(path):
        raise OpenloreError(f"{path} exists. Edit it, or choose another slug")
    points = [
        f"- {prose.code(point.node.symbol)} at {prose.code(f'{point.node.file}:{point.line}')}. "
        f"{point.reason}"
        for point in briefing.points
    ]
    blocks = [f"# {slug}", "## Why", prose.paragraphs(description)]
    if story.strip():
        blocks += ["### Story", prose.paragraphs(story)]
    blocks += ["## What Changes", "<!-- List the changes in behaviour. -->"]
    if points:
        blocks += ["Where the code could attach:", "\n".join(points)]
    edits.texts[path] = "\n\n".join([*blocks, "## Impact", _impact(analysis, briefing)]) + "\n"
    edits.write(stage=False)
    return path


def annotate(analysis: WorkTreeAnalysis, briefing: Briefing, given: str) -> str:
    """Write a story's Risk Context section, and return the story's path.

    Only the text between our two comments is ever replaced.
    """
    path, edits = analysis.locate(given), FileEdits(analysis.snapshot)
    if not (
        path.lower().endswith((".md", ".mdx", ".markdown"))
        and os.path.isfile(analysis.workspace.repo.path(path))
    ):
        raise OpenloreError(f"{given} is not a Markdown file that exists")
    block = "\n\n".join([_BEGIN, "## Risk Context", _impact(analysis, briefing), _END])

    def annotated(text: str) -> str:
        lines = Lines(text)
        marks = [
            (at, line.strip())
            for at, line in enumerate(lines.items)
            if line.strip() in (_BEGIN, _END)
        ]
        if [mark for _, mark in marks] == [_BEGIN, _END]:
            lines.replace(marks[0][0], marks[1][0] + 1, block)
        elif marks:
            raise OpenloreError(f"{path} must have {_BEGIN} and then {_END} once each, or neither")
        else:
            lines.add_block(len(lines.items), block)
        return str(lines)

    edits.edit(path, annotated)
    edits.write(stage=False)
    return path


def edits_in_place(analysis: WorkTreeAnalysis, briefing: Briefing) -> list[str]:
    """Where to edit the requirements at stake that no delta can change."""
    projects = {project.root: project for project in analysis.projects}
    owners = [(projects[x.project], x.link.spec, x.link.requirement) for x in briefing.requirements]
    owners += [(x.project, x.domain, x.part.requirement) for x, _ in briefing.passages]
    places = (project.where_to_edit(spec, name) for project, spec, name in owners if name)
    return [place for place in dict.fromkeys(places) if place]


def requirements(analysis: WorkTreeAnalysis, briefing: Briefing) -> dict[tuple[str, str], str]:
    """How each requirement of a briefing was found, by its spec and name."""
    reasons = {
        (spec_label(analysis, each.project, each.link.spec), each.link.requirement): "linked"
        for each in briefing.requirements
    }
    for passage, _ in briefing.passages:
        if passage.part.requirement:
            spec = spec_label(analysis, passage.project.root, passage.domain)
            reasons.setdefault((spec, passage.part.requirement), "by its words")
    return reasons


def highest_risk(analysis: WorkTreeAnalysis, briefing: Briefing) -> int:
    return max((function_context.risk_of(analysis, hit.node) for hit in briefing.hits), default=0)


def _impact(analysis: WorkTreeAnalysis, briefing: Briefing) -> str:
    code = []
    for hit in briefing.hits:
        node = hit.node
        tests = function_context.nearest_tests(analysis, node)
        level = risk.level_of(function_context.risk_of(analysis, node))
        if tests:
            tested = f"tested by {prose.code(tests[0].id)}"
        else:
            tested = function_context.without_tests(analysis, node)
        callers = function_context.counted_callers(analysis, node, node.fan_in)
        code.append(f"{prose.code(node.id)}: {level} risk, {callers}, {tested}")
    lists = {
        "Code": code,
        "Requirements": [
            f"{prose.line(' › '.join(filter(None, names)))} ({how})"
            for names, how in requirements(analysis, briefing).items()
        ],
        "Decisions": [prose.line(f"{adr.label}: {adr.title}") for adr in briefing.adrs]
        + [
            prose.line(f"{decision.id}: {decision.content.title}")
            for decision in briefing.decisions
        ],
    }
    score = highest_risk(analysis, briefing)
    blocks = [
        f"Highest risk: {risk.level_of(score)} ({score} of 100)."
        if code
        else "No code fits these words."
    ]
    for title, rows in lists.items():
        if rows:
            blocks += [f"{title}:", "\n".join(f"- {row}" for row in rows)]
    return "\n\n".join(blocks)
