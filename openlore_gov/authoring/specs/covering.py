"""The specs that already cover some files, so that a second one is not written for them."""

from collections import Counter
from typing import Literal

from msgspec import Struct

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.specs.likely import Matcher, leading


class CoveringSpec(Struct, frozen=True):
    spec: str
    path: str
    found_by: Literal["links", "ranking"]
    file_count: int
    requirements: list[str]  # Those that are linked to the files or fit them, the closest first.


def covering_specs(analysis: WorkTreeAnalysis, paths: list[str]) -> list[CoveringSpec]:
    """Every spec with a link to the files, and then the few whose words fit them best."""
    project = analysis.projects[0]
    matcher = Matcher.of(project)
    linked: dict[str, list[tuple[str, str, float]]] = {}  # A file, a requirement and a weight.
    fitting: dict[str, list[tuple[str, str, float]]] = {}
    for path in paths:
        for link in project.links_to(path):
            linked.setdefault(link.spec, []).append((path, link.requirement, 1))
        if matcher:
            match = matcher.match_code(path, analysis.lines(path))
            for number in matcher.fitting(match):
                spec, name = matcher.keys[number]
                if spec in project.spec_paths and not matcher.is_rejected(number, path, ""):
                    fitting.setdefault(spec, []).append((path, name, match.scores[number]))

    def covering(spec: str) -> CoveringSpec:
        evidence = linked.get(spec) or fitting[spec]
        weights: Counter[str] = Counter()
        for _, name, weight in evidence:
            weights[name] += round(1000 * weight)
        return CoveringSpec(
            spec=spec,
            path=project.spec_path(spec),
            found_by="links" if spec in linked else "ranking",
            file_count=len({path for path, _, _ in evidence}),
            requirements=[name for name, _ in weights.most_common() if name],
        )

    ranked = list(fitting)
    totals = [sum(weight for _, _, weight in fitting[spec]) for spec in ranked]
    by_links = sorted(linked, key=lambda spec: -len(linked[spec]))
    specs = dict.fromkeys([*by_links, *(ranked[at] for at in leading(totals, 0))])
    return [covering(spec) for spec in specs]
