"""Where the text of one file has a name, and by which names other files can use its symbols."""

import functools
import re
from collections.abc import Iterable, Iterator

from openlore_gov.code.fingerprints.symbols import FILE, MODULE
from openlore_gov.code.source import SourceFile
from openlore_gov.code.symbol_names import encloses, scope_of, short_name
from openlore_gov.drift.symbol_uses import meant_by

DEFAULT_EXPORT = "default"  # As an alias, it stands for the names that importing files choose.

_ROUTINES = ("function", "method")
_USED_BY_NAME = (*_ROUTINES, "constant", "import")
# The lines that may give something another name. In each, NUL stands for its present name.
_RENAMED = re.compile(r"\0\s+as\s+(\w+)\s*(?:[,;})#]|//|$)|\0\s*:\s*(\w+)(?=.*\brequire\()")
# An import or an export, or one line of its list. Prose has "as" too.
_IMPORT = re.compile(r"\b(?:import|export|use|require)\b|(?:^|[,{])\s*(?:type )?[\w.:]*\0\s+as\b")
_ASSIGNED = re.compile(r"(?:[=:]\s*|\.)\0[\s;,]*(?:#|//|$)")
_EXPORTED = re.compile(r"\b(?:export\s+default|module\.exports\s*=)[^\0]*\0")
_CLASS_HEADER = re.compile(
    r"\b(?:class|struct|enum|object|extends|implements)\b|^\s*[):]|^[\w.\s]*\0[^=]*$"
)


def own_names(file: SourceFile, name: str) -> set[str]:
    """The words by which other files can reach a symbol without an alias.

    Code that names a class uses its constructors and fields. So does code that names an attribute
    which the class sets and never declares. The word for such an attribute starts with a dot.
    """
    classes = classes_of(file, name)
    attributes = {key for key in file.fragments.needed_by if scope_of(key) in classes}
    names = set(classes)
    if name in file.symbols and not (classes and short_name(name) in file.rules.constructors):
        names.add(name)
    dotted = {f".{word}" for word in words_of(attributes - file.symbols.keys())}
    return words_of(names - {MODULE, FILE}) | dotted


def classes_of(file: SourceFile, name: str) -> set[str]:
    """The classes and types whose mere name is a use of this symbol."""
    needing = (key for key, needed in file.fragments.needed_by.items() if name in needed)
    keys = {name, scope_of(name), *needing} & file.symbols.keys()
    classes = (key for key in keys if file.symbols[key].kind in ("class", "type"))
    return {key for key in classes if name in meant_by(file, key)}


def words_of(symbols: Iterable[str]) -> set[str]:
    """Their last names, without sigils and the like."""
    return {word for each in symbols for word in re.findall(r"\w+", short_name(each))}


def aliases(file: SourceFile, word: str, *, is_class: bool) -> Iterator[str]:
    """The other names that a file gives to a word. It is parsed only if a line looks like one."""
    for number in set(_lines_with(file, word)):
        line = re.sub(rf"\b{re.escape(word)}\b", "\0", file.lines[number - 1])
        if _IMPORT.search(line):
            yield from (name for match in _RENAMED.findall(line) for name in match if name)
        if _ASSIGNED.search(line):
            yield from words_of(_variables_at(file, number))
        if is_class and _CLASS_HEADER.search(line):
            yield from words_of(_subclasses_at(file, number, word))
        if _EXPORTED.search(line):
            yield DEFAULT_EXPORT


def symbols_with(file: SourceFile, word: str) -> list[str]:
    """The symbols and fragments that have a word in their lines, or in the name of their class."""
    lines = _lines_with(file, word)
    if not lines:
        return []
    # A namesake's own name is no use, except where it may be an overload or a prototype.
    for symbol in file.symbols.values():
        if symbol.short_name == word and symbol.kind in _ROUTINES and not file.rules.overloads:
            first, last = symbol.spans[0]
            if own := next((line for line in lines if first <= line <= last), None):
                lines.remove(own)
    found = {name for line in set(lines) for name in _holders(file, line)}
    found.update(name for name in file.symbols if word in scope_of(name).split("."))
    fragments = (name for name in file.fragments.by_name if scope_of(name) in found)
    return sorted({*found, *fragments})


def possible_users(file: SourceFile, name: str) -> Iterable[str]:
    """In a symbol's own file. Most are used only by name, and any other may be used by all."""
    every = [*file.symbols, *file.fragments.by_name]
    symbol, words = file.symbols.get(name), words_of([name])
    if symbol is None or symbol.kind not in _USED_BY_NAME or not words:
        return every
    if classes_of(file, name) or any(name in x for x in file.fragments.needed_by.values()):
        return every
    found = set(file.fragments.by_name)
    for line in set(_lines_with(file, max(words, key=len))):
        holders = file.symbols_at(line)
        # Outside such symbols, the line may be a condition around others.
        if not any(file.symbols[each].kind in (*_USED_BY_NAME, "field") for each in holders):
            return every
        found.update(holders)
    return found


@functools.lru_cache(maxsize=1024)
def pattern_of(word: str) -> re.Pattern[bytes]:
    """It looks behind only after the word has matched, as that makes a search far quicker."""
    escaped = re.escape(word.removeprefix(".").encode(errors="replace"))
    if word.startswith("."):
        return re.compile(escaped + rb"(?!\w)(?<=[.>]" + escaped + rb")")
    return re.compile(escaped + rb"(?!\w)(?<!\w" + escaped + rb")")


def _lines_with(file: SourceFile, word: str) -> list[int]:
    """The number of the line of each occurrence."""
    text = file.content or b""
    numbers, line, position = [], 1, 0
    for match in pattern_of(word).finditer(text):
        line += text.count(b"\n", position, match.start())
        position = match.start()
        numbers.append(line)
    return numbers


def _holders(file: SourceFile, line: int) -> list[str]:
    """The symbols that have a line. One in a function's body is not its class's line too."""
    holders = [file.symbols[name] for name in file.symbols_at(line) if name != MODULE]
    for symbol in holders:
        if symbol.kind in _ROUTINES and all(first != line for first, _ in symbol.spans):
            return [each.name for each in holders if not encloses(each.name, symbol.scope)]
    return [each.name for each in holders] or file.symbols_at(line)


def _variables_at(file: SourceFile, line: int) -> Iterator[str]:
    """Those that are no more than this line, as `LIMIT = limits.MAX` is."""
    for symbol in file.symbols.values():
        if symbol.kind in ("constant", "field", "import") and (line, line) in symbol.spans:
            yield symbol.name


def _subclasses_at(file: SourceFile, line: int, word: str) -> Iterator[str]:
    """The classes around a line whose own code, without their members, names a word."""
    for name in file.symbols_at(line):
        chains = file.shape(name).mentions if file.symbols[name].kind == "class" else ()
        if any(word in re.findall(r"\w+", chain) for chain in chains):
            yield name
