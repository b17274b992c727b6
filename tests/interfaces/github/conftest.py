import pytest

from tests.interfaces.github.runner import Runner
from tests.interfaces.github.server import GitHub


@pytest.fixture
def github(tmp_path):
    with GitHub(tmp_path) as server:
        yield server
        server.shutdown()


@pytest.fixture
def runner(shop, github):
    shop.sh("git switch -qc work")
    return Runner(shop, github)
