"""Linked code that a change leaves without any caller or registration."""

import posixpath
import re
from collections.abc import Iterator

from openlore_gov.code import languages, roles
from openlore_gov.code.fingerprints.symbols import FILE
from openlore_gov.code.own_code import without_comment_lines
from openlore_gov.code.reach import uses
from openlore_gov.code.source import SourceFile
from openlore_gov.code.symbol_names import encloses, ends_with, short_name
from openlore_gov.drift import evidence
from openlore_gov.drift.anchors import anchors, is_import
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Edit, Version
from openlore_gov.drift.symbol_uses import SymbolUses
from openlore_gov.drift.touches import Dependence, Touch
from openlore_gov.specs.records import Link

_WORD = re.compile(r"\w+")
# A line that only passes a name on to other modules.
_EXPORT = re.compile(
    r"\s*(export\s*\{|__all__|(export default|module\.exports\S*|exports\.\w+)[\w\s={},;]*$)"
)


def touches(comparison: Comparison, edits: list[Edit], links: list[Link]) -> Iterator[Touch]:
    """The tree is searched only for the name of a linked symbol that a file uses less often."""
    by_name: dict[str, list[Link]] = {}
    for link in links:
        if link.symbol and link.is_strict:
            by_name.setdefault(short_name(link.symbol), []).append(link)
    if not by_name:
        return
    reported: set[Link] = set()
    for edit in edits:
        if not (edit.change.old and comparison.is_product(edit.change.paths[0])):
            continue
        for name in _names_in_removed_lines(edit, by_name):
            for link in by_name[name]:
                if link not in reported and (touch := _if_last_use(comparison, edit, link)):
                    reported.add(link)
                    yield touch


def _names_in_removed_lines(edit: Edit, linked: dict[str, list[Link]]) -> list[str]:
    """The linked names there. A name that was imported under another counts by that one too."""
    assert edit.old
    removed = set(edit.old.lines).difference(edit.new.lines if edit.new else ())
    words = {word for line in removed for word in _WORD.findall(line)}
    for symbol in edit.old.symbols.values():
        if symbol.name in words:
            words.update(origin.member for origin in symbol.origins)
    return sorted(words & linked.keys())


def _if_last_use(comparison: Comparison, edit: Edit, link: Link) -> Touch | None:
    assert edit.old
    name = short_name(link.symbol)
    if edit.new and any(_users(edit.new, name, link)):
        return None
    blob = comparison.head.snapshot.blob(link.path)
    linked = anchors(SourceFile(blob, comparison.head.cache), link.symbol) if blob else []
    if not linked or linked == [FILE]:  # What is gone is a stale link.
        return None
    for user in _users(edit.old, name, link):
        unit = edit.unit(user)
        if unit.differs and _refers_to(comparison, edit.old, user, link):
            if _is_still_used(comparison, name, link):
                return None
            dependence = Dependence(link.path, linked[0], was_last_use=True)
            return Touch([link], edit.change.path, user, {user: unit}, dependence)
    return None


def _users(file: SourceFile, name: str, link: Link) -> Iterator[str]:
    """The symbols of a file that may use the linked one, going by its name alone."""
    names = {name} | {
        symbol.short_name
        for symbol in file.symbols.values()
        if any(origin.member == name for origin in symbol.origins)
    }
    word = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(names)))})(?!\w)")
    numbers = [number for number, line in enumerate(file.lines, 1) if word.search(line)]
    own = anchors(file, link.symbol) if file.path == link.path else []
    for symbol in file.symbols.values():
        if is_import(file, symbol.name) or any(encloses(each, symbol.name) for each in own):
            continue
        if not any(first <= number <= last for first, last in symbol.spans for number in numbers):
            continue
        lines = [line for _, line in evidence.own_lines(Version(file, symbol.name))]
        text = "\n".join(line for line in lines if not _EXPORT.match(line))
        text = without_comment_lines(file.path, text.encode()).decode()
        if symbol.short_name == name:  # A prototype or a namesake. Its own name is no use.
            text = word.sub("", text, count=1)
        if word.search(text) and _is_more_than_prose(file, symbol.name, names, text):
            yield symbol.name


def _is_more_than_prose(file: SourceFile, symbol: str, names: set[str], text: str) -> bool:
    """Whether code has one of these names, or a string that is such a name or ends in it."""
    if symbol == FILE:
        return True
    if any(names.intersection(chain.split(".")) for chain in file.shape(symbol).mentions):
        return True
    return any(re.search(rf"""[.:#@"']{re.escape(name)}\b(?! \w)""", text) for name in names)


def _refers_to(comparison: Comparison, file: SourceFile, user: str, link: Link) -> bool:
    """Whether a symbol of the base means the linked one by that name, and not a namesake."""
    if file.path == link.path:
        return any(ends_with(used, link.symbol) for used in uses(file, user))
    # A registration in settings, such as "shop.checks.origin" or "shop/checks:origin".
    module = posixpath.basename(link.path).partition(".")[0]
    written = re.compile(rf"\b{re.escape(module)}[.:]{re.escape(link.symbol)}\b")
    if any(written.search(line) for _, line in evidence.own_lines(Version(file, user))):
        return True
    if not languages.graph_dialect_of(file.path):
        return False
    found, _ = SymbolUses(comparison.base.snapshot, comparison.base.cache).elsewhere(file, user)
    return any(path == link.path and ends_with(name, link.symbol) for path, name in found)


def _is_still_used(comparison: Comparison, name: str, link: Link) -> bool:
    """Any use of the name counts, in code or in settings, but none in a test."""
    head = comparison.head
    for path in head.snapshot.containing(name):
        blob = head.snapshot.blob(path)
        if blob and comparison.is_product(path):
            file = SourceFile(blob, head.cache)
            in_tests = roles.inline_test_lines(path, file.lines)
            users = (file.symbols[user] for user in _users(file, name, link))
            if any(user.spans[0][0] - 1 not in in_tests for user in users):
                return True
    return False
