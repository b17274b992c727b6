"""Detects the variables in files like `.env.example`.

A value there is only a sample, so it is neither stored nor taken for a default.
"""

import re
from collections.abc import Iterator

from openlore_gov.graph.records import Entry

# A quoted value is passed over whole, as its further lines may look like settings.
_SETTING = re.compile(
    r"""(?m)^[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=[ \t]*(?:"(?:\\.|[^"\\])*"|'[^']*')?"""
)


def entries(path: str, text: str) -> Iterator[Entry]:
    for match in _SETTING.finditer(text):
        yield Entry(
            "env", text.count("\n", 0, match.start()) + 1, {"name": match[1], "way": "listed"}
        )
