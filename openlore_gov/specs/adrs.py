"""Parsing an ADR, in any of the dialects: Nygard, MADR, log4brains, archgate and openlore."""

import re

from msgspec.structs import replace
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from openlore_gov.foundation.documents import compose_yaml
from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import adr_lineage, adr_summary, front_matter, markers, rule_text, targets
from openlore_gov.specs.markdown import Markdown, without_comments
from openlore_gov.specs.records import Adr

DECISION = r"(?:\d+\.\s*)?decisions?(?: outcome)?:?"  # The title of that section.

_DATED = re.compile(r"(?:19|20)\d\d([-_.]?)[01]\d\1[0-3]\d")
_NUMBERED = re.compile(r"(?:([a-z]+)[-_]?)?(\d{1,9})(?:[-_. ]+|$)", re.IGNORECASE)
_ENTRY = re.compile(r"\n(?=[\w-]+:)")
_STATUSES = {
    "accepted": "accepted|approved|adopted|active|implemented|decided|amended",
    "superseded": "super[sc]eded|replaced",
    "on hold": "on[ -]hold",
    "proposed": "proposed|pending|(?:in|under) review",
    **{word: word for word in ("draft", "rejected", "deprecated")},
}


def is_dated(name: str) -> bool:
    return _DATED.match(re.sub(r"^adr[-_]?", "", name, flags=re.IGNORECASE)) is not None


def numbering(name: str) -> tuple[str, str, int | None]:
    """The label, series and number that a file's name gives. A date is not a number."""
    stem = name.rpartition(".")[0] or name
    numbered = _NUMBERED.match(stem)
    if numbered and not is_dated(stem):
        series = (numbered[1] or "ADR").upper()
        return f"{series}-{numbered[2]}", series, int(numbered[2])
    return stem, "", None


def is_template(name: str) -> bool:
    stem = name.rpartition(".")[0].lower()
    numbered = None if is_dated(stem) else _NUMBERED.match(stem)
    slug = stem[numbered.end() if numbered else 0 :]
    is_named = numbered or is_dated(stem)
    if slug in ("readme", "index", "template", "adr-template"):
        return True
    return "template" in slug and not is_named


def parse(text: str, name: str) -> Adr | None:
    """The ADR in a file of this name. None for the templates and indexes that share its folder."""
    if is_template(name):
        return None
    label, series, number = numbering(name)
    document = Markdown(without_comments(text), underlined_headings=True)
    matter = _front_matter(document.front_matter)
    closing = _front_matter(front_matter.in_comment(text))
    matter |= {key: matter.get(key, []) + closing.get(key, []) for key in ("files", "not-files")}
    status = _status(document, matter)
    decision = document.section(DECISION)
    if not (series or is_dated(name) or (status and decision)):
        return None
    line, summary = adr_summary.of(document, decision) if decision else (1, "")
    adr = Adr(
        label=label,
        series=series,
        number=number,
        title=_title(document, matter) or name.rpartition(".")[0],
        status=status,
        decision=summary,
        decision_line=line,
        domains=tuple(matter.get("domains") or _domains(document)),
        files=tuple(matter.get("files", ())),
        mentions=_mentions(document, matter.get("not-files", [])),
        decisions=markers.decision_ids(document),
        date=adr_lineage.date([*matter.get("date", ()), _field(document, "date")], name),
        supersedes=adr_lineage.named(document, adr_lineage.SUPERSEDES),
        superseded_by=adr_lineage.named(document, adr_lineage.SUPERSEDED_BY),
    )
    entries = {
        entry.partition(":")[0].lower(): entry for entry in _ENTRY.split(document.front_matter)
    }
    try:
        layers, bans = rule_text.parse(entries)
    except FileError as fault:
        return replace(adr, rule_fault=f"{fault.path}: {fault.problem}")
    return replace(adr, layers=layers, bans=bans)


def _mentions(document: Markdown, not_files: list[str]) -> tuple[str, ...]:
    """The texts in backticks that may be paths, except those listed under `not-files`."""
    refused = {targets.split(written) for written in not_files}
    quoted = (code for _, line in document.unfenced() for code in re.findall(r"`([^`]+)`", line))
    paths = (code for code in quoted if _may_be_path(code) and targets.split(code) not in refused)
    return tuple(dict.fromkeys(paths))


