"""The numbers in a sentence: in digits or in words, and with their units."""

import math
import re

from msgspec import Struct

from openlore_gov.foundation import cjk

# Each unit of time, in seconds.
_SECONDS = {
    r"ms|millis?|milliseconds?|毫秒|ミリ秒|밀리초": 0.001,
    r"s|secs?|seconds?|秒[钟鐘間]?|초": 1,
    r"m|mins?|minutes?|分[钟鐘間]?|분": 60,
    r"h|hrs?|hours?|[个個]?小[时時]|時間|시간": 3600,
    r"d|days?|天|日間?|일": 86_400,
    r"weeks?|[周週]間?|주": 604_800,
}
# For other units, what code may multiply by to hold the same amount.
_FACTORS = {
    r"ki?b|kilobytes?": (1000, 1024),
    r"mi?b|megabytes?": (1000**2, 1024, 1024**2),
    r"gi?b|gigabytes?": (1000**3, 1024, 1024**3),
    r"%|percent": (0.01,),
}
_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = (
    {word: value for value, word in enumerate(_BELOW_TWENTY.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {"twice": 2}
)
_SCALES = {"hundred": 100, "thousand": 1000, "million": 1_000_000}
_WORD = "|".join([*_WORDS, *_SCALES])
_NUMBER = (
    rf"(?ai)(?<![\w.])(?<![a-z]-)(?P<amount>\d(?:\d|[,_](?=\d{{3}}))*(?:\.\d+)?(?!\.?\d)"
    rf"|(?:{_WORD})\b(?:[ -](?:{_WORD})\b)*|an?(?= (?:minute|hour|day|week)\b))"
    r"`?[ -]?(?P<unit>[a-z%]*)"
)
_CJK_DIGITS = dict(zip("一二三四五六七八九两兩", (*range(1, 10), 2, 2), strict=True))
_CJK_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10_000, "萬": 10_000}
_CJK_TIME = "|".join(x for units in _SECONDS for x in units.split("|") if not x.isascii())
# Numerals are also parts of ordinary words, so they count only before a unit or a counter.
_CJK_NUMERAL = (
    r"(?<![第\d])(?<!\d )(?!十分(?![钟鐘間]))"  # Not an ordinal, the 万 of 3万, or "very".
    rf"(?P<amount>[{''.join([*_CJK_DIGITS, *_CJK_SCALES])}]++)"
    rf"(?:(?P<unit>{_CJK_TIME})|(?=[次个個回件条條位]))"
)
_CJK_AFTER_DIGITS = rf"[`」]? ?(?P<scale>[千万萬])?(?P<unit>{_CJK_TIME})?"


class Quantity(Struct, frozen=True):
    words: str  # As it is written, with its unit if that is a known one.
    amount: float
    unit: str  # The word after it, in lower case, whatever that is.

    def equals(self, value: float, unit: float | None = None) -> bool:
        """Whether code may hold it as this value. `unit` is the code's, if that is a known time."""
        if unit and (seconds := seconds_in(self.unit)):
            return math.isclose(self.amount * seconds, value * unit)
        return any(math.isclose(self.amount * factor, value) for factor in _factors(self.unit))


def find(text: str) -> list[Quantity]:
    found = []
    # A full-width comma groups only full-width digits. Between others, it separates two numbers.
    if cjk.is_possible_in(text):
        text = cjk.narrowed(re.sub("(?<=[０-９])，(?=[０-９]{3})", ",", text))
    for match in re.finditer(_NUMBER, text):
        amount, unit = match["amount"].lower(), match["unit"].lower()
        if in_cjk := _with_cjk_unit(text, match):
            found.append(in_cjk)
            continue
        if cjk.blanked(text[match.end() : match.end() + 1]).isalpha():  # The "m" of "5 mètres".
            unit = ""
        has_unit = len(_factors(unit)) > 1
        if amount == "one" and not has_unit:  # It is mostly a pronoun.
            continue
        words = match[0].replace("`", "") if has_unit else match["amount"]
        found.append(Quantity(words, _amount(amount), unit))
    if cjk.is_possible_in(text):
        for match in re.finditer(_CJK_NUMERAL, text):
            if match["unit"] or match["amount"] != "一":  # Alone, it is mostly an article.
                found.append(Quantity(match[0], _cjk_amount(match["amount"]), match["unit"] or ""))
    return found


def _with_cjk_unit(text: str, number: re.Match[str]) -> Quantity | None:
    """The number with the Chinese, Japanese or Korean scale or unit that follows it, if any."""
    if text.isascii():
        return None
    after = re.match(_CJK_AFTER_DIGITS, text[number.end("amount") :])
    if not (after and (after["scale"] or after["unit"])):
        return None
    amount = _amount(number["amount"].lower()) * _CJK_SCALES.get(after["scale"], 1)
    return Quantity(number["amount"] + after[0].lstrip("`」"), amount, after["unit"] or "")


def in_stated_unit(stated: str, old: str, new: str) -> str:
    """A new value in the unit of the stated old one: 3600 after 1800 is "60 minutes"."""
    quantity = next(iter(find(stated)), None)
    if quantity is None or len(_factors(quantity.unit)) == 1 or not quantity.equals(float(old)):
        return new
    amount = f"{quantity.amount * float(new) / float(old):.6g}" if float(old) else new
    if cjk.is_word(quantity.unit):
        return f"{amount}{' ' if ' ' in stated else ''}{quantity.unit}"
    unit = re.search(r"(?i)[a-z%]+$", stated)
    assert unit, "a known unit is part of the words"
    if re.fullmatch(r"(?i)(\w*second|minute|hour|day|week|\w*byte)s?", unit[0]):
        return f"{amount} {unit[0].removesuffix('s')}{'' if amount == '1' else 's'}"
    return f"{amount}%" if unit[0] == "%" else f"{amount} {unit[0]}"


def seconds_in(unit: str) -> float | None:
    """None if it is no unit of time."""
    return next((x for units, x in _SECONDS.items() if re.fullmatch(units, unit.lower())), None)


def _factors(unit: str) -> tuple[float, ...]:
    if seconds := seconds_in(unit):
        return 1, *(seconds / other for other in _SECONDS.values() if other <= max(seconds, 1))
    return 1, *next((x for units, x in _FACTORS.items() if re.fullmatch(units, unit)), ())


def _amount(text: str) -> float:
    if text[0].isdigit():
        return float(re.sub("[,_]", "", text))
    total = group = 0
    for word in re.split("[ -]", text):
        if word == "hundred":
            group = max(group, 1) * 100
        elif word in _SCALES:
            total, group = total + max(group, 1) * _SCALES[word], 0
        else:
            group += _WORDS.get(word, 1)  # Or else it is "a" or "an".
    return total + group


def _cjk_amount(numeral: str) -> float:
    total = digit = 0
    for letter in numeral:
        scale = _CJK_SCALES.get(letter)
        if scale is None:
            digit = _CJK_DIGITS[letter]
        elif scale == 10_000:
            total, digit = max(total + digit, 1) * scale, 0
        else:
            total, digit = total + max(digit, 1) * scale, 0
    return total + digit
