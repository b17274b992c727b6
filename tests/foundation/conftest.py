import pytest

from openlore_gov.foundation.workspace import Workspace


@pytest.fixture
def workspace(repo):
    with Workspace(str(repo.path)) as opened:
        yield opened
