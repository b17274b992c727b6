"""SSH signatures, made and checked by git so that the user's signing set-up applies.

A signature is the text of a signed commit that has no files, and the signed words as its message.
"""

import os

from openlore_gov.foundation.git.objects import Objects
from openlore_gov.foundation.git.repository import GitError


def sign(objects: Objects, words: str) -> str:
    command = ("-c", "gpg.format=ssh", "commit-tree", "-S", "-m", words, objects.empty_tree)
    made = objects.repo.attempt(*command, env=objects.scratch_env)
    if made.code:
        raise GitError(
            f"git cannot sign: {made.first_error}. "
            "Name your SSH key with: git config user.signingKey PATH"
        )
    return objects.read(made.text).decode()


def signer(objects: Objects, signature: str, words: str, allowed_signers: bytes) -> str:
    """Who signed these words, if the allowed signers list their key. Otherwise empty."""
    if signature.partition("\n\n")[2] != f"{words}\n":
        return ""
    repo, env = objects.repo, objects.scratch_env
    store = ("hash-object", "-t", "commit", "-w", "--stdin")
    stored = repo.attempt(*store, stdin=signature.encode(), env=env)
    if stored.code:
        return ""
    file = os.path.join(objects.scratch_dir, "allowed-signers")
    with open(file, "wb") as signers:
        signers.write(allowed_signers)
    # A key in the user's GPG ring is not thereby an allowed signer.
    settings = (f"gpg.ssh.allowedSignersFile={file}", "gpg.program=false", "gpg.x509.program=false")
    options = [part for setting in settings for part in ("-c", setting)]
    show = ("log", "--no-walk", "--no-show-signature", "--format=%G?%GS", stored.text, "--")
    checked = repo.attempt(*options, *show, env=env)
    if b"cannot run" in checked.stderr:  # That is no answer, and must not be remembered as one.
        raise GitError(f"git cannot check signatures: {checked.first_error}")
    return checked.text[1:] if checked.text.startswith("G") else ""
