import pytest

from tests.authoring.specs.author import answer
from tests.foundation.llm.server import OpenAiServer
from tests.webshop import FILES


@pytest.fixture
def model(monkeypatch):
    with OpenAiServer() as server:
        monkeypatch.setenv("OPENAI_COMPAT_BASE_URL", server.url)
        monkeypatch.setenv("OPENLORE_MODEL", "small")
        server.reply = answer
        yield server


@pytest.fixture
def bare(repo):
    """The web shop with no specs and no ADRs."""
    code = {x: y for x, y in FILES.items() if not x.startswith(("openspec", "adr"))}
    return repo.write(code).commit()
