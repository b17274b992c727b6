"""Editing a file by line, in its own line endings."""

import re


class Lines:
    def __init__(self, text: str) -> None:
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        self.items = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text[len(self._mark) :])
        ending = re.search(r"\r\n?|\n", text)
        self._newline = ending[0] if ending else "\n"

    def __str__(self) -> str:
        return self._mark + "".join(self.items)

    @property
    def plain(self) -> str:
        """The text with LF endings and no byte order mark. Its lines have the same numbers."""
        return "".join(line.rstrip("\r\n") + "\n" for line in self.items)

    def replace(self, start: int, end: int, text: str) -> None:
        if start and not self.items[start - 1].endswith(("\r", "\n")):
            self.items[start - 1] += self._newline
        self.items[start:end] = [line + self._newline for line in text.split("\n")] if text else []

    def rewrite(self, index: int, text: str) -> None:
        """Replace the text of a line, and keep its ending."""
        self.items[index] = text + self.items[index][len(self.items[index].rstrip("\r\n")) :]

    def add_block(self, before: int, block: str) -> None:
        """Put a block after the last line of text above `before`, with blank lines around it."""
        start = before = min(before, len(self.items))
        while start and not self.items[start - 1].strip():
            start -= 1
        if start > 0:
            block = "\n" + block
        if start == before < len(self.items):  # Text follows, with no blank line before it.
            block += "\n"
        self.replace(start, start, block)
