"""A route's path as a regular expression, whichever framework's notation it is in."""

import re

from openlore_gov.graph.inventory.steps import UNKNOWN

ANY_VALUE = "\0"  # In a request's path, a part that is computed when the test runs.

_GROUP = r"\((?:[^()]|\([^()]*\))*\)"
_PARAMETER = re.compile(
    rf"(/?(?:\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|(?::\w+)?{_GROUP}\??|<[^>]*>|\[+[^\]]*\]+[+*]?"
    r"|(?<!\w):\w+\??|\.?\*+\w*))"
)
_REST = re.compile(r"^\{?\*|\.\.\.|:path\}|<path:|\.[*+]")
_NUMBER = re.compile(r"<int:|:int\}|\\d|\[0-9\]")


def literal_parts(path: str) -> list[str]:
    return [part.replace("\\", "") for part in _PARAMETER.split(path.removesuffix("/?"))[::2]]


def without_parameters(path: str, placeholder: str) -> str:
    return _PARAMETER.sub(
        lambda match: f"/{placeholder}" if match[0][0] == "/" else placeholder, path
    )


def pattern_of(path: str, framework: str) -> re.Pattern[str]:
    """It matches paths that have no slash at their end."""
    is_subtree = framework == "net/http" and path.endswith("/")
    pattern = ""
    bare = path.removesuffix("{$}").removesuffix("/?").rstrip("/")
    for nth, part in enumerate(_PARAMETER.split(bare)):
        pattern += _parameter(part, framework) if nth % 2 else re.escape(part.replace("\\", ""))
    if is_subtree:
        pattern += "(?:/.*)?"
    if framework == "rails":
        pattern += r"(?:\.\w+)?"
    return re.compile(pattern)


def _parameter(written: str, framework: str) -> str:
    slash = "/" if written.startswith("/") else ""
    name = written.removeprefix("/")
    if name == UNKNOWN or _REST.search(name):
        return f"(?:{slash}.*)?"
    if framework == "rails" and name.startswith("("):
        return "(?:/?[^/]+)?"
    value = rf"[\d{ANY_VALUE}-]+" if _NUMBER.search(name) and "a-" not in name else "[^/]+"
    return f"(?:{slash}{value})?" if name.endswith("?") else slash + value
