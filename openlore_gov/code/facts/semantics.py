"""`Semantics`, which each language fills in: how its facts are read and its names resolved."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from openlore_gov.code.facts.layout import Layout
from openlore_gov.code.facts.records import Import

if TYPE_CHECKING:
    from tree_sitter import Node

    from openlore_gov.code.facts.reader import Reader


class AutoImports(Struct, eq=False):
    """What a build tool lets files use without importing it."""

    modules: list[str] = []  # The files all of whose exports are in reach.
    named: dict[str, tuple[str, str]] = {}  # Other names, each with its file and its name there.


class Semantics(Struct, frozen=True, kw_only=True, eq=False):
    reader: type["Reader"]
    # Given an import as it is written and the importing file, the file or folder that it means.
    locate: Callable[[str, str, Layout], str | None]
    # Given a module's file or folder and a name, the submodule of that name.
    submodule: Callable[[str, str, Layout], str | None] | None = None
    # Given a file's tree, the paths in its code that are relative to the file and need no import.
    relative_paths: Callable[["Node"], Iterator[Import]] | None = None
    # Given a path and its declared package, the namespace that the file's top level adds to.
    # None where each file is a module of its own.
    space: Callable[[str, str], str] | None = None
    family: str = ""  # Needed for namespaces and extensions, which languages of one family share.
    prelude: str = ""  # Source that declares the built-in types through which values pass.
    prelude_grammar: str = ""  # The grammar of the prelude, if the reader serves several.
    list: str = "list"  # The prelude's class whose members a tuple has.
    constructors: tuple[str, ...] = ()  # The members that calling a class runs.
    # The forms in which the reader binds a name, such as `${}` where variables are kept apart.
    spellings: tuple[str, ...] = ("{}",)
    # The modules that a path can start in with a keyword, as `crate::` does.
    keyword_modules: tuple[str, ...] = ()
    # A pattern whose matches hold every name that a file adds to a namespace, or extends. It saves
    # parsing the files that only use a name. If it is empty, any word may be such a name.
    declarations: str = ""
    string: str = ""  # The name of a string literal's type.
    implicit_self: bool = False  # A bare name may be a member of an enclosing class.
    open_class_bodies: bool = False  # The same, but only for code that lies outside the methods.
    nested_spaces: bool = False  # Code in `a.b` sees the names in `a`.
    overloads: bool = False  # Arguments choose among functions of one name.
    strict_arguments: bool = False  # Even a function with no overloads must fit the arguments.
    labels: bool = False  # Arguments come in order, and repeat their parameters' names.
    by_name: bool = False  # Other files reach a top-level statement only by a name that it binds.
    structural: bool = False  # A type implements an interface by having its methods.
    mixins: bool = False  # A class may use members that only the classes derived from it have.
    untyped: bool = False  # A parameter without a type holds what calls in its file pass.
    # A class is an object with members of its own, as in Ruby. See `expressions.SINGLETON`.
    singletons: bool = False
    # In place of the plain grammar. The tree's positions must hold for the source as it is.
    parse: Callable[[bytes], "Node"] | None = None
    respellings: dict[bytes, bytes] = {}  # Patterns, for source that does not parse as it is.
    # A last resort for such source. It may add bytes, but no lines.
    rewrite: Callable[[bytes], bytes] | None = None
    # Blanks out what is not code in a file that embeds it, keeping every byte's position.
    mask: Callable[[bytes], bytes] | None = None
    # Given such a file and its grammar, its markup as code on the same lines, and whether any of
    # it could not be read.
    markup: Callable[[bytes, str], tuple[bytes, bool]] | None = None
    auto_imports: Callable[[str, Layout], tuple[AutoImports, ...]] | None = None  # Given a path.

    def targets(self, imported: Import, path: str, layout: Layout) -> Iterator[str]:
        """The files or folders that an import brings in."""
        module = self.locate(imported.written, path, layout)
        if module is None:
            return
        if self.submodule and imported.names:
            targets = [self.submodule(module, name, layout) or module for name in imported.names]
            yield from dict.fromkeys(targets)
        else:
            yield module
