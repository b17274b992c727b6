"""Reading any Markdown file. Its requirements are its sections, and any items with ids."""

from openlore_gov.specs.formats import items, prose
from openlore_gov.specs.markdown import Markdown
from openlore_gov.specs.outline import Outline

_ID = rf"{items.REQUIREMENT_ID}|REQ(?:-[A-Z]+)*-?\d+(?:\.\d+)*[a-z]?"


def read(text: str, path: str) -> Outline:
    document = items.parse(text)
    found = prose.from_items(items.definitions(document, _ID))
    taken = {index for block in found for index, _ in block.body}
    for section, name in zip(document.sections, _names(document), strict=True):
        lines = items.lines(document, section.start + 1, section.body_end)
        body = [line for line in lines if line[0] not in taken]
        if name and not items.is_placeholder(body):
            found.append(prose.block(name, [(section.start, ""), *body]))
    return prose.outline(document, sorted(found, key=lambda block: block.line))


def _names(document: Markdown) -> list[str]:
    return [section.title for section in document.sections]
