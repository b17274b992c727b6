import pytest

from tests.repo import LINKS
from tests.webshop import FILES


@pytest.fixture
def unlinked(repo):
    """The web shop with its spec and no links."""
    return repo.write({x: y for x, y in FILES.items() if x != LINKS}).commit()
