"""The requirements that a delta of an OpenSpec change adds or modifies."""

from openlore_gov.specs.formats import openspec
from openlore_gov.specs.markdown import Markdown
from openlore_gov.specs.outline import Outline


def read(text: str, path: str = "") -> Outline:
    document = Markdown(text)
    return openspec.outline(document, openspec.written_blocks(document))
