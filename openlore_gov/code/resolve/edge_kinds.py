"""The ways in which one definition can depend on another."""

from typing import Literal

# Each leads from what depends to what it depends on.
EdgeKind = Literal[
    "calls",
    "invokes",  # Not by its name: as a callable object, a default, or an entry in a table.
    "instantiates",  # To the class. Its constructor, if it has one, is called.
    "reads",  # A getter.
    "references",  # A function or class that is passed or stored, and not called here.
    "decorates",  # From the definition to its decorator or annotation.
    "renders",  # A component in JSX, or in the markup of Vue or Svelte.
    "inherits",
    "overrides",
]
