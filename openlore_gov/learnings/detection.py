"""Finding a durable correction in a prompt, with no model."""

import re
from itertools import pairwise, takewhile

from msgspec import Struct

from openlore_gov.learnings import complaints, cues
from openlore_gov.learnings.keywords import terms_of
from openlore_gov.learnings.records import MAX_STATEMENT

_MIN_WEIGHT = 4
_MAX_STATEMENTS = 3
_WORDS_PER_PENALTY = 24  # A convention is short, so a longer sentence loses weight.
# In a longer prompt, "always" and "must" are a specification's words.
_LONG_PROMPT = 1200
_QUOTED = r"(?i)>|\t| {4}(?![-*])|\s*(?:\w*error|warning|remote):"
_IN_QUOTES = r'"[^"]*"|“[^“”]*”'
_END = r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)\s+|(?<=[\u3002\uff01\uff1f])"
_POINTS_BACK = (
    r"^(?:\w+ ){0,2}(?:that|this|it|they)(?:'s|'re| is| are)\b"
    r"|\b(?:do|adopt|follow|keep|to|make|remember) (?:that|this|it)\b(?! (?:a|so)\b)"
)


class _Sentence(Struct, frozen=True):
    text: str
    plain: str  # As the cues read it. Empty if it is a quotation or a pasted log.
    is_item: bool = False  # Of a list.


def statements(prompt: str) -> list[str]:
    """The standing rules that a prompt lays down, in the person's own words."""
    text = re.sub(r'(?s)(```|""").*?(?:\1|\Z)', "", prompt.replace("\u2019", "'"))
    if _has(cues.DISOWNED, text.lower()):
        return []
    sentences = [each for line in text.split("\n") for each in _sentences(line)]
    spans: list[range] = []
    for at, each in enumerate(sentences):
        if each.plain.endswith(":") and _is_lasting(each.plain) and _is_listing(sentences, at):
            items = takewhile(lambda n: sentences[n].is_item, range(at + 1, len(sentences)))
            spans += (range(n, n + 1) for n in items)
            continue
        if len(each.text) > MAX_STATEMENT or (
            len(text) > _LONG_PROMPT and not _is_lasting(each.plain)
        ):
            continue
        is_short = at > 0 and len(each.plain.split()) <= 14
        points_back = is_short and (_has(_POINTS_BACK, each.plain) or _is_bare(each.plain))
        if _weight(each.plain, sentences[at - 1].plain if at else "", points_back) >= _MIN_WEIGHT:
            start, end = at, at + 1
            if points_back:
                start = spans.pop().start if spans and at - 1 in spans[-1] else at - 1
            if end < len(sentences) and _goes_on(each, sentences[end]):
                end += 1
            spans.append(range(start, end))
    found = (_statement([sentences[at] for at in span]) for span in spans)
    return [*filter(None, dict.fromkeys(found))][:_MAX_STATEMENTS]


def outright(prompt: str) -> list[str]:
    """The rules that are proposed with no agent or model to judge them.

    In other prompts, most of what `statements` finds is about the task at hand.
    """
    return statements(prompt) if is_explicit(prompt) else []


def is_explicit(prompt: str) -> bool:
    """Whether a prompt is short and states a rule outright."""
    plain = (each.plain for line in prompt.split("\n") for each in _sentences(line))
    ruling = f"{cues.COMMAND}|{cues.CUSTOM}"
    return len(prompt) <= MAX_STATEMENT and any(
        _is_lasting(text) or _has(ruling, text) for text in plain
    )


def _is_listing(sentences: list[_Sentence], at: int) -> bool:
    """Whether it only introduces a list, as "From now on:" does."""
    return at + 1 < len(sentences) and sentences[at + 1].is_item and _is_bare(sentences[at].plain)


def _sentences(line: str) -> list[_Sentence]:
    if re.match(_QUOTED, line):
        return [_Sentence(text, "")] if (text := line.strip("> \t")) else []
    line, marks = re.subn(r"^(?:\d+[.)]|[-*•]) ", "", line.strip())
    masked = re.sub(_IN_QUOTES, lambda found: "x" * len(found[0]), line)
    ends = [0, *(found.end() for found in re.finditer(_END, masked)), len(line)]
    texts = filter(None, (line[start:end].strip() for start, end in pairwise(ends)))
    return [_Sentence(each, _plain(each), bool(marks)) for each in texts]


