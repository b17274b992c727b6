"""The table of spec formats. A format is one row here, and one module that is a `Reader`."""

import importlib
import unicodedata
from typing import Protocol, cast

from msgspec import Struct

from openlore_gov.foundation import documents
from openlore_gov.foundation.cache import Cache
from openlore_gov.foundation.git.snapshots import Blob
from openlore_gov.specs.outline import Outline

# The comments around the section that `annotate` writes.
ANNOTATION = "<!-- openlore:risk-context -->", "<!-- /openlore:risk-context -->"


class Reader(Protocol):
    def read(self, text: str, path: str) -> Outline:
        """`text` has no BOM, and LF line endings. `path` is from the repository's root."""


class Format(Struct, frozen=True):
    name: str  # As the config and JSON have it.
    title: str
    module: str
    # Globs from the project's root. A gate lists only the folders that they name.
    places: tuple[str, ...] = ()
    # Applied to a file's path from the project's root. Its first group is the spec's id.
    id_pattern: str = r"([^/]+)\.\w+$"
    expected: str = ""  # What a requirement looks like, for a file that has none.
    plans: tuple[str, ...] = ()  # The files beside a spec that plan its work. "" is its own file.
    has_positional_ids: bool = False  # An insertion renumbers them, so no link may rest on one.
    has_untitled: bool = False  # Some requirements are named from their words.
    tool_folders: tuple[str, ...] = ()  # The names of those that show its tool to be in use.
    # How the paths of its files end in other places, in lower case. `init` looks for them. Those
    # of the second kind are too common to count without one of the tool's folders.
    anywhere: tuple[str, ...] = ()
    anywhere_with_tool: tuple[str, ...] = ()

    @property
    def is_writable(self) -> bool:
        """The files of every other format are only read."""
        return self in (OPENSPEC, DELTA)

    @property
    def is_executable(self) -> bool:
        """Whether a scenario is its own test."""
        return self.name == "gherkin"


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

# `specs/location.py` finds its files.
OPENSPEC = Format(
    "openspec", "OpenSpec", "openspec", expected="headings such as `### Requirement: Name`"
)
DELTA = Format("delta", "OpenSpec", "openspec_delta")  # What an open change adds or modifies.
# The formats that are found by their places, or by `specs.files` in the config.
OTHERS: tuple[Format, ...] = (
    # spec-kit
    Format(
        "spec-kit", "spec-kit", "spec_kit",
        places=("specs/*/spec.md", ".specify/specs/*/spec.md"),
        id_pattern=r"([^/]+(?=/spec\.md$)|[^/]+(?=\.\w+$))",
        expected="lines such as `- **FR-001**: System MUST ...`, with the blanks filled in",
        plans=("tasks.md", "plan.md"),
        tool_folders=(".specify",),
        anywhere=("*/spec.md",),
    ),

    # Kiro
    Format(
        "kiro",
        "Kiro",
        "kiro",
        (".kiro/specs/**/requirements.md",),
        r"(?:.*?\.kiro/specs/|.*/(?=[^/]+/[^/]+$)|^)(.+?)(?:/requirements)?\.\w+$",
        "numbered headings such as `### Requirement 1`, each with a list of criteria",
        plans=("tasks.md", "design.md"),
        has_positional_ids=True,
        has_untitled=True,
        tool_folders=(".kiro",),
        anywhere=("specs/*/requirements.md",),
    ),

    # BMAD
    Format(
        "bmad", "BMAD", "bmad",
        places=(
            "_bmad-output/{prd*,epics*,prd/*,epics/*,specs/*/spec}.md",
            "_bmad-output/planning-artifacts/{prd*,*-prd,prd/*,prds/*/prd,epics*,epics/*}.md",
            "_bmad-output/implementation-artifacts/**/*.md",
            # Where earlier versions wrote.
            "docs/prd.md", "docs/PRD.md", "docs/prd/*.md", "docs/epics.md",
            "docs/stories/*.md", "docs/sprint-artifacts/**/*-*.md",
        ),
        # A shard has its folder in its id. A file that has a folder to itself is named after that.
        id_pattern=(
            r"(?:^|/)((?:prd|epics)/[^/]+(?=\.md$)|[^/]+(?=/spec\.md$)"
            r"|(?<=prds/)[^/]+(?=/prd\.md$)|[^/]+(?=\.\w+$))"
        ),
        expected=(
            "`FR1: ...` in a PRD, `### Story 1.2` in epics, a list under `Acceptance Criteria`"
            " in a story, or `CAP-1` in a spec"
        ),
        plans=("",),
        tool_folders=("_bmad", "_bmad-output", ".bmad", ".bmad-core"),
        anywhere=("implementation-artifacts/*.md", "sprint-artifacts/*.md"),
        anywhere_with_tool=("prds/*/prd.md", "prd*.md", "prd/*.md", "epics*.md", "stories/*.md"),
    ),

    # Gherkin
    Format(
        "gherkin",
        "Gherkin",
        "gherkin",
        tuple(f"{folder}/**/*.feature" for folder in _FEATURE_FOLDERS),
        r"^(?:(?:.*?/)??features/|src/test/resources/|(?:cypress/)?e2e/)?(.+)\.\w+$",
        "a `Feature:` with at least one `Scenario:`",
        has_untitled=True,
        anywhere=("**/*.feature",),
    ),

    # Markdown
    Format(
        "markdown", "Markdown", "any_markdown",
        id_pattern=r"(?i)^(.+)\.(?:md|mdx|markdown)$",
        expected="a heading with text below it",
    ),

)  # fmt: skip
BY_NAME = {each.name: each for each in (OPENSPEC, DELTA, *OTHERS)}


def read(blob: Blob, format_name: str, cache: Cache) -> Outline:
    def parse() -> Outline:
        module = importlib.import_module(f"{__name__}.{BY_NAME[format_name].module}")
        text = documents.read_text(blob)
        # Acknowledgements store digests of OpenSpec's words as they are written.
        if BY_NAME[format_name] in OTHERS:
            text = unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")
            text = _without_annotation(text)
        return cast(Reader, module).read(text, blob.path)

    return cache.remember("outline", f"{blob.oid}{format_name}:{blob.path}", Outline, parse)


def _without_annotation(text: str) -> str:
    """What `annotate` adds to a story is no edit of its requirements. Lines keep their places."""
    before, _, rest = text.partition(ANNOTATION[0])
    inside, end, after = rest.partition(ANNOTATION[1])
    return before + "\n" * inside.count("\n") + after if end else text
