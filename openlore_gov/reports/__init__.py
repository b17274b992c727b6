"""One verdict, in each format. A format is a module here with a `render` function."""

import importlib

from msgspec import Struct

from openlore_gov.findings import Verdict

FORMATS = ("text", "json")


class Options(Struct, frozen=True, kw_only=True):
    verbose: bool = False
    quiet: bool = False
    colour: bool = False
    seconds: float = 0


def render(verdict: Verdict, format_: str, options: Options) -> str:
    report: str = importlib.import_module(f"{__name__}.{format_}").render(verdict, options)
    return report
