"""Whether a clause of a requirement states a value that code has."""

import re

from openlore_gov.drift.contradictions import quantities
from openlore_gov.drift.contradictions.records import Alteration
from openlore_gov.foundation import cjk
from openlore_gov.foundation.ranking import terms
from openlore_gov.specs.clauses import Clause
from openlore_gov.specs.stated_names import QUOTED, is_denied

PLACEHOLDER = r"\$\{.*\}|\{\{[^{}]*\}\}|\{[^{}]*\}|<[\w -]+>|%[sdvq]|\$\w+|(?<=/):\w+"
_PLAIN_LIST = r"\b\w+(?:, \w+)+,? (?:and|or) \w+"
_CJK_AND = r"[、，]? ?(?:[、，和或与與及とや]|或者|以及|または|および) ?|(?<=」)(?=「)"
_CJK_PLAIN_LIST = rf"[a-zA-Z]\w*(?:、\w+)+(?:(?:{_CJK_AND})\w+)?"
_QUOTED_LIST = rf"(?:{QUOTED})(?:(?:,? (?:and|or) |, ?| ?[/|] ?|{_CJK_AND})(?:{QUOTED}))+"
_DISTINCTIVE = r"\w[-_/.]\w|^[-/]+\w|[a-z][A-Z]| \S+ |[^\W\x00-\x7f]{4}"
_EXAMPLE = (
    r"(?i)\b(?:e\.g\.|for example|for instance|such as)[^)]*|(?:例如|比如|例えば|例：)[^)）]*"
)
_DEFAULT = r"(?i)default|omit|unless|默[认認]|缺省|預設|デフォルト|既定|기본"
_CJK_DEFAULT = r"(?:默[认認]|缺省|預設|デフォルト|既定)[值値]?[为為是はで]? ?"
_CJK_BOOLEAN_WORDS = {"true": "启用|啟用|开启|開啟|有効", "false": "禁用|停用|关闭|關閉|無効"}
_WORDS_OF_ANY_SETTING = "default enable use value option config setting bool boolean"
_BOOLEAN_WORDS = {"true": "enabled|on|checked|yes", "false": "disabled|off|unchecked"}


def fact(alteration: Alteration, clause: Clause) -> str | None:
    """The old value in the clause's own words. None also if the clause states the new value too."""
    if alteration.kind == "item":
        return _listed(alteration, clause)
    found = wording(alteration, alteration.old, clause)
    if found is None or alteration.new is None:
        return found
    if wording(alteration, alteration.new, clause):
        return None
    if alteration.kind == "string" and _is_kept(found, alteration.new):
        return None
    return found


def wording(alteration: Alteration, value: str, clause: Clause) -> str | None:
    """How a clause words one side of an alteration. None if it does not state it."""
    if alteration.kind in ("number", "status"):
        return _number(float(value), alteration.unit, clause)
    if alteration.kind == "boolean":
        return _boolean(alteration.labels, value, clause)
    if alteration.kind == "endpoint":
        return _endpoint(value, clause)
    if alteration.kind == "colour":
        return value if occurs(value, clause.text.lower()) and not clause.is_condition else None
    if alteration.kind == "member":  # `Role.READ_ONLY` is stated as `read-only`.
        same = (x for x in _quotes(clause.text) if terms.parts_of(x) == terms.parts_of(value))
        value = next(same, value)
    # Examples, and the parameters in a signature, are no values that the code must have.
    in_force = re.sub(rf"{_EXAMPLE}|(?<=\w)\([\w, ]+\)", "", clause.text)
    found = _spelled(value, in_force) or _as_default(alteration.labels, value, clause)
    if found is None:
        return None
    start = clause.text.find(found)
    if is_denied(clause.text, start, start + len(found)):
        return None
    if clause.is_condition and re.match(r"\d|-\w", found):  # A sample version, date or suffix.
        return None
    return found


def values_like(alteration: Alteration, clause: Clause) -> list[str]:
    """All that a clause states which is of the same kind as the altered value."""
    if alteration.kind in ("number", "status"):
        return [quantity.words for quantity in quantities.find(clause.text)]
    return _quotes(clause.text)


def is_distinctive(text: str) -> bool:
    """Whether it is unlikely to mean anything else: a flag, a route, a code or a message."""
    text = re.sub(PLACEHOLDER, "", text).strip()
    return len(text) >= 5 and re.search(_DISTINCTIVE, text) is not None


def occurs(part: str, whole: str) -> bool:
    """As whole words. A route may be the end of a longer one, as a router adds its prefix."""
    start = "" if part.startswith("/") else r"(?<![\w/-])"
    return re.search(rf"{start}{re.escape(part)}(?![\w/-]|\.\w)", whole, re.ASCII) is not None


def _listed(item: Alteration, clause: Clause) -> str | None:
    """The item, if the clause lists it together with one that the code keeps."""
    runs = list(re.finditer(f"{_QUOTED_LIST}|{_PLAIN_LIST}", clause.text))
    if "、" in clause.text:
        runs += re.finditer(_CJK_PLAIN_LIST, clause.text, re.ASCII)
    for run in runs:
        if is_denied(clause.text, *run.span()):
            continue
        # The last part of `/shop:export` stands for it, and `read-only` for `ReadOnly`.
        items = _quotes(run[0]) or re.findall(r"\w+", cjk.blanked(run[0]))
        written = [re.split("[:/]", item)[-1] for item in items]
        listed = {tuple(terms.parts_of(each)): each for each in written}
        found = listed.get(tuple(terms.parts_of(item.old)))
        if found and any(tuple(terms.parts_of(each)) in listed for each in item.siblings):
            return found
    return None


