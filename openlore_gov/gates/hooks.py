"""Which gate each git hook runs."""

import os
import sys
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.drift.scope import Scope
from openlore_gov.findings import Verdict
from openlore_gov.gates import push
from openlore_gov.gates.check import Selection, check
from openlore_gov.workspace import Workspace

HOOKS = ("pre-commit", "pre-merge-commit", "pre-push")
# With this set, a hook prints its value and stops, which shows that git can reach the gate.
PROBE = "OPENLORE_HOOK_PROBE"


class Call(Struct, frozen=True):
    hook: str
    arguments: tuple[str, ...]
    from_framework: bool  # The pre-commit framework passes variables in place of git's input.


def run(workspace: Workspace, call: Call, scope: Scope) -> Iterator[Verdict]:
    env = os.environ if call.from_framework else {}
    if call.hook == "pre-push":
        if call.from_framework:
            remote, updates = env.get("PRE_COMMIT_REMOTE_NAME"), push.framework_updates(env)
        else:
            lines = os.fsdecode(sys.stdin.buffer.read())
            remote, updates = next(iter(call.arguments), None), push.read_updates(lines)
        yield from push.judge_push(workspace, remote, updates, scope)
    else:
        base, head = env.get("PRE_COMMIT_FROM_REF"), env.get("PRE_COMMIT_TO_REF")
        yield check(
            workspace, Selection(base=base, head=head) if base else Selection(staged=True), scope
        )
