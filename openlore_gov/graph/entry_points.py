"""Commands, tasks and scripts that one file declares as ways into the program."""

import contextlib
import json
import posixpath
import re
import tomllib
from collections.abc import Iterator

from openlore_gov.code import languages
from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.memo import TooDeepError
from openlore_gov.code.facts.records import MAIN, Scope
from openlore_gov.code.languages.typescript.paths import source_of
from openlore_gov.code.resolve import values as v
from openlore_gov.code.resolve.evaluator import Evaluator
from openlore_gov.code.resolve.program import File
from openlore_gov.code.symbol_names import with_path
from openlore_gov.graph.records import Entry

# What a framework's decorator makes of a function.
_DECORATORS = {
    "command": "command", "group": "command", "task": "task", "shared_task": "task",
    "Scheduled": "task", "Cron": "task", "tool": "tool",
}  # fmt: skip


def of_code(file: File) -> Iterator[Entry]:
    for scope in file.scopes:
        if scope.traits & MAIN and scope.name != "init":  # Go runs those before `main`.
            yield _entry("main", scope, scope.span[0])
    for call in file.calls:
        if call.subject and (kind := _DECORATORS.get(x.last_name(call.callee))):
            yield _entry(kind, file.scopes[call.subject], call.line)
    if "/management/commands/" in file.path:  # Django's.
        for scope in file.scopes:
            if scope.id == "Command.handle":
                yield _entry("command", scope, scope.span[0])


def of_document(path: str, evaluator: Evaluator) -> list[Entry]:
    readers = {"pyproject.toml": _console_scripts, "package.json": _binaries}
    # A manifest may hold anything.
    with contextlib.suppress(ValueError, AttributeError, TypeError, RecursionError, TooDeepError):
        if read := readers.get(posixpath.basename(path)):
            return [_entry("script", scope, 1) for scope in read(path, evaluator)]
    return []


def _console_scripts(path: str, evaluator: Evaluator) -> Iterator[Scope]:
    program = evaluator.program
    settings = tomllib.loads(program.layout.text(path))
    tables = (settings.get("project", {}), settings.get("tool", {}).get("poetry", {}))
    python = languages.graph_dialect_of("module.py")
    assert python
    for table in tables:
        for script in table.get("scripts", {}).values():
            module, _, name = script.partition(":")
            located = languages.load_facts(python).locate(module.strip(), path, program.layout)
            if file := located and program.file(located):
                expr: Expr = x.attribute(*name.strip().split("."))
                for value in evaluator.evaluate(expr, file.scopes[0]):
                    if function := v.function_in(value):
                        yield function


def _binaries(path: str, evaluator: Evaluator) -> Iterator[Scope]:
    program = evaluator.program
    manifest = json.loads(program.layout.text(path))
    binaries = manifest.get("bin", {})
    scripts = [binaries] if isinstance(binaries, str) else list(binaries.values())
    scripts += re.findall(r"\S+\.[cm]?[jt]s\b", manifest.get("scripts", {}).get("start", ""))
    for written in scripts:
        located = source_of(posixpath.dirname(path), written, program.layout)
        if file := located and program.file(located):
            yield file.scopes[0]


def _entry(kind: str, scope: Scope, line: int) -> Entry:
    return Entry("start", line, {"kind": kind, "node": with_path(scope.file.path, scope.id)})
