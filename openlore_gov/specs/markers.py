"""Reading markers: the links and decision ids that are written inside a spec."""

import re
from collections.abc import Iterator, Mapping

from openlore_gov.code.languages import dialect_of
from openlore_gov.specs import targets
from openlore_gov.specs.markdown import Markdown
from openlore_gov.specs.records import Reference

_MARKER = re.compile(
    r"\s*(?:(?:>|<!--)\s*|(?:[-*+>]\s+)?\*\*)(source files?|implementation)(?:\*\*:|:\*\*|:)(.*)",
    re.IGNORECASE,
)
_DECISION = re.compile(r"(?:> Decision (?:recorded|pointer|ID):|\*\*ID:\*\*)\s*([\w-]+)\s*")
_NAME_IN_FILE = re.compile(r"`([^`]+)`\s+in\s+`([^`]+)`")


def read(document: Markdown, requirements: Mapping[int, str]) -> tuple[list[Reference], set[int]]:
    """The markers' links and the lines they take. `requirements` gives each line's owner."""
    references: list[Reference] = []
    lines: set[int] = set()
    for index, line in document.unfenced():
        if marker := _MARKER.match(line):
            is_spec_wide, rest = marker[1].lower() != "implementation", marker[2]
        elif index - 1 in lines and line.lstrip(" \t>-*").startswith("`") and _only_code(line):
            rest = line.lstrip(" \t>-*")  # The marker above goes on in this line.
        else:
            continue
        owner = "" if is_spec_wide else requirements.get(index, "")
        links = [
            Reference(owner, path, symbol, index + 1, written)
            for path, symbol, written in _targets(rest.partition("-->")[0], is_spec_wide)
        ]
        # A sentence about the implementation is part of the spec's words.
        if links or _only_code(rest):
            references += links
            lines.add(index)
    return references, lines


def decision_ids(document: Markdown) -> tuple[str, ...]:
    """The decisions that have been written back to a spec or an ADR."""
    matches = (_DECISION.fullmatch(line) for _, line in document.unfenced())
    return tuple(dict.fromkeys(match[1] for match in matches if match))


def _only_code(text: str) -> bool:
    """Whether a text is only names in backticks, and no sentence."""
    return not re.sub(r"`[^`]*`|\bin\b|·.*", "", text).strip(" \t,>-*")


def _targets(text: str, is_spec_wide: bool) -> Iterator[tuple[str, str, str]]:
    """The path, the symbol and the written form of each target in a marker."""
    if is_spec_wide:
        text = text.replace("`", "")
    for match in _NAME_IN_FILE.finditer(text):
        yield *targets.split(f"{match[2]}::{match[1]}"), match[0]
    quoted = re.findall(r"`([^`]+)`", _NAME_IN_FILE.sub("", text))
    for token in ",".join(quoted if "`" in text else [text]).split(","):
        written = token.strip()
        first, _, last = written.rpartition("::")
        if first and _is_file(last) and not _is_file(first):
            path, symbol = targets.split(f"{last}::{first}")
        else:
            path, symbol = targets.split(written if first else written.replace("#", "::", 1))
        path = re.sub(r":\d+(-\d+)?$", "", path)
        # A bare symbol could be anywhere, and prose is no link.
        is_prose = " " in path and "`" not in text and not (is_spec_wide and _is_file(path))
        if not is_prose and (_is_file(path) or (is_spec_wide and targets.looks_like_path(path))):
            yield path, "" if re.fullmatch(r"L\d.*", symbol) else symbol, written


def _is_file(text: str) -> bool:
    return targets.looks_like_path(text) and ("/" in text or dialect_of(text) is not None)
