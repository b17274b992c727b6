"""The public Python surface. Every other module is internal and may change."""

from collections.abc import Sequence

from openlore_gov.authoring import ack
from openlore_gov.drift.scope import Scope
from openlore_gov.errors import FileError, OpenloreError
from openlore_gov.findings import Acknowledgement, Finding, Severity, Verdict
from openlore_gov.gates.check import Selection, check
from openlore_gov.workspace import Workspace

__all__ = [
    "Acknowledgement",
    "FileError",
    "Finding",
    "OpenloreError",
    "Verdict",
    "acknowledge",
    "drift",
]


def drift(
    directory: str = ".",
    *,
    staged: bool = False,
    base: str | None = None,
    head: str | None = None,
    debt: bool = False,
    files: Sequence[str] = (),
    domains: Sequence[str] = (),
    fail_on: Severity | None = None,
) -> Verdict:
    """What `openlore drift` reports. `debt` is its `--all`."""
    selection = Selection(staged=staged, base=base, head=head, debt=debt)
    with Workspace(directory) as workspace:
        scope = Scope(
            folder=workspace.repo.prefix, files=(*files,), domains=(*domains,), fail_on=fail_on
        )
        return check(workspace, selection, scope)


def acknowledge(
    directory: str = ".", *, reason: str, target: str | None = None
) -> list[Acknowledgement]:
    """What `openlore ack` does: the acknowledgements are written and staged."""
    with Workspace(directory) as workspace:
        written = ack.acknowledge(workspace, Scope(folder=workspace.repo.prefix), reason, target)
    return [each.acknowledgement for each in written]
