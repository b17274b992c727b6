import json
import re

from openlore_gov.interfaces.ignored_options import PARAMETERS
from openlore_gov.interfaces.mcp.tools import table
from openlore_gov.interfaces.mcp.tools.tool import Caller
from tests.webshop import LOGIN

ALL = table.of_preset()
CALLS = [
    ("orient", {"task": "record a cookie", "full": True}),
    ("orient", {"task": "zebra", "full": True}),
    ("suggest_insertion_points", {"description": "cookie"}),
    ("suggest_insertion_points", {"description": "zebra"}),
    ("analyze_impact", {"symbol": "zebra"}),
    ("verify_claim", {"kind": "safe-to-change", "subject": "record"}),
    (
        "trace_execution_path",
        {"entryFunction": "login_view", "targetFunction": "write_row", "maxDepth": 1},
    ),
    ("record_decision", {"title": "Be kind", "rationale": "So.", "affectedFiles": [LOGIN]}),
    ("prepare_spec_generation", {"domain": "shop/cart"}),
    ("prepare_spec_repair", {"domain": "auth"}),
    ("check_spec_drift", {}),
    ("review_changes", {}),
]


def named_in(text):
    """The tools that a text names. A plain word, such as "why", counts only in backticks."""
    return {name for name in ALL if re.search(rf"\b{name}\b" if "_" in name else f"`{name}`", text)}


def test_every_preset_answers_drift_and_names_only_its_own_tools(webshop, agent):
    webshop.edit(LOGIN, ">= 5", ">= 6")
    for preset in table.PRESETS[1:]:
        tools = table.of_preset(preset)
        drift = {"check_spec_drift", "review_changes", "answer_review", "update_requirement"}
        assert drift <= tools.keys()
        agent.caller = Caller(lacks=frozenset(ALL.keys() - tools.keys()))
        texts = [each.description + json.dumps(each.schema) for each in tools.values()]
        texts += (reason for _, reason in PARAMETERS.values())
        for name, arguments in CALLS:
            if name in tools:
                agent(name, **arguments)
                texts += agent.texts
        assert named_in(" ".join(texts)) <= tools.keys(), preset
