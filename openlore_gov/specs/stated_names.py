"""The distinctive names that a requirement spells out: flags, routes, keys, files and messages."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct

from openlore_gov.foundation import cjk
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs import formats, scenario_setup
from openlore_gov.specs.clauses import Clause

# An identifier is any other single name, such as a key, a header, a variable or an error code.
NameKind = Literal["flag", "route", "file", "identifier", "message"]

_MIN_LENGTH = 5
_MIN_MESSAGE_LENGTH = 12
_MIN_CJK_MESSAGE_LETTERS = 6
QUOTED = (
    r"""``(.+?)``|`([^`]+)`|"([^"]+)"|“([^”]+)”|(?<!\w)'([^']+)'(?!\w)"""
    r"""|「`?([^」]+?)`?」|『([^』]+)』|＂([^＂]+)＂|«\s*([^»]+?)\s*»"""
    r"""|(?<![ -~])(?<=\w)'([ -&(-~]+)'(?![a-z])"""  # Straight after a CJK letter.
)
_PLACEHOLDER = r"\$?\{[^{}]*\}|<[^<>]*>|\[[^\[\]]*\]|\.\.\.|…|\*+|(?<![\w-])[NXY](?![\w-])"
_TOKEN = r"(?:\$?\{\w+\}|<[\w-]+>|[\w./~@*:-])+"
_FLAG = r"--[a-zA-Z][\w-]*"
_FILE = (
    r"^\.[a-z]|\.(?:md|txt|json|jsonl|ya?ml|toml|ini|xml|csv|html|css|sql|db|log|lock|sh|pyi?"
    r"|[cm]?[jt]sx?|vue|go|rs|rb|java|kt|swift|dart|cs|php|c|cpp|h)$"
)
_NUMBER_OR_VERSION = r"\W*v?\d+(?:\W|$)"
_COMPOUND = r"[a-zA-Z0-9]_+[a-zA-Z0-9]|[a-z][A-Z]"  # In snake case or camel case.
# Unquoted, a word with inner capitals is as often a brand as a name in the code.
_UNQUOTED_NAME = rf"{_FLAG}|/[\w{{].*/.*|\w+_\w+|[a-z]{{2,}}(?:[A-Z][a-z0-9]+)+"

_RETIRED = (
    r"(?i)\b(?:legacy|deprecated|obsolete|retired|removed|dropped|former(?:ly)?|previously|old"
    r"|superseded|renamed|historical|no longer|(?:previous|earlier|older) (?:version|release))\b"
    r"|已(?:移除|删除|刪除)|[废廢][弃棄止]|[弃棄]用|[旧舊]|不再|遗留|遺留|非推奨|廃止"
)
_DENIAL_BEFORE = (
    r"(?i)(?:\b(?:not|never|no|nor|neither|without|cannot|instead of|rather than|in place of"
    r"|(?:omit|remove|drop|delete|replace)s?)\b|n't\b"
    r"|不[得应應能可会會要再含]|不(?:使用|包含|提供|支持|支援|返回|回傳|存在|允[许許])|禁止|[没沒]有"
    r"|而非|而不是|移除|删除|刪除)"
)
_DENIAL_AFTER = (
    r"(?i)\b(?:(?:not|never)\s+(?:be\s+)?(?:exist|appear|present|used|shown|offered|available"
    r"|accepted|supported|included|exposed|required|rendered|displayed|emitted|sent)|absent|gone)"
    r"|不(?:[得应應再]|存在)*(?:存在|出[现現])|ない|ません|禁止|않|없"
)
# `is_denied` also serves the gate, so what only excuses a lost name has patterns of its own.
_UNWANTED_BEFORE = r"(?i)\bzero (?:occurrences|references|uses) (?:of|to)(?:[\s,]|or|and)*$"
_SEARCH = r"`(?:git )?(?:grep|rg) [^`]*`"
_NOTHING_FOUND = r"(?i)\b(?:zero|no|0) (?:matches|results|hits|occurrences)\b"
_OF_TESTS = r"\s+fixture\b"
_NUMBERED_SAMPLE = r"[a-z]+-[\dA-Z]"  # Such as `user-1` or `branch-A`.
_AFTER_A_FLAG = rf"{_FLAG}[= ]$"
_DISPOSAL = (
    r"\W+(?i:(?:file|is|are|was|has|been|shall|must|be) )*(?i:deleted|moved|relocated|split)\b"
)
_HYPHENATED_WORD = r"[A-Za-z][a-z]*(?:-[a-z]+)+"
_FUNCTION_WORD = r" (?:an?|the|for|of|is|are|and) "
_SENTENCE = r"^(?:GIVEN|WHEN|THEN|AND|Given|When|Then|And)\b|\b(?:SHALL|MUST|shall)\b"
# A denial does not reach across these, as in "does not retry, but returns `rate_limited`".
_NEW_STATEMENT = (
    r"(?a)[;；，]|\b(?:but|when|unless|until|if|while|because|so that|using|(?i:shall|must))\b"
    r"|但|而是"
)


class Name(Struct, frozen=True, array_like=True):
    text: str  # A route or a file may hold placeholders, each written as `*`.
    kind: NameKind


class Mention(Struct, frozen=True):
    name: Name
    is_denied: bool  # The clause says that it is not there, as in "MUST NOT send `x-debug`".


class StatedName(Struct, frozen=True, array_like=True):
    name: Name
    clause: Clause  # The first that states it.


def read(blob: Blob, format_name: str, cache: Cache) -> dict[str, list[StatedName]]:
    """By requirement, the names that it expects to exist."""

    def compute() -> dict[str, list[StatedName]]:
        by_requirement = formats.read(blob, format_name, cache).clauses
        found = {title: expected(title, stated) for title, stated in by_requirement.items()}
        if formats.BY_NAME[format_name].is_executable:
            return {title: _without_samples(names) for title, names in found.items()}
        return found

    key = f"{blob.oid}{format_name}:{blob.path}"
    return cache.remember("stated names", key, dict[str, list[StatedName]], compute)


def expected(title: str, stated: list[Clause]) -> list[StatedName]:
    """The names of one requirement, without those that it forbids or calls legacy or removed."""
    if re.search(_RETIRED, title):
        return []
    found: dict[Name, Clause] = {}
    disowned: set[Name] = set()
    is_only_setup = _setup_test(stated)
    for clause, lead_in in _with_lead_ins(stated):
        is_retired = re.search(_RETIRED, _masked(f"{clause.scenario} {lead_in} {clause.text}"))
        for mention in mentions(clause.text):
            if is_retired:
                disowned.add(mention.name)
            elif not (mention.is_denied or _ends_in_denial(_masked(lead_in))):
                if not is_only_setup(mention.name, clause):
                    found.setdefault(mention.name, clause)
            elif not clause.scenario and mention.name not in found:
                # The scenarios of a ban name it too: "WHEN the user passes `--force`".
                disowned.add(mention.name)
    return [StatedName(name, clause) for name, clause in found.items() if name not in disowned]


def _without_samples(names: list[StatedName]) -> list[StatedName]:
    """Outside a test, a name of this shape is more often real, as `utf-8` is."""
    return [each for each in names if not re.fullmatch(_NUMBERED_SAMPLE, each.name.text)]


def _setup_test(stated: list[Clause]) -> Callable[[Name, Clause], bool]:
    """Tells whether a clause has a name only as test data, or as what the work does away with."""
    inputs = scenario_setup.inputs(stated)
    input_text = "\n".join(clause.text for clause in inputs)
    programs = scenario_setup.programs(stated)
    before_rework = scenario_setup.before_rework(stated)
    text = " ".join(clause.text for clause in stated)
    empty_searches = re.findall(_SEARCH, text) if re.search(_NOTHING_FOUND, text) else []

    def is_only_setup(name: Name, clause: Clause) -> bool:
        if clause in before_rework:
            return True
        if any(search in clause.text and name.text in search for search in empty_searches):
            return True
        if name.kind == "message" and name.text in input_text:
            return True  # In an outcome, it is the input that is echoed.
        return clause in programs and name.kind not in ("flag", "route")

    return is_only_setup


def mentions(text: str) -> Iterator[Mention]:
    """Every name in the text of a clause."""
    prose = _masked(text)
    spans: list[tuple[re.Match[str], list[Name]]] = []
    for quoted in re.finditer(QUOTED, text):
        content = quoted[quoted.lastindex or 0].strip()
        names = list(_single_names(_name_part(content)))
        if not quoted[0].startswith("`"):
            names = [name for name in names if not _is_word_of_sentence(name, content)]
        if quoted[0].startswith("`") or not re.search(_AFTER_A_FLAG, prose[: quoted.start()]):
            names = [*_messages(content), *names]  # The value of a flag is no message.
        spans.append((quoted, names))
    for word in re.finditer(_TOKEN, _without_urls(cjk.blanked(prose))):
        if re.fullmatch(_UNQUOTED_NAME, word[0].rstrip(".:")):
            spans.append((word, list(_single_names(word[0]))))
    for span, names in spans:
        if not names or re.match(_OF_TESTS, text[span.end() :]):
            continue
        is_unwanted = re.search(_UNWANTED_BEFORE, prose[: span.start()]) is not None
        for name in dict.fromkeys(names):
            yield Mention(name, is_unwanted or is_denied(text, *span.span()))


def is_denied(text: str, start: int, end: int) -> bool:
    """Whether a clause says that the name at this place in it is not there."""
    prose = _masked(text)
    rest = re.split(r"[,;，；、。]|\b(?:and|but|when|if)\b", prose[end:])[0]
    return _ends_in_denial(prose[:start]) or re.search(_DENIAL_AFTER, rest) is not None


def is_disposed_of(name: Name, clause: Clause) -> bool:
    """Whether a clause says, straight after a name, that it is deleted or moved."""
    return re.search(re.escape(name.text) + _DISPOSAL, clause.text) is not None


def _with_lead_ins(stated: list[Clause]) -> Iterator[tuple[Clause, str]]:
    """Each clause, with the text that ends in a colon and opens its list, if there is one."""
    lead_in, scenario = "", ""
    for clause in stated:
        is_sentence = re.search(_SENTENCE, clause.text, re.ASCII)
        if is_sentence or clause.scenario != scenario:
            lead_in, scenario = "", clause.scenario
        yield clause, lead_in
        if clause.text.endswith((":", "：")):
            lead_in = clause.text


def _masked(text: str) -> str:
    """The text with its quotations blanked out. Every position stays as it is."""
    return re.sub(QUOTED, lambda quoted: " " * len(quoted[0]), text)


def _without_urls(text: str) -> str:
    return re.sub(r"\b\w+://\S+", lambda url: " " * len(url[0]), text)


def _ends_in_denial(prose: str) -> bool:
    statement = re.split(_NEW_STATEMENT, prose)[-1]
    return any(re.search(_DENIAL_BEFORE, each) for each in {statement, cjk.blanked(statement)})


def _name_part(quotation: str) -> str:
    """A quotation without the CJK text around its names. In a path, such letters are kept."""
    is_path = re.fullmatch(r"[\w.~-]*/[\w./{}:*-]+|[\w-]+\.[a-z]+", quotation)
    return cjk.narrowed(quotation) if is_path else cjk.blanked(quotation)


def _is_word_of_sentence(name: Name, quotation: str) -> bool:
    """As "read-only" is in "This is a read-only copy"."""
    is_plain = re.fullmatch(_HYPHENATED_WORD, name.text) and name.text in _masked(quotation)
    return bool(is_plain and re.search(_FUNCTION_WORD, quotation))


def _messages(quotation: str) -> Iterator[Name]:
    """The runs of several plain words, between any placeholders, values and flags."""
    for piece in re.split(rf"""{_PLACEHOLDER}|["`]|(?<!\w)'|'(?!\w)|\s--?\w\S*|\d+""", quotation):
        text = re.sub(r"^\W+|\W+$", "", piece)
        is_code = re.search(rf"[=(){{}}|/]|{_COMPOUND}", text)
        is_long = " " in text and len(text) >= _MIN_MESSAGE_LENGTH
        if (is_long or sum(map(cjk.is_word, text)) >= _MIN_CJK_MESSAGE_LETTERS) and not is_code:
            yield Name(text, "message")


def _single_names(quotation: str) -> Iterator[Name]:
    for token in re.findall(_TOKEN, re.sub(r"\w+://\S+|</\w+>", " ", quotation)):
        text = re.sub(rf"{_PLACEHOLDER}|(?<=/):\w+", "*", token).rstrip(".:/")
        if re.fullmatch(_FLAG, text):
            yield Name(text, "flag")
        elif len(text.replace("*", "")) < _MIN_LENGTH or re.match(_NUMBER_OR_VERSION, text):
            continue
        elif text.startswith("/"):
            yield Name(text, "route")
        elif re.search(_FILE, text) or ("/" in text and text.islower()):
            yield Name(re.sub(r"^(?:[.~*@]+/)+", "", text), "file")
        elif not re.search("[*/]", text) and re.search(rf"{_COMPOUND}|\w[-.:]\w", text):
            yield Name(text, "identifier")
            # The code seldom has `settings.max_items` in one piece.
            members = (part for part in text.split(".") if re.search(_COMPOUND, part))
            yield from (Name(part, "identifier") for part in members if len(part) >= _MIN_LENGTH)
