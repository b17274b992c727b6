"""One small product for each spec format, laid out as its method does."""

from click.testing import CliRunner
from msgspec import Struct

from openlore_gov.interfaces.cli import cli
from openlore_gov.interfaces.cli.console import Console


def run(*words, code=0):
    """A command in this process and its working directory. After an error, its message."""
    result = CliRunner().invoke(cli, words, obj=Console(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.stderr if code == 2 else result.stdout


class Method(Struct, frozen=True, kw_only=True):
    spec: str
    name: str  # Of the requirement that is linked.
    path: str
    text: str
    line: int  # Of the sentence that states the number and the key.
    noun: str  # What the code is about. No two methods share a word of their subjects.
    number: int
    planning: dict[str, str] = {}
    moved: tuple[str, str, str]  # A file or folder, its new path, and the spec's id there.

    @property
    def code(self):
        return f"app/{self.noun}.py"

    @property
    def symbol(self):
        return f"check_{self.noun}"

    @property
    def source(self):
        return (
            f"MAX_{self.noun.upper()} = {self.number}\n\n\n"
            f"def {self.symbol}({self.noun}):\n"
            f"    if len({self.noun}) > MAX_{self.noun.upper()}:\n"
            f'        return "excess_{self.noun}"\n'
            "    return None\n"
        )

    @property
    def files(self):
        return {self.path: self.text, self.code: self.source, **self.planning}


SCRIPT = "MAX_PHOTOS = 20\nMAX_GUESTS = 12\n\n\ndef check_photos(photos):\n    return len(photos)\n"

SPEC_KIT = Method(
    spec="001-albums",
    name="FR-001",
    path="specs/001-albums/spec.md",
    text="""\
        # Feature Specification: Albums

        ## Requirements

        ### Functional Requirements

        - **FR-001**: System MUST hold at most 20 photos in an album, or answer `excess_photos`.
        - **FR-002**: Users MUST be able to print an album.

        ## User Scenarios & Testing

        ### User Story 1 - Fill an album (Priority: P1)

        1. **Given** an album, **When** a picture is added, **Then** it is shown
        """,
    line=7,
    noun="photos",
    number=20,
    planning={
        "specs/001-albums/plan.md": "# Implementation Plan: Albums\n\nAt most 20 photos.\n",
        "specs/001-albums/tasks.md": "- [x] T001 Limit photos (FR-001) in app/photos.py\n",
        "specs/001-albums/contracts/albums.py": SCRIPT,
        ".specify/scripts/python/setup_plan.py": SCRIPT,
    },
    moved=("specs/001-albums", "specs/002-albums", "002-albums"),
)
KIRO = Method(
    spec="dinner",
    name="Party size",
    path=".kiro/specs/dinner/requirements.md",
    text="""\
        # Requirements Document

        ### Requirement 1: Party size

        **Objective:** As a host, I want small parties, so that all have a seat.

        #### Acceptance Criteria

        1. If a party does not fit 12 guests, the Dinner Service shall answer `excess_guests`.
        """,
    line=9,
    noun="guests",
    number=12,
    planning={
        ".kiro/specs/dinner/design.md": "# Design\n\nAt most 12 guests.\n",
        ".kiro/specs/dinner/tasks.md": (
            "- [x] 1. Limit the guests in `app/guests.py`\n  - _Requirements: 1.1_\n"
        ),
        ".kiro/hooks/check.py": SCRIPT,
    },
    moved=(".kiro/specs/dinner", ".kiro/specs/tables", "tables"),
)
BMAD = Method(
    spec="prd",
    name="FR1",
    path="_bmad-output/planning-artifacts/prd.md",
    text="""\
        # Product Requirements Document

        ## Functional Requirements

        - **FR1:** Users can put up to 50 songs on a playlist, and then get `excess_songs`.
        - **FR2:** Users can shuffle a playlist.
        """,
    line=5,
    noun="songs",
    number=50,
    planning={"_bmad/bmm/scripts/resolve.py": SCRIPT},
    moved=(
        "_bmad-output/planning-artifacts/prd.md",
        "_bmad-output/planning-artifacts/prd-music.md",
        "prd-music",
    ),
)
BMAD_STORY = Method(
    spec="1-2-lend",
    name="AC1",
    path="_bmad-output/implementation-artifacts/1-2-lend.md",
    text="""\
        # Story 1.2: Lend

        Status: review

        ## Acceptance Criteria

        1. **Given** a reader **When** she borrows **Then** past 7 books she gets `excess_books`

        ## Dev Agent Record

        ### File List

        - app/books.py
        """,
    line=7,
    noun="books",
    number=7,
    moved=(
        "_bmad-output/implementation-artifacts/1-2-lend.md",
        "_bmad-output/implementation-artifacts/1-3-lend.md",
        "1-3-lend",
    ),
)
GHERKIN = Method(
    spec="post/van",
    name="A full van",
    path="features/post/van.feature",
    text="""\
        Feature: Loading

          Scenario: A full van
            Given a van
            When the driver loads it
            Then it takes at most 30 parcels, and reports "excess_parcels"
        """,
    line=6,
    noun="parcels",
    number=30,
    planning={"features/steps/van.py": SCRIPT},
    moved=("features/post", "features/mail", "mail/van"),
)
GSD = Method(
    spec=".planning/REQUIREMENTS",
    name="Garden",
    path=".planning/REQUIREMENTS.md",
    text="""\
        # Requirements: Allotments

        ## v1 Requirements

        ### Garden

        - [ ] **BED-01**: User can sow up to 40 seeds in a bed, and then gets `excess_seeds`
        """,
    line=7,
    noun="seeds",
    number=40,
    planning={
        ".planning/phases/01-beds/01-01-PLAN.md": "# Plan\n\nUp to 40 seeds.\n",
        ".openlore/config.json": '{"specs": {"files": {"markdown": [".planning/REQ*.md"]}}}',
    },
    moved=(".planning/REQUIREMENTS.md", ".planning/REQS.md", ".planning/REQS"),
)
METHODS = (SPEC_KIT, KIRO, BMAD, BMAD_STORY, GHERKIN, GSD)
