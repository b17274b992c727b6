import json

from tests.repo import SPEC, spec
from tests.webshop import AUDIT, CART, LOGIN

BILLING = "openspec/specs/billing/spec.md"
KIRO = """\
# Requirements Document

## Requirements

### Requirement 1: Export

**User Story:** As a user, I want my orders, so that I can keep them.

#### Acceptance Criteria

1. WHEN a user asks THEN the system SHALL send a file
2. WHEN the file is large THEN the system SHALL compress it
"""
DELTA = "## ADDED Requirements\n\n### Requirement: Logout\nIt SHALL log out.\n"

# A tool, its other arguments, a filter, what stays with the filter, and what goes.
FILTERS = [
    ("get_spec", {"domain": "auth"}, {"requirement": "Cookie"}, "Cookie", "five failures"),
    ("get_signatures", {}, {"filePattern": "audit"}, "write_row", "lock_out"),
    ("get_route_inventory", {}, {"query": "post /LOGIN"}, "login_view", "checkout_view"),
    ("get_route_inventory", {}, {"filePattern": "none/"}, "routes", "login_view"),
    ("get_env_vars", {}, {"query": "mail"}, "MAIL_HOST", "TAX_RATE"),
    ("get_env_vars", {}, {"filePattern": "shop/tax.*"}, "TAX_RATE", "MAIL_HOST"),
    ("get_file_dependencies", {"filePath": AUDIT}, {"filePattern": "cart"}, CART, LOGIN),
    ("get_file_dependencies", {"filePath": CART}, {"direction": "imports"}, AUDIT, "web/app.py"),
    ("get_subgraph", {"functionName": "login_view"}, {"maxDepth": 1}, "sign_in", "lock_out"),
    ("detect_changes", {}, {"filePattern": "tax"}, "tax_rate", "mail_host"),
    ("structural_diff", {}, {"files": ["shop/tax.py"]}, "tax_rate", "mail_host"),
    ("get_mapping", {}, {"domain": "billing"}, "Invoice", "Lockout"),
    ("audit_spec_coverage", {}, {"domain": "auth"}, "summary", "Invoice"),
    ("audit_spec_coverage", {}, {"domain": "billing"}, "Invoice", "tax_rate"),
    ("get_test_coverage", {}, {"domains": ["billing"]}, "billing", "auth"),
    ("generate_tests", {}, {"domains": ["billing"]}, "billing", "auth"),
    ("search_specs", {"query": "invoice cookie"}, {"domain": "auth"}, "Cookie", "Invoice"),
    ("get_leaf_functions", {}, {"filePattern": "tax"}, "tax_rate", "mail_host"),
    ("find_dead_code", {}, {"filePattern": "tax"}, "tax_rate", "mail_host"),
]


def reader(name):
    return f'import os\n\n\ndef {name}():\n    return os.environ["{name.upper()}"]\n'


def test_each_filter_narrows(webshop, agent):
    webshop.write({"shop/tax.py": reader("tax_rate"), "shop/mail.py": reader("mail_host")})
    webshop.write({BILLING: spec(Invoice="An invoice SHALL be sent.")})
    for tool, arguments, narrowing, stays, goes in FILTERS:
        whole = json.dumps(agent(tool, **arguments))
        part = json.dumps(agent(tool, **arguments, **narrowing))
        assert (goes in whole, stays in part, goes in part) == (True, True, False), (tool, part)


def test_one_requirement_is_found_by_any_of_its_names(webshop, agent):
    webshop.write({".kiro/specs/export/requirements.md": KIRO})
    webshop.write({"openspec/changes/logout/specs/auth/spec.md": DELTA})
    for domain, name, words in [
        ("auth", "Lockout", "five failures"),
        ("auth", " lockout ", "five failures"),
        ("auth", "Requirement: Lockout", "five failures"),
        ("auth", "Logout", "SHALL log out"),
        ("export", "1.2", "SHALL compress"),
    ]:
        assert words in agent("get_spec", domain=domain, requirement=name)["content"], name
    found = agent("get_spec", domain="auth", requirement="Lockout")
    assert (found["specFile"], found["links"]) == (SPEC, [f"{LOGIN}::lock_out"])
    assert (
        "Did you mean 'Lockout'?" in agent("get_spec", domain="auth", requirement="lock")["error"]
    )
