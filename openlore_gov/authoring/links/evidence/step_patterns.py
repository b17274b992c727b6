"""Finding step definitions in source: behave, pytest-bdd, godog, and Cucumber's three."""

import contextlib
import re
import warnings
from collections.abc import Iterator

from msgspec import Struct

_DEFINITION = re.compile(
    r"""^[ \t]*(?P<opening>@(?:\w+\.)?|\w+\.)?
    (?:[Gg]iven|[Ww]hen|[Tt]hen|And|But|[Ss]tep|defineStep)
    (?P<bracket>\(\s*|[ ]+)(?P<parser>(?:\w+\.)*\w+\(\s*)?(?P<prefix>[uUrR]{0,2})
    (?:/(?P<slashed>(?:\\.|[^/\\\n])+)/|%r\{(?P<braced>.+)\}
      |(?P<quote>["'`])(?P<quoted>(?:\\.|(?!(?P=quote))[^\\\n])+)(?P=quote))
    (?:,\s*(?:\w+\.)*(?P<handler>\w+)\s*\))?""",
    re.MULTILINE | re.VERBOSE,
)
_EXPRESSION_PART = re.compile(r"\\(.)|(\{[^{}]*\})|\(([^()]*)\)|(\w+(?:/\w+)+)|(.)")


class Definition(Struct, frozen=True):
    line: int
    pattern: re.Pattern[str]
    is_decorator: bool  # Its code is the function below it.
    handler: str  # The name of its function, if that is defined elsewhere.


def definitions(text: str, *, is_python: bool) -> Iterator[Definition]:
    """One whose regular expression Python cannot read is left out."""
    for match in _DEFINITION.finditer(text):
        is_decorator = (match["opening"] or "").startswith("@")
        is_call_of_step = not match["opening"] and match[0].lstrip()[0].islower()
        if (is_python and not is_decorator) or (is_call_of_step and "defineStep" not in match[0]):
            continue
        with contextlib.suppress(re.error), warnings.catch_warnings(action="ignore"):
            pattern = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", _regex(match, is_python)))
            line = text.count("\n", 0, match.start()) + 1
            yield Definition(line, pattern, is_decorator, match["handler"] or "")


def _regex(match: re.Match[str], is_python: bool) -> str:
    written = match["quoted"]
    if written is None:
        return match["slashed"] or match["braced"]
    if match["quote"] != "`" and "r" not in match["prefix"].lower():
        written = re.sub(r"""\\([\\"'])""", r"\1", written)
    is_regex = written.startswith("^") or written.endswith("$") or "(?P<" in written
    if is_regex or re.search(r"\b(?:re|compile)\(", match["parser"] or ""):
        return written
    if is_python:  # In the format of `parse`, only fields are special. A colon may end a step.
        return f"^{'.*'.join(map(re.escape, re.split(r'{[^{}]*}', written)))}:?$"
    return f"^{_EXPRESSION_PART.sub(_expression_part, written)}$"


def _expression_part(match: re.Match[str]) -> str:
    """Of a Cucumber Expression. A parameter matches anything, as projects define their own."""
    escaped, parameter, optional, alternatives, plain = match.groups()
    if parameter:
        return ".*"
    if optional is not None:
        return f"(?:{re.escape(optional)})?"
    if alternatives:
        return f"(?:{alternatives.replace('/', '|')})"
    return re.escape(escaped or plain)
