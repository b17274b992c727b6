"""Whether a line and a clause speak of the same thing, as many things have one value."""

import math
import re
from collections.abc import Iterator

from openlore_gov.code import line_tokens, roles
from openlore_gov.code.line_tokens import Token
from openlore_gov.drift.changed_text import ChangedText
from openlore_gov.drift.contradictions.records import Alteration
from openlore_gov.foundation.ranking import terms
from openlore_gov.specs.clauses import Clause

# Words that go with any value, and so say nothing about its subject.
_GENERAL_WORDS = (
    "max maximum min minimum default limit count size length number value total least most "
    "ms second minute hour day week byte character item "
    "const let var def fn func function self this return if else int str string new true false "
    "not no public private static final export class status code http error response "
    "最大 最多 最小 最少 至少 上限 默认 預設 既定 限制 数量 數量 "
    "毫秒 分钟 分鐘 小时 小時 時間 错误 錯誤"
)
_LINES_ADDED_OR_REMOVED = 3  # In one hunk.
_LINES_OF_A_FILE = 30  # Among more changed lines, one plain word for another is mostly chance.
_SMALL = ("0", "1", "2")  # Code is full of these.


def is_about(
    title: str, clause: Clause, text: ChangedText, alteration: Alteration, is_linked: bool
) -> bool:
    """`title` is the name of the clause's requirement. A link needs no word in common."""
    if _is_in_a_rewrite(text, alteration):
        return False
    place = text.narrowed_to(alteration.hunk)
    words = terms.stems(f"{title} {clause.in_context}") - terms.stems(
        f"{_GENERAL_WORDS} {alteration.old}"
    )
    line = alteration.hunk.old.start
    on_line = _stems([*place.removed, text.statement_before(line)]) & words
    # English names share no word with a CJK clause, but the line's comment may.
    on_line |= terms.of_cjk("\n".join(text.comment_above(line))) & words
    rivals = [] if is_linked else _rivals(text, alteration)
    # A value that stands alone, as the result of a function in Rust does, is named by its block.
    is_alone = not re.search(r"[^\W\d]", "".join(place.removed))
    own_words = _stems(place.headers[-1:] if is_alone else place.removed) & words
    if any(len(_stems([x]) & words) > len(own_words) for x in rivals):
        return False
    if alteration.kind == "number" and alteration.old in _SMALL:
        # As in "exit with code 2", the line's word may stand just before the number.
        lead_ins = re.findall(rf"((?:\S+ ){{1,3}})\W?{alteration.old}\b", clause.text)
        on_line &= terms.stems(clause.text)
        is_named = is_linked or bool(on_line & _stems(lead_ins))
        return bool(on_line) and (is_named or len(on_line | (_stems(place.headers) & words)) >= 2)
    if is_linked or on_line or _stems([*place.headers, *place.uses]) & words:
        return True
    if alteration.kind == "number":  # The lines beside it are often other settings.
        return _is_rare(float(alteration.old))
    return len(_stems(text.old[max(0, line - 3) : line + 4]) & words) >= 2


def _rivals(text: ChangedText, alteration: Alteration) -> Iterator[str]:
    """The code of the file's other lines that have the same number. One may be what is meant."""
    if alteration.kind != "number":
        return
    syntax = line_tokens.syntax_of(text.edit.change.path)
    tests = roles.inline_test_lines(text.edit.change.path, text.new)
    for line in (x for at, x in enumerate(text.new) if alteration.old in x and at not in tests):
        found = line_tokens.of_line(line, syntax)
        if Token("number", alteration.old) in found:
            yield " ".join(token.text for token in found)


def _is_rare(number: float) -> bool:
    """Such as a port: it is large, and neither round nor a power of two."""
    return number > 1000 and number % 100 != 0 and not math.log2(number).is_integer()


def _is_in_a_rewrite(text: ChangedText, alteration: Alteration) -> bool:
    """Where a block is written anew, a plain value may well have gone to another line."""
    is_word = alteration.kind in ("string", "key", "member", "colour")
    if is_word and len(text.removed) + len(text.added) > _LINES_OF_A_FILE:
        return True
    hunk = next(hunk for hunk in text.hunks if alteration.hunk.old.start in hunk.old)
    return abs(len(hunk.old) - len(hunk.new)) > _LINES_ADDED_OR_REMOVED


def _stems(lines: list[str]) -> set[int]:
    return terms.stems("\n".join(lines))
