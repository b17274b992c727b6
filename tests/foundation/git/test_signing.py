import pytest

from openlore_gov.foundation.git import signing
from openlore_gov.foundation.git.repository import GitError


@pytest.fixture
def allowed_signers(repo, tmp_path):
    repo.sh("ssh-keygen -q -t ed25519 -N '' -f ../key")
    repo.sh(f"git config user.signingKey {tmp_path}/key")
    return b"lead@example.invalid " + (tmp_path / "key.pub").read_bytes()


def test_only_a_listed_key_on_the_same_text_has_a_signer(workspace, allowed_signers):
    objects = workspace.objects
    signature = signing.sign(objects, "yes")
    assert signing.signer(objects, signature, "yes", allowed_signers) == "lead@example.invalid"
    for text, claim, allowed in [
        (signature, "no", allowed_signers),
        (signature, "yes", b""),
        (signature.replace("\n\nyes\n", "\n\nno\n"), "no", allowed_signers),
        ("not a commit\n\nyes\n", "yes", allowed_signers),
    ]:
        assert signing.signer(objects, text, claim, allowed) == ""


def test_a_missing_ssh_program_is_an_error_and_not_a_bad_signature(
    repo, workspace, allowed_signers
):
    signature = signing.sign(workspace.objects, "yes")
    repo.sh("git config gpg.ssh.program not-installed")
    with pytest.raises(GitError, match=r"cannot check signatures: .*not-installed"):
        signing.signer(workspace.objects, signature, "yes", allowed_signers)
