"""Seeded mutations of valid samples. For a long run: FUZZ=100 pytest tests/fuzz"""

import os
import random
import traceback

from openlore_gov.foundation.errors import OpenloreError

SCALE = int(os.environ.get("FUZZ", 1))
ODD = [*"\n\r\t \0\x0c\x85\xa0\u2028\ufeff\\é😀İ", "\r\n", "\n\n", "9" * 5000]
VALUES = [
    None,
    True,
    0,
    -1,
    2**70,
    1e308,
    "",
    " ",
    "\0",
    "\ud83d",
    "../..",
    "/",
    "**",
    "~x",
    [],
    {},
]
VALUES += [[""], [None], [{}], {"": ""}, "a\nb", "(", "x" * 5000]


def texts(samples, pieces, count):
    """The samples, then each with a few pieces put in, or parts cut, repeated or swapped."""
    chance = random.Random(SCALE)
    yield from samples
    for _ in range(count * SCALE):
        text = chance.choice(samples)
        for _ in range(chance.randint(1, 4)):
            start = chance.randint(0, len(text))
            if chance.random() < 0.5:  # Most of a format's meaning is at the start of a word.
                start = text.rfind(chance.choice(" \n"), 0, start) + 1
            end = chance.choice([start, start, start + 1, start + 8, text.find("\n", start) + 1])
            end = max(start, end)
            own = [chance.choice(pieces)] * 4
            other = [chance.choice(ODD), "", text[start:end] * 2]
            text = text[:start] + chance.choice(own + other) + text[end:]
        yield text.replace("\n", chance.choice(["\n"] * 6 + ["\r\n", "\r"]))


def values(samples, count):
    """JSON values with a member dropped, or replaced by one of another kind."""
    chance = random.Random(SCALE)

    def changed(value):
        if not (value and isinstance(value, dict | list)) or chance.random() < 0.1:
            return chance.choice(VALUES)
        copy = value.copy()
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy[key] = changed(value[key])
        if chance.random() < 0.15:
            del copy[key]
        return copy

    yield from samples
    for _ in range(count * SCALE):
        value = changed(chance.choice(samples))
        yield changed(value) if chance.random() < 0.3 else value


def holds(check, cases):
    """The check may refuse a case. A failure shows the shortest case of each kind."""
    faults, read = {}, 0
    for case in cases:
        try:
            check(case)
            read += 1
        except OpenloreError:
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [each for each in frames if "-packages" not in each.filename][-1]
            kind = f"{type(error).__name__} at {os.path.basename(last.filename)}:{last.lineno}"
            faults.setdefault(kind, []).append(f"{error!s:.300} for {case!a}")
    report = [f"{kind} ({len(x)}): {min(x, key=len):.900}" for kind, x in faults.items()]
    assert not report, "\n".join(report)
    assert read
