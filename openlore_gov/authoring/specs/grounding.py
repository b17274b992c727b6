"""Checking the code that a model names against the call graph. Invented names are left out."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import editing
from openlore_gov.authoring.specs import source_chunks
from openlore_gov.authoring.specs.replies import Requirement
from openlore_gov.code import symbol_names
from openlore_gov.specs import targets

Target = tuple[str, str]  # A path and a symbol.

_MAX_LINKS = 5


class Grounded(Struct, frozen=True):
    """A requirement from the model, with those of its targets that exist."""

    requirement: Requirement
    targets: tuple[Target, ...]


class Grounding:
    """Resolves names against the files that the model was shown.

    It reads no file, so threads may share it.
    """

    def __init__(self, analysis: WorkTreeAnalysis, shown: Iterable[str]) -> None:
        self._call_graph, self._shown = analysis.call_graph, set(shown)
        self._files = set(source_chunks.files(analysis))

    def target(self, written: str) -> Target | None:
        """The one target that a name means. A bare name or a partial path must be unambiguous."""
        path, symbol = targets.split(written.strip().strip("`"))
        if path in self._files:
            paths = {path}
        else:
            paths = {shown for shown in self._shown if shown.endswith(f"/{path}")}
        if paths and not symbol:
            candidates = {(file, "") for file in paths}
        else:
            name = symbol_names.from_query((symbol if paths else written).strip("` "))
            matching = [
                node
                for file in paths or self._shown
                for node in self._call_graph.by_file.get(file, ())
                if node.symbol and symbol_names.ends_with(node.symbol, name)
            ]
            closest = [node for node in matching if node.symbol == name] or matching
            candidates = {
                (node.file, editing.linkable_symbol(self._call_graph, node)) for node in closest
            }
        return candidates.pop() if len(candidates) == 1 else None

    def problems(self, requirements: list[Requirement]) -> list[str]:
        return [f"{each.name!r}: {fault}" for each in requirements for fault in self._faults(each)]

    def sift(self, requirements: list[Requirement], notes: list[str]) -> Iterator[Grounded]:
        """The requirements that are fit to write. What is left out is explained in `notes`."""
        for requirement in requirements:
            existing = tuple(dict.fromkeys(filter(None, map(self.target, requirement.code))))
            faults = "; ".join(self._faults(requirement))
            if existing and not any(requirement.faults()):
                if faults:
                    notes.append(f"Left out a link of {requirement.name!r}: {faults}")
                yield Grounded(requirement, existing[:_MAX_LINKS])
            else:
                notes.append(f"Left out {requirement.name!r}: {faults}")

    def _faults(self, requirement: Requirement) -> Iterator[str]:
        yield from requirement.faults()
        if not requirement.code:
            yield "it names no code"
        if len(requirement.code) > _MAX_LINKS:
            yield f"it names more than {_MAX_LINKS} places"
        yield from (
            f"{name!r} is not in the code" for name in requirement.code if not self.target(name)
        )
