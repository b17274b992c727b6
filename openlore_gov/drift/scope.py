"""What the user asked to have judged, and the policy that weighs the findings."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.drift.findings import SEVERITIES, Finding, Kind
from openlore_gov.foundation.config import Config, Severity
from openlore_gov.foundation.git.objects import Commit
from openlore_gov.specs.records import Link

if TYPE_CHECKING:
    from openlore_gov.drift.present import Present


class BaseBranch(Struct, frozen=True):
    """The branch that a change will be merged into, which may have moved on since they parted."""

    head: Commit  # The change's last commit, or the one that it is made on.
    tips: tuple[Commit, ...] | None = None  # None for those of the default branch.


class Scope(Struct, frozen=True, kw_only=True):
    folder: str = ""  # The project that holds this folder is judged, with those inside it.
    files: tuple[str, ...] = ()  # Path prefixes.
    domains: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ()
    fail_on: Severity | None = None
    config: Config | None = None  # It replaces the outermost project's config.
    links: dict[str, list[Link]] | None = None  # In a replay, these replace each project's.
    present: "dict[str, Present]" = {}  # In a rough replay, for each project.
    base_branch: BaseBranch | None = None
    max_files: int | None = None
    # With "ask", a missing decision is asked for, and the decision gate has no findings.
    decisions: Literal["ignore", "ask", "report", "block"] = "ignore"
    # Whether a decision that names no file counts even while nothing is changed yet.
    before_any_change: bool = False
    ranks: bool = True  # If False, `affected` is looked for only if the policy names it.
    follows_dependencies: bool = True  # Into other files.
    is_rough: bool = False  # If set, only linked code that may block is looked at.
    survey: bool = False  # Whether to add a `Survey`, for which every project is read.

    @property
    def is_replay(self) -> bool:
        return self.links is not None

    def has_path(self, path: str) -> bool:
        return not self.files or path.startswith(self.files)

    def has_spec(self, spec: str) -> bool:
        return not self.domains or any(f"{spec}/".startswith(f"{name}/") for name in self.domains)

    def has_kind(self, kind: Kind) -> bool:
        return not self.kinds or kind in self.kinds

    def adr_gaps_block(self, config: Config) -> bool:
        """Whether the policy makes a change to the code that an ADR is linked to block."""
        level = config.gate.policy.get("adr-gap", "info")
        fail_on = self.fail_on or config.gate.fail_on
        return level != "off" and SEVERITIES.index(level) <= SEVERITIES.index(fail_on)

    def weigh(self, findings: Iterable[Finding], config: Config) -> Iterator[Finding]:
        """The findings that are asked for, with the severity that the policy gives them."""
        for finding in findings:
            level = config.gate.policy.get(finding.kind)
            if level == "off" or not self.has_kind(finding.kind) or not self.has_spec(finding.spec):
                continue
            if level and not finding.advisory:
                yield replace(finding, severity=level)
            else:
                yield finding
