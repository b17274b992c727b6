"""Escaping a decision's text for Markdown, so that it makes no heading, fence, marker or tag."""

import re


def line(text: str) -> str:
    flat = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())
    return re.sub(r"`[^`]*`|<(?=[A-Za-z!/?])", lambda m: "&lt;" if m[0] == "<" else m[0], flat)


def heading(text: str) -> str:
    """Return a title that does not read as a requirement's heading, and does not end with `#`."""
    return re.sub(r"(?i)^(requirement)\s*:", r"\1 -", line(text)).rstrip("# ") or "Untitled"


def paragraphs(text: str) -> str:
    """Return the text escaped, with each paragraph and each list item on one line."""
    blocks = []
    for block in re.split(r"\n\s*\n", text.strip()):
        first, *items = re.split(r"(?:^|\n)[ \t]*[-*+][ \t]+", block)
        lines = [_escaped(first)] if first.strip() else []
        lines += (f"- {_escaped(item)}" for item in items)
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def code(text: str) -> str:
    return f"`{' '.join(text.replace('`', '').split())}`"


def statement(requirement: str, title: str) -> str:
    """A sentence with the SHALL or MUST that OpenSpec asks for."""
    text = line(requirement)
    if not re.search(r"\b(SHALL|MUST)\b", text):
        text, raised = re.subn(
            r"(?i)\b(shall|must)( not)?\b", lambda m: m[0].upper(), text, count=1
        )
        if not raised:
            is_phrase = text[:1].islower()
            lead = "" if is_phrase else "keep to this decision: "
            text = f"The system SHALL {lead}{text or line(title)}"
    return _escaped(text if text.endswith((".", "!", "?")) else f"{text}.")


def _escaped(text: str) -> str:
    """Escape a start of line that Markdown, or a reader of specs and ADRs, gives a meaning to."""
    flat = re.sub(r"(?i)^((?:status|domains)\s*):", r"\1&#58;", line(text))
    flat = re.sub(r"(?i)^s(?=uper[sc]eded)", lambda m: f"&#{ord(m[0])};", flat)
    flat = re.sub(
        r"(?i)^([*_]{1,2})(?=[\w ]+(?:\1:|:\1))",
        lambda m: "".join(f"&#{ord(c)};" for c in m[0]),
        flat,
    )
    return re.sub(r"^(?=[#>|=+-]|```|~~~)", r"\\", flat)
