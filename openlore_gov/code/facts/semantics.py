"""What the graph needs to know of a language."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from openlore_gov.code.facts.layout import Layout
from openlore_gov.code.facts.records import Import

if TYPE_CHECKING:
    from tree_sitter import Node

    from openlore_gov.code.facts.reader import Reader


class Semantics(Struct, frozen=True, kw_only=True, eq=False):
    reader: type["Reader"]
    # From what an import says and the importing file, to a file or a folder in the repository.
    locate: Callable[[str, str, Layout], str | None]
    # From a module's file or folder and a name, to the module of that name below it.
    submodule: Callable[[str, str, Layout], str | None] | None = None
    # From a path and its declared package, to the namespace that the file's top level adds to.
    # None where each file is a module of its own.
    space: Callable[[str, str], str] | None = None
    family: str = ""  # Languages of one family share namespaces and extensions. Both need one.
    prelude: str = ""  # Source that declares the built-in types through which values pass.
    prelude_grammar: str = ""  # If the module reads several.
    list: str = "list"  # The prelude's class whose members a tuple has.
    constructors: tuple[str, ...] = ()  # The members that calling a class runs.
    string: str = ""  # The name of a string literal's type.
    implicit_self: bool = False  # A bare name may be a member of an enclosing class.
    open_class_bodies: bool = False  # Without that: it may, but only outside the methods.
    nested_spaces: bool = False  # Code in `a.b` sees the names in `a`.
    overloads: bool = False  # Arguments choose among functions of one name.
    strict_arguments: bool = False  # What they do not fit is not called, even if it is alone.
    labels: bool = False  # Arguments come in order, and repeat their parameters' names.
    by_name: bool = False  # Other files reach a top-level statement only by a name that it binds.
    structural: bool = False  # A type implements an interface by having its methods.
    untyped: bool = False  # A parameter without a type holds what calls in its file pass.
    # A class is an object with members of its own, as in Ruby. See `expressions.SINGLETON`.
    singletons: bool = False
    # In place of the plain grammar. The tree's positions must hold for the source as it is.
    parse: Callable[[bytes], "Node"] | None = None
    respellings: dict[bytes, bytes] = {}  # Patterns, for source that does not parse as it is.
    # Blanks out what is not code in a file that embeds it, keeping every byte's position.
    mask: Callable[[bytes], bytes] | None = None

    def targets(self, imported: Import, path: str, layout: Layout) -> Iterator[str]:
        """The files or folders that an import brings in."""
        if (located := self.locate(imported.written, path, layout)) is not None:
            below = self.submodule
            found = [below(located, name, layout) for name in imported.names] if below else []
            yield from dict.fromkeys(each or located for each in found or [located])
