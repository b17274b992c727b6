"""Links that a spec or a requirement could have, each with a score and its evidence."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from openlore_gov.analysis import governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.authoring.links import adr_symbols, clues, editing
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.authoring.links.scoring import Clues, LogOdds, Scorer
from openlore_gov.authoring.scenarios import scenario_coverage
from openlore_gov.code import languages
from openlore_gov.drift.judge import require_readable
from openlore_gov.foundation.ranking import bm25, terms
from openlore_gov.foundation.wording import counted
from openlore_gov.graph import unread
from openlore_gov.graph.records import Node
from openlore_gov.specs import parts
from openlore_gov.specs.parts import Part
from openlore_gov.specs.project import Project

_GOOD_FIT = 0.25  # Below this share of a text's vocabulary, the best match may be none at all.
_CAUTION = 1.25  # Shares overstate how often a close call is right.
_LONG = 100  # Lines. Like a whole file, more than this is often edited for other reasons.
_RUNNER_UP = 0.3  # A share of the best score.


def suggest(analysis: WorkTreeAnalysis, domains: Iterable[str] = ()) -> list[Suggestion]:
    """For what has no link yet, best first. What was rejected is not offered again."""
    chosen = [governance.require_spec(analysis, name) for name in domains]
    for project in analysis.projects:
        require_readable(project)
    if not analysis.functions:
        return []
    scorer = Scorer(analysis)
    found: list[Suggestion] = []
    has_specs = any(project.spec_paths for project in analysis.projects)
    cases = scenario_coverage.coverage(analysis).cases if has_specs else []
    for project in analysis.projects:
        inner = [x.root for x in analysis.projects if len(x.root) > len(project.root)]
        scorer.keep_to(project.root, inner)
        known = clues.gather(analysis, project, cases) if project.spec_paths else {}
        doubt = _blind_spot(analysis, scorer) if project.spec_paths else ""
        for spec in project.spec_paths:
            if not chosen or (project, spec) in chosen:
                own = _Spec(analysis, scorer, project, spec, known).suggestions()
                found += (_doubted(each, doubt) for each in own)
        found += () if chosen else adr_symbols.suggest(analysis, project, scorer.mentions)
    return sorted(found, key=lambda each: -each.score)


def _blind_spot(analysis: WorkTreeAnalysis, scorer: Scorer) -> str:
    """Scores compare the code that is read, and the right code may not be among it."""
    others = [*filter(scorer.is_own, unread.sources(analysis.index))]
    own = (each.path for each in scorer.finder.files if scorer.is_own(each.path))
    read = sum(languages.is_source(analysis.inside_project(path)) for path in own)
    return f"most of the code is not read ({unread.described(others)})" * (len(others) > read)


def _doubted(each: Suggestion, doubt: str) -> Suggestion:
    if not doubt or each.evidence[0].startswith("names "):
        return each
    score = min(each.score, editing.CONFIDENT - 0.01)
    return replace(each, score=score, evidence=(*each.evidence, doubt))


class _Spec:
    def __init__(
        self,
        analysis: WorkTreeAnalysis,
        scorer: Scorer,
        project: Project,
        spec: str,
        known: dict[tuple[str, str], Clues],
    ) -> None:
        self._analysis, self._scales, self._project, self._spec = analysis, scorer, project, spec
        self._known, self._nodes = known, scorer.finder.nodes
        self._parts = parts.of(project, project.spec_paths[spec])
        self._rejected = project.rejected(spec)

    @cached_property
    def _odds(self) -> LogOdds:
        """A spec whose requirements all have links never needs these."""
        return self._scales.of_spec(self._spec, self._parts, self._clues("").commits)

    def suggestions(self) -> list[Suggestion]:
        linked = {link.requirement for link in self._project.links if link.spec == self._spec}
        # After a person's no, the next best is for that person to judge too.
        refused = {name for name, _, _ in self._rejected}
        found = [] if linked else [*self._for_spec()]
        for part in self._parts:
            if part.requirement and part.requirement not in linked:
                linked.add(part.requirement)
                found += self._for_requirement(part)
        return [
            replace(each, score=min(each.score, editing.CONFIDENT - 0.01))
            if each.requirement in refused
            else each
            for each in found
            if (each.requirement, each.path, each.symbol) not in self._rejected
        ]

    def _for_spec(self) -> Iterator[Suggestion]:
        odds, files = self._odds, self._scales.finder.files
        whole = Part("", self._spec, 1, "\n".join(each.text for each in self._parts))
        best = bm25.best(odds.shares, 3)
        for at in (x for x in best if odds.shares[x] >= _RUNNER_UP * odds.shares[best[0]]):
            nodes = self._analysis.call_graph.by_file[files[at].path]
            evidence = self._evidence(whole, odds, nodes)
            yield self._made(
                "", nodes[0].file, "", odds.shares[at] * _trust(odds.fit[at]), evidence
            )

    def _for_requirement(self, part: Part) -> Iterator[Suggestion]:
        odds = self._scales.of_requirement(part, self._odds, self._clues(part.requirement))
        groups: dict[tuple[str, str], list[int]] = {}
        for at in bm25.best(odds.shares, 12):
            node = self._nodes[at]
            groups.setdefault(
                (node.file, editing.linkable(self._analysis.call_graph, node)), []
            ).append(at)
        scores = {target: self._score(part, odds, members) for target, members in groups.items()}
        ranked = sorted(scores, key=lambda target: -scores[target])[:3]
        if ranked and scores[ranked[0]] < editing.CONFIDENT:  # Its file may be plain to see.
            first, path = groups[ranked[0]][0], ranked[0][0]
            file = self._scales.file_of[first]
            share = odds.shares[self._scales.file_of == file].sum()
            backing = min(1, 2 * self._odds.shares[file]) * _trust(1.25 * odds.fit[first])
            if (wide := 0.6 * share**4 * backing) >= editing.CONFIDENT:
                scores[path, ""], groups[path, ""] = (
                    wide,
                    [x for y in groups if y[0] == path for x in groups[y]],
                )
                ranked = list(dict.fromkeys([(path, ""), *ranked]))
        for target in (x for x in ranked if scores[x] >= _RUNNER_UP * scores[ranked[0]]):
            evidence = self._evidence(part, odds, [self._nodes[at] for at in groups[target]])
            if evidence:
                yield self._made(part.requirement, *target, scores[target], evidence)

    def _score(self, part: Part, odds: LogOdds, members: list[int]) -> float:
        """It counts against code that it lies far from the rest of its spec's, or does nothing."""
        node = self._nodes[members[0]]
        backing = min(1, 0.6 + 3 * self._odds.shares[self._scales.file_of[members[0]]])
        acts = any(x.is_function for x in self._analysis.call_graph.inside(node.file, node.symbol))
        is_named = node.name in part.text.partition("Scenario:")[0]
        form = 0.7 if not node.symbol else 1 if acts or is_named else 0.45
        share = odds.shares[members].sum() * _trust(odds.fit[members].max())
        return float((share * backing * form) ** _CAUTION)

    def _evidence(self, part: Part, odds: LogOdds, nodes: list[Node]) -> list[str]:
        keys, path, clue = (
            {node.key for node in nodes},
            nodes[0].file,
            self._clues(part.requirement),
        )
        found = []
        for kind, lead in (
            ("path", "names the file"),
            ("symbol", "names"),
            ("string", "both have"),
        ):
            fitting = (
                x
                for x in odds.mentions
                if x.kind == kind
                and any(y.key in keys or (kind == "path" and y.file == path) for y in x.nodes)
            )
            texts = dict.fromkeys(each.text for each in sorted(fitting, key=lambda x: -x.weight))
            found += [f"{lead} {', '.join(f'`{x}`' for x in [*texts][:3])}"] * bool(texts)
        if tests := [clue.tested[key] for key in keys & clue.tested.keys()]:
            found.append(f"the tagged test at {min(tests)} calls it")
        if commits := clue.commits.get(path):
            found.append(
                f"changed together in {counted(len(commits), 'commit')}, such as {commits[0]}"
            )
        if words := self._shared_words(part, odds, nodes[0] if part.requirement else None, path):
            found.append(f"shared words: {', '.join(words)}")
        if part.requirement and self._scales.numbers[path] == np.argmax(self._odds.shares):
            found += ["its file fits the whole spec best"] * bool(found)
        return found or ["nothing fits better"] * (not part.requirement)

    def _shared_words(self, part: Part, odds: LogOdds, node: Node | None, path: str) -> list[str]:
        finder = self._scales.finder
        postings = finder.bodies if node else finder.file_bodies
        gains = postings.gains(
            odds.query, finder.positions[node.key] if node else self._scales.numbers[path]
        )
        spelled = terms.spellings(f"{part.requirement or part.title}\n{part.text}")
        return [spelled[x] for x in sorted(gains, key=lambda x: -gains[x]) if x in spelled][:5]

    def _clues(self, requirement: str) -> Clues:
        return self._known.get((self._spec, requirement)) or Clues()

    def _made(
        self, requirement: str, path: str, symbol: str, score: float, evidence: list[str]
    ) -> Suggestion:
        nodes = self._analysis.call_graph.inside(path, symbol)
        return Suggestion(
            project=self._project,
            spec=self._spec,
            requirement=requirement,
            path=path,
            symbol=symbol,
            score=round(float(score), 3),
            evidence=tuple(evidence),
            advisory=not symbol or any(x.end_line - x.line >= _LONG for x in nodes),
        )


def _trust(fit: float) -> float:
    return min(1, float(fit) / _GOOD_FIT)
