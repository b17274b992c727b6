"""A briefing written down: as an OpenSpec change proposal, or into a story."""

import os
import re

from openlore_gov.analysis import function_context
from openlore_gov.analysis.briefing import Briefing
from openlore_gov.analysis.governance import spec_label
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.decisions import prose
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.file_edits import FileEdits
from openlore_gov.foundation.wording import counted
from openlore_gov.graph import risk
from openlore_gov.specs.lines import Lines

_SLUG = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_BEGIN, _END = "<!-- openlore:risk-context -->", "<!-- /openlore:risk-context -->"


def propose(
    analysis: WorkTreeAnalysis, briefing: Briefing, description: str, slug: str, story: str = ""
) -> str:
    """The path of the new proposal."""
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
    path, drafts = top.in_openspec(f"changes/{slug}/proposal.md"), FileEdits(analysis.snapshot)
    if drafts.read(path):
        raise OpenloreError(f"{path} exists. Edit it, or choose another slug")
    points = [
        f"- {prose.code(x.node.symbol)} at {prose.code(f'{x.node.file}:{x.line}')}. {x.reason}"
        for x in briefing.points
    ]
    blocks = [f"# {slug}", "## Why", prose.paragraphs(description)]
    blocks += ["### Story", prose.paragraphs(story)] * bool(story.strip())
    blocks += ["## What Changes", "<!-- List the changes in behaviour. -->"]
    blocks += ["Where the code could attach:", "\n".join(points)] * bool(points)
    drafts.texts[path] = "\n\n".join([*blocks, "## Impact", _impact(analysis, briefing)]) + "\n"
    drafts.write(stage=False)
    return path


def annotate(analysis: WorkTreeAnalysis, briefing: Briefing, given: str) -> str:
    """The story's path. Only what lies between our two comments is ever replaced."""
    path, drafts = analysis.locate(given), FileEdits(analysis.snapshot)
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

    drafts.edit(path, annotated)
    drafts.write(stage=False)
    return path


def requirements(analysis: WorkTreeAnalysis, briefing: Briefing) -> dict[tuple[str, str], str]:
    """By spec and name, how each comes into it."""
    found = {
        (spec_label(analysis, each.project, each.link.spec), each.link.requirement): "linked"
        for each in briefing.requirements
    }
    for each in (each for each, _ in briefing.passages if each.part.requirement):
        spec = spec_label(analysis, each.project.root, each.domain)
        found.setdefault((spec, each.part.requirement), "by its words")
    return found


def highest_risk(analysis: WorkTreeAnalysis, briefing: Briefing) -> int:
    return max((function_context.risk_of(analysis, each.node) for each in briefing.hits), default=0)


def _impact(analysis: WorkTreeAnalysis, briefing: Briefing) -> str:
    code = []
    for node in (each.node for each in briefing.hits):
        tests, level = (
            function_context.nearest_tests(analysis, node),
            risk.level_of(function_context.risk_of(analysis, node)),
        )
        tested = f"tested by {prose.code(tests[0].id)}" if tests else "no test reaches it"
        code.append(
            f"{prose.code(node.id)}: {level} risk, {counted(node.fan_in, 'caller')}, {tested}"
        )
    lists = {
        "Code": code,
        "Requirements": [
            f"{prose.line(' › '.join(filter(None, names)))} ({how})"
            for names, how in requirements(analysis, briefing).items()
        ],
        "Decisions": [prose.line(f"{x.label}: {x.title}") for x in briefing.adrs]
        + [prose.line(f"{x.id}: {x.content.title}") for x in briefing.decisions],
    }
    score = highest_risk(analysis, briefing)
    blocks = [
        f"Highest risk: {risk.level_of(score)} ({score} of 100)."
        if code
        else "No code fits these words."
    ]
    for title, rows in lists.items():
        blocks += [f"{title}:", "\n".join(f"- {row}" for row in rows)] * bool(rows)
    return "\n\n".join(blocks)
