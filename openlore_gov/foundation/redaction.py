"""Taking secrets out of text, line for line, and leaving code as it is."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import Any

from openlore_gov.foundation import secret_patterns as patterns

MARK = "[REDACTED]"
_TELLING_WORDS = ("pass", "pwd", "secret", "token", "credential", "key", "auth", "login", "connect")
# Each with a piece of text without which it cannot match.
_AROUND_A_LITERAL = (
    ("", patterns.QUOTED),
    ("set", patterns.SET),
    ("with", patterns.SET),
    ("env", patterns.AS_DEFAULT),
    ("getproperty", patterns.AS_DEFAULT),
    ("--", patterns.AFTER_OPTION),
    ("auth", patterns.IN_AUTH_PAIR),
    ("</", patterns.IN_ELEMENT),
)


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
        if _speaks_of_secrets(text):
            text = _without_named_values(text)
            text = re.sub(patterns.TELLING_LINE, _without_scrambled_words, text)
        return re.sub(patterns.IN_ARGUMENT, _argument, text)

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
        for pattern in (patterns.KEY_BLOCK, patterns.CUT_KEY_BLOCK):
            text = re.sub(pattern, _key_block, text)
    text = re.sub(patterns.TOKEN, MARK, text, flags=re.MULTILINE)
    if "://" in text:
        text = re.sub(
            patterns.IN_URL, lambda x: x[0] if _is_placeholder(x[2]) else x[1] + MARK, text
        )
    return re.sub(patterns.IN_HEADER, lambda x: x[1] + MARK if _is_random(x[2]) else x[0], text)


def _without_named_values(text: str) -> str:
    lower_case = text.lower()
    for sign, pattern in _AROUND_A_LITERAL:
        if sign in lower_case:
            text = re.sub(pattern, _without_quoted_secret, text)
    text = re.sub(patterns.BARE, lambda x: _without_value(x) if _is_bare_secret(x) else x[0], text)
    return re.sub(
        patterns.IN_PROSE, lambda x: _without_value(x) if _is_secret_in_prose(x) else x[0], text
    )


def _without_quoted_secret(match: re.Match[str]) -> str:
    return _without_value(match) if _is_quoted_secret(match) else match[0]


def _without_scrambled_words(line: re.Match[str]) -> str:
    def replacement(word: re.Match[str]) -> str:
        runs_of_digits = re.findall(r"\d+", re.sub(patterns.TECHNICAL_TERM, "", word[0]))
        return MARK if len(runs_of_digits) >= 3 else word[0]

    return re.sub(patterns.SCRAMBLED_WORD, replacement, line[0])


def _argument(match: re.Match[str]) -> str:
    option, value = match[1], match[2]
    is_sentence = option.endswith(" ") and re.fullmatch(patterns.AFTER_AN_OPTIONS_NAME, value)
    is_redacted = value.startswith(MARK)
    return match[0] if is_sentence or is_redacted or _is_placeholder(value) else option + MARK


def _speaks_of_secrets(text: str) -> bool:
    folded = text.casefold()
    return any(each in folded for each in _TELLING_WORDS)


def _own_secrets() -> set[str]:
    """A common word or a path is left, even as a secret's value: code is full of them."""
    values = (
        x.strip() for name, x in os.environ.items() if re.search(patterns.SECRET_VARIABLE, name)
    )
    return {each for each in values if not re.fullmatch(patterns.HARMLESS_VALUE, each)}


def _key_block(match: re.Match[str]) -> str:
    if not re.search(r"[A-Za-z0-9+/]{40}", match[2]):
        return match[0]
    return match[1] + MARK + "\n" * match[2].count("\n")


def _without_value(match: re.Match[str]) -> str:
    start, end = match.span("value")
    return match.string[match.start() : start] + MARK + match.string[end : match.end()]


def _is_placeholder(value: str) -> bool:
    return bool(re.fullmatch(patterns.PLACEHOLDER, value)) and not re.match(r"\$\d\w?\$", value)


def _is_random(value: str) -> bool:
    has_digit = any(map(str.isdigit, value))
    humps = len(re.findall(r"[a-z][A-Z]", value))
    return len(value) >= 8 and " " not in value and (has_digit or humps * 5 > len(value) >= 12)


def _is_password(match: re.Match[str]) -> bool:
    """People choose these, so unlike a token one need not look random."""
    name = match["name"].lower()
    return name.startswith(("pass", "pwd", "secret")) or name == "auth"


def _is_secret_in_prose(match: re.Match[str]) -> bool:
    value = match["value"]
    if _is_placeholder(value) or value.startswith(MARK[:-1]) or re.search(r"://|^[.~]?/", value):
        return False
    if not value.isascii() or re.match(patterns.NO_SECRET, value):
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
    if re.fullmatch(patterns.REFERENCE, value) or not any(map(str.isdigit, value)):
        return False
    if _is_password(match) and "=" not in match["sign"]:
        return len(value) > 5 and not re.fullmatch(r"(?:[A-Z][a-z]+\d*){2,}", value)
    is_name = value.isidentifier() and len(re.findall(r"\d+", value)) < 2
    return _is_random(value) and not is_name
