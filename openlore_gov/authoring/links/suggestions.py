"""Suggesting links for specs and requirements, each with a score and its evidence."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.analysis import governance
from openlore_gov.analysis.work_tree import WorkTreeAnalysis, cached_by_files
from openlore_gov.authoring.links import adr_symbols, agreement, clues, editing
from openlore_gov.authoring.links.editing import Suggestion
from openlore_gov.authoring.links.mentions import Mention
from openlore_gov.authoring.links.scoring import Clues, Ranking, Scorer
from openlore_gov.authoring.links.traces import Traces, with_short_names
from openlore_gov.authoring.scenarios import scenario_coverage
from openlore_gov.code import languages
from openlore_gov.drift.judge import require_readable
from openlore_gov.foundation.ranking import bm25, terms
from openlore_gov.foundation.wording import counted
from openlore_gov.graph import unread
from openlore_gov.graph.records import Node
from openlore_gov.specs import parts, requirement_context
from openlore_gov.specs.outline import Part
from openlore_gov.specs.project import Project

_Target = tuple[str, str]  # A path and a symbol.

_GOOD_FIT = 0.25  # Below this share of a text's vocabulary, the best match may be none at all.
_CAUTION = 1.25  # An exponent that lowers scores, as shares overrate a close call.
_RUNNER_UP = 0.3  # Another candidate is offered if it has this share of the best score.
_EVIDENCE_LEADS = {"path": "names the file", "symbol": "names", "string": "both have"}
_spellings = lru_cache(maxsize=1)(terms.spellings)  # The suggestions for one text come in a row.


class Candidate(Struct, frozen=True, array_like=True):
    """Code that a link could name, with its first and last line."""

    path: str
    symbol: str
    line: int
    end_line: int

    @classmethod
    def of(cls, path: str, symbol: str, nodes: list[Node]) -> "Candidate":
        first = min((node.line for node in nodes), default=0)
        return cls(path, symbol, first, max((node.end_line for node in nodes), default=0))

    @property
    def target(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.path


def best_code(analysis: WorkTreeAnalysis) -> dict[tuple[str, str, str], list[Candidate]]:
    """By project root, spec and requirement: the code that fits best, however weakly."""
    best: dict[tuple[str, str, str], list[Candidate]] = {}
    if analysis.functions:
        scorer = Scorer(analysis)
        for project in analysis.projects:
            clues_by_owner = _prepare(analysis, scorer, project)
            for spec in project.spec_paths:
                suggester = _SpecSuggester(analysis, scorer, project, spec, clues_by_owner)
                best |= {(project.root, spec, name): code for name, code in suggester.best_code()}
    return best


def suggest(
    analysis: WorkTreeAnalysis, domains: Iterable[str] = (), *, least_score: float = 0
) -> list[Suggestion]:
    """Suggestions for whatever has no link yet, best first. Rejected links are left out."""
    candidates = [each for each in _candidates(analysis, domains) if each.score >= least_score]
    weighed = agreement.weigh(analysis, candidates)
    return sorted(weighed, key=lambda suggestion: -suggestion.score)


def _candidates(analysis: WorkTreeAnalysis, domains: Iterable[str]) -> list[Suggestion]:
    chosen = [governance.require_spec(analysis, name) for name in domains]
    for project in analysis.projects:
        require_readable(project)
    if not analysis.functions:
        return []
    scorer = Scorer(analysis)
    suggestions: list[Suggestion] = []
    for project in analysis.projects:
        clues_by_owner = _prepare(analysis, scorer, project)
        if project.spec_paths:
            warning = _unread_warning(analysis, scorer)
            specs = project.spec_paths
            for spec in analysis.progress("Matching specs", len(specs), iter(specs)):
                if (project, spec) in chosen or not (chosen or project.is_history(spec)):
                    suggester = _SpecSuggester(analysis, scorer, project, spec, clues_by_owner)
                    suggestions += (
                        _with_warning(each, warning) for each in suggester.suggestions()
                    )
        if not chosen:
            suggestions += adr_symbols.suggest(analysis, project, scorer.mentions)
    return suggestions


def _prepare(
    analysis: WorkTreeAnalysis, scorer: Scorer, project: Project
) -> dict[tuple[str, str], Clues]:
    """Restrict the scorer to a project's code, and gather the clues for its specs."""
    inner = [other.root for other in analysis.projects if len(other.root) > len(project.root)]
    scorer.restrict_to(project.root, [*inner, *_contracts(project)])
    if not project.spec_paths:
        return {}
    return clues.gather(analysis, project, _scenario_tests(analysis), scorer.mentions)


