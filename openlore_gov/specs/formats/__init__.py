"""The table of spec formats. A format is one row here, and one module that is a `Reader`."""

import importlib
from typing import Protocol, cast

from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs.outline import Outline


class Reader(Protocol):
    def read(self, text: str, path: str) -> Outline:
        """`text` has no BOM, and LF line endings. `path` is only for a `FileError`."""


class Format(Struct, frozen=True):
    name: str  # As the config and JSON have it.
    title: str
    module: str
    # Globs from the project's root. A gate lists only the folders that they name.
    places: tuple[str, ...] = ()
    # Applied to a file's path from the project's root. Its first group is the spec's id.
    id_pattern: str = r"([^/]+)\.\w+$"
    expected: str = ""  # What a requirement looks like, for a file that has none.


_FEATURE_FOLDERS = (
    "features",
    *(
        f"{tests}/{name}"
        for tests in ("test", "tests")
        for name in ("features", "bdd", "acceptance", "e2e")
    ),
    "spec/features",
    "spec/acceptance",
    "specs/features",
    "src/test/resources",
    "src/test/features",
    "cypress/e2e",
    "cypress/integration",
    "e2e",
)

OPENSPEC = Format("openspec", "OpenSpec", "openspec")  # `specs/location.py` finds its files.
DELTA = Format("delta", "OpenSpec", "openspec_delta")  # What an open change adds or modifies.
# The formats that are found by their places, or by `specs.files` in the config.
OTHERS: tuple[Format, ...] = (
    # spec-kit

    # Kiro
    Format(
        "kiro",
        "Kiro",
        "kiro",
        (".kiro/specs/**/requirements.md",),
        r"(?:.*?\.kiro/specs/|.*/(?=[^/]+/[^/]+$)|^)(.+?)(?:/requirements)?\.\w+$",
        "numbered headings such as `### Requirement 1`, each with a list of criteria",
    ),

    # BMAD

    # Gherkin
    Format(
        "gherkin",
        "Gherkin",
        "gherkin",
        tuple(f"{folder}/**/*.feature" for folder in _FEATURE_FOLDERS),
        r"^(?:(?:.*?/)??features/|src/test/resources/|(?:cypress/)?e2e/)?(.+)\.\w+$",
        "a `Feature:` with at least one `Scenario:`",
    ),

    # Markdown

)  # fmt: skip
BY_NAME = {each.name: each for each in (OPENSPEC, DELTA, *OTHERS)}


def read(blob: Blob, format_name: str, cache: Cache) -> Outline:
    def parse() -> Outline:
        module = importlib.import_module(f"{__name__}.{BY_NAME[format_name].module}")
        return cast(Reader, module).read(documents.read_text(blob), blob.path)

    return cache.remember("outline", f"{blob.oid}{format_name}", Outline, parse)
