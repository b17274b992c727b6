import os
import shutil
import sys

import pytest

from tests import warm
from tests.foundation.llm.server import KEY, ModelServer
from tests.repo import Repo
from tests.webshop import FILES, Agent


def pytest_addoption(parser):
    parser.addoption("--cold", action="store_true", help="Start every command afresh.")
    parser.addoption("--campaign", action="store_true", help="Try every fault in every command.")


@pytest.fixture(autouse=True, scope="session")
def _warm(request):
    with warm.serving() as folder:
        Repo.first_on_path = "" if request.config.getoption("cold") else folder + os.pathsep
        yield


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test sees the real home folder, git's settings, or the agent or CI that started it."""
    for name in list(os.environ):
        if name not in ("PATH", "TMPDIR", "LANG", "SYSTEMROOT") and not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n"
        "[init]\ndefaultBranch = main\n[advice]\ndetachedHead = false\n"
        '[protocol "file"]\nallow = always\n[gc]\nauto = 0\n[core]\neditor = true\nfsync = none\n'
    )
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def shop(repo):
    """One spec with two linked requirements, committed on main."""
    return repo.with_shop()


@pytest.fixture
def add_hooks(tmp_path_factory):
    """`hooks install` tries each hook, so it runs once, and what it wrote is copied."""
    model = tmp_path_factory.getbasetemp() / "hooked"
    if not model.exists():
        Repo.create(model).sh("openlore hooks install")

    def add(repo):
        shutil.copytree(model / ".git/hooks", repo.path / ".git/hooks", dirs_exist_ok=True)
        repo.sh(f'git config openlore.python "$(git -C {model} config openlore.python)"')
        return repo

    return add


@pytest.fixture
def hooked(shop, add_hooks):
    return add_hooks(shop)


@pytest.fixture
def teammate(published, add_hooks, tmp_path):
    """A second clone, with hooks, of the remote that `published` pushes to."""
    clone = published.clone("teammate", source=tmp_path / "origin.git")
    clone.sh("git config user.name Teammate")
    return add_hooks(clone)


@pytest.fixture
def published(hooked, tmp_path):
    hooked.sh(f"git init -q --bare {tmp_path}/origin.git")
    hooked.sh(
        f"git remote add origin {tmp_path}/origin.git && git push -qu --no-verify origin main"
    )
    return hooked


@pytest.fixture
def webshop(repo):
    return repo.write(FILES).commit()


@pytest.fixture
def agent_in():
    agents = []

    def start(folder, **options):
        agents.append(Agent(folder, **options))
        return agents[-1]

    yield start
    for each in agents:
        each.session.close()


@pytest.fixture
def agent(repo, agent_in):
    return agent_in(repo.path)


@pytest.fixture
def model_server(monkeypatch):
    """The default provider, for this process and those that it starts."""
    with ModelServer() as server:
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_API_BASE", server.url)
        yield server
