"""Taking the edits that cannot change behaviour out of a change to linked code."""

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from openlore_gov.code.source import SourceFile
from openlore_gov.code.symbol_names import encloses, scope_of
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Unit, Version
from openlore_gov.drift.touches import Touch
from openlore_gov.specs.records import Link

if TYPE_CHECKING:
    from openlore_gov.code.equivalence.program import Program
    from openlore_gov.code.equivalence.prover import Place, Prover

_SPEAKS_OF_LOGS = re.compile(
    r"(?i)\blog(?:s|ged|ging|ger)?\b(?![ -](?:in|out|on|off)\b)"
    r"|\b(?:outputs?|stdout|stderr|console|print(?:s|ed|ing)?|debug\w*|verbose|trac(?:e|es|ing))\b"
    r"|\b(?:redact|leak|silen)\w*"
)


class HarmlessEdits:
    """Its proofs are loaded when they are first needed."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._provers: dict[bool, Prover] = {}
        self._programs: tuple[Program, Program] | None = None

    def take_out(self, touch: Touch) -> tuple[Touch, str]:
        """The touch without the symbols that behave as before, and what was proved of them."""
        if touch.dependence and touch.dependence.was_last_use:
            return touch, ""  # Its user may behave as before, but the linked code guards nothing.
        allows_debug_lines = not _speaks_of_logs(self._comparison, touch.links[0])
        prover = self._prover(allows_debug_lines)
        places = {_place(side) for unit in touch.units.values() for side in (unit.old, unit.new)}
        kinds: set[str] = set()
        left: dict[str, Unit] = {}
        # A symbol that came or went is explained by the others, so they go first.
        for key, unit in sorted(touch.units.items(), key=lambda x: not (x[1].old and x[1].new)):
            whole = self._whole(unit)
            if left and not (whole.old and whole.new):
                left[key] = unit  # The gap stands anyway, and finding the users takes long.
                continue
            matters = None if _is_guarded(touch, whole) else places.__contains__
            old, new = _place(whole.old), _place(whole.new)
            found = prover.prove(old, new, matters) if whole.differs else None
            if found is None:
                left[key] = unit
            else:
                kinds |= found
        units = {key: unit for key, unit in touch.units.items() if key in left}
        return replace(touch, units=units), _sentence(sorted(kinds))

    def _whole(self, unit: Unit) -> Unit:
        """A part of a symbol is harmless if the symbol is."""
        latest = unit.latest
        if unit.name in latest.file.symbols or scope_of(unit.name) not in latest.file.symbols:
            return unit
        return self._comparison.unit(latest.file.path, scope_of(unit.name))

    def _prover(self, allows_debug_lines: bool) -> "Prover":
        from openlore_gov.code.equivalence.prover import Prover

        if self._programs is None:
            self._programs = self._program(is_base=True), self._program(is_base=False)
        if allows_debug_lines not in self._provers:
            prover = Prover(*self._programs, allows_debug_lines=allows_debug_lines)
            self._provers[allows_debug_lines] = prover
        return self._provers[allows_debug_lines]

    def _program(self, *, is_base: bool) -> "Program":
        from openlore_gov.code.equivalence.program import Program

        project = self._comparison.base if is_base else self._comparison.head
        edits, changed = {}, {}
        for edit in self._comparison.edits:
            old, new = edit.change.old, edit.change.new
            own, other = (old, new) if is_base else (new, old)
            if own:
                edits[own.path], changed[own.path] = edit, other.path if other else None

        def read(path: str) -> SourceFile | None:
            if path in edits:
                return edits[path].old if is_base else edits[path].new
            blob = project.snapshot.blob(path)
            return SourceFile(blob, project.cache) if blob else None

        return Program(project.snapshot, read, changed)


def _place(version: Version | None) -> "Place | None":
    return (version.file.path, version.name) if version else None


def _is_guarded(touch: Touch, unit: Unit) -> bool:
    """Whether a link is to the symbol itself or its file, and not just to one of its users."""
    if touch.dependence or unit.latest.file.path != touch.path:
        return False
    return any(not link.symbol for link in touch.links) or encloses(touch.subject, unit.name)


def _speaks_of_logs(comparison: Comparison, link: Link) -> bool:
    project = comparison.head if comparison.head.has_owner(link) else comparison.base
    text = project.text(link.spec, link.requirement)
    return bool(_SPEAKS_OF_LOGS.search(f"{link.requirement}\n{text}"))


def _sentence(kinds: list[str]) -> str:
    if len(kinds) > 1:
        return f"{', '.join(kinds[:-1])} and {kinds[-1]}"
    return kinds[0] if kinds else "nothing that runs changed"