@cached_by_files
def _scenario_tests(analysis: WorkTreeAnalysis) -> list[scenario_coverage.ScenarioTests]:
    return scenario_coverage.coverage(analysis).cases


def _contracts(project: Project) -> list[str]:
    """The folders in which spec-kit sketches interfaces. Their code is part of the spec."""
    return [
        posixpath.join(posixpath.dirname(path), "contracts")
        for spec, path in project.spec_paths.items()
        if project.format_of(spec).name == "spec-kit"
    ]


def _unread_warning(analysis: WorkTreeAnalysis, scorer: Scorer) -> str:
    """A warning if most source files cannot be read, as the right code may be among them."""
    unread_paths = [path for path in unread.sources(analysis.index) if scorer.is_in_project(path)]
    paths = (file.path for file in scorer.finder.files if scorer.is_in_project(file.path))
    read_count = sum(languages.is_source(analysis.inside_project(path)) for path in paths)
    if len(unread_paths) <= read_count:
        return ""
    return f"most of the code is not read ({unread.described(unread_paths)})"


def _with_warning(suggestion: Suggestion, warning: str) -> Suggestion:
    """A warning rules out confidence, unless the spec names the target outright."""
    if not warning or suggestion.evidence[0].startswith("names "):
        return suggestion
    return replace(_not_confident(suggestion), evidence=(*suggestion.evidence, warning))


def _not_confident(suggestion: Suggestion) -> Suggestion:
    score = min(suggestion.score, editing.CONFIDENT - 0.01)
    return replace(suggestion, score=score, needs_review=True)


