import json

from msgspec import Struct

from openlore_gov.foundation import config, llm


class Verdict(Struct):
    """Whether the spec holds."""

    holds: bool
    reasons: tuple[str, ...] = ()


YES = {"holds": True}


def connect(settings=None, *, is_tracked=True, **options):
    parsed = config.parse(json.dumps(settings or {}), config.PATH)
    return llm.connect(parsed, llm.Options(**options), is_tracked=is_tracked)


def ask(settings=None, **options):
    return connect(settings, **options).ask("Judge.", "The code.", Verdict)
