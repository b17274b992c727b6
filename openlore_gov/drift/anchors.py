"""Finding a link's anchors: the symbols of a file that the name in the link stands for."""

import re

from openlore_gov.code.fingerprints.symbols import FILE
from openlore_gov.code.source import SourceFile
from openlore_gov.code.symbol_names import encloses, ends_with, without_arity
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Link


def anchors(file: SourceFile, name: str) -> list[str]:
    """The symbols that a name stands for: `[FILE]` if only the whole file can stand for it."""
    symbols = file.symbols
    if FILE in symbols:
        return [FILE]
    defined = [symbol.name for symbol in symbols.values() if symbol.kind != "import"]
    # A type's methods may stand in a file that does not declare the type.
    if any(encloses(name, other) for other in defined):
        return [name]
    if namesakes := [other for other in defined if ends_with(other, name)]:
        return namesakes
    if name in symbols:
        return [name]
    if (declared := _as_declared(file, name)) != name:
        return anchors(file, declared)
    outer, _, inner = name.rpartition(".")
    if outer:
        around = [anchor for anchor in anchors(file, outer) if anchor in symbols]
        if holders := [anchor for anchor in around if _holds(file, anchor, inner)]:
            return holders
    # The name may be defined in lines that a syntax error keeps from being parsed.
    is_in_doubt = any(
        re.search(rf"(?<!\w){re.escape(inner)}(?!\w)", "\n".join(file.lines[first - 1 : last]))
        for first, last in _unparsed_spans(file)
    )
    return [FILE] if is_in_doubt else []


def members(file: SourceFile, anchor: str) -> list[str]:
    """A symbol and every symbol inside it."""
    return [name for name in file.symbols if encloses(anchor, name)]


def is_import(file: SourceFile, name: str) -> bool:
    return name in file.symbols and file.symbols[name].kind == "import"


def target_exists(project: Project, link: Link) -> bool:
    if not link.symbol:
        return project.has_match(link.path)
    files = (SourceFile(blob, project.cache) for blob in project.matching(link.path))
    return any(anchors(file, link.symbol) for file in files)


def _unparsed_spans(file: SourceFile) -> list[tuple[int, int]]:
    """An unclosed bracket shows at the file's end, in a symbol that has swallowed all after it."""
    spans = list(file.outline.errors)
    if spans:
        end = len("\n".join(file.lines).rstrip().split("\n"))
        if any(last >= end for _, last in spans):
            around = (file.symbols[name] for name in file.symbols_at(end))
            spans += [symbol.spans[-1] for symbol in around]
    return spans


def _as_declared(file: SourceFile, name: str) -> str:
    """A name without what symbols' names leave out: a namespace, an arity or PHP's `$`."""
    if not file.rules.namespace:
        return name
    name = without_arity(name).replace("\\", ".").replace("$", "").lstrip(".")
    for namespace in file.rules.namespace.findall("\n".join(file.lines)):
        name = name.removeprefix(namespace.replace("\\", ".") + ".")
    return name


def _holds(file: SourceFile, function: str, inner: str) -> bool:
    """A nested function is no symbol of its own, so the function around it stands for it."""
    if file.symbols[function].kind not in ("function", "method", "constant"):
        return False
    shape = file.shape(function)
    return inner in shape.locals or any(inner in chain.split(".") for chain in shape.mentions)
