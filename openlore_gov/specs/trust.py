"""Whose word counts, where the config names allowed signers."""

import os

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import digest
from openlore_gov.foundation.errors import OpenloreError
from openlore_gov.foundation.git import signing
from openlore_gov.foundation.git.snapshots import Snapshot
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.specs.project import Project
from openlore_gov.specs.targets import ancestors


class Trust:
    def __init__(self, workspace: Workspace, allowed_signers: bytes | None = None) -> None:
        """With no allowed signers, every event counts."""
        self._workspace = workspace
        self.allowed = allowed_signers

    @classmethod
    def of(cls, workspace: Workspace, root: str, *policies: Snapshot) -> "Trust":
        """A project with no signers of its own has those of the nearest project above it.

        The first snapshot names the file. The others may supply it.
        """
        for folder in (root, *ancestors(root)):
            projects = [Project(each, folder, workspace.cache) for each in policies]
            if (path := projects[0].config.trust.allowed_signers) is not None:
                return cls(workspace, _signers(path, projects))
        return cls(workspace)

    @property
    def needs_signatures(self) -> bool:
        return self.allowed is not None

    def counts(self, event_id: str, signature: str) -> bool:
        return self.allowed is None or bool(self.signer(event_id, signature))

    def signer(self, event_id: str, signature: str) -> str:
        if not (allowed := self.allowed) or not signature:
            return ""
        objects = self._workspace.objects
        return self._workspace.cache.remember(
            "signer",
            f"{event_id}{digest(allowed)}{signature}",
            str,
            lambda: signing.signer(objects, signature, _words(event_id), allowed),
        )

    def sign(self, event_id: str) -> str:
        signature = signing.sign(self._workspace.objects, _words(event_id))
        if not self.counts(event_id, signature):
            raise OpenloreError(
                "your signing key is not among the allowed signers (trust.allowedSigners), "
                "so your review would not count. Ask one of them"
            )
        return signature


def _signers(path: str, projects: list[Project]) -> bytes:
    if os.path.isabs(file := os.path.expanduser(path)):
        with open(file, "rb") as signers:
            return documents.decode(signers.read(), file).encode()
    if blob := next(filter(None, (project.blob(path) for project in projects)), None):
        return documents.read_text(blob).encode()
    raise OpenloreError(f"trust.allowedSigners names {path}, which is not in the repository")


def _words(event_id: str) -> str:
    return f"openlore event {event_id}"
