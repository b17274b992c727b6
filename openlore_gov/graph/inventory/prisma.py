"""Detects the models in Prisma's schema files."""

import re
from collections.abc import Iterator

from openlore_gov.graph.inventory.schemas import schema
from openlore_gov.graph.records import Entry

_MODEL = re.compile(r"(?ms)^[ \t]*model\s+(\w+)\s*\{(.*?)^[ \t]*\}")
_FIELD = re.compile(r"(?m)^[ \t]*(\w+)[ \t]+(\w+(?:\[\])?\??)")
_TABLE = re.compile(r'(?m)^[ \t]*@@map\(\s*(?:name:\s*)?"([^"]*)"')


def entries(path: str, text: str) -> Iterator[Entry]:
    for model in _MODEL.finditer(text):
        table = _TABLE.search(model[2])
        line = text.count("\n", 0, model.start()) + 1
        yield schema("prisma", model[1], table[1] if table else "", line, _FIELD.findall(model[2]))
