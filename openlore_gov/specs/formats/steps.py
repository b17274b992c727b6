"""Finding Given, When and Then steps in prose, on one line or several."""

import re
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.specs.formats.items import BULLET, Lines, is_placeholder
from openlore_gov.specs.outline import Scenario

_KEYWORD = re.compile(r"(\*\*|__)?(given|when|then|and|but)\b", re.IGNORECASE)
_NEXT_STEP = re.compile(r"(?i)(?<=\S) +(?=\*\*(?:when|then|and|but):?\*\*)|(?<=[,;]) +(?=[wt]hen )")
# As in `**Lockout.** Given ...`.
_AFTER_LABEL = re.compile(r"(?<=[*.:—-]) +(?=(?:\*\*)?Given\b)")


class Run(Struct):
    """The steps from one Given to the next. Each has the index of its line."""

    start: int  # These two are positions in the body.
    end: int
    label: str  # What stands before the Given on its line.
    steps: Lines

    @property
    def scenario(self) -> Scenario:
        """It is named after its When step."""
        steps = tuple(text.replace("**", "").rstrip(",; ") for _, text in self.steps)
        name = next((step for step in steps if step.lower().startswith("when")), steps[0])
        return Scenario(name, self.steps[0][0] + 1, steps, {})


def runs(body: Lines) -> list[Run]:
    """Only those that come to a Then."""
    return [
        run
        for run in _from_each_given(body)
        if any(_keyword(text) == "then" for _, text in run.steps) and not is_placeholder(run.steps)
    ]


def _from_each_given(body: Lines) -> Iterator[Run]:
    run: Run | None = None
    for position, (index, line) in enumerate(body):
        bullet = BULLET.match(line)
        text = line[bullet.end() if bullet else 0 :].strip()
        label, *rest = (
            ["", text] if _keyword(text) == "given" else _AFTER_LABEL.split(text, maxsplit=1)
        )
        is_new_paragraph = bool(bullet) or not body[position - 1][1].strip()
        if rest and not (run and text[0].islower() and not is_new_paragraph):
            if run:
                yield run
            run = Run(
                position, position + 1, label, [(index, x) for x in _NEXT_STEP.split(rest[0])]
            )
        elif run and text and is_new_paragraph and not _keyword(text):
            yield run
            run = None
        elif run and text and not text.startswith(("```", "~~~", "|")):
            first, *others = _NEXT_STEP.split(text)
            at, before = run.steps[-1]
            is_wrapped = first[0].islower() and not is_new_paragraph and before[-1] not in ",;"
            if _keyword(first) and not is_wrapped:
                run.steps.append((index, first))
            else:
                run.steps[-1] = at, f"{before} {first}"
            run.steps += [(index, other) for other in others]
            run.end = position + 1
        elif run and text:
            yield run
            run = None
    if run:
        yield run


def _keyword(text: str) -> str:
    match = _KEYWORD.match(text)
    return match[2].lower() if match else ""
