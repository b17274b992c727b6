"""The records that a gate returns: findings, and the verdict that holds them."""

import re
from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.config import Severity
from openlore_gov.foundation.redaction import redact_lines
from openlore_gov.foundation.wording import counted
from openlore_gov.specs.records import Acknowledgement, Rewrite

Kind = Literal[
    "gap", "stale", "uncovered", "orphaned-spec", "adr-gap", "adr-duplicate", "adr-orphaned",
    "adr-violation", "decision-pending", "decision-missing", "learning-violation", "affected",
    "contradiction",
]  # fmt: skip
Judgement = Literal["contradicted", "extended", "holding"]
Confidence = Literal["high", "medium", "low"]
# What a finding's spec lets it do. Outside OpenSpec, wording blocks only where it is `linked`.
Standing = Literal["contract", "linked", "unlinked", "history"]
DECISION_KINDS: tuple[Kind, ...] = ("decision-pending", "decision-missing")
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
KINDS: tuple[Kind, ...] = get_args(Kind)
MEANINGS: dict[Kind, str] = {
    "gap": "Linked code changed, and its requirement did not",
    "stale": "Something linked was removed, moved or renamed",
    "uncovered": "A new source file has no link",
    "orphaned-spec": "A link is broken",
    "adr-gap": "Code that an accepted ADR governs or describes changed",
    "adr-violation": "A new import breaks an ADR's rule",
    "adr-duplicate": "Two ADRs have one number",
    "adr-orphaned": "An ADR names a missing spec or glob",
    "decision-pending": "A decision is unreviewed or not written back",
    "decision-missing": "A change that needs a decision has none",
    "learning-violation": "The change breaks the rule of a required learning",
    "affected": "A requirement is likely to describe the changed code",
    "contradiction": "The code alters or has lost a value or name that a requirement states",
}
POLICY_NOTE = "This change alters the policy"
CHANGED_RULE_NOTE = "A changed rule counts once it is on the base."
VALUE_KEY = "<value "  # Such a key of `fingerprints` is for a stated value, and names no symbol.
_HANDLE_LENGTH = 6


class Advice(Struct, frozen=True, kw_only=True, rename="camel"):
    """A model's judgement of a requirement. `reason` and `quotation` are the model's own text."""

    model: str
    judgement: Judgement
    relevant: bool  # The judgement is not "holding".
    confidence: Confidence
    quotation: str  # It was found in the requirement.
    reason: str
    saw_all: bool  # Nothing was cut or redacted.
    lowered_from: Severity | None = None
    raised_from: Severity | None = None  # The finding blocks only because of this judgement.

    @property
    def in_words(self) -> str:
        lead = ""
        if self.lowered_from:
            lead = f"Lowered from {self.lowered_from}. "
        elif self.raised_from:
            lead = "This blocks on a model's judgement. "
        seen = "" if self.saw_all else ", having seen only a part"
        return (
            f'{lead}{self.model} finds "{self.quotation}" {self.judgement}, '
            f"with {self.confidence} confidence{seen}: {self.reason}"
        )


class ModelUsage(Struct, frozen=True, kw_only=True, rename="camel"):
    """What a model judged, and what that cost. The verdict's notes say it too."""

    model: str
    requests: int  # Those that were answered. A reply from the cache needs none.
    input_tokens: int
    output_tokens: int
    judged: int  # Requirements.
    not_judged: tuple[str, ...]  # The names of the others.

    @property
    def in_words(self) -> str:
        return (
            f"{self.model} judged {self.judged:,} of "
            f"{counted(self.judged + len(self.not_judged), 'requirement')} in "
            f"{counted(self.requests, 'request')}, with {self.input_tokens:,} tokens in and "
            f"{self.output_tokens:,} out."
        )


SignKind = Literal[
    "store", "outside-service", "cycle", "service", "package", "dependency", "dropped-dependency",
    "direction", "table", "command", "api", "missing-adr",
]  # fmt: skip


class Sign(Struct, frozen=True):
    """Something in a change that suggests a decision about the architecture."""

    kind: SignKind
    name: str
    path: str
    line: int = 1

    @property
    def key(self) -> str:
        """What an acknowledgement records. It is the same in a commit and in its pull request."""
        return f"{self.kind}:{self.name}"