def _plain(text: str) -> str:
    text = re.sub(_IN_QUOTES, '""', text.lower()).rstrip(".! ")
    text = re.sub(r"\b(do|does|did|is|ca|wo|should)nt\b", r"\1n't", text)
    return re.sub(r"\b(that|let)s\b", r"\1's", text)


def _weight(sentence: str, before: str, points_back: bool) -> int:
    """Score how much a sentence reads like a standing rule."""
    whole = f"{before}; {sentence}" if points_back else sentence
    is_question = _has(cues.QUESTION, sentence)
    if (is_question and not _has(cues.ASKING, sentence)) or _has(cues.PASSING, whole):
        return 0
    is_lasting, is_craft = _is_lasting(sentence), _has(cues.CRAFT, whole)
    is_obliged, is_absolute = _has(cues.OBLIGATION, sentence), _has(cues.ABSOLUTE, sentence)
    is_habit, is_general = _has(cues.HABIT, sentence), _has(cues.GENERAL, sentence)
    is_firm = _has(cues.FIRM, sentence) and (is_absolute or is_general)
    is_contrast = _has(cues.CONTRAST, f"{before}, {sentence}")
    is_normative = is_obliged or is_absolute or is_habit or is_contrast or is_general
    weights = (
        (5, is_lasting),
        (3, _has(cues.CUSTOM, sentence)),
        (3, is_command := _has(cues.COMMAND, sentence)),
        (2, _has(cues.EVERYWHERE, sentence) and is_normative),
        (2, _has(cues.EACH, sentence) and (is_obliged or is_habit)),
        (2, is_habit),
        (1, is_general),
        (1, is_obliged),
        (1, is_absolute and not is_command),
        (1, is_contrast),
        (1, is_obliged and ((is_general and "should" not in sentence) or is_firm)),
        (-(len(sentence.split()) // _WORDS_PER_PENALTY), not is_lasting),
        (1, is_craft),
        (-2 if is_craft else -4, _has(cues.PRODUCT, whole)),
        (-1 if is_lasting else -3, _has(cues.DOUBT, sentence)),
        (-3, _has(cues.PARTICULAR, sentence) and not is_lasting),
        (-1 if is_command else -2, _has(cues.PERSONAL, sentence) and not is_lasting),
        (-2, is_question and not is_lasting),
    )
    return sum(weight for weight, holds in weights if holds)


def _is_lasting(sentence: str) -> bool:
    return _has(rf"\b(?:{cues.LASTING})|{cues.LASTING_UNSPACED}", sentence)


def _is_bare(sentence: str) -> bool:
    """Whether it only says that something is to last: "Keep that as our convention"."""
    if not _is_lasting(sentence):
        return False
    rest = re.sub(rf"\b(?:{cues.LASTING}|{cues.FILLER}\b)", "", sentence)
    return len(re.findall(r"\w", rest)) < 8


def _goes_on(sentence: _Sentence, following: _Sentence) -> bool:
    """In "No inline styles. Tailwind classes.", the second half says what to do."""
    is_fragment = 0 < len(following.plain.split()) <= 4 and not _has(
        r"\b(?:it|them|that|this|these|thanks?|you\w*|please|pls|now|period|my|i|is)\b|\?",
        following.plain,
    )
    return (is_fragment and not following.is_item) or sentence.text.endswith(":")


def _statement(sentences: list[_Sentence]) -> str:
    texts = (sentence.text for sentence in sentences if not _is_bare(sentence.plain))
    text = complaints.dropped(" ".join(" ".join(texts).split()))
    lead, colon, rest = text.partition(": ")
    is_heading = _is_lasting(f"{lead.lower()}:") and not _has(cues.SINCE, lead.lower())
    if colon and (is_heading or _is_bare(lead.lower())):
        text = rest
    text = re.sub(rf"(?i)^(?:(?:{cues.FILLER}|{cues.PREAMBLE})\b[\s,.:;-]*)+", "", text)
    text = re.sub(rf"(?i)^(?:{cues.LASTING})(?:[,:]| that| to)? (?!(?:and|for|so)\b)", "", text)
    text = text.rstrip("?!, ")
    if len(text) >= MAX_STATEMENT or len(re.findall(r"\w", text)) < 5 or not terms_of(text):
        return ""
    return complaints.dropped(complaints.as_sentence(text))


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text) is not None
