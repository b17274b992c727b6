"""Reading spec-kit's `spec.md`. Its requirements are the items with ids such as `FR-001`."""

import re

from openlore_gov.specs.formats import items, prose
from openlore_gov.specs.outline import Outline

_NUMBERED_FOLDER = re.compile(r"(?:^|/)\d{3,}-[^/]+/[^/]+$")
_HEADINGS = r"feature specification\b.*|user scenarios.*"


def read(text: str, path: str) -> Outline:
    document = items.parse(text)
    is_spec_kit = bool(document.section(_HEADINGS))
    if document.section(r"requirement\s*:.*") and not is_spec_kit:  # It is OpenSpec's.
        return prose.outline(document, [], is_spec=False)
    found = items.definitions(document, items.REQUIREMENT_ID)
    if "[FEATURE NAME]" in prose.title(document):  # The template has examples of open points.
        found = [item for item in found if "[NEEDS CLARIFICATION" not in item.body[0][1]]
    is_spec = bool(found or is_spec_kit or _NUMBERED_FOLDER.search(path))
    return prose.outline(document, prose.from_items(found), is_spec=is_spec)
