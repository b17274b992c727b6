"""The bare symbols and ends of paths that ADRs name. The gate needs their whole paths."""

import re
from collections.abc import Iterator

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import editing
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.authoring.links.mentions import Mentions
from openlore_gov.code.symbol_names import without_overload_number
from openlore_gov.foundation import documents, globs
from openlore_gov.specs import front_matter, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.projects import is_inside

_CODE = re.compile(r"(?<!`)`([^`\n]+)`")
_MAX_NAMESAKES = 3


def suggest(
    analysis: WorkTreeAnalysis, project: Project, mentions: Mentions
) -> Iterator[Suggestion]:
    for adr in (each for each in project.adrs if each.is_in_force):
        text = documents.decode(analysis.content(adr.path), adr.path)
        rejected = front_matter.items(text, adr.path, editing.NOT_FILES)
        settled = [
            targets.split(x)
            for x in (*adr.files, *adr.mentions, *(each.value for each in rejected))
        ]
        decided = _decision(text)
        has_scope = any(map(globs.is_glob, adr.files))
        seen: set[tuple[str, str]] = set()
        for phrase in sorted(dict.fromkeys(_CODE.findall(text)), key=lambda x: "/" not in x):
            places = _places(project, mentions, phrase)
            for path, symbol in places if len(places) <= _MAX_NAMESAKES else ():
                is_settled = any(
                    globs.matches(targets.place(project.root, a), path) and b in ("", symbol)
                    for a, b in settled
                )
                if not is_settled and seen.isdisjoint([(path, symbol), (path, "")]):
                    seen.add((path, symbol))
                    others = f", which is found in {len(places)} places" * (len(places) > 1)
                    doubt = ""
                    if has_scope:
                        doubt = "it lies outside the globs that the ADR gives"
                    elif symbol and f"`{phrase}`" not in decided:
                        doubt = "the decision itself does not name it"
                    yield Suggestion(
                        project=project,
                        adr=adr.path,
                        path=path,
                        symbol=symbol,
                        score=round((0.45 if doubt else 0.9) / len(places), 3),
                        evidence=(f"names `{phrase}`{others}", *filter(None, [doubt])),
                    )


def _decision(text: str) -> str:
    """Elsewhere, an ADR also names what was there before and what was turned down."""
    from openlore_gov.specs import adrs, markdown

    document = markdown.Markdown(text, underlined_headings=True)
    section = document.section(adrs.DECISION)
    return "\n".join(document.lines[section.start : section.end]) if section else text


def _places(project: Project, mentions: Mentions, phrase: str) -> dict[tuple[str, str], None]:
    """In a workspace of packages, authors give a path from the package's folder."""
    is_class = re.fullmatch(r"[A-Z]\w+", phrase)
    nodes = mentions.symbols(phrase + "()" * bool(is_class))
    if "/" in phrase and not project.has_match(targets.place(project.root, phrase)):
        nodes = [each for each in mentions.files(phrase) if is_inside(each.file, project.root)]
    # In C++, Java and C#, a class's constructors have its name.
    nodes = [each for each in nodes if each.kind == "class" and is_class] or nodes
    return dict.fromkeys((each.file, without_overload_number(each.symbol)) for each in nodes)
