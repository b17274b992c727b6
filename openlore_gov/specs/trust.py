"""Signing reviews and checking their signatures, where the config names allowed signers."""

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
        """The signers that a project's config names, or else those of the nearest project above.

        The config is read from the first snapshot, and the file from the first one that has it.
        """
        for folder in (root, *ancestors(root)):
            projects = [Project(snapshot, folder, workspace.cache) for snapshot in policies]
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
            lambda: signing.signer(objects, signature, _signed_text(event_id), allowed),
        )

    def sign(self, event_id: str) -> str:
        signature = signing.sign(self._workspace.objects, _signed_text(event_id))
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
    for project in projects:
        if blob := project.blob(path):
            return documents.read_text(blob).encode()
    raise OpenloreError(f"trust.allowedSigners names {path}, which is not in the repository")


def _signed_text(event_id: str) -> str:
    return f"openlore event {event_id}"
