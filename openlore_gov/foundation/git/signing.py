"""SSH signatures, made and checked by git so that the user's signing set-up applies.

A signature is the text of a signed commit that has no files. The commit's message is the text that
is being signed.
"""

import os

from openlore_gov.foundation.git.objects import Objects
from openlore_gov.foundation.git.repository import GitError


def sign(objects: Objects, message: str) -> str:
    """Return a signature of the message, made with the user's SSH key."""
    command = ("-c", "gpg.format=ssh", "commit-tree", "-S", "-m", message, objects.empty_tree)
    output = objects.repo.attempt(*command, env=objects.scratch_env)
    if output.code:
        raise GitError(
            f"git cannot sign: {output.first_error}. "
            "Name your SSH key with: git config user.signingKey PATH"
        )
    return objects.read(output.text).decode()


def signer(objects: Objects, signature: str, message: str, allowed_signers: bytes) -> str:
    """Return who signed the message.

    The result is empty if the signature is invalid, or `allowed_signers` does not list its key.
    """
    if signature.partition("\n\n")[2] != f"{message}\n":
        return ""
    repo, env = objects.repo, objects.scratch_env
    store = ("hash-object", "-t", "commit", "-w", "--stdin")
    stored = repo.attempt(*store, stdin=signature.encode(), env=env)
    if stored.code:
        return ""
    file = os.path.join(objects.scratch_dir, "allowed-signers")
    with open(file, "wb") as signers:
        signers.write(allowed_signers)
    # GPG is switched off, or any key in the user's key ring would count as an allowed signer.
    settings = (f"gpg.ssh.allowedSignersFile={file}", "gpg.program=false", "gpg.x509.program=false")
    options = [part for setting in settings for part in ("-c", setting)]
    show = ("log", "--no-walk", "--no-show-signature", "--format=%G?%GS", stored.text, "--")
    checked = repo.attempt(*options, *show, env=env)
    # Without the SSH program nothing was checked. Callers must not cache that as a bad signature.
    if b"cannot run" in checked.stderr:
        raise GitError(f"git cannot check signatures: {checked.first_error}")
    return checked.text[1:] if checked.text.startswith("G") else ""
