from openlore_gov import api
from tests.repo import LOGIN


def test_a_decision_recorded_in_one_clone_governs_in_the_other(published, teammate):
    ours, theirs = str(published.path), str(teammate.path)
    name = api.record_decision(ours, title="Greet briefly", rationale="Kinder.", files=[LOGIN])
    assert (api.sync(ours), api.sync(theirs)) == ((1, 0), (0, 1))
    assert [each["id"] for each in api.decisions(theirs)] == [name]
    assert api.why(theirs, target=f"{LOGIN}::greet")["decisions"][0]["title"] == "Greet briefly"
