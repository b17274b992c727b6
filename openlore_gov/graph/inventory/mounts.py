"""Computes each router's full path prefixes and middleware chains, from the steps of all files."""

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
# In these frameworks, middleware applies only to what is registered after it.
_SEQUENTIAL = ("express", "gin")
# These frameworks ignore a trailing slash.
_IGNORE_TRAILING_SLASH = ("express", "nestjs", "rails", "axum")

Chain = tuple[tuple[str, str], ...]  # The path below which each middleware runs, and its name.


class Place(Struct, frozen=True):
    """One place at which a router is mounted."""

    framework: str
    prefix: str = ""
    chain: Chain = ()

    def path(self, tail: str) -> str:
        whole = joined(self.prefix, tail)
        if self.framework in _IGNORE_TRAILING_SLASH:
            return whole.rstrip("/") or "/"
        return whole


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
        for step in map(self._in_running_order, steps_of(index, "mount")):
            if step.how == "own":
                self._prefixes[step.router] = step.path
            else:
                self._parents[step.child].append(step)
            if step.how == "same":
                self._uses[step.router].append(step)
        for uses in self._uses.values():
            uses.sort(key=lambda step: (step.file, step.order))

    def _in_running_order(self, mount: Step) -> Step:
        """Middleware that runs last-in first has a negated order. So does a call that adds some."""
        added = self._uses.get(mount.child, ()) if mount.how == "same" else ()
        if any(each.order < 0 for each in added):
            return msgspec.structs.replace(mount, order=-mount.order)
        return mount

    def places(self, step: Step) -> list[Place]:
        """Every place at which a step's router is mounted, with the middleware before the step."""
        places = itertools.islice(self._places(step, step, ()), _MAX_PLACES)
        return [place for place in dict.fromkeys(places) if place.framework]

    def _places(self, step: Step, leaf: Step, seen: tuple[str, ...]) -> Iterator[Place]:
        """Follow the mounts outwards from `step`. `leaf` is the step that the search began at."""
        seen = (*seen, step.router)
        own_prefix = self._prefixes.get(step.router, "")
        mounts = [
            mount
            for mount in self._parents.get(step.router, ())
            # A mount in a test does not change the product's routes.
            if mount.router not in seen and mount.role in (leaf.role, "product")
        ]
        if not mounts or len(seen) > _MAX_DEPTH:
            yield self._with_middleware(
                Place(leaf.framework or step.framework, own_prefix), step, leaf
            )
            return
        for mount in mounts:
            for outer in self._places(mount, leaf, seen):
                prefix = joined(
                    outer.prefix, mount.path, "" if mount.how == "instead" else own_prefix
                )
                chain = outer.chain + tuple(("/", name) for name in mount.middleware)
                place = Place(outer.framework or step.framework, prefix.rstrip("/"), chain)
                yield self._with_middleware(place, step, leaf)

    def _with_middleware(self, place: Place, step: Step, leaf: Step) -> Place:
        """Add the middleware of `step`'s router that runs before it."""
        chain = list(place.chain)
        adds_leaf = step is leaf or (step.how == "same" and step.child == leaf.router)
        is_ordered = place.framework in _SEQUENTIAL or (adds_leaf and not leaf.method)
        for use in self._uses.get(step.router, ()):
            is_later = use.file == step.file and use.order >= step.order
            is_own_alias = step.how == "same" and use.how == "same" and use.child == step.child
            if (is_ordered and is_later) or is_own_alias or use.role not in (leaf.role, "product"):
                continue
            # A function that is passed the router may add middleware to it.
            added = self._uses.get(use.child, ()) if use.child else [use]
            chain += [(place.path(each.path), each.name) for each in added if not each.child]
        return Place(place.framework, place.prefix, tuple(chain))


def middleware_for(chain: Chain, path: str) -> list[str]:
    """The names of the middleware that a request for this path passes."""
    return [name for below, name in chain if f"{path}/".startswith(f"{below.rstrip('/*')}/")]
