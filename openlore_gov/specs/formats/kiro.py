"""Reading the `requirements.md` of Kiro and cc-sdd.

Headings get translated, so a requirement is known by its number and its structure. The number is
only its position, so it is no part of the requirement's name or words.
"""

import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from openlore_gov.foundation.cache import digest
from openlore_gov.specs import clauses, markdown, sections
from openlore_gov.specs.clauses import Clause
from openlore_gov.specs.formats import names
from openlore_gov.specs.markdown import Markdown, Section
from openlore_gov.specs.outline import Outline, Part, Scenario
from openlore_gov.specs.records import Requirement, Spec
from openlore_gov.specs.words import Words

_NUMBER = r"(?:[A-Z]{1,5}[-_]?){0,2}\d+[A-Za-z]?(?:[-.]\d+)*"
_HEADING = re.compile(
    rf"\W*(?P<label>(?:[^\W\d_]+[ -]+){{0,3}}?|[^\W\d_]+?)#?(?P<number>{_NUMBER})(?![A-Za-z\d])"
    r"[\s*\]]*(?P<stop>[-:：.．)）–—|｜、]*)\s*(?P<title>.*)"
)
_REQUIREMENT = re.compile(r"\b(?:requirement|req)$", re.IGNORECASE)
# `1.`, `1)`, `2.1`, `- **2.1**`, `AC-2.1:` or a bullet.
_CRITERION = re.compile(
    r"(?P<indent> *)(?:(?:[-*+] +)?(?:\*\*)?(?:(?:[A-Z]{1,3}[- ]?)?\d+[A-Z]?\.(?P<minor>\d+)[.:]?"
    r"|(?P<plain>\d+[a-z]?)[.)])(?:\*\*:?)?\s+|(?P<wide>\d+)[．、）]\s*|[-*+] +(?:\[.\] +)?)"
)
_EARS = re.compile(r"(?<![A-Za-z])(?:(?i:shall)|WHEN|THEN|MUST)(?![A-Za-z])")
_LABEL = re.compile(r"^[\s>]*(?:\*\*[^*]+(?:[:：]\s*\*\*|\*\*\s*[:：])|(?i:user story)\s*:)\s*")
_ONLY_A_LABEL = re.compile(
    r"\s*(?:#+ .*|\*\*[^*]+\*\*[:：]?|(?i:acceptance criteria):?|[-*_]{3,})\s*"
)
_WISH = re.compile(r"\bI(?: want| need| would like|'d like)(?: to)? (.+?)(?:,? so that\b|$)", re.I)

_Line = tuple[int, str]  # With its index.


class _Heading(Struct, frozen=True):
    section: Section
    label: str  # `Requirement`, in any language. It may be empty.
    number: str
    title: str
    parent: int  # The index of the line with the heading above it.

    @property
    def style(self) -> tuple[int, str]:
        """What the headings of one series have in common."""
        return self.section.level, self.label.casefold() or re.split(r"\d", self.number)[0]

    def holds(self, other: "_Heading") -> bool:
        return self.section.start < other.section.start < self.section.end

    def overlaps(self, other: "_Heading") -> bool:
        return self == other or self.holds(other) or other.holds(self)


class _Body(Struct, frozen=True):
    lines: list[_Line]  # Without labels, and with a bullet in the place of each number.
    numbers: dict[int, str]  # Of the criterion that starts at each of some indexes, such as `2.1`.
    story: str


def read(text: str, path: str = "") -> Outline:
    document = Markdown(markdown.without_comments(text))
    headings = _requirement_headings(document)
    bodies = [_body(document, heading) for heading in headings]
    stated = [_clauses(body) for body in bodies]
    titles = list(map(_name, headings, bodies, stated))
    all_names = names.distinct(titles, [[clause.text for clause in own] for own in stated])
    ids = names.unshared([_ids(*pair) for pair in zip(headings, bodies, strict=True)])
    parts = list(sections.as_parts(document, {heading.section for heading in headings}))
    purpose = " ".join(parts[0].text.split("\n\n")[0].split()) if parts else ""
    words = [_words(part.text, headings) for part in parts]
    requirements, texts = {}, {"": "\n".join(document.lines)}
    for heading, body, name, own, own_ids in zip(
        headings, bodies, all_names, stated, ids, strict=True
    ):
        section = heading.section
        texts[name] = "\n".join(line for _, line in body.lines).strip() + "\n"
        line = own[0].line if own else section.start + 1
        statement = body.story or (own[0].text if own else name)
        own_words = _words(texts[name], headings)
        is_untitled = name != heading.title
        requirements[name] = Requirement(
            name, line, statement, Words(own_words), own_ids, is_untitled
        )
        words.append(name + own_words)
        written = sections.body(document, section.start, section.end)
        title = section.title if heading.title else f"{section.title}: {name}"
        parts.append(Part("requirements", title, section.start + 1, written, name, _criteria(own)))
    spec = Spec(purpose, Words(digest("".join(sorted(words)).encode())), requirements, (), ())
    parts.sort(key=lambda part: part.line)
    return Outline(spec, dict(zip(all_names, stated, strict=True)), texts, parts)


