"""A report lists what a change does to the gate itself."""

import pytest

from openlore_gov.drift.scope import Scope
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.gates.check import Selection, check
from tests.repo import CONFIG

ADR = "adr/0001-layers.md"
LAYERS = "---\nstatus: accepted\nlayers: [web, db]\n---\n# Use layers\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"signers": "another key\n"}, [("policy", "The allowed signers change")]),
        ({ADR: LAYERS.replace("web, db", "db, web")}, [("policy", "The rules of ADR-0001 change")]),
        (
            {ADR: LAYERS.replace("accepted", "deprecated")},
            [("adr-retired", "ADR-0001 is no longer in force: Use layers")],
        ),
        ({ADR: LAYERS + "\nMore words.\n"}, []),
    ],
)
def test_changes_to_signers_and_adrs_are_listed(shop, files, expected):
    settings = {CONFIG: {"trust": {"allowedSigners": "signers"}}, "signers": "a key\n"}
    shop.write(settings | {ADR: LAYERS}).commit().write(files)
    with Workspace(str(shop.path)) as workspace:
        survey = check(workspace, Selection(base="HEAD"), Scope(survey=True)).survey
    assert [(change.kind, change.message) for change in survey.rule_changes] == expected
