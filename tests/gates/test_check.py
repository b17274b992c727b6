import pytest

from openlore_gov.foundation.errors import OpenloreError
from tests.repo import LOGIN


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"staged": True, "head": "HEAD"}, "takes no --head"),
        ({"staged": True, "debt": True}, "choose one of"),
        ({"base": "main"}, "main shares no history"),
    ],
)
def test_a_range_that_cannot_be_judged_is_refused(shop, selection, message):
    shop.sh("git checkout -q --orphan other")
    with pytest.raises(OpenloreError, match=message):
        shop.commit("Start again").verdict(**selection)


def test_a_damaged_index_costs_only_the_callers(shop):
    shop.write({".git/openlore/index.sqlite": b"not a database"}).edit(LOGIN, ">= 5", "> 5")
    (gap,) = shop.verdict().findings
    assert (gap.symbol, gap.callers) == ("lock_out", ())
