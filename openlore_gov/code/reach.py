"""Which symbols of its own file a symbol uses."""

from collections.abc import Callable, Iterable, Iterator

from openlore_gov.code.fingerprints.symbols import DIRECTIVES, IMPORTS
from openlore_gov.code.source import SourceFile
from openlore_gov.code.symbol_names import encloses


def reach(file: SourceFile, roots: Iterable[str], stop: Callable[[str], bool]) -> set[str]:
    """The roots and all that they use in this file, without passing through a `stop` symbol."""
    reached = set(roots)
    waiting = list(reached)
    while waiting:
        for used in uses(file, waiting.pop()) - reached:
            if not stop(used):
                reached.add(used)
                waiting.append(used)
    return reached


def uses(file: SourceFile, name: str) -> set[str]:
    """The imports, constants and helpers that a symbol names, but not types, which run nothing."""
    symbols = file.symbols
    if file.outline.as_text:
        return set()
    used = {DIRECTIVES, IMPORTS} & symbols.keys()
    named: set[str] = set()
    loose_members: set[str] = set()
    for chain in file.shape(name).mentions:
        found, rest = _follow(file, name, chain)
        loose_members.update(rest)
        if found:
            used.add(found)
            named.update(
                (found, symbols[found].scope) if "." in chain.removeprefix("self.") else (found,)
            )
    # `user.save()` is taken for `User.save` only where the symbol names `User`, or calls a
    # function that does.
    for helper in [found for found in used - {name} if symbols[found].kind == "function"]:
        chains = file.shape(helper).mentions if loose_members else ()
        named.update(_follow(file, helper, chain)[0] for chain in chains)
    for owner in named & symbols.keys():
        if symbols[owner].kind not in ("class", "type"):
            continue
        if encloses(owner, name):
            used.discard(owner)
        elif owner in used and symbols[owner].kind == "class":
            used.update(_construction(file, owner))
        used.update(f"{owner}.{member}" for member in loose_members)
    return {
        found
        for found in used - {name}
        if found in symbols and symbols[found].kind not in ("type", "namespace")
    }


def _follow(file: SourceFile, user: str, chain: str) -> tuple[str, list[str]]:
    """The innermost symbol that a dotted chain leads to, and the names that are left over."""
    first, *rest = chain.split(".")
    if first == "self":
        starts = _own_classes(file, user)
    else:
        starts = (f"{scope}.{first}" if scope else first for scope in _scopes(file, user))
    for start in starts if first else ():
        for length in range(len(rest), -1 if first != "self" else 0, -1):
            found = ".".join([start, *rest[:length]])
            if found in file.symbols:
                return found, rest[length:]
    return "", rest


def _scopes(file: SourceFile, user: str) -> Iterator[str]:
    """Where a bare name is looked up, innermost first."""
    symbol = file.symbols[user]
    scope = user if symbol.kind in ("class", "type", "namespace") else symbol.scope
    if symbol.kind == "method" and file.language.implicit_self:
        yield from _own_classes(file, user)
    if symbol.kind == "method":
        scope = scope.rpartition(".")[0]
    while scope:
        yield scope
        scope = scope.rpartition(".")[0]
    yield ""


def _own_classes(file: SourceFile, user: str) -> Iterator[str]:
    """The class that `self` stands for, then its ancestors in this file."""
    classes = [file.symbols[user].scope]
    for name in classes:
        yield name
        if name in file.symbols and file.symbols[name].kind == "class":
            scope = file.symbols[name].scope
            for chain in file.shape(name).mentions:
                for base in (f"{scope}.{chain}", chain):
                    is_class = base in file.symbols and file.symbols[base].kind == "class"
                    if is_class and base not in classes:
                        classes.append(base)


def _construction(file: SourceFile, owner: str) -> Iterator[str]:
    constructors = file.language.constructors | {file.symbols[owner].short_name}
    for symbol in file.symbols.values():
        if symbol.scope == owner and (symbol.kind == "field" or symbol.short_name in constructors):
            yield symbol.name
