"""Where links and acknowledgements are read and written."""

from tests.repo import LINKS, LOGIN, SHOP

KIRO = {
    LOGIN: SHOP[LOGIN],
    ".kiro/specs/auth/requirements.md": (
        "### Requirement 1: Lockout\n\n1. WHEN sign-in fails often THEN the system SHALL lock it\n"
    ),
}
ADD = f"openlore link add auth#Lockout {LOGIN}::lock_out"


def test_a_project_without_openspec_gets_no_openspec_folder(repo):
    repo.write(KIRO | {".gitignore": ".openlore/*\n!.openlore/config.json\n"}).commit()
    assert "git ignores .openlore/links/auth.yaml" in repo.sh(ADD, 2)
    repo.sh(f"openlore init; {ADD}")
    assert repo.read(".gitignore").count("config.json") == 1
    repo.commit().edit(LOGIN, ">= 5", "> 5")
    assert repo.found() == ["warning gap Lockout lock_out"]
    assert "Staged .openlore/acks/auth/" in repo.sh("openlore ack --reason 'It still locks.'")
    assert repo.found() == []
    assert not (repo.path / "openspec").exists()


def test_a_links_file_is_edited_where_it_is(shop):
    shop.sh(f"mkdir -p .openlore/links; git mv {LINKS} .openlore/links")
    shop.sh(f"openlore link add auth#Cookie {LOGIN}::greet")
    assert "greet" in shop.read(".openlore/links/auth.yaml")
    assert not (shop.path / LINKS).exists()
