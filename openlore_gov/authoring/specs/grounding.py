"""Holding what a model names against the graph. What is not there is not written."""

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
    requirement: Requirement
    targets: tuple[Target, ...]


class Grounding:
    """It reads no file, so threads may share it."""

    def __init__(self, analysis: WorkTreeAnalysis, shown: Iterable[str]) -> None:
        self._call_graph, self._shown = analysis.call_graph, set(shown)
        self._files = set(source_chunks.files(analysis))

    def target(self, written: str) -> Target | None:
        """A bare name or a shortened path counts if only one of the shown files fits it."""
        path, symbol = targets.split(written.strip().strip("`"))
        exact = {path} & self._files
        paths = exact or {each for each in self._shown if each.endswith(f"/{path}")}
        if paths and not symbol:
            found = {(each, "") for each in paths}
        else:
            name = symbol_names.from_query((symbol if paths else written).strip("` "))
            nodes = [x for y in paths or self._shown for x in self._call_graph.by_file.get(y, ())]
            fitting = [x for x in nodes if x.symbol and symbol_names.ends_with(x.symbol, name)]
            closest = [each for each in fitting if each.symbol == name] or fitting
            found = {(each.file, editing.linkable(self._call_graph, each)) for each in closest}
        return found.pop() if len(found) == 1 else None

    def problems(self, found: list[Requirement]) -> list[str]:
        return [f"{each.name!r}: {fault}" for each in found for fault in self._faults(each)]

    def sift(self, found: list[Requirement], notes: list[str]) -> Iterator[Grounded]:
        """What can stand. `notes` gains what was left out, and why."""
        for each in found:
            real = tuple(dict.fromkeys(filter(None, map(self.target, each.code))))
            faults = "; ".join(self._faults(each))
            if real and not any(each.faults()):
                notes += [f"Left out a link of {each.name!r}: {faults}"] * bool(faults)
                yield Grounded(each, real[:_MAX_LINKS])
            else:
                notes.append(f"Left out {each.name!r}: {faults}")

    def _faults(self, each: Requirement) -> Iterator[str]:
        yield from each.faults()
        if not each.code:
            yield "it names no code"
        if len(each.code) > _MAX_LINKS:
            yield f"it names more than {_MAX_LINKS} places"
        yield from (f"{x!r} is not in the code" for x in each.code if not self.target(x))