def _requirement_headings(document: Markdown) -> list[_Heading]:
    """Those that say `Requirement`, or else the series that has the most lists of criteria.

    A further series, such as `NFR-1`, counts if it stands apart and is written in EARS.
    """
    numbered = list(_numbered_headings(document))
    found = _innermost([each for each in numbered if _REQUIREMENT.search(each.label)])
    by_style: dict[tuple[int, str], list[_Heading]] = {}
    for heading in numbered:
        by_style.setdefault(heading.style, []).append(heading)
    with_criteria = {each for each in numbered if _has_criteria(document, each.section)}

    def rank(series: list[_Heading]) -> tuple[int, int]:
        return len(with_criteria.intersection(series)), series[0].section.level

    for series in sorted(by_style.values(), key=rank, reverse=True):
        apart = [each for each in series if not any(map(each.overlaps, found))]
        sure = [each for each in apart if each in with_criteria]
        if found:
            sure = [each for each in sure if _is_in_ears(document, each.section)]
        if sure and 2 * len(sure) >= len(apart):
            parents = {each.parent for each in sure}
            found += [each for each in apart if each.label or each.parent in parents]
    return sorted(found, key=lambda each: each.section.start)


def _numbered_headings(document: Markdown) -> Iterator[_Heading]:
    starts = [-1] * 7  # By level, of the latest heading.
    for section in document.sections:
        starts[section.level] = section.start
        found = _HEADING.fullmatch(section.title.replace("**", ""))
        if not found or section.level == 1:
            continue
        label = found["label"].strip(" -")
        # `Support for 3 languages` has a number, but is not numbered.
        if label and found["title"] and not found["stop"] and " " in label:
            continue
        number = unicodedata.normalize("NFKC", found["number"])
        yield _Heading(section, label, number, found["title"].strip(), max(starts[: section.level]))


def _innermost(headings: list[_Heading]) -> list[_Heading]:
    ordered = sorted(headings, key=lambda each: each.section.start)
    following = [*ordered[1:], None]
    pairs = zip(ordered, following, strict=False)
    return [each for each, after in pairs if not (after and each.holds(after))]


def _has_criteria(document: Markdown, section: Section) -> bool:
    """Whether it has a list in EARS, or a labelled story and then a list under a label."""
    if _is_in_ears(document, section):
        return True
    has_story = has_label = False
    for _, line in document.unfenced(section.start + 1, section.end):
        if _CRITERION.match(line):
            if has_label:
                return True
        elif has_story and _ONLY_A_LABEL.fullmatch(line):
            has_label = True
        elif _LABEL.match(line):
            has_story = True
    return False


def _is_in_ears(document: Markdown, section: Section) -> bool:
    lines = document.unfenced(section.start + 1, section.end)
    return any(_CRITERION.match(line) and _EARS.search(line) for _, line in lines)


def _body(document: Markdown, heading: _Heading) -> _Body:
    start, end = heading.section.start + 1, heading.section.end
    unfenced = dict(document.unfenced(start, end))
    lines, numbers = [], {}
    for index, line in enumerate(document.lines[start:end], start):
        if index not in unfenced:
            pass
        elif _ONLY_A_LABEL.fullmatch(line):
            line = ""
        elif item := _CRITERION.match(line):
            number = item["minor"] or item["plain"] or item["wide"]
            if number and len(item["indent"]) < 3:
                numbers[index] = f"{heading.number}.{unicodedata.normalize('NFKC', number)}"
            line = f"{item['indent']}- {line[item.end() :]}"
        else:
            line = _LABEL.sub("", line)
        lines.append((index, line))
    opening = "\n".join(line for _, line in lines).strip().split("\n\n")[0]
    story = "" if opening.startswith("- ") else opening.split("\n- ")[0]
    return _Body(lines, numbers, " ".join(story.replace("**", "").split()))


def _clauses(body: _Body) -> list[Clause]:
    return [
        replace(clause, number=body.numbers.get(clause.line - 1, ""))
        for clause in clauses.split(body.lines, {})
    ]


def _criteria(stated: list[Clause]) -> tuple[Scenario, ...]:
    """Each criterion is a case to test, as a scenario is."""
    by_line: dict[int, list[Clause]] = {}
    for clause in stated:
        if clause.number:
            by_line.setdefault(clause.line, []).append(clause)
    return tuple(
        Scenario(names.shortened(own[0].text), line, tuple(each.text for each in own), {})
        for line, own in by_line.items()
    )


def _name(heading: _Heading, body: _Body, stated: list[Clause]) -> str:
    """Its title, or else what its story asks for."""
    wish = _WISH.search(body.story)
    summary = names.shortened(wish[1] if wish else body.story or (stated[0].text if stated else ""))
    return heading.title or summary[:1].upper() + summary[1:] or "Untitled"


def _ids(heading: _Heading, body: _Body) -> list[str]:
    labelled = [f"{label} {heading.number}".strip() for label in ("Requirement", heading.label)]
    titled = [f"{each}: {heading.title}" for each in labelled if heading.title]
    return [heading.number, *labelled, *titled, heading.section.title, *body.numbers.values()]


def _words(text: str, headings: list[_Heading]) -> str:
    """The digest leaves out the number in a mention of another requirement."""
    labels = "|".join(sorted({"Requirement", *(re.escape(x.label) for x in headings if x.label)}))
    mention = rf"((?i:{labels})s?) ?{_NUMBER}(?:(?:, ?| and |、){_NUMBER})*"
    return markdown.digest_of_words(re.sub(mention, r"\1", text))
