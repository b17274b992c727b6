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


def distinct(names: list[str], lines: list[list[str]]) -> list[str]:
    """Requirements that share a name each get the line that the fewest of the others have.

    None keeps the bare name, as that would pass to a namesake that is inserted above it.
    """
    namesakes: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        namesakes.setdefault(targets.name_key(name), []).append(index)
    found = list(names)
    for group in namesakes.values():
        if len(group) == 1:
            continue
        # A whole line is only taken where its start tells less.
        endings = {
            index: [x.strip() for x in (*map(shortened, lines[index]), *lines[index]) if x.strip()]
            for index in group
        }
        counts = Counter(ending for own in endings.values() for ending in set(own))
        for index, own in endings.items():
            rarest = min(own, key=counts.__getitem__, default="")
            if rarest and counts[rarest] < len(group):
                found[index] = f"{names[index]} ({rarest})"
    return _numbered_if_repeated(found)


def _numbered_if_repeated(names: list[str]) -> list[str]:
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
