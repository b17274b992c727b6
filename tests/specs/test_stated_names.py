"""Which names a requirement states."""

import pytest

from openlore_gov.specs import stated_names
from openlore_gov.specs.formats import openspec


def names(text, title="Export"):
    document = f"## Requirements\n### Requirement: {title}\n{text}\n"
    stated = openspec.read(document).clauses[title]
    return [f"{each.name.kind} {each.name.text}" for each in stated_names.expected(title, stated)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It SHALL accept `--dry-run` and --out.", ["flag --dry-run", "flag --out"]),
        ("It SHALL serve `GET /api/orders/{id}/pay?now=1`.", ["route /api/orders/*/pay"]),
        ("It SHALL serve /api/orders/:id/pay.", ["route /api/orders/*/pay"]),
        ("It SHALL send `X-Request-Id: <id>`.", ["identifier X-Request-Id"]),
        ("It SHALL fail with rate_limited.", ["identifier rate_limited"]),
        ("It SHALL read `cart.maxItems`.", ["identifier cart.maxItems", "identifier maxItems"]),
        ("It SHALL write `~/.shop/cart.json`.", ["file .shop/cart.json"]),
        ('It SHALL say "Your cart is empty: <name>".', ["message Your cart is empty"]),
        ("It SHALL say “There are 3 items in your cart”.", ["message items in your cart"]),
        ("It SHALL run `shop export <file> --zip`.", ["flag --zip"]),
        ("It SHALL be `true`, `404`, `1.2.0-beta.1` or `Given/When/Then` on GitHub.", []),
        ("It SHALL open `https://example.com/a_b`.", []),
        ("It MUST NOT send `x-debug`.", []),
        ("`x-debug` MUST NOT be present.", []),
        ("`--force` MUST NOT ask.", ["flag --force"]),
        ("It SHALL use `new_key` instead of `prior_key`.", ["identifier new_key"]),
        ("It does not retry, but returns `rate_limited`.", ["identifier rate_limited"]),
        ("It SHALL NOT have:\n- `--force`\n\nIt SHALL have `--yes`.", ["flag --yes"]),
        ("It SHALL ignore a `ui_state.toml` from a previous version.", []),
        ("It SHALL read `max_items`. The legacy `max_items` is a number.", []),
        ("Zero occurrences of `max_items` or `min_items` remain.", []),
        ("Zero uses of `max_items` remain, as it reads `item_cap`.", ["identifier item_cap"]),
        ("It SHALL open https://example.com/new?a%5Bsource_branch%5D=b.", []),
        ("Running `grep -r max_items` gives zero matches.", []),
        ("Running `grep -r max_items` gives one match.", ["identifier max_items"]),
        ("The `db_path` fixture SHALL set `max_items`.", ["identifier max_items"]),
        ('It SHALL take --title="A pair of shoes".', ["flag --title"]),
        ('It SHALL say "Made a read-only copy".', ["message Made a read-only copy"]),
        ('It SHALL run "shop pay-all".', ["message shop pay-all", "identifier pay-all"]),
        ("It SHALL report `items_removed`.", ["identifier items_removed"]),
        ("It SHALL NOT have `--force`.\n#### Scenario: Use\n- WHEN `--force` is given", []),
        ("It SHALL do.\n#### Scenario: Deprecated flag\n- WHEN `--force` is given", []),
        (
            "It SHALL send `x-debug`.\n#### Scenario: Quiet\n- THEN it does not send `x-debug`",
            ["identifier x-debug"],
        ),
    ],
)
def test_names_that_must_exist(text, expected):
    assert names(text) == expected


def test_a_requirement_about_what_is_legacy_expects_nothing():
    assert names("It SHALL clean `cart.json` up.", title="Legacy files") == []
