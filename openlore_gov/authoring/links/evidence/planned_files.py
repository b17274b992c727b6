"""The files and symbols that a feature's tasks, plan, design or list of files name."""

import posixpath
from collections.abc import Iterator

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links.evidence.pointers import Pointer, divided
from openlore_gov.authoring.links.mentions import Mentions
from openlore_gov.drift.link_targets import LONG_LINES
from openlore_gov.specs import plans, requirement_context
from openlore_gov.specs.project import Project

_FILE_OF_WORK, _FILE_IN_PASSING = 3, 1  # For a spec.
_FILE, _SYMBOL = 2, 3.5  # For a requirement that the task cites.


def pointers(
    analysis: WorkTreeAnalysis, project: Project, specs: list[str], mentions: Mentions
) -> Iterator[Pointer]:
    """Tests are among the files, which helps to tell whose ids they cite."""
    by_name: dict[str, list[str]] = {}
    for path in analysis.call_graph.by_file:
        by_name.setdefault(posixpath.basename(path), []).append(path)

    def resolved(written: str) -> list[str]:
        """A name that several files have names none of them."""
        namesakes = by_name.get(posixpath.basename(written), [])
        if (exact := posixpath.join(project.root, written)) in namesakes:
            return [exact]
        paths = [path for path in namesakes if f"/{path}".endswith(f"/{written}")]
        return paths if len(paths) == 1 else []

    for spec in specs:
        by_key = requirement_context.names_by_key(project, spec)
        for blob in plans.files_of(project, spec):
            for item in plans.read(blob, project.cache):
                place = f"{posixpath.basename(blob.path)}:{item.line}"
                paths = [path for written in item.files for path in resolved(written)]
                for path in paths:
                    yield Pointer(
                        spec=spec,
                        kind="plan",
                        path=path,
                        weight=_FILE_OF_WORK if item.is_work else _FILE_IN_PASSING,
                        reason=f"{place} names the file",
                    )
                cited = sorted({by_key[key] for key in item.keys if key in by_key})
                if cited:
                    yield from _for_cited(spec, cited, place, paths, item.text, mentions)


def _for_cited(
    spec: str, cited: list[str], place: str, paths: list[str], text: str, mentions: Mentions
) -> Iterator[Pointer]:
    """A long class is only where the task's work lies, so naming it says little."""
    named = [
        (mention.text, node)
        for mention in mentions.in_text(text)
        if mention.kind == "symbol" and len(mention.nodes) <= 2
        for node in mention.nodes
        if node.is_function or node.end_line - node.line < LONG_LINES
    ]
    for name in cited:
        for path in paths:
            yield Pointer(
                spec=spec,
                requirement=name,
                kind="task's file",
                path=path,
                weight=divided(_FILE, len(cited)),
                reason=f"{place} cites the requirement and names the file",
            )
        for written, node in named:
            yield Pointer(
                spec=spec,
                requirement=name,
                kind="task's symbol",
                path=node.file,
                node=node.key,
                weight=divided(_SYMBOL, len(cited) * len(named)),
                reason=f"{place} cites the requirement and names `{written}`",
            )
