"""Parses a file and reads its facts: scopes, bindings, calls and imports."""

import codecs
import functools
import os
import re

from tree_sitter import Node, Query, QueryCursor

from openlore_gov.code import grammars, languages, roles, stored_facts
from openlore_gov.code.facts.digests import digests
from openlore_gov.code.facts.expressions import base_name, last_name
from openlore_gov.code.facts.reader import Reader
from openlore_gov.code.facts.records import (
    ABSTRACT,
    MAX_SOURCE_BYTES,
    OPEN,
    Facts,
    Scope,
    Summary,
    space_of,
)
from openlore_gov.code.facts.semantics import Semantics
from openlore_gov.code.facts.syntax_repair import repaired
from openlore_gov.code.languages import Dialect

_MINIFIED_LINE = 500  # The mean length of a line, in bytes.


def extract(dialect: Dialect, content: bytes, *, skips: bool = True) -> tuple[Summary, Facts]:
    """With `skips`, a binary, generated or minified file gets no facts. The summary says why."""
    source = _normalised(dialect, content)
    if skips and (why := _reason_to_skip(source)):
        return _skipped(why)
    language = languages.load_facts(dialect)
    source, root, has_errors = _parsed(dialect, source)
    if language.markup and dialect.is_embedded:
        markup, is_incomplete = language.markup(_with_plain_lines(content), dialect.container)
        has_errors = has_errors or is_incomplete
        reader = language.reader(source + markup)
        reader.markup_start = len(source)
        # Spaces in the script's place put the markup's bytes after it, and leave its lines alone.
        trees = [root, grammars.parse(dialect.grammar, b" " * len(source) + markup)]
    else:
        reader, trees = language.reader(source), [root]
    for tree in trees:
        reader.read(QueryCursor(_query(dialect)).captures(tree))
    lines = source.count(b"\n")
    reader.module.span = (1, lines, 0, len(source))
    summary = Summary("", lines, has_errors, reader.package)
    summary.digests = digests(reader, root, by_name=language.by_name)
    _add_declarations(summary, reader, language)
    return summary, reader.facts


def packed_facts(dialect: Dialect, content: bytes | None) -> bytes:
    """A file's facts as they are stored. `content` is None for a file too large to read."""
    if content is None or len(content) > MAX_SOURCE_BYTES:
        return stored_facts.pack(dialect, *_skipped("oversized"))
    try:
        return stored_facts.pack(dialect, *extract(dialect, content))
    except Exception:  # One odd file must not cost the rest their graph. The summary names it.
        return stored_facts.pack(dialect, *_skipped("unreadable"))


def _skipped(why: str) -> tuple[Summary, Facts]:
    return Summary(why), Facts([Scope("module")], [], [])


def syntax(dialect: Dialect, content: bytes) -> tuple[bytes, Node]:
    """The normalised source, to which the positions in facts refer, and its syntax tree."""
    return _parsed(dialect, _normalised(dialect, content))[:2]


def _parsed(dialect: Dialect, source: bytes) -> tuple[bytes, Node, bool]:
    """The source after any repair, its tree, and whether it had syntax errors."""
    language = languages.load_facts(dialect)
    parse = language.parse or functools.partial(grammars.parse, dialect.grammar)
    root = parse(source)
    if root.has_error and language.respellings:
        respelled = source
        for pattern, spelling in language.respellings.items():
            respelled = re.sub(pattern, spelling, respelled)
        if respelled != source and not (tree := parse(respelled)).has_error:
            root = tree
    if root.has_error and language.rewrite:
        rewritten = language.rewrite(source)
        if rewritten != source and not (tree := parse(rewritten)).has_error:
            return rewritten, tree, False
    if root.has_error:
        return *repaired(source, root, parse), True
    return source, root, False


def _with_plain_lines(content: bytes) -> bytes:
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _normalised(dialect: Dialect, content: bytes) -> bytes:
    source = _with_plain_lines(content)
    mask = languages.load_facts(dialect).mask
    if mask and dialect.is_embedded:
        source = mask(source)
    # Some grammars end a statement only at a line end.
    return source.removesuffix(b"\n") + b"\n"


def _reason_to_skip(source: bytes) -> str:
    if b"\0" in source[:8000]:
        return "binary"
    if roles.has_generated_header(source):
        return "generated"
    if len(source) > _MINIFIED_LINE * (source.count(b"\n") + 4):
        return "minified"
    return ""


@functools.cache
def _query(dialect: Dialect) -> Query:
    """A language's `facts.scm`. A line that ends with `; only A B` is for those grammars alone."""
    path = os.path.join(os.path.dirname(languages.__file__), dialect.facts, "facts.scm")
    patterns = []
    with open(path) as file:
        for line in file:
            pattern, is_limited, limited_to = line.partition("; only ")
            if not is_limited or {dialect.grammar, dialect.container} & {*limited_to.split()}:
                patterns.append(pattern)
    return Query(grammars.language(dialect.grammar), "\n".join(patterns))


def _add_declarations(summary: Summary, reader: Reader, language: Semantics) -> None:
    for scope in reader.facts.scopes:
        if language.space and scope.kind in ("module", "space"):
            space = space_of(scope, reader.facts.scopes)
            summary.declares.setdefault(space, []).extend(scope.binds)
        elif scope.kind == "extension":
            summary.extends.append(last_name(scope.owner))
        elif scope.kind == "class" and scope.traits & OPEN:
            summary.extends.append(scope.name)
        elif scope.kind == "class" and scope.traits & ABSTRACT and language.structural:
            summary.demands += scope.binds
        if language.mixins and scope.kind == "class" and not scope.unit:
            summary.inherits += filter(None, map(base_name, scope.bases))
