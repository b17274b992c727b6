"""The expressions in which facts describe values and types, in every language.

An expression is `None` (unknown), a name to look up, the number of a call in the same file (its
result), or a sequence that starts with one of the codes below. A type is written as a value of
that type: the annotation `Cart` is `(INSTANCE, "Cart")`.
"""

from typing import Any

Expr = Any
_SEQUENCES = (list, tuple)

ATTRIBUTE = 0  # object, name
DEFINITION = 1  # scope's number: that function, class or object
INSTANCE = 2  # class, *type arguments. Given an instance, as an alias is, that instance
PARAMETER = 3  # position: in a function's scope, what that parameter holds
SELF = 4  # An instance of the enclosing class, or of whichever subclass the caller has
SUPER = 5  # The same, seen as its ancestors
CLASS_OF = 6  # instance
IMPORT = 7  # what the import says: that module or package
ROOT = 8  # The outermost namespace
BUILTIN = 9  # name: from the language's prelude, whatever shadows it
ANY = 10  # *alternatives: all of them
FIRST = 11  # *alternatives: the first that is known in this repository
WITHIN = 12  # scope's number, expression: evaluated there
INVOKE = 13  # object, name: the result of a method that the language calls by itself
UNWRAP = 14  # object, name: that attribute where there is one, else the object. For `await`
TUPLE = 15  # *items
NTH = 16  # tuple or collection, position
LIST = 17  # prelude class's name, *items: a collection of these
TEXT = 18  # text: a string literal
KEYWORD = 19  # name, value: an argument
VARIABLE = 20  # name: a type parameter. Its bound is bound as `<name` in the same scope
SIGNATURE = 21  # result, *parameters: a function's type
EXPECTED = 22  # call's number, argument's position: the type that the callee declares for it
INPUT = 23  # function's type, position: the type of that parameter
RESULT = 24  # function: what calling it gives

# Members that the resolver treats specially. A prelude or a reader may declare them.
ITEM = "__item__"  # What iterating gives.
TARGET = "__target__"  # What a pointer or wrapper hands unknown members on to.
CALL = "__call__"  # What calling an instance runs.
BARE_CALL = "__bare_call__"  # What runs instead, if the call has no arguments.
PROVIDED = "__provided__"  # What a dependency container gives for this key.
# Where a language has singletons:
SINGLETON = "."  # Before the name of a member that the class has, and its instances do not.
EXTENDED = "__extended__"  # Instances whose members the class has too.
EXTENDING = "__extending__"  # The same, for each class that has this mixin among its bases.

TRAILING = "{"  # The keyword of a closure that follows the parentheses without a label.


def either(alternatives: list[Expr]) -> Expr:
    known = [each for each in alternatives if each is not None]
    if len(known) > 1:
        return (ANY, *known)
    return known[0] if known else None


def attribute(of: Expr, *names: str) -> Expr:
    if of is None:
        return None
    for name in names:
        of = (ATTRIBUTE, of, name)
    return of


def code_of(expr: Expr) -> int | None:
    return expr[0] if isinstance(expr, _SEQUENCES) else None


def last_name(expr: Expr) -> str:
    """`c` for `a.b.c` and for the type `a.b.c[T]`."""
    code = code_of(expr)
    if code == ATTRIBUTE:
        return str(expr[2])
    if code in (INSTANCE, BUILTIN, CLASS_OF, FIRST):
        return last_name(expr[1])
    return expr if isinstance(expr, str) else ""


def base_name(expr: Expr) -> str:
    """The last name of a base class, which may be named inside the class, as a mixin is."""
    return last_name(expr[2] if code_of(expr) == WITHIN else expr)
