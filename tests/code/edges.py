"""Source files that say which edges they should have.

A comment `=> Cart.add, reads:Cart.total` lists the edges that are first made on its line. Calls
must all be listed; an edge of another kind is checked only where it is. A target is a symbol, or
`path::symbol` where that is needed to tell two apart.
"""

import re
from textwrap import dedent

from openlore_gov.code import languages
from openlore_gov.code.extraction import extract
from openlore_gov.code.resolve.edges import Edges
from openlore_gov.code.resolve.resolver import Resolver
from openlore_gov.foundation.cache import Cache, digest

_MARK = re.compile(r"(?:#|//) => (.*)")


def evaluator_of(files):
    contents = {path: dedent(text).encode() for path, text in files.items()}
    blobs = {path: digest(content) for path, content in contents.items()}
    return Resolver(blobs, contents.__getitem__, Cache()).evaluator


def assert_edges(files):
    evaluator, found, expected = evaluator_of(files), set(), set()
    for path, text in files.items():
        if file := evaluator.program.file(path):
            for number, line in enumerate(text.split("\n"), 1):
                for mark in _MARK.findall(line):
                    expected |= {(path, number, each) for each in mark.split(", ")}
            for (_, target, kind), (_, line) in Edges(evaluator, file).found.items():
                label = f"{kind}:" * (kind != "calls")
                names = (f"{label}{target.file.path}::{target.id}", f"{label}{target.id}")
                marked = {(path, line, name) for name in names} & expected
                found |= marked or ({(path, line, names[1])} if kind == "calls" else set())
    assert expected, "the files mark no edge"
    assert (sorted(found - expected), sorted(expected - found)) == ([], []), "(wrong, missed)"


def assert_survives_damage(files):
    """Damage each file at every other line: cut it short there, or cut that line short.

    The definitions above the damage are all still read, or else the file is said to have errors.
    No edge starts on a line that the file does not have.
    """
    for path, text in files.items():
        if not (dialect := languages.graph_dialect_of(path)):
            continue
        whole = evaluator_of({path: text}).program.file(path).scopes
        lines = text.split("\n")
        for cut in range(1, len(lines), 2):
            above = {scope.id for scope in whole if scope.id and scope.span[1] <= cut}
            half = lines[cut][: len(lines[cut]) * 2 // 3]
            for broken in ([*lines[:cut], half], [*lines[:cut], half, *lines[cut + 1 :]]):
                source = "\n".join(broken)
                evaluator = evaluator_of({path: source})
                file = evaluator.program.file(path)
                lost = above - {scope.id for scope in file.scopes}
                has_errors = extract(dialect, dedent(source).encode())[0].has_errors
                assert has_errors or not lost, f"{path}:{cut + 1} silently loses {lost}"
                edge_lines = {line for _, line in Edges(evaluator, file).found.values()}
                assert edge_lines <= set(range(1, len(broken) + 1))


def nodes(path, text):
    """Each node's complexity, by symbol."""
    scopes = extract(languages.graph_dialect_of(path), dedent(text).encode())[1].scopes
    return {scope.id: scope.branches + 1 for scope in scopes if scope.id}
