"""A stand-in model that answers each stage from what it is shown."""

import re

DOMAINS = {
    "auth": ["shop/auth", "shop/web"],
    "Cart & Orders": ["./shop/cart/", "shop/store/**"],
}


def requirement(name, *code, statement=None):
    scenario = {
        "name": "Use",
        "given": "a shop",
        "when": "it is used",
        "then": ["it works", "ends"],
    }
    return {
        "name": name,
        "statement": statement or f"The shop SHALL do {name}.",
        "scenarios": [scenario],
        "code": list(code),
    }


def answer(system, user, schema):
    if schema["title"] == "Survey":
        purpose = "It does what customers ask for, and keeps a record of all that it did."
        domains = [{"name": x, "purpose": purpose, "paths": y} for x, y in DOMAINS.items()]
        return {"summary": "A shop.", "domains": domains}
    if schema["title"] == "Architecture":
        return {
            "summary": "Layers.",
            "requirements": [requirement("Layers", "shop/web/app.py")],
            "decisions": [
                {"title": "Serve with Flask", "paths": ["shop/web/app.py"]},
                {"title": "Queue with Kafka", "paths": ["shop/queue.py"]},
            ],
        }
    if schema["title"] == "Adr":
        return {
            "context": "It needs HTTP.",
            "decision": "The shop shall use Flask",
            "alternatives": ["Django"],
            "consequences": "Little comes built in.",
        }
    shown = re.findall(r"=== (\S+) ===\nSymbols: (.*)", user)
    targets = [(path, name) for path, names in shown for name in names.split(", ")]
    return {"requirements": [requirement(name, f"{path}::{name}") for path, name in targets]}


def answering(word, reply):
    """The same, except where a stage's request holds this word."""

    def changed(system, user, schema):
        is_meant = schema["title"] == "Requirements" and word in user
        return reply if is_meant else answer(system, user, schema)

    return changed
