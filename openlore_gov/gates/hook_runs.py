"""Running a hook's gate once for each git command, however many times it is registered.

A hook file, a hook manager and git's config may each start the gate. Each run records what it
judged, and a later run under the same git process does only what is left.
"""

import contextlib
import os

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.foundation import documents
from openlore_gov.foundation.git import hooks, snapshots
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.hooks import GATES, Call

_BOTH_GATES = ("drift", "decisions")


class _Record(Struct, frozen=True):
    event: tuple[str, ...] = ()
    tree: str = ""  # The staged tree that a commit's gate judged.
    blocked: dict[str, bool] = {}  # By part: a gate, and for a push also a ref.


class HookRun:
    def __init__(self, workspace: Workspace, call: Call) -> None:
        call = call.with_stdin()
        self._call = call
        self._git = hooks.running_command()
        hook, subject = _event(workspace, call)
        self._path = os.path.join(workspace.repo.git_dir, "openlore-hook-runs", hook)
        self._event = (self._git or "", subject)
        self._parts = _parts(call)
        self._earlier = self._earlier_run(workspace)

    @property
    def was_blocked(self) -> bool:
        return self._earlier is not None and any(map(self._earlier.blocked.get, self._parts))

    def remaining(self) -> Call | None:
        """The call that does what no earlier run has done, or None if nothing is left."""
        if self._earlier is None:
            return self._call
        left = [part for part in self._parts if part not in self._earlier.blocked]
        if not left:
            return None
        if len(left) == 1 and left[0] in _BOTH_GATES:
            return replace(self._call, only=left[0])
        return self._call

    def record(self, tree: str, *, is_blocked: bool) -> None:
        """Record what this run judged. Failing to do so must not fail the hook."""
        # Some clients run hooks without git. A commit is still made only once, and noted once.
        if self._git is None and self._call.hook != "post-commit":
            return
        earlier = self._earlier.blocked if self._earlier else {}
        blocked = dict.fromkeys(self._parts, is_blocked) | earlier
        record = _Record(self._event, "" if self._call.hook == "pre-push" else tree, blocked)
        with contextlib.suppress(OSError):
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with open(self._path, "wb") as file:
                file.write(msgspec.json.encode(record))

    def _earlier_run(self, workspace: Workspace) -> _Record | None:
        try:
            record = msgspec.json.decode(documents.read_if_there(self._path), type=_Record)
        except (msgspec.DecodeError, OSError):
            return None
        if record.event != self._event:
            return None
        # A formatter between the two runs may have staged something else.
        if record.tree and record.tree != snapshots.of_index(workspace.objects).tree:
            return None
        return record


def _event(workspace: Workspace, call: Call) -> tuple[str, str]:
    """The hook, and what it is run for: one git process can make many commits or pushes."""
    if call.hook == "pre-push":
        url = "".join(call.arguments[1:2])
        if call.from_framework:
            url = os.environ.get("PRE_COMMIT_REMOTE_URL", "")
        return call.hook, ascii(url)
    head = workspace.objects.commit("HEAD")
    oid = head.oid if head else ""
    if call.hook in GATES:
        return "pre-commit", oid  # The pre-commit framework calls a merge's gate by this name too.
    hook = call.stage
    if hook == "post-rewrite":
        # A rebase that ends with a squash runs it as an amend, and again as a rebase.
        return hook, f"{call.rewrite_command!a} {oid}"
    return hook, oid


def _parts(call: Call) -> list[str]:
    """Name the pieces of work that a call stands for, so that each is done once."""
    gates = [call.only] if call.only else list(_BOTH_GATES)
    if call.hook == "pre-push":
        refs = [update.ref for update in call.pushed_updates()]
        # A push can be refused with no ref listed: git does not show what `--mirror` deletes.
        return ["push", *(f"{gate} {ref!a}" for gate in gates for ref in refs)]
    if call.hook in GATES:
        return gates
    if call.hook == "post-rewrite" and not call.from_framework and not (call.stdin or "").strip():
        return []  # This caller passed no input on, and must not stand in for one that does.
    return ["notes"]
