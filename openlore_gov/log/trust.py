"""Whose word counts, where the config names allowed signers."""

from openlore_gov.cache import digest
from openlore_gov.errors import OpenloreError
from openlore_gov.git import signing
from openlore_gov.workspace import Workspace


class Trust:
    def __init__(self, workspace: Workspace, allowed_signers: bytes | None = None) -> None:
        """With no allowed signers, every event counts."""
        self._workspace = workspace
        self._allowed = allowed_signers

    @property
    def needs_signatures(self) -> bool:
        return self._allowed is not None

    def counts(self, event_id: str, signature: str) -> bool:
        return self._allowed is None or bool(self.signer(event_id, signature))

    def signer(self, event_id: str, signature: str) -> str:
        if not (allowed := self._allowed) or not signature:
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


def _words(event_id: str) -> str:
    return f"openlore event {event_id}"
