"""New imports that break an ADR's rule."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from openlore_gov.code import languages, stored_facts
from openlore_gov.code.facts.layout import Layout
from openlore_gov.code.facts.records import Import
from openlore_gov.code.source import SourceFile
from openlore_gov.drift.comparison import Comparison
from openlore_gov.drift.edits import Edit
from openlore_gov.drift.findings import Finding
from openlore_gov.foundation import globs
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs import rules, targets
from openlore_gov.specs.project import Project
from openlore_gov.specs.records import Adr


class _Side:
    def __init__(self, project: Project) -> None:
        self._project = project

    def breaches(self, adr: Adr, blob: Blob | None) -> dict[str, tuple[Import, str]]:
        """The import and the rule that it breaks, by what is imported."""
        dialect = languages.graph_dialect_of(blob.path) if blob else None
        found: dict[str, tuple[Import, str]] = {}
        for each in self._imports(blob, dialect) if blob and dialect else ():
            assert blob
            assert dialect
            located: list[str | None] = [
                *languages.load_facts(dialect).targets(each, blob.path, self._layout)
            ]
            for target in located or [None]:
                if rule := rules.broken(adr, self._project.root, blob.path, target, each.written):
                    found.setdefault(target or each.written, (each, rule))
        return found

    def _imports(self, blob: Blob, dialect: languages.Dialect) -> list[Import]:
        """Parsed here, whatever facts have been fetched."""

        def parse() -> list[Import]:
            from openlore_gov.code.extraction import extract

            content = SourceFile(blob, self._project.cache).content or b""
            return extract(dialect, content, skips=False)[1].imports

        key = stored_facts.header(dialect).decode() + blob.oid
        return self._project.cache.remember("imports", key, list[Import], parse)

    @cached_property
    def _layout(self) -> Layout:
        snapshot = self._project.snapshot
        blobs = snapshot.listing()
        return Layout(blobs, lambda path: snapshot.objects.read(blobs[path]))


def _aimed_at_incidental(comparison: Comparison, adr: Adr, path: str) -> Adr:
    """Of an ADR's rules, what holds for tests and the like: `from: e2e/**`, but not `from: **`."""

    def aimed(patterns: tuple[str, ...]) -> tuple[str, ...]:
        placed = {x: targets.place(comparison.head.root, x) for x in patterns}
        return tuple(
            written
            for written, pattern in placed.items()
            if globs.matches(pattern, path) and comparison.aims_at_incidental(pattern)
        )

    bans = tuple(replace(ban, sources=aimed(ban.sources)) for ban in adr.bans if aimed(ban.sources))
    return replace(adr, bans=bans, layers=adr.layers if any(map(aimed, adr.layers)) else ())


def violations(comparison: Comparison, edits: list[Edit], adrs: list[Adr]) -> Iterator[Finding]:
    before, after = _Side(comparison.base), _Side(comparison.head)
    renamed = {edit.change.paths[0]: edit.change.path for edit in comparison.edits}
    standing = {(adr.layers, adr.bans) for adr in comparison.head.adrs if adr.is_in_force}
    for edit in edits:
        if not edit.new:
            continue
        is_incidental = comparison.is_incidental(edit)
        for whole in adrs:
            adr = _aimed_at_incidental(comparison, whole, edit.new.path) if is_incidental else whole
            if not (adr.layers or adr.bans):
                continue
            found = after.breaches(adr, edit.change.new)
            old = (
                {renamed.get(x, x) for x in before.breaches(adr, edit.change.old)} if found else ()
            )
            for target, (imported, rule) in found.items():
                if target not in old:
                    is_changed = (whole.layers, whole.bans) not in standing
                    yield Finding(
                        id=f"adr-violation:{edit.change.path}:{adr.label}:{target}",
                        kind="adr-violation",
                        severity="error",
                        message=f"this imports {target}, but by {adr.label} {rule}",
                        suggestion=f"Remove the import, or first change the rule in {adr.path}",
                        note="A changed rule counts once it is on the base." * is_changed,
                        path=edit.change.path,
                        line=imported.line,
                        diff=tuple(f"+{x}" for x in edit.new.lines[imported.line - 1 :][:1]),
                        project=comparison.head.root,
                        quote=adr.decision or adr.title,
                        source=adr.path,
                        source_line=adr.decision_line,
                    )
