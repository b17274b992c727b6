"""A packet as plain text, for an agent or a model.

Every line of a spec or of code is indented and marked, so that none can pass for a heading.
"""

from collections.abc import Iterator
from itertools import groupby

from openlore_gov.foundation.redaction import redact
from openlore_gov.foundation.wording import counted
from openlore_gov.gates.review.records import Excerpt, Item, Packet

_MAX_NAMED = 4  # Of the requirements that are left out.
_MAX_LINE = 240


def render(packet: Packet) -> str:
    """Each excerpt is shown once, and has a number by which later items refer to it."""
    numbers: dict[Excerpt, int] = {}
    uses: set[Excerpt] = set()
    blocks = ["\n".join([*_item(item, numbers), *_uses(item, uses)]) for item in packet.items]
    if packet.left_out:
        names = [_one_line(item.finding.owner_name) for item in packet.left_out[:_MAX_NAMED]]
        more = len(packet.left_out) - len(names)
        listing = "; ".join(names) + (f"; and {more:,} more" if more else "")
        blocks.append(f"Left out for lack of room: {listing}.")
    return "\n\n".join(blocks)


def _item(item: Item, numbers: dict[Excerpt, int]) -> Iterator[str]:
    finding = item.finding
    label = " (history, so it need not hold)" if finding.standing == "history" else ""
    yield _one_line(f"[{finding.handle}] {finding.owner_name}{label}")
    yield _one_line(f"Stated in {finding.source}")
    if finding.kind != "affected":
        yield _one_line(f"{finding.kind}: {redact(finding.message)}")
    yield from (f"  > {passage.text}" for passage in item.passages)
    for path, proposals in groupby(item.proposals, key=lambda each: each.path):
        yield _one_line(f"Reworded by an open change, in {path}")
        yield from (f"  > {proposal.text}" for proposal in proposals)
    if item.passages_left_out:
        yield f"  ({counted(item.passages_left_out, 'more clause')} not shown)"
    if known := [str(numbers[each]) for each in item.excerpts if each in numbers]:
        yield f"See change {', '.join(known)} above."
    for excerpt in item.excerpts:
        if excerpt not in numbers:
            numbers[excerpt] = len(numbers) + 1
            yield _one_line(f"Change {numbers[excerpt]}, at {excerpt.path}:{excerpt.line}")
            yield from _code(excerpt)
    if item.excerpts_left_out:
        yield f"  ({counted(item.excerpts_left_out, 'more change')} not shown)"


def _uses(item: Item, shown: set[Excerpt]) -> Iterator[str]:
    for use in item.uses:
        if use not in shown:
            shown.add(use)
            yield _one_line(f"Used, unchanged, at {use.path}:{use.line}")
            yield from _code(use)


def _code(excerpt: Excerpt) -> Iterator[str]:
    if excerpt.header:
        yield f"  @ {excerpt.header}"
    yield from (f"  {line[0].strip() or '|'} {line[1:]}".rstrip() for line in excerpt.lines)


def _one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _MAX_LINE else f"{text[:_MAX_LINE]}..."