def _may_be_path(code: str) -> bool:
    path = targets.split(code)[0]
    return targets.looks_like_path(path) and path.strip("./*") != ""


def _front_matter(text: str) -> dict[str, list[str]]:
    """The values under each key, which is in lower case. A single value is a list of one."""
    try:
        root = compose_yaml(text, "")
    except FileError:
        return _invalid_front_matter(text)
    if not isinstance(root, MappingNode):
        return {}
    fields = {}
    for key, value in root.value:
        items = value.value if isinstance(value, SequenceNode) else [value]
        scalars = [item.value for item in items if isinstance(item, ScalarNode) and item.value]
        fields[str(key.value).lower()] = scalars
    return fields


def _invalid_front_matter(text: str) -> dict[str, list[str]]:
    """Read each entry by itself: `title: Use X: why` must not cost an ADR its status or files."""
    entries = _ENTRY.split(text)
    if len(entries) == 1:
        key, _, value = text.partition(":")
        return {key.lower(): [value.strip()]}
    fields: dict[str, list[str]] = {}
    for entry in entries:
        fields |= _front_matter(entry)
    return fields


def _title(document: Markdown, matter: dict[str, list[str]]) -> str:
    headings = [section.title for section in document.sections if section.level == 1]
    title = next(iter(matter.get("title", []) + headings), "")
    return re.sub(r"^(?:[a-z]+[- ]?)?\d+\s*[.:\u2013\u2014-]\s+", "", title, flags=re.IGNORECASE)


def _field(document: Markdown, name: str, end: int | None = None) -> str:
    """The value of `Name: value`, bulleted or bold, or of that row or column in a table."""
    lines = [line for _, line in document.unfenced(0, end)]
    for index, line in enumerate(lines):
        if match := re.match(rf"[\s>*+_-]*{name}[*_\s]*:[*_\s]*(.*)", line, re.IGNORECASE):
            return match[1]
        labels = [cell.lower().strip("*_: ") for cell in _cells(line)]
        if name in labels:
            rule, row = [*lines[index + 1 : index + 3], "", ""][:2]
            is_header = "--" in rule and not rule.strip("|-: \t")
            beside = _cells(line)[labels.index(name) + 1 :]
            below = _cells(row)[labels.index(name) :]
            is_column = is_header and not (beside and _known_status(beside[0]))
            return next(iter(below if is_column else beside), "")
    return ""


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().strip("|").split("|")] if "|" in line else []


def _status(document: Markdown, matter: dict[str, list[str]]) -> str:
    section = document.section(r"(?:\d+\.\s*)?status:?")
    heading = document.section(r"status:.+")
    # A `Status:` further down is about something else.
    header_end = next((later.start for later in document.sections[1:] if later.level > 1), None)
    if matter.get("status"):
        lines = matter["status"]
    elif section:
        lines = [line for _, line in document.unfenced(section.start + 1, section.body_end)]
    else:
        lines = [
            heading.title[len("status:") :] if heading else _field(document, "status", header_end)
        ]
    lines = [line for line in lines if re.search(r"\w", line)]
    header = [line for _, line in document.unfenced(0, header_end)]
    # "Superseded in part by" and "Amended by" leave the rest of the decision standing.
    if any(re.match(r"[\W_]*super[sc]eded[ -]by", line, re.IGNORECASE) for line in lines + header):
        return "superseded"
    known = next((status for status in map(_known_status, lines) if status), "")
    if known or not lines or re.match(r"[\W_]*(super[sc]edes|amends)", lines[0], re.IGNORECASE):
        return known
    return lines[0].strip(" \t*_`").lower()


def _known_status(text: str) -> str:
    text = text.lower()
    if re.match(r"[\W_]*(super[sc]eded in part|part(ial)?ly super[sc]eded)", text):
        return "accepted"
    if re.search(r"(?<!partly )(?<!partially )super[sc]eded by", text):
        return "superseded"
    start = r"[\W_]*(?:status\W+)?(?:\d[\d-]+\W+)?"
    matching = (key for key, words in _STATUSES.items() if re.match(rf"{start}(?:{words})", text))
    return next(matching, "")


def _domains(document: Markdown) -> list[str]:
    names = (name.strip(" \t`*_") for name in _field(document, "domains").split(","))
    return [name for name in names if name and name.lower() not in ("none", "n/a")]
