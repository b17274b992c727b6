"""A spec or an ADR as parts, with each requirement's scenarios."""

from openlore_gov.foundation import documents
from openlore_gov.specs import adr_markup
from openlore_gov.specs.outline import Part
from openlore_gov.specs.project import Project


def of(project: Project, path: str) -> list[Part]:
    blob = project.snapshot.blob(path)
    if blob is None:
        return []
    if project.is_spec(path):
        return project.outline(blob).parts

    def read() -> list[Part]:
        return parse(adr_markup.as_markdown(documents.read_text(blob), path, shows_code=True))

    return project.cache.remember("parts", f"{blob.oid}{adr_markup.of(path)}", list[Part], read)


def headings(project: Project, path: str) -> list[tuple[int, str, str]]:
    """The level, title and own text of each of an ADR's headings, even where it has no text."""
    from openlore_gov.specs import sections
    from openlore_gov.specs.markdown import Markdown

    blob = project.snapshot.blob(path)
    if blob is None:
        return []
    document = Markdown(adr_markup.as_markdown(documents.read_text(blob), path, shows_code=True))
    return [
        (each.level, each.title, sections.body(document, each.start, each.body_end))
        for each in document.sections
    ]


def parse(text: str) -> list[Part]:
    """Of any Markdown document, which may have requirements as OpenSpec writes them."""
    from openlore_gov.specs.formats import openspec
    from openlore_gov.specs.markdown import Markdown

    document = Markdown(text)
    return openspec.parts(document, openspec.requirement_blocks(document))
