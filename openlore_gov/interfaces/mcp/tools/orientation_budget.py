"""Cutting the answer of `orient` down to a budget, the least useful parts first."""

from collections.abc import Iterator

from openlore_gov.interfaces.mcp.tools.answers import encode
from openlore_gov.interfaces.mcp.tools.tool import CHARACTERS_PER_TOKEN, Json

_EXTRAS = ("provenance", "suggestedTools", "nextSteps", "matchingSpecs")
_DETAILS = ("docstring", "language", "isHub", "isEntryPoint", "fanOut", "riskScore", "alsoInFile")
# Lists are shortened in this order, each time down to the given length. What governs the code
# goes late, after what the agent can ask other tools for.
_SHORTENINGS = (
    ("callPaths", 1),
    ("insertionPoints", 1),
    ("changeCoupling", 1),
    ("relevantFunctions", 3),
    ("callPaths", 0),
    ("insertionPoints", 0),
    ("relevantFunctions", 1),
    ("changeCoupling", 0),
    ("adrs", 1),
    ("decisions", 1),
    ("requirements", 1),
    ("adrs", 0),
    ("decisions", 0),
    ("requirements", 0),
    ("relevantFunctions", 0),
    ("relevantFiles", 1),
)


def cut_to_fit(answer: Json, tokens: int, *, is_strict: bool) -> None:
    """Cut the answer in place. Unless strict, only minor details go, even if it stays too long."""
    # Each step of these generators makes one cut, and yields the name of what it cut.
    cuts = _all_cuts(answer) if is_strict else _minor_cuts(answer)
    left_out: list[str] = []
    while len(encode(answer)) > CHARACTERS_PER_TOKEN * tokens:
        name = next(cuts, None)
        if name is None:
            return
        if name not in left_out:
            left_out.append(name)
        answer["truncated"] = f"Cut to a tokenBudget of {tokens}: {', '.join(left_out)}"


def _minor_cuts(answer: Json) -> Iterator[str]:
    for key in ("provenance", "suggestedTools"):
        if answer.get(key):
            answer[key] = []
            yield key
    for call_path in reversed(answer["callPaths"][1:]):
        if _shorten(call_path, "callees", 0):
            yield "callees"
    for function in reversed(answer["relevantFunctions"][1:]):
        if _shorten(function, "tests", 1):
            yield "tests"
    if _shorten(answer, "insertionPoints", 2):
        yield "insertionPoints"


def _all_cuts(answer: Json) -> Iterator[str]:
    for _ in _minor_cuts(answer):
        pass  # Each turn makes one cut. Together they count as one step.
    yield "details"
    for key in _EXTRAS:
        answer.pop(key, None)
    for function in answer["relevantFunctions"]:
        for key in _DETAILS:
            function.pop(key, None)
    yield "details"
    for key, length in _SHORTENINGS:
        while len(answer.get(key, ())) > length:
            answer[key].pop()
            yield key
    answer["truncated"] = "Cut as far as it can be. Raise tokenBudget"


def _shorten(container: Json, key: str, length: int) -> bool:
    """Shorten a list and count what went under `<key>Omitted`. False if it was short enough."""
    excess = len(container.get(key, ())) - length
    if excess <= 0:
        return False
    del container[key][length:]
    container[f"{key}Omitted"] = container.get(f"{key}Omitted", 0) + excess
    return True
