"""Specs, links and ADRs as the rest of the program sees them. Importing this parses nothing."""

from typing import Literal

from msgspec import Struct

from openlore_gov.specs.words import Words

Fault = tuple[str, int, str]  # A path, a line, and why the file cannot be read.


class Requirement(Struct, frozen=True):
    name: str
    line: int  # Of its statement.
    statement: str
    words: Words
    ids: tuple[str, ...] = ()  # Other names by which it is cited, such as Kiro's number.
    is_untitled: bool = False  # Its name is made from its words, and changes with them.


# The keys of a links file that list the targets whose links block less.
Mode = Literal["lenient", "advisory"]
# Every symbol of every file. A requirement that has this under `rejected` has no code.
NO_CODE = "**::*"


class Reference(Struct, frozen=True):
    """A link as a user wrote it, before its path is placed in a project."""

    requirement: str
    path: str
    symbol: str
    line: int
    written: str
    advisory: bool = False
    lenient: bool = False
    pending: bool = False


class Spec(Struct, frozen=True):
    purpose: str
    words: Words
    requirements: dict[str, Requirement]
    markers: tuple[Reference, ...]
    decisions: tuple[str, ...]

    @property
    def words_by_name(self) -> dict[str, Words]:
        """Each requirement's words, and under the empty name the whole spec's."""
        words = {name: requirement.words for name, requirement in self.requirements.items()}
        return words | {"": self.words}


class Delta(Struct, frozen=True):
    """What an open change does to one spec."""

    written: dict[str, Requirement]  # Added or modified.
    removed: tuple[str, ...]
    renamed: dict[str, str]

    @property
    def names(self) -> set[str]:
        return {*self.written, *self.removed, *self.renamed, *self.renamed.values()}


class Link(Struct, frozen=True, array_like=True):
    spec: str
    requirement: str  # Empty for the spec as a whole.
    path: str  # A file, folder or glob, relative to the repository.
    symbol: str
    advisory: bool
    source: str  # The file that declares it.
    line: int
    written: str
    former: str = ""  # The requirement's name in `source`, if it has another now.
    lenient: bool = False  # It blocks only on a small edit in place. See `drift/lenient.py`.
    pending: bool = False  # It is advisory only until it has been replayed.

    @property
    def mode(self) -> Mode | None:
        """None for a strict link."""
        if self.advisory:
            return "advisory"
        return "lenient" if self.lenient else None

    @property
    def leniency(self) -> int:
        """0 for a strict link, and more for one that blocks less."""
        return [None, "lenient", "advisory"].index(self.mode)

    @property
    def is_strict(self) -> bool:
        """Whether any change of behaviour in its code blocks."""
        return self.mode is None

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.spec, self.requirement, self.path, self.symbol

    @property
    def is_marker(self) -> bool:
        return not self.source.lower().endswith((".yaml", ".yml"))

    @property
    def owner(self) -> str:
        return f"{self.spec} › {self.requirement}" if self.requirement else self.spec

    @property
    def target(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.path


class Ban(Struct, frozen=True):
    """Files that may not import these files or packages."""

    sources: tuple[str, ...]
    targets: tuple[str, ...]
    exceptions: tuple[str, ...]


class Sidecar(Struct, frozen=True):
    """What the file beside an ADR adds to it, and takes from it."""

    files: tuple[str, ...] = ()
    not_files: tuple[str, ...] = ()
    layers: tuple[tuple[str, ...], ...] | None = None  # If given, they replace the ADR's.
    bans: tuple[Ban, ...] = ()
    not_bans: tuple[Ban, ...] = ()  # Lifted from the ADR's own, and not to be proposed.


_NOT_IN_FORCE = ("draft", "proposed", "on hold", "rejected", "deprecated", "superseded")


class Adr(Struct, frozen=True, kw_only=True):
    path: str = ""
    sidecar: str = ""  # The path of the file with its further links and rules, if it has one.
    label: str  # `ADR-0002`, `ARCH-001`, or the file's name if it has no number.
    series: str
    number: int | None
    title: str
    status: str  # Lower case. Empty if it gives none.
    decision: str
    decision_line: int
    domains: tuple[str, ...]
    files: tuple[str, ...]  # Globs and symbols, from the front matter and the sidecar.
    mentions: tuple[str, ...]  # Backticked text in the decision that may be a path.
    decisions: tuple[str, ...]  # The ids of the decisions that it records.
    layers: tuple[tuple[str, ...], ...] = ()  # From the top. None may import one above it.
    bans: tuple[Ban, ...] = ()
    rule_fault: str = ""  # Why its rules cannot be read.
    date: str = ""  # As YYYY-MM-DD, if it gives one.
    # Other ADRs, each as a file's name or a label.
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()

    @property
    def has_rules(self) -> bool:
        return self.is_in_force and bool(self.layers or self.bans)

    @property
    def is_in_force(self) -> bool:
        """A status that cannot be read must not switch the ADR's rules off."""
        return self.status not in _NOT_IN_FORCE

    @property
    def has_unknown_status(self) -> bool:
        return self.is_in_force and self.status not in ("accepted", "")


class AlsoFor(Struct, frozen=True, omit_defaults=True):
    """A further requirement that an acknowledgement is for."""

    spec: str
    requirement: str
    words: str
    clause: str = ""


class Acknowledgement(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A statement that a requirement still holds for code that changed."""

    format: int
    spec: str
    requirement: str  # Empty for the spec as a whole.
    path: str  # Relative to the project.
    symbol: str
    reason: str
    clause: str = ""  # The words of the requirement that were quoted. An agent must give them.
    author: str
    by: Literal["person", "agent"]
    agent: str = ""
    date: str
    words: str  # A digest of the requirement's words at the time.
    fingerprints: dict[str, str]  # Of the symbols that had changed, by name.
    before: dict[str, str] = {}  # Their fingerprints before the change.
    lines: dict[str, str] = {}  # The edit of each, as `drift/line_pairs.py` writes it.
    also: tuple[AlsoFor, ...] = ()  # Where several requirements depend on the changed code.


class Rewrite(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A record that an agent changed or added a requirement, and on what grounds."""

    format: int
    spec: str
    requirement: str
    request: str  # What in the user's request calls for it, by the agent's account.
    old: str = ""  # The words that it replaced. Empty if it only added some.
    new: str = ""
    agent: str
    author: str
    date: str
    words: str  # A digest of the requirement's words afterwards.
    project: str = ""  # Set when it is read.

    @property
    def owner(self) -> tuple[str, str, str]:
        return self.project, self.spec, self.requirement

    @property
    def in_words(self) -> str:
        who = f"An agent ({self.agent or 'unnamed'})"
        return f'{who} rewrote {self.spec} › {self.requirement}, for the request "{self.request}".'
