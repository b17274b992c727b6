"""Reading Markdown line by line: its headings, code fences and a digest of its words."""

import bisect
import functools
import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

from openlore_gov.foundation.cache import digest

# OpenSpec reads by line: a fence opens at any indent, and lists and HTML hide no heading.
_BY_LINE = MarkdownIt("zero").enable(["fence", "heading", "lheading"]).disable("inline")
_PROSE = MarkdownIt("commonmark").enable("table")
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
# If one of these follows a leading `---`, that is a horizontal rule and not front matter.
_SPEC_HEADING = re.compile(r"^##\s+(\w+\s+)?requirements\s*$|^###\s*requirement:", re.I | re.M)
_HEADING_START = re.compile(r"^(#{1,6})[^\S\n]+|^(###)(?=requirement:)", re.I | re.M)
_INDENTED_FENCE = re.compile(r"^[^\S\n]+(?=```|~~~)", re.M)


class Section(Struct, frozen=True):
    level: int
    title: str
    start: int  # The index of the heading's line.
    body_end: int  # Where the next heading of any level starts.
    end: int  # Where the next heading of this level or a higher one starts.


class Markdown:
    def __init__(self, text: str, *, underlined_headings: bool = False) -> None:
        matter = _FRONT_MATTER.match(text)
        if matter and _SPEC_HEADING.search(matter[0]):
            matter = None
        self.front_matter = (matter[1] or "") if matter else ""
        if matter:
            text = "\n" * matter[0].count("\n") + text[matter.end() :]
        self.lines = text.split("\n")
        self._fenced: set[int] = set()
        self.open_fence = 0  # The number of the line with a fence that is never closed.
        headings: list[tuple[int, str, int]] = []
        tokens = _BY_LINE.parse(_as_commonmark(text))
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            start, end = token.map or (0, 0)
            if token.type == "fence":
                self._fenced.update(range(start, end))
                inside = token.content.removesuffix("\n").count("\n") + bool(token.content)
                if start + 1 + inside == end:
                    self.open_fence = start + 1
            elif token.type == "heading_open" and following:
                is_underlined = underlined_headings and token.markup in "=-" and end - start == 2
                if is_underlined or self.lines[start].startswith("#" * int(token.tag[1])):
                    headings.append((int(token.tag[1]), following.content, start))
        self.sections = _sections(headings, len(self.lines))

    def unfenced(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        for index in range(start, len(self.lines) if end is None else end):
            if index not in self._fenced:
                yield index, self.lines[index]

    def within(self, section: Section) -> list[Section]:
        first, last = (
            bisect.bisect_left(self.sections, line, key=lambda other: other.start)
            for line in (section.start + 1, section.end)
        )
        return self.sections[first:last]

    def section(self, title: str) -> Section | None:
        """The first section whose title matches a pattern, in any letter case."""
        for section in self.sections:
            if re.fullmatch(title, section.title, re.IGNORECASE):
                return section
        return None

    def paragraph(self, section: Section, skip: set[int]) -> tuple[int, str]:
        """The line number and text of a section's first paragraph."""
        lines: list[tuple[int, str]] = []
        for index, line in self.unfenced(section.start + 1, section.body_end):
            if line.strip("=- \t") and index not in skip:
                lines.append((index, line.strip()))
            elif lines:
                break
        first = lines[0][0] if lines else section.start
        return first + 1, " ".join(line for _, line in lines)

    def text(self, start: int, end: int, skip: set[int]) -> str:
        return "\n".join(self.lines[i] for i in range(start, end) if i not in skip)


def digest_of_words(text: str) -> str:
    """It ignores wrapping, emphasis, bullets, comments and stops."""
    text = without_comments(text)
    # How a paragraph reads depends on the rest of the text only if that defines a link.
    if "]:" in text:
        blocks = _PROSE.parse(text)
        pieces = [_plain([x] if x.children is None else x.children) for x in blocks]
    else:
        blocks = _BLOCKS.parse(text)
        pieces = [_plain_inline(x.content) if x.type == "inline" else _plain([x]) for x in blocks]
    return digest("".join(word.rstrip(".,;:") for word in "".join(pieces).split()).encode())


@functools.lru_cache(maxsize=8192)
def _plain_inline(content: str) -> str:
    """A paragraph is read for its spec and for its requirement, and in each version of the file."""
    return _plain(_PROSE.parseInline(content)[0].children or ())


def _plain(tokens: Iterable[Token]) -> str:
    pieces = []
    for token in tokens:
        spacing = "" if token.type.startswith(("text", "em_", "strong_")) else " "
        pieces += [spacing, token.content, str(token.attrs.get("href", ""))]
    return "".join(pieces)


def without_comments(text: str) -> str:
    """The text with HTML comments blanked, except those quoted as code. Lines keep their places."""
    return re.sub(
        r"`[^`\n]*`|<!--(?:(?!<!--).)*?-->",
        lambda match: match[0] if match[0][0] == "`" else "\n" * match[0].count("\n"),
        text,
        flags=re.DOTALL,
    )


def _as_commonmark(text: str) -> str:
    """Rewrite the headings and fences that only OpenSpec accepts, so that CommonMark does too."""
    text = _HEADING_START.sub(lambda match: f"{match[1] or match[2]} ", text)
    return _INDENTED_FENCE.sub("", text)


def _sections(headings: list[tuple[int, str, int]], length: int) -> list[Section]:
    sections = []
    following = [length] * 7  # By level, where the next heading of that level or above starts.
    for level, title, start in reversed(headings):
        sections.append(Section(level, title, start, following[6], following[level]))
        following[level:] = [start] * (7 - level)
    return sections[::-1]
