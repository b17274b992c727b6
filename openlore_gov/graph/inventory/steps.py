"""What one file does to a router: adding a route or middleware, or mounting another router.

Full paths and middleware chains are computed from the steps of all files, in `mounts`.
"""

from typing import Literal

import msgspec
from msgspec import Struct

from openlore_gov.graph.records import Entry, EntryKind, Role

UNKNOWN = "{?}"  # A part of a path that is computed when the program runs.
ANY = "ANY"
VERBS = ("get", "post", "put", "patch", "delete", "head", "options")

Mounting = Literal[
    "under",  # The child's routes lie below `path`.
    "instead",  # The same, and `path` takes the place of the child's own prefix.
    "same",  # The child is another name for the router: a parameter that it is passed for.
    "own",  # There is no child. `path` is the router's own prefix.
]


class Step(Struct, frozen=True, omit_defaults=True):
    router: str  # Any key on which all files agree.
    framework: str  # Empty for an untyped parameter, which counts only if it is passed a router.
    path: str = ""
    order: int = 0  # Within its file.
    method: str = ""
    name: str = ""  # The handler's or the middleware's.
    handler_id: str = ""
    alias: str = ""  # The name by which code asks for a route's URL, if not the handler's.
    host: str = ""  # For an anonymous handler, the node around it.
    calls: tuple[str, ...] = ()  # And the nodes that it uses.
    middleware: tuple[str, ...] = ()
    child: str = ""
    how: Mounting = "under"
    # The index adds these.
    file: str = ""
    line: int = 0
    role: Role = "product"

    def entry(self, kind: EntryKind, line: int) -> Entry:
        return Entry(kind, line, msgspec.to_builtins(self))


def joined(*paths: str) -> str:
    """Join URL paths with exactly one slash between them. A trailing slash is kept."""
    whole = ""
    for path in filter(None, paths):
        whole = f"{whole.rstrip('/')}/{path.lstrip('/')}"
    return whole or "/"
