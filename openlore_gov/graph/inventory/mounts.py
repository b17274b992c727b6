"""Where routers end up, from the steps of all files."""

import collections
import itertools
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from openlore_gov.graph.index import Index
from openlore_gov.graph.inventory.steps import Step, joined
from openlore_gov.graph.records import EntryKind

_MAX_DEPTH = 50
_MAX_PLACES = 50
# In these, middleware concerns only what is registered after it.
_SEQUENTIAL = ("express", "gin")
# In these, a path with a slash at the end is the same as without.
_LENIENT = ("express", "nestjs", "rails", "axum")

Chain = tuple[tuple[str, str], ...]  # The path below which each middleware runs, and its name.


class Place(Struct, frozen=True):
    framework: str
    prefix: str = ""
    chain: Chain = ()

    def path(self, tail: str) -> str:
        whole = joined(self.prefix, tail)
        return whole.rstrip("/") or "/" if self.framework in _LENIENT else whole


def steps_of(index: Index, kind: EntryKind) -> list[Step]:
    steps = msgspec.convert(index.entries(kind), list[Step])
    return sorted(steps, key=lambda step: (step.file, step.order))


class Mounts:
    def __init__(self, index: Index) -> None:
        self.middleware = steps_of(index, "middleware")
        self._prefixes: dict[str, str] = {}
        self._parents: dict[str, list[Step]] = collections.defaultdict(list)
        self._uses: dict[str, list[Step]] = collections.defaultdict(list)
        for step in self.middleware:
            self._uses[step.router].append(step)
        for step in steps_of(index, "mount"):
            if step.how == "own":
                self._prefixes[step.router] = step.path
            else:
                self._parents[step.child].append(step)
            if step.how == "same":
                self._uses[step.router].append(step)
        for uses in self._uses.values():
            uses.sort(key=lambda step: (step.file, step.order))

    def places(self, step: Step) -> list[Place]:
        """Each way to a step's router, with the middleware that comes before the step."""
        found = itertools.islice(self._places(step, step, ()), _MAX_PLACES)
        return [place for place in dict.fromkeys(found) if place.framework]

    def _places(self, step: Step, asker: Step, seen: tuple[str, ...]) -> Iterator[Place]:
        seen, own = (*seen, step.router), self._prefixes.get(step.router, "")
        mounts = [
            mount
            for mount in self._parents.get(step.router, ())
            # Where a test mounts the product's router says nothing of the product.
            if mount.router not in seen and mount.role in (asker.role, "product")
        ]
        if not mounts or len(seen) > _MAX_DEPTH:
            yield self._entered(Place(asker.framework or step.framework, own), step, asker)
            return
        for mount in mounts:
            for outer in self._places(mount, asker, seen):
                prefix = joined(outer.prefix, mount.path, own * (mount.how != "instead"))
                chain = outer.chain + tuple(("/", name) for name in mount.middleware)
                place = Place(outer.framework or step.framework, prefix.rstrip("/"), chain)
                yield self._entered(place, step, asker)

    def _entered(self, place: Place, step: Step, asker: Step) -> Place:
        chain = list(place.chain)
        for use in self._uses.get(step.router, ()):
            is_ordered = place.framework in _SEQUENTIAL or (step is asker and not step.method)
            is_later = use.file == step.file and use.order >= step.order
            is_own_alias = step.how == "same" and use.how == "same" and use.child == step.child
            if not (is_ordered and is_later) and not is_own_alias:
                given = self._uses.get(use.child, ()) if use.child else [use]
                chain += [
                    (place.path(each.path), each.name)
                    for each in given
                    if not each.child and use.role in (asker.role, "product")
                ]
        return Place(place.framework, place.prefix, tuple(chain))


def running(chain: Chain, path: str) -> list[str]:
    """The names of the middleware that a request for this path passes."""
    return [name for below, name in chain if f"{path}/".startswith(f"{below.rstrip('/*')}/")]
