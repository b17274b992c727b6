"""Suggesting links for the bare symbols and partial paths in ADRs. The gate needs full paths."""

import re
from collections.abc import Iterator

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.authoring.links.mentions import Mentions
from openlore_gov.authoring.links.traces import Traces, with_short_names
from openlore_gov.code.symbol_names import without_overload_number
from openlore_gov.foundation import documents, globs
from openlore_gov.specs import adr_markup, front_matter, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.projects import is_inside
from openlore_gov.specs.records import Adr
from openlore_gov.specs.sidecar_text import NOT_FILES

_CODE = re.compile(r"(?<!`)`([^`\n]+)`")
_MAX_NAMESAKES = 3


def suggest(
    analysis: WorkTreeAnalysis, project: Project, mentions: Mentions
) -> Iterator[Suggestion]:
    for adr in project.adrs:
        if adr.is_in_force:
            text = documents.decode(analysis.content(adr.path), adr.path)
            yield from _for_adr(project, adr, adr_markup.as_markdown(text, adr.path), mentions)


def _for_adr(project: Project, adr: Adr, text: str, mentions: Mentions) -> Iterator[Suggestion]:
    rejected = [item.value for item in front_matter.items(text, adr.path, NOT_FILES)]
    if adr.sidecar:
        rejected += project.sidecar(adr.sidecar).not_files
    settled = [targets.split(target) for target in (*adr.files, *adr.mentions, *rejected)]
    decision = _decision_text(text)
    has_globs = any(map(globs.is_glob, adr.files))
    seen: set[tuple[str, str]] = set()
    # Paths come first, so that a file's symbols are not suggested in addition to the file.
    for phrase in sorted(dict.fromkeys(_CODE.findall(text)), key=lambda code: "/" not in code):
        places = _places(project, mentions, phrase)
        if len(places) > _MAX_NAMESAKES:
            continue
        for path, symbol in places:
            is_settled = any(
                globs.matches(targets.place(project.root, settled_path), path)
                and settled_symbol in ("", symbol)
                for settled_path, settled_symbol in settled
            )
            if is_settled or (path, symbol) in seen or (path, "") in seen:
                continue
            seen.add((path, symbol))
            evidence = f"names `{phrase}`"
            if len(places) > 1:
                evidence += f", which is found in {len(places)} places"
            doubts = []
            if has_globs:
                doubts.append("it lies outside the globs that the ADR gives")
            elif symbol and f"`{phrase}`" not in decision:
                doubts.append("the decision itself does not name it")
            yield Suggestion(
                project=project,
                adr=adr.path,
                path=path,
                symbol=symbol,
                score=round((0.45 if doubts else 0.9) / len(places), 3),
                evidence=(evidence, *doubts),
                traces=Traces(phrases=with_short_names([phrase]) if symbol else (phrase,)),
            )


def _decision_text(text: str) -> str:
    """The Decision section. The other sections also name old code and rejected alternatives."""
    from openlore_gov.specs import adrs, markdown

    document = markdown.Markdown(text, underlined_headings=True)
    section = adrs.decision_section(document)
    return "\n".join(document.lines[section.start : section.end]) if section else text


def _places(project: Project, mentions: Mentions, phrase: str) -> dict[tuple[str, str], None]:
    """The paths and symbols that a phrase may mean.

    A partial path counts, because in a monorepo authors often give it from a package's folder.
    """
    is_class = re.fullmatch(r"[A-Z]\w+", phrase)
    nodes = mentions.symbols(f"{phrase}()" if is_class else phrase)
    if "/" in phrase and not project.has_match(targets.place(project.root, phrase)):
        nodes = [node for node in mentions.files(phrase) if is_inside(node.file, project.root)]
    if is_class:  # In C++, Java and C#, a class's constructors have its name too.
        nodes = [node for node in nodes if node.kind == "class"] or nodes
    return dict.fromkeys((node.file, without_overload_number(node.symbol)) for node in nodes)
