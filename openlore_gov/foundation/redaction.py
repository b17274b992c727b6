"""Taking secrets out of text, line for line, and leaving code as it is."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import Any

MARK = "[REDACTED]"

_TOKENS = "|".join(
    (
        r"sk-(?=[\w-]{0,200}?[A-Za-z0-9]{16})(?=[\w-]{0,200}?\d)[\w-]{20,}",  # Anthropic, OpenAI
        r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}",  # Stripe
        r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}|glpat-[\w-]{20,}",
        r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",  # AWS
        r"AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{20,}",  # Google
        r"xox[abeprs]-[A-Za-z0-9-]{10,}|hooks\.slack\.com/services/[\w/]{20,}",
        r"(?:npm|hf|gsk)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{40,}",
        r"SG\.[\w-]{20,}\.[\w-]{30,}",  # SendGrid
        r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
        r"eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]*",  # JWT
    )
)
_TOKEN = rf"(?:(?<![\w-])|(?<=^-)|(?<=:-)|(?<=\\n))(?:{_TOKENS})"
_BEGIN = r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)"
_KEY_BLOCK = rf"(?s){_BEGIN}((?:(?!-----BEGIN ).){{0,20000}}?)(?=-----END )"
_CUT_KEY_BLOCK = (
    rf"{_BEGIN}((?:(?:\\[nr]|\s|[^A-Za-z0-9]|(?:Proc-Type|DEK-Info):.*){{1,40}}+"
    r"[A-Za-z0-9+/=]{16,}+)+)"
)
_IN_URL = r"(://[^\s:/@\"']{0,200}:)([^\s/\"']{1,500})(?=@[\w\[])"
_IN_HEADER = r"(\b(?:Bearer|Basic) )([\w.~+/-]{12,}=*)"
_NAME = (
    r"(?P<name>pass(?:word|wd|phrase)|(?<=[_;])(?:pwd|pass)|secret|token|credentials?"
    r"|(?:api|access|account|auth|encryption|master|private|secret|signing)[_-]?key(?:_base)?)"
)
_SIGN = r"""["']?\]?(?: ?: ?[\w&|\[\]' ]{1,30}?(?==)| string)?[ \t]*(?::=|=>|=\s{0,200}+|:)[ \t]*"""
_LEAD = "|".join(
    (
        r"(?:\[\]byte|Buffer\.from|String::from|new String|SecretStr)?\(\s{0,200}+",
        r"""[\w.\[\]"']{1,80}+(?:\([^()\n]{0,80}\))?\s{1,200}+(?:\|\||\?\?|\?:|or)\s{1,200}+""",
        r"""[\w.]{1,40}+\(\s{0,200}+["'][\w.]{1,80}["'],\s{0,200}+(?:default=)?""",  # A fallback.
    )
)
_LITERAL = (
    r"[bru]?(?P<quote>\"{3}|'{3}|[\"'`])\s{0,200}+"
    r"(?P<value>(?:\\.|(?!(?P=quote))[^\\\n]){1,4000}+)(?:\n\s{0,200}+)?(?P=quote)"
)
_QUOTED = rf"(?i){_NAME}{_SIGN}(?:{_LEAD})?{_LITERAL}"
_SET = rf"(?i)\b(?:set|with)\w{{0,20}}?{_NAME}\(\s{{0,200}}+{_LITERAL}"
_BARE = (
    rf"(?im){_NAME}(?P<sign>=|: +| += +)(?P<value>[^\s\"'`;&,()\[\]{{}}<>]{{1,4000}}+)"
    r"(?![(\[{<])"
)
_IN_PROSE = (
    r"(?i)\b(?P<name>pass(?:word|phrase)|secret|token|(?:api|access|secret) key)"
    r"(?: (?:for|of|to)(?: [\w.@-]{1,40}){1,3}?)?(?: (?:is|was)(?: now)?:?|:)? "
    r"""["'`]?(?P<value>[^\s"'`]{5,500}[^\s"'`.,;)])"""
)
_IN_ARGUMENT = (
    r"""(?i)(--(?:password|token|api-key|secret)[= ]["']?"""
    r"""|\bmysql\w* [^\n]{0,200}?(?<= )-p|\bCookie: \w+=|\[REDACTED\][ ,:]+(?=[\w/+]{40}\b)"""
    r"""| (?:-u|--user) [\w.@-]{1,80}:(?!\d+\s))"""
    r"""([^\s"'-][^\s"']{3,500})"""
)
# As in "the --token flag is optional".
_AFTER_AN_OPTIONS_NAME = (
    r"(?:flag|option|argument|parameter|switch|value|with|without|from|when|then|must|should|shall"
    r"|SHALL|MUST|also|only|instead|that|which|takes|accepts|sets|overrides)s?[.,;:)]?"
)
# What follows "password" or "token" in technical writing and in code: a call, a dotted name, a
# format string, a size, or the name of an algorithm or an encoding.
_NO_SECRET = (
    r"(?i)[*&]?[a-z_][a-z_.]*+(?:\d?\.[a-z_][\w.]*+$|\(|=%)|\d+-?(?:bit|byte|char|digit)"
    r"|base\d\d[a-z]*(?:-|$)|(?:sha|md|argon|pbkdf|aes|utf|oauth|ed|x|rsa|[herp]s|hmac-sha|blake|uuidv?|v)"
    r"-?\d+(?:id|b)?(?:[-/(]|$)"
)
_PLACEHOLDER = (
    r"[$%<{*].*|.*(?:\$\{|\{(?:[A-Za-z_][\w.]*)?\}).*|[A-Z]+(?:_[A-Z0-9]+)+|\W+|\[REDACTED\]"
)
_REFERENCE = r"[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+!?|_*[a-z][a-z0-9]*(?:_[a-z0-9]+)+"
_SECRET_VARIABLE = r"(?i)SECRET|PASSW(?:OR)?D|(?:TOKEN|APIKEY|_KEY|_PASS|_PAT|CREDENTIALS?)$"
_HARMLESS_VALUE = r".{0,7}|[a-z]{0,11}|[~.]?/[\w.-]+/.*"


def redact(text: str) -> str:
    """For code, prose and command lines alike."""
    return Redactor().redact(text)


def redact_lines(lines: Iterable[str]) -> list[str]:
    """Together, since one line from the middle of a key looks like nothing."""
    lines = list(lines)
    return redact("\n".join(lines)).split("\n") if lines else []


def redact_diff(lines: Sequence[str]) -> list[str]:
    """Lines that each start with a sign, which would hide a key from the patterns."""
    texts = redact_lines(line[1:] for line in lines)
    return [line[:1] + text for line, text in zip(lines, texts, strict=True)]


class Redactor:
    """For many texts in a row. It looks through the environment only once."""

    def __init__(self) -> None:
        self._own_secrets = sorted(_own_secrets(), key=len, reverse=True)

    def redact(self, text: str) -> str:
        for value in self._own_secrets:
            text = text.replace(value, MARK + "\n" * value.count("\n"))
        text = _without_known_shapes(text)
        # A pattern is compiled only if its words are there: all would take a tenth of a hook.
        if _names_one(text):
            text = _without_named_values(text)
        return re.sub(_IN_ARGUMENT, _argument, text)

    def redact_json(self, value: Any) -> Any:
        """Every string in nested lists and dictionaries, the keys too."""
        if isinstance(value, str):
            return self.redact(value)
        if isinstance(value, dict):
            return {self.redact_json(key): self.redact_json(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.redact_json(item) for item in value]
        return value


def redacted_diff(before: str, after: str, path: str, context: int = 3) -> str:
    """Each side is redacted whole: a few lines from the middle of a key look like nothing."""
    import difflib

    old, new = (redact(each).splitlines() for each in (before, after))
    return "\n".join(difflib.unified_diff(old, new, path, path, n=context, lineterm=""))


def _without_known_shapes(text: str) -> str:
    if "PRIVATE KEY" in text:
        for pattern in (_KEY_BLOCK, _CUT_KEY_BLOCK):
            text = re.sub(pattern, _key_block, text)
    text = re.sub(_TOKEN, MARK, text, flags=re.MULTILINE)
    if "://" in text:
        text = re.sub(_IN_URL, lambda x: x[0] if _is_placeholder(x[2]) else x[1] + MARK, text)
    return re.sub(_IN_HEADER, lambda x: x[1] + MARK if _is_random(x[2]) else x[0], text)


def _without_named_values(text: str) -> str:
    for pattern in (_QUOTED, _SET):
        text = re.sub(pattern, lambda x: _without_value(x) if _is_quoted_secret(x) else x[0], text)
    text = re.sub(_BARE, lambda x: _without_value(x) if _is_bare_secret(x) else x[0], text)
    return re.sub(_IN_PROSE, lambda x: _without_value(x) if _is_told(x) else x[0], text)


def _argument(match: re.Match[str]) -> str:
    option, value = match[1], match[2]
    is_sentence = option.endswith(" ") and re.fullmatch(_AFTER_AN_OPTIONS_NAME, value)
    is_redacted = value.startswith(MARK)
    return match[0] if is_sentence or is_redacted or _is_placeholder(value) else option + MARK


def _names_one(text: str) -> bool:
    folded = text.casefold()
    return any(each in folded for each in ("pass", "pwd", "secret", "token", "credential", "key"))


def _own_secrets() -> set[str]:
    """A common word or a path is left, even as a secret's value: code is full of them."""
    values = (x.strip() for name, x in os.environ.items() if re.search(_SECRET_VARIABLE, name))
    return {each for each in values if not re.fullmatch(_HARMLESS_VALUE, each)}


def _key_block(match: re.Match[str]) -> str:
    if not re.search(r"[A-Za-z0-9+/]{40}", match[2]):
        return match[0]
    return match[1] + MARK + "\n" * match[2].count("\n")


def _without_value(match: re.Match[str]) -> str:
    start, end = match.span("value")
    return match.string[match.start() : start] + MARK + match.string[end : match.end()]


def _is_placeholder(value: str) -> bool:
    return bool(re.fullmatch(_PLACEHOLDER, value)) and not re.match(r"\$\d\w?\$", value)


def _is_random(value: str) -> bool:
    has_digit = any(map(str.isdigit, value))
    humps = len(re.findall(r"[a-z][A-Z]", value))
    return len(value) >= 8 and " " not in value and (has_digit or humps * 5 > len(value) >= 12)


def _is_password(match: re.Match[str]) -> bool:
    """People choose these, so unlike a token one need not look random."""
    return match["name"].lower().startswith(("pass", "pwd", "secret"))


def _is_told(match: re.Match[str]) -> bool:
    value = match["value"]
    if _is_placeholder(value) or value.startswith(MARK[:-1]) or re.search(r"://|^[.~]?/", value):
        return False
    if not value.isascii() or re.match(_NO_SECRET, value):
        return False
    is_mixed = re.search(r"[A-Za-z]", value) and re.search(r"\d|[!@#$%^&*]\w", value)
    return bool(is_mixed) and (_is_password(match) or len(value) >= 12)


def _is_quoted_secret(match: re.Match[str]) -> bool:
    value = match["value"]
    if _is_placeholder(value) or "://" in value:
        return False
    if _is_random(value):
        return True
    is_label = match["name"].lower() in value.lower()
    is_prose = " " in value and match["name"].lower() != "passphrase"
    return _is_password(match) and len(value) > 3 and not (is_label or is_prose)


def _is_bare_secret(match: re.Match[str]) -> bool:
    """Without quotes it may be a variable or a type, unless the line is from a shell or a .env."""
    value = match["value"]
    if _is_placeholder(value) or "://" in value:
        return False
    is_setting = match["sign"] == "=" and (match["name"].isupper() or match["name"].istitle())
    before = match.string[max(0, match.start() - 80) : match.start()]
    is_setting |= match["sign"] == "=" and bool(re.search(r"\w=[^\s,]+ \Z", before))  # A DSN.
    is_argument = match.string.startswith((",", ")"), match.end())
    if is_setting and not is_argument:
        return _is_random(value) or (_is_password(match) and len(value) > 3)
    if re.fullmatch(_REFERENCE, value) or not any(map(str.isdigit, value)):
        return False
    if _is_password(match) and "=" not in match["sign"]:
        return len(value) > 5 and not re.fullmatch(r"(?:[A-Z][a-z]+\d*){2,}", value)
    is_name = value.isidentifier() and len(re.findall(r"\d+", value)) < 2
    return _is_random(value) and not is_name
