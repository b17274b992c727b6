"""Recognises a call that asks a dependency container for a service by its class."""

import re

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.records import Call

# These names mean a lookup whatever they are called on.
_LOOKUPS = {"inject", "app", "getBean", "getService", "GetService", "GetRequiredService"}
_FUNCTIONS = {"resolve", "getContext", "useContext"}  # Only without a receiver.
# These do only on a receiver that is named like a container.
_METHODS = {"get", "getAsync", "getInstance", "make", "makeWith", "resolve", "Resolve"}
_CONTAINER = re.compile(
    r"(?i)(container|injector|locator|resolver|provider|services|kernel|module|moduleRef|koin)$"
    r"|^\W*_?(app|application|di|ioc)$"
)


def is_lookup(call: Call, calls: list[Call]) -> bool:
    """`calls` are those of its file, as the receiver may be the result of one."""
    if not (call.arguments or call.types):
        return False
    name = x.last_name(call.callee).removesuffix("()")
    if name in _LOOKUPS:
        return True
    if x.code_of(call.callee) != x.ATTRIBUTE:
        return name in _FUNCTIONS
    if name not in _METHODS:
        return False
    receiver = call.callee[1]
    if isinstance(receiver, int):
        receiver = calls[receiver].callee
    return _CONTAINER.search(x.last_name(receiver).removesuffix("()")) is not None
