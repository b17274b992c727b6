"""Names for requirements that have no title, or that share one."""

from collections import Counter

from openlore_gov.specs import targets

_MAX_LENGTH = 72


def shortened(text: str) -> str:
    """The start of a text, cut between words where it has any."""
    name = " ".join(text.split())
    if len(name) > _MAX_LENGTH:
        name = name[: _MAX_LENGTH + 1].rsplit(" ", 1)[0]
    return name.strip(" ,.:;，。：；、")


def numbered_if_repeated(names: list[str]) -> list[str]:
    """The last resort, for requirements that nothing else tells apart."""
    written = set(map(targets.name_key, names))
    counts: Counter[str] = Counter()
    unique = []
    for name in names:
        key = targets.name_key(name)
        counts[key] += 1
        while counts[key] > 1 and f"{key} ({counts[key]})" in written:
            counts[key] += 1
        unique.append(f"{name} ({counts[key]})" if counts[key] > 1 else name)
    return unique


def unshared(ids: list[list[str]]) -> list[tuple[str, ...]]:
    """Each requirement's ids, without those that another one has too."""
    counts = Counter(name for own in ids for name in set(own))
    return [tuple(name for name in dict.fromkeys(own) if counts[name] == 1) for own in ids]