class Finding(Struct, frozen=True, kw_only=True):
    id: str
    kind: Kind
    severity: Severity
    message: str
    suggestion: str
    path: str  # Relative to the repository, as all paths here are.
    line: int = 1
    project: str = ""
    symbol: str = ""
    spec: str = ""
    requirement: str = ""
    decision: str = ""
    rule: str = ""
    # The requirement or decision that is at stake, and where it stands.
    quote: str = ""
    source: str = ""
    source_line: int = 1
    at_source: bool = False  # Whether the place to look is the source, as `path` may not exist.
    advisory: bool = False  # It never blocks, whatever the policy.
    standing: Standing = "contract"
    is_lenient: bool = False  # Of a gap: its link is lenient.
    relevance: float = 0  # How well the requirement's words describe the change.
    is_close_match: bool = False  # Of a match by words: it is likely enough for a hook to say.
    is_reversal: bool = False  # Of `adr-gap`: it drops the ADR's choice, or takes a rejected one.
    was_gap: bool = False  # Of `affected`: a new requirement for the same code has lowered it.
    diff: tuple[str, ...] = ()  # Lines that start with `-` or `+`.
    # Of a gap, the lines of the symbols that changed. They may hold secrets: show `before` and
    # `after`, which redact them. Few readers need them, and redacting takes time.
    raw_before: tuple[str, ...] = ()
    raw_after: tuple[str, ...] = ()
    signs: tuple[Sign, ...] = ()  # Of a `decision-missing` that is guessed from the architecture.
    advice: Advice | None = None  # The note says it too.
    note: str = ""
    # Of a change outside the linked code: the changed symbol as `path::name`, which the findings of
    # several requirements may share, and this requirement's linked symbol in the same form.
    cause: str = ""
    linked: str = ""
    was_last_use: bool = False  # The cause used the linked symbol, and is no dependency of it.
    new_target: str = ""  # Where the target of a broken link has gone.
    is_still_linked: bool = False  # The link outlives its target.
    # What an acknowledgement of it would record, by symbol. One in another file is `path::name`.
    fingerprints: dict[str, str] = {}
    fingerprints_before: dict[str, str] = {}
    line_edits: dict[str, str] = {}
    cleared: str = ""  # Why it needs no action, if it needs none.
    was_acknowledged: bool = False  # The change brings an acknowledgement that does not cover it.
    is_cleared_by_edit: bool = False  # What cleared it is an edit of its requirement or spec.
    is_harmless: bool = False  # What cleared it is a proof that the code behaves as before.
    acknowledgements: tuple[Acknowledgement, ...] = ()
    rewrite: Rewrite | None = None  # What cleared it is an agent's edit of the requirement.
    # Where there is an index, the ids of what uses the symbol and of the tests that reach it.
    callers: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()

    @property
    def before(self) -> list[str]:
        return redact_lines(self.raw_before)

    @property
    def after(self) -> list[str]:
        return redact_lines(self.raw_after)

    @property
    def handle(self) -> str:
        """A short name for `ack`. It is the same in every gate, and after further edits.

        Findings with one cause have one handle.
        """
        return digest(ascii((self.project, self.cause or self.id)).encode())[:_HANDLE_LENGTH]

    @property
    def question(self) -> object:
        """It is equal for the gaps that one edit gives one requirement through several links."""
        if self.kind != "gap" or self.cause:
            return id(self)
        return self.owner, self.path, frozenset(self.fingerprints.items())

    @property
    def is_adr_by_wording(self) -> bool:
        """Whether nothing but shared words ties an ADR to the change."""
        return self.kind == "adr-gap" and self.advisory and not self.is_reversal

    @property
    def owner(self) -> tuple[str, str, str]:
        return self.project, self.spec, self.requirement

    @property
    def owner_name(self) -> str:
        if self.rule:
            return f"rule {self.rule}"
        return f"{self.spec} › {self.requirement}" if self.requirement else self.spec

    @property
    def place(self) -> tuple[str, int]:
        """Where a reader should look."""
        return (self.source, self.source_line) if self.at_source else (self.path, self.line)

    def surroundings(self, limit: int | None) -> list[tuple[str, tuple[str, ...], str]]:
        """The callers and the tests: a label, the first names, and text such as " and 3 more"."""
        rows = []
        for label, names in (("Callers", self.callers), ("Tests to run", self.tests)):
            if names:
                hidden = names[limit:] if limit else ()
                rows.append((label, names[:limit], f" and {len(hidden):,} more" if hidden else ""))
        return rows

    @property
    def spec_may_block(self) -> bool:
        return self.standing in ("contract", "linked")

    def reaches(self, level: Severity) -> bool:
        """Whether it blocks a gate that fails on `level`."""
        if not self.spec_may_block:
            return False
        # Only hooks block on the log, and wording blocks only where the policy names that kind.
        by_wording = ("affected", "contradiction", "adr-gap")
        if self.advisory and self.kind in (*DECISION_KINDS, *by_wording):
            return False
        return SEVERITIES.index(self.severity) <= SEVERITIES.index(level)


class CarriedDecision(Struct, frozen=True):
    """A decision that goes with a change."""

    id: str
    title: str
    status: str
    rationale: str


class CheckedItem(Struct, frozen=True):
    """A requirement, a spec as a whole (with no name), or an ADR (with no spec)."""

    project: str
    spec: str
    name: str
    path: str
    is_linked: bool


class RuleChange(Struct, frozen=True):
    """Something in a change that alters how later ones are judged."""

    kind: Literal["policy", "link-removed", "link-advisory", "adr-retired"]
    path: str
    message: str


class ClauseEdit(Struct, frozen=True):
    """A sentence or a scenario on both sides, redacted. One side is empty if it came or went."""

    before: str
    after: str


