"""The files and settings that the npm tool openlore left in a project, which we do not use."""

import glob
import json
import os
import posixpath
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.foundation import config, documents
from openlore_gov.foundation.git.repository import Repository

_NO_FEDERATION = "Remove it: each repository is read by itself"
_BLOCKS = {
    "blastRadius": "Remove it: blast_radius is a tool for agents, and never blocks",
    "bundle": "Remove it, and share the graph with: openlore sync --graph",
    "contextInjection": "Remove it: the prompt hook gives learnings, and the agent calls orient",
    "enforcement": "Use gate.policy in its place",
    "governance": "Use decisions.agentApproval in its place",
    "impactCertificate": "Remove it. To guard some files, use decisions.requireFor",
    "panicResponse": "Use guard.mode in its place",
    "secretRedaction": "Remove it: what is sent to a model is always redacted",
    "specStore": _NO_FEDERATION,
}
_AS_INITIALISED = {"mode": "off"}  # The npm tool's `init` writes this `panicResponse`.
_FILES = {
    config.FORMER_FOLDER: "Delete it, once openlore init has run",
    f"{config.FOLDER}/architecture.json": "Move its rules to an ADR's `layers` and `forbid`",
    f"{config.FOLDER}/federation.json": _NO_FEDERATION,
}
_FOR_AGENTS = (
    *(f"{each}/skills/openlore-*" for each in (".claude", ".opencode", ".vibe")),
    ".claude/commands/gsd/openlore-*",
    ".clinerules/workflows/openlore-*",
    ".pi/extensions/openlore.js",
    "_bmad/openlore",
)
_PLUGIN = ".opencode/plugins/agent-guard.ts"  # A name that the user's own file may have.


class Leftover(Struct, frozen=True):
    detail: str
    fix: str


def leftovers(repo: Repository, root: str) -> Iterator[Leftover]:
    path = posixpath.join(root, config.PATH)
    for key, value in _fields(repo.path(path)).items():
        if key in _BLOCKS and value and value != _AS_INITIALISED:
            yield Leftover(f"{key} in {path} has no effect", _BLOCKS[key])
    for name, fix in _FILES.items():
        if os.path.exists(repo.path(path := posixpath.join(root, name))):
            yield Leftover(f"{path} has no effect", fix)
    patterns = [pattern for pattern in _FOR_AGENTS if glob.glob(pattern, root_dir=repo.path(root))]
    plugin = documents.read_if_there(repo.path(posixpath.join(root, _PLUGIN)))
    if b"openlore" in plugin:
        patterns.append(_PLUGIN)
    if names := " ".join(posixpath.join(root, pattern) for pattern in patterns):
        yield Leftover("agents still load files that the npm tool wrote", f"Delete {names}")


def _fields(file: str) -> dict[str, object]:
    """The config's top-level fields. An unreadable one has none, and is reported elsewhere."""
    try:
        fields = json.loads(documents.read_if_there(file))
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}
