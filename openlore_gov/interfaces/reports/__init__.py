"""One verdict, in each format. A format is a module here with a `render` function."""

import importlib
from collections.abc import Callable

from msgspec import Struct

from openlore_gov.drift.findings import Verdict
from openlore_gov.interfaces.reports.secrets import redacted

FORMATS = ("text", "json", "markdown", "junit", "sarif")


class Options(Struct, frozen=True, kw_only=True):
    verbose: bool = False
    quiet: bool = False
    colour: bool = False
    seconds: float = 0
    max_bytes: int = 0  # For Markdown. With 0 there is no limit.
    permalink: Callable[[str, int], str] | None = None  # Of a path and a line, which may be 0.


def render(verdict: Verdict, format_: str, options: Options) -> str:
    module = importlib.import_module(f"{__name__}.{format_}")
    report: str = module.render(redacted(verdict), options)
    return report