EditKind = Literal["added", "modified", "removed", "renamed", "respelled"]
# Whether a requirement's code changed too. `likely` is by its words, and `unknown` means that no
# changed code was found for a requirement with no link.
CodeStatus = Literal["changed", "likely", "unchanged", "unknown"]


class RequirementChange(Struct, frozen=True, kw_only=True):
    """An edit of a requirement, in its spec or in a delta."""

    project: str
    spec: str
    requirement: str  # Empty for an edit outside a spec's requirements.
    kind: EditKind
    path: str
    line: int = 0  # 0 if the file has no text for it.
    change: str = ""  # The open change, if `path` is a delta.
    was_proposed: bool = False  # A delta in the base already had this edit.
    former_spec: str = ""
    former_name: str = ""
    edits: tuple[ClauseEdit, ...] = ()
    code: tuple[Finding, ...] = ()  # Those of kind `affected` may be in no verdict.
    code_status: CodeStatus = "unknown"

    @property
    def owner(self) -> tuple[str, str, str]:
        return self.project, self.spec, self.requirement

    @property
    def alters_meaning(self) -> bool:
        return self.kind not in ("renamed", "respelled")


class Survey(Struct, frozen=True):
    """All that was checked, and what the change does to requirements and to the gate itself."""

    requirements: tuple[CheckedItem, ...]
    adrs: tuple[CheckedItem, ...]
    rule_changes: tuple[RuleChange, ...]
    requirement_changes: tuple[RequirementChange, ...] = ()

    @property
    def coverage(self) -> tuple[int, int, int]:
        """Count the requirements with their own links, those with only their spec's, and all."""
        linked_specs = {item.path for item in self.requirements if not item.name}
        requirements = [item for item in self.requirements if item.name]
        unlinked = [item for item in requirements if not item.is_linked]
        through_spec = sum(item.path in linked_specs for item in unlinked)
        return len(requirements) - len(unlinked), through_spec, len(requirements)


class Verdict(Struct, frozen=True, kw_only=True):
    base: str
    head: str
    tree: str = ""  # The id of the head's tree.
    base_tree: str = ""  # Empty for standing debt, which has no one base.
    findings: tuple[Finding, ...] = ()
    cleared: tuple[Finding, ...] = ()  # Findings that a spec edit or an ack has dealt with.
    rewrites: tuple[Rewrite, ...] = ()  # Agents' edits of requirements that the change brings.
    decisions: tuple[CarriedDecision, ...] = ()
    kinds: tuple[Kind, ...] = ()  # Those that were looked for, if not all.
    fail_on: Severity = "warning"
    changed_files: int = 0
    linked_files: int = 0  # Of those that changed.
    specs: int = 0
    spec_hint: str = ""  # How to write a first spec, for a team that uses another format.
    has_unreachable_specs: bool = False  # They are in a store that is not on this machine.
    links: int = 0
    rules: int = 0  # Required learnings, and ADRs with rules on imports.
    adrs: int = 0  # Those in force.
    notes: tuple[str, ...] = ()
    model: str = ""  # The one that gave advice.
    model_usage: ModelUsage | None = None  # Whenever a model was there to be asked.
    survey: Survey | None = None  # Only if the scope asks for it.

    @property
    def has_only_adrs(self) -> bool:
        """Whether the team keeps ADRs and no specs, so that a lack of links is no fault."""
        return bool(self.adrs) and not (self.specs or self.links or self.has_unreachable_specs)

    @property
    def is_idle(self) -> bool:
        """Whether the project has nothing to guard, and the verdict nothing else to tell."""
        guarded = (self.specs, self.links, self.rules, self.adrs, self.has_unreachable_specs)
        told = (self.findings, self.cleared, self.rewrites, self.notes, self.spec_hint)
        return not (any(guarded) or any(told))

    @property
    def blocking(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.reaches(self.fail_on)]


def is_handle(text: str) -> bool:
    return bool(re.fullmatch(f"[0-9a-f]{{{_HANDLE_LENGTH}}}", text.strip().lower()))


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Group the findings that one changed symbol gives several requirements, keeping the order."""
    groups: dict[object, list[Finding]] = {}
    for at, finding in enumerate(findings):
        shared = (finding.project, finding.cause, finding.kind, finding.severity)
        groups.setdefault(shared if finding.cause else at, []).append(finding)
    return list(groups.values())


def without_repeats(findings: Iterable[Finding]) -> list[Finding]:
    """The first finding of each `question`."""
    first: dict[object, Finding] = {}
    for finding in findings:
        first.setdefault(finding.question, finding)
    return list(first.values())


def in_order(findings: list[Finding]) -> tuple[Finding, ...]:
    """Sort findings, the most severe first, and then the most relevant."""

    def key(finding: Finding) -> tuple[int, float, str, str, int, str]:
        rank = SEVERITIES.index(finding.severity)
        return rank, -finding.relevance, finding.spec, finding.path, finding.line, finding.id

    return tuple(sorted(findings, key=key))
