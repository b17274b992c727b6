"""Ends the last member of a body that closes on the same line, as the grammar demands.

A respelling needs a space there to turn into a line break. This adds a byte, so it needs none.
"""

import re

_TOKEN = re.compile(
    rb'""".*?"""|"(?:\\.|\$\{[^{}\n]*\}|[^"\\\n])*+"|\'(?:\\.|[^\'\\\n])\'|//[^\n]*|/\*.*?\*/'
    rb"|(?:[{;\n]|->)[ \t]*\}"  # Nothing here needs ending.
    rb"|(?P<closer>\})",
    re.DOTALL,
)


def with_semicolons(source: bytes) -> bytes:
    return _TOKEN.sub(lambda token: b";}" if token["closer"] else token[0], source)
