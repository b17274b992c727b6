"""Splitting a text that has git's conflict markers into its two versions."""

import re

_MARKER = re.compile(r"([<|=>])\1{6}(?: |\r?$)")
# The part of the text that each marker leads to. Any other marker is an ordinary line there.
_NEXT_PART = {
    ("shared", "<"): "ours",
    ("ours", "|"): "base",
    ("ours", "="): "theirs",
    ("base", "="): "theirs",
    ("theirs", ">"): "shared",
}


def sides(text: str) -> list[str]:
    """Our version and theirs, or only the text itself if it has no complete conflict."""
    ours: list[str] = []
    theirs: list[str] = []
    part = "shared"
    for line in text.split("\n"):
        if _MARKER.match(line) and (part, line[0]) in _NEXT_PART:
            part = _NEXT_PART[part, line[0]]
            continue
        if part in ("shared", "ours"):
            ours.append(line)
        if part in ("shared", "theirs"):
            theirs.append(line)
    if part != "shared":
        return [text]
    return list(dict.fromkeys(["\n".join(ours), "\n".join(theirs)]))