def _is_kept(quoted: str, new: str) -> bool:
    if quoted.endswith("/"):
        return quoted in new
    # A command that gains a flag is still that command.
    without_new_flags = " ".join(x for x in new.split(" ") if x[:1] != "-" or x in quoted.split())
    return any(occurs(_template(quoted), _template(x)) for x in (new, without_new_flags))


def _quotes(text: str) -> list[str]:
    return [match[match.lastindex or 0] for match in re.finditer(QUOTED, text)]


def _spelled(value: str, text: str) -> str | None:
    """The part of a string or key that a text quotes."""
    template = _template(value)
    if len(re.findall(r"\w", template)) < 2:
        return None
    for quoted in _quotes(text):
        if occurs(value, quoted):
            return value
        if occurs(template, _template(quoted)):
            return quoted
        if piece := _path_piece(template, quoted):
            return piece
        # A message or a flag with more around it, as in `--type <name>`.
        is_message_or_flag = " " in quoted or quoted.startswith("-") or cjk.is_word(quoted)
        if is_message_or_flag and is_distinctive(quoted) and occurs(_template(quoted), template):
            return quoted
    if flag := re.match(r"(?:-\w, ?)?(--[\w-]+)", value):
        value = flag[1]
    # Without quotes, only what no sentence would hold by chance.
    if re.fullmatch(r"[-/]\S{4,}|\S+_\S+|x-\S+|[A-Z]\w*-[A-Z]\S+", value):
        return value if occurs(value, cjk.narrowed(text)) else None
    return None


def _path_piece(template: str, quoted: str) -> str | None:
    """Code builds a path or a name from pieces, such as `"logs"` or `"/build/{file}"`."""
    if re.fullmatch(r"[\w.-]{3,}", template):
        return template if re.search(rf"(^|/){re.escape(template)}/", quoted) else None
    if not re.fullmatch(r"\0?[-/][\w./-]{4,}\0?", template) or "\0" not in template:
        return None
    pattern = re.escape(template).replace("\0", r"[\w.-]+")
    return template.strip("\0") if re.search(rf"{pattern}(?![\w-])", quoted) else None


def _endpoint(value: str, clause: Clause) -> str | None:
    """A router may put a prefix before the route."""
    method, _, route = _template(value).partition(" ")
    pattern = rf"\b{method} \S*{re.escape(route)}(?![\w/-])"
    text = _template(clause.text)
    return value if re.search(pattern, text) or re.search(pattern, cjk.blanked(text)) else None


def _template(text: str) -> str:
    """The same for two messages or routes that differ only in how they write placeholders."""
    return re.sub(PLACEHOLDER, "\0", cjk.narrowed(text).replace("\\n", " ")).strip().rstrip(".。")


def _as_default(labels: tuple[str, ...], value: str, clause: Clause) -> str | None:
    """As in "the mode defaults to strict", where nothing is quoted."""
    if not (re.fullmatch(r"[\w-]{3,}", value) and _setting(labels, clause)):
        return None
    found = re.search(rf"(?i)\bdefault\w* (?:\w+ ){{0,3}}?(?:to|is|be) ({value})\b", clause.text)
    found = found or re.search(rf"{_CJK_DEFAULT}({value})(?![a-zA-Z0-9_-])", clause.text)
    return found[1] if found else None


def _number(value: float, unit: float | None, clause: Clause) -> str | None:
    if clause.is_condition:  # Those give examples.
        return None
    in_force = re.sub(_EXAMPLE, "", clause.text)
    return next((x.words for x in quantities.find(in_force) if x.equals(value, unit)), None)


def _boolean(labels: tuple[str, ...], value: str, clause: Clause) -> str | None:
    """Only the default of a setting that the line names."""
    setting = _setting(labels, clause)
    if not (setting and re.search(_DEFAULT, clause.text)):
        return None
    if re.search(rf"(?i)\b{value}\b", cjk.blanked(clause.text)):
        return value
    if terms.stems(setting) & terms.stems("disable no not skip hide"):
        return None
    words = _BOOLEAN_WORDS[value]
    found = re.search(
        rf"(?i)\b({words}) by default|default\w* (?:to|is|be) ({words})\b", clause.text
    )
    found = found or re.search(f"{_CJK_DEFAULT}({_CJK_BOOLEAN_WORDS[value]})", clause.text)
    return found[found.lastindex or 0] if found else None


def _setting(labels: tuple[str, ...], clause: Clause) -> str:
    """The first name at least half of whose words the clause has. Empty if there is none."""
    in_clause, general = terms.stems(clause.in_context), terms.stems(_WORDS_OF_ANY_SETTING)
    for label in labels:
        words = terms.stems(label) - general
        if words and 2 * len(words & in_clause) >= len(words):
            return label
    return ""