class _SpecSuggester:
    def __init__(
        self,
        analysis: WorkTreeAnalysis,
        scorer: Scorer,
        project: Project,
        spec: str,
        clues_by_owner: dict[tuple[str, str], Clues],
    ) -> None:
        self._analysis, self._scorer, self._project, self._spec = analysis, scorer, project, spec
        self._clues_by_owner, self._nodes = clues_by_owner, scorer.finder.nodes
        self._parts = parts.of(project, project.spec_paths[spec])
        self._rejected = project.rejected(spec)

    @cached_property
    def _spec_ranking(self) -> Ranking:
        """Computed lazily: a spec whose requirements all have links never needs it."""
        name = requirement_context.name_in_words(self._project, self._spec)
        return self._scorer.of_spec(name, self._parts, self._clues(""))

    def suggestions(self) -> Iterator[Suggestion]:
        linked = {link.requirement for link in self._project.links if link.spec == self._spec}
        found = [] if linked else list(self._for_spec())
        linked.update(self._project.without_code(self._spec))
        for part in self._parts:
            if part.requirement and part.requirement not in linked:
                linked.add(part.requirement)
                found += self._for_requirement(part)
        # Once a person has rejected a link, that person should judge the next best one too.
        with_rejections = {requirement for requirement, _, _ in self._rejected}
        for candidate in found:
            if (candidate.requirement, candidate.path, candidate.symbol) in self._rejected:
                continue
            if candidate.requirement in with_rejections:
                yield _not_confident(candidate)
            else:
                yield candidate

    def best_code(self) -> Iterator[tuple[str, list[Candidate]]]:
        for part in self._parts:
            if part.requirement:
                _, groups, scores = self._scored(part)
                found = []
                for path, symbol in sorted(scores, key=lambda target: -scores[target]):
                    nodes = self._analysis.call_graph.inside(path, symbol)
                    nodes = nodes or [self._nodes[at] for at in groups[path, symbol]]
                    found.append(Candidate.of(path, symbol, nodes))
                yield part.requirement, found

    def _for_spec(self) -> Iterator[Suggestion]:
        ranking, files = self._spec_ranking, self._scorer.finder.files
        whole = Part("", self._spec, 1, "\n".join(part.text for part in self._parts))
        best = bm25.best(ranking.shares, 3)
        for at in best:
            if ranking.shares[at] >= _RUNNER_UP * ranking.shares[best[0]]:
                nodes = self._analysis.call_graph.by_file[files[at].path]
                evidence, traces = self._evidence(whole, ranking, nodes)
                evidence = evidence or ["nothing fits better"]
                score = ranking.shares[at] * _fit_factor(ranking.fit[at])
                yield self._suggestion("", nodes[0].file, "", score, evidence, traces)

    def _scored(self, part: Part) -> tuple[Ranking, dict[_Target, list[int]], dict[_Target, float]]:
        """A requirement's ranking, and of its best targets the nodes' positions and the scores."""
        ranking = self._scorer.of_requirement(
            part, self._spec_ranking, self._clues(part.requirement)
        )
        ranking = self._scorer.with_meaning(part, ranking)
        cited = {each.node for each in self._clues(part.requirement).pointers if each.is_sure}
        # For each path and symbol that a link could name, the positions of its nodes.
        groups: dict[tuple[str, str], list[int]] = {}
        for at in bm25.best(ranking.shares, 12):
            node = self._nodes[at]
            symbol = editing.linkable_symbol(self._analysis.call_graph, node)
            groups.setdefault((node.file, symbol), []).append(at)
        scores = {target: self._score(part, ranking, members) for target, members in groups.items()}
        # Code that cites the requirement need not compete with other code that does.
        for target, members in groups.items():
            if not cited.isdisjoint(self._nodes[at].key for at in members):
                scores[target] = editing.CONFIDENT + (1 - editing.CONFIDENT) * scores[target]
        return ranking, groups, scores

    def _for_requirement(self, part: Part) -> Iterator[Suggestion]:
        ranking, groups, scores = self._scored(part)
        ranked = sorted(scores, key=lambda target: -scores[target])[:3]
        # The file can be clear even when no single symbol in it is.
        if ranked and scores[ranked[0]] < editing.CONFIDENT:
            path = ranked[0][0]
            file_score = self._file_score(ranking, groups[ranked[0]][0])
            if file_score >= editing.CONFIDENT:
                scores[path, ""] = file_score
                groups[path, ""] = [
                    at for target in groups if target[0] == path for at in groups[target]
                ]
                ranked = list(dict.fromkeys([(path, ""), *ranked]))
        for target in ranked:
            if scores[target] >= _RUNNER_UP * scores[ranked[0]]:
                nodes = [self._nodes[at] for at in groups[target]]
                evidence, traces = self._evidence(part, ranking, nodes)
                if evidence:
                    score = scores[target]
                    yield self._suggestion(part.requirement, *target, score, evidence, traces)

    def _file_score(self, ranking: Ranking, at: int) -> float:
        """The score of a link to the whole file of the node at this position."""
        file = self._scorer.file_of[at]
        share = ranking.shares[self._scorer.file_of == file].sum()
        backing = min(1, 2 * self._spec_ranking.shares[file]) * _fit_factor(1.25 * ranking.fit[at])
        return float(0.6 * share**4 * backing)

    def _score(self, part: Part, ranking: Ranking, members: list[int]) -> float:
        """A symbol scores less if its file fits the spec badly, or if it holds no function."""
        node = self._nodes[members[0]]
        backing = min(1, 0.6 + 3 * self._spec_ranking.shares[self._scorer.file_of[members[0]]])
        inside = self._analysis.call_graph.inside(node.file, node.symbol)
        is_named = node.name in part.text.partition("Scenario:")[0]
        if not node.symbol:
            kind_factor = 0.7
        elif is_named or any(member.is_function for member in inside):
            kind_factor = 1
        else:
            kind_factor = 0.45
        share = ranking.shares[members].sum() * _fit_factor(ranking.fit[members].max())
        return float((share * backing * kind_factor) ** _CAUTION)

    def _evidence(
        self, part: Part, ranking: Ranking, nodes: list[Node]
    ) -> tuple[list[str], Traces]:
        """The reasons for linking to these nodes, which are all in one file."""
        keys, path = {node.key for node in nodes}, nodes[0].file
        part_clues = self._clues(part.requirement)
        mentions = _mentions_of(ranking.mentions, keys, path)
        evidence = list(_mention_evidence(mentions))
        pointers = [*part_clues.pointers, *(self._clues("").pointers if part.requirement else ())]
        pointers = [each for each in pointers if each.path == path and each.node in (None, *keys)]
        evidence += dict.fromkeys(each.reason for each in pointers)
        if tests := [part_clues.tested[key] for key in keys & part_clues.tested.keys()]:
            evidence.append(f"the tagged test at {min(tests)} calls it")
        if commits := part_clues.commits.get(path):
            evidence.append(
                f"changed together in {counted(len(commits), 'commit')}, such as {commits[0]}"
            )
        if words := self._shared_words(part, ranking, nodes[0]):
            evidence.append(f"shared words: {', '.join(words)}")
        is_best_file = self._scorer.file_positions[path] == np.argmax(self._spec_ranking.shares)
        if evidence and part.requirement and is_best_file:
            evidence.append("its file fits the whole spec best")
        if evidence and ranking.model_note:
            evidence.append(ranking.model_note)
        return evidence, Traces(
            phrases=(
                *(each.text for each in mentions if each.kind == "string"),
                *with_short_names(each.text for each in mentions if each.kind == "symbol"),
            ),
            words=tuple(words),
            lines=tuple(each.line for each in pointers if each.line),
        )

    def _shared_words(self, part: Part, ranking: Ranking, node: Node) -> list[str]:
        """The words that add most to the score: of the node, or for a whole spec, of its file."""
        finder = self._scorer.finder
        if part.requirement:
            gains = finder.bodies.term_scores(ranking.query, finder.positions[node.key])
        else:
            gains = finder.file_bodies.term_scores(
                ranking.query, self._scorer.file_positions[node.file]
            )
        spellings = _spellings(f"{part.requirement or part.title}\n{part.text}")
        best_first = sorted(gains, key=lambda term: -gains[term])
        return [spellings[term] for term in best_first if term in spellings][:5]

    def _clues(self, requirement: str) -> Clues:
        return self._clues_by_owner.get((self._spec, requirement)) or Clues()

    def _suggestion(
        self,
        requirement: str,
        path: str,
        symbol: str,
        score: float,
        evidence: list[str],
        traces: Traces,
    ) -> Suggestion:
        is_wide = editing.is_wide(self._analysis.call_graph, path, symbol)
        return Suggestion(
            project=self._project,
            spec=self._spec,
            requirement=requirement,
            path=path,
            symbol=symbol,
            score=round(float(score), 3),
            evidence=tuple(evidence),
            traces=traces,
            advisory=not requirement,
            lenient=is_wide and bool(requirement),
        )


def _mentions_of(mentions: list[Mention], keys: set[int], path: str) -> list[Mention]:
    """Those that match these nodes or their file, the strongest first."""

    def matches(mention: Mention) -> bool:
        if mention.kind == "path":
            return any(node.file == path for node in mention.nodes)
        return any(node.key in keys for node in mention.nodes)

    return sorted(filter(matches, mentions), key=lambda mention: -mention.weight)


def _mention_evidence(strongest: list[Mention]) -> Iterator[str]:
    """For each kind of mention, the first three."""
    for kind, lead in _EVIDENCE_LEADS.items():
        if quoted := [f"`{mention.text}`" for mention in strongest if mention.kind == kind]:
            yield f"{lead} {', '.join(quoted[:3])}"


def _fit_factor(fit: float) -> float:
    """A factor of at most one, which lowers the score of code that has few of the text's words."""
    return min(1, float(fit) / _GOOD_FIT)
