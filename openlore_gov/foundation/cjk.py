"""Chinese, Japanese and Korean (CJK) text, in which words and names need no spaces around them.

Each function returns at once for ASCII text, as patterns with these ranges are slow to compile.
"""

import re
import unicodedata

_HIRAGANA = "\u3041-\u309f"
_KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
_HAN = "\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HANGUL = "\uac00-\ud7a3"  # Korean has spaces, but none between a name and its particle.
_LETTER = f"[{_HIRAGANA}{_KATAKANA}{_HAN}{_HANGUL}]"
_RUN = f"[{_HIRAGANA}]+|[{_KATAKANA}]+|[{_HAN}]+|[{_HANGUL}]+"
# Letters and punctuation beside which a line may be wrapped without a space.
_UNSPACED = f"[\u3001-\u30ff{_HAN}\uff01-\uff9f]"
# Full-width forms, apart from the punctuation of a sentence, which never belongs to a name.
_NARROW = {
    wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F) if chr(wide) not in "！（），：；？"
}


def is_possible_in(text: str) -> bool:
    """A quick test. If it is false, the text has no CJK letter, punctuation or full-width form."""
    return not text.isascii() and max(text) >= "\u3000"


def is_word(word: str) -> bool:
    """Whether a word of a `separated` text is in one of these scripts."""
    return is_possible_in(word) and re.match(_LETTER, word) is not None


def is_hiragana(word: str) -> bool:
    """In Japanese, those are mostly particles and endings."""
    return "\u3041" <= word[:1] <= "\u309f"


def narrowed(text: str) -> str:
    """With ASCII for full-width letters, digits and signs. Every position stays as it is."""
    return text.translate(_NARROW) if is_possible_in(text) else text


def blanked(text: str) -> str:
    """Narrowed, and with a space for each CJK letter. Every position stays as it is."""
    return re.sub(_LETTER, " ", narrowed(text)) if is_possible_in(text) else text


def normalized(text: str) -> str:
    """With one form of each letter, whatever its width and however its accent is stored."""
    if text.isascii():
        return text
    if is_possible_in(text):
        text = re.sub("[\uff66-\uff9f]+", lambda x: unicodedata.normalize("NFKC", x[0]), text)
    return unicodedata.normalize("NFC", narrowed(text))


def separated(text: str) -> str:
    """Normalized, and with spaces around each run of letters in one CJK script."""
    text = normalized(text)
    return re.sub(_RUN, r" \g<0> ", text) if is_possible_in(text) else text


def spaced(text: str) -> str:
    """Normalized, and with spaces around each CJK letter."""
    text = normalized(text)
    return re.sub(_LETTER, r" \g<0> ", text) if is_possible_in(text) else text


def bigrams(word: str) -> list[str]:
    """Each two neighbouring letters. A word of one letter stands for itself."""
    return [word[at : at + 2] for at in range(max(1, len(word) - 1))]


def unwrapped(text: str) -> str:
    """Without the white space between two Chinese or Japanese characters."""
    if not is_possible_in(text):
        return text
    return re.sub(rf"(?<={_UNSPACED})\s+(?={_UNSPACED})", "", text)


def joined(line: str, next_line: str) -> str:
    """Two lines of a paragraph as one. Chinese and Japanese get no space where they wrapped."""
    return line[:-1] + unwrapped(f"{line[-1:]} {next_line[:1]}") + next_line[1:]
